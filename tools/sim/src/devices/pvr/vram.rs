//! The 8 MiB of video memory. Offsets are those of the 32-bit view unless they say otherwise.

use std::ops::Range;

use crate::devices::bus::bit;

pub(super) const SIZE: u32 = 8 << 20;
const BANK: u32 = SIZE / 2;
const WORDS: usize = SIZE as usize / 4;

/// Where an offset in the 64-bit view lies: that view takes four bytes from each bank in turn.
pub(super) fn from_texture_view(offset: u32) -> u32 {
    (offset % SIZE) >> 3 << 2 | ((offset >> 2 & 1) * BANK) | offset & 3
}

/// The two stretches that a stretch of the 64-bit view takes up.
pub(super) fn texture_spans(range: Range<u32>) -> [Range<u32>; 2] {
    let (start, end) = (range.start.min(SIZE), range.end.min(SIZE));
    [start.div_ceil(8) * 4..end.div_ceil(8) * 4, BANK + start / 8 * 4..BANK + end / 8 * 4]
}

/// The offset of a physical address, in which bit 24 picks the view.
pub(super) fn offset(address: u32) -> u32 {
    if bit(address, 24) { address % SIZE } else { from_texture_view(address) }
}

/// What word `index` of a memory holds at power-on.
pub(super) fn garbage(index: usize) -> u32 {
    let mixed = (index as u32 + 1).wrapping_mul(0x9E37_79B9);
    (mixed ^ mixed >> 15).wrapping_mul(0x85EB_CA6B)
}

#[derive(Clone)]
pub(super) struct Vram {
    words: Vec<u32>,
    /// A bit for each word that holds something other than garbage.
    defined: Vec<u32>,
}

fn index(offset: u32) -> usize {
    offset as usize / 4 % WORDS
}

impl Vram {
    pub fn new() -> Vram {
        Vram { words: (0..WORDS).map(garbage).collect(), defined: vec![0; WORDS / 32] }
    }

    pub fn word(&self, offset: u32) -> u32 {
        self.words[index(offset)]
    }

    pub fn byte(&self, offset: u32) -> u8 {
        (self.word(offset) >> (offset % 4 * 8)) as u8
    }

    pub fn is_defined(&self, offset: u32) -> bool {
        bit(self.defined[index(offset) / 32], offset / 4 % 32)
    }

    /// Sets the bits in `lanes` of the word at `offset`.
    pub fn set(&mut self, offset: u32, value: u32, lanes: u32) {
        let index = index(offset);
        self.words[index] = self.words[index] & !lanes | value & lanes;
        self.defined[index / 32] |= 1 << (index % 32);
    }

    pub fn forget(&mut self, offset: u32) {
        self.defined[index(offset) / 32] &= !(1 << (offset / 4 % 32));
    }
}
