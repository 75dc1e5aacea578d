//! `.pack`: many files in one, each cut into blocks that are compressed and checksummed on their own.
//!
//! A pack starts with its directory, which a reader keeps in memory. [`Directory::size`] says how much to read,
//! [`Directory::parse`] checks it, and [`Builder`] writes one. Decompressing a [`Block`] is left to the caller.

use alloc::vec::Vec;
use core::cmp::Ordering;
use core::ops::{Deref, Range};

use bytemuck::{Pod, Zeroable};
use xxhash_rust::xxh32::xxh32;

use crate::{Error, error::require, signature::Signature};

/// The extension of packs.
pub const EXTENSION: &str = "pack";
/// The pack that holds a game's assets.
pub const MAIN_PACK: &str = "resources.pack";
/// The pack that holds its sounds, if it keeps them apart.
pub const SOUND_PACK: &str = "sounds.pack";
/// The bytes of a file in each block but its last.
pub const BLOCK_SIZE: usize = 32 << 10;
/// Every block starts at a multiple of this, as DMA needs.
pub const ALIGNMENT: usize = 32;
/// The bytes that [`Directory::size`] needs.
pub const HEADER_LEN: usize = size_of::<Header>();

const SIGNATURE: Signature = Signature::new(*b"DCPK", 1);
/// The directory stays in the console's memory.
const MAX_DIRECTORY_SIZE: u64 = 4 << 20;
const TOO_LARGE: &str = "a pack's directory must fit in 4 MiB";
/// The signature and the checksum come before what the checksum covers.
const CHECKED_FROM: usize = size_of::<Signature>() + size_of::<u32>();

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Header {
    signature: Signature,
    checksum: u32,
    data_version: u32,
    codec: u32,
    entries: u32,
    blocks: u32,
    names_len: u32,
}

impl Header {
    fn directory_size(&self) -> Result<usize, Error> {
        directory_size(self.entries.into(), self.blocks.into(), self.names_len.into())
    }
}

/// The bytes that a directory takes, given its numbers of entries, of blocks, and of bytes in all the names.
#[doc(hidden)]
pub fn directory_size(entries: u64, blocks: u64, names_len: u64) -> Result<usize, Error> {
    let tables = entries * size_of::<Entry>() as u64 + blocks * size_of::<Block>() as u64;
    let size = HEADER_LEN as u64 + tables + names_len;
    require(size <= MAX_DIRECTORY_SIZE, TOO_LARGE).map(|()| size as usize)
}

/// How a pack's blocks are compressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Codec {
    /// They are not.
    None = 0,
    /// Each is one LZ4 block.
    Lz4 = 1,
    /// Each is one Zstandard frame.
    Zstandard = 2,
}

/// One file in a pack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Entry {
    name_start: u32,
    name_len: u32,
    size: u32,
    first_block: u32,
    fingerprint: [u8; 8],
}

impl Entry {
    /// The file's length in bytes.
    pub fn size(&self) -> u32 {
        self.size
    }

    /// A number that entries share when they share their blocks. The packer uses it to avoid compressing twice.
    pub fn fingerprint(&self) -> u64 {
        u64::from_le_bytes(self.fingerprint)
    }

    fn block_count(&self) -> u32 {
        self.size.div_ceil(BLOCK_SIZE as u32)
    }
}

/// Where one block of a file is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Block {
    /// From the start of the pack.
    pub offset: u32,
    /// Its length in the pack. It is compressed if this is less than its length in the file.
    pub stored_len: u32,
    checksum: u32,
}

impl Block {
    /// Describes `stored`, which is at `offset` in the pack.
    pub fn new(offset: u32, stored: &[u8]) -> Self {
        Self { offset, stored_len: stored.len() as u32, checksum: xxh32(stored, 0) }
    }

    /// Checks the bytes that were read for this block. Do so before decompressing them.
    pub fn check(&self, stored: &[u8]) -> Result<(), Error> {
        require(Self::new(self.offset, stored) == *self, "a block does not match its checksum")
    }
}

/// A pack's checked directory, over bytes of any alignment.
#[derive(Clone, Debug)]
pub struct Directory<Bytes> {
    bytes: Bytes,
    header: Header,
    codec: Codec,
}

impl Directory<()> {
    /// The length of the directory that starts with `header`.
    pub fn size(header: &[u8]) -> Result<usize, Error> {
        SIGNATURE.read_header::<Header>(EXTENSION, header)?.directory_size()
    }
}

impl<Bytes: Deref<Target = [u8]>> Directory<Bytes> {
    /// Checks the directory at the start of a pack that is `pack_len` bytes long.
    pub fn parse(bytes: Bytes, pack_len: u64) -> Result<Self, Error> {
        let header: Header = SIGNATURE.read_header(EXTENSION, &bytes)?;
        let checked = bytes.get(CHECKED_FROM..header.directory_size()?).ok_or(Error::Truncated)?;
        require(xxh32(checked, 0) == header.checksum, "the pack's directory does not match its checksum")?;
        let codec = [Codec::None, Codec::Lz4, Codec::Zstandard].get(header.codec as usize).copied();
        let directory = Self { bytes, header, codec: codec.ok_or(Error::Invalid("unknown compression"))? };
        directory.check_entries()?;
        for block in (0..header.blocks).map(|index| directory.block_at(index)) {
            require(block.stored_len as usize <= BLOCK_SIZE, "a block is too long")?;
            if u64::from(block.offset) + u64::from(block.stored_len) > pack_len {
                return Err(Error::Truncated);
            }
        }
        Ok(directory)
    }

    fn check_entries(&self) -> Result<(), Error> {
        let (mut previous, mut names_end) = ("", 0);
        for entry in self.entries() {
            // Names that overlapped would take quadratic time to check.
            require(entry.name_start == names_end, "the names are out of place")?;
            let name = self.try_name(&entry).ok_or(Error::Invalid("a name is not UTF-8, or lies outside"))?;
            require(compare_paths(previous, name).is_lt(), "the names are empty, repeated or out of order")?;
            let blocks_end = entry.first_block.checked_add(entry.block_count());
            require(blocks_end.is_some_and(|end| end <= self.header.blocks), "a file's blocks do not exist")?;
            (previous, names_end) = (name, names_end + entry.name_len);
        }
        Ok(())
    }

    /// The number that the game's author gave this pack's contents.
    pub fn data_version(&self) -> u32 {
        self.header.data_version
    }

    /// How its blocks are compressed.
    pub fn codec(&self) -> Codec {
        self.codec
    }

    /// Its files, in order of name.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = Entry> {
        self.entry_table().iter().map(|bytes| bytemuck::pod_read_unaligned(bytes))
    }

    /// Looks up a path, in any ASCII letter case and with either kind of slash.
    pub fn find(&self, path: &str) -> Option<Entry> {
        let (table, read) = (self.entry_table(), |bytes: &[u8]| bytemuck::pod_read_unaligned::<Entry>(bytes));
        let index = table.binary_search_by(|bytes| compare_paths(self.name(&read(bytes)), path)).ok()?;
        Some(read(&table[index]))
    }

    /// An entry's path.
    pub fn name(&self, entry: &Entry) -> &str {
        self.try_name(entry).unwrap_or_default()
    }

    /// The block that holds an entry's bytes from `index * BLOCK_SIZE` on.
    pub fn block(&self, entry: &Entry, index: u32) -> Option<Block> {
        let at = entry.first_block.checked_add(index)?;
        (index < entry.block_count() && at < self.header.blocks).then(|| self.block_at(at))
    }

    fn entry_table(&self) -> &[[u8; size_of::<Entry>()]] {
        self.bytes[HEADER_LEN..self.blocks_start()].as_chunks().0
    }

    fn blocks_start(&self) -> usize {
        HEADER_LEN + self.header.entries as usize * size_of::<Entry>()
    }

    fn block_at(&self, index: u32) -> Block {
        let start = self.blocks_start() + index as usize * size_of::<Block>();
        bytemuck::pod_read_unaligned(&self.bytes[start..][..size_of::<Block>()])
    }

    fn try_name(&self, entry: &Entry) -> Option<&str> {
        let start = self.blocks_start() + self.header.blocks as usize * size_of::<Block>();
        let names = &self.bytes[start..][..self.header.names_len as usize];
        str::from_utf8(names.get(entry.name_start as usize..)?.get(..entry.name_len as usize)?).ok()
    }
}

/// The order of a pack's entries: by bytes, with ASCII capitals as small letters and `\` as `/`.
pub fn compare_paths(a: &str, b: &str) -> Ordering {
    let fold = |byte: u8| if byte == b'\\' { b'/' } else { byte.to_ascii_lowercase() };
    a.bytes().map(fold).cmp(b.bytes().map(fold))
}

/// Writes a directory.
#[derive(Debug, Default)]
pub struct Builder {
    entries: Vec<Entry>,
    blocks: Vec<Block>,
    names: Vec<u8>,
}

impl Builder {
    /// Adds a file's blocks, and gives their numbers for [`add_entry`](Self::add_entry).
    pub fn add_blocks(&mut self, blocks: &[Block]) -> Range<u32> {
        let first = self.blocks.len() as u32;
        self.blocks.extend(blocks);
        first..self.blocks.len() as u32
    }

    /// Adds a file. Files come in the order of [`compare_paths`], and identical ones may share their blocks.
    pub fn add_entry(&mut self, name: &str, size: u32, blocks: Range<u32>, fingerprint: u64) {
        let (name_start, name_len) = (self.names.len() as u32, name.len() as u32);
        let fingerprint = fingerprint.to_le_bytes();
        self.entries.push(Entry { name_start, name_len, size, first_block: blocks.start, fingerprint });
        self.names.extend(name.as_bytes());
    }

    /// The directory's bytes, if they make a valid one.
    pub fn finish(self, codec: Codec, data_version: u32) -> Result<Vec<u8>, Error> {
        let [entries, blocks, names_len] = [self.entries.len(), self.blocks.len(), self.names.len()].map(|n| n as u32);
        let header =
            Header { signature: SIGNATURE, checksum: 0, data_version, codec: codec as u32, entries, blocks, names_len };
        let tables = [bytemuck::cast_slice(&self.entries), bytemuck::cast_slice(&self.blocks)];
        let mut bytes = [bytemuck::bytes_of(&header), tables[0], tables[1], &self.names].concat();
        let checksum = xxh32(&bytes[CHECKED_FROM..], 0);
        bytes[size_of::<Signature>()..CHECKED_FROM].copy_from_slice(&checksum.to_le_bytes());
        Directory::parse(&bytes[..], u64::MAX)?;
        Ok(bytes)
    }
}
