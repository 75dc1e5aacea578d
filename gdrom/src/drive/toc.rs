//! The table of contents.

use core::ops::Range;

use crate::transport::{FIRST_FRAME, TOC_SIZE};

const DATA_TRACK: u8 = 0x40;
/// What lies between the sound of a burnt track and the next track: two link sectors and a pause.
const TRACK_GAP: u32 = 2 + 150;
/// The same where a session ends.
const SESSION_GAP: u32 = 2 + 11_400;

/// A track of a disc.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Track {
    /// From 1.
    pub number: u8,
    /// Its first sector.
    pub start: u32,
    /// Whether it holds data, not audio.
    pub is_data: bool,
}

/// The tracks of all sessions of a CD, or of the high-density area of a GD-ROM.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Toc {
    tracks: heapless::Vec<Track, 99>,
    end: u32,
}

impl Toc {
    pub(super) fn parse(reply: &[u8; TOC_SIZE]) -> Self {
        let entries = reply.as_chunks::<4>().0;
        let sector =
            |[_, high, middle, low]: [u8; 4]| u32::from_be_bytes([0, high, middle, low]).saturating_sub(FIRST_FRAME);
        let numbers = entries[99][1]..=entries[100][1];
        let tracks = (1..=99)
            .zip(entries)
            .filter(|(number, entry)| numbers.contains(number) && **entry != [0xFF; 4])
            .map(|(number, entry)| Track { number, start: sector(*entry), is_data: entry[0] & DATA_TRACK != 0 })
            .collect();
        Self { tracks, end: sector(entries[101]) }
    }

    /// The tracks, in order.
    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    /// The sector after the last track.
    pub fn end(&self) -> u32 {
        self.end
    }

    /// The sectors of each audio track, without the gap that follows it. The first is song 1 of
    /// [`CdAudio`](crate::CdAudio).
    pub fn songs(&self) -> impl Iterator<Item = Range<u32>> {
        // A music CD has no gaps that can be told from its table.
        let is_burnt = self.tracks.iter().any(|track| track.is_data);
        self.tracks.iter().enumerate().filter(|(_, track)| !track.is_data).map(move |(index, track)| {
            let next = self.tracks.get(index + 1);
            let room = next.map_or(self.end, |next| next.start).saturating_sub(track.start);
            // A GD-ROM's table starts at track 3, and has one session.
            let may_end_session = self.tracks[0].number == 1 && room > SESSION_GAP;
            let gap = match next {
                Some(next) if next.is_data && may_end_session => SESSION_GAP,
                Some(_) if is_burnt => TRACK_GAP,
                _ => 0,
            };
            track.start..track.start + room.saturating_sub(gap)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_audio_data_disc_has_two_tracks() {
        let mut reply = [0xFF; TOC_SIZE];
        reply[..8].copy_from_slice(&[0x01, 0, 0, 150, 0x41, 0, 0x2E, 0x4C]);
        reply[396..].copy_from_slice(&[0x01, 1, 0, 0, 0x41, 2, 0, 0, 0x41, 0, 0x30, 0]);
        let toc = Toc::parse(&reply);
        let expected =
            [Track { number: 1, start: 0, is_data: false }, Track { number: 2, start: 11702, is_data: true }];
        assert_eq!((toc.tracks(), toc.end()), (&expected[..], 0x3000 - 150));
        assert!(toc.songs().eq(core::iter::once(0..300)));
    }

    #[test]
    fn a_blank_reply_has_none() {
        for filler in [0, 0xFF] {
            assert!(Toc::parse(&[filler; TOC_SIZE]).tracks().is_empty());
        }
    }
}
