//! The files of the computer that runs `dc-tool`.

use alloc::boxed::Box;

use dc_hal::dcload::{Error, File};
use embedded_io::{Read, ReadExactError, Seek, SeekFrom};

use super::{Contents, ErrorKind, Host};

pub(super) struct Dcload;

impl Host for Dcload {
    fn open(&self, path: &str) -> Result<Box<dyn Contents>, ErrorKind> {
        // The host's names may be case-sensitive, so `cargo dc` also serves each file under its name in lower case.
        match File::open(path).or_else(|_| File::open(&path.to_ascii_lowercase())) {
            Ok(file) => Ok(Box::new(file)),
            Err(Error::NotFound | Error::BadPath) => Err(ErrorKind::NotFound),
            Err(_) => Err(ErrorKind::Host),
        }
    }
}

impl Contents for File {
    fn size(&self) -> u32 {
        // A file on the host is under 2 GiB.
        self.len() as u32
    }

    fn read_at(&mut self, offset: u32, buffer: &mut [u8]) -> Result<(), ErrorKind> {
        self.seek(SeekFrom::Start(offset.into())).map_err(|_| ErrorKind::Host)?;
        self.read_exact(buffer).map_err(|error| match error {
            ReadExactError::UnexpectedEof => ErrorKind::UnexpectedEnd,
            ReadExactError::Other(_) => ErrorKind::Host,
        })
    }
}
