//! Copies a short block to the end of each block that would otherwise jump to it inside a loop.

use crate::code::{Base, Code, Function, Item, Transfer};

/// Its own jumps included.
const MOST_ITEMS: usize = 8;

pub fn run(function: &mut Function) {
    let places = function.places();
    for (place, &id) in function.order.iter().enumerate() {
        let block = &function.blocks[id];
        let Some(target) = block.last_jump().filter(|next| function.order.get(place + 1) != Some(next)) else {
            continue;
        };
        let tail = &function.blocks[target];
        let is_plain = |item: &Item| {
            item.unwind.is_none()
                && matches!(
                    item.code,
                    Code::Inst(..) | Code::Literal(..) | Code::Transfer(Transfer::Jump(_) | Transfer::Branch(..), _)
                )
        };
        let forks = block.items.iter().rev().nth(1).is_some_and(|item| !item.targets().is_empty());
        // A tail that only falls into the next block would leave the jump where it is.
        let saves_a_jump = tail.successors().any(|next| places[next] <= place + 1);
        let is_short = tail.items.len() <= MOST_ITEMS && tail.items.iter().all(is_plain);
        if target == id
            || forks
            || block.cold
            || block.depth == 0
            || tail.depth < block.depth
            || !is_short
            || !saves_a_jump
        {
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
