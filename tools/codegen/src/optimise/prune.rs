//! Removes the nodes, block parameters and blocks that nothing needs.

use crate::flow;
use crate::lir::{Block, Exit, Function, Value};

pub fn run(function: &mut Function) {
    let successors = function.successors();
    let reachable = flow::reverse_postorder(&successors);
    let live = live_values(function, &reachable);

    let mut blocks: Vec<Block> = std::iter::repeat_with(Block::default).take(function.blocks.len()).collect();
    for &id in &reachable {
        blocks[id] = std::mem::take(&mut function.blocks[id]);
    }
    for &id in &reachable {
        blocks[id].nodes.retain(|node| live[node.index()]);
        if let Exit::Jump(target, arguments) = &blocks[id].exit {
            let passed = arguments.iter().zip(&blocks[*target].parameters);
            let kept = passed.filter(|(_, parameter)| live[parameter.index()]).map(|(&argument, _)| argument);
            blocks[id].exit = Exit::Jump(*target, kept.collect());
        }
    }
    for block in &mut blocks {
        block.parameters.retain(|parameter| live[parameter.index()]);
    }
    function.blocks = blocks;
}

fn live_values(function: &Function, reachable: &[usize]) -> Vec<bool> {
    let mut passed_to: Vec<Vec<Value>> = vec![Vec::new(); function.nodes.len()];
    let mut pending: Vec<Value> = Vec::new();
    for block in reachable.iter().map(|&id| &function.blocks[id]) {
        pending.extend(block.nodes.iter().filter(|&&node| function.has_effect(node)));
        pending.extend(block.exit.operands());
        if let Exit::Jump(target, arguments) = &block.exit {
            for (parameter, &argument) in function.blocks[*target].parameters.iter().zip(arguments) {
                passed_to[parameter.index()].push(argument);
            }
        }
    }
    let mut live = vec![false; function.nodes.len()];
    while let Some(value) = pending.pop() {
        if !std::mem::replace(&mut live[value.index()], true) {
            pending.extend(function[value].arguments.iter().chain(&passed_to[value.index()]));
        }
    }
    live
}
