//! ISO 9660, with Joliet's long names where the disc has them.

mod file;
mod folder;
mod lookup;
mod record;

use alloc::rc::Rc;
use alloc::vec::Vec;
use core::cell::RefCell;

pub use self::file::{File, Read};
use self::folder::Folder;
pub use self::folder::ReadDir;
use self::lookup::Lookup;
pub use self::lookup::{Load, Open};
pub use self::record::DirEntry;
use self::record::Names;
use crate::queue::{DiscId, Work};
use crate::{Drive, Error, ErrorKind, SECTOR_SIZE};

/// The volume descriptors follow IP.BIN. Real discs have a handful.
const DESCRIPTOR_SECTORS: core::ops::Range<u32> = 16..48;
const PRIMARY: u8 = 1;
const SUPPLEMENTARY: u8 = 2;
const TERMINATOR: u8 = 255;
const ESCAPES_OFFSET: usize = 88;
const BLOCK_SIZE_OFFSET: usize = 128;
const ROOT_OFFSET: usize = 156;

/// What holds for all of one mounted disc.
#[derive(Clone, Copy, Debug)]
struct Volume {
    disc: DiscId,
    names: Names,
}

/// The files of a disc. Clones share it.
///
/// Paths start at the root, are separated by `/`, and ignore ASCII case.
#[derive(Clone, Debug)]
pub struct FileSystem {
    drive: Drive,
    root: Rc<RefCell<(DirEntry, Volume)>>,
}

impl FileSystem {
    /// Finds the file system in the disc's last data track. Pass a clone to keep the drive should this fail.
    pub fn mount(drive: Drive) -> Result<Self, Error> {
        Ok(Self { root: Rc::new(RefCell::new(find_root(&drive)?)), drive })
    }

    /// Mounts the disc that is in the drive now. This is the cure for [`ErrorKind::NoDisc`] and
    /// [`ErrorKind::DiscChanged`], and can be tried until it succeeds. Open files then need [`File::reopen`].
    pub fn remount(&self) -> Result<(), Error> {
        self.root.replace(find_root(&self.drive)?);
        Ok(())
    }

    /// The drive that holds the disc.
    pub fn drive(&self) -> &Drive {
        &self.drive
    }

    /// Opens a file.
    pub fn open(&self, path: &str) -> Result<File, Error> {
        self.start_open(path).wait()
    }

    /// Opens a file without waiting for its folders to be read.
    pub fn start_open(&self, path: &str) -> Open {
        Open::new(Lookup::new(self, path))
    }

    /// Reads a whole file.
    pub fn read(&self, path: &str) -> Result<Vec<u8>, Error> {
        let mut file = self.open(path)?;
        let length = file.len() as usize;
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(length).map_err(|_| file.error(ErrorKind::OutOfMemory))?;
        bytes.resize(length, 0);
        file.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    /// Opens and reads a whole file in the background.
    pub fn start_load(&self, path: &str) -> Load {
        Load::new(self.start_open(path))
    }

    /// Lists a folder, without `.` and `..`.
    pub fn read_dir(&self, path: &str) -> Result<ReadDir, Error> {
        let (entry, volume) = Lookup::new(self, path).wait()?;
        let folder = Folder::new(&self.drive, &entry, volume).map_err(|kind| Error::from(kind).at(path))?;
        Ok(ReadDir::new(folder, path))
    }

    /// Looks up a file or folder.
    pub fn metadata(&self, path: &str) -> Result<DirEntry, Error> {
        Ok(Lookup::new(self, path).wait()?.0)
    }
}

/// The root of the Joliet tree, or failing that of the primary one.
fn find_root(drive: &Drive) -> Result<(DirEntry, Volume), ErrorKind> {
    let (toc, disc) = drive.identify()?;
    let track = toc.tracks().iter().rfind(|track| track.is_data).ok_or(ErrorKind::NoFileSystem)?;
    let (mut root, mut descriptor) = (None, [0; SECTOR_SIZE]);
    for index in DESCRIPTOR_SECTORS {
        drive.shared.run(Work::Read { sector: track.start + index, skip: 0 }, &mut descriptor, Some(disc))?;
        if descriptor[0] == TERMINATOR || &descriptor[1..6] != b"CD001" {
            break;
        }
        let names = match (descriptor[0], &descriptor[ESCAPES_OFFSET..][..3]) {
            (PRIMARY, _) if root.is_none() => Names::Plain,
            (SUPPLEMENTARY, b"%/@" | b"%/C" | b"%/E") => Names::Joliet,
            _ => continue,
        };
        if descriptor[BLOCK_SIZE_OFFSET..].starts_with(&(SECTOR_SIZE as u16).to_le_bytes()) {
            root = Some((DirEntry::parse(&descriptor[ROOT_OFFSET..], names)?, Volume { disc, names }));
        }
    }
    root.ok_or(ErrorKind::NoFileSystem)
}
