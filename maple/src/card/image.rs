//! A card in memory.

use alloc::vec::Vec;
use core::task::{Context, Poll, Waker};

use dc_formats::vmu::card::{BLOCKS, Block, FileKind, Geometry, ROOT};
use dc_formats::vmu::{BLOCK_BYTES, Timestamp};

use super::{Blocks, Error, Fault, Listing, NewFile};

/// A card's 131,072 bytes, as emulators and `cargo dc run --vmu` keep them, with the file system of a [`Vmu`](crate::Vmu).
/// It needs no hardware, so tools and tests on the host can use it.
///
/// ```
/// let mut card = dc_maple::CardImage::formatted(Default::default());
/// card.write("CRAWLER.SAV", vec![7; 600], Default::default())?;
/// assert_eq!(card.list()?.free_blocks, 198);
/// # Ok::<(), dc_maple::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CardImage(pub(super) Vec<Block>);

impl CardImage {
    /// An empty card.
    pub fn formatted(time: Timestamp) -> Self {
        let (geometry, mut blocks) = (Geometry::STANDARD, alloc::vec![[0; BLOCK_BYTES]; BLOCKS]);
        blocks[usize::from(geometry.fat)] = geometry.empty_fat().0;
        blocks[usize::from(ROOT)] = geometry.root(time);
        Self(blocks)
    }

    /// The card in `bytes`, if they have a card's length.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        (bytes.len() == BLOCKS * BLOCK_BYTES).then(|| Self(bytes.as_chunks().0.to_vec()))
    }

    /// The card, to keep in a file.
    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_flattened()
    }

    /// As [`Vmu::start_list`](crate::Vmu::start_list).
    pub fn list(&mut self) -> Result<Listing, Error> {
        finish(super::list(self))
    }

    /// As [`Vmu::start_read`](crate::Vmu::start_read).
    pub fn read(&mut self, name: impl AsRef<[u8]>) -> Result<Vec<u8>, Error> {
        finish(super::read(self, name.as_ref().into()))
    }

    /// As [`Vmu::start_write`](crate::Vmu::start_write).
    pub fn write(&mut self, name: &str, bytes: Vec<u8>, time: Timestamp) -> Result<(), Error> {
        finish(super::write(self, NewFile::new(name.as_bytes(), FileKind::Data, bytes, time)?))
    }

    /// As [`Vmu::start_write_minigame`](crate::Vmu::start_write_minigame).
    pub fn write_minigame(&mut self, name: &str, bytes: Vec<u8>, time: Timestamp) -> Result<(), Error> {
        finish(super::write(self, NewFile::new(name.as_bytes(), FileKind::Minigame, bytes, time)?))
    }

    /// As [`Vmu::start_delete`](crate::Vmu::start_delete).
    pub fn delete(&mut self, name: impl AsRef<[u8]>) -> Result<(), Error> {
        finish(super::delete(self, name.as_ref().into()))
    }
}

impl Blocks for &mut CardImage {
    async fn read(&mut self, number: u8, block: &mut Block) -> Result<(), Fault> {
        *block = self.0[usize::from(number)];
        Ok(())
    }

    async fn write(&mut self, number: u8, block: &Block) -> Result<(), Fault> {
        self.0[usize::from(number)] = *block;
        Ok(())
    }
}

pub(super) fn finish<T>(operation: impl Future<Output = T>) -> T {
    match core::pin::pin!(operation).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => result,
        Poll::Pending => unreachable!("blocks in memory never wait"),
    }
}
