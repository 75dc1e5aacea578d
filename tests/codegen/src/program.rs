//! The test programs.

use anyhow::{Context, Result, ensure};
use toml::{Table, toml};

use crate::{Level, Machine, compare, package::local};

/// A list of cases, and what it takes to build them.
#[derive(Clone, Default)]
pub struct Program {
    pub(crate) name: String,
    /// Programs of one family share a target folder; different families can build at once.
    pub(crate) family: String,
    pub(crate) dependencies: Table,
    /// The start of `main.rs`.
    pub(crate) items: String,
    /// An expression of type `&[Case]`.
    pub(crate) cases: String,
    /// More files for the package, by relative path.
    pub(crate) files: Vec<(String, String)>,
    /// Whether opt-level 0 also has the `dev` profile's checks and full debug information.
    pub(crate) dev_checks: bool,
    /// Whether `#![feature]` is allowed.
    pub(crate) unstable: bool,
}

impl Program {
    /// The cases of `tests/codegen/language` that run everywhere.
    pub fn language() -> Self {
        Self::library("language", "language", "CASES")
    }

    /// The language cases that qemu cannot run.
    pub fn vectors() -> Self {
        Self::library("vectors", "language", "CONSOLE_CASES")
    }

    /// The cases of `tests/codegen/crates`.
    pub fn crates() -> Self {
        Self::library("crates", "crates", "CASES")
    }

    fn library(name: &str, folder: &str, list: &str) -> Self {
        let dependency = local(&format!("tests/codegen/{folder}"));
        Self {
            name: name.into(),
            family: folder.into(),
            dependencies: Table::from_iter([(format!("dc-test-{folder}"), dependency.into())]),
            cases: format!("dc_test_{folder}::{list}"),
            dev_checks: true,
            ..Self::default()
        }
    }

    /// A program whose one case calls `run()` in a crate called `guest`, which is made of `source`.
    pub fn with_guest(name: &str, source: &str) -> Self {
        // Cargo tells the crates that share a target folder apart by their relative paths.
        let folder = format!("{name}-guest");
        let path = folder.as_str();
        Self {
            name: name.into(),
            family: "guests".into(),
            dependencies: toml! { guest = { path = path } },
            items: "fn case(report: &mut dc_test_report::Report) { report.put(guest::run()) }".into(),
            cases: "dc_test_report::cases![case]".into(),
            files: vec![
                (format!("{folder}/Cargo.toml"), "[package]\nname = \"guest\"\nedition = \"2024\"\n".into()),
                (format!("{folder}/src/lib.rs"), source.into()),
            ],
            ..Self::default()
        }
    }

    /// Builds and runs the program, and gives its report.
    pub fn run(&self, machine: Machine, level: Level, arguments: &[&str]) -> Result<String> {
        machine.run(&self.build(machine, level)?, arguments)
    }

    /// The host's report, from a build without optimisation.
    pub fn expected(&self, arguments: &[&str]) -> Result<String> {
        self.run(Machine::Host, Level::None, arguments)
    }

    /// Fails unless `machine` gives the host's report at each of `levels`.
    pub fn check(&self, machine: Machine, levels: &[Level]) -> Result<()> {
        let expected = self.expected(&[])?;
        let failures: Vec<String> = levels
            .iter()
            .filter_map(|&level| {
                let outcome = self.run(machine, level, &[]).and_then(|actual| compare(&expected, &actual));
                let outcome = outcome.with_context(|| format!("{} on {machine} at opt-level {level}", self.name));
                Some(format!("{:#}", outcome.err()?))
            })
            .collect();
        ensure!(failures.is_empty(), "{}", failures.join("\n\n"));
        Ok(())
    }
}
