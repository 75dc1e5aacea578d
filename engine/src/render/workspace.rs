//! The memory that a batch is worked on in.
//!
//! The cache is direct-mapped, so a fixed buffer would evict about half of all batches while they were being read.
//! This one is longer than the cache, and each batch gets a stretch of it that maps to other lines than its own.

use alloc::vec::Vec;

use bytemuck::Zeroable;
use dc_formats::model::{Batch, Vertex};
use dc_hal::cache::LINE;

use super::loops::{Record, Records};

const CACHE_LINES: usize = 512;

#[derive(Default)]
pub(super) struct Workspace {
    /// Empty until something is drawn.
    lines: Vec<Record>,
    start: usize,
}

const fn record_lines(vertices: usize) -> usize {
    vertices + 2 * Records::MARGIN
}

const fn vertex_lines(vertices: usize) -> usize {
    vertices / 2 + 1
}

impl Workspace {
    /// Records for a batch, and if it is to be posed, room for a spare vertex and then its own.
    #[inline]
    pub fn for_batch(&mut self, batch: &Batch<'_>, is_posed: bool) -> (Records<'_>, &mut [Vertex]) {
        if self.lines.is_empty() {
            self.allocate();
        }
        let count = batch.vertices.len();
        let needed = record_lines(count) + if is_posed { vertex_lines(count) } else { 0 };
        let line = |address: usize| (address / LINE).wrapping_sub(self.lines.as_ptr().addr() / LINE);
        let (first, last) = (line(batch.vertices.as_ptr().addr()), line(batch.strip_bytes.as_ptr_range().end.addr()));
        // A stretch that stays where it was is still in the cache.
        let ahead = first.wrapping_sub(self.start) % CACHE_LINES;
        if ahead < needed || ahead.wrapping_add(last.wrapping_sub(first)) >= CACHE_LINES {
            // Just before this batch is furthest from the next one in the file.
            self.start = first.wrapping_sub(needed) % CACHE_LINES;
        }
        let (records, posed) = self.lines[self.start..][..needed].split_at_mut(record_lines(count));
        (Records::new(records), bytemuck::cast_slice_mut(posed))
    }

    #[cold]
    fn allocate(&mut self) {
        let longest = record_lines(Batch::MAX_VERTICES) + vertex_lines(Batch::MAX_VERTICES);
        self.lines = alloc::vec![Record::zeroed(); CACHE_LINES + longest];
    }
}
