//! Files on the host.

use embedded_io::{ErrorType, Read, Seek, SeekFrom};

use super::{Error, Link, Number, call, link};

const LONGEST_PATH: usize = 255;
const READ_ONLY: usize = 0;
const FROM_START: usize = 0;
const FROM_END: usize = 2;

/// A file on the host, open for reading.
///
/// A file that is opened again has whatever was saved meanwhile.
#[derive(Debug)]
pub struct File {
    descriptor: usize,
    link: Link,
    len: u32,
    position: u32,
    /// Where the host's own position is, which saves a round trip when reading on.
    host_position: Option<u32>,
}

impl File {
    /// Opens `path`, which starts from the folder that `dc-tool` runs in. Under `cargo dc`, that holds the disc's files.
    pub fn open(path: &str) -> Result<Self, Error> {
        if !(1..=LONGEST_PATH).contains(&path.len()) || path.contains('\0') {
            return Err(Error::BadPath);
        }
        let link = link().ok_or(Error::NoHost)?;
        let mut name = [0; LONGEST_PATH + 1];
        name[..path.len()].copy_from_slice(path.as_bytes());
        // SAFETY: the name ends in a zero, and is only read.
        let descriptor = unsafe { call(Number::Open, name.as_ptr().expose_provenance(), READ_ONLY, 0) };
        let descriptor = descriptor.ok_or(Error::NotFound)?;
        let mut file = Self { descriptor, link, len: 0, position: 0, host_position: None };
        // SAFETY: this call takes no address.
        file.len = unsafe { call(Number::Seek, descriptor, 0, FROM_END) }.ok_or(Error::Failed)? as u32;
        Ok(file)
    }

    /// Its size in bytes when it was opened. Reads end there.
    pub fn len(&self) -> u64 {
        self.len.into()
    }

    /// Whether it had no bytes when it was opened.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Where the next read starts.
    pub fn position(&self) -> u64 {
        self.position.into()
    }
}

impl ErrorType for File {
    type Error = Error;
}

/// One read gives at most 4 KiB over the serial port and 64 KiB over IP, so that interrupts are served in between.
impl Read for File {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Error> {
        let most = match self.link {
            Link::Serial => 4 << 10,
            Link::Ip => 64 << 10,
        };
        // dc-tool sends as many bytes as were asked for, making up those that the file lacks.
        let wanted = buffer.len().min(most).min(self.len.saturating_sub(self.position) as usize);
        if wanted == 0 {
            return Ok(0);
        }
        if self.host_position.take() != Some(self.position) {
            // SAFETY: this call takes no address.
            unsafe { call(Number::Seek, self.descriptor, self.position as usize, FROM_START) }.ok_or(Error::Failed)?;
        }
        // SAFETY: the loader writes `wanted` bytes, which fit.
        let count = unsafe { call(Number::Read, self.descriptor, buffer.as_mut_ptr().expose_provenance(), wanted) };
        let count = count.filter(|&count| count <= wanted).ok_or(Error::Failed)?;
        self.position += count as u32;
        self.host_position = Some(self.position);
        Ok(count)
    }
}

impl Seek for File {
    fn seek(&mut self, to: SeekFrom) -> Result<u64, Error> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => u64::from(self.len).checked_add_signed(offset),
            SeekFrom::Current(offset) => u64::from(self.position).checked_add_signed(offset),
        };
        self.position = position.filter(|&position| position <= i32::MAX as u64).ok_or(Error::InvalidSeek)? as u32;
        Ok(self.position.into())
    }
}

impl Drop for File {
    fn drop(&mut self) {
        // SAFETY: this call takes no address.
        unsafe { call(Number::Close, self.descriptor, 0, 0) };
    }
}
