//! A strict, deterministic Dreamcast simulator: a test bench for homebrew that stops at what a console would punish.

mod rule;

pub use rule::{Rule, Violation};
