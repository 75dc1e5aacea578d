//! Turns an image's sessions into the files that a burning program takes.

use std::path::Path;

use crate::error::{IoContext, Result};
use crate::image::Image;
use crate::sector::DATA;
use crate::track::{PREGAP, RUN_OUT, SESSION_GAP, SHORTEST_TRACK, Track};
use crate::{files, iso};

/// The lead-out's address once the image is burnt. The last track is written whole, and the drive adds its run-out.
pub(super) fn sectors_needed(image: &Image) -> u32 {
    image.lead_out() + RUN_OUT
}

pub(super) struct Session<'a> {
    image: &'a Image,
    pub(super) tracks: &'a [Track],
    pub(super) is_last: bool,
}

impl<'a> Session<'a> {
    /// The image's two sessions, if writing them track-at-once puts every track at its address.
    pub(super) fn both(image: &'a Image) -> Result<[Self; 2]> {
        let sessions: Vec<&[Track]> = image.tracks().chunk_by(|a, b| a.session == b.session).collect();
        let [first, second] = sessions[..] else {
            let cause = format!("has {} sessions, and a bootable CD has two; build it with `cargo dc`", sessions.len());
            return Err(image.error(cause));
        };
        let mut expected = 0;
        for track in image.tracks() {
            let too_short = track.end() != image.lead_out() && track.sectors < SHORTEST_TRACK + RUN_OUT;
            if track.start != expected || too_short {
                let cause = format!(
                    "track {} cannot be burnt track-at-once; use a program that burns CDI itself",
                    track.number
                );
                return Err(image.error(cause));
            }
            expected = track.end() + if Some(track) == first.last() { SESSION_GAP } else { PREGAP };
        }
        Ok([Self { image, tracks: first, is_last: false }, Self { image, tracks: second, is_last: true }])
    }

    pub(super) fn file_name(track: &Track) -> String {
        format!("track{:02}.{}", track.number, if track.is_data() { "iso" } else { "raw" })
    }

    /// Drives differ by a few sectors in where they start a second session. If it starts early, a gap
    /// after the volume descriptors brings the files back to their addresses. This gives that gap's length.
    pub(super) fn gap_when_started_at(&self, start: u32) -> Result<u32> {
        let planned = self.tracks[0].start;
        if start == planned || iso::Reader::new(self.image)?.is_signpost()? {
            return Ok(0);
        }
        let gap = planned.checked_sub(start).filter(|&gap| gap <= PREGAP && self.tracks[0].is_data());
        gap.ok_or_else(|| {
            self.image.error(format!(
                "needs its second session at sector {planned}, but this drive starts it at {start}; \
                 build the disc in the data-data layout, which works at any address, and use a new blank"
            ))
        })
    }

    /// Writes each track to a file in `folder`: little-endian samples, or 2,048 bytes a sector.
    pub(super) fn extract(&self, folder: &Path, gap: u32) -> Result<()> {
        let gap_at = self.image.boot_track()?.start + iso::Reader::new(self.image)?.front_sectors;
        for track in self.tracks {
            // The drive writes the run-out itself. Only the last track, which moves no other, keeps its own too.
            let end = if track.end() == self.image.lead_out() { track.end() } else { track.end() - RUN_OUT };
            let path = folder.join(Self::file_name(track));
            files::write_atomically(&path, |output| {
                for lba in track.start..end {
                    if lba == gap_at {
                        output.write_all(&vec![0; gap as usize * DATA]).writing(&path)?;
                    }
                    if track.is_data() {
                        output.write_all(&self.image.read_sector(lba)?).writing(&path)?;
                    } else {
                        output.write_all(&self.image.read_raw_sector(lba)?).writing(&path)?;
                    }
                }
                Ok(())
            })?;
        }
        Ok(())
    }
}
