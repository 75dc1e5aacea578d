//! What a console demands of a disc, and emulators do not.

mod boot_file;
mod ip_bin;
mod tracks;

use std::fmt;

use crate::error::Result;
use crate::header::HARDWARE_ID;
use crate::image::Image;
use crate::iso;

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
    /// The header must name a region, each one that it names needs its slot, and every slot must be safe to run.
    RegionSlot,
    /// The file system's addresses must be absolute, and inside data tracks.
    Extents,
    /// The boot file must be a flat program in the root, named in capitals, that fits in RAM and is scrambled once.
    BootFile,
    /// Each data sector's EDC and ECC must match it.
    ErrorCodes,
    /// A track must have 300 sectors or more.
    ShortTrack,
    /// There must be two sessions or more, at the distances that a drive leaves, with pregaps of 150 sectors.
    Layout,
    /// IP.BIN, the volume descriptors and the files must not be in Form 2 sectors.
    SectorForm,
    /// There must be an instruction where the region slots end.
    Bootstrap,
    /// The header's other fields should have their usual form, and a CD's table of contents should be blank.
    Header,
    /// The logo should have at most 320×90 pixels, 128 colours and 8,192 bytes.
    Logo,
    /// Data tracks should be Mode 2.
    TrackMode,
    /// The disc should fit an 80-minute CD-R.
    Capacity,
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
            Self::Layout => "disc-layout",
            Self::SectorForm => "disc-sector-form",
            Self::Bootstrap => "disc-bootstrap",
            Self::Header => "disc-header",
            Self::Logo => "disc-logo",
            Self::TrackMode => "disc-track-mode",
            Self::Capacity => "disc-capacity",
        }
    }

    /// Whether a disc that breaks it may work on a console all the same.
    pub fn is_warning(self) -> bool {
        matches!(self, Self::Header | Self::Logo | Self::TrackMode | Self::Capacity)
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
    let (mut has_header, mut file_system) = (false, None);
    if let Some(ip_bin) = checker.demand(Rule::HardwareId, image.ip_bin()) {
        checker.ip_bin(&ip_bin);
        has_header = ip_bin.starts_with(HARDWARE_ID);
        file_system = checker.demand(Rule::Extents, iso::Reader::new(image).and_then(iso::Reader::verified));
    }
    // Without either, the boot file would only be reported missing as well.
    if has_header && file_system.is_some() {
        checker.boot_file();
    }
    checker.tracks(file_system.as_ref())?;
    Ok(checker.findings)
}

impl Checker<'_> {
    fn report(&mut self, rule: Rule, cause: impl fmt::Display) {
        self.findings.push(Finding { rule, message: self.image.error(cause).to_string() });
    }

    fn demand<T>(&mut self, rule: Rule, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.findings.push(Finding { rule, message: error.to_string() })).ok()
    }
}
