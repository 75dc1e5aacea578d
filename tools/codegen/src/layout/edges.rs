//! Folds the short blocks on a branch's ways into the block that branches.

use super::{fork, ways_in};
use crate::code::{Code, Effect, Function, Item, displacement_over};
use crate::lir::BlockId;
use crate::liveness;
use dc_sh4::resources::{FPSCR, T, general};
use dc_sh4::{Inst, Mode, Op};

/// The most instructions that a branch skips without ending its block.
const MOST_SKIPPED: usize = 2;
/// The most that are run on both ways, to spare one of them a jump: forwards, and round a loop.
const MOST_LIFTED: [usize; 2] = [2, 5];

pub fn run(function: &mut Function) {
    let (ways, places) = (ways_in(function), function.places());
    let needs = liveness::run(function);
    for id in function.order.clone() {
        let Some((&mut when, &mut target, &mut otherwise)) = fork(&mut function.blocks[id].items) else { continue };
        for (arm, other, taken_when) in [(target, otherwise, when), (otherwise, target, !when)] {
            let block = &function.blocks[arm];
            let Some(end) = block.last_jump().filter(|_| ways[arm] == 1 && !block.cold && arm != id) else { continue };
            let work = &block.items[..block.items.len() - 1];
            let is_harmless = |item: &Item| {
                item.effect == Effect::None && (item.reads | item.writes) & T == 0 && item.writes & needs[other] == 0
            };
            // The block that comes next is reached, and often left, without a jump.
            let goes_round = places[end] <= places[id];
            let is_worth_lifting =
                work.len() <= MOST_LIFTED[usize::from(goes_round)] && (goes_round || is_copying(work));
            if end == other
                && let Some(skip) = skipping(work, !taken_when)
            {
                replace_fork(function, id, skip, end);
                break;
            } else if is_worth_lifting && work.iter().all(is_harmless) {
                let items = &mut function.blocks[arm].items;
                let work: Vec<Item> = items.drain(..items.len() - 1).collect();
                let items = &mut function.blocks[id].items;
                items.splice(items.len() - 2..items.len() - 2, work);
                break;
            }
        }
    }
}

fn is_copying(work: &[Item]) -> bool {
    work.iter().all(|item| matches!(item.code, Code::Inst(Inst { op: Op::Mov | Op::MovImm | Op::Fmov, .. }, _)))
}

/// `work` behind a branch that skips it when T is `when`.
fn skipping(work: &[Item], when: bool) -> Option<Item> {
    let plain = |item: &Item| match item.code {
        Code::Inst(inst, Mode::SINGLE) if item.effect == Effect::None => {
            (item.writes & (T | FPSCR | general(0)) == 0).then_some(inst)
        }
        _ => None,
    };
    let branch = Inst::new(if when { Op::Bt } else { Op::Bf }, 0, 0, displacement_over(work.len()));
    let insts = std::iter::once(Some(branch)).chain(work.iter().map(plain)).collect::<Option<Vec<_>>>()?;
    (1..=MOST_SKIPPED).contains(&work.len()).then(|| Item::new(Code::Bundle(insts, Mode::SINGLE), work[0].location))
}

fn replace_fork(function: &mut Function, id: BlockId, item: Item, next: BlockId) {
    let items = &mut function.blocks[id].items;
    let jump = Item::jump(next, item.location);
    items.splice(items.len() - 2.., [item, jump]);
}
