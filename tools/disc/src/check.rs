//! What a console demands of a disc, and emulators do not.

use std::fmt;

use crate::error::Result;
use crate::header::{HARDWARE_ID, Header, REGION_LETTERS};
use crate::image::Image;
use crate::licence::Licence;
use crate::track::{SHORTEST_TRACK, Track, TrackKind};
use crate::{ip_bin, iso, scramble, sector};

/// Something that a console demands of a disc.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rule {
    /// The disc was built without the licence block. It boots in emulators only.
    LicenceAbsent,
    /// The licence block must be exact.
    Licence,
    /// The last session must start with an IP.BIN that has the hardware ID.
    HardwareId,
    /// The header must name a region, and each one that it names needs its slot.
    RegionSlot,
    /// The file system's addresses must be absolute, and inside data tracks.
    Extents,
    /// The boot file must be in the root, fit in RAM, and be scrambled once.
    BootFile,
    /// Each data sector's EDC and ECC must match it.
    ErrorCodes,
    /// A track must have 300 sectors or more.
    ShortTrack,
}

impl Rule {
    /// A stable name, for messages and for switching the rule off.
    pub fn name(self) -> &'static str {
        match self {
            Self::LicenceAbsent => "disc-licence-absent",
            Self::Licence => "disc-licence",
            Self::HardwareId => "disc-hardware-id",
            Self::RegionSlot => "disc-region-slot",
            Self::Extents => "disc-extents",
            Self::BootFile => "disc-boot-file",
            Self::ErrorCodes => "disc-error-codes",
            Self::ShortTrack => "disc-short-track",
        }
    }
}

/// A rule that a disc breaks.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The rule.
    pub rule: Rule,
    /// The image's name, what is wrong with it, and the likely cure.
    pub message: String,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} [{}]", self.message, self.rule.name())
    }
}

struct Checker<'a> {
    image: &'a Image,
    findings: Vec<Finding>,
}

pub(crate) fn check(image: &Image) -> Result<Vec<Finding>> {
    let mut checker = Checker { image, findings: Vec::new() };
    if let Some(ip_bin) = checker.demand(Rule::HardwareId, image.ip_bin()) {
        checker.ip_bin(&ip_bin);
        // A file system that cannot be read would only report its boot file missing as well.
        if checker.demand(Rule::Extents, iso::Reader::new(image).and_then(|reader| reader.verify())).is_some() {
            checker.boot_file();
        }
    }
    for track in image.tracks() {
        checker.track(track)?;
    }
    Ok(checker.findings)
}

impl Checker<'_> {
    fn report(&mut self, rule: Rule, cause: impl fmt::Display) {
        self.findings.push(Finding { rule, message: self.image.error(cause).to_string() });
    }

    fn demand<T>(&mut self, rule: Rule, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.findings.push(Finding { rule, message: error.to_string() })).ok()
    }

    fn ip_bin(&mut self, ip_bin: &[u8]) {
        if !ip_bin.starts_with(HARDWARE_ID) {
            let cause = "the last session does not start with the Dreamcast's hardware ID; it needs an IP.BIN";
            return self.report(Rule::HardwareId, cause);
        }

        let cure = "run `cargo dc licence FILE`, then build the disc again";
        if ip_bin::lacks_licence(ip_bin) {
            self.report(Rule::LicenceAbsent, format!("has no licence block, so it boots in emulators only; {cure}"));
        } else if Licence::at(ip_bin, ip_bin::LICENCE.start).is_none() {
            self.report(Rule::Licence, format!("the licence block is altered, so a console will refuse it; {cure}"));
        }

        let regions = Header::from_ip_bin(ip_bin).regions();
        if regions.is_empty() {
            self.report(Rule::RegionSlot, "IP.BIN names no region; set the regions to JUE");
        }
        for (index, letter) in REGION_LETTERS.into_iter().enumerate() {
            if regions.contains(letter) && !ip_bin::has_region_slot(ip_bin, index) {
                let cause = format!("IP.BIN names region {letter}, but that region's slot is wrong; make IP.BIN again");
                self.report(Rule::RegionSlot, cause);
            }
        }
    }

    fn boot_file(&mut self) {
        let Some(stored) = self.demand(Rule::BootFile, self.image.stored_boot_file()) else {
            return;
        };
        let loaded = scramble::descramble(&stored);
        // The margin keeps tiny programs, where chance decides, from being accused.
        let convincing = 2 * coherence(&loaded) + 8;
        if coherence(&stored) > convincing {
            self.report(
                Rule::BootFile,
                "the boot file is not scrambled, and on a CD it must be; build the disc from the ELF",
            );
        } else if coherence(&scramble::descramble(&loaded)) > convincing {
            self.report(Rule::BootFile, "the boot file is scrambled twice; build the disc from the ELF");
        }
    }

    fn track(&mut self, track: &Track) -> Result<()> {
        let Track { number, sectors, .. } = *track;
        if sectors < SHORTEST_TRACK {
            let cause = format!("track {number} has {sectors} sectors; pad it to {SHORTEST_TRACK} or more");
            self.report(Rule::ShortTrack, cause);
        }
        let is_intact = match track.kind {
            TrackKind::Audio => return Ok(()),
            TrackKind::Mode1 => sector::mode1_is_intact,
            TrackKind::Mode2 => sector::mode2_is_intact,
        };
        let mut damaged = Vec::new();
        for lba in track.start..track.end() {
            if !is_intact(&self.image.read_raw_sector(lba)?) {
                damaged.push(lba);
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
}

/// How much `program` looks like SH-4 code in its right order: the number of PC-relative loads that fetch
/// an address in RAM or a device from another 32-byte slice. Shuffling parts the loads from their constants.
fn coherence(program: &[u8]) -> usize {
    let instructions = program.as_chunks::<2>().0.iter().enumerate();
    let coherent = instructions.filter(|&(index, &[displacement, operation])| {
        let constant = ((2 * index) & !3) + 4 + 4 * usize::from(displacement);
        operation >> 4 == 0xD
            && constant / 32 != index / 16
            && matches!(program.get(constant + 3), Some(0x8C | 0xAC | 0xA0 | 0xA5))
    });
    coherent.count()
}
