//! Failures, each tied to a file.

use std::path::{Path, PathBuf};
use std::{fmt, io};

/// The result of anything that reads assets.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a conversion failed. It displays as `FILE: cause` or `FILE:LINE: cause`, followed by the likely cure.
#[derive(Clone, Debug)]
pub struct Error {
    path: PathBuf,
    line: Option<usize>,
    message: String,
}

impl Error {
    /// A fault in a file as a whole.
    pub fn new(path: &Path, message: impl fmt::Display) -> Self {
        Self { path: path.to_owned(), line: None, message: message.to_string() }
    }

    /// A fault at a line, counted from one.
    pub fn at_line(path: &Path, line: usize, message: impl fmt::Display) -> Self {
        Self { line: Some(line), ..Self::new(path, message) }
    }

    /// For `map_err`: `action` completes "cannot".
    pub fn io(path: &Path, action: &'static str) -> impl Fn(io::Error) -> Self {
        move |cause| Self::new(path, format_args!("cannot {action}: {cause}"))
    }

    /// The file or folder at fault.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.path.display())?;
        if let Some(line) = self.line {
            write!(f, ":{line}")?;
        }
        write!(f, ": {}", self.message)
    }
}

impl std::error::Error for Error {}
