//! Makes a counter that only ends its loop count down to zero, which `dt` does in one instruction and one register.

use super::loops::{self, Counter, Shape};
use crate::flow::Flow;
use crate::lir::{Builder, Exit, Function, Op, Test, Value};

pub fn run(build: &mut Builder, flow: &Flow) {
    let uses = build.function.use_counts();
    // An inner loop's new counter may start from an outer one's. Going outwards, that use was counted all along.
    for blocks in loops::all(flow, false).into_iter().rev() {
        let Some(mut shape) = Shape::new(&build.function, flow, blocks) else { continue };
        for counter in shape.counters(build) {
            let Some(step) = build.function.constant(counter.step) else { continue };
            let Some((test, limit, tests_next)) = only_test(&build.function, &shape, counter, &uses) else { continue };
            build.location = build.function[test].location;
            build.switch_to(shape.entry);
            let (from, to) = if step as i32 > 0 { (counter.start, limit) } else { (limit, counter.start) };
            let (distance, stride) = (build.binary(Op::Sub, to, from), (step as i32).unsigned_abs());
            let distance = match build.function.constant(distance) {
                _ if stride == 1 => distance,
                // A longer stride comes round to the limit again, so the first match must end the loop.
                Some(distance @ 1..)
                    if distance.is_multiple_of(stride) && ends(&build.function, flow, &shape, test) =>
                {
                    build.int(distance / stride)
                }
                _ => continue,
            };
            let (minus_one, zero) = (build.int(u32::MAX), build.int(0));
            let left = shape.add_counter(build, distance, u32::from(!tests_next), minus_one).1;
            build.function.nodes[test.index()].arguments = [left, zero][..].into();
        }
    }
}

/// The test for equality that is the counter's one use, what it tests against, and whether it tests the next value.
fn only_test(function: &Function, shape: &Shape, counter: Counter, uses: &[u32]) -> Option<(Value, Value, bool)> {
    let Counter { parameter, step, .. } = counter;
    let nodes = || shape.blocks.iter().flat_map(|&id| &function.blocks[id].nodes).copied();
    let next = nodes().find(|&node| function.binary(node, Op::Add) == Some((parameter, step)))?;
    let passed = shape.latches.iter().flat_map(|&latch| function.blocks[latch].exit.values());
    let stepping = 1 + shape.latches.len() as u32;
    if passed.filter(|&&value| value == next).count() != shape.latches.len()
        || uses[parameter.index()] + uses[next.index()] != stepping + 1
    {
        return None;
    }
    nodes().find_map(|node| {
        let (a, b) = function.binary(node, Op::Test(Test::Equal))?;
        let (tested, limit) = if shape.varying.contains(&a) { (a, b) } else { (b, a) };
        ([parameter, next].contains(&tested) && !shape.varying.contains(&limit)).then_some((
            node,
            limit,
            tested == next,
        ))
    })
}

/// Whether the loop is left in the first round in which `test` holds.
fn ends(function: &Function, flow: &Flow, shape: &Shape, test: Value) -> bool {
    shape.blocks.iter().any(|&id| {
        matches!(function.blocks[id].exit, Exit::Branch { condition, then, .. } if condition == test && !shape.blocks.contains(&then))
            && shape.runs_each_round(flow, id)
    })
}
