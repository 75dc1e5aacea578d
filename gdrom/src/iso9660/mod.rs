//! ISO 9660, with Joliet's long names where the disc has them.

mod cache;
mod file;
mod record;

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::cell::RefCell;
use core::fmt;

use self::cache::Cache;
pub use self::file::File;
pub use self::record::DirEntry;
use self::record::{Extent, Names};
use crate::{Drive, Error, ErrorKind, SECTOR_SIZE, SectorSource};

/// The volume descriptors follow IP.BIN. Real discs have a handful.
const DESCRIPTOR_SECTORS: core::ops::Range<u32> = 16..48;
const PRIMARY: u8 = 1;
const SUPPLEMENTARY: u8 = 2;
const TERMINATOR: u8 = 255;
const ESCAPES_OFFSET: usize = 88;
const BLOCK_SIZE_OFFSET: usize = 128;
const ROOT_OFFSET: usize = 156;

/// The files of a disc.
///
/// Paths start at the root, are separated by `/`, and ignore ASCII case. The sector cache takes 16 KiB of the heap.
pub struct FileSystem<S = Drive> {
    cache: RefCell<Cache<S>>,
    /// `None` after a failed [`remount`](Self::remount).
    root: Option<(DirEntry, Names)>,
}

impl<S: SectorSource> FileSystem<S> {
    /// Finds the file system of the disc in `source`. Pass `&mut drive` to keep the drive should this fail.
    pub fn mount(source: S) -> Result<Self, Error> {
        let mut volume = Self { cache: RefCell::new(Cache::new(source)), root: None };
        volume.remount()?;
        Ok(volume)
    }

    /// Forgets the old disc and mounts the present one. This is the cure for [`ErrorKind::NoDisc`] and
    /// [`ErrorKind::DiscChanged`], and can be tried until it succeeds.
    pub fn remount(&mut self) -> Result<(), Error> {
        self.root = None;
        let cache = self.cache.get_mut();
        cache.clear();
        self.root = Some(find_root(cache)?);
        Ok(())
    }

    /// Gives the drive back.
    pub fn unmount(self) -> S {
        self.cache.into_inner().source
    }

    /// Opens a file.
    pub fn open(&self, path: &str) -> Result<File<'_, S>, Error> {
        let entry = self.metadata(path)?;
        let file = File { volume: self, path: path.into(), extent: entry.extent, position: 0 };
        if entry.is_dir() {
            return Err(file.error(ErrorKind::NotAFile));
        }
        if !entry.is_contiguous() {
            return Err(file.error(ErrorKind::Unsupported));
        }
        Ok(file)
    }

    /// Reads a whole file.
    pub fn read(&self, path: &str) -> Result<Vec<u8>, Error> {
        let mut file = self.open(path)?;
        let length = file.extent.length as usize;
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(length).map_err(|_| file.error(ErrorKind::OutOfMemory))?;
        bytes.resize(length, 0);
        file.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    /// Lists a folder, without `.` and `..`.
    pub fn read_dir(&self, path: &str) -> Result<ReadDir<'_, S>, Error> {
        let records = self.records(&self.metadata(path)?).map_err(|error| error.at(path))?;
        Ok(ReadDir { records, path: path.into() })
    }

    /// Looks up a file or folder.
    pub fn metadata(&self, path: &str) -> Result<DirEntry, Error> {
        self.find(path).map_err(|error| error.at(path))
    }

    fn find(&self, path: &str) -> Result<DirEntry, Error> {
        let mut entry = self.root()?.0.clone();
        for name in path.split('/').filter(|name| !name.is_empty()) {
            let found = self.records(&entry)?.find(|record| match record {
                Ok(record) => record.name().eq_ignore_ascii_case(name),
                Err(_) => true,
            });
            entry = found.ok_or(ErrorKind::NotFound)??;
        }
        Ok(entry)
    }

    fn root(&self) -> Result<&(DirEntry, Names), ErrorKind> {
        self.root.as_ref().ok_or(ErrorKind::DiscChanged)
    }

    fn records(&self, folder: &DirEntry) -> Result<Records<'_, S>, Error> {
        if !folder.is_dir() {
            return Err(ErrorKind::NotAFolder.into());
        }
        Ok(Records { cache: &self.cache, names: self.root()?.1, extent: folder.extent, offset: 0 })
    }
}

impl<S> fmt::Debug for FileSystem<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FileSystem").field("root", &self.root).finish_non_exhaustive()
    }
}

/// The root of the Joliet tree, or failing that of the primary one.
fn find_root(cache: &mut Cache<impl SectorSource>) -> Result<(DirEntry, Names), Error> {
    let track = cache.source.open_volume()?;
    let mut root = None;
    for index in DESCRIPTOR_SECTORS {
        let descriptor = cache.sector(track.saturating_add(index))?;
        if descriptor[0] == TERMINATOR || &descriptor[1..6] != b"CD001" {
            break;
        }
        let names = match (descriptor[0], &descriptor[ESCAPES_OFFSET..][..3]) {
            (PRIMARY, _) if root.is_none() => Names::Plain,
            (SUPPLEMENTARY, b"%/@" | b"%/C" | b"%/E") => Names::Joliet,
            _ => continue,
        };
        if descriptor[BLOCK_SIZE_OFFSET..].starts_with(&(SECTOR_SIZE as u16).to_le_bytes()) {
            root = Some((DirEntry::parse(&descriptor[ROOT_OFFSET..], names)?, names));
        }
    }
    Ok(root.ok_or(ErrorKind::NoFileSystem)?)
}

/// All records of a folder. It ends after an error.
struct Records<'a, S> {
    cache: &'a RefCell<Cache<S>>,
    names: Names,
    extent: Extent,
    offset: u32,
}

impl<S: SectorSource> Records<'_, S> {
    fn try_next(&mut self) -> Result<Option<DirEntry>, Error> {
        let mut cache = self.cache.borrow_mut();
        while self.offset < self.extent.length {
            let sector = cache.sector(self.extent.start + self.offset / SECTOR_SIZE as u32)?;
            let rest = &sector[self.offset as usize % SECTOR_SIZE..];
            // A record never crosses into the next sector: zeros fill the gap.
            if rest[0] == 0 {
                self.offset = self.offset.saturating_add(rest.len() as u32);
                continue;
            }
            self.offset = self.offset.saturating_add(rest[0].into());
            let entry = DirEntry::parse(rest, self.names)?;
            if !entry.is_associated() {
                return Ok(Some(entry));
            }
        }
        Ok(None)
    }
}

impl<S: SectorSource> Iterator for Records<'_, S> {
    type Item = Result<DirEntry, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.try_next().inspect_err(|_| self.offset = self.extent.length).transpose()
    }
}

/// The entries of a folder, in the disc's order. It ends after an error.
pub struct ReadDir<'a, S = Drive> {
    records: Records<'a, S>,
    path: Box<str>,
}

impl<S: SectorSource> Iterator for ReadDir<'_, S> {
    type Item = Result<DirEntry, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let record =
            self.records.find(|record| !record.as_ref().is_ok_and(|entry| matches!(entry.name(), "." | "..")))?;
        Some(record.map_err(|error| error.at(&self.path)))
    }
}

impl<S> fmt::Debug for ReadDir<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ReadDir").field("path", &self.path).finish_non_exhaustive()
    }
}
