//! Strength reduction: what an innermost loop computes from its counter, it steps instead.

use super::lines::{self, Line};
use super::loops::{self, Shape};
use crate::flow::Flow;
use crate::lir::{Builder, Op, Value};
use crate::llvm::Goal;
use rustc_hash::FxHashMap;

/// Each takes a register for the whole loop.
const MOST_NEW_COUNTERS: usize = 5;

/// Values that differ by constants, and so can share a counter.
struct Family {
    line: Line,
    members: Vec<(Value, u32)>,
    is_needed_each_round: bool,
    /// Whether a load could do the stepping, or an access has no use for an index.
    suits_a_pointer: bool,
}

pub fn run(build: &mut Builder, flow: &Flow, goal: Goal) {
    let mut replacements = FxHashMap::default();
    for blocks in loops::all(flow, true) {
        let Some(mut shape) = Shape::new(&build.function, flow, blocks) else { continue };
        build.location = build.function.blocks[shape.entry].exit_location;
        lift_invariants(build, flow, &mut shape);
        let lines = lines::find(build, &shape);
        let families = families(build, flow, &shape, &lines);
        let mut room = if has_call(build, flow, &shape) || goal == Goal::Size { 1 } else { MOST_NEW_COUNTERS };
        for family in families {
            let Line { base, offset, step, cost } = family.line;
            let pays = cost > 1 || (family.is_needed_each_round && family.suits_a_pointer);
            if !pays || room == 0 {
                continue;
            }
            room -= 1;
            let counter = shape.add_counter(build, base, offset, step).0;
            for (member, own_offset) in family.members {
                match own_offset.wrapping_sub(offset) {
                    0 => _ = replacements.insert(member, counter),
                    distance => {
                        let arguments = [counter, build.int(distance)][..].into();
                        let node = &mut build.function.nodes[member.index()];
                        (node.op, node.arguments) = (Op::Add, arguments);
                    }
                }
            }
        }
    }
    build.function.replace_uses(&replacements);
}

fn has_call(build: &Builder, flow: &Flow, shape: &Shape) -> bool {
    let mut nodes = shape.blocks.iter().filter(|&&id| !flow.cold[id]).flat_map(|&id| &build.function.blocks[id].nodes);
    nodes.any(|&node| matches!(build.function[node].op, Op::Call { .. }))
}

/// LLVM has lifted all that it could see, so these are the pieces into which its instructions were split.
fn lift_invariants(build: &mut Builder, flow: &Flow, shape: &mut Shape) {
    let function = &mut build.function;
    for &id in shape.blocks.iter().filter(|&&id| !flow.cold[id]) {
        let (lifted, kept): (Vec<Value>, Vec<Value>) = function.blocks[id].nodes.iter().partition(|&&node| {
            // These cost nothing where they are used.
            let is_free = matches!(function[node].op, Op::Test(_)) || function.with_constant(node, Op::Add).is_some();
            let is_fixed = function[node].arguments.iter().all(|argument| !shape.varying.contains(argument));
            function.is_movable(node) && is_fixed && !is_free && shape.varying.remove(&node)
        });
        function.blocks[id].nodes = kept;
        function.blocks[shape.entry].nodes.extend(lifted);
    }
}

/// The lines that the loop's other work uses, dearest first.
fn families(build: &Builder, flow: &Flow, shape: &Shape, lines: &FxHashMap<Value, Line>) -> Vec<Family> {
    let function = &build.function;
    let mut families: Vec<Family> = Vec::new();
    for &id in shape.blocks.iter().filter(|&&id| !flow.cold[id]) {
        for &user in function.blocks[id].nodes.iter().filter(|user| !lines.contains_key(user)) {
            for &value in &function[user].arguments {
                let Some(&line) = lines.get(&value).filter(|line| line.cost > 0) else { continue };
                let is_kin = |family: &Family| (family.line.base, family.line.step) == (line.base, line.step);
                let index = families.iter().position(is_kin).unwrap_or_else(|| {
                    let members = Vec::new();
                    families.push(Family { line, members, is_needed_each_round: false, suits_a_pointer: false });
                    families.len() - 1
                });
                let family = &mut families[index];
                family.members.push((value, line.offset));
                family.line.cost = family.line.cost.max(line.cost);
                family.line.offset = (family.line.offset as i32).min(line.offset as i32) as u32;
                family.is_needed_each_round |= shape.usually_runs(flow, id);
                family.suits_a_pointer |= match function[user].op {
                    Op::Load(memory) | Op::Store(memory) if function[user].arguments[0] == value => {
                        memory.offset != 0
                            || family.members.len() > 1
                            || function.constant(line.step) == Some(memory.bytes)
                    }
                    _ => false,
                };
            }
        }
    }
    families.retain(|family| function.constant(family.line.step) != Some(0));
    families.sort_by_key(|family| std::cmp::Reverse(family.line.cost));
    families
}
