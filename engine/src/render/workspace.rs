//! The memory that a batch is worked on in.
//!
//! The cache is direct-mapped, so a fixed buffer would evict about half of all batches while they were being read.
//! This one is longer than the cache, and each batch gets a stretch of it that maps to other lines than its own,
//! and if it can, than the stack's.

use alloc::vec::Vec;

use bytemuck::Zeroable;
use dc_formats::model::{Batch, Vertex};
use dc_hal::cache::LINE;

use super::loops::{self, Record, Records};

const CACHE_LINES: usize = 512;
/// About as much of the stack as is used between two passes.
const STACK_LINES: usize = 24;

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
    #[inline(always)]
    pub fn for_batch(&mut self, batch: &Batch<'_>, is_posed: bool) -> (Records<'_>, &mut [Vertex]) {
        if self.lines.is_empty() {
            self.allocate();
        }
        let count = batch.vertices.len();
        let needed = record_lines(count) + if is_posed { vertex_lines(count) } else { 0 };
        let line = |address: usize| (address / LINE).wrapping_sub(self.lines.as_ptr().addr() / LINE);
        let source = line(batch.vertices.as_ptr().addr());
        let source_lines = line(batch.strip_bytes.as_ptr_range().end.addr()).wrapping_sub(source) + 1;
        let local = 0_u8;
        let stack = line(core::ptr::from_ref(&local).addr()).wrapping_sub(STACK_LINES / 2);
        let misses = |start: usize, first: usize, lines: usize| {
            let ahead = first.wrapping_sub(start) % CACHE_LINES;
            ahead >= needed && ahead + lines <= CACHE_LINES
        };
        // A stretch that stays where it was is still in the cache. One beside the stack leaves the longest gap.
        let is_free = |&start: &usize| misses(start, source, source_lines) && misses(start, stack, STACK_LINES);
        let before = source.wrapping_sub(needed);
        let choices = [self.start, stack.wrapping_sub(needed), stack.wrapping_add(STACK_LINES)];
        self.start = choices.into_iter().find(is_free).unwrap_or(before) % CACHE_LINES;
        let (records, posed) = self.lines[self.start..][..needed].split_at_mut(record_lines(count));
        loops::claim(posed);
        (Records::new(records), bytemuck::cast_slice_mut(posed))
    }

    #[cold]
    #[inline(never)]
    fn allocate(&mut self) {
        let longest = record_lines(Batch::MAX_VERTICES) + vertex_lines(Batch::MAX_VERTICES);
        self.lines = alloc::vec![Record::zeroed(); CACHE_LINES + longest];
    }
}
