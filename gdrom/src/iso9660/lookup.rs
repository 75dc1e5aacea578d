//! Follows a path from the root, as far as it can without waiting or to the end.

use alloc::rc::Rc;
use core::fmt;
use core::task::{Poll, ready};

use super::folder::{Folder, Patience};
use super::{DirEntry, File, FileSystem, Read, Volume};
use crate::{Buffer, Error, ErrorKind};

pub struct Lookup {
    files: FileSystem,
    path: Rc<str>,
    volume: Volume,
    /// How many of the path's names lead to `entry`.
    depth: usize,
    entry: DirEntry,
    folder: Option<Folder>,
    outcome: Poll<Result<(), ErrorKind>>,
}

impl Lookup {
    pub fn new(files: &FileSystem, path: &str) -> Self {
        let (entry, volume) = files.root.borrow().clone();
        Self { files: files.clone(), path: path.into(), volume, depth: 0, entry, folder: None, outcome: Poll::Pending }
    }

    fn is_done(&mut self, patience: Patience) -> bool {
        if self.outcome.is_pending() {
            self.outcome = self.descend(patience);
        }
        self.outcome.is_ready()
    }

    fn descend(&mut self, patience: Patience) -> Poll<Result<(), ErrorKind>> {
        for name in self.path.split('/').filter(|name| !name.is_empty()).skip(self.depth) {
            let folder = match &mut self.folder {
                Some(folder) => folder,
                none => none.insert(Folder::new(&self.files.drive, &self.entry, self.volume)?),
            };
            self.entry = loop {
                let entry = ready!(folder.next(patience))?.ok_or(ErrorKind::NotFound)?;
                if entry.name().eq_ignore_ascii_case(name) {
                    break entry;
                }
            };
            (self.folder, self.depth) = (None, self.depth + 1);
        }
        Poll::Ready(Ok(()))
    }

    pub(super) fn wait(&mut self) -> Result<(DirEntry, Volume), Error> {
        self.is_done(Patience::Wait);
        match self.outcome {
            Poll::Ready(Err(kind)) => Err(Error::from(kind).at(&self.path)),
            _ => Ok((self.entry.clone(), self.volume)),
        }
    }

    fn open(&mut self) -> Result<File, Error> {
        let (entry, volume) = self.wait()?;
        File::new(self.files.clone(), self.path.clone(), &entry, volume)
    }
}

/// A file that is being looked for. Each call of [`is_done`](Self::is_done) takes it as far as the sectors that have arrived.
#[must_use = "dropping this cancels it"]
pub struct Open(Lookup);

impl Open {
    pub(super) fn new(mut lookup: Lookup) -> Self {
        lookup.is_done(Patience::Return);
        Self(lookup)
    }

    /// Whether [`wait`](Self::wait) would return at once.
    pub fn is_done(&mut self) -> bool {
        self.0.is_done(Patience::Return)
    }

    /// Waits for the file.
    pub fn wait(mut self) -> Result<File, Error> {
        self.0.open()
    }
}

impl fmt::Debug for Open {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Open").field("path", &self.0.path).finish_non_exhaustive()
    }
}

/// A whole file on its way into memory. Call [`is_done`](Self::is_done) in each frame: reading starts in the call that
/// finds the file.
#[derive(Debug)]
#[must_use = "dropping this cancels it"]
pub struct Load {
    open: Open,
    read: Option<Result<Read, Error>>,
}

impl Load {
    pub(super) fn new(open: Open) -> Self {
        let mut load = Self { open, read: None };
        load.is_done();
        load
    }

    /// Whether [`wait`](Self::wait) would return at once.
    pub fn is_done(&mut self) -> bool {
        if self.read.is_none() && self.open.is_done() {
            self.read = Some(self.start_read());
        }
        self.read.as_ref().is_some_and(|read| read.as_ref().map_or(true, Read::is_done))
    }

    /// Waits for the file's bytes.
    pub fn wait(mut self) -> Result<Buffer, Error> {
        let (buffer, outcome) = self.read.take().unwrap_or_else(|| self.start_read())?.wait();
        outcome.map(|_| buffer)
    }

    fn start_read(&mut self) -> Result<Read, Error> {
        let mut file = self.open.0.open()?;
        let buffer = Buffer::new(file.len() as usize).map_err(|_| file.error(ErrorKind::OutOfMemory))?;
        Ok(file.start_read(buffer))
    }
}
