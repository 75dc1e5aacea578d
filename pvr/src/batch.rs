//! Sends strips through the store queues.

use dc_hal::store_queue::Writer;

use crate::Vertex;

const VERTEX: u32 = 7 << 29;
const LAST_VERTEX: u32 = VERTEX | 1 << 28;

/// How many more vertices a frame has room for: none at all once it has asked for too many.
#[derive(Debug)]
pub(crate) struct Allowance(Option<usize>);

impl Allowance {
    pub fn new(vertices: usize) -> Self {
        Self(Some(vertices))
    }

    pub fn is_exceeded(&self) -> bool {
        self.0.is_none()
    }

    #[inline(always)]
    fn take(&mut self, vertices: usize) -> bool {
        self.0 = self.0.and_then(|left| left.checked_sub(vertices));
        self.0.is_some()
    }
}

/// Takes triangle strips that share a [`Style`](crate::Style). It comes from [`Frame::draw`](crate::Frame::draw).
///
/// Each vertex after a strip's second makes a triangle with the two before it, and all face the way the first does.
/// A strip of fewer than three vertices draws nothing. One that does not fit in the frame is not sent, and
/// [`Frame::commit`](crate::Frame::commit) reports it.
#[derive(Debug)]
pub struct Batch<'f> {
    input: Writer<'f>,
    allowance: &'f mut Allowance,
}

impl<'f> Batch<'f> {
    #[inline(always)]
    pub(crate) fn new(mut input: Writer<'f>, header: [u32; 8], allowance: &'f mut Allowance) -> Self {
        input.send_words(header);
        Self { input, allowance }
    }

    /// Draws a strip.
    #[inline]
    pub fn strip(&mut self, vertices: &[Vertex]) {
        self.strip_with(vertices, |&vertex| vertex);
    }

    /// Draws a strip with a vertex for each item, sending each straight from the processor's registers.
    #[inline(always)]
    pub fn strip_with<T>(&mut self, items: &[T], mut vertex: impl FnMut(&T) -> Vertex) {
        if items.len() < 3 || !self.allowance.take(items.len()) {
            return;
        }
        // One call of `vertex`, rather than a second for the last item, lets the compiler inline it.
        let mut items = items.iter();
        while let Some(item) = items.next() {
            self.send(if items.len() == 0 { LAST_VERTEX } else { VERTEX }, vertex(item));
        }
    }

    #[inline(always)]
    fn send(&mut self, control: u32, vertex: Vertex) {
        debug_assert!(
            vertex.depth > 0.0 && vertex.depth.is_finite() && vertex.x.is_finite() && vertex.y.is_finite(),
            "{vertex:?} is not in front of the camera; clip triangles at the near plane before dividing by w"
        );
        self.input.put(0, control);
        self.input.put(1, vertex.x);
        self.input.put(2, vertex.y);
        self.input.put(3, vertex.depth);
        self.input.put(4, vertex.uv[0]);
        self.input.put(5, vertex.uv[1]);
        self.input.put(6, vertex.color.0);
        self.input.put(7, vertex.highlight.0);
        self.input.send();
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
        let mut batch = Batch::new(unsafe { queues.writer(sent.as_mut_ptr().cast()) }, [1; 8], &mut allowance);
        lengths.iter().for_each(|&len| batch.strip(&VERTICES[..len]));
        (sent.iter().copied().take_while(|record| record[0] != 0).collect(), allowance.is_exceeded())
    }

    #[test]
    fn every_strip_is_whole_and_ended() {
        let (records, exceeded) = send(7, &[0, 3, 2, 4, 1]);
        assert_eq!(records.iter().map(|record| record[0] >> 28).collect::<Vec<_>>(), [0, 14, 14, 15, 14, 14, 14, 15]);
        assert_eq!(records[1], [0xE000_0000, 0x3F80_0000, 0x4000_0000, 0x3F00_0000, 0x4080_0000, 0x4100_0000, 6, 7]);
        assert!(!exceeded);
    }

    #[test]
    fn one_vertex_too_many_is_never_sent() {
        let (records, exceeded) = send(6, &[3, 4, 3]);
        assert_eq!((records.len(), exceeded), (4, true));
    }
}
