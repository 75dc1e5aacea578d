//! What can go wrong with a drive, a disc or a path.

use alloc::boxed::Box;
use core::fmt;

use dc_hal::time::TimedOut;

/// The cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The lid is open, or the drive is empty.
    NoDisc,
    /// The lid has been opened since the disc was mounted.
    DiscChanged,
    /// A sector could not be read in three tries.
    Unreadable,
    /// The drive did not answer in time, or not as it should.
    DriveFault,
    /// The drive refused a command, as it does for a sector past the end of the disc.
    Refused {
        /// The sense key.
        key: u8,
        /// The additional sense code.
        code: u8,
    },
    /// The disc has no data track, or no ISO 9660 volume in it.
    NoFileSystem,
    /// A directory makes no sense.
    Damaged,
    /// The file is interleaved or in several extents.
    Unsupported,
    /// Nothing has that name.
    NotFound,
    /// A file was named where a folder is needed.
    NotAFolder,
    /// A folder was named where a file is needed.
    NotAFile,
    /// The file ended before the buffer was full.
    UnexpectedEnd,
    /// A seek would go before the start of the file, or overflow.
    InvalidSeek,
    /// The heap has no room for the file, or for the driver's buffers.
    OutOfMemory,
    /// The disc has fewer audio tracks than that.
    NoSuchSong,
    /// No song is paused: it has ended, or a read has taken the pickup away.
    NotPaused,
    /// What stands in for the drive does not offer this, as dcload offers no CD audio.
    NotOffered,
}

impl ErrorKind {
    /// The meaning of a sense key and its additional code.
    pub(crate) fn from_sense(key: u8, code: u8) -> Self {
        match key {
            2 => Self::NoDisc,
            1 | 3 => Self::Unreadable,
            6 => Self::DiscChanged,
            _ => Self::Refused { key, code },
        }
    }
}

impl fmt::Display for ErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoDisc => "there is no disc: insert one and close the lid (an ELF that runs on its own has none)",
            Self::DiscChanged => "the disc was changed: call `remount`, and `reopen` for each open file",
            Self::Unreadable => "the disc cannot be read: clean it, or burn it again at a lower speed",
            Self::DriveFault => "the drive does not answer",
            Self::Refused { key, code } => {
                return write!(f, "the drive refused the request (sense key {key}, code {code:#04x})");
            }
            Self::NoFileSystem => "the disc has no ISO 9660 file system",
            Self::Damaged => "the disc's file system is damaged: build the image again",
            Self::Unsupported => "the file is interleaved or in several extents: build the disc with `cargo dc`",
            Self::NotFound => "not on the disc: check the name against what `read_dir` lists",
            Self::NotAFolder => "a file is used as a folder",
            Self::NotAFile => "this is a folder: use `read_dir`",
            Self::UnexpectedEnd => "the file is shorter than expected",
            Self::InvalidSeek => "the position would be negative or too large",
            Self::OutOfMemory => "the file does not fit in the heap: open it and read it in pieces",
            Self::NoSuchSong => "the disc has no such audio track: add it to `audio` in the manifest, and count from 1",
            Self::NotPaused => "no song is paused: play it again",
            Self::NotOffered => "the loader that stands in for the drive does not offer this",
        })
    }
}

/// A failure, with the path that it concerns.
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    path: Option<Box<str>>,
}

impl Error {
    /// The cause.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The file or folder that was being read, if any.
    pub fn path(&self) -> Option<&str> {
        self.path.as_deref()
    }

    pub(crate) fn at(self, path: &str) -> Self {
        Self { path: Some(path.into()), ..self }
    }
}

impl From<ErrorKind> for Error {
    fn from(kind: ErrorKind) -> Self {
        Self { kind, path: None }
    }
}

impl From<TimedOut> for ErrorKind {
    fn from(_: TimedOut) -> Self {
        Self::DriveFault
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(path) = &self.path {
            write!(f, "{path}: ")?;
        }
        self.kind.fmt(f)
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
            ErrorKind::Damaged => embedded_io::ErrorKind::InvalidData,
            ErrorKind::Unsupported => embedded_io::ErrorKind::Unsupported,
            ErrorKind::OutOfMemory => embedded_io::ErrorKind::OutOfMemory,
            _ => embedded_io::ErrorKind::Other,
        }
    }
}
