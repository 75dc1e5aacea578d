//! The books of an allocator for a device's memory, which is too slow to hold them itself. For `dc-pvr` and `dc-aica`.

use alloc::vec::Vec;
use core::ops::Range;

/// The free ranges, in order of address, none empty and no two touching.
#[derive(Debug)]
pub struct Gaps(Vec<Range<u32>>);

impl Gaps {
    /// All of `space` is free.
    pub fn new(space: Range<u32>) -> Self {
        Self(if space.is_empty() { Vec::new() } else { alloc::vec![space] })
    }

    /// Takes `len` bytes from the tightest gap, which keeps the long ones whole.
    pub fn take(&mut self, len: u32) -> Option<Range<u32>> {
        let gaps = self.0.iter_mut().enumerate();
        let (index, gap) = gaps.filter(|(_, gap)| gap.end - gap.start >= len).min_by_key(|(_, gap)| gap.len())?;
        let block = gap.start..gap.start + len;
        gap.start = block.end;
        if gap.start == gap.end {
            self.0.remove(index);
        }
        Some(block)
    }

    /// Frees a block that was taken.
    pub fn give_back(&mut self, mut block: Range<u32>) {
        let index = self.0.partition_point(|gap| gap.start < block.start);
        if self.0.get(index).is_some_and(|next| next.start == block.end) {
            block.end = self.0.remove(index).end;
        }
        match self.0[..index].last_mut() {
            Some(previous) if previous.end == block.start => previous.end = block.end,
            _ => self.0.insert(index, block),
        }
    }

    /// Makes sure that there can be `count` gaps without a use of the heap.
    pub fn reserve(&mut self, count: usize) {
        self.0.reserve(count.saturating_sub(self.0.len()));
    }

    /// How many there can be now.
    pub fn capacity(&self) -> usize {
        self.0.capacity()
    }

    /// The bytes in all gaps together.
    pub fn total(&self) -> usize {
        self.0.iter().map(Range::len).sum()
    }

    /// The bytes in the longest gap.
    pub fn largest(&self) -> usize {
        self.0.iter().map(Range::len).max().unwrap_or(0)
    }
}
