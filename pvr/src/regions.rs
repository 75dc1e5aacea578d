//! The region array: the tiles that the renderer draws, and where it finds their lists.

use crate::accelerator::BLOCK_BYTES;
use crate::list::Kind;
use crate::target::MAX_TILES;

/// A control word, then a pointer for each list.
const ENTRY_WORDS: usize = 1 + Kind::COUNT as usize;
pub(crate) const MAX_WORDS: usize = (1 + MAX_TILES as usize) * ENTRY_WORDS;
const NO_LIST: u32 = 1 << 31;
const LAST: u32 = 1 << 31;
const PRESORTED: u32 = 1 << 29;
const DO_NOT_WRITE_OUT: u32 = 1 << 28;

/// The order in which translucent polygons are blended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sorting {
    /// The furthest first, for each pixel.
    ByDepth,
    /// As they were drawn, each with its own depth test. It spares the renderer the sorting.
    AsDrawn,
}

/// All that the array depends on, so that it is written only when this changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Regions {
    pub tiles: [u32; 2],
    pub sorting: Sorting,
}

impl Regions {
    /// From `tile_lists`, the accelerator puts every tile's first block for one list, then for the next.
    pub fn entries(self, tile_lists: u32) -> impl Iterator<Item = [u32; ENTRY_WORDS]> {
        let [columns, rows] = self.tiles;
        let sorting = if self.sorting == Sorting::AsDrawn { PRESORTED } else { 0 };
        let list_bytes = columns * rows * BLOCK_BYTES;
        let entry = move |column: u32, row: u32| {
            let last = if [column + 1, row + 1] == self.tiles { LAST } else { 0 };
            let block = |list: u32| tile_lists + list * list_bytes + (row * columns + column) * BLOCK_BYTES;
            [last | sorting | row << 8 | column << 2, block(0), block(1), block(2), block(3), block(4)]
        };
        // The hardware can lose the first tile, so it is given one to lose.
        let dummy = [DO_NOT_WRITE_OUT | sorting, NO_LIST, NO_LIST, NO_LIST, NO_LIST, NO_LIST];
        core::iter::once(dummy).chain((0..rows).flat_map(move |row| (0..columns).map(move |column| entry(column, row))))
    }
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use super::*;

    #[test]
    fn the_array_is_a_dummy_and_then_every_tile() {
        let entries: Vec<_> = Regions { tiles: [20, 15], sorting: Sorting::ByDepth }.entries(0x1000).collect();
        assert_eq!(entries.as_flattened().len(), MAX_WORDS);
        assert_eq!(entries[0], [0x1000_0000, NO_LIST, NO_LIST, NO_LIST, NO_LIST, NO_LIST]);
        let block = |n: u32| 0x1000 + n * 64;
        assert_eq!(entries[22], [0x104, block(21), block(321), block(621), block(921), block(1221)]);
        assert_eq!(entries.iter().position(|entry| entry[0] >> 31 == 1), Some(300));
        assert_eq!(entries[300][0], 0x8000_0E4C);
    }
}
