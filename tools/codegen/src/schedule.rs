//! Reorders each block to hide latency and to pair instructions: the SH-4 issues two at once, in order.

use crate::code::{Effect, Function, Item};
use dc_sh4::resources::T;
use dc_sh4::{Group, Inst, Mode, Timing};

/// Longer runs are cut, so that each item's predecessors fit in one word.
const MAX_RUN: usize = u128::BITS as usize;
/// What a branch that is often taken adds to the urgency of all that it waits for.
const URGENCY: u32 = 32;

/// How likely a branch is to be taken.
#[derive(Clone, Copy, PartialEq)]
enum Odds {
    Never,
    Even,
    Usually,
}

/// An item as the pipeline sees it.
#[derive(Clone, Copy)]
struct Slot {
    /// The instruction that takes its inputs, and the one that gives its results.
    first: Inst,
    last: Inst,
    mode: Mode,
    timing: Timing,
    /// Cycles from the first to the last.
    length: u32,
    odds: Odds,
}

pub fn run(function: &mut Function) {
    let places = function.places();
    let cold: Vec<bool> = function.blocks.iter().map(|block| block.cold).collect();
    for &id in &function.order {
        let odds = |item: &Item| match *item.targets() {
            [target] if !cold[target] && places[target] <= places[id] => Odds::Usually,
            [target] if !cold[target] => Odds::Even,
            _ => Odds::Never,
        };
        for between_barriers in function.blocks[id].items.split_mut(|item| item.effect == Effect::Barrier) {
            for run in between_barriers.chunks_mut(MAX_RUN).filter(|run| run.len() > 2) {
                let slots: Vec<Slot> = run.iter().map(|item| Slot::new(item, odds(item))).collect();
                let order = Graph::new(run, &slots).order(&slots);
                let reordered: Vec<Item> = order.into_iter().map(|index| run[index].clone()).collect();
                run.clone_from_slice(&reordered);
            }
        }
    }
}

impl Slot {
    fn new(item: &Item, odds: Odds) -> Self {
        let (first, mode) = item.insts().next().expect("an item has an instruction");
        let (length, last) = (0..).zip(item.insts()).last().map_or((0, first), |(index, (inst, _))| (index, inst));
        Self { first, last, mode, timing: first.op.timing(mode), length, odds }
    }

    /// Whether it would hold up a branch that it had overtaken.
    fn is_heavy(&self) -> bool {
        self.timing.group == Group::Co || self.timing.divider_busy > 0 || self.length > 0
    }
}

struct Graph {
    waits_for: Vec<u128>,
    /// Each item's followers, and how many cycles after it they can issue.
    followers: Vec<Vec<(usize, u32)>>,
    /// The longest chain of latencies from each item to the end.
    heights: Vec<u32>,
}

impl Graph {
    fn new(items: &[Item], slots: &[Slot]) -> Self {
        let count = items.len();
        let mut graph = Self { waits_for: vec![0; count], followers: vec![Vec::new(); count], heights: vec![0; count] };
        for from in (0..count).rev() {
            let (item, slot) = (&items[from], &slots[from]);
            let mut height = u32::from(slot.timing.latency) + slot.length;
            // Only the next item to overwrite a register can wait on its account.
            let mut fresh = item.writes;
            for to in from + 1..count {
                let is_held = slot.odds == Odds::Usually || (slot.odds == Odds::Even && slots[to].is_heavy());
                if is_held || item.must_precede(&items[to]) {
                    let delay = delay(fresh, slot, &items[to], &slots[to]);
                    graph.waits_for[to] |= 1 << from;
                    graph.followers[from].push((to, delay));
                    height = height.max(graph.heights[to] + delay);
                }
                fresh &= !items[to].writes;
            }
            graph.heights[from] = height + if slot.odds == Odds::Never { 0 } else { URGENCY };
        }
        graph
    }

    fn order(&self, slots: &[Slot]) -> Vec<usize> {
        let count = slots.len();
        let mut ready_at = vec![0; count];
        let (mut order, mut placed) = (Vec::with_capacity(count), 0u128);
        let mut available: Vec<usize> = (0..count).filter(|&index| self.waits_for[index] == 0).collect();
        // The cycle of the last issue, the first cycle after it, and the group of an item that issued alone.
        let (mut cycle, mut next_cycle, mut alone): (u32, u32, Option<Group>) = (0, 0, None);
        let (mut fpu_free, mut divider_free) = (0, 0);
        loop {
            let start = |index: usize| {
                let timing = slots[index].timing;
                let unit_free = match timing.group {
                    Group::Fe if timing.divider_busy > 0 => fpu_free.max(divider_free),
                    Group::Fe => fpu_free,
                    _ => 0,
                };
                match (alone, ready_at[index].max(unit_free)) {
                    (Some(group), ready) if ready <= cycle && group.pairs_with(timing.group) => cycle,
                    (_, ready) => next_cycle.max(ready),
                }
            };
            let rank = |&index: &usize| (start(index), std::cmp::Reverse(self.heights[index]), index);
            let Some(chosen) = available.iter().copied().min_by_key(rank) else { return order };
            let (issued, Slot { timing, length, .. }) = (start(chosen), slots[chosen]);
            alone = (alone.is_none() || issued > cycle).then_some(timing.group);
            if length > 0 {
                alone = Some(slots[chosen].last.op.timing(slots[chosen].mode).group);
            }
            (cycle, next_cycle) = (issued + length, issued + length + u32::from(timing.issue));
            fpu_free = fpu_free.max(issued + u32::from(timing.fpu_busy));
            divider_free = divider_free.max(issued + u32::from(timing.divider_busy));
            placed |= 1 << chosen;
            order.push(chosen);
            available.retain(|&index| index != chosen);
            for &(later, delay) in &self.followers[chosen] {
                ready_at[later] = ready_at[later].max(issued + delay);
                if self.waits_for[later] & !placed == 0 {
                    available.push(later);
                }
            }
        }
    }
}

/// Cycles from the issue of `earlier`, which wrote `written`, to that of `later`.
fn delay(written: u64, earlier: &Slot, later: &Item, slot: &Slot) -> u32 {
    let latency = u32::from(earlier.last.op.timing(earlier.mode).latency);
    match later.effect {
        _ if written & (later.reads | later.writes) == 0 => 0,
        // What a branch reads for its target's sake is not needed until the branch is over.
        Effect::Leaves if written & T == 0 => 0,
        _ if slot.length > 0 => earlier.length + if written & later.reads == 0 { 0 } else { latency },
        _ => earlier.length + u32::from(earlier.last.delay(earlier.mode, slot.first, slot.mode)),
    }
}
