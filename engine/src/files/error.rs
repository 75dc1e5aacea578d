//! Why a file could not be read.

use alloc::boxed::Box;
use core::fmt;

/// The cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// No pack has it, and nor has the disc or the host.
    NotFound,
    /// The drive or the disc failed.
    Disc(dc_gdrom::ErrorKind),
    /// The host failed.
    Host,
    /// The pack is damaged, or of a version that is not known.
    Pack(dc_formats::Error),
    /// The pack has another data version than the game wants.
    Stale {
        /// The pack's.
        found: u32,
        /// The game's.
        wanted: u32,
    },
    /// The heap has no room for this many bytes.
    OutOfMemory(usize),
    /// The file ended before the buffer was full.
    UnexpectedEnd,
    /// A seek would go before the start of the file, or overflow.
    InvalidSeek,
}

impl From<dc_gdrom::Error> for ErrorKind {
    fn from(error: dc_gdrom::Error) -> Self {
        match error.kind() {
            dc_gdrom::ErrorKind::NotFound | dc_gdrom::ErrorKind::NotAFolder => Self::NotFound,
            kind => Self::Disc(kind),
        }
    }
}

impl From<dc_formats::Error> for ErrorKind {
    fn from(error: dc_formats::Error) -> Self {
        Self::Pack(error)
    }
}

impl fmt::Display for ErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotFound => f.write_str("no such file; put its source in assets/, and name it through `assets!()`"),
            Self::Disc(kind) => kind.fmt(f),
            Self::Host => f.write_str("the host cannot read it"),
            Self::Pack(error) => error.fmt(f),
            Self::Stale { found, wanted } => {
                write!(f, "its data version is {found}, and this game needs {wanted}; build the pack again")
            }
            Self::OutOfMemory(wanted) => write!(f, "the heap has no room for {wanted} bytes"),
            Self::UnexpectedEnd => f.write_str("the file is shorter than expected"),
            Self::InvalidSeek => f.write_str("the position would be negative or too large"),
        }
    }
}

/// A failure, with the path that it concerns.
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    path: Box<str>,
}

impl Error {
    pub(super) fn new(path: &str, kind: impl Into<ErrorKind>) -> Self {
        Self { kind: kind.into(), path: path.into() }
    }

    /// The cause.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The file that was being read.
    pub fn path(&self) -> &str {
        &self.path
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.path, self.kind)
    }
}

/// The same as `Display`, because this is what `unwrap` and `main` show.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl core::error::Error for Error {}

impl embedded_io::Error for Error {
    fn kind(&self) -> embedded_io::ErrorKind {
        match self.kind {
            ErrorKind::NotFound => embedded_io::ErrorKind::NotFound,
            ErrorKind::InvalidSeek => embedded_io::ErrorKind::InvalidInput,
            ErrorKind::Pack(_) => embedded_io::ErrorKind::InvalidData,
            ErrorKind::OutOfMemory(_) => embedded_io::ErrorKind::OutOfMemory,
            _ => embedded_io::ErrorKind::Other,
        }
    }
}
