//! A mounted pack.

use alloc::string::String;
use alloc::vec::Vec;
use core::cell::RefCell;

use dc_formats::Error;
use dc_formats::compression::{lz4, zstandard};
use dc_formats::pack::{Codec, Directory, HEADER_LEN};

use super::medium::{Medium, allocate};
use super::{Buffer, ErrorKind};

pub(super) struct Pack {
    pub path: String,
    pub directory: Directory<Buffer>,
    pub medium: RefCell<Medium>,
    /// A `balanced` pack has one, which its open files share. A `Box` could not report a full heap.
    zstandard: RefCell<Vec<zstandard::Decoder>>,
}

impl Pack {
    pub fn read(mut medium: Medium, path: &str) -> Result<Self, ErrorKind> {
        let size = medium.size();
        let mut start = |len: usize| {
            let (buffer, outcome) = medium.start_read(0, allocate(len.min(size as usize))?, false).wait();
            outcome.map(|()| buffer)
        };
        let directory_size = Directory::size(&start(HEADER_LEN)?)?;
        let directory = Directory::parse(start(directory_size)?, size.into())?;
        let mut decoders = Vec::new();
        if directory.codec() == Codec::Zstandard {
            decoders.try_reserve_exact(1).map_err(|_| ErrorKind::OutOfMemory(size_of::<zstandard::Decoder>()))?;
            decoders.push(zstandard::Decoder::default());
        }
        Ok(Self { path: path.into(), directory, medium: RefCell::new(medium), zstandard: RefCell::new(decoders) })
    }

    /// Fills `output` from a block that has passed its checksum.
    pub fn decompress(&self, stored: &[u8], output: &mut [u8]) -> Result<(), ErrorKind> {
        Ok(match (self.directory.codec(), self.zstandard.borrow_mut().first_mut()) {
            (Codec::Lz4, _) => lz4::decompress(stored, output),
            (Codec::Zstandard, Some(decoder)) => decoder.decompress(stored, output),
            _ => Err(Error::Invalid("a block cannot be decompressed")),
        }?)
    }
}
