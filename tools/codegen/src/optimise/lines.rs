//! Finds the values that change by the same amount in each round of a loop.

use super::loops::Shape;
use crate::lir::{Builder, Op, Value};
use rustc_hash::FxHashMap;

/// A multiplication, in additions.
const MULTIPLY_COST: u32 = 5;

/// A value that is `base + offset` in the first round, and `step` more in each that follows.
#[derive(Clone, Copy)]
pub struct Line {
    pub base: Value,
    pub offset: u32,
    pub step: Value,
    /// How many instructions make it from a counter.
    pub cost: u32,
}

fn fixed(build: &mut Builder, value: Value) -> Line {
    let (base, offset) = match build.function[value].op {
        Op::Const(bits) => (build.int(0), bits),
        Op::Symbol(symbol, offset) => (build.leaf(Op::Symbol(symbol, 0)), offset as u32),
        Op::Stack(area, offset) => (build.leaf(Op::Stack(area, 0)), offset as u32),
        _ => build.function.with_constant(value, Op::Add).unwrap_or((value, 0)),
    };
    Line { base, offset, step: build.int(0), cost: 0 }
}

/// Every value of the loop that is a line. Their bases and steps are made before the loop, in case they are wanted.
pub fn find(build: &mut Builder, shape: &Shape) -> FxHashMap<Value, Line> {
    let mut lines = FxHashMap::default();
    for counter in shape.counters(build) {
        lines.insert(counter.parameter, Line { step: counter.step, ..fixed(build, counter.start) });
    }
    build.switch_to(shape.entry);
    let nodes: Vec<Value> = shape.blocks.iter().flat_map(|&id| build.function.blocks[id].nodes.clone()).collect();
    for node in nodes {
        let (op, &[a, b]) = (build.function[node].op, &build.function[node].arguments[..]) else { continue };
        let mut line_of = |value| match shape.varying.contains(&value) {
            true => lines.get(&value).copied(),
            false => Some(fixed(build, value)),
        };
        let (Some(left), Some(right)) = (line_of(a), line_of(b)) else { continue };
        let constant = build.function.constant(b);
        let line = match (op, constant) {
            (Op::Add | Op::Sub, _) => Line {
                base: build.binary(op, left.base, right.base),
                offset: left.offset.wrapping_add(if op == Op::Add {
                    right.offset
                } else {
                    right.offset.wrapping_neg()
                }),
                step: build.binary(op, left.step, right.step),
                cost: left.cost + right.cost + u32::from(constant.is_none()),
            },
            (Op::Shl | Op::Mul, Some(constant)) => Line {
                base: build.immediate(op, left.base, constant),
                offset: if op == Op::Shl { left.offset << (constant % 32) } else { left.offset.wrapping_mul(constant) },
                step: build.immediate(op, left.step, constant),
                cost: left.cost + if op == Op::Shl { 1 } else { MULTIPLY_COST },
            },
            (Op::Mul, None) if !(shape.varying.contains(&a) && shape.varying.contains(&b)) => {
                let (line, factor) = if shape.varying.contains(&a) { (left, b) } else { (right, a) };
                let start = build.immediate(Op::Add, line.base, line.offset);
                let [base, step] = [start, line.step].map(|value| build.binary(Op::Mul, value, factor));
                Line { base, offset: 0, step, cost: line.cost + MULTIPLY_COST }
            }
            _ => continue,
        };
        lines.insert(node, Line { cost: line.cost.min(4 * MULTIPLY_COST), ..line });
    }
    lines
}
