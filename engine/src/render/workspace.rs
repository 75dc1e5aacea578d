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
/// About as much of the stack as is used between two passes, and how much of that is for calls.
const STACK_LINES: usize = 38;
const CALL_LINES: usize = 8;
/// How far prefetching may run on beyond a batch.
const OVERSHOOT_LINES: usize = 8;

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

/// An address just below the caller's frame.
#[inline(never)]
fn end_of_stack() -> usize {
    let local = 0_u8;
    core::ptr::from_ref(&local).addr()
}

impl Workspace {
    /// Records for a batch, and if it is to be posed, room for a spare vertex and then its own.
    #[inline(always)]
    pub fn for_batch(&mut self, batch: &Batch<'_>, is_posed: bool) -> (Records<'_>, &mut [Vertex]) {
        if self.lines.is_empty() {
            self.allocate();
        }
        let count = batch.vertices.len();
        let line = |address: usize| (address / LINE).wrapping_sub(self.lines.as_ptr().addr() / LINE);
        let source = line(batch.vertices.as_ptr().addr());
        let stack = line(end_of_stack()).wrapping_sub(CALL_LINES);
        let misses = |start: usize, needed: usize, first: usize, end: usize| {
            let ahead = first.wrapping_sub(start) % CACHE_LINES;
            ahead >= needed && ahead + end.wrapping_sub(first) < CACHE_LINES
        };
        let (after_stack, needed) = (stack.wrapping_add(STACK_LINES), record_lines(count));

        // The stored vertices are finished with before a record is written, so only the posed ones must avoid them.
        if is_posed {
            let (posed, source_end) = (vertex_lines(count), line(batch.vertices.as_ptr_range().end.addr()));
            let is_first = misses(after_stack, posed, source, source_end);
            let start = if is_first { after_stack } else { stack.wrapping_sub(needed + posed) } % CACHE_LINES;
            let has_moved = core::mem::replace(&mut self.start, start) != start;
            let (first, second) =
                self.lines[self.start..][..needed + posed].split_at_mut(if is_first { posed } else { needed });
            let (posed, records) = if is_first { (first, second) } else { (second, first) };
            if has_moved {
                loops::claim(posed);
            }
            return (Records::new(records), bytemuck::cast_slice_mut(posed));
        }

        // A stretch that stays where it was is still in the cache. One beside the stack leaves the longest gap.
        let source_end = line(batch.strip_bytes.as_ptr_range().end.addr()).wrapping_add(OVERSHOOT_LINES);
        let is_free =
            |&start: &usize| misses(start, needed, source, source_end) && misses(start, needed, stack, after_stack);
        let choices = [self.start, stack.wrapping_sub(needed), after_stack];
        self.start = choices.into_iter().find(is_free).unwrap_or(source.wrapping_sub(needed)) % CACHE_LINES;
        (Records::new(&mut self.lines[self.start..][..needed]), &mut [])
    }

    #[cold]
    #[inline(never)]
    fn allocate(&mut self) {
        let longest = record_lines(Batch::MAX_VERTICES) + vertex_lines(Batch::MAX_VERTICES);
        self.lines = alloc::vec![Record::zeroed(); CACHE_LINES + longest];
    }
}
