//! A VMU's file system. Nothing here touches the hardware.
//!
//! Each operation is an `async fn` over a source of [`Blocks`], so that it reads as its steps in order. An interrupt
//! handler resumes it whenever a block is done; for a [`CardImage`] it never has to wait.

mod error;
mod files;
mod image;
mod minigame;
#[cfg(test)]
mod tests;
mod volume;

use alloc::vec::Vec;

use dc_formats::vmu::card::{Block, Entry};
pub use error::Error;
pub(crate) use files::{NewFile, delete, format, list, read, write};
pub use image::CardImage;

/// Why a block was not read or written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    /// Contact was lost for a moment. The block may be partly written, and the card may be another by now.
    Interrupted,
    Fatal(Error),
}

/// Blocks pass by reference, because an interrupt handler's stack is small.
pub(crate) trait Blocks {
    async fn read(&mut self, number: u8, block: &mut Block) -> Result<(), Fault>;
    async fn write(&mut self, number: u8, block: &Block) -> Result<(), Fault>;
}

/// What is on a card.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Listing {
    /// Its files, in the directory's order.
    pub files: Vec<Entry>,
    /// How many blocks of 512 bytes a new file may take.
    pub free_blocks: usize,
    /// How many it has for files in all: usually 200.
    pub total_blocks: usize,
}

impl Listing {
    /// The file of that name.
    pub fn find(&self, name: impl AsRef<[u8]>) -> Option<&Entry> {
        self.files.iter().find(|file| file.name.as_ref() == name.as_ref())
    }
}
