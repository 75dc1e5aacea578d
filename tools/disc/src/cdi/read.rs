//! Reads the footer of a CDI image of version 2, 3 or 3.5.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use super::{HAS_FORMAT, HAS_MEDIUM, SECTOR_SIZES, TRACK_KINDS, TRACK_MARK, VERSION_2, VERSION_3, VERSION_3_5};
use crate::error::{Error, IoContext, Result};
use crate::sector::{HEAD, RAW};
use crate::track::{PREGAP, Track, TrackKind};

const LARGEST_FOOTER: u64 = 1 << 20;
const MOST_TRACKS: usize = 99;
/// The strings in each of a track's blocks of CD-Text.
const CD_TEXT_FIELDS: u32 = 18;
/// A sector's address has two digits for the minutes.
const ADDRESSES: u32 = 100 * 60 * 75;

/// A track, and where the image keeps it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StoredTrack {
    pub(crate) track: Track,
    /// The file offset of the first sector after the pregap.
    pub(crate) offset: u64,
    pub(crate) sector_size: usize,
    pub(crate) pregap: u32,
}

/// Gives at least one track. They are in order, and lie wholly inside the file.
pub(crate) fn read_footer(mut file: &File, length: u64, path: &Path) -> Result<Vec<StoredTrack>> {
    let mut read_from = |offset: u64| {
        let mut bytes = vec![0; (length - offset) as usize];
        file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(&mut bytes)).reading(path).map(|()| bytes)
    };
    let tail = read_from(length.saturating_sub(8))?;
    let mut tail = Fields(&tail);
    let (version, start) = match (tail.word(), tail.word()) {
        (Some(version @ (VERSION_2 | VERSION_3)), Some(offset)) => (version, Some(u64::from(offset))),
        (Some(VERSION_3_5), Some(size)) => (VERSION_3_5, length.checked_sub(u64::from(size))),
        _ => {
            return Err(Error::at(path, "is not a CDI image, or its end is missing; build or copy it again"));
        }
    };
    let damaged =
        || Error::at(path, "is a damaged CDI image: its list of tracks does not match it; build or copy it again");
    let start = start.filter(|&start| start < length && length - start <= LARGEST_FOOTER).ok_or_else(damaged)?;
    tracks(Fields(&read_from(start)?), version, start).ok_or_else(damaged)
}

fn tracks(mut footer: Fields, version: u32, sector_bytes: u64) -> Option<Vec<StoredTrack>> {
    let mut tracks: Vec<StoredTrack> = Vec::new();
    let mut offset = 0;
    for _ in 0..footer.count()? {
        let session = tracks.last().map_or(1, |last| last.track.session + 1);
        for _ in 0..footer.count()? {
            let described = footer.track(version)?;
            let start = described.pregap_address.checked_add(described.pregap)?.checked_sub(PREGAP)?;
            let sound = tracks.len() < MOST_TRACKS
                && start.checked_add(described.sectors)? <= ADDRESSES
                && start >= tracks.last().map_or(0, |last| last.track.end())
                && described.total >= described.pregap.checked_add(described.sectors)?
                && (described.kind != TrackKind::Audio || described.sector_size >= RAW)
                && (described.kind != TrackKind::Mode1 || described.sector_size != RAW - HEAD);
            if !sound {
                return None;
            }
            let Description { kind, pregap, sectors, total, sector_size, .. } = described;
            let track = Track { number: tracks.len() as u8 + 1, session, kind, start, sectors };
            let bytes = |sectors: u32| u64::from(sectors) * sector_size as u64;
            tracks.push(StoredTrack { track, offset: offset + bytes(pregap), sector_size, pregap });
            offset += bytes(total);
        }
        footer.skip(if version == VERSION_2 { 12 } else { 13 })?;
    }
    (!tracks.is_empty() && offset <= sector_bytes).then_some(tracks)
}

struct Description {
    kind: TrackKind,
    pregap: u32,
    sectors: u32,
    /// Where the pregap starts, as a drive address (FAD).
    pregap_address: u32,
    total: u32,
    sector_size: usize,
}

/// The part of the footer that is still to be read.
struct Fields<'a>(&'a [u8]);

impl Fields<'_> {
    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (first, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(*first)
    }

    fn skip(&mut self, count: usize) -> Option<&mut Self> {
        self.0 = self.0.get(count..)?;
        Some(self)
    }

    fn count(&mut self) -> Option<u16> {
        self.take().map(u16::from_le_bytes)
    }

    fn word(&mut self) -> Option<u32> {
        self.take().map(u32::from_le_bytes)
    }

    fn track(&mut self, version: u32) -> Option<Description> {
        // DiscJuggler itself puts a longer link between the tracks of a session.
        if self.word()? != 0 {
            self.skip(8)?;
        }
        if [self.take()?, self.take()?] != [TRACK_MARK; 2] {
            return None;
        }
        let [name_length] = self.skip(4)?.take()?;
        if self.skip(usize::from(name_length) + 19)?.word()? == HAS_MEDIUM {
            self.skip(8)?;
        }

        let indices = self.count()?;
        let pregap = self.word()?;
        let sectors = (1..indices).try_fold(0u32, |sum, _| sum.checked_add(self.word()?))?;
        for _ in 0..self.word()?.checked_mul(CD_TEXT_FIELDS)? {
            let [length] = self.take()?;
            self.skip(length.into())?;
        }
        let kind = *TRACK_KINDS.get(self.skip(2)?.word()? as usize)?;
        let pregap_address = self.skip(12)?.word()?;
        let total = self.word()?;
        let sector_size = *SECTOR_SIZES.get(self.skip(16)?.word()? as usize)?;
        self.skip(29)?;
        if version != VERSION_2 && self.skip(5)?.word()? == HAS_FORMAT {
            self.skip(78)?;
        }
        Some(Description { kind, pregap, sectors, pregap_address, total, sector_size })
    }
}
