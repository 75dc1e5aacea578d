//! Reads a disc image as a drive and the boot ROM would.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::cdi::{self, StoredTrack};
use crate::check::{self, Finding};
use crate::error::{Error, IoContext, Result};
use crate::format::Format;
use crate::header::Header;
use crate::iso::{self, FileEntry};
use crate::sector::{self, DATA, HEAD, MODE2_DATA, RAW};
use crate::track::{Track, TrackKind};
use crate::{boot_file, files, ip_bin, scramble};

/// An open CDI image. Sectors are read from the file on demand.
#[derive(Debug)]
pub struct Image {
    path: PathBuf,
    file: Mutex<File>,
    stored: Vec<StoredTrack>,
    tracks: Vec<Track>,
}

impl Image {
    /// Opens a DiscJuggler image of version 2, 3 or 3.5, and reads its table of contents.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let (file, length) = files::open(path)?;
        // A sheet of text is small. Anything larger may be a CDI under another name.
        if length < 1 << 16 && Format::of(path).is_some_and(|format| format != Format::Cdi) {
            return Err(Error::at(
                path,
                "a GDI or a CUE is only for `run --on flycast` and other programs; give the game's CDI",
            ));
        }
        let stored = cdi::read_footer(&file, length, path)?;
        let tracks = stored.iter().map(|stored| stored.track).collect();
        Ok(Self { path: path.to_owned(), file: Mutex::new(file), stored, tracks })
    }

    /// The tracks, in order. There is at least one.
    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    /// The number of sessions.
    pub fn sessions(&self) -> u8 {
        self.tracks.last().map_or(0, |last| last.session)
    }

    /// The LBA after the last track.
    pub fn lead_out(&self) -> u32 {
        self.tracks.last().map_or(0, Track::end)
    }

    /// The track that starts with IP.BIN: the first data track of the last session.
    pub fn boot_track(&self) -> Result<&Track> {
        let found = self.tracks.iter().find(|track| track.session == self.sessions() && track.is_data());
        found.ok_or_else(|| self.error("has no data track in its last session, so it is not a Dreamcast disc"))
    }

    /// The user data of a sector in a data track.
    pub fn read_sector(&self, lba: u32) -> Result<[u8; 2048]> {
        let stored = self.track_at(lba)?;
        let data_at = match stored.track.kind {
            TrackKind::Audio => return Err(self.error(format!("sector {lba} is audio, not data"))),
            TrackKind::Mode1 => HEAD,
            TrackKind::Mode2 => MODE2_DATA,
        };
        let skipped = if stored.sector_size == DATA { 0 } else { data_at - RAW.saturating_sub(stored.sector_size) };
        let mut data = [0; DATA];
        self.read_stored(stored, lba, skipped, &mut data)?;
        Ok(data)
    }

    /// A whole sector: audio samples, or sync, address, data and error codes. What the image omits is computed.
    pub fn read_raw_sector(&self, lba: u32) -> Result<[u8; 2352]> {
        let stored = self.track_at(lba)?;
        let mut raw = [0; RAW];
        match (stored.sector_size, stored.track.kind) {
            (DATA, TrackKind::Mode1) => return Ok(sector::mode1(&self.read_sector(lba)?, lba)),
            (DATA, _) => raw = sector::form1(&self.read_sector(lba)?),
            (size, _) => self.read_stored(stored, lba, 0, &mut raw[RAW.saturating_sub(size)..])?,
        }
        if stored.sector_size < RAW {
            sector::set_head(&mut raw, lba, 2);
        }
        Ok(raw)
    }

    /// The 32 KiB that the boot ROM loads at 0x8C008000, and enters at 0xAC008300.
    pub fn ip_bin(&self) -> Result<Vec<u8>> {
        self.read_extent(self.boot_track()?.start, ip_bin::SIZE as u32)
    }

    /// IP.BIN for a machine with no BIOS, which the licence screen calls. In that screen's place is a stub that leaves
    /// the processor as it would.
    #[doc(hidden)]
    pub fn ip_bin_without_licence_screen(&self) -> Result<Vec<u8>> {
        let mut bytes = self.ip_bin()?;
        if !ip_bin::lacks_licence(&bytes) {
            ip_bin::put_stub(&mut bytes);
        }
        Ok(bytes)
    }

    /// What the disc says about itself.
    pub fn header(&self) -> Result<Header> {
        Ok(Header::from_ip_bin(&self.read_sector(self.boot_track()?.start)?))
    }

    /// The program, descrambled, as the boot ROM loads it at 0x8C010000.
    pub fn boot_file(&self) -> Result<Vec<u8>> {
        Ok(scramble::descramble(&self.stored_boot_file()?))
    }

    /// Every file, sorted by path, under its long name where the disc has Joliet names.
    pub fn files(&self) -> Result<Vec<FileEntry>> {
        iso::Reader::new(self)?.long_named_files()
    }

    /// The contents of one of [`files`](Self::files).
    pub fn read_file(&self, file: &FileEntry) -> Result<Vec<u8>> {
        self.read_extent(file.start, file.size)
    }

    /// Finds what would stop a console from booting or reading the disc, and [what might](crate::Rule::is_warning).
    /// This reads every data sector.
    pub fn check(&self) -> Result<Vec<Finding>> {
        check::check(self)
    }

    pub(crate) fn stored_boot_file(&self) -> Result<Vec<u8>> {
        let name = self.header()?.boot_file_name();
        match iso::Reader::new(self)?.find_in_root(&name)? {
            None => Err(self.error(format!("IP.BIN names the boot file {name:?}, which is not in the root folder"))),
            Some(file) if file.size == 0 || file.size > boot_file::MAX_BYTES => {
                let (size, most) = (file.size, boot_file::MAX_BYTES);
                Err(self.error(format!("the boot file {name} has {size} bytes; a console loads from 1 to {most}")))
            }
            Some(file) => self.read_file(&file),
        }
    }

    /// The length of each track's pregap.
    pub(crate) fn pregaps(&self) -> impl Iterator<Item = u32> {
        self.stored.iter().map(|stored| stored.pregap)
    }

    /// Whether `size` bytes from `start` lie in one data track.
    pub(crate) fn has_extent(&self, start: u32, size: u32) -> bool {
        let fits = |track: &Track| track.is_data() && size.div_ceil(DATA as u32) <= track.end() - start;
        size == 0 || self.track_at(start).is_ok_and(|stored| fits(&stored.track))
    }

    pub(crate) fn read_extent(&self, start: u32, size: u32) -> Result<Vec<u8>> {
        if !self.has_extent(start, size) {
            return Err(self.error(format!("{size} bytes at sector {start} are not inside a data track")));
        }
        let mut bytes = Vec::with_capacity((size as usize).next_multiple_of(DATA));
        for index in 0..size.div_ceil(DATA as u32) {
            bytes.extend_from_slice(&self.read_sector(start + index)?);
        }
        bytes.truncate(size as usize);
        Ok(bytes)
    }

    pub(crate) fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::at(&self.path, cause)
    }

    fn track_at(&self, lba: u32) -> Result<&StoredTrack> {
        let found = self.stored.iter().find(|stored| (stored.track.start..stored.track.end()).contains(&lba));
        found.ok_or_else(|| self.error(format!("sector {lba} is in no track")))
    }

    fn read_stored(&self, stored: &StoredTrack, lba: u32, skipped: usize, bytes: &mut [u8]) -> Result<()> {
        let offset = stored.offset + u64::from(lba - stored.track.start) * stored.sector_size as u64 + skipped as u64;
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(bytes)).reading(&self.path)
    }
}
