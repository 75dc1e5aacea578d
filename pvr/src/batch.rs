//! Sends strips through the store queues.

use core::marker::PhantomData;

use dc_hal::store_queue::Writer;

use crate::vertex::{StripVertex, Vertex};

/// The first word of a vertex's record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Control {
    /// More of the strip follows.
    More = 0xE000_0000,
    /// This is the strip's last vertex.
    Last = 0xF000_0000,
}

/// How many more vertices a frame has room for: none at all once it has asked for too many.
#[derive(Debug)]
pub(crate) struct Allowance(Option<usize>);

impl Allowance {
    pub fn new(vertices: usize) -> Self {
        Self(Some(vertices))
    }

    pub fn left(&self) -> Option<usize> {
        self.0
    }

    /// Takes room for `count` things that each need as much as `weight` vertices.
    #[inline(always)]
    pub fn take(&mut self, count: usize, weight: usize) -> bool {
        self.0 = self.0.and_then(|left| left.checked_sub(count.checked_mul(weight)?));
        self.0.is_some()
    }
}

/// Takes triangle strips that share a [`Style`](crate::Style). It comes from [`Frame::draw`](crate::Frame::draw).
///
/// Each vertex after a strip's second makes a triangle with the two before it, and all face the way the first does.
/// A strip of fewer than three vertices draws nothing. One that does not fit in the frame is not sent, and
/// [`Frame::commit`](crate::Frame::commit) reports it.
#[derive(Debug)]
pub struct Batch<'f, V = Vertex> {
    input: Writer<'f>,
    allowance: &'f mut Allowance,
    is_textured: bool,
    vertices: PhantomData<V>,
}

impl<'f, V: StripVertex> Batch<'f, V> {
    /// The header must have been sent.
    #[inline(always)]
    pub(crate) fn new(input: Writer<'f>, allowance: &'f mut Allowance, is_textured: bool) -> Self {
        Self { input, allowance, is_textured, vertices: PhantomData }
    }

    /// Draws a strip.
    #[inline]
    pub fn strip(&mut self, vertices: &[V]) {
        self.strip_with(vertices, |&vertex| vertex);
    }

    /// Draws a strip with a vertex for each item, sending each straight from the processor's registers.
    #[inline(always)]
    pub fn strip_with<T>(&mut self, items: &[T], mut vertex: impl FnMut(&T) -> V) {
        if items.len() < 3 || !self.allowance.take(items.len(), V::WEIGHT) {
            return;
        }
        // One call of `vertex`, rather than a second for the last item, lets the compiler inline it.
        let mut items = items.iter();
        while let Some(item) = items.next() {
            let control = if items.len() == 0 { Control::Last } else { Control::More };
            vertex(item).send(control as u32, self.is_textured, &mut self.input);
        }
    }

    /// Takes room for a whole mesh at once, for a loop that cannot spare a cycle.
    ///
    /// If the frame has no such room this gives `None`, and the commit fails.
    #[inline(always)]
    pub fn reserve(&mut self, vertices: usize) -> Option<Reserved<'_, 'f, V>> {
        self.allowance.take(vertices, V::WEIGHT).then_some(Reserved(self))
    }
}

/// The accelerator's input, with nothing counted or checked. It comes from [`Batch::reserve`].
///
/// # Safety
///
/// Send no more vertices than were reserved, in whole strips of at least three. Otherwise the accelerator may overflow
/// or jam, and the frame is lost; after 8 MiB, the store queues would be writing to other devices.
#[derive(Debug)]
pub struct Reserved<'b, 'f, V = Vertex>(&'b mut Batch<'f, V>);

impl<V: StripVertex> Reserved<'_, '_, V> {
    /// Stores a vertex's words in a store queue and sends it. That is all the code there is.
    ///
    /// # Safety
    ///
    /// See [the type](Self#safety).
    #[inline(always)]
    pub unsafe fn send(&mut self, control: Control, vertex: V) {
        vertex.send(control as u32, self.0.is_textured, &mut self.0.input);
    }

    /// The address of a store queue that is aimed at the accelerator, for a loop in assembly.
    ///
    /// Write a record of `V`'s type there, send it with `pref`, and move on by 32 bytes. Nothing need be handed back.
    #[inline(always)]
    pub fn queue(&mut self) -> *mut u32 {
        const QUEUES: usize = 0xE000_0000;
        const OFFSET: usize = 0x03FF_FFFF;
        let destination = self.0.input.destination();
        if cfg!(target_vendor = "sega") {
            core::ptr::with_exposed_provenance_mut(QUEUES | destination.addr() & OFFSET)
        } else {
            destination
        }
    }
}

#[cfg(all(test, not(target_vendor = "sega")))]
mod tests {
    use alloc::vec::Vec;

    use dc_hal::{Peripherals, cache::Aligned};

    use super::*;
    use crate::Color;

    const VERTICES: [Vertex; 4] =
        [Vertex::new(1.0, 2.0, 0.5).with_uv([4.0, 8.0]).with_color(Color(6)).with_highlight(Color(7)); 4];

    /// The records sent for strips of these lengths, and whether the allowance was exceeded.
    fn send(limit: usize, lengths: &[usize]) -> (Vec<[u32; 8]>, bool) {
        let mut sent = Aligned([[0; 8]; 32]);
        let mut allowance = Allowance::new(limit);
        // SAFETY: the host's store queues have no state to share.
        let mut queues = unsafe { Peripherals::steal() }.store_queues;
        // SAFETY: no test sends as many records as the buffer holds.
        let mut batch = Batch::new(unsafe { queues.writer(sent.as_mut_ptr().cast()) }, &mut allowance, true);
        lengths.iter().for_each(|&len| batch.strip(&VERTICES[..len]));
        (sent.iter().copied().take_while(|record| record[0] != 0).collect(), allowance.left().is_none())
    }

    #[test]
    fn every_strip_is_whole_and_ended() {
        let (records, exceeded) = send(7, &[0, 3, 2, 4, 1]);
        assert_eq!(records.iter().map(|record| record[0] >> 28).collect::<Vec<_>>(), [14, 14, 15, 14, 14, 14, 15]);
        assert_eq!(records[0], [0xE000_0000, 0x3F80_0000, 0x4000_0000, 0x3F00_0000, 0x4080_0000, 0x4100_0000, 6, 7]);
        assert!(!exceeded);
    }

    #[test]
    fn one_vertex_too_many_is_never_sent() {
        let (records, exceeded) = send(6, &[3, 4, 3]);
        assert_eq!((records.len(), exceeded), (3, true));
    }
}
