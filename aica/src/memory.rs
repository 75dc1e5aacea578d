//! The allocator of sound memory. Its books are in main RAM, as sound memory is slow to read.

use alloc::rc::Rc;
use core::cell::RefCell;
use core::ops::Range;

use dc_hal::gaps::Gaps;

use crate::Error;

/// What DMA needs.
pub const ALIGNMENT: usize = 32;
/// The first line holds the ARM's idle loop.
const USABLE: Range<u32> = ALIGNMENT as u32..2 << 20;

/// How full sound memory is, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MemoryUse {
    /// What sounds and streams hold.
    pub used: usize,
    /// The rest.
    pub free: usize,
    /// The largest sound that would fit.
    pub largest_free: usize,
}

#[derive(Clone, Debug)]
pub struct Heap(Rc<RefCell<Gaps>>);

/// Sound memory that is given back when this is dropped.
#[derive(Debug)]
pub struct Block {
    range: Range<u32>,
    heap: Heap,
}

impl Heap {
    pub fn new() -> Self {
        Self(Rc::new(RefCell::new(Gaps::new(USABLE))))
    }

    pub fn allocate(&self, wanted: usize) -> Result<Block, Error> {
        let len = wanted.max(1).next_multiple_of(ALIGNMENT);
        let mut gaps = self.0.borrow_mut();
        let range = u32::try_from(len).ok().and_then(|len| gaps.take(len));
        let range = range.ok_or_else(|| Error::OutOfMemory { wanted, largest_free: gaps.largest() })?;
        // Each block may leave a gap, and freeing happens in any frame, so it must not allocate.
        gaps.reserve(Rc::strong_count(&self.0) + 1);
        Ok(Block { range, heap: self.clone() })
    }

    pub fn usage(&self) -> MemoryUse {
        let gaps = self.0.borrow();
        let free = gaps.total();
        MemoryUse { used: USABLE.len() - free, free, largest_free: gaps.largest() }
    }
}

impl Block {
    /// Where each of `channels` equal parts starts. A single one is given twice.
    pub fn sides(&self, channels: u8) -> [u32; 2] {
        let Range { start, end } = self.range;
        [start, if channels == 2 { start.midpoint(end) } else { start }]
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        self.heap.0.borrow_mut().give_back(self.range.clone());
    }
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use super::*;

    #[test]
    fn blocks_never_overlap_and_all_memory_comes_back() {
        let (heap, mut random, mut blocks) = (Heap::new(), fastrand::Rng::with_seed(1), Vec::<Block>::new());
        for _ in 0..5000 {
            let wanted = random.usize(..130_000);
            match heap.allocate(wanted) {
                Ok(new) => {
                    let Range { start, end } = new.range;
                    assert!(start % 32 == 0 && start >= 32 && end <= 2 << 20 && new.range.len() >= wanted);
                    assert!(blocks.iter().all(|old| old.range.end <= start || end <= old.range.start));
                    blocks.push(new);
                }
                Err(error) => {
                    assert!(matches!(error, Error::OutOfMemory { largest_free, .. } if largest_free < wanted));
                    let capacity = heap.0.borrow().capacity();
                    blocks.retain(|_| random.bool());
                    assert_eq!(heap.0.borrow().capacity(), capacity, "freeing allocated");
                }
            }
            assert_eq!(heap.usage().used, blocks.iter().map(|block| block.range.len()).sum::<usize>());
        }
        blocks.clear();
        assert_eq!(heap.usage().largest_free, USABLE.len());
    }
}
