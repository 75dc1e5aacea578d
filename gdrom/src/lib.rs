//! The Dreamcast's GD-ROM drive: files, sectors and CD audio.
//!
//! ```no_run
//! use dc_gdrom::{Drive, FileSystem, SeekFrom};
//!
//! # fn draw_loading_screen() {}
//! # fn load(console: dc_hal::Peripherals) -> Result<(), dc_gdrom::Error> {
//! let disc = FileSystem::mount(Drive::new(console.gdrom)?)?;
//!
//! let mut music = disc.open("music/title.raw")?;
//! let mut chunk = [0; 100];
//! music.seek(SeekFrom::Start(44))?;
//! music.read_exact(&mut chunk)?;
//!
//! let mut loading = disc.start_load("levels/first.bin");
//! while !loading.is_done() {
//!     draw_loading_screen();
//! }
//! let level = loading.wait()?;
//! # Ok(())
//! # }
//! ```
//!
//! [`Drive::from_source`] puts a disc image in the drive's place, so code that loads files also runs on the host.

#![no_std]

extern crate alloc;

mod drive;
mod error;
mod iso9660;
mod queue;
mod transport;

pub use dc_hal::dma::Buffer;
pub use drive::{CdAudio, Config, Drive, Position, Repeat, Request, Route, Toc, Track};
pub use embedded_io::SeekFrom;
pub use error::{Error, ErrorKind};
pub use iso9660::{DirEntry, File, FileSystem, Load, Open, Read, ReadDir};
pub use transport::{SectorSource, Status};

/// The bytes of data in a sector.
pub const SECTOR_SIZE: usize = 2048;

/// One sector's data.
pub type Sector = [u8; SECTOR_SIZE];
