//! Runs the tests and benchmarks of a program that was built with the console's `test` crate.
//!
//! The program is booted once to list its cases, and then with a choice of them written into it. A console cannot
//! recover from a panic, a fault or a hang, so after each one it is booted again for the cases that remain. So it
//! is before and after a case that needs a machine of its own, and after one that has changed what is plugged in.

mod junit;
mod reminder;
mod report;
mod screenshots;
mod session;
mod special;

use crate::{Image, Setup};
use anyhow::{Context, Result, ensure};
pub use junit::{SuiteResults, junit};
pub use report::Report;
pub use screenshots::Screenshots;
use session::{Followed, Session};
use special::Special;
use std::fs;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

/// What stands before the selection in the ELF. The console's `test` crate has the other copy.
const SELECTION_MARK: &[u8] = b"dc:selection=v1\xFF";
const SELECTION_BYTES: usize = 1024;

/// One test or benchmark.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Case {
    /// Its path within its crate.
    pub name: String,
    /// Whether it is a benchmark.
    pub is_benchmark: bool,
    /// Present if it is ignored, with the reason if one was given.
    pub ignored: Option<String>,
    /// Present if it should panic, with the text that the message must hold.
    should_panic: Option<String>,
    /// Its place in the program's own list.
    index: usize,
}

/// How a case went.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Verdict {
    /// Whether it passed.
    pub passed: bool,
    /// Present, with the reason, if it could not run here. It has then not failed.
    pub skipped: Option<String>,
    /// What it printed, followed by why it failed.
    pub output: String,
    /// For a benchmark, the median cycles that an iteration took.
    pub cycles: Option<u64>,
    /// For a benchmark, the slowest sample less the fastest.
    pub spread: u64,
    /// The real time that it took, booting included.
    pub duration: Duration,
}

/// Follows a run as it happens.
pub trait Observer {
    /// `case` has begun.
    fn started(&mut self, case: &Case) -> Result<()>;
    /// The running case printed `text`.
    fn printed(&mut self, text: &[u8]) -> Result<()>;
    /// `case` is over.
    fn finished(&mut self, case: &Case, verdict: Verdict) -> Result<()>;
}

/// How tests are run.
pub struct TestOptions<'a> {
    /// The machine.
    pub setup: &'a Setup,
    /// The folder from which a test's input script is found.
    pub package: &'a Path,
    /// Each case's limit in the console's own time, unless it sets another.
    pub timeout: Duration,
    /// Where screenshots are compared.
    pub screenshots: Screenshots,
    /// Makes something that boots from an ELF file, in that file's folder.
    pub make_image: &'a dyn Fn(&Path) -> Result<Image>,
    /// Tells the user that a case is taking long.
    pub notify: &'a dyn Fn(&str),
    /// Ends the run with an error when it is raised.
    pub interrupt: &'a AtomicBool,
}

/// A compiled test program.
pub struct Suite<'a> {
    name: String,
    elf: Vec<u8>,
    /// Where the selection is in `elf`. A target with `harness = false` has none.
    selection: Option<usize>,
    options: &'a TestOptions<'a>,
}

impl<'a> Suite<'a> {
    /// Reads the program. If it has no harness, it is a single case called `name`.
    pub fn open(name: &str, elf: &Path, options: &'a TestOptions<'a>) -> Result<Self> {
        let elf = fs::read(elf).with_context(|| format!("cannot read {}", elf.display()))?;
        let selection = elf
            .windows(SELECTION_MARK.len() + SELECTION_BYTES)
            .position(|window| window.strip_prefix(SELECTION_MARK).is_some_and(|bits| bits.iter().all(|&b| b == 0)))
            .map(|mark| mark + SELECTION_MARK.len());
        Ok(Self { name: name.into(), elf, selection, options })
    }

    /// Boots the program to ask for its cases.
    pub fn list(&self) -> Result<Vec<Case>> {
        if self.selection.is_none() {
            return Ok(vec![Case { name: self.name.clone(), ..Case::default() }]);
        }
        let cases = Session::start(&self.elf, self.options, None)?.list()?;
        let most = SELECTION_BYTES * 8;
        ensure!(cases.len() <= most, "`{}` has more than {most} tests; split it into several files", self.name);
        Ok(cases)
    }

    /// Runs `cases`, which come from [`Suite::list`] and are in its order.
    pub fn run(&self, cases: &[&Case], observer: &mut dyn Observer) -> Result<()> {
        let mut running: Option<Session> = None;
        for (position, case) in cases.iter().enumerate() {
            observer.started(case)?;
            let start = Instant::now();
            let mut session = running.take().map_or_else(|| self.boot(&cases[position..], None), Ok)?;
            let verdict = loop {
                match session.follow(case, self.selection.is_some(), observer)? {
                    Followed::Ended(verdict) => break verdict,
                    Followed::Needs(machine) => {
                        drop(session);
                        session = self.boot(&[case], Some(machine))?;
                    }
                }
            };
            running = Some(session).filter(Session::can_continue);
            observer.finished(case, Verdict { duration: start.elapsed(), ..verdict })?;
        }
        Ok(())
    }

    fn boot(&self, cases: &[&Case], machine: Option<Special>) -> Result<Session<'a>> {
        let mut elf = self.elf.clone();
        if let Some(start) = self.selection {
            cases.iter().for_each(|case| elf[start + case.index / 8] |= 1 << (case.index % 8));
        }
        Session::start(&elf, self.options, machine)
    }
}
