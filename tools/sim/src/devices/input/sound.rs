//! The target `sound`.

use super::line::{Line, quote};
use super::{Action, Step};

/// A fault of the sound chip.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SoundAction {
    /// The bus to the chip stops: its FIFO never empties, and its DMA stands still. Channels play on.
    Stall,
    /// The bus works again.
    Recover,
}

pub(super) fn parse(line: &Line) -> Result<Vec<Step>, String> {
    Ok(vec![match line.keywords().as_slice() {
        ["stall"] => Step::until(Action::Sound(SoundAction::Stall), Action::Sound(SoundAction::Recover)),
        ["recover"] => Step::once(Action::Sound(SoundAction::Recover)),
        other => return Err(format!("{} is not stall or recover", quote(&other.join(" ")))),
    }])
}
