//! A mounted pack.

use alloc::string::String;
use core::cell::RefCell;

use dc_formats::Error;
use dc_formats::pack::{Codec, Directory, HEADER_SIZE};

use super::medium::{Medium, allocate};
use super::{Buffer, ErrorKind};

pub(super) struct Pack {
    pub path: String,
    pub directory: Directory<Buffer>,
    pub medium: RefCell<Medium>,
    /// Shared by the pack's open files, since its tables and window are large.
    #[cfg(feature = "zstd")]
    zstd: RefCell<ruzstd::decoding::FrameDecoder>,
}

impl Pack {
    pub fn read(mut medium: Medium, path: &str) -> Result<Self, ErrorKind> {
        let size = medium.size();
        let mut start = |len: usize| {
            let (buffer, outcome) = medium.start_read(0, allocate(len.min(size as usize))?, false).wait();
            outcome.map(|()| buffer)
        };
        let directory_size = Directory::size(&start(HEADER_SIZE)?)?;
        let directory = Directory::parse(start(directory_size)?, size.into())?;
        if directory.codec() == Codec::Zstandard && cfg!(not(feature = "zstd")) {
            return Err(ErrorKind::NeedsZstd);
        }
        Ok(Self {
            path: path.into(),
            directory,
            medium: RefCell::new(medium),
            #[cfg(feature = "zstd")]
            zstd: RefCell::default(),
        })
    }

    /// Fills `output` from a block that has passed its checksum.
    pub fn decompress(&self, stored: &[u8], output: &mut [u8]) -> Result<(), ErrorKind> {
        let len = match self.directory.codec() {
            Codec::Lz4 => lz4_flex::block::decompress_into(stored, output).ok(),
            #[cfg(feature = "zstd")]
            Codec::Zstandard => self.zstd.borrow_mut().decode_all(stored, output).ok(),
            _ => None,
        };
        if len == Some(output.len()) { Ok(()) } else { Err(Error::Invalid("a block cannot be decompressed").into()) }
    }
}
