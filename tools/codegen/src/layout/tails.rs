//! Copies a short block to the end of each block that would otherwise jump to it: a loop's test, or a return.

use crate::code::{Base, Block, Code, Function, Item, Transfer};

/// Its own jumps included.
const MOST_ITEMS: usize = 8;
const MOST_ITEMS_TO_RETURN: usize = 4;

pub fn run(function: &mut Function) {
    let places = function.places();
    for (place, &id) in function.order.iter().enumerate() {
        let block = &function.blocks[id];
        let Some(target) = block.last_jump().filter(|&next| places[next] != place + 1 && next != id) else { continue };
        let tail = &function.blocks[target];
        let forks = block.items.iter().rev().nth(1).is_some_and(|item| !item.targets().is_empty());
        // A tail that only falls into the next block would leave the jump where it is.
        let goes_round = tail.depth >= block.depth.max(1) && tail.successors().any(|next| places[next] <= place + 1);
        let most = if goes_round { MOST_ITEMS } else { MOST_ITEMS_TO_RETURN * usize::from(returns(tail)) };
        if forks || block.cold || tail.items.len() > most || !tail.items.iter().all(is_plain) {
            continue;
        }
        let mut copy = tail.items.clone();
        // Round a loop, the same virtual register holds another pointer.
        for span in copy.iter_mut().filter_map(|item| item.span.as_mut()) {
            span.base = if matches!(span.base, Base::Pointer(_)) { Base::Unknown } else { span.base };
        }
        let items = &mut function.blocks[id].items;
        items.pop();
        items.extend(copy);
    }
}

fn returns(block: &Block) -> bool {
    matches!(block.items.last(), Some(Item { code: Code::Transfer(Transfer::Return, _), .. }))
}

fn is_plain(item: &Item) -> bool {
    !matches!(
        item.code,
        Code::Blob(_) | Code::Transfer(Transfer::Call(_) | Transfer::CallThrough(_) | Transfer::Table(..), _)
    )
}
