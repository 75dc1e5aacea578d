//! An open file.

use alloc::boxed::Box;
use core::fmt;

use super::FileSystem;
use super::record::Extent;
use crate::{Drive, Error, ErrorKind, SectorSource, SeekFrom};

/// A file that can be read at any offset, into a buffer of any length and alignment. Several can be open at once.
pub struct File<'a, S = Drive> {
    pub(super) volume: &'a FileSystem<S>,
    pub(super) path: Box<str>,
    pub(super) extent: Extent,
    pub(super) position: u64,
}

impl<S: SectorSource> File<'_, S> {
    /// The length in bytes.
    pub fn len(&self) -> u64 {
        self.extent.length.into()
    }

    /// Whether the length is zero.
    pub fn is_empty(&self) -> bool {
        self.extent.length == 0
    }

    /// Where the next read starts.
    pub fn position(&self) -> u64 {
        self.position
    }

    /// Reads until the buffer is full or the file ends, and says how many bytes that was. After an error the position is
    /// unchanged, so the call can be repeated.
    pub fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Error> {
        let count = self.remaining().min(buffer.len() as u64) as usize;
        if count > 0 {
            let mut cache = self.volume.cache.borrow_mut();
            cache
                .read(self.extent.start, self.position as u32, &mut buffer[..count])
                .map_err(|error| error.at(&self.path))?;
            self.position += count as u64;
        }
        Ok(count)
    }

    /// Fills the buffer, or reads nothing if the file has too little left.
    pub fn read_exact(&mut self, buffer: &mut [u8]) -> Result<(), Error> {
        if self.remaining() < buffer.len() as u64 {
            return Err(self.error(ErrorKind::UnexpectedEnd));
        }
        self.read(buffer).map(drop)
    }

    /// Moves the position, which may go past the end, and returns it.
    pub fn seek(&mut self, to: SeekFrom) -> Result<u64, Error> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
            SeekFrom::End(offset) => self.len().checked_add_signed(offset),
        };
        self.position = position.ok_or_else(|| self.error(ErrorKind::InvalidSeek))?;
        Ok(self.position)
    }

    fn remaining(&self) -> u64 {
        self.len().saturating_sub(self.position)
    }

    pub(super) fn error(&self, kind: ErrorKind) -> Error {
        Error::from(kind).at(&self.path)
    }
}

impl<S> fmt::Debug for File<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("File").field("path", &self.path).field("position", &self.position).finish_non_exhaustive()
    }
}

impl<S> embedded_io::ErrorType for File<'_, S> {
    type Error = Error;
}

impl<S: SectorSource> embedded_io::Read for File<'_, S> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Error> {
        File::read(self, buffer)
    }
}

impl<S: SectorSource> embedded_io::Seek for File<'_, S> {
    fn seek(&mut self, to: SeekFrom) -> Result<u64, Error> {
        File::seek(self, to)
    }
}
