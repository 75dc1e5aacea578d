//! Appends nodes to a function, sharing equal ones within a block.

use super::{Block, BlockId, Class, Exit, Function, Known, Node, Op, Value, Words};
use crate::llvm::Location;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Builder {
    pub function: Function,
    /// Given to each new node.
    pub location: Location,
    /// Whether fewer instructions beat quicker ones.
    pub saves_room: bool,
    block: BlockId,
    constants: FxHashMap<Op, Value>,
    /// Sharing across blocks is left to LLVM: here it would only lengthen live ranges.
    in_block: FxHashMap<(Op, Words), Value>,
}

impl Builder {
    pub fn new_block(&mut self) -> BlockId {
        self.function.blocks.push(Block::default());
        self.function.blocks.len() - 1
    }

    pub fn block(&self) -> BlockId {
        self.block
    }

    pub fn switch_to(&mut self, block: BlockId) {
        self.block = block;
        self.in_block.clear();
    }

    pub fn exit(&mut self, exit: Exit) {
        let block = &mut self.function.blocks[self.block];
        (block.exit, block.exit_location) = (exit, self.location);
    }

    pub fn branch(&mut self, condition: Value, then: BlockId, otherwise: BlockId) {
        match (self.function.constant(condition), self.negation_of(condition)) {
            (Some(known), _) => self.exit(Exit::Jump(if known != 0 { then } else { otherwise }, Vec::new())),
            (_, Some(opposite)) => self.branch(opposite, otherwise, then),
            _ => self.exit(Exit::Branch { condition, then, otherwise }),
        }
    }

    fn node(&mut self, op: Op, arguments: &[Value], class: Class) -> Value {
        let known = if class == Class::Int { Known::of(&self.function, op, arguments) } else { Known::NOTHING };
        let node = Node { op, arguments: arguments.into(), class, results: 0, known, location: self.location };
        self.function.nodes.push(node);
        Value(self.function.nodes.len() as u32 - 1)
    }

    pub fn parameter(&mut self, block: BlockId, class: Class) -> Value {
        let value = self.node(Op::Parameter, &[], class);
        self.function.blocks[block].parameters.push(value);
        value
    }

    /// Records what a convention guarantees about a value that was just made.
    pub fn assume(&mut self, value: Value, known: Known) {
        self.function.nodes[value.index()].known = known;
    }

    pub fn known(&self, value: Value) -> Known {
        self.function[value].known
    }

    pub fn leaf(&mut self, op: Op) -> Value {
        if let Some(&value) = self.constants.get(&op) {
            return value;
        }
        let value = self.node(op, &[], if matches!(op, Op::FloatConst(_)) { Class::Float } else { Class::Int });
        self.constants.insert(op, value);
        value
    }

    pub fn int(&mut self, bits: u32) -> Value {
        self.leaf(Op::Const(bits))
    }

    /// A node that is never shared, with one result or none.
    pub fn effect(&mut self, op: Op, arguments: &[Value], class: Class) -> Value {
        let value = self.node(op, arguments, class);
        self.function.blocks[self.block].nodes.push(value);
        value
    }

    /// A node that is never shared, with any number of results.
    pub fn effect_with_results(&mut self, op: Op, arguments: &[Value], classes: &[Class]) -> Words {
        // A value kept for sharing across a call would cost a saved register.
        if matches!(op, Op::Call { .. }) {
            self.in_block.clear();
        }
        let node = self.effect(op, arguments, Class::Int);
        self.function.nodes[node.index()].results = classes.len() as u32;
        classes.iter().map(|&class| self.node(Op::Result, &[node], class)).collect()
    }

    pub fn pure(&mut self, op: Op, arguments: &[Value], class: Class) -> Value {
        let key = (op, Words::from(arguments));
        if let Some(&value) = self.in_block.get(&key) {
            return value;
        }
        if class == Class::Int && Known::of(&self.function, op, arguments).max() == 0 {
            return self.int(0);
        }
        let value = self.effect(op, arguments, class);
        self.in_block.insert(key, value);
        value
    }

    /// A pure node with two results.
    pub fn pair(&mut self, op: Op, arguments: &[Value], class: Class) -> [Value; 2] {
        let key = (op, Words::from(arguments));
        let results = match self.in_block.get(&key) {
            Some(&node) => self.function.results(node),
            None => self.effect_with_results(op, arguments, &[class; 2]),
        };
        self.in_block.insert(key, self.function[results[0]].arguments[0]);
        [results[0], results[1]]
    }
}
