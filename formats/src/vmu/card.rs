//! The blocks that make a card's file system: the root, the FAT and the directory.

use core::fmt::{self, Write};

use super::{BLOCK_BYTES, Timestamp, half, set_half, unpadded};

/// One block's bytes.
pub type Block = [u8; BLOCK_BYTES];

/// How many blocks a card has.
pub const BLOCKS: usize = 256;
/// The block that says where the rest is.
pub const ROOT: u8 = 255;
/// The size of a directory entry.
pub const ENTRY_BYTES: usize = 32;

const FORMATTED: [u8; 16] = [0x55; 16];
const NAME_BYTES: usize = 12;

/// Where a card keeps its parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Geometry {
    /// The block of the FAT.
    pub fat: u8,
    /// The first block of the directory, which runs downwards.
    pub directory: u8,
    /// How long the directory is.
    pub directory_blocks: u8,
    /// Files use the blocks below this one.
    pub user_blocks: u8,
}

impl Geometry {
    /// What the console's own menu makes.
    pub const STANDARD: Self = Self { fat: 254, directory: 253, directory_blocks: 13, user_blocks: 200 };

    /// Whether `root` has the mark of a formatted card.
    pub fn is_formatted(root: &Block) -> bool {
        root.starts_with(&FORMATTED)
    }

    /// What a formatted card's root says, unless its parts overlap or lie outside the card.
    pub fn parse(root: &Block) -> Option<Self> {
        let field = |offset| u8::try_from(half(root, offset)).ok();
        let (fat, directory, directory_blocks, user_blocks) = (field(0x46)?, field(0x4A)?, field(0x4C)?, field(0x50)?);
        let lowest = directory.checked_sub(directory_blocks.checked_sub(1)?)?;
        (field(0x48)? == 1 && user_blocks <= lowest && directory < fat && fat < ROOT).then_some(Self {
            fat,
            directory,
            directory_blocks,
            user_blocks,
        })
    }

    /// The directory's blocks, in order.
    pub fn directory(self) -> impl Iterator<Item = u8> {
        (0..self.directory_blocks).map(move |index| self.directory - index)
    }

    /// The root block of a card that is formatted at `time`.
    pub fn root(self, time: Timestamp) -> Block {
        let mut root = [0; BLOCK_BYTES];
        root[..16].copy_from_slice(&FORMATTED);
        root[0x30..0x38].copy_from_slice(&time.to_bcd());
        let Self { fat, directory, directory_blocks, user_blocks } = self;
        // After the user's blocks come the count of hidden ones, and where a minigame starts and how long it may be.
        let fields = [ROOT, 0, ROOT, fat, 1, directory, directory_blocks, 0, user_blocks, 31, 0, 128];
        for (index, field) in fields.into_iter().enumerate() {
            root[0x40 + 2 * index] = field;
        }
        root
    }

    /// The FAT of a card that has no files.
    pub fn empty_fat(self) -> Fat {
        let mut fat = Fat([0; BLOCK_BYTES]);
        (0..ROOT).for_each(|block| fat.set(block, Link::Free));
        self.directory().for_each(|block| fat.set(block, Link::Next(block.wrapping_sub(1))));
        self.directory().last().into_iter().chain([self.fat, ROOT]).for_each(|block| fat.set(block, Link::End));
        fat
    }
}

/// What the FAT says of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    /// No file has it.
    Free,
    /// Its file goes on at this block.
    Next(u8),
    /// Its file ends with it.
    End,
    /// It is marked as faulty, or with nonsense.
    Unusable,
}

/// The file allocation table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fat(pub Block);

impl Fat {
    /// What follows `block`.
    pub fn get(&self, block: u8) -> Link {
        match half(&self.0, 2 * usize::from(block)) {
            0xFFFC => Link::Free,
            0xFFFA => Link::End,
            next => u8::try_from(next).map_or(Link::Unusable, Link::Next),
        }
    }

    /// Says what follows `block`.
    pub fn set(&mut self, block: u8, link: Link) {
        let value = match link {
            Link::Free => 0xFFFC,
            Link::End => 0xFFFA,
            Link::Unusable => 0xFFFF,
            Link::Next(next) => next.into(),
        };
        set_half(&mut self.0, 2 * usize::from(block), value);
    }
}

/// A file's name: up to 12 bytes. It displays with `?` for any that is not printable ASCII.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct FileName([u8; NAME_BYTES]);

impl FileName {
    /// `name`, if it is 1 to 12 printable ASCII characters, of which the last is not a space.
    pub fn new(name: &[u8]) -> Option<Self> {
        let mut padded = [0; NAME_BYTES];
        padded.get_mut(..name.len())?.copy_from_slice(name);
        (*name.last()? != b' ' && name.iter().all(|byte| matches!(byte, b' '..=b'~'))).then_some(Self(padded))
    }
}

impl AsRef<[u8]> for FileName {
    fn as_ref(&self) -> &[u8] {
        unpadded(&self.0)
    }
}

impl fmt::Display for FileName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = self.0.map(|byte| if matches!(byte, b' '..=b'~') { byte } else { b'?' });
        f.pad(str::from_utf8(&shown[..self.as_ref().len()]).map_err(|_| fmt::Error)?)
    }
}

impl fmt::Debug for FileName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{self}")?;
        f.write_char('"')
    }
}

/// What a file is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// A save, or anything else that only the console reads.
    Data,
    /// A program for the VMU itself. It lies in one piece from block 0.
    Minigame,
}

/// A file, as the directory lists it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Its name.
    pub name: FileName,
    /// What it is for.
    pub kind: FileKind,
    /// Whether the console's menu refuses to copy it.
    pub is_copy_protected: bool,
    /// When it was written.
    pub modified: Timestamp,
    /// Its length.
    pub blocks: u16,
    /// Where its chain starts.
    pub first_block: u16,
    /// Which of its blocks has the header that the menu shows.
    pub header_block: u16,
}

impl Entry {
    /// The file that `bytes` list, unless the place is vacant.
    pub fn parse(bytes: &[u8; ENTRY_BYTES]) -> Option<Self> {
        (bytes[0] != 0).then(|| Self {
            name: FileName(core::array::from_fn(|index| bytes[4 + index])),
            kind: if bytes[0] == 0xCC { FileKind::Minigame } else { FileKind::Data },
            is_copy_protected: bytes[1] != 0,
            modified: Timestamp::from_bcd(&bytes[16..24]),
            blocks: half(bytes, 24),
            first_block: half(bytes, 2),
            header_block: half(bytes, 26),
        })
    }

    /// The entry as the directory holds it.
    pub fn to_bytes(&self) -> [u8; ENTRY_BYTES] {
        let mut bytes = [0; ENTRY_BYTES];
        bytes[0] = if self.kind == FileKind::Minigame { 0xCC } else { 0x33 };
        bytes[1] = if self.is_copy_protected { 0xFF } else { 0 };
        Self::set_first_block(&mut bytes, self.first_block);
        bytes[4..16].copy_from_slice(&self.name.0);
        bytes[16..24].copy_from_slice(&self.modified.to_bcd());
        set_half(&mut bytes, 24, self.blocks);
        set_half(&mut bytes, 26, self.header_block);
        bytes
    }

    /// Changes where a file starts, and leaves the rest as its writer had it.
    pub fn set_first_block(bytes: &mut [u8; ENTRY_BYTES], block: u16) {
        set_half(bytes, 2, block);
    }
}
