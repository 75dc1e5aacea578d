//! An open file.

use alloc::string::String;
use core::fmt;

use dc_formats::pack::BLOCK_SIZE;

use super::medium::allocate;
use super::{Blocks, Buffer, Error, ErrorKind, SeekFrom};

/// A seekable stream, wherever the file is and however it is compressed. It takes at most 64 KiB of the heap, and
/// reads ahead by 32 KiB.
pub struct File {
    path: String,
    blocks: Blocks,
    position: u64,
    /// The block that `decoded` holds.
    current: Option<u32>,
    decoded: Buffer,
}

impl File {
    pub(super) fn new(path: String, blocks: Blocks) -> Self {
        Self { path, blocks, position: 0, current: None, decoded: Buffer::default() }
    }

    /// The length in bytes.
    pub fn len(&self) -> u64 {
        self.blocks.size.into()
    }

    /// Whether the length is zero.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Where the next read starts.
    pub fn position(&self) -> u64 {
        self.position
    }

    /// Lets this file's reads go ahead of other files', as music and video must.
    pub fn set_urgent(&mut self, is_urgent: bool) {
        self.blocks.is_urgent = is_urgent;
    }

    /// Whether a read is under way, which dropping the file might have to wait for.
    pub(crate) fn is_reading(&self) -> bool {
        self.blocks.is_reading()
    }

    /// Moves the position, which may go past the end, and returns it.
    pub fn seek(&mut self, to: SeekFrom) -> Result<u64, Error> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
            SeekFrom::End(offset) => self.len().checked_add_signed(offset),
        };
        self.position = position.ok_or_else(|| Error::new(&self.path, ErrorKind::InvalidSeek))?;
        Ok(self.position)
    }

    /// Reads until the buffer is full or the file ends, and says how many bytes that was. After an error the position
    /// is unchanged, so the call can be repeated.
    pub fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Error> {
        let (start, mut filled) = (self.position, 0);
        loop {
            match self.read_from_one_block(&mut buffer[filled..]).inspect_err(|_| self.position = start)? {
                0 => return Ok(filled),
                count => filled += count,
            }
        }
    }

    /// Fills the buffer, or reads nothing if the file has too little left.
    pub fn read_exact(&mut self, buffer: &mut [u8]) -> Result<(), Error> {
        if self.len().saturating_sub(self.position) < buffer.len() as u64 {
            return Err(Error::new(&self.path, ErrorKind::UnexpectedEnd));
        }
        self.read(buffer).map(drop)
    }

    /// Reads what has arrived, up to 32 KiB, and gives `None` rather than wait for the drive. `Some(0)` is the end.
    pub fn try_read(&mut self, buffer: &mut [u8]) -> Result<Option<usize>, Error> {
        match self.place() {
            Some((index, _)) if self.current != Some(index) && !self.blocks.is_ready(index) => Ok(None),
            _ => self.read_from_one_block(buffer).map(Some),
        }
    }

    /// The block that the position is in, and the offset there.
    fn place(&self) -> Option<(u32, usize)> {
        let position = (self.position < self.len()).then_some(self.position as usize)?;
        Some(((position / BLOCK_SIZE) as u32, position % BLOCK_SIZE))
    }

    fn read_from_one_block(&mut self, buffer: &mut [u8]) -> Result<usize, Error> {
        let Some((index, offset)) = self.place().filter(|_| !buffer.is_empty()) else { return Ok(0) };
        let count = buffer.len().min(self.blocks.len_of(index) - offset);
        self.copy(index, offset, &mut buffer[..count]).map_err(|kind| Error::new(&self.path, kind))?;
        self.position += count as u64;
        Ok(count)
    }

    fn copy(&mut self, index: u32, offset: usize, output: &mut [u8]) -> Result<(), ErrorKind> {
        if self.current != Some(index) {
            let len = self.blocks.len_of(index);
            if output.len() == len {
                return self.blocks.take(index, output);
            }
            if self.decoded.is_empty() {
                self.decoded = allocate(self.blocks.len_of(0))?;
            }
            self.current = None;
            self.blocks.take(index, &mut self.decoded[..len])?;
            self.current = Some(index);
        }
        output.copy_from_slice(&self.decoded[offset..][..output.len()]);
        Ok(())
    }
}

impl fmt::Debug for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("File").field("path", &self.path).field("position", &self.position).finish_non_exhaustive()
    }
}

impl embedded_io::ErrorType for File {
    type Error = Error;
}

impl embedded_io::Read for File {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Error> {
        File::read(self, buffer)
    }
}

impl embedded_io::Seek for File {
    fn seek(&mut self, to: SeekFrom) -> Result<u64, Error> {
        File::seek(self, to)
    }
}
