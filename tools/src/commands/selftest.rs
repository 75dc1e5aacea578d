//! `cargo dc selftest`: Reverie's own driver tests, and a report on the console that ran them.

use super::test;
use crate::status;
use crate::workspace::Workspace;
use anyhow::{Context, Result, ensure};
use clap::Args;
use dc_run::testing::SuiteResults;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

#[derive(Args)]
#[group(skip)]
#[command(after_help = "The report goes to standard output, and the tests' progress to standard error.")]
pub struct Arguments {
    /// Reverie's source [default: the folder that this tool was built in]
    #[arg(long, value_name = "DIR")]
    runtime: Option<PathBuf>,
    #[command(flatten)]
    tests: test::Arguments,
}

pub fn execute(mut arguments: Arguments) -> Result<ExitCode> {
    let root = arguments.runtime.unwrap_or_else(crate::runtime::built_in);
    ensure!(
        root.join("tests/hardware/Cargo.toml").is_file(),
        "Reverie's tests are not in {}; get its source, and name the folder with --runtime",
        root.display()
    );
    let root = dunce::canonicalize(root)?;
    let workspace = Workspace::read(Some(&root.join("Cargo.toml")))?;
    let suites = workspace
        .packages()
        .iter()
        .filter(|package| package.folder().parent() == Some(&root.join("tests")) && package.depends_on_boot());
    arguments.tests.cargo.default_to(root.join("Cargo.toml"), suites.map(|package| package.name.clone()).collect());
    // The report's cycles should be those of the code that games get.
    arguments.tests.cargo.prefer_profile("release");

    let results = arguments.tests.execute(test::Mode::Test, &mut anstream::stderr())?;
    let mut output = std::io::stdout().lock();
    writeln!(output, "Reverie self-test report, format 1")?;
    writeln!(output, "version: {}{}", env!("CARGO_PKG_VERSION"), revision(&root))?;
    writeln!(output, "host:    {} {}", std::env::consts::OS, std::env::consts::ARCH)?;
    // The kind of link matters to us, and its owner's address does not.
    writeln!(output, "on:      {}", arguments.tests.on.to_string().split(':').next().context("no place")?)?;
    let total = |index: usize| results.iter().map(|suite| suite.counts()[index]).sum::<usize>();
    let ending = if results.iter().any(|suite| suite.error.is_some()) { "; the run was cut short" } else { "" };
    writeln!(output, "result:  {} passed, {} failed, {} ignored{ending}", total(0), total(1), total(2))?;
    results.iter().try_for_each(|suite| describe(suite, &mut output))?;
    status::note(
        "please post this report on the issue tracker of Reverie's repository, with the console's model number and what was plugged into it",
    );
    Ok(test::exit_code(&results))
}

fn revision(root: &Path) -> String {
    let described = Command::new("git").args(["describe", "--always", "--dirty"]).current_dir(root).output();
    let described = described.ok().filter(|output| output.status.success());
    described.map_or(String::new(), |output| format!(" ({})", String::from_utf8_lossy(&output.stdout).trim()))
}

fn describe(suite: &SuiteResults, output: &mut dyn Write) -> std::io::Result<()> {
    if suite.cases.is_empty() && suite.error.is_none() {
        return Ok(());
    }
    writeln!(output, "\n{}", suite.name)?;
    for (case, verdict) in &suite.cases {
        match (&verdict.skipped, verdict.passed, verdict.cycles) {
            (Some(reason), ..) => writeln!(output, "  ignored  {}: {reason}", case.name)?,
            (None, true, Some(cycles)) => writeln!(output, "  ok       {}: {cycles} cycles", case.name)?,
            (None, true, None) => writeln!(output, "  ok       {}", case.name)?,
            (None, false, _) => writeln!(output, "  FAILED   {}", case.name)?,
        }
        indented(&verdict.output, output)?;
    }
    suite.error.iter().try_for_each(|error| writeln!(output, "  STOPPED").and_then(|()| indented(error, output)))
}

/// Only the end of a long text, which is where a failure is.
fn indented(text: &str, output: &mut dyn Write) -> std::io::Result<()> {
    const MOST_LINES: usize = 40;
    let left_out = text.lines().count().saturating_sub(MOST_LINES);
    if left_out > 0 {
        writeln!(output, "           ({left_out} lines left out)")?;
    }
    text.lines().skip(left_out).try_for_each(|line| writeln!(output, "           {line}"))
}
