//! What running or starting a program can come to.

use std::fmt;
use std::path::Path;

use crate::{Backtrace, Violation};

/// Why [`Machine::run`](crate::Machine::run) returned.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// The video output finished a field.
    Frame,
    /// The program finished sending a control frame, other than the one that ends it.
    Message,
    /// The cycle limit was reached, or what a debugger asked for.
    Paused,
    /// The run is over. Further calls return the same.
    Stopped(Stop),
}

/// How a run ended. Its `Display` is the whole report.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// The program sent this exit code, or returned it to its loader.
    Exit(i32),
    /// It broke a rule.
    Broken {
        /// Which, and how.
        violation: Violation,
        /// Where the processor was. A device may notice a mistake later than it was made.
        backtrace: Backtrace,
    },
    /// The processor reset itself.
    Reset {
        /// Where it was.
        backtrace: Backtrace,
    },
    /// The host could not read or write one of the machine's files, or do what a test asked.
    Failed(String),
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Stop::Exit(code) => write!(f, "the program exited with code {code}"),
            Stop::Broken { violation: Violation { rule, detail }, backtrace } => {
                write!(f, "rule `{rule}` was broken: {detail}\ncure: {}{}", rule.cure(), section(backtrace))
            }
            Stop::Reset { backtrace } => {
                write!(f, "the console reset itself after an exception that it could not handle{}", section(backtrace))
            }
            Stop::Failed(message) => f.write_str(message),
        }
    }
}

fn section(backtrace: &Backtrace) -> String {
    if backtrace.frames.is_empty() { String::new() } else { format!("\nbacktrace:\n{backtrace}") }
}

/// Why a program, a script or a setting was refused. The message names the file, if there is one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(pub(crate) String);

impl Error {
    pub(crate) fn in_file(path: &Path, cause: impl fmt::Display) -> Error {
        Error(format!("{}: {cause}", path.display()))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
