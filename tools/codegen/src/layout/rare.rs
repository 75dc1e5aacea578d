//! Moves rare blocks out of the way, but no farther than a `bra` reaches.

use crate::code::{Block, Function, Item};
use crate::lir::BlockId;

/// Rare blocks go in the first gap after this many bytes, counting their own, and before the second figure at the
/// latest. The sizes are upper bounds, so there is room left for pools.
const PATIENCE: [u32; 2] = [4000, 5200];

fn size(block: &Block) -> u32 {
    block.items.iter().map(Item::most_bytes).sum()
}

pub fn run(function: &mut Function) {
    let hot: Vec<BlockId> = function.order.iter().copied().filter(|&id| !function.blocks[id].cold).collect();
    let places = function.places();
    let mut is_wanted = vec![false; function.blocks.len()];
    let (mut order, mut waiting, mut distance) = (Vec::new(), Vec::<BlockId>::new(), 0);
    for (place, &id) in hot.iter().enumerate() {
        order.push(id);
        let block = &function.blocks[id];
        distance += if waiting.is_empty() { 0 } else { size(block) };
        let mut pending: Vec<BlockId> = block.successors().collect();
        while let Some(next) = pending.pop() {
            if function.blocks[next].cold && !std::mem::replace(&mut is_wanted[next], true) {
                waiting.push(next);
                distance += size(&function.blocks[next]) / 2;
                pending.extend(function.blocks[next].successors());
            }
        }
        let next = hot.get(place + 1);
        let is_gap = block.successors().all(|successor| Some(&successor) != next);
        if next.is_none() || distance > PATIENCE[usize::from(!is_gap)] {
            waiting.sort_by_key(|&id| places[id]);
            order.append(&mut waiting);
            distance = 0;
        }
    }
    function.order = order;
}
