//! Steps each counter as late as it can be, so that its old and new values can share a register.

use crate::flow::Flow;
use crate::lir::{BlockId, Exit, Function, Op, Value};
use rustc_hash::FxHashMap;

/// The block of each use, and the node, unless it is the block's exit.
type Uses = FxHashMap<Value, Vec<(BlockId, Option<Value>)>>;

pub fn run(function: &mut Function, flow: &Flow) {
    move_tests_to_their_branches(function);
    let homes = function.homes();
    let steps_a_counter = |node: Value, id: BlockId| {
        let is_counter = |value: &Value| {
            function[*value].op == Op::Parameter
                && flow.loop_of[id].is_some_and(|index| flow.loops[index].blocks[0] == homes[value.index()])
        };
        let is_fixed = |value: &Value| flow.depth[homes[value.index()]] < flow.depth[id];
        matches!(function[node].op, Op::Add | Op::Sub)
            && function[node].arguments.iter().any(is_counter)
            && function[node].arguments.iter().any(is_fixed)
    };
    let steps: Vec<(BlockId, Value)> = (flow.order.iter())
        .flat_map(|&id| function.blocks[id].nodes.iter().map(move |&node| (id, node)))
        .filter(|&(id, node)| steps_a_counter(node, id))
        .collect();
    let uses = uses_of(function, &steps);
    for (home, step) in steps {
        let uses = &uses[&step];
        if uses.iter().any(|&(id, user)| user.is_none() && jumps_back(function, flow, id)) {
            sink(function, flow, home, step, uses);
        }
    }
}

fn jumps_back(function: &Function, flow: &Flow, id: BlockId) -> bool {
    matches!(function.blocks[id].exit, Exit::Jump(target, _) if flow.graph.dominates(target, id))
}

/// A test that only a branch uses is made there, wherever its node stands.
fn move_tests_to_their_branches(function: &mut Function) {
    let (uses, homes) = (function.use_counts(), function.homes());
    for id in 0..function.blocks.len() {
        if let Exit::Branch { condition, .. } = function.blocks[id].exit
            && matches!(function[condition].op, Op::Test(_))
            && uses[condition.index()] == 1
        {
            function.blocks[homes[condition.index()]].nodes.retain(|&node| node != condition);
            function.blocks[id].nodes.push(condition);
        }
    }
}

fn uses_of(function: &Function, steps: &[(BlockId, Value)]) -> Uses {
    let mut uses: Uses = steps.iter().map(|&(_, step)| (step, Vec::new())).collect();
    for (id, block) in function.blocks.iter().enumerate() {
        let by_nodes =
            block.nodes.iter().flat_map(|&node| function[node].arguments.iter().map(move |it| (it, Some(node))));
        for (value, user) in by_nodes.chain(block.exit.values().iter().map(|value| (value, None))) {
            uses.entry(*value).and_modify(|list| list.push((id, user)));
        }
    }
    uses
}

fn sink(function: &mut Function, flow: &Flow, home: BlockId, step: Value, uses: &[(BlockId, Option<Value>)]) {
    let mut target = uses.iter().map(|&(id, _)| id).reduce(|a, b| flow.graph.common_dominator(a, b)).unwrap_or(home);
    // Code on a branch's way back would cost a jump.
    let is_edge = |id: BlockId| function.blocks[id].nodes.is_empty() && flow.graph.predecessors[id].len() == 1;
    if target != home && is_edge(target) && matches!(function.blocks[target].exit, Exit::Jump(..)) {
        target = flow.graph.dominator(target);
    }
    while target != home && flow.loop_of[target] != flow.loop_of[home] {
        target = flow.graph.dominator(target);
    }
    function.blocks[home].nodes.retain(|&node| node != step);
    let nodes = &function.blocks[target].nodes;
    let place = nodes.iter().position(|&node| function[node].arguments.contains(&step)).unwrap_or(nodes.len());
    function.blocks[target].nodes.insert(place, step);
}
