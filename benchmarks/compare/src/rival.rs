//! GCC's figures for one kernel.

use anyhow::{Result, ensure};

use crate::gcc;
use crate::ours::Measurement;
use crate::simulate::{self, Run};

/// A kernel's C sources, and what its Rust twin gave.
pub struct Rival<'a> {
    pub name: &'a str,
    pub sources: &'a [&'a str],
    /// The only function that is timed, if not the whole of `run`.
    pub part: Option<&'a str>,
    pub ours: Measurement,
}

impl Rival<'_> {
    fn run(&self, level: &str) -> Result<Option<Run>> {
        let run = simulate::time(&gcc::program(self.name, level, self.sources)?, self.part)?;
        let (name, size) = (self.name, self.ours.state_size);
        ensure!(run.is_none_or(|run| run.state_size == size), "`{name}` has another layout in C");
        Ok(run.filter(|run| run.checksum == self.ours.checksum))
    }

    /// `None` if GCC miscompiles it at this level. That is believed only of C that works without optimisation.
    pub fn at(&self, level: &str) -> Result<Option<Run>> {
        let run = self.run(level)?;
        ensure!(run.is_some() || self.run("-O0")?.is_some(), "the C of `{}` differs from the Rust", self.name);
        Ok(run)
    }
}
