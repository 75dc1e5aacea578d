//! Reads fields from an archive that may be too large to hold in memory.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use crate::{Error, Result};

const MAX_NAME_LEN: u64 = 4096;

pub(super) struct Input {
    pub path: PathBuf,
    pub len: u64,
    file: BufReader<File>,
}

impl Input {
    pub fn open(path: &Path) -> Result<Self> {
        let unreadable = Error::io(path, "read it");
        let file = File::open(path).map_err(&unreadable)?;
        Ok(Self { path: path.to_owned(), len: file.metadata().map_err(&unreadable)?.len(), file: BufReader::new(file) })
    }

    pub fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::new(&self.path, cause)
    }

    fn cut_short(&self) -> Error {
        self.error("the archive is cut short or damaged; copy it again")
    }

    /// Fails unless the file has these bytes.
    pub fn require(&self, offset: u64, len: u64) -> Result<()> {
        offset.checked_add(len).filter(|&end| end <= self.len).map(drop).ok_or_else(|| self.cut_short())
    }

    pub fn bytes_at(&mut self, offset: u64, len: u64) -> Result<Vec<u8>> {
        self.require(offset, len)?;
        self.file.seek(SeekFrom::Start(offset)).map_err(Error::io(&self.path, "read it"))?;
        let mut bytes = vec![0; len as usize];
        self.file.read_exact(&mut bytes).map_err(Error::io(&self.path, "read it")).map(|()| bytes)
    }

    /// The next bytes.
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut bytes = [0; N];
        self.file.read_exact(&mut bytes).map_err(|_| self.cut_short()).map(|()| bytes)
    }

    /// The next text, which ends at a zero byte.
    pub fn name(&mut self) -> Result<String> {
        let mut bytes = Vec::new();
        match (&mut self.file).take(MAX_NAME_LEN).read_until(0, &mut bytes).map(|_| bytes.pop()) {
            Ok(Some(0)) => Ok(decode_name(bytes)),
            _ => Err(self.cut_short()),
        }
    }
}

/// UTF-8, or else Latin-1.
pub(super) fn decode_name(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| error.as_bytes().iter().copied().map(char::from).collect())
}
