//! A place in a stream.

use super::{Header, SECTOR};
use crate::{Error, error::require};

/// A place in a stream's file. It reads nothing itself: it says which bytes it wants, and finds the samples in them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cursor {
    header: Header,
    /// How far into each channel, in bytes.
    place: usize,
}

impl Cursor {
    /// The start of a stream. It follows the header's loop for ever: clear `loop_start` to play it once.
    pub fn new(header: Header) -> Result<Self, Error> {
        require(header.is_stream, "this sound is an effect, which cannot be streamed")?;
        header.check()?;
        Ok(Self { header, place: 0 })
    }

    /// The bytes of the file that hold the next samples: a sector for each channel. `None` at the end.
    pub fn wanted(&self) -> Option<core::ops::Range<usize>> {
        let len = SECTOR * usize::from(self.header.format.channels);
        let start = SECTOR + self.place / SECTOR * len;
        (self.place < self.header.channel_len()).then_some(start..start + len)
    }

    /// The next samples of the left and right channels, which are the same for a mono stream.
    ///
    /// `window` is part of the file, from byte `offset` on. `None` unless it holds all that is [wanted](Self::wanted).
    pub fn samples<'a>(&self, window: &'a [u8], offset: usize) -> Option<[&'a [u8]; 2]> {
        let wanted = self.wanted()?;
        let block = window.get(wanted.start.checked_sub(offset)?..wanted.end - offset)?;
        let start = self.place % SECTOR;
        let len = (SECTOR - start).min(self.header.channel_len() - self.place);
        Some([0, block.len() - SECTOR].map(|sector| &block[sector + start..][..len]))
    }

    /// Moves past `bytes` of each channel's [samples](Self::samples).
    pub fn advance(&mut self, bytes: usize) {
        self.place = self.place.saturating_add(bytes);
        if let Some(start) = self.header.loop_start
            && self.place >= self.header.channel_len()
        {
            self.place = self.header.format.encoding.bytes(start);
        }
    }
}
