//! What can go wrong, and with what.

use alloc::boxed::Box;
use alloc::format;
use alloc::rc::Rc;
use alloc::string::ToString;
use core::fmt;

use dc_formats::scene::PropertyError;

use crate::files;

/// The cause of an [`Error`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file could not be read.
    File(files::ErrorKind),
    /// A file is damaged, or of the wrong kind.
    Format(dc_formats::Error),
    /// The graphics driver failed, perhaps for lack of video memory.
    Graphics(dc_pvr::Error),
    /// The sound driver failed, perhaps for lack of sound memory.
    Sound(dc_aica::Error),
    /// A scene does not give a behaviour or a component what it needs.
    Property(PropertyError),
    /// The heap has no room for this many bytes.
    OutOfMemory(usize),
    /// The game asked for something that cannot be done, for the reason given here.
    Invalid(&'static str),
    /// Anything else.
    Other(Box<str>),
}

impl fmt::Display for ErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(cause) => cause.fmt(f),
            Self::Format(cause) => cause.fmt(f),
            Self::Graphics(cause) => cause.fmt(f),
            Self::Sound(cause) => cause.fmt(f),
            Self::Property(cause) => cause.fmt(f),
            Self::OutOfMemory(wanted) => {
                write!(f, "the heap has no room for {wanted} bytes; use fewer or smaller assets at once")
            }
            Self::Invalid(reason) => f.write_str(reason),
            Self::Other(text) => f.write_str(text),
        }
    }
}

impl From<files::ErrorKind> for ErrorKind {
    fn from(cause: files::ErrorKind) -> Self {
        match cause {
            files::ErrorKind::OutOfMemory(wanted) => Self::OutOfMemory(wanted),
            cause => Self::File(cause),
        }
    }
}

macro_rules! causes {
    ($($variant:ident($type:ty)),*) => {$(
        impl From<$type> for ErrorKind {
            fn from(cause: $type) -> Self {
                Self::$variant(cause)
            }
        }
    )*};
}

causes!(
    Format(dc_formats::Error),
    Graphics(dc_pvr::Error),
    Sound(dc_aica::Error),
    Property(PropertyError),
    Invalid(&'static str)
);

/// A failure, with the asset or other thing that it concerns. It prints as `SUBJECT: CAUSE`.
// One word, so that a `Result` comes back in a register.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Rc<Details>);

#[derive(PartialEq, Eq)]
struct Details {
    subject: Box<str>,
    kind: ErrorKind,
}

impl Error {
    /// Blames `subject`, which is an asset's path or the name of some other thing.
    pub fn new(subject: &str, kind: impl Into<ErrorKind>) -> Self {
        Self::from_parts(subject, kind.into())
    }

    /// The same for a cause that has no [`ErrorKind`] of its own.
    pub fn other(subject: &str, cause: impl fmt::Display) -> Self {
        Self::from_parts(subject, ErrorKind::Other(cause.to_string().into()))
    }

    #[cold]
    #[inline(never)]
    fn from_parts(subject: &str, kind: ErrorKind) -> Self {
        Self(Rc::new(Details { subject: subject.into(), kind }))
    }

    /// Puts `outer`, such as the scene that was loading, before the subject.
    #[must_use]
    #[cold]
    pub fn within(self, outer: &str) -> Self {
        match self.subject() {
            _ if outer.is_empty() => self,
            inner if inner == outer => self,
            "" => Self::from_parts(outer, self.kind().clone()),
            inner => Self::from_parts(&format!("{outer}: {inner}"), self.kind().clone()),
        }
    }

    /// The cause.
    pub fn kind(&self) -> &ErrorKind {
        &self.0.kind
    }

    /// What it concerns. This is empty where the cause says that itself.
    pub fn subject(&self) -> &str {
        &self.0.subject
    }
}

impl From<files::Error> for Error {
    fn from(error: files::Error) -> Self {
        Self::new(error.path(), error.kind())
    }
}

impl From<dc_pvr::Error> for Error {
    fn from(cause: dc_pvr::Error) -> Self {
        Self::new("graphics", cause)
    }
}

impl From<dc_aica::Error> for Error {
    fn from(cause: dc_aica::Error) -> Self {
        Self::new("sound", cause)
    }
}

impl From<PropertyError> for Error {
    fn from(cause: PropertyError) -> Self {
        Self::new("", cause)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.subject().is_empty() {
            f.write_str(self.subject())?;
            f.write_str(": ")?;
        }
        self.kind().fmt(f)
    }
}

/// The same as `Display`, because this is what `unwrap` and `main` show.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl core::error::Error for Error {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_names_each_subject_once_from_the_outside_in() {
        let error = Error::new("ship.dcmodel", "it is upside down").within("dock.dcscene");
        assert_eq!(error.to_string(), "dock.dcscene: ship.dcmodel: it is upside down");
        assert_eq!(Error::new("a", "bad").within("a").within("").to_string(), "a: bad");
        assert_eq!(Error::new("", "bad").within("a").to_string(), "a: bad");
    }
}
