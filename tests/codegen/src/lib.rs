//! Checks that generated SH-4 code gives the host's results; `docs/testing-codegen.md` has the method.
//!
//! A [`Program`] is wrapped in a package for each [`Machine`], built as a user would build it, and
//! run. What it prints is compared with what it printed on the host.

mod compare;
pub mod coretests;
mod machine;
mod package;
mod program;
pub mod random;
mod tools;

pub use compare::compare;
pub use machine::{Level, Machine};
pub use program::Program;
pub use tools::{available, soaking};
