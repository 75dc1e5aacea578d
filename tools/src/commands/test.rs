//! `cargo dc test` and `cargo dc bench`.

use super::build::Build;
use super::run::{MachineOptions, Place, interrupt_flag, seconds};
use crate::status;
use crate::workspace::{CargoOptions, Workspace};
use anyhow::{Context, Result};
use clap::Args;
use dc_build::Program;
use dc_run::testing::{Case, Report, Screenshots, Suite, TestOptions, Verdict};
use dc_run::{Image, Platform, Setup};
use serde_json::json;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

/// What `cargo test` exits with when a test fails.
const FAILED: u8 = 101;

#[derive(Args)]
#[group(skip)]
pub struct Arguments {
    /// Run only those whose names contain one of these
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// Match whole names, for filters and --skip
    #[arg(long)]
    exact: bool,
    /// Leave out those whose names contain this; may be repeated
    #[arg(long, value_name = "FILTER")]
    skip: Vec<String>,
    /// Run only those marked #[ignore]
    #[arg(long)]
    ignored: bool,
    /// Also run those marked #[ignore]
    #[arg(long, conflicts_with = "ignored")]
    include_ignored: bool,
    /// Print their names and run none
    #[arg(long)]
    list: bool,
    /// Only compile them
    #[arg(long, conflicts_with = "list")]
    no_run: bool,
    /// Show what they print as they run
    #[arg(long, alias = "nocapture")]
    no_capture: bool,
    /// Accepted for habit's sake: a failure never stops the other test programs
    #[arg(long = "no-fail-fast", hide = true)]
    _no_fail_fast: bool,
    /// Where to run
    #[arg(long, value_name = "WHERE", default_value = "sim")]
    on: Place,
    /// Each one's limit, in the console's own time, unless it sets another
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    timeout: Duration,
    /// Save the screen as the reference for each screenshot that does not match
    #[arg(long)]
    bless: bool,
    /// The share of a screenshot's pixels that may differ [default: 0 in the simulator, 1 in Flycast]
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    tolerance: Option<f64>,
    #[command(flatten)]
    machine: MachineOptions,
    #[command(flatten)]
    targets: Targets,
    #[command(flatten)]
    cargo: CargoOptions,
}

#[derive(Args)]
#[command(next_help_heading = "Cargo's options")]
struct Targets {
    /// Only the library's unit tests
    #[arg(long)]
    lib: bool,
    /// Only this binary's unit tests
    #[arg(long, value_name = "NAME")]
    bin: Vec<String>,
    /// Only this file in tests/
    #[arg(long, value_name = "NAME")]
    test: Vec<String>,
    /// Only this file in benches/
    #[arg(long, value_name = "NAME")]
    bench: Vec<String>,
}

#[derive(Args)]
pub struct BenchArguments {
    /// Print the figures as JSON, and the usual report on standard error
    #[arg(long, conflicts_with_all = ["list", "no_run"])]
    json: bool,
    #[command(flatten)]
    shared: Arguments,
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Test,
    Bench,
}

/// A test program that is ready to boot.
struct Prepared {
    program: Program,
    label: String,
    elf: PathBuf,
    /// Absent when the package puts no files on its disc, and the ELF boots alone.
    disc: Option<super::disc::DiscOptions>,
    screenshots: Screenshots,
}

fn percentage(text: &str) -> Result<f64> {
    let percent = text.trim_end_matches('%').parse().ok();
    percent.filter(|percent| (0.0..=100.0).contains(percent)).context("expected a percentage from 0 to 100")
}

/// Under `#![no_main]` the harness is called by `#[dc_boot::entry]`, or by nothing.
fn explain_missing_main(program: &Program) {
    let ir = std::fs::read_to_string(&program.ir).unwrap_or_default();
    if ir.lines().any(|line| line.starts_with("declare ") && line.contains(" @main(")) {
        status::note(&format!("{} has no #[dc_boot::entry], so remove its #![no_main]", program.source.display()));
    }
}

impl Targets {
    fn flags(&self, mode: Mode) -> Vec<&str> {
        let named = [("--bin", &self.bin), ("--test", &self.test), ("--bench", &self.bench)];
        let mut flags: Vec<&str> =
            named.iter().flat_map(|(flag, names)| names.iter().flat_map(|name| [*flag, name])).collect();
        flags.extend(self.lib.then_some("--lib"));
        match mode {
            _ if !flags.is_empty() => flags,
            Mode::Test => vec!["--tests"],
            Mode::Bench => vec!["--tests", "--benches"],
        }
    }
}

impl Arguments {
    fn prepare(&self, mode: Mode) -> Result<Vec<Prepared>> {
        let compiled = Build::compile(&self.cargo, "test", |cargo| {
            cargo.arg("--no-run").args(self.targets.flags(mode));
        });
        let mut build = compiled.inspect_err(|_| self.explain_missing_runtime())?;
        let mut programs = std::mem::take(&mut build.programs);
        programs.retain(|program| program.is_test);
        let prepare = |program: Program| {
            let package = build.package_of(&program)?;
            let source = program.source.strip_prefix(package.folder()).unwrap_or(&program.source).display();
            let kind = if ["test", "bench"].contains(&program.kind.as_str()) { "" } else { "unittests " };
            Ok(Prepared {
                label: format!("{kind}{source} of {}", package.name),
                elf: build.link(&program).inspect_err(|_| explain_missing_main(&program))?,
                disc: Some(build.disc_options(&program)?).filter(|disc| !disc.files.is_empty()),
                screenshots: Screenshots {
                    references: package.folder().join("tests/screenshots"),
                    failures: build.workspace.output_folder().join("screenshots").join(&package.name),
                    bless: self.bless,
                    tolerance: self.tolerance,
                },
                program,
            })
        };
        programs.into_iter().map(prepare).collect()
    }

    /// Without dc-boot, rustc only complains of a missing panic handler.
    fn explain_missing_runtime(&self) {
        let Ok(workspace) = Workspace::load(&self.cargo) else { return };
        for package in workspace.select(&self.cargo).unwrap_or_default() {
            if !package.depends_on_boot() {
                status::note(&format!(
                    "tests on the console need dc-boot; add it to `{}`'s dev-dependencies",
                    package.name
                ));
            }
        }
    }

    fn choose(&self, all: &[Case], mode: Mode) -> Vec<Case> {
        let is_wanted = |case: &&Case| {
            let matches = |filter: &String| if self.exact { case.name == *filter } else { case.name.contains(filter) };
            (mode == Mode::Test || case.is_benchmark)
                && (self.filters.is_empty() || self.filters.iter().any(matches))
                && !self.skip.iter().any(matches)
                && (!self.ignored || case.ignored.is_some())
        };
        let mut chosen: Vec<Case> = all.iter().filter(is_wanted).cloned().collect();
        if self.ignored || self.include_ignored {
            chosen.iter_mut().for_each(|case| case.ignored = None);
        }
        chosen
    }

    fn run_suite(
        &self,
        prepared: &Prepared,
        mode: Mode,
        setup: &Setup,
        interrupt: &AtomicBool,
        output: &mut dyn Write,
    ) -> Result<Vec<(Case, Verdict)>> {
        let make_image = |elf: &Path| {
            let Some(disc) = &prepared.disc else { return Ok(Image::Elf(elf.into())) };
            let path = elf.with_extension("cdi");
            disc.disc(elf)?.write_cdi(&path)?;
            Ok(Image::Disc { path, symbols: Some(elf.into()) })
        };
        let screenshots = prepared.screenshots.clone();
        let options = TestOptions { setup, timeout: self.timeout, screenshots, make_image: &make_image, interrupt };
        let suite = Suite::open(&prepared.program.name, &prepared.elf, &options)?;
        let all = suite.list()?;
        let chosen = self.choose(&all, mode);
        if !self.list {
            return Report::new(output, self.no_capture, mode == Mode::Bench).run(
                &suite,
                &chosen,
                all.len() - chosen.len(),
            );
        }
        for case in chosen {
            writeln!(output, "{}: {}", case.name, if case.is_benchmark { "benchmark" } else { "test" })?;
        }
        Ok(Vec::new())
    }

    /// Gives the exit code, and the benchmarks' figures.
    fn execute(&self, mode: Mode, output: &mut dyn Write) -> Result<(ExitCode, Vec<serde_json::Value>)> {
        let setup = self.machine.setup(self.on)?;
        let suites = self.prepare(mode)?;
        if mode == Mode::Bench && setup.platform == Platform::Flycast {
            status::warning("Flycast models neither caches nor latency, so its cycles say little about a console");
        }
        let interrupt = interrupt_flag()?;
        let mut failed = Vec::new();
        let mut figures = Vec::new();
        for suite in &suites {
            if self.no_run {
                status::progress("Executable", &format!("{} ({})", suite.label, suite.elf.display()));
                continue;
            }
            status::progress("Running", &format!("{} in {}", suite.label, setup.platform));
            let results =
                self.run_suite(suite, mode, &setup, &interrupt, output).with_context(|| suite.label.clone())?;
            if results.iter().any(|(_, verdict)| !verdict.passed) {
                failed.push(suite.label.as_str());
            }
            figures.extend(results.iter().filter(|(_, verdict)| verdict.passed).map(|(case, verdict)| {
                json!({ "target": suite.program.name, "name": case.name, "cycles": verdict.cycles, "spread": verdict.spread })
            }));
        }
        if suites.is_empty() {
            status::note("there is no target with tests here");
        }
        if failed.is_empty() {
            return Ok((ExitCode::SUCCESS, figures));
        }
        status::error(&format!("tests failed in {}", failed.join(", ")));
        Ok((FAILED.into(), figures))
    }
}

pub fn test(arguments: &Arguments) -> Result<ExitCode> {
    Ok(arguments.execute(Mode::Test, &mut anstream::stdout())?.0)
}

pub fn bench(arguments: &BenchArguments) -> Result<ExitCode> {
    if !arguments.json {
        return Ok(arguments.shared.execute(Mode::Bench, &mut anstream::stdout())?.0);
    }
    let (code, benchmarks) = arguments.shared.execute(Mode::Bench, &mut anstream::stderr())?;
    let on = match arguments.shared.on {
        Place::Flycast => "flycast",
        Place::Sim => "sim",
    };
    writeln!(std::io::stdout(), "{:#}", json!({ "version": 1, "on": on, "benchmarks": benchmarks }))?;
    Ok(code)
}
