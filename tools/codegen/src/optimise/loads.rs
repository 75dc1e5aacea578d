//! In a block with more values than registers, puts off each load until it is needed.

use crate::lir::{Function, Value};
use rustc_hash::FxHashMap;

/// With more of one class than this live at once, the block's own values crowd out the rest.
const CROWD: i32 = 10;

pub fn run(function: &mut Function) {
    for id in 0..function.blocks.len() {
        let nodes = &function.blocks[id].nodes;
        if nodes.len() > 2 * CROWD as usize && is_crowded(function, nodes) {
            function.blocks[id].nodes = with_late_loads(function, nodes);
        }
    }
}

fn is_crowded(function: &Function, nodes: &[Value]) -> bool {
    let mut is_needed: FxHashMap<Value, bool> = nodes.iter().map(|&node| (node, false)).collect();
    let mut live = [0; 2];
    nodes.iter().rev().any(|node| {
        live[function[*node].class as usize] -= i32::from(is_needed[node]);
        for argument in &function[*node].arguments {
            if let Some(is_needed @ false) = is_needed.get_mut(argument) {
                *is_needed = true;
                live[function[*argument].class as usize] += 1;
            }
        }
        live.iter().any(|&count| count > CROWD)
    })
}

fn with_late_loads(function: &Function, nodes: &[Value]) -> Vec<Value> {
    let (mut done, mut waiting) = (Vec::with_capacity(nodes.len()), Vec::<Value>::new());
    for &node in nodes {
        let stops_all = function.stops_loads(node);
        done.extend(waiting.extract_if(.., |load| stops_all || function[node].arguments.contains(load)));
        if function.is_plain_load(node) { waiting.push(node) } else { done.push(node) }
    }
    done.extend(waiting);
    done
}
