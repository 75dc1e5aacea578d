//! What passes need to know and to change about a whole function.

use super::{BlockId, Function, Op, Value};
use rustc_hash::FxHashMap;

impl Function {
    /// How often each value is used.
    pub fn use_counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.nodes.len()];
        for block in &self.blocks {
            let arguments = block.nodes.iter().flat_map(|&node| &self[node].arguments);
            arguments.chain(block.exit.values()).for_each(|value| counts[value.index()] += 1);
        }
        counts
    }

    /// The block that defines each value. Constants count as the entry's.
    pub fn homes(&self) -> Vec<BlockId> {
        let mut homes = vec![0; self.nodes.len()];
        for (id, block) in self.blocks.iter().enumerate() {
            for &value in block.parameters.iter().chain(&block.nodes) {
                homes[value.index()..=value.index() + self[value].results as usize].fill(id);
            }
        }
        homes
    }

    /// Whether `value` is one word that depends on its arguments alone, and so may be made anywhere after them.
    pub fn is_movable(&self, value: Value) -> bool {
        self[value].results == 0 && !self.stops_loads(value) && !matches!(self[value].op, Op::Load(_))
    }

    /// Whether a load must stay on its side of `value`.
    pub fn stops_loads(&self, value: Value) -> bool {
        self.has_effect(value) || matches!(self[value].op, Op::Assembly(_))
    }

    /// Whether `value` is a load that may move as far as the next node that stops loads.
    pub fn is_plain_load(&self, value: Value) -> bool {
        matches!(self[value].op, Op::Load(memory) if !memory.volatile)
    }

    /// A node like `value`, with results like its own, in no block yet.
    pub fn duplicate(&mut self, value: Value) -> Value {
        let copy = Value(self.nodes.len() as u32);
        self.nodes.extend_from_within(value.index()..=value.index() + self[value].results as usize);
        self.nodes[copy.index() + 1..].iter_mut().for_each(|result| result.arguments[0] = copy);
        copy
    }

    pub fn replace_uses(&mut self, replacements: &FxHashMap<Value, Value>) {
        if replacements.is_empty() {
            return;
        }
        let arguments = self.nodes.iter_mut().flat_map(|node| &mut node.arguments);
        for value in arguments.chain(self.blocks.iter_mut().flat_map(|block| block.exit.values_mut())) {
            while let Some(&replacement) = replacements.get(value) {
                *value = replacement;
            }
        }
    }
}
