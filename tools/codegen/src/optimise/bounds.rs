//! Takes bounds checks out of innermost loops.
//!
//! Where an index steps evenly, a test or two before the loop show whether any of its checks can fail. If one can, a
//! copy of the loop runs instead, checks and all, so a panic comes in the same round and names the same line.

use super::duplicate;
use super::lines::{self, Line};
use super::loops::{self, Shape};
use crate::flow::Flow;
use crate::lir::{BlockId, Builder, Exit, Op, Test, Value};
use rustc_hash::FxHashMap;

/// In a longer loop the checks matter less, and the copy more.
const MOST_NODES: usize = 120;

/// A branch out of the loop that each round meets, and that lets a known number of rounds pass.
struct Gate {
    block: BlockId,
    stays_in: BlockId,
    is_rare: bool,
    /// What must hold before the loop for the count to be right.
    premise: Value,
    /// The rounds that pass, less one if `passes_one_more`.
    rounds: Value,
    passes_one_more: bool,
    /// Where the index starts and its limit, if it goes up by one and is unsigned.
    climb: Option<(Value, Value)>,
}

/// Says whether anything changed.
pub fn run(build: &mut Builder, flow: &Flow) -> bool {
    let mut changed = false;
    // `flow` knows nothing of the new blocks, but they use no value of a later loop.
    for blocks in loops::all(flow, true) {
        let function = &build.function;
        let size: usize = blocks.iter().map(|&id| function.blocks[id].nodes.len()).sum();
        let is_check = |next: &BlockId| flow.cold[*next] && flow.loop_of[*next] != flow.loop_of[blocks[0]];
        if size <= MOST_NODES
            && blocks.iter().any(|&id| function.blocks[id].exit.successors().iter().any(is_check))
            && let Some(shape) = Shape::new(function, flow, blocks)
        {
            changed |= remove_checks(build, flow, &shape).is_some();
        }
    }
    changed
}

fn remove_checks(build: &mut Builder, flow: &Flow, shape: &Shape) -> Option<()> {
    build.location = build.function.blocks[shape.entry].exit_location;
    let lines = lines::find(build, shape);
    let gates: Vec<Gate> = shape.blocks.iter().filter_map(|&id| Gate::at(build, flow, shape, &lines, id)).collect();
    let end = gates.iter().find(|gate| !gate.is_rare && !gate.passes_one_more)?;
    let (mut guards, mut checks) = (vec![end.premise], Vec::new());
    for check in gates.iter().filter(|gate| gate.is_rare) {
        // The last round leaves at `end`, and so may not reach the check.
        let has_slack = check.passes_one_more || flow.graph.dominates(end.stays_in, check.block);
        let needed = match check.climb {
            // In this form, checks against one limit share half their work, and known bits may settle that half.
            Some((start, limit)) => {
                let highest = build.binary(Op::Sub, limit, end.rounds);
                [build.greater(limit, end.rounds, false, true), build.greater(highest, start, false, has_slack)]
            }
            None => [check.premise, build.greater(check.rounds, end.rounds, false, has_slack)],
        };
        if needed.iter().all(|&guard| build.function.constant(guard) != Some(0)) {
            guards.extend(needed);
            checks.push(check);
        }
    }
    checks.first()?;
    let careful = duplicate::run(build, flow, shape)?;
    for check in checks {
        build.function.blocks[check.block].exit = Exit::Jump(check.stays_in, Vec::new());
    }
    let enter = std::mem::take(&mut build.function.blocks[shape.entry].exit);
    let fallback = build.new_block();
    build.function.blocks[fallback].exit = Exit::Jump(careful, enter.values().to_vec());
    build.function.blocks[fallback].exit_location = build.location;
    build.function.blocks[fallback].unlikely = true;
    build.switch_to(shape.entry);
    for (index, &guard) in guards.iter().enumerate() {
        if build.function.constant(guard).is_none() && !guards[..index].contains(&guard) {
            let (passed, failed) = (build.new_block(), build.new_block());
            build.branch(guard, passed, failed);
            build.switch_to(failed);
            build.exit(Exit::Jump(fallback, Vec::new()));
            build.switch_to(passed);
        }
    }
    build.exit(enter);
    Some(())
}

impl Gate {
    /// The counting is done before the loop, where the builder stands.
    fn at(
        build: &mut Builder,
        flow: &Flow,
        shape: &Shape,
        lines: &FxHashMap<Value, Line>,
        block: BlockId,
    ) -> Option<Self> {
        let Exit::Branch { condition, then, otherwise } = build.function.blocks[block].exit else { return None };
        let stays_if_true = shape.blocks.contains(&then);
        let (stays_in, leaves_to) = if stays_if_true { (then, otherwise) } else { (otherwise, then) };
        let (Op::Test(test), &[a, b]) = (build.function[condition].op, &build.function[condition].arguments[..]) else {
            return None;
        };
        let (index, limit) = if shape.varying.contains(&a) { (a, b) } else { (b, a) };
        if shape.blocks.contains(&leaves_to) || !shape.runs_each_round(flow, block) || shape.varying.contains(&limit) {
            return None;
        }
        let line = lines.get(&index)?;
        let (start, step) = (build.immediate(Op::Add, line.base, line.offset), build.function.constant(line.step)?);
        let (premise, rounds, passes_one_more) = match (test, step) {
            (Test::Equal, 1) if !stays_if_true => (build.int(1), build.binary(Op::Sub, limit, start), false),
            (Test::Equal, u32::MAX) if !stays_if_true => (build.int(1), build.binary(Op::Sub, start, limit), false),
            // The loop goes on while the index is below the limit, or not above it.
            (Test::Greater { signed, or_equal }, _) if stays_if_true == (index == b) => {
                let is_inclusive = or_equal == stays_if_true;
                let distance = build.binary(Op::Sub, limit, start);
                match step {
                    1 => (build.greater(limit, start, signed, true), distance, is_inclusive),
                    u32::MAX if !signed => (build.greater(limit, start, false, is_inclusive), start, true),
                    2..=0x4000_0000 if step.is_power_of_two() => {
                        let room = build.immediate(Op::Sub, distance, u32::from(!is_inclusive));
                        let rounds = build.immediate(Op::Shr, room, step.trailing_zeros());
                        (build.greater(limit, start, signed, is_inclusive), rounds, true)
                    }
                    _ => return None,
                }
            }
            _ => return None,
        };
        let climbs = step == 1 && matches!(test, Test::Greater { signed: false, .. });
        let climb = climbs.then_some((start, limit));
        let can_hold = build.function.constant(premise) != Some(0);
        can_hold.then_some(Self {
            block,
            stays_in,
            is_rare: flow.cold[leaves_to],
            premise,
            rounds,
            passes_one_more,
            climb,
        })
    }
}
