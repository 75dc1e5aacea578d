//! Finds the registers that hold something at each way out of a block.

use crate::abi::STACK_POINTER;
use crate::code::{Code, Function, Item};
use dc_sh4::resources::{BACK_BANK, CONTROL, FPSCR, GBR, PR, S, general};

pub const ALWAYS_LIVE: u64 = general(STACK_POINTER) | FPSCR | GBR | BACK_BANK | CONTROL | S | PR;

/// Makes each jump and branch read what its targets need, and gives what each block needs.
pub fn run(function: &mut Function) -> Vec<u64> {
    let mut needs = vec![ALWAYS_LIVE; function.blocks.len()];
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &id in function.order.iter().rev() {
            let items = &mut function.blocks[id].items;
            for item in items.iter_mut().filter(|item| !item.targets().is_empty()) {
                if let Code::Transfer(transfer, _) = &item.code {
                    item.reads = item.targets().iter().fold(transfer.reads(), |all, &target| all | needs[target]);
                }
            }
            let now = before(items);
            changed |= std::mem::replace(&mut needs[id], now) != now;
        }
    }
    needs
}

/// What is live before the last `items` of a block.
pub fn before(items: &[Item]) -> u64 {
    items.iter().rev().fold(0, |live, item| live & !item.writes | item.reads) | ALWAYS_LIVE
}
