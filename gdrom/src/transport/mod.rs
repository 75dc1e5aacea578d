//! The ways to reach a disc. Each carries out one command at a time, and never waits for the disc.

mod ata;
mod bios;
mod g1;
mod registers;
mod source;

pub use self::ata::Ata;
pub use self::bios::Bios;
pub use self::g1::{stop_dma, unlock};
pub use self::source::{SectorSource, Source};
use crate::ErrorKind;

/// The drive counts frames (FAD) from two seconds before sector 0.
pub const FIRST_FRAME: u32 = 150;
/// 99 tracks, then the first track's number, the last's, and the lead-out.
pub const TOC_SIZE: usize = 4 * 102;
pub const POSITION_SIZE: usize = 10;

const FORMAT_XA: u8 = 0x20;
const FORMAT_GDROM: u8 = 0x80;

pub type Outcome = Result<(), ErrorKind>;

/// Replies are laid out as the drive's packets give them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    /// Succeeds once the disc can be read.
    Prepare,
    Toc,
    /// As many sectors as fill the buffer.
    Read {
        sector: u32,
    },
    /// `repeats` is the number of further times, or 15 for no end.
    Play {
        start: u32,
        end: u32,
        repeats: u8,
    },
    Pause,
    Resume,
    Stop,
    Position,
}

/// What the drive is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It has a disc, and nothing to do.
    Ready,
    /// It is spinning up, or carrying out a request.
    Busy,
    /// It is playing CD audio.
    Playing,
    /// The lid is open.
    LidOpen,
    /// The lid is closed on no disc.
    NoDisc,
}

impl Status {
    pub(crate) fn from_code(code: u8) -> Self {
        match code & 0xF {
            1 | 2 => Self::Ready,
            3 => Self::Playing,
            6 => Self::LidOpen,
            7 => Self::NoDisc,
            _ => Self::Busy,
        }
    }

    pub(crate) fn lacks_disc(self) -> bool {
        matches!(self, Self::LidOpen | Self::NoDisc)
    }
}

/// Every method is called with interrupts masked.
pub trait Transport {
    /// # Safety
    ///
    /// No command may be under way. `buffer` must be whole cache lines of main RAM if the command is a read, and aligned
    /// to four bytes otherwise. Nothing else may use it until `poll` has given an outcome or `abort` has returned.
    unsafe fn start(&mut self, command: Command, buffer: *mut [u8]);

    /// Takes the next step, and gives the command's outcome once. It also answers an interrupt that no command caused.
    fn poll(&mut self) -> Option<Outcome>;

    /// Gives the command up.
    fn abort(&mut self);

    /// Only between commands.
    fn status(&mut self) -> Status;

    /// Whether sectors arrive without the processor's help.
    fn uses_dma(&self) -> bool;
}
