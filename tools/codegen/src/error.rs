//! Why a program, or one function of it, was refused.

use crate::llvm::Location;

/// Why a program was refused. Where a function is at fault, the message names it and its source line.
#[derive(Debug)]
pub struct Error(pub(crate) String);

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// A pass's refusal. The driver adds the function's name and looks up the line.
#[derive(Debug)]
pub(crate) struct Refusal {
    pub message: String,
    pub location: Location,
    /// The fault lies in the source of the crate that `location` is in, so the message should name it.
    pub blames_crate: bool,
}

impl Refusal {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), location: Location::NONE, blames_crate: false }
    }

    pub fn assembly(message: impl Into<String>) -> Self {
        Self { blames_crate: true, ..Self::new(message) }
    }

    /// Sets the location, unless a more exact one is already known.
    pub fn at(mut self, location: Location) -> Self {
        if self.location == Location::NONE {
            self.location = location;
        }
        self
    }
}

pub(crate) type Result<T> = std::result::Result<T, Refusal>;

macro_rules! refuse {
    ($($format:tt)*) => {
        return Err($crate::error::Refusal::new(format!($($format)*)))
    };
}
pub(crate) use refuse;
