//! Reorders straight runs of code to hide latency and to pair instructions: the SH-4 issues two at once, in order.

use crate::code::{Code, Effect, Function, Item};
use dc_sh4::resources::T;
use dc_sh4::{Group, Mode, Op, Timing};

/// Longer runs are cut, so that each item's predecessors fit in one word.
const MAX_RUN: usize = 64;

pub fn run(function: &mut Function) {
    for block in &mut function.blocks {
        for between_barriers in block.items.split_mut(|item| item.effect == Effect::Barrier) {
            between_barriers.chunks_mut(MAX_RUN).filter(|run| run.len() > 2).for_each(schedule);
        }
    }
}

fn timing(item: &Item) -> Timing {
    match &item.code {
        Code::Inst(inst, mode) => inst.op.timing(*mode),
        Code::Literal(..) => Op::LoadLPc.timing(Mode::SINGLE),
        Code::LiteralAddress(_) => Op::Mova.timing(Mode::SINGLE),
        _ => Op::Jmp.timing(Mode::SINGLE),
    }
}

fn schedule(items: &mut [Item]) {
    let count = items.len();
    let timings: Vec<Timing> = items.iter().map(timing).collect();
    let delay = |from: usize, to: usize| match items[from].writes & items[to].reads {
        0 => 0,
        _ => u32::from(timings[from].latency),
    };
    let mut waits_for = vec![0u64; count];
    // The longest chain of latencies from each item to the end. A branch is likely to follow and want T.
    let mut height: Vec<u32> =
        (0..count).map(|index| u32::from(timings[index].latency) + u32::from(items[index].writes & T != 0)).collect();
    for from in (0..count).rev() {
        for to in (from + 1..count).filter(|&to| items[from].conflicts_with(&items[to])) {
            waits_for[to] |= 1 << from;
            height[from] = height[from].max(height[to] + delay(from, to));
        }
    }

    let mut ready_at = vec![0; count];
    let (mut order, mut placed) = (Vec::with_capacity(count), 0u64);
    // The cycle of the last issue, the first cycle after it, and the group of an item that issued alone.
    let (mut cycle, mut next_cycle, mut alone): (u32, u32, Option<Group>) = (0, 0, None);
    loop {
        let start = |index: usize| match alone {
            Some(group) if ready_at[index] <= cycle && group.pairs_with(timings[index].group) => cycle,
            _ => next_cycle.max(ready_at[index]),
        };
        let available = (0..count).filter(|&index| placed & 1 << index == 0 && waits_for[index] & !placed == 0);
        let Some(chosen) = available.min_by_key(|&index| (start(index), std::cmp::Reverse(height[index]))) else {
            break;
        };
        let issued = start(chosen);
        alone = (alone.is_none() || issued > cycle).then_some(timings[chosen].group);
        (cycle, next_cycle) = (issued, issued + u32::from(timings[chosen].issue));
        placed |= 1 << chosen;
        order.push(chosen);
        for later in (chosen + 1..count).filter(|&later| waits_for[later] & 1 << chosen != 0) {
            ready_at[later] = ready_at[later].max(issued + delay(chosen, later));
        }
    }
    let reordered: Vec<Item> = order.iter().map(|&index| items[index].clone()).collect();
    items.clone_from_slice(&reordered);
}
