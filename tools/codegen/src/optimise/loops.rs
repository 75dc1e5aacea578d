//! A loop's ways in and round, and the values that step evenly as it goes round.

use crate::flow::{Flow, Loop};
use crate::lir::{BlockId, Builder, Class, Exit, Function, Op, Value};
use rustc_hash::FxHashSet;

/// A loop that is entered by one jump.
pub struct Shape {
    pub header: BlockId,
    pub entry: BlockId,
    /// The blocks that jump back to the header.
    pub latches: Vec<BlockId>,
    /// Each after those that dominate it.
    pub blocks: Vec<BlockId>,
    /// The values that may differ from round to round.
    pub varying: FxHashSet<Value>,
}

/// A parameter of the header to which each round adds the same.
#[derive(Clone, Copy)]
pub struct Counter {
    pub parameter: Value,
    pub start: Value,
    pub step: Value,
}

/// The blocks of each loop that is not rare, in order. `innermost` leaves out those that hold another.
pub fn all(flow: &Flow, innermost: bool) -> Vec<Vec<BlockId>> {
    let wanted = flow.loops.iter().filter(|it| !flow.cold[it.blocks[0]] && (it.innermost || !innermost));
    let in_order = |it: &Loop| {
        let mut blocks = it.blocks.clone();
        blocks.sort_by_key(|&id| flow.graph.rank[id]);
        blocks
    };
    wanted.map(in_order).collect()
}

impl Shape {
    pub fn new(function: &Function, flow: &Flow, blocks: Vec<BlockId>) -> Option<Self> {
        let header = blocks[0];
        let (latches, entries): (Vec<_>, Vec<_>) =
            flow.graph.predecessors[header].iter().partition(|&&from| flow.graph.dominates(header, from));
        let &[entry] = &entries[..] else { return None };
        let mut varying = FxHashSet::default();
        for block in blocks.iter().map(|&id| &function.blocks[id]) {
            varying.extend(block.parameters.iter().chain(&block.nodes));
            varying.extend(block.nodes.iter().flat_map(|&node| function.results(node)));
        }
        Some(Self { header, entry, latches, blocks, varying })
    }

    pub fn runs_each_round(&self, flow: &Flow, block: BlockId) -> bool {
        self.latches.iter().all(|&latch| flow.graph.dominates(block, latch))
    }

    /// The same, but for rare ways round.
    pub fn usually_runs(&self, flow: &Flow, block: BlockId) -> bool {
        self.latches.iter().all(|&latch| flow.cold[latch] || flow.graph.dominates(block, latch))
    }

    /// What `value` adds to `parameter`, if that is a constant or one fixed value.
    fn distance(&self, build: &mut Builder, mut value: Value, parameter: Value) -> Option<Value> {
        let mut total = 0u32;
        while let Some((inner, constant)) = build.function.with_constant(value, Op::Add) {
            (value, total) = (inner, total.wrapping_add(constant));
            if value == parameter {
                return Some(build.int(total));
            }
        }
        let (a, b) = build.function.binary(value, Op::Add).filter(|_| total == 0)?;
        let step = [(a, b), (b, a)].into_iter().find(|&(counter, _)| counter == parameter)?.1;
        (!self.varying.contains(&step)).then_some(step)
    }

    pub fn counters(&self, build: &mut Builder) -> Vec<Counter> {
        let parameters = build.function.blocks[self.header].parameters.clone();
        let counter = |(index, parameter): (usize, Value)| {
            let passed = |build: &Builder, from: BlockId| build.function.blocks[from].exit.values()[index];
            let start = passed(build, self.entry);
            let mut steps = self.latches.iter().map(|&latch| {
                let next = passed(build, latch);
                self.distance(build, next, parameter)
            });
            let step = steps.next()??;
            steps.all(|other| other == Some(step)).then_some(Counter { parameter, start, step })
        };
        parameters.into_iter().enumerate().filter_map(counter).collect()
    }

    /// Makes a node at the top of the header, where it dominates the whole loop.
    fn at_top(&mut self, build: &mut Builder, op: Op, a: Value, b: Value) -> Value {
        build.switch_to(self.header);
        let node = build.effect(op, &[a, b], Class::Int);
        build.function.blocks[self.header].nodes.rotate_right(1);
        self.varying.insert(node);
        node
    }

    /// Makes a counter that starts at `base + offset`, and gives its value in this round and in the next.
    pub fn add_counter(&mut self, build: &mut Builder, base: Value, offset: u32, step: Value) -> (Value, Value) {
        build.switch_to(self.entry);
        let start = build.immediate(Op::Add, base, offset);
        let parameter = build.parameter(self.header, Class::Int);
        self.varying.insert(parameter);
        let next = self.at_top(build, Op::Add, parameter, step);
        for (from, value) in self.latches.iter().map(|&latch| (latch, next)).chain([(self.entry, start)]) {
            let Exit::Jump(_, arguments) = &mut build.function.blocks[from].exit else {
                unreachable!("only jumps lead to a block with several ways in")
            };
            arguments.push(value);
        }
        (parameter, next)
    }
}
