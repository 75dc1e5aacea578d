//! Removes machine instructions whose results are not used.

use crate::lir::BlockId;
use crate::mir::{Function, Kind};

/// `order` has every definition before its uses, so one backward pass finds all.
pub fn run(function: &mut Function, order: &[BlockId]) {
    let mut used = vec![false; function.register_count];
    for &id in order.iter().rev() {
        let block = &mut function.blocks[id];
        block.arguments.iter().for_each(|argument| used[argument.index()] = true);
        let mut t_is_used = false;
        block.insts.reverse();
        block.insts.retain(|inst| {
            let (reads_t, writes_t) = inst.t_bit();
            let is_pure = matches!(inst.kind, Kind::Steps(..) | Kind::Constant(_) | Kind::Load { volatile: false, .. });
            let registers =
                |inputs| inst.operands.iter().filter(move |it| it.is_input() == inputs).map(|it| it.register.index());
            let keep = !is_pure || (writes_t && t_is_used) || registers(false).any(|result| used[result]);
            if keep {
                t_is_used = reads_t || (t_is_used && !writes_t);
                registers(true).for_each(|input| used[input] = true);
            }
            keep
        });
        block.insts.reverse();
    }
}
