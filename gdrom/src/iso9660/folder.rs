//! Goes through a folder's records, a sector at a time.

use alloc::boxed::Box;
use core::fmt;
use core::task::Poll;

use super::record::{Extent, Records};
use super::{DirEntry, Volume};
use crate::queue::{Priority, Ticket, Work};
use crate::{Buffer, Drive, Error, ErrorKind, SECTOR_SIZE};

/// What to do when a sector has not arrived.
#[derive(Clone, Copy, PartialEq)]
pub enum Patience {
    Wait,
    Return,
}

pub struct Folder {
    /// Dropped before the buffer that it fills.
    fetch: Option<Ticket>,
    sector: Buffer,
    records: Records,
    unread: Extent,
    drive: Drive,
    volume: Volume,
}

impl Folder {
    pub(super) fn new(drive: &Drive, entry: &DirEntry, volume: Volume) -> Result<Self, ErrorKind> {
        if !entry.is_dir() {
            return Err(ErrorKind::NotAFolder);
        }
        let sector = Buffer::new(SECTOR_SIZE).map_err(|_| ErrorKind::OutOfMemory)?;
        let records = Records { names: volume.names, offset: SECTOR_SIZE };
        Ok(Self { fetch: None, sector, records, unread: entry.extent, drive: drive.clone(), volume })
    }

    pub fn next(&mut self, patience: Patience) -> Poll<Result<Option<DirEntry>, ErrorKind>> {
        loop {
            if let Some(fetch) = self.fetch.take_if(|fetch| patience == Patience::Wait || fetch.is_done()) {
                fetch.wait()?;
            } else if self.fetch.is_some() {
                return Poll::Pending;
            }
            let entry = self.records.next(&self.sector)?;
            if entry.is_some() || self.unread.length == 0 {
                return Poll::Ready(Ok(entry));
            }
            let Extent { start, length } = self.unread;
            self.unread = Extent { start: start + 1, length: length.saturating_sub(SECTOR_SIZE as u32) };
            self.records.offset = 0;
            let (work, buffer) = (Work::ReadAndKeep { sector: start }, &raw mut self.sector[..]);
            // SAFETY: the buffer is not looked at while `fetch` holds the ticket, and outlives it.
            let ticket = unsafe { self.drive.shared.submit(work, buffer, Some(self.volume.disc), Priority::Urgent) };
            self.fetch = Some(ticket);
        }
    }
}

/// The entries of a folder, in the disc's order. It ends after an error.
pub struct ReadDir {
    folder: Option<Folder>,
    path: Box<str>,
}

impl ReadDir {
    pub(super) fn new(folder: Folder, path: &str) -> Self {
        Self { folder: Some(folder), path: path.into() }
    }
}

impl Iterator for ReadDir {
    type Item = Result<DirEntry, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            match self.folder.as_mut()?.next(Patience::Wait) {
                Poll::Ready(Ok(Some(entry))) if matches!(entry.name(), "." | "..") => {}
                Poll::Ready(Ok(entry)) => return entry.map(Ok),
                Poll::Ready(Err(kind)) => {
                    self.folder = None;
                    return Some(Err(Error::from(kind).at(&self.path)));
                }
                Poll::Pending => {}
            }
        }
    }
}

impl fmt::Debug for ReadDir {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ReadDir").field("path", &self.path).finish_non_exhaustive()
    }
}
