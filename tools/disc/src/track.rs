//! Tracks, and the distances that the CD standards put between them.

/// Sectors of silence before a track. Also the distance from an LBA to the drive's address (FAD).
pub(crate) const PREGAP: u32 = 150;
/// The shortest legal track: four seconds.
pub(crate) const SHORTEST_TRACK: u32 = 300;
/// Sectors that a drive appends to each track that it writes track-at-once. Images include them.
pub(crate) const RUN_OUT: u32 = 2;
/// The first session's lead-out, then the second's lead-in and pregap.
pub(crate) const SESSION_GAP: u32 = 11_400;
/// The same after any other session, whose lead-out is shorter.
pub(crate) const LATER_SESSION_GAP: u32 = 6_900;
/// The last lead-out address that an 80-minute CD-R allows.
pub(crate) const CD_CAPACITY: u32 = 359_849;
/// Where a GD-ROM's outer area begins, with its third track.
pub(crate) const HIGH_DENSITY_START: u32 = 45_000;
/// Where it ends.
pub(crate) const GD_CAPACITY: u32 = 549_150;

/// What a track's sectors hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TrackKind {
    /// 16-bit stereo samples at 44.1 kHz.
    Audio,
    /// CD-ROM data.
    Mode1,
    /// CD-ROM XA data, as on the CDs that this crate builds.
    Mode2,
}

/// One entry of a disc's table of contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Track {
    /// The track's number on the disc, from 1.
    pub number: u8,
    /// The number of its session, from 1.
    pub session: u8,
    /// What it holds.
    pub kind: TrackKind,
    /// The LBA of its first sector, after the pregap. The drive's address (FAD) is 150 more.
    pub start: u32,
    /// Its length, without the pregap.
    pub sectors: u32,
}

impl Track {
    /// The LBA after its last sector.
    pub fn end(&self) -> u32 {
        self.start + self.sectors
    }

    pub(crate) fn is_data(&self) -> bool {
        self.kind != TrackKind::Audio
    }

    /// Its control bits in a table of contents.
    pub(crate) fn control(&self) -> u8 {
        if self.is_data() { 4 } else { 0 }
    }
}

/// A length in sectors, in MiB of user data, rounded up.
pub(crate) fn mebibytes(sectors: u64) -> u64 {
    sectors.div_ceil(512)
}
