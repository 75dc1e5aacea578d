//! Fills the delay slot of each branch, call and return: from before it, or else from where it leads.

use crate::code::{Block, Code, Effect, Function, Item, Transfer};
use crate::lir::BlockId;
use crate::llvm::Goal;
use crate::{layout, liveness};
use dc_sh4::Inst;
use dc_sh4::resources::{FPSCR, PR, T, general};
use rustc_hash::FxHashMap;

const WINDOW: usize = 12;

/// An empty slot, and the registers that an instruction in it must leave alone. `None` if it runs on one way only.
struct Vacancy {
    block: BlockId,
    /// No later slot is filled from before it: whatever could be, it would have taken itself.
    index: usize,
    other_way_needs: Option<u64>,
}

pub fn run(function: &mut Function, goal: Goal) {
    let places = function.places();
    let cold: Vec<bool> = function.blocks.iter().map(|block| block.cold).collect();
    let mut vacancies = Vec::new();
    for (place, &id) in function.order.iter().enumerate() {
        let items = std::mem::take(&mut function.blocks[id].items);
        let mut done: Vec<Item> = Vec::with_capacity(items.len());
        for (index, mut item) in items.iter().cloned().enumerate() {
            if let Code::Transfer(transfer, slot) = &mut item.code {
                let has_slot = match *transfer {
                    Transfer::Jump(target) => places[target] != place + 1,
                    // The slot only helps the way that is taken.
                    Transfer::Branch(_, target) => !cold[target],
                    _ => true,
                };
                *slot = has_slot.then(|| take_earlier(&mut done, transfer)).flatten();
                let vacancy = |other_way_needs| Vacancy { block: id, index: done.len(), other_way_needs };
                match *transfer {
                    _ if slot.is_some() || !has_slot || cold[id] => {}
                    Transfer::Jump(_) => vacancies.push(vacancy(None)),
                    Transfer::Branch(_, target) if places[target] <= place && goal == Goal::Speed => {
                        vacancies.push(vacancy(Some(liveness::before(&items[index + 1..]) | T)));
                    }
                    _ => {}
                }
            }
            done.push(item);
        }
        function.blocks[id].items = done;
    }
    fill_from_targets(function, &vacancies);
}

fn as_slot(item: &Item) -> Option<Inst> {
    match item.code {
        // Emulators translate a run of code for one FPU mode, and expect a change to end the run.
        Code::Inst(inst, _) if !inst.op.is_illegal_in_slot() && item.writes & FPSCR == 0 => Some(inst),
        _ => None,
    }
}

/// Takes the last of `earlier` that can run after all that follows it, and after `transfer` has begun.
fn take_earlier(earlier: &mut Vec<Item>, transfer: &Transfer) -> Option<Inst> {
    let overwritten = match transfer {
        // A call may turn out to be far, and load its address into r0.
        Transfer::Call(_) => general(0) | PR,
        Transfer::CallThrough(_) => PR,
        Transfer::Table(..) => general(0),
        Transfer::Jump(_) | Transfer::Branch(..) | Transfer::Return => 0,
    };
    // What a filled slot holds is no longer described, so nothing passes it.
    let is_open = |item: &Item| item.effect != Effect::Barrier && !matches!(item.code, Code::Transfer(_, Some(_)));
    let fits = |&(index, item): &(usize, &Item)| {
        as_slot(item).is_some()
            // An unwinder that stands at a call must find the frame complete.
            && item.unwind.is_none_or(|it| matches!(transfer, Transfer::Return) && !it.lasts)
            && item.writes & transfer.reads() == 0
            && (item.reads | item.writes) & overwritten == 0
            && !earlier[index + 1..].iter().any(|later| item.must_precede(later))
    };
    let index = earlier.iter().enumerate().rev().take(WINDOW).take_while(|(_, item)| is_open(item)).find(fits)?.0;
    as_slot(&earlier.remove(index))
}

/// Copies each target's first instruction to the slot, and aims past it.
fn fill_from_targets(function: &mut Function, vacancies: &[Vacancy]) {
    // A jump beyond the 4 KiB of `bra` goes through r0. No item adds more than a word to the pools.
    let items = function.order.iter().flat_map(|&id| &function.blocks[id].items);
    let reserved = if items.map(|item| item.most_bytes() + 4).sum::<u32>() < 4000 { 0 } else { general(0) };
    let mut rests: FxHashMap<BlockId, BlockId> = FxHashMap::default();
    for &Vacancy { block, index, other_way_needs } in vacancies {
        let target = function.blocks[block].items[index].targets()[0];
        let Some(first) = function.blocks[target].items.first() else { continue };
        let is_safe = other_way_needs.is_none_or(|needs| first.is_harmless() && first.writes & needs == 0);
        if let Some(inst) = as_slot(first).filter(|_| is_safe && first.unwind.is_none() && first.writes & reserved == 0)
        {
            let fresh = function.blocks.len() + rests.len();
            let item = &mut function.blocks[block].items[index];
            item.targets_mut()[0] = *rests.entry(target).or_insert(fresh);
            if let Code::Transfer(_, slot) = &mut item.code {
                *slot = Some(inst);
            }
        }
    }
    function.blocks.resize_with(function.blocks.len() + rests.len(), Block::default);
    for (&id, &rest) in &rests {
        let block = &mut function.blocks[id];
        let items = block.items.split_off(1);
        block.items.push(Item::jump(rest, block.items[0].location));
        function.blocks[rest] = Block { items, ..*block };
    }
    function.order = function.order.iter().flat_map(|id| [Some(id), rests.get(id)]).flatten().copied().collect();
    layout::drop_unreachable(function);
}
