//! How a request ends.

use alloc::string::String;
use core::fmt;

/// How a save, a load or a search ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// The game is on the card.
    Saved,
    /// The sections are those from the card, and the after-load hooks have run.
    Loaded,
    /// There is a save that can be loaded, with this description.
    Found(String),
    /// Nothing in the game has changed. After a failed write, the card has the old save or the new one.
    Failed(Problem),
}

/// Why a request failed. It displays as English for the player, with the cure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Problem {
    /// No card is plugged in.
    NoCard,
    /// No card has the file.
    NoSave,
    /// There is no room. An old save keeps its blocks until the new one is whole.
    Full {
        /// The blocks that the save takes.
        needed: usize,
        /// The blocks that are free.
        free: usize,
    },
    /// The card has no file system.
    Unformatted,
    /// The card was pulled out.
    Removed,
    /// The file fails its checks, or the game cannot read one of its sections.
    Damaged,
    /// A later version of the game or the engine wrote it.
    Newer,
    /// The game has not called [`with_saves`](crate::Engine::with_saves).
    NotEnabled,
    /// The card failed in another way.
    Card(dc_maple::Error),
}

impl From<dc_maple::Error> for Problem {
    fn from(error: dc_maple::Error) -> Self {
        match error {
            dc_maple::Error::Removed => Self::Removed,
            dc_maple::Error::Unformatted => Self::Unformatted,
            dc_maple::Error::NotFound => Self::NoSave,
            dc_maple::Error::Damaged => Self::Damaged,
            dc_maple::Error::Full { needed, free } => Self::Full { needed, free },
            other => Self::Card(other),
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoCard => "There is no memory card. Put one in a controller.",
            Self::NoSave => "There is no saved game on the memory card.",
            Self::Full { needed, free } => {
                return write!(f, "The memory card is full. Saving needs {needed} free blocks, and it has {free}.");
            }
            Self::Unformatted => "The memory card is not formatted. Format it in the console's menu.",
            Self::Removed => "The memory card was removed. Put it back and try again.",
            Self::Damaged => "The saved game is damaged. Delete it in the console's menu, or save over it.",
            Self::Newer => "The saved game is from a newer version of this game.",
            Self::NotEnabled => "The game has not called `Engine::with_saves`.",
            Self::Card(error) => return write!(f, "Sorry, {error}."),
        })
    }
}

impl core::error::Error for Problem {}
