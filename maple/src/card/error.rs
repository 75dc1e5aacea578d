//! Why a card could not do what it was asked.

use core::fmt;

/// Why an operation on a VMU failed. Whatever the cause, every other file is whole, and this one is old or new.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The card was pulled out, or swapped for another.
    Removed,
    /// The card is there, and stays silent or busy.
    NoAnswer,
    /// The card reports that it cannot read or write a block.
    Faulty,
    /// An earlier operation on this card has not finished.
    Busy,
    /// The device lacks the function, as most third-party cards lack a clock.
    Unsupported,
    /// The card has no file system.
    Unformatted,
    /// The card's root, or a file's chain of blocks, makes no sense.
    Damaged,
    /// There is no file of that name.
    NotFound,
    /// A new file's name must be 1 to 12 printable ASCII characters.
    BadName,
    /// There are too few free blocks. A file that is being replaced keeps its own until the new one is complete.
    Full {
        /// The free blocks that it takes.
        needed: usize,
        /// The free blocks that there are.
        free: usize,
    },
    /// The directory has no room for another file.
    DirectoryFull,
    /// The card has a minigame of another name, and can hold only one.
    MinigameExists,
    /// No card can hold it: a minigame may have 128 blocks, and a data file 241.
    TooLarge,
    /// The heap has no room for the file.
    OutOfMemory,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Removed => "the memory card was removed; put it back and try again",
            Self::NoAnswer => "the memory card does not answer; push it in again",
            Self::Faulty => "the memory card cannot read or write a block; try another card",
            Self::Busy => "the memory card is still busy with an earlier operation",
            Self::Unsupported => "this memory card lacks that function",
            Self::Unformatted => "the memory card is not formatted",
            Self::Damaged => "the memory card's file system is damaged; delete the file, or format the card",
            Self::NotFound => "the memory card has no such file",
            Self::BadName => "a file's name on a memory card is 1 to 12 printable ASCII characters",
            Self::Full { needed, free } => {
                return write!(f, "the memory card has {free} free blocks, and {needed} are needed; delete a file");
            }
            Self::DirectoryFull => "the memory card has too many files; delete one",
            Self::MinigameExists => "the memory card already has a minigame; delete it first",
            Self::TooLarge => "a memory card holds a minigame of at most 128 blocks, or a file of at most 241",
            Self::OutOfMemory => "the heap has no room for the memory card's file",
        })
    }
}

impl core::error::Error for Error {}
