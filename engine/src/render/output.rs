//! Sends finished records under one header, and counts them.

#![allow(unsafe_code)]

use dc_pvr::{Batch, Color};

use super::clip::Outline;
use super::loops::{Record, fast};
use super::strips;

pub(super) struct Output<'f> {
    batch: Batch<'f>,
    /// How many vertices the frame had room for at the header.
    room: usize,
    pub vertices: usize,
    pub strips: usize,
}

impl<'f> Output<'f> {
    pub fn new(batch: Batch<'f>, room: usize) -> Self {
        Self { batch, room, vertices: 0, strips: 0 }
    }

    /// Whether the frame is lost, so that there is no point in going on.
    pub fn has_overflowed(&self) -> bool {
        self.vertices > self.room
    }

    /// `strips` must be those of the checked batch that the records are for, or come from splitting them.
    #[inline(always)]
    pub fn strips(&mut self, records: &[Record], strips: &[u8]) {
        // There are fewer vertices than bytes, so they need counting beforehand only when the frame is nearly full.
        let is_sure = self.vertices + strips.len() <= self.room;
        let count = if is_sure || self.vertices + strips.len() - count_strips(strips) <= self.room {
            let Some(mut input) = self.batch.reserve(0) else { return };
            // SAFETY: `Model::parse` has checked the lengths and indices, and the frame has room for the vertices.
            unsafe { fast::send(records, strips, input.queue().cast()) }
        } else {
            count_strips(strips)
        };
        _ = self.batch.reserve(strips.len() - count);
        self.vertices += strips.len() - count;
        self.strips += count;
    }

    pub fn outline(&mut self, outline: &Outline, highlight: Color) {
        outline.send(&mut self.batch, highlight);
        self.vertices += outline.vertices().len();
        self.strips += 1;
    }
}

#[cold]
#[inline(never)]
fn count_strips(mut strips: &[u8]) -> usize {
    core::iter::from_fn(|| strips::next(&mut strips)).count()
}
