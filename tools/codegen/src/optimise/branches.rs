//! Turns selects and compound conditions back into branches.
//!
//! LLVM flattens them for processors that mispredict. Here a branch costs a cycle or two, a condition is dear to
//! hold anywhere but in T, and there is no conditional move.

use crate::lir::{BlockId, Builder, Exit, Op, Value};
use rustc_hash::FxHashMap;

/// How many nodes apart the selects of one group, and the work that only they need, may be.
const WINDOW: usize = 48;

struct Splitter<'a> {
    build: &'a mut Builder,
    uses: Vec<u32>,
}

pub fn run(build: &mut Builder) {
    let mut this = Splitter { uses: build.function.use_counts(), build };
    let mut id = 0;
    while id < this.build.function.blocks.len() {
        this.split_at_select(id);
        while this.split_condition(id) {}
        id += 1;
    }
}

impl Splitter<'_> {
    /// `condition` without its negations, and whether there was an odd number of them.
    fn upright(&self, condition: Value) -> (Value, bool) {
        match self.build.negation_of(condition).filter(|_| self.uses[condition.index()] == 1) {
            Some(opposite) => (opposite, true),
            None => (condition, false),
        }
    }

    /// The two halves of a condition that is better tested in halves, and whether both must hold.
    fn halves(&self, condition: Value) -> Option<(Value, Value, bool)> {
        let node = &self.build.function[condition];
        let &[a, b] = &node.arguments[..] else { return None };
        let is_compound = matches!(node.op, Op::And | Op::Or) && self.uses[condition.index()] == 1;
        let is_test = |half| {
            let half = self.upright(half).0;
            matches!(self.build.function[half].op, Op::Test(_)) || self.halves(half).is_some()
        };
        let are_flags = self.build.is_boolean(a) && self.build.is_boolean(b);
        (is_compound && are_flags && (is_test(a) || is_test(b))).then_some((a, b, node.op == Op::And))
    }

    fn branch(&mut self, id: BlockId, condition: Value, then: BlockId, otherwise: BlockId) {
        let (upright, negated) = self.upright(condition);
        let (then, otherwise) = if negated { (otherwise, then) } else { (then, otherwise) };
        self.build.function.blocks[id].exit = Exit::Branch { condition: upright, then, otherwise };
    }

    fn new_block(&mut self, beside: BlockId, nodes: Vec<Value>, exit: Exit) -> BlockId {
        let id = self.build.new_block();
        let blocks = &mut self.build.function.blocks;
        (blocks[id].nodes, blocks[id].exit, blocks[id].exit_location) = (nodes, exit, blocks[beside].exit_location);
        id
    }

    /// Takes from the end of a block the work that nothing needs but `wanted`.
    fn take_exclusive(&mut self, id: BlockId, wanted: &[Value]) -> Vec<Value> {
        let mut nodes = std::mem::take(&mut self.build.function.blocks[id].nodes);
        let function = &self.build.function;
        let mut claims: FxHashMap<Value, u32> = FxHashMap::default();
        wanted.iter().for_each(|&value| *claims.entry(value).or_default() += 1);
        let (mut taken, mut memory_changes) = (Vec::new(), false);
        for index in (nodes.len().saturating_sub(WINDOW)..nodes.len()).rev() {
            let node = nodes[index];
            if matches!(function[node].op, Op::Call { .. }) {
                break;
            }
            memory_changes |= function.stops_loads(node);
            let can_move = function.is_movable(node) || (function.is_plain_load(node) && !memory_changes);
            if can_move && claims.get(&node) == Some(&self.uses[node.index()]) {
                function[node].arguments.iter().for_each(|&value| *claims.entry(value).or_default() += 1);
                taken.push(nodes.remove(index));
            }
        }
        self.build.function.blocks[id].nodes = nodes;
        taken.reverse();
        taken
    }

    /// Tests one half of a compound condition here, and the other in a new block.
    fn split_condition(&mut self, id: BlockId) -> bool {
        let Exit::Branch { condition, then, otherwise } = self.build.function.blocks[id].exit else { return false };
        let Some((a, b, needs_both)) = self.halves(condition) else { return false };
        // The half that comes first in the source is usually the one that guards the other.
        let (first, second) = if a.index() <= b.index() { (a, b) } else { (b, a) };
        self.forget(id, condition);
        let decided = if needs_both { otherwise } else { then };
        let [early, late] = [(); 2].map(|()| self.new_block(id, Vec::new(), Exit::Jump(decided, Vec::new())));
        let work = self.take_exclusive(id, &[second]);
        let rest = self.new_block(id, work, Exit::Unreachable);
        if needs_both {
            self.branch(id, first, rest, early);
            self.branch(rest, second, then, late);
        } else {
            self.branch(id, first, early, rest);
            self.branch(rest, second, late, otherwise);
        }
        true
    }

    /// Takes `condition`, and any negation of it, out of the way of the work that its halves need.
    fn forget(&mut self, id: BlockId, condition: Value) {
        let mut nodes = std::mem::take(&mut self.build.function.blocks[id].nodes);
        let is_spent = |node: Value| node == condition || self.build.negation_of(node) == Some(condition);
        nodes.retain(|&node| !is_spent(node));
        self.build.function.blocks[id].nodes = nodes;
    }

    /// The places of the selects that share the condition of the one at `first`, and can be made together.
    fn group(&self, nodes: &[Value], first: usize) -> Vec<usize> {
        let function = &self.build.function;
        let condition = function[nodes[first]].arguments[0];
        let mut group = vec![first];
        for (index, &node) in nodes.iter().enumerate().skip(first + 1).take(WINDOW) {
            let node = &function[node];
            if matches!(node.op, Op::Call { .. }) || group.iter().any(|&at| node.arguments.contains(&nodes[at])) {
                break;
            } else if node.op == Op::Select && node.arguments[0] == condition {
                group.push(index);
            }
        }
        group
    }

    /// Whether a lone select gains by becoming a branch: otherwise it is a skip over one move.
    fn gains_alone(&self, earlier: &[Value], select: Value) -> bool {
        let function = &self.build.function;
        let arguments = &function[select].arguments;
        let saves_work = |value: &Value| {
            let is_own = self.uses[value.index()] == 1 && earlier.iter().rev().take(WINDOW).any(|node| node == value);
            function[*value].op.is_constant() || (is_own && function.is_movable(*value))
        };
        self.halves(self.upright(arguments[0]).0).is_some() || arguments[1..].iter().any(saves_work)
    }

    /// Ends the block at its first group of selects that is better as a branch.
    fn split_at_select(&mut self, id: BlockId) {
        let function = &self.build.function;
        let nodes = &function.blocks[id].nodes;
        let starts = (0..nodes.len()).filter(|&index| function[nodes[index]].op == Op::Select);
        let gains = |group: &Vec<usize>| group.len() > 1 || self.gains_alone(&nodes[..group[0]], nodes[group[0]]);
        let Some(group) = starts.map(|first| self.group(nodes, first)).find(gains) else { return };
        let selects: Vec<Value> = group.iter().map(|&index| nodes[index]).collect();
        let (condition, location) = (function[selects[0]].arguments[0], function[selects[0]].location);
        let choices = [1, 2].map(|side| selects.iter().map(|&it| function[it].arguments[side]).collect::<Vec<_>>());

        let block = &mut self.build.function.blocks[id];
        let (rest, exit) = (block.nodes.split_off(group[group.len() - 1] + 1), std::mem::take(&mut block.exit));
        block.nodes.retain(|node| !selects.contains(node));
        let join = self.new_block(id, rest, exit);
        self.build.function.blocks[id].exit_location = location;
        for &select in &selects {
            let node = &mut self.build.function.nodes[select.index()];
            (node.op, node.arguments) = (Op::Parameter, Default::default());
        }
        self.uses[condition.index()] -= selects.len() as u32 - 1;
        self.build.function.blocks[join].parameters = selects;
        let [then, otherwise] = choices.map(|values| {
            let work = self.take_exclusive(id, &values);
            self.new_block(id, work, Exit::Jump(join, values))
        });
        self.branch(id, condition, then, otherwise);
    }
}
