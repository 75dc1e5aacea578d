//! The allocator of texture memory. Its records are in main RAM, since video memory is slow and takes no byte writes.

use alloc::vec::Vec;
use core::{mem, ops::Range};

use dc_hal::gaps::Gaps;

/// One store queue burst, which is also more than the 8 bytes that a texture's address needs.
const GRAIN: u32 = 32;

#[derive(Debug)]
pub(crate) struct Heap {
    free: Gaps,
    /// Released since the latest render began: that frame, and the one being built, may use them.
    released_lately: Vec<Range<u32>>,
    /// Released before it began: only that frame may use them.
    released_earlier: Vec<Range<u32>>,
}

impl Heap {
    pub fn new(space: Range<u32>) -> Self {
        Self { free: Gaps::new(space), released_lately: Vec::new(), released_earlier: Vec::new() }
    }

    pub fn allocate(&mut self, bytes: u32) -> Option<Range<u32>> {
        self.free.take(bytes.max(1).checked_next_multiple_of(GRAIN)?)
    }

    /// Gives a block back, to be reused once no frame can refer to it.
    pub fn release(&mut self, block: Range<u32>) {
        self.released_lately.push(block);
    }

    /// Notes that a render is beginning, and so that the one before it is over.
    pub fn render_began(&mut self) {
        self.render_ended();
        mem::swap(&mut self.released_earlier, &mut self.released_lately);
    }

    /// Notes that no frame is being rendered, though one may be being built.
    pub fn render_ended(&mut self) {
        while let Some(block) = self.released_earlier.pop() {
            self.free.give_back(block);
        }
    }

    /// Notes that no frame is being built or rendered.
    pub fn became_idle(&mut self) {
        while let Some(block) = self.released_earlier.pop().or_else(|| self.released_lately.pop()) {
            self.free.give_back(block);
        }
    }

    /// Counts released blocks too, since waiting for the renderer frees them.
    pub fn available(&self) -> usize {
        self.free.total() + self.released_lately.iter().chain(&self.released_earlier).map(Range::len).sum::<usize>()
    }

    pub fn largest_gap(&self) -> usize {
        self.free.largest()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_outlives_the_frames_that_may_use_it() {
        let mut heap = Heap::new(0..64);
        let block = heap.allocate(33).unwrap();
        heap.release(block);
        assert_eq!((heap.available(), heap.allocate(1)), (64, None));
        heap.render_began();
        assert_eq!(heap.allocate(1), None);
        heap.render_began();
        assert_eq!(heap.allocate(64), Some(0..64));
        assert_eq!(heap.allocate(u32::MAX), None);
    }

    #[test]
    fn random_use_never_overlaps_or_leaks() {
        const SPACE: Range<u32> = 4096..40_960;
        let mut random = fastrand::Rng::with_seed(6);
        let mut heap = Heap::new(SPACE);
        let (mut live, mut building, mut rendering) = (Vec::new(), Vec::new(), Vec::new());
        for _ in 0..50_000 {
            match random.u8(..11) {
                0..4 => {
                    let bytes = random.u32(1..4000);
                    let Some(block) = heap.allocate(bytes) else {
                        assert!(heap.largest_gap() < bytes as usize);
                        continue;
                    };
                    assert!(block.len() >= bytes as usize && block.start % 32 == 0);
                    assert!(SPACE.start <= block.start && block.end <= SPACE.end);
                    let apart = |other: &Range<u32>| other.end <= block.start || block.end <= other.start;
                    assert!(live.iter().chain(&building).chain(&rendering).all(apart));
                    live.push(block);
                }
                4..7 if !live.is_empty() => heap.release(live.swap_remove(random.usize(..live.len()))),
                7 => building.clone_from(&live),
                8 => {
                    rendering = mem::take(&mut building);
                    heap.render_began();
                }
                9 => {
                    (building, rendering) = (Vec::new(), Vec::new());
                    heap.became_idle();
                }
                10 => {
                    rendering.clear();
                    heap.render_ended();
                }
                _ => {}
            }
            assert_eq!(heap.available() + live.iter().map(Range::len).sum::<usize>(), SPACE.len());
        }
        live.into_iter().for_each(|block| heap.release(block));
        heap.became_idle();
        assert_eq!(heap.largest_gap(), SPACE.len());
    }
}
