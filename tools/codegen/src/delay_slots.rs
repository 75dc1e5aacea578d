//! Moves an earlier instruction into the delay slot of each branch, call and return.

use crate::code::{Code, Effect, Function, Item, Transfer};
use dc_sh4::resources::{FPSCR, PR, general};

const WINDOW: usize = 12;

pub fn run(function: &mut Function) {
    for block in &mut function.blocks {
        let mut done: Vec<Item> = Vec::with_capacity(block.items.len());
        for mut item in block.items.drain(..) {
            if let Code::Transfer(transfer, slot) = &mut item.code
                && let Some(index) = candidate(&done, transfer)
                && let Code::Inst(inst, _) = done.remove(index).code
            {
                *slot = Some(inst);
            }
            done.push(item);
        }
        block.items = done;
    }
}

/// The last of `earlier` that can run after all that follows it, and after `transfer` has begun.
fn candidate(earlier: &[Item], transfer: &Transfer) -> Option<usize> {
    let overwritten = match transfer {
        // A call may turn out to be far, and load its address into r0.
        Transfer::Call(_) => general(0) | PR,
        Transfer::CallThrough(_) => PR,
        Transfer::Table(..) => general(0),
        Transfer::Jump(_) | Transfer::Branch(..) | Transfer::Return => 0,
    };
    let within_reach =
        earlier.iter().enumerate().rev().take(WINDOW).take_while(|(_, item)| item.effect != Effect::Barrier);
    let fits = |&(index, item): &(usize, &Item)| {
        matches!(item.code, Code::Inst(inst, _) if !inst.op.is_illegal_in_slot())
            // An unwinder that stands at a call must find the frame complete.
            && (item.unwind.is_none() || (matches!(transfer, Transfer::Return) && item.unwind.is_some_and(|it| !it.lasts)))
            // Emulators translate a run of code for one FPU mode, and expect a change to end the run.
            && item.writes & (transfer.reads() | FPSCR) == 0
            && (item.reads | item.writes) & overwritten == 0
            && !earlier[index + 1..].iter().any(|later| item.conflicts_with(later))
    };
    within_reach.into_iter().find(fits).map(|(index, _)| index)
}
