//! Gives a float that an innermost loop both reads and writes a pointer of its own.
//!
//! A float's offset has to pass through r0 at each access, one at a time. Stepping a pointer is one instruction a round,
//! and such loops have integer registers to spare.

use super::lines;
use super::loops::{self, Shape};
use crate::flow::Flow;
use crate::lir::{Builder, Class, Op, Value};
use rustc_hash::FxHashSet;

/// How many integers may live through the loop, the new pointers among them.
const MOST_INTEGERS: usize = 11;

/// The accesses that go to `base + offset` in the first round, and `step` further in each.
struct Field {
    place: (Value, u32, Value),
    accesses: Vec<Value>,
}

pub fn run(build: &mut Builder, flow: &Flow) {
    for blocks in loops::all(flow, true) {
        let Some(mut shape) = Shape::new(&build.function, flow, blocks) else { continue };
        let nodes: Vec<Value> = shape.blocks.iter().flat_map(|&id| build.function.blocks[id].nodes.clone()).collect();
        let function = &build.function;
        let accesses_float = |node: &Value| match function[*node].op {
            Op::Load(_) => function[*node].class == Class::Float,
            Op::Store(_) => function[function[*node].arguments[1]].class == Class::Float,
            _ => false,
        };
        let usual = shape.blocks.iter().filter(|&&id| shape.usually_runs(flow, id));
        let accesses: Vec<Value> =
            usual.flat_map(|&id| &function.blocks[id].nodes).copied().filter(accesses_float).collect();
        if accesses.len() < 2 || nodes.iter().any(|&node| matches!(function[node].op, Op::Call { .. })) {
            continue;
        }
        let used = nodes.iter().flat_map(|&node| &function[node].arguments);
        let fixed = used.filter(|it| !shape.varying.contains(it) && !function[**it].op.is_constant());
        let lasting: FxHashSet<_> = fixed.chain(&function.blocks[shape.header].parameters).collect();
        let room =
            MOST_INTEGERS.saturating_sub(lasting.iter().filter(|it| function[***it].class == Class::Int).count());

        build.location = function.blocks[shape.entry].exit_location;
        for Field { place: (base, offset, step), accesses } in fields(build, &shape, accesses).into_iter().take(room) {
            let pointer = shape.add_counter(build, base, offset, step).0;
            for access in accesses {
                let node = &mut build.function.nodes[access.index()];
                node.arguments[0] = pointer;
                if let Op::Load(memory) | Op::Store(memory) = &mut node.op {
                    memory.offset = 0;
                }
            }
        }
    }
}

fn fields(build: &mut Builder, shape: &Shape, accesses: Vec<Value>) -> Vec<Field> {
    let lines = lines::find(build, shape);
    let mut fields: Vec<Field> = Vec::new();
    for access in accesses {
        let node = &build.function[access];
        let (Op::Load(memory) | Op::Store(memory), Some(line)) = (node.op, lines.get(&node.arguments[0])) else {
            continue;
        };
        let is_direct = memory.offset == 0 && build.function[node.arguments[0]].op == Op::Parameter;
        let place = (line.base, line.offset.wrapping_add_signed(memory.offset), line.step);
        match fields.iter_mut().find(|field| field.place == place) {
            _ if is_direct || build.function.constant(line.step) == Some(0) => {}
            Some(field) => field.accesses.push(access),
            None => fields.push(Field { place, accesses: vec![access] }),
        }
    }
    fields.retain(|field| field.accesses.len() > 1);
    fields
}
