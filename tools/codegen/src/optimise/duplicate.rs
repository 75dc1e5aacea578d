//! Makes a second copy of a loop, which leaves to the same places as the first.

use super::loops::Shape;
use crate::flow::Flow;
use crate::lir::{Block, BlockId, Builder, Exit, Value};
use rustc_hash::FxHashMap;

/// Gives the copy's header, which nothing enters yet. `None` if a value of the loop is used where two ways out meet.
pub fn run(build: &mut Builder, flow: &Flow, shape: &Shape) -> Option<BlockId> {
    let successors = shape.blocks.iter().flat_map(|&id| build.function.blocks[id].exit.successors());
    let exits: Vec<BlockId> = successors.filter(|next| !shape.blocks.contains(next)).collect();
    let users = users_outside(build, flow, shape, &exits)?;

    let blocks: FxHashMap<BlockId, BlockId> = shape.blocks.iter().map(|&id| (id, build.new_block())).collect();
    let function = &mut build.function;
    let mut copies: FxHashMap<Value, Value> = FxHashMap::default();
    for &id in &shape.blocks {
        let mut block = function.blocks[id].clone();
        for value in block.parameters.iter_mut().chain(&mut block.nodes) {
            let copy = function.duplicate(*value);
            function.nodes[copy.index()].arguments.iter_mut().for_each(|it| *it = *copies.get(it).unwrap_or(it));
            copies.extend(function.results(*value).into_iter().zip(function.results(copy)));
            copies.insert(std::mem::replace(value, copy), copy);
        }
        block.exit.values_mut().iter_mut().for_each(|it| *it = *copies.get(it).unwrap_or(it));
        block.exit.targets_mut().into_iter().for_each(|it| *it = *blocks.get(it).unwrap_or(it));
        function.blocks[blocks[&id]] = block;
    }
    for exit in exits {
        let users = users.iter().filter(|user| user.1 == exit).map(|user| user.0);
        let passed = pass_through(build, shape, exit, users);
        let from = flow.graph.predecessors[exit][0];
        let copied = passed.iter().map(|value| copies[value]).collect();
        for (from, values) in [(from, passed), (blocks[&from], copied)] {
            let (edge, exit_location) = (build.new_block(), build.function.blocks[from].exit_location);
            build.function.blocks[edge] = Block { exit: Exit::Jump(exit, values), exit_location, ..Block::default() };
            let targets = build.function.blocks[from].exit.targets_mut();
            targets.into_iter().filter(|target| **target == exit).for_each(|target| *target = edge);
        }
    }
    Some(blocks[&shape.header])
}

/// The blocks after the loop that use its values, each with the one way out that leads to it.
fn users_outside(build: &Builder, flow: &Flow, shape: &Shape, exits: &[BlockId]) -> Option<Vec<(BlockId, BlockId)>> {
    let uses_loop = |id: &&BlockId| {
        let block = &build.function.blocks[**id];
        let arguments = block.nodes.iter().flat_map(|&node| &build.function[node].arguments);
        flow.loop_of[**id] != flow.loop_of[shape.header]
            && arguments.chain(block.exit.values()).any(|it| shape.varying.contains(it))
    };
    let way_out = |&id: &BlockId| exits.iter().find(|&&exit| flow.graph.dominates(exit, id)).map(|&exit| (id, exit));
    flow.order.iter().filter(uses_loop).map(way_out).collect()
}

/// Makes `users` take the loop's values as parameters of `exit`, and gives the values to pass.
fn pass_through(build: &mut Builder, shape: &Shape, exit: BlockId, users: impl Iterator<Item = BlockId>) -> Vec<Value> {
    let mut passed: Vec<Value> = Vec::new();
    for id in users {
        let mut replace = |build: &mut Builder, values: &mut [Value]| {
            for value in values.iter_mut().filter(|value| shape.varying.contains(value)) {
                let index = passed.iter().position(|it| it == value).unwrap_or_else(|| {
                    let parameter = build.parameter(exit, build.function[*value].class);
                    build.assume(parameter, build.known(*value));
                    passed.push(*value);
                    passed.len() - 1
                });
                *value = build.function.blocks[exit].parameters[index];
            }
        };
        for node in build.function.blocks[id].nodes.clone() {
            let mut arguments = build.function[node].arguments.clone();
            replace(build, &mut arguments);
            build.function.nodes[node.index()].arguments = arguments;
        }
        let mut leave = std::mem::take(&mut build.function.blocks[id].exit);
        replace(build, leave.values_mut());
        build.function.blocks[id].exit = leave;
    }
    passed
}
