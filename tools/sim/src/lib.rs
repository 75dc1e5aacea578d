//! A strict, deterministic Dreamcast simulator: a test bench for homebrew that stops at what a console would punish.

mod devices;
mod rule;

pub use devices::{Action, Answer, Button, Cable, InputError, InputEvent, InputScript, Pad, Picture};
pub use rule::{Rule, Violation};
