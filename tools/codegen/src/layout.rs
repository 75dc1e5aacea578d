//! Puts the blocks in their final order, and removes the jumps that this makes needless.

use crate::code::{Block, Code, Function, Item, Transfer};
use crate::flow;
use crate::lir::BlockId;

pub fn run(function: &mut Function, cold: &[bool]) {
    skip_empty_blocks(function);
    let successors: Vec<_> = function.blocks.iter().map(|block| block.successors.clone()).collect();
    let mut reachable = vec![false; successors.len()];
    flow::reverse_postorder(&successors).into_iter().for_each(|id| reachable[id] = true);
    function.order.retain(|&id| reachable[id]);
    function.order.sort_by_key(|&id| cold[id]);
    for pair in function.order.windows(2) {
        fall_through(&mut function.blocks[pair[0]].items, pair[1]);
    }
}

fn skip_empty_blocks(function: &mut Function) {
    let only_jump = |block: &Block| match block.items[..] {
        [Item { code: Code::Transfer(Transfer::Jump(target), _), .. }] => Some(target),
        _ => None,
    };
    let jumps: Vec<Option<BlockId>> = function.blocks.iter().map(only_jump).collect();
    // The limit ends the walk in an empty endless loop.
    let destination =
        |start| std::iter::successors(Some(start), |&id: &BlockId| jumps[id]).take(16).last().unwrap_or(start);
    for block in &mut function.blocks {
        block.successors.iter_mut().for_each(|next| *next = destination(*next));
        for item in block.items.iter_mut().rev().take(2) {
            if let Code::Transfer(transfer, _) = &mut item.code {
                transfer.targets_mut().iter_mut().for_each(|target| *target = destination(*target));
            }
        }
    }
}

fn fall_through(items: &mut Vec<Item>, next: BlockId) {
    let [rest @ .., Item { code: Code::Transfer(Transfer::Jump(otherwise), _), .. }] = &mut items[..] else { return };
    if let [.., Item { code: Code::Transfer(Transfer::Branch(when, target), _), .. }] = rest
        && *target == next
    {
        *when = !*when;
        std::mem::swap(target, otherwise);
    }
    if *otherwise == next {
        items.pop();
    }
}
