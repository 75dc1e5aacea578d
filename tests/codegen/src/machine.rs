//! Where a program runs, and how it is optimised.

use std::{fmt, path::Path, process::Command};

use anyhow::{Context, Result};
use clap::ValueEnum;

use crate::tools;

/// Where a program runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Machine {
    /// This computer, whose results are the reference.
    Host,
    /// `qemu-sh4`, with the tests' own start-up.
    Qemu,
    /// The built-in simulator, with `dc-boot`.
    Sim,
    /// Flycast, with `dc-boot`.
    Flycast,
}

/// A value of `opt-level`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Level {
    /// No optimisation.
    #[value(name = "0")]
    None,
    /// Optimised for size.
    #[value(name = "s")]
    Size,
    /// Optimised for speed.
    #[value(name = "3")]
    Speed,
}

impl Level {
    /// The levels that are tested.
    pub const ALL: [Self; 3] = [Self::None, Self::Size, Self::Speed];
}

macro_rules! display_as_argument {
    ($($type:ty),*) => {$(
        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str(self.to_possible_value().ok_or(fmt::Error)?.get_name())
            }
        }
    )*};
}
display_as_argument!(Machine, Level);

/// How long an emulated console may take over one program.
const CONSOLE_SECONDS: &str = "900";

impl Machine {
    /// Runs a built program and gives its output, with a last line about any bad exit.
    ///
    /// Only the host and qemu take `arguments`.
    pub fn run(self, executable: &Path, arguments: &[&str]) -> Result<String> {
        let mut command = match self {
            Self::Host => Command::new(executable),
            Self::Qemu => Command::new(tools::QEMU),
            Self::Sim | Self::Flycast => tools::cargo_dc()?,
        };
        match self {
            Self::Host => command.args(arguments),
            // A crash would otherwise leave a core file in the source tree.
            Self::Qemu => {
                command.current_dir(executable.parent().unwrap_or(executable)).arg(executable).args(arguments)
            }
            Self::Sim | Self::Flycast => command.arg("run").arg(executable).args([
                "--on",
                &self.to_string(),
                "--headless",
                "--timeout",
                CONSOLE_SECONDS,
            ]),
        };
        let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
        let mut text = String::from_utf8_lossy(&output.stdout).into_owned();
        if !output.status.success() {
            let errors = String::from_utf8_lossy(&output.stderr);
            text += &format!("program ended with {}: {}\n", output.status, errors.trim().replace('\n', " / "));
        }
        Ok(text)
    }
}
