//! The crate's one error type.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

/// The result of anything in this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// A failure, described for the user: the file, the cause and the likely cure.
#[derive(Debug)]
pub struct Error {
    message: String,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into() }
    }

    pub(crate) fn at(path: &Path, cause: impl Display) -> Self {
        Self::new(format!("{}: {cause}", path.display()))
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Adds the file's name to an I/O error.
pub(crate) trait IoContext<T> {
    fn reading(self, path: &Path) -> Result<T>;
    fn writing(self, path: &Path) -> Result<T>;
}

impl<T> IoContext<T> for io::Result<T> {
    fn reading(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::new(format!("cannot read {}: {cause}", path.display())))
    }

    fn writing(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::new(format!("cannot write {}: {cause}", path.display())))
    }
}
