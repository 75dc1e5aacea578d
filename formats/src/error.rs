//! Why data was refused.

use core::fmt;

/// Why data cannot be read or written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The file does not start with the signature of the format named here.
    WrongFormat(&'static str),
    /// The file has a version that this crate does not read.
    UnknownVersion(u16),
    /// The file ends before the data that it describes.
    Truncated,
    /// The bytes do not start at a multiple of four in memory.
    Misaligned,
    /// The data breaks the rule given here.
    Invalid(&'static str),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::WrongFormat(expected) => {
                write!(f, "not a {expected} file; put the source in assets/ to have it converted")
            }
            Self::UnknownVersion(version) => {
                write!(f, "format version {version} is unknown here; use the same release of cargo-dc and dc-formats")
            }
            Self::Truncated => f.write_str("the file is cut short; convert it again"),
            Self::Misaligned => {
                f.write_str("the bytes are not aligned in memory; read the file into a dc_formats::Buffer")
            }
            Self::Invalid(rule) => write!(f, "invalid data: {rule}"),
        }
    }
}

impl core::error::Error for Error {}

pub(crate) fn require(holds: bool, rule: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Invalid(rule)) }
}
