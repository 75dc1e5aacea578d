//! The Dreamcast's GD-ROM drive and its file system.
//!
//! ```no_run
//! use dc_gdrom::{Drive, FileSystem, SeekFrom};
//!
//! # fn load(console: dc_hal::Peripherals) -> Result<(), dc_gdrom::Error> {
//! let disc = FileSystem::mount(Drive::new(console.gdrom)?)?;
//! let level = disc.read("levels/first.bin")?;
//!
//! let mut music = disc.open("music/title.raw")?;
//! let mut chunk = [0; 100];
//! music.seek(SeekFrom::Start(44))?;
//! music.read_exact(&mut chunk)?;
//! # Ok(())
//! # }
//! ```
//!
//! [`FileSystem`] needs only a [`SectorSource`], so it also reads disc images on the host.

#![no_std]

extern crate alloc;

mod drive;
mod error;
mod iso9660;

pub use drive::{Drive, Toc, Track};
pub use embedded_io::SeekFrom;
pub use error::{Error, ErrorKind};
pub use iso9660::{DirEntry, File, FileSystem, ReadDir};

/// The bytes of data in a sector.
pub const SECTOR_SIZE: usize = 2048;

/// One sector's data.
pub type Sector = [u8; SECTOR_SIZE];

/// Something that holds a disc. Sectors are numbered from the start of the disc (LBA), not of a track.
pub trait SectorSource {
    /// Makes the present disc ready for reading, and gives the first sector of the track that holds its file system.
    fn open_volume(&mut self) -> Result<u32, Error>;

    /// Fills `sectors`, which may have any alignment, from sector `first` on.
    fn read_sectors(&mut self, first: u32, sectors: &mut [Sector]) -> Result<(), Error>;
}

impl<S: SectorSource + ?Sized> SectorSource for &mut S {
    fn open_volume(&mut self) -> Result<u32, Error> {
        S::open_volume(self)
    }

    fn read_sectors(&mut self, first: u32, sectors: &mut [Sector]) -> Result<(), Error> {
        S::read_sectors(self, first, sectors)
    }
}
