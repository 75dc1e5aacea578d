//! Makes each field's address where it is used.
//!
//! LLVM lifts every `base + offset` out of its loop, and shares it between blocks. Each then takes a register or a
//! slot of its own, where the base alone would do and the offset is free in an access.

use crate::flow::Flow;
use crate::lir::{BlockId, Function, Op, Value};
use rustc_hash::FxHashMap;

/// A tight loop has registers for this many sums of one base, which spare it an instruction at each use.
const FEW: u32 = 3;

pub fn run(function: &mut Function, flow: &Flow) {
    let (homes, uses) = (function.homes(), function.use_counts());
    let mut sums = vec![0; function.nodes.len()];
    let mut is_passed = vec![false; function.nodes.len()];
    for block in &function.blocks {
        block
            .nodes
            .iter()
            .filter_map(|&node| function.with_constant(node, Op::Add))
            .for_each(|(base, _)| sums[base.index()] += 1);
        block.exit.values().iter().for_each(|value| is_passed[value.index()] = true);
    }
    for &id in &flow.order {
        let is_tight = !flow.cold[id] && flow.loop_of[id].is_some_and(|index| flow.loops[index].innermost);
        let wants_own = |function: &Function, user: Value, index: usize, home: BlockId| {
            let sum = function[user].arguments[index];
            // A sum that is passed on is a counter's next value, and the old one should not outlive it.
            let (base, _) = function.with_constant(sum, Op::Add).filter(|_| home != id && !is_passed[sum.index()])?;
            let is_address = matches!((function[user].op, index), (Op::Load(_) | Op::Store(_), 0));
            let is_argument = matches!(function[user].op, Op::Call { .. });
            let is_lifted_here = is_tight && flow.loop_of[home] != flow.loop_of[id];
            let base_lives_on = *uses.get(base.index())? > 1;
            match is_lifted_here && !is_argument {
                true => is_address && sums[base.index()] > FEW,
                false => base_lives_on && (is_address || is_argument || sums[base.index()] > FEW),
            }
            .then_some(sum)
        };
        let mut own: FxHashMap<Value, Value> = FxHashMap::default();
        let mut nodes = Vec::new();
        for user in std::mem::take(&mut function.blocks[id].nodes) {
            for index in 0..function[user].arguments.len() {
                let home = homes[function[user].arguments[index].index()];
                if let Some(sum) = wants_own(function, user, index, home) {
                    let copy = *own.entry(sum).or_insert_with(|| {
                        let copy = function.duplicate(sum);
                        function.nodes[copy.index()].location = function[user].location;
                        nodes.push(copy);
                        copy
                    });
                    function.nodes[user.index()].arguments[index] = copy;
                }
            }
            if matches!(function[user].op, Op::Call { .. }) {
                own.clear();
            }
            nodes.push(user);
        }
        function.blocks[id].nodes = nodes;
    }
}
