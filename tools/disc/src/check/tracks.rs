//! The rules for sessions, tracks and sectors.

use super::{Checker, Rule};
use crate::error::Result;
use crate::iso::Reader;
use crate::sector::{self, DATA};
use crate::track::{CD_CAPACITY, LATER_SESSION_GAP, PREGAP, RUN_OUT, SESSION_GAP, SHORTEST_TRACK};
use crate::track::{Track, TrackKind, mebibytes};

impl Checker<'_> {
    pub(super) fn tracks(&mut self, file_system: Option<&Reader>) -> Result<()> {
        let mut form2 = Vec::new();
        for track in self.image.tracks() {
            self.track(track, &mut form2)?;
        }
        if let Some(file_system) = file_system {
            self.sector_forms(file_system, &form2)?;
        }
        self.sessions();
        self.gaps(file_system.map_or(Ok(false), Reader::is_signpost)?);
        if let excess @ 1.. = self.image.lead_out().saturating_sub(CD_CAPACITY) {
            let cause = format!("does not fit an 80-minute CD-R; remove {} MiB of files", mebibytes(excess.into()));
            self.report(Rule::Capacity, cause);
        }
        Ok(())
    }

    /// Adds the addresses of the track's Form 2 sectors to `form2`.
    fn track(&mut self, track: &Track, form2: &mut Vec<u32>) -> Result<()> {
        let Track { number, sectors, .. } = *track;
        if sectors < SHORTEST_TRACK {
            let cause = format!("track {number} has {sectors} sectors; pad it to {SHORTEST_TRACK} or more");
            self.report(Rule::ShortTrack, cause);
        }
        let is_intact = match track.kind {
            TrackKind::Audio => return Ok(()),
            TrackKind::Mode1 => {
                self.report(Rule::TrackMode, format!("track {number} is Mode 1; consoles are known to boot Mode 2"));
                sector::mode1_is_intact
            }
            TrackKind::Mode2 => sector::mode2_is_intact,
        };
        let mut damaged = Vec::new();
        for lba in track.start..track.end() {
            let sector = self.image.read_raw_sector(lba)?;
            if !is_intact(&sector) {
                damaged.push(lba);
            }
            if track.kind == TrackKind::Mode2 && sector::is_form2(&sector) {
                form2.push(lba);
            }
        }
        if let Some(first) = damaged.first() {
            let count = damaged.len();
            let cause = format!(
                "EDC or ECC is wrong in {count} of track {number}'s sectors, first at {first}; \
                 build or copy the image again"
            );
            self.report(Rule::ErrorCodes, cause);
        }
        Ok(())
    }

    /// Other tools end a track with Form 2 sectors, which is harmless where nothing is read.
    fn sector_forms(&mut self, file_system: &Reader, form2: &[u32]) -> Result<()> {
        let front = ("IP.BIN or a volume descriptor".into(), self.image.boot_track()?.start, file_system.front_sectors);
        let files = file_system.long_named_files()?.into_iter();
        let files = files.map(|file| (format!("{:?}", file.path), file.start, file.size.div_ceil(DATA as u32)));
        let found = [front].into_iter().chain(files).find_map(|(name, start, sectors)| {
            let lba = *form2.get(form2.partition_point(|&lba| lba < start))?;
            (lba - start < sectors).then_some((name, lba))
        });
        if let Some((name, lba)) = found {
            self.report(Rule::SectorForm, format!("sector {lba} is Form 2, and holds {name}; write data as Form 1"));
        }
        Ok(())
    }

    fn sessions(&mut self) {
        if self.image.sessions() < 2 {
            self.report(
                Rule::Layout,
                "has one session, and a console boots a CD from its second; build the disc again",
            );
        }
        let last_data = self.image.tracks().iter().rfind(|track| track.is_data());
        if let (Ok(boot), Some(last)) = (self.image.boot_track(), last_data)
            && boot != last
        {
            let (boot, last) = (boot.number, last.number);
            let cause =
                format!("boots from track {boot}, but programs mount the last data track, {last}; make them one");
            self.report(Rule::Layout, cause);
        }
    }

    /// A signpost is a last session that only points back, and so works at any address.
    fn gaps(&mut self, is_signpost: bool) {
        let mut previous: Option<&Track> = None;
        for (track, pregap) in self.image.tracks().iter().zip(self.image.pregaps()) {
            let Track { number, session, start, .. } = *track;
            // Only audio may run on from the track before.
            let runs_on = previous.is_some_and(|it| it.session == session && !it.is_data() && !track.is_data());
            if pregap < PREGAP && !runs_on {
                self.report(Rule::Layout, format!("track {number} has a pregap of {pregap} sectors; give it {PREGAP}"));
            }
            if let Some(previous) = previous.filter(|previous| previous.session != session) {
                let expected = previous.end() + if session == 2 { SESSION_GAP } else { LATER_SESSION_GAP };
                // Images differ in whether a track's length counts its run-out.
                if start.abs_diff(expected) > RUN_OUT && !(is_signpost && session == self.image.sessions()) {
                    let cause = format!(
                        "session {session} is at sector {start}, but a drive would burn it at {expected}; \
                         build the disc for that address"
                    );
                    self.report(Rule::Layout, cause);
                }
            }
            previous = Some(track);
        }
    }
}
