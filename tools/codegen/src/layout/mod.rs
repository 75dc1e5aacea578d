//! Puts the blocks in their final order, so that the usual way through takes few jumps.

mod edges;
mod rare;
mod tails;

use crate::code::{Code, Function, Item, Transfer};
use crate::flow;
use crate::lir::BlockId;
use crate::llvm::Goal;

pub fn run(function: &mut Function, goal: Goal) {
    skip_empty_blocks(function);
    if goal != Goal::Debugging {
        edges::run(function);
        skip_empty_blocks(function);
    }
    rare::run(function);
    if goal == Goal::Speed {
        tails::run(function);
        drop_unreachable(function);
    }
    face_branches_away(function);
    if goal != Goal::Debugging {
        join(function);
    }
}

pub fn drop_needless_jumps(function: &mut Function) {
    for pair in function.order.windows(2) {
        let block = &mut function.blocks[pair[0]];
        if block.last_jump() == Some(pair[1])
            && matches!(block.items[..], [.., Item { code: Code::Transfer(_, None), .. }])
        {
            block.items.pop();
            block.falls_through = true;
        }
    }
}

pub fn drop_unreachable(function: &mut Function) {
    let successors: Vec<Vec<BlockId>> = function.blocks.iter().map(|block| block.successors().collect()).collect();
    let mut reachable = vec![false; successors.len()];
    flow::reverse_postorder(&successors).into_iter().for_each(|id| reachable[id] = true);
    function.order.retain(|&id| reachable[id]);
    function.blocks.iter_mut().zip(reachable).filter(|(_, reachable)| !reachable).for_each(|(it, _)| it.items.clear());
}

/// How many jumps, branches and table entries lead to each block.
fn ways_in(function: &Function) -> Vec<u32> {
    let mut ways = vec![0; function.blocks.len()];
    function.order.iter().flat_map(|&id| function.blocks[id].successors()).for_each(|next| ways[next] += 1);
    ways
}

/// The branch and the jump that end a block: when the branch is taken, and where each leads.
fn fork(items: &mut [Item]) -> Option<(&mut bool, &mut BlockId, &mut BlockId)> {
    let [.., branch, jump] = items else { return None };
    match (&mut branch.code, &mut jump.code) {
        (Code::Transfer(Transfer::Branch(when, target), _), Code::Transfer(Transfer::Jump(otherwise), _)) => {
            Some((when, target, otherwise))
        }
        _ => None,
    }
}

fn skip_empty_blocks(function: &mut Function) {
    let jumps: Vec<Option<BlockId>> =
        function.blocks.iter().map(|block| block.last_jump().filter(|_| block.items.len() == 1)).collect();
    // The limit ends the walk in an empty endless loop.
    let destination =
        |start| std::iter::successors(Some(start), |&id: &BlockId| jumps[id]).take(16).last().unwrap_or(start);
    for items in function.blocks.iter_mut().map(|block| &mut block.items) {
        items.iter_mut().rev().take(2).flat_map(Item::targets_mut).for_each(|target| *target = destination(*target));
        if fork(items).is_some_and(|(_, target, otherwise)| target == otherwise) {
            items.remove(items.len() - 2);
        }
    }
    drop_unreachable(function);
}

/// Leaves the jump to the next block, where it costs nothing, or else to the rarer way.
fn face_branches_away(function: &mut Function) {
    let weights: Vec<_> = function.blocks.iter().map(|block| (!block.cold, block.depth)).collect();
    for (place, &id) in function.order.iter().enumerate() {
        let next = function.order.get(place + 1).copied();
        if let Some((when, target, otherwise)) = fork(&mut function.blocks[id].items)
            && next != Some(*otherwise)
        {
            // A rare way is often out of a branch's reach, but the jump can then use the delay slot for the usual one.
            let is_better_branched_to =
                weights[*otherwise].0 && weights[*target].0 && weights[*otherwise] > weights[*target];
            if next == Some(*target) || is_better_branched_to {
                *when = !*when;
                std::mem::swap(target, otherwise);
            }
        }
    }
}

/// Makes one block of each run that is entered only at its top, for the passes that work within a block.
fn join(function: &mut Function) {
    let ways = ways_in(function);
    let mut order: Vec<BlockId> = Vec::new();
    for &id in &function.order {
        let continues = |last: &&BlockId| {
            let (last, this) = (&function.blocks[**last], &function.blocks[id]);
            last.last_jump() == Some(id) && ways[id] == 1 && last.cold == this.cold
        };
        match order.last().filter(continues) {
            Some(&last) => {
                let items = std::mem::take(&mut function.blocks[id].items);
                function.blocks[last].items.pop();
                function.blocks[last].items.extend(items);
            }
            None => order.push(id),
        }
    }
    function.order = order;
}
