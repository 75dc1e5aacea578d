//! Interleaves a loop's chains of float arithmetic before they have registers.
//!
//! One after another they would all get the same few, and the scheduler could not then overlap them.

use crate::flow::Flow;
use crate::lir::{Arithmetic, Class, Function, Op, Value};
use dc_sh4::{Mode, Op as Sh};
use rustc_hash::FxHashMap;

/// How far ahead to look for work that need not wait.
const WINDOW: usize = 16;
/// Work that needs another register starts early only while the block holds fewer floats than this.
const ROOM: usize = 7;

/// Close enough to order by: a root counts as a division, and a double as a single.
fn latency(op: Op) -> usize {
    let instruction = match op {
        Op::Float(_, Arithmetic::Sqrt) => Sh::Fdiv,
        Op::Float(_, arithmetic) => arithmetic.instruction(),
        Op::IntToFloat(_) => Sh::Float,
        _ => return 0,
    };
    instruction.timing(Mode::SINGLE).latency.into()
}

pub fn run(function: &mut Function, flow: &Flow) {
    let uses = function.use_counts();
    for &id in flow.order.iter().filter(|&&id| flow.depth[id] > 0 && !flow.cold[id]) {
        if function.blocks[id].nodes.iter().filter(|&&node| latency(function[node].op) > 0).count() > 3 {
            function.blocks[id].nodes = interleaved(function, &function.blocks[id].nodes, &uses);
        }
    }
}

fn interleaved(function: &Function, nodes: &[Value], uses: &[u32]) -> Vec<Value> {
    // When each of the block's results is ready, and the uses that each of its live floats has left.
    let mut ready_at: FxHashMap<Value, usize> = nodes
        .iter()
        .flat_map(|&node| function.results(node).into_iter().chain([node]))
        .map(|it| (it, usize::MAX))
        .collect();
    let mut live: FxHashMap<Value, u32> = FxHashMap::default();
    let (mut pending, mut done, mut clock) = (nodes.iter().rev().copied().collect::<Vec<_>>(), Vec::new(), 0);
    while let Some(&first) = pending.last() {
        let start =
            |node: Value| function[node].arguments.iter().filter_map(|it| ready_at.get(it).copied()).max().unwrap_or(0);
        let frees_one = |node: Value| function[node].arguments.iter().any(|it| live.get(it) == Some(&1));
        let can_overtake = |&(_, &node): &(usize, &Value)| {
            let is_float = function[node].class == Class::Float && function[node].results == 0;
            is_float && start(node) <= clock && (live.len() < ROOM || frees_one(node))
        };
        let is_passable = |&(_, &node): &(usize, &Value)| function.is_movable(node) || function.is_plain_load(node);
        let early = pending.iter().enumerate().rev().take(WINDOW).take_while(is_passable).find(can_overtake);
        let index = early.filter(|_| start(first) > clock).map_or(pending.len() - 1, |(index, _)| index);
        clock = clock.max(start(pending[index]));
        let node = pending.remove(index);
        let latency = latency(function[node].op);
        ready_at.extend(function.results(node).into_iter().chain([node]).map(|it| (it, clock + latency)));
        clock += usize::from(latency > 0);
        for argument in &function[node].arguments {
            if live.get_mut(argument).is_some_and(|left| std::mem::replace(left, *left - 1) == 1) {
                live.remove(argument);
            }
        }
        if function[node].class == Class::Float && uses[node.index()] > 0 {
            live.insert(node, uses[node.index()]);
        }
        done.push(node);
    }
    done
}
