//! One file system over packs, loose files on the disc, and the host's files, which are searched in that order.
//!
//! ```no_run
//! use dc_engine::files::{Error, Files, SeekFrom};
//!
//! # fn draw_loading_screen() {}
//! # fn load(console: dc_hal::Peripherals) -> Result<(), Error> {
//! let files = Files::new(console.gdrom)?;
//! let story = files.read("text/story.txt")?;
//!
//! let mut map = files.open("world.map")?;
//! let mut row = [0; 256];
//! map.seek(SeekFrom::Start(40 * 256))?;
//! map.read_exact(&mut row)?;
//!
//! let mut loading = files.start_load("levels/first.bin");
//! while !loading.is_done() {
//!     draw_loading_screen();
//! }
//! let level = loading.wait()?;
//! # Ok(())
//! # }
//! ```

mod blocks;
mod dcload;
mod error;
mod file;
mod load;
mod medium;
mod pack;

use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};

use dc_formats::pack::{MAIN_PACK, SOUND_PACK, compare_paths};
use dc_gdrom::{Drive, FileSystem};
use dc_hal::token;

use blocks::Blocks;
pub use dc_gdrom::{Buffer, SeekFrom};
pub use error::{Error, ErrorKind};
pub use file::File;
pub use load::Load;
use medium::Medium;
pub use medium::{Contents, Host};
use pack::Pack;

/// A game's files. Clones are cheap, and share what was mounted before they were made.
///
/// Paths start at the root of the assets, take either kind of slash, and ignore ASCII case. Anything that takes a path
/// also takes one of the constants of [`assets!`](crate::assets).
#[derive(Clone)]
pub struct Files {
    /// The last is searched first.
    packs: Vec<Rc<Pack>>,
    disc: Option<FileSystem>,
    host: Option<Rc<dyn Host>>,
}

crate::describe::debug_with!(Files {});

impl Files {
    /// Mounts the disc, and its `resources.pack` and `sounds.pack` where it has them.
    ///
    /// Under `dc-tool` the drive holds the loader's disc, so the host's files take its place.
    pub fn new(token: token::Gdrom) -> Result<Self, Error> {
        if dc_hal::dcload::link().is_some() {
            return Self::from_parts(None, Some(Rc::new(dcload::Dcload)));
        }
        let disc = Drive::new(token).and_then(FileSystem::mount).map_err(|error| Error::new("the disc", error))?;
        Self::from_parts(Some(disc), None)
    }

    /// The same for a disc that is already mounted, for files from elsewhere, or for both.
    pub fn from_parts(disc: Option<FileSystem>, host: Option<Rc<dyn Host>>) -> Result<Self, Error> {
        let mut files = Self { packs: Vec::new(), disc, host };
        for name in [SOUND_PACK, MAIN_PACK] {
            match files.mount(name) {
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                result => result?,
            }
        }
        Ok(files)
    }

    /// Adds a pack that lies loose on the disc or the host. Its files hide any others of the same name.
    pub fn mount(&mut self, path: impl AsRef<str>) -> Result<(), Error> {
        let path = clean(path.as_ref());
        let pack = self.open_loose(&path).and_then(|medium| Pack::read(medium, &path));
        self.packs.push(Rc::new(pack.map_err(|kind| Error::new(&path, kind))?));
        Ok(())
    }

    /// Fails unless every mounted pack has this data version, which is usually `assets::DATA_VERSION`.
    pub fn require_data_version(&self, wanted: u32) -> Result<(), Error> {
        self.packs.iter().try_for_each(|pack| match pack.directory.data_version() {
            found if found == wanted => Ok(()),
            found => Err(Error::new(&pack.path, ErrorKind::Stale { found, wanted })),
        })
    }

    /// The disc, for CD audio, and to [`remount`](FileSystem::remount) it after the lid was opened. Packs and open
    /// files then carry on by themselves.
    pub fn disc(&self) -> Option<&FileSystem> {
        self.disc.as_ref()
    }

    /// Opens a file.
    pub fn open(&self, path: impl AsRef<str>) -> Result<File, Error> {
        let path = clean(path.as_ref());
        match self.find_packed(&path).map_or_else(|| self.open_loose(&path).map(Blocks::loose), Ok) {
            Ok(blocks) => Ok(File::new(path, blocks)),
            Err(kind) => Err(Error::new(&path, kind)),
        }
    }

    /// Reads a whole file, into memory that suits DMA and the parsers of `dc-formats`.
    pub fn read(&self, path: impl AsRef<str>) -> Result<Buffer, Error> {
        self.start_load(path).wait()
    }

    /// The same in the background.
    pub fn start_load(&self, path: impl AsRef<str>) -> Load {
        Load::new(self, clean(path.as_ref()))
    }

    /// The path of every file in the packs and on the disc, in order.
    pub fn list(&self) -> Result<Vec<String>, Error> {
        let mut paths = Vec::new();
        for directory in self.packs.iter().map(|pack| &pack.directory) {
            paths.extend(directory.entries().map(|entry| String::from(directory.name(&entry))));
        }
        let mut folders = vec![String::new()];
        while let (Some(disc), Some(folder)) = (&self.disc, folders.pop()) {
            let failed = |error| Error::new(&folder, error);
            // A damaged disc may have a folder inside itself.
            if folder.len() > MAX_PATH_LEN {
                return Err(Error::new(&folder, ErrorKind::Disc(dc_gdrom::ErrorKind::Damaged)));
            }
            for entry in disc.read_dir(&folder).map_err(failed)? {
                match entry.map_err(failed)? {
                    entry if entry.is_dir() => folders.push(format!("{folder}{}/", entry.name())),
                    entry => paths.push(format!("{folder}{}", entry.name())),
                }
            }
        }
        paths.sort_unstable_by(|a, b| compare_paths(a, b));
        paths.dedup_by(|a, b| compare_paths(a, b).is_eq());
        Ok(paths)
    }

    fn find_packed(&self, path: &str) -> Option<Blocks> {
        self.packs.iter().rev().find_map(|pack| Some(Blocks::packed(pack.clone(), pack.directory.find(path)?)))
    }

    fn open_loose(&self, path: &str) -> Result<Medium, ErrorKind> {
        Medium::choose(self.disc.as_ref().map(|disc| disc.open(path)), self.host.as_deref(), path)
    }
}

const MAX_PATH_LEN: usize = 1024;

fn clean(path: &str) -> String {
    let parts: Vec<&str> = path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    parts.join("/")
}
