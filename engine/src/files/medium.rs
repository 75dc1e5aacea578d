//! A loose file or a pack, on the disc or on the host.

use alloc::boxed::Box;

use super::{Buffer, ErrorKind, SeekFrom};

/// Files that are not on the disc: those of the computer that loaded the program, or of a test.
pub trait Host {
    /// Opens a file, or fails with [`ErrorKind::NotFound`]. The path has `/` between its parts.
    fn open(&self, path: &str) -> Result<Box<dyn Contents>, ErrorKind>;
}

/// An open file of a [`Host`].
pub trait Contents {
    /// Its length in bytes.
    fn size(&self) -> u32;

    /// Fills `buffer` from `offset` on, or fails.
    fn read_at(&mut self, offset: u32, buffer: &mut [u8]) -> Result<(), ErrorKind>;
}

pub(super) enum Medium {
    Disc(dc_gdrom::File),
    Host(Box<dyn Contents>),
}

impl Medium {
    /// The disc's file if there is one, and otherwise the host's.
    pub fn choose(
        on_disc: Option<Result<dc_gdrom::File, dc_gdrom::Error>>,
        host: Option<&dyn Host>,
        path: &str,
    ) -> Result<Self, ErrorKind> {
        match (on_disc.map_or(Err(ErrorKind::NotFound), |file| file.map_err(ErrorKind::from)), host) {
            (Err(ErrorKind::NotFound), Some(host)) => host.open(path).map(Self::Host),
            (result, _) => result.map(Self::Disc),
        }
    }

    pub fn size(&self) -> u32 {
        match self {
            Self::Disc(file) => file.len() as u32,
            Self::Host(contents) => contents.size(),
        }
    }

    /// Starts to fill `buffer`. The host does so at once.
    pub fn start_read(&mut self, offset: u32, mut buffer: Buffer, is_urgent: bool) -> Transfer {
        match self {
            Self::Disc(file) => match file.seek(SeekFrom::Start(offset.into())) {
                Ok(_) => {
                    file.set_urgent(is_urgent);
                    Transfer::Running(file.start_read(buffer))
                }
                Err(error) => Transfer::Done(buffer, Err(error.into())),
            },
            Self::Host(contents) => {
                let outcome = contents.read_at(offset, &mut buffer);
                Transfer::Done(buffer, outcome)
            }
        }
    }

    /// Finds the file again, if the disc has been mounted anew.
    pub fn reopen(&mut self) -> bool {
        if let Self::Disc(file) = self { file.reopen().is_ok() } else { false }
    }
}

pub(super) enum Transfer {
    Running(dc_gdrom::Read),
    Done(Buffer, Result<(), ErrorKind>),
}

impl Transfer {
    pub fn is_done(&self) -> bool {
        if let Self::Running(read) = self { read.is_done() } else { true }
    }

    pub fn wait(self) -> (Buffer, Result<(), ErrorKind>) {
        match self {
            Self::Done(buffer, outcome) => (buffer, outcome),
            Self::Running(read) => match read.wait() {
                (buffer, Ok(count)) if count == buffer.len() => (buffer, Ok(())),
                (buffer, Ok(_)) => (buffer, Err(ErrorKind::UnexpectedEnd)),
                (buffer, Err(error)) => (buffer, Err(error.into())),
            },
        }
    }
}

pub(super) fn allocate(len: usize) -> Result<Buffer, ErrorKind> {
    Buffer::new(len).map_err(|_| ErrorKind::OutOfMemory(len))
}
