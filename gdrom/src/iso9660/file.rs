//! An open file.

use alloc::rc::Rc;
use core::fmt;

use super::lookup::Lookup;
use super::record::Extent;
use super::{DirEntry, FileSystem, Volume};
use crate::queue::{DiscId, Priority, Ticket, Work};
use crate::{Buffer, Error, ErrorKind, SECTOR_SIZE, SeekFrom};

/// A file that can be read at any offset, into a buffer of any length and alignment. Any number can be open at once.
pub struct File {
    files: FileSystem,
    path: Rc<str>,
    disc: DiscId,
    extent: Extent,
    position: u64,
    priority: Priority,
}

impl File {
    pub(super) fn new(files: FileSystem, path: Rc<str>, entry: &DirEntry, volume: Volume) -> Result<Self, Error> {
        let (disc, extent) = (volume.disc, entry.extent);
        let file = Self { files, path, disc, extent, position: 0, priority: Priority::Background };
        match (entry.is_dir(), entry.is_contiguous()) {
            (true, _) => Err(file.error(ErrorKind::NotAFile)),
            (_, false) => Err(file.error(ErrorKind::Unsupported)),
            _ => Ok(file),
        }
    }

    /// Finds the file again after [`FileSystem::remount`], keeping its position.
    pub fn reopen(&mut self) -> Result<(), Error> {
        let (entry, volume) = Lookup::new(&self.files, &self.path).wait()?;
        let found = Self::new(self.files.clone(), self.path.clone(), &entry, volume)?;
        (self.disc, self.extent) = (found.disc, found.extent);
        Ok(())
    }

    /// Lets this file's [`start_read`](Self::start_read)s go ahead of other files', as music and video must.
    pub fn set_urgent(&mut self, is_urgent: bool) {
        self.priority = if is_urgent { Priority::Urgent } else { Priority::Background };
    }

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
        let (work, count) = self.plan(buffer.len());
        let outcome = self.files.drive.shared.run(work, &mut buffer[..count], Some(self.disc));
        outcome.map_err(|kind| self.error(kind))?;
        self.position += count as u64;
        Ok(count)
    }

    /// The same in the background, allocating nothing. The position moves on at once, so the next read can be queued
    /// behind this one.
    pub fn start_read(&mut self, mut buffer: Buffer) -> Read {
        let (work, count) = self.plan(buffer.len());
        let shared = &self.files.drive.shared;
        // SAFETY: the bytes do not move with the buffer, and `Read` keeps it untouched for longer than the ticket.
        let ticket = unsafe { shared.submit(work, &raw mut buffer[..count], Some(self.disc), self.priority) };
        let read = Read { ticket, buffer, count, position: self.position, path: self.path.clone() };
        self.position += count as u64;
        read
    }

    fn plan(&self, wanted: usize) -> (Work, usize) {
        let offset = self.position.min(self.len()) as usize;
        let work = Work::Read { sector: self.extent.start + (offset / SECTOR_SIZE) as u32, skip: offset % SECTOR_SIZE };
        (work, self.remaining().min(wanted as u64) as usize)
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

/// A read in the background. Dropping it cancels it, after waiting for the sectors that are on their way.
#[must_use = "dropping a read cancels it"]
pub struct Read {
    /// Dropped before the buffer.
    ticket: Ticket,
    buffer: Buffer,
    count: usize,
    position: u64,
    path: Rc<str>,
}

impl Read {
    /// Whether [`wait`](Self::wait) would return at once.
    pub fn is_done(&self) -> bool {
        self.ticket.is_done()
    }

    /// Where in the file it starts, which is where to seek to if it fails.
    pub fn position(&self) -> u64 {
        self.position
    }

    /// Waits for the end, and gives the buffer back with the number of bytes read.
    pub fn wait(self) -> (Buffer, Result<usize, Error>) {
        let outcome = self.ticket.wait();
        (self.buffer, outcome.map(|()| self.count).map_err(|kind| Error::from(kind).at(&self.path)))
    }
}

impl fmt::Debug for Read {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Read").field("path", &self.path).field("position", &self.position).finish_non_exhaustive()
    }
}
