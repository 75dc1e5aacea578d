//! Directory records (ECMA-119, section 9.1), with plain or Joliet names.

use crate::ErrorKind;

/// Where the name starts.
const HEADER_SIZE: usize = 33;
/// A record has room for 111 UTF-16 units, and each takes at most three bytes of UTF-8.
const LONGEST_NAME: usize = 333;
/// The drive's addresses have 24 bits.
const SECTOR_LIMIT: u32 = 1 << 24;

const FOLDER: u8 = 1 << 1;
const ASSOCIATED: u8 = 1 << 2;
const CONTINUED: u8 = 1 << 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Names {
    Plain,
    Joliet,
}

/// The entries in one sector of a folder.
pub struct Records {
    pub names: Names,
    pub offset: usize,
}

impl Records {
    pub fn next(&mut self, sector: &[u8]) -> Result<Option<DirEntry>, ErrorKind> {
        // A record never crosses into the next sector: zeros fill the gap.
        while let Some(rest @ [length @ 1..=u8::MAX, ..]) = sector.get(self.offset..) {
            self.offset += usize::from(*length);
            let entry = DirEntry::parse(rest, self.names)?;
            if !entry.is_associated() {
                return Ok(Some(entry));
            }
        }
        Ok(None)
    }
}

/// Where a file or folder is on the disc.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub start: u32,
    pub length: u32,
}

/// A file or folder, as [`FileSystem::read_dir`](crate::FileSystem::read_dir) lists it.
#[derive(Clone, Debug)]
pub struct DirEntry {
    name: heapless::String<LONGEST_NAME>,
    pub(super) extent: Extent,
    flags: u8,
    is_interleaved: bool,
}

impl DirEntry {
    /// `bytes` starts with the record, and may go on past it.
    pub(super) fn parse(bytes: &[u8], names: Names) -> Result<Self, ErrorKind> {
        let record = bytes.first().and_then(|&length| bytes.get(..length.into())).ok_or(ErrorKind::Damaged)?;
        let (header, rest) = record.split_first_chunk::<HEADER_SIZE>().ok_or(ErrorKind::Damaged)?;
        let identifier = rest.get(..header[32].into()).ok_or(ErrorKind::Damaged)?;
        let word = |at: usize| u32::from_le_bytes([header[at], header[at + 1], header[at + 2], header[at + 3]]);
        if word(2) >= SECTOR_LIMIT {
            return Err(ErrorKind::Damaged);
        }
        // Extended attributes come before the data.
        let extent = Extent { start: word(2) + u32::from(header[1]), length: word(10) };
        let mut entry =
            Self { name: decode(identifier, names), extent, flags: header[25], is_interleaved: header[26] != 0 };
        if !entry.is_dir() {
            entry.name.truncate(without_version(&entry.name, names).len());
        }
        Ok(entry)
    }

    /// The name, without ISO 9660's `;1`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether this is a folder.
    pub fn is_dir(&self) -> bool {
        self.flags & FOLDER != 0
    }

    /// The length in bytes.
    pub fn len(&self) -> u64 {
        self.extent.length.into()
    }

    /// Whether the length is zero.
    pub fn is_empty(&self) -> bool {
        self.extent.length == 0
    }

    /// A Macintosh resource fork, which has the name of the file that it goes with.
    fn is_associated(&self) -> bool {
        self.flags & ASSOCIATED != 0
    }

    pub(super) fn is_contiguous(&self) -> bool {
        self.flags & CONTINUED == 0 && !self.is_interleaved
    }
}

fn decode(identifier: &[u8], names: Names) -> heapless::String<LONGEST_NAME> {
    match (identifier, names) {
        ([0], _) => ".".chars().collect(),
        ([1], _) => "..".chars().collect(),
        (_, Names::Plain) => identifier.iter().map(|&byte| if byte.is_ascii() { byte.into() } else { '_' }).collect(),
        (_, Names::Joliet) => {
            let units = identifier.as_chunks().0.iter().copied().map(u16::from_be_bytes);
            char::decode_utf16(units).map(|character| character.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
        }
    }
}

fn without_version(name: &str, names: Names) -> &str {
    let name = match name.rsplit_once(';') {
        Some((stem, version)) if !version.is_empty() && version.bytes().all(|byte| byte.is_ascii_digit()) => stem,
        _ => name,
    };
    // A plain name has a dot even if it has no extension.
    name.strip_suffix('.').filter(|_| names == Names::Plain).unwrap_or(name)
}
