//! Reads the file system of an image's boot track.

use std::collections::HashSet;

use super::{
    ESCAPES_AT, FOLDER_FLAG, JOLIET_ESCAPES, MAX_DEPTH, MAX_ENTRIES, Naming, PRIMARY, RECORD_HEAD, ROOT_RECORD_AT,
    SIGNATURE, SUPPLEMENTARY, TERMINATOR,
};
use crate::error::{Error, Result};
use crate::image::Image;
use crate::ip_bin;
use crate::sector::DATA;

const MOST_DESCRIPTORS: u32 = 16;

/// A file on a disc.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FileEntry {
    /// Its path from the root, like `levels/first.map`.
    pub path: String,
    /// The LBA of its first sector.
    pub start: u32,
    /// Its size in bytes.
    pub size: u32,
}

struct Record {
    is_folder: bool,
    /// With the bare name as its path.
    entry: FileEntry,
}

impl Record {
    /// Gives `None` if the record is cut short, or its two byte orders disagree.
    fn parse(bytes: &[u8], naming: Naming) -> Option<Self> {
        let number = |at: usize| {
            let little = u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?);
            (little.to_be_bytes() == *bytes.get(at + 4..)?.first_chunk()?).then_some(little)
        };
        let identifier = bytes.get(RECORD_HEAD..RECORD_HEAD + usize::from(*bytes.get(RECORD_HEAD - 1)?))?;
        let mut path = if naming == Naming::Joliet && identifier.len() > 1 {
            let units: Vec<u16> = identifier.as_chunks().0.iter().map(|&unit| u16::from_be_bytes(unit)).collect();
            String::from_utf16_lossy(&units)
        } else {
            String::from_utf8_lossy(identifier).into_owned()
        };
        path.truncate(path.find(';').unwrap_or(path.len()));
        if naming == Naming::Primary && path.ends_with('.') {
            path.pop();
        }
        Some(Self {
            is_folder: bytes[25] & FOLDER_FLAG != 0,
            entry: FileEntry { path, start: number(2)?, size: number(10)? },
        })
    }
}

pub(crate) struct Reader<'a> {
    image: &'a Image,
    track_start: u32,
    primary: FileEntry,
    joliet: Option<FileEntry>,
    /// The sectors that must be at the start of the boot track: IP.BIN and the descriptors.
    pub(crate) front_sectors: u32,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(image: &'a Image) -> Result<Self> {
        let track_start = image.boot_track()?.start;
        let (mut primary, mut joliet) = (None, None);
        let mut front_sectors = ip_bin::SECTORS;
        while front_sectors < ip_bin::SECTORS + MOST_DESCRIPTORS {
            let descriptor = image.read_sector(track_start + front_sectors)?;
            // The second session of a data/data disc often lacks the terminator.
            if !descriptor[1..].starts_with(&SIGNATURE[..5]) {
                break;
            }
            front_sectors += 1;
            let root = Record::parse(&descriptor[ROOT_RECORD_AT..], Naming::Primary)
                .map(|root| FileEntry { path: String::new(), ..root.entry });
            let is_joliet = JOLIET_ESCAPES.iter().any(|escape| descriptor[ESCAPES_AT..].starts_with(*escape));
            match descriptor[0] {
                PRIMARY => primary = primary.or(root),
                SUPPLEMENTARY if is_joliet => joliet = root,
                TERMINATOR => break,
                _ => {}
            }
        }
        let primary =
            primary.ok_or_else(|| image.error("the boot track has no ISO 9660 file system; build the disc again"))?;
        Ok(Self { image, track_start, primary, joliet, front_sectors })
    }

    pub(crate) fn long_named_files(&self) -> Result<Vec<FileEntry>> {
        match &self.joliet {
            Some(root) => self.walk(root, Naming::Joliet),
            None => self.walk(&self.primary, Naming::Primary),
        }
    }

    /// Looks a file up as the boot ROM does: by its exact primary name.
    pub(crate) fn find_in_root(&self, name: &str) -> Result<Option<FileEntry>> {
        let mut records = self.list(&self.primary, Naming::Primary)?.into_iter();
        Ok(records.find(|record| !record.is_folder && record.entry.path == name).map(|record| record.entry))
    }

    /// Checks that every folder can be read, and that every file lies in a data track.
    pub(crate) fn verified(self) -> Result<Self> {
        let files = [self.walk(&self.primary, Naming::Primary)?, self.long_named_files()?].concat();
        match files.iter().find(|file| !self.image.has_extent(file.start, file.size)) {
            Some(file) => Err(self.misplaced(file)),
            None => Ok(self),
        }
    }

    /// Whether the boot track only points back to an earlier session, so that its own address does not matter.
    pub(crate) fn is_signpost(&self) -> Result<bool> {
        let files = self.long_named_files()?;
        Ok(files.iter().chain([&self.primary]).all(|file| file.size == 0 || file.start < self.track_start))
    }

    fn misplaced(&self, entry: &FileEntry) -> Error {
        self.image.error(format!(
            "the file system puts {:?} at sector {}, where it is not; \
             its addresses must be absolute, and the last session starts at {}",
            format!("/{}", entry.path),
            entry.start,
            self.track_start
        ))
    }

    fn walk(&self, root: &FileEntry, naming: Naming) -> Result<Vec<FileEntry>> {
        let mut files = Vec::new();
        let mut seen = HashSet::new();
        let mut waiting = vec![(root.clone(), 0)];
        while let Some((folder, depth)) = waiting.pop() {
            let records = self.list(&folder, naming)?;
            let is_new = (0..folder.size.div_ceil(DATA as u32)).all(|index| seen.insert(folder.start + index));
            if !is_new || depth > MAX_DEPTH || files.len() + waiting.len() + records.len() > MAX_ENTRIES {
                let cause =
                    format!("its folders loop, nest more than {MAX_DEPTH} deep or hold over {MAX_ENTRIES} files");
                return Err(self.image.error(cause));
            }
            for Record { is_folder, mut entry } in records {
                if depth > 0 {
                    entry.path = format!("{}/{}", folder.path, entry.path);
                }
                if is_folder {
                    waiting.push((entry, depth + 1));
                } else {
                    files.push(entry);
                }
            }
        }
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(files)
    }

    /// A folder's records, without those for itself and its parent.
    fn list(&self, folder: &FileEntry, naming: Naming) -> Result<Vec<Record>> {
        if !self.image.has_extent(folder.start, folder.size) {
            return Err(self.misplaced(folder));
        }
        let mut records = Vec::new();
        for index in 0..folder.size.div_ceil(DATA as u32) {
            let sector = self.image.read_sector(folder.start + index)?;
            let mut rest = &sector[..];
            while let Some(&length @ 1..) = rest.first() {
                let record = rest.split_off(..usize::from(length)).and_then(|bytes| Record::parse(bytes, naming));
                records.push(record.ok_or_else(|| self.misplaced(folder))?);
            }
            if records.len() > MAX_ENTRIES + 2 {
                return Err(self.image.error(format!("a folder holds over {MAX_ENTRIES} files")));
            }
        }
        // A folder's first record is itself, which tells a true folder from whatever else lies there.
        match &records[..] {
            [itself, _, ..] if itself.is_folder && itself.entry.start == folder.start => Ok(records.split_off(2)),
            _ => Err(self.misplaced(folder)),
        }
    }
}
