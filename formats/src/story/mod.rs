//! A compiled ink story, and what runs it on the console and in the terminal. `docs/formats/story.md` has the layouts.
//!
//! Unlike the other formats, a [`Program`] copies its tables out of the file, so that a [`Runner`] can own it.

mod arithmetic;
mod list;
mod machine;
mod op;
mod output;
mod program;
mod runner;
mod saved;
mod state;
mod transcript;
mod value;

pub use program::Program;
pub use runner::{Binding, Fault, Line, Runner, Stop};
pub use value::Value;
// For the compiler in `dc-assets`.
#[doc(hidden)]
pub use {
    op::{Code, MAX_OPERAND, Op, Operator, choice},
    program::{Counter, External, Item, NONE, Place, key},
};

/// The extension of a compiled story.
pub const EXTENSION: &str = "dcstory";
