//! `cargo dc test` and `cargo dc bench`.

use super::build::Build;
use super::figures::{self, Figure};
use super::place::Place;
use super::run::{MachineOptions, interrupt_flag, seconds};
use crate::workspace::{CargoOptions, Workspace};
use crate::{outputs, status};
use anyhow::{Context, Result};
use clap::Args;
use dc_build::Program;
use dc_run::testing::{Case, Report, Screenshots, Suite, SuiteResults, TestOptions};
use dc_run::{Image, Platform, Setup};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

/// What `cargo test` exits with when a test fails.
const FAILED: u8 = 101;

/// The checks of `cargo test`. Cargo names its files after these settings, so those of `build` stay fresh beside them.
/// Macros and build scripts go without, so that both commands share them.
const CHECKS: [&str; 4] = [
    "--config=profile.release.debug-assertions=true",
    "--config=profile.release.overflow-checks=true",
    "--config=profile.release.build-override.debug-assertions=false",
    "--config=profile.release.build-override.overflow-checks=false",
];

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
    /// Show what those that pass have printed, at the end
    #[arg(long)]
    show_output: bool,
    /// Accepted for habit's sake: the console runs one at a time
    #[arg(long = "test-threads", value_name = "N", hide = true)]
    _test_threads: Option<std::num::NonZeroUsize>,
    /// Accepted for habit's sake: a failure never stops the other test programs
    #[arg(long = "no-fail-fast", hide = true)]
    _no_fail_fast: bool,
    /// Where to run: sim, flycast, lxdream, serial:DEVICE or ip:ADDRESS
    #[arg(long, value_name = "WHERE", default_value = "sim")]
    pub on: Place,
    /// Also write the results here, as JUnit XML
    #[arg(long, value_name = "FILE", conflicts_with_all = ["list", "no_run"])]
    junit: Option<PathBuf>,
    /// Each one's limit, in the console's own time, unless it sets another
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    timeout: Duration,
    /// Save the screen as the reference for each screenshot that does not match
    #[arg(long)]
    bless: bool,
    /// The share of a screenshot's pixels that may differ [default: 0 in the simulator, 1 elsewhere]
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    tolerance: Option<f64>,
    #[command(flatten)]
    machine: MachineOptions,
    #[command(flatten)]
    targets: Targets,
    #[command(flatten)]
    pub cargo: CargoOptions,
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
    /// Every binary's unit tests
    #[arg(long)]
    bins: bool,
    /// Every target that has `test = true`
    #[arg(long)]
    tests: bool,
    /// Every target that has `bench = true`
    #[arg(long)]
    benches: bool,
    /// Every target, examples included
    #[arg(long)]
    all_targets: bool,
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
pub enum Mode {
    Test,
    Bench,
}

/// A test program that is ready to boot.
struct Prepared {
    program: Program,
    label: String,
    package: PathBuf,
    elf: PathBuf,
    /// Absent when the package puts neither files nor audio on its disc, and the ELF boots alone.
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
        let switches = [
            ("--lib", self.lib),
            ("--bins", self.bins),
            ("--tests", self.tests),
            ("--benches", self.benches),
            ("--all-targets", self.all_targets),
        ];
        flags.extend(switches.into_iter().filter(|(_, is_on)| *is_on).map(|(flag, _)| flag));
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
            if mode == Mode::Test && !self.cargo.has_profile() {
                cargo.args(CHECKS);
            }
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
                package: package.folder().into(),
                elf: build.link(&program).inspect_err(|_| explain_missing_main(&program))?,
                disc: Some(build.disc_options(&program)?).filter(|disc| !disc.is_empty()),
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
        results: &mut SuiteResults,
    ) -> Result<()> {
        if let Some(link) = &setup.dcload {
            link.serve(prepared.disc.as_ref().map_or(&[], |disc| &disc.files))?;
        }
        let make_image = |elf: &Path| {
            let Some(disc) = prepared.disc.as_ref().filter(|_| setup.dcload.is_none()) else {
                return Ok(Image::Elf(elf.into()));
            };
            let path = elf.with_extension("cdi");
            disc.disc(elf)?.write_cdi(&path)?;
            Ok(Image::Disc { path, symbols: Some(elf.into()) })
        };
        let screenshots = prepared.screenshots.clone();
        let options = TestOptions {
            setup,
            package: &prepared.package,
            timeout: self.timeout,
            screenshots,
            make_image: &make_image,
            notify: &status::note,
            interrupt,
        };
        let suite = Suite::open(&prepared.program.name, &prepared.elf, &options)?;
        let all = suite.list()?;
        let chosen = self.choose(&all, mode);
        if !self.list {
            return Report::new(output, results, self.no_capture, mode == Mode::Bench)
                .showing_successes(self.show_output)
                .run(&suite, &chosen, all.len() - chosen.len());
        }
        for case in chosen {
            writeln!(output, "{}: {}", case.name, if case.is_benchmark { "benchmark" } else { "test" })?;
        }
        Ok(())
    }

    /// An error in one program ends the run, and is among the results.
    pub fn execute(&self, mode: Mode, output: &mut dyn Write) -> Result<Vec<SuiteResults>> {
        let setup = self.machine.setup(&self.on)?;
        outputs::check(self.junit.as_slice(), &self.machine.inputs(&setup))?;
        let suites = self.prepare(mode)?;
        for Prepared { program, elf, .. } in &suites {
            outputs::check(self.junit.as_slice(), &[elf, &program.source, &program.manifest])?;
        }
        if mode == Mode::Bench && matches!(setup.platform, Platform::Flycast | Platform::Lxdream) {
            let emulator = setup.platform;
            status::warning(&format!(
                "{emulator} models neither caches nor latency, so its cycles say little about a console"
            ));
        }
        let interrupt = interrupt_flag()?;
        let mut all = Vec::new();
        for suite in &suites {
            if self.no_run {
                status::progress("Executable", &format!("{} ({})", suite.label, suite.elf.display()));
                continue;
            }
            status::progress("Running", &format!("{} {}", suite.label, setup.whereabouts()));
            let mut results =
                SuiteResults { name: suite.label.clone(), target: suite.program.name.clone(), ..Default::default() };
            let error = self.run_suite(suite, mode, &setup, &interrupt, output, &mut results).err();
            all.push(SuiteResults { error: error.as_ref().map(|error| format!("{error:#}")), ..results });
            if error.is_some() {
                break;
            }
        }
        if suites.is_empty() {
            status::note("there is no target with tests here");
        }
        if let Some(path) = &self.junit {
            dc_build::write_atomically(path, dc_run::testing::junit(&all, &self.on.to_string()).as_bytes())?;
        }
        Ok(all)
    }
}

/// Also says what went wrong.
pub fn exit_code(results: &[SuiteResults]) -> ExitCode {
    if let Some(SuiteResults { name, error: Some(error), .. }) = results.last() {
        status::error(&format!("{name}: {error}"));
        return ExitCode::FAILURE;
    }
    let has_failed = |suite: &&SuiteResults| suite.cases.iter().any(|(_, verdict)| !verdict.passed);
    let failed: Vec<&str> = results.iter().filter(has_failed).map(|suite| suite.name.as_str()).collect();
    if failed.is_empty() {
        return ExitCode::SUCCESS;
    }
    status::error(&format!("tests failed in {}", failed.join(", ")));
    FAILED.into()
}

pub fn test(arguments: &Arguments) -> Result<ExitCode> {
    Ok(exit_code(&arguments.execute(Mode::Test, &mut anstream::stdout())?))
}

pub fn bench(arguments: &BenchArguments) -> Result<ExitCode> {
    if !arguments.json {
        return Ok(exit_code(&arguments.shared.execute(Mode::Bench, &mut anstream::stdout())?));
    }
    let results = arguments.shared.execute(Mode::Bench, &mut anstream::stderr())?;
    let mut measured = Vec::new();
    for suite in &results {
        for (case, verdict) in suite.cases.iter().filter(|(_, verdict)| verdict.passed && verdict.skipped.is_none()) {
            measured.extend(verdict.cycles.map(|cycles| Figure { program: &suite.name, path: &case.name, cycles }));
        }
    }
    writeln!(std::io::stdout(), "{:#}", serde_json::Value::Object(figures::by_name(&measured)))?;
    Ok(exit_code(&results))
}
