//! `cargo dc run`.

use super::build::{self, Build};
use super::debug::{self, GdbOptions};
use super::place::{LinkOptions, Place};
use crate::host_files::Watcher;
use crate::{outputs, status};
use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use dc_build::Program;
use dc_run::{Cable, GdbServer, Image, InputScript, MachineSettings, Outcome, Platform, Rule, RunOptions, Setup};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

const PANICKED: u8 = 101;
const FAULTED: u8 = 102;
const STOPPED: u8 = 103;
const TIMED_OUT: u8 = 124;
pub const INTERRUPTED: u8 = 130;

#[derive(Args)]
#[command(after_help = "Standard output carries only what the program prints. The exit code is the program's own \
    (0 when `main` returns, 101 on a panic, 102 on a CPU fault), 0 when --frames is reached, 103 on a broken \
    hardware rule, and 124 on a time-out.")]
pub struct Arguments {
    /// An ELF file or a disc image to run, in place of a package
    #[arg(conflicts_with_all = ["package", "workspace", "bin", "bins", "example", "no_disc", "features", "profile", "manifest_path"])]
    image: Option<PathBuf>,
    /// Where to run: flycast, sim, lxdream, serial:DEVICE or ip:ADDRESS [default: flycast where it is installed, else sim]
    #[arg(long, value_name = "WHERE")]
    on: Option<Place>,
    /// Open no window (automatic where there is no display)
    #[arg(long)]
    headless: bool,
    /// Stop after this many frames
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    frames: Option<u64>,
    /// Fail after this much real time
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Save the picture on the screen when the run ends (Flycast then runs headless)
    #[arg(long, value_name = "PNG")]
    screenshot: Option<PathBuf>,
    /// Write the sound of the whole run to this file (simulator)
    #[arg(long, value_name = "FILE")]
    wav: Option<PathBuf>,
    /// Keep the first controller's memory card in this file, which is created if need be
    #[arg(long, value_name = "FILE")]
    vmu: Option<PathBuf>,
    /// Write cycles and cache misses by function and line here, and a flame graph beside it (simulator)
    #[arg(long, value_name = "FILE")]
    profile_out: Option<PathBuf>,
    #[command(flatten)]
    pub gdb: GdbOptions,
    #[command(flatten)]
    machine: MachineOptions,
    #[command(flatten)]
    pub build: build::Arguments,
}

/// The options that running and testing share.
#[derive(Args)]
pub struct MachineOptions {
    /// Play the controllers from a script, with lines such as `30..32 A press start`
    #[arg(long, value_name = "SCRIPT")]
    input: Option<PathBuf>,
    /// The video cable: vga, rgb or composite
    #[arg(long, default_value = "vga")]
    cable: Cable,
    /// Set up the console, as a test does: "region=europe language=french broadcast=pal"
    #[arg(long, value_name = "SETTINGS")]
    machine: Option<MachineSettings>,
    /// Switch off these rules of the hardware, which `cargo dc rules` lists (simulator)
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    allow: Vec<Rule>,
    /// Pick other garbage for memory and registers at power-on (simulator)
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    #[command(flatten)]
    link: LinkOptions,
}

impl MachineOptions {
    fn needs_simulator(&self) -> bool {
        !self.allow.is_empty() || self.seed.is_some()
    }

    /// The input script, and the files that it names.
    pub fn inputs<'a>(&'a self, setup: &'a Setup) -> Vec<&'a Path> {
        self.input.as_deref().into_iter().chain(setup.input.files()).collect()
    }

    pub fn setup(&self, place: &Place) -> Result<Setup> {
        let mut setup = Setup::new(place.platform());
        ensure!(
            !setup.platform.is_remote() || (self.input.is_none() && self.cable == Cable::default()),
            "{} takes neither --input nor --cable; use `--on sim` or `--on flycast`",
            setup.platform
        );
        setup.dcload = self.link.open(place)?.map(Arc::new);
        ensure!(
            setup.platform == Platform::Simulator || !self.needs_simulator(),
            "--allow and --seed are for the simulator; leave them out, or use `--on sim`"
        );
        setup.allowed = self.allow.clone();
        setup.seed = self.seed;
        setup.cable = self.cable;
        setup.settings = self.machine.clone().unwrap_or_default();
        setup.settings.check(setup.platform)?;
        if let Some(path) = &self.input {
            setup.input = InputScript::load(path)?;
        }
        Ok(setup)
    }
}

pub fn seconds(text: &str) -> Result<Duration> {
    let duration =
        text.trim_end_matches('s').parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).context("expected a number of seconds above zero")
}

/// A flag that Ctrl-C raises, so that a run can end tidily. A second Ctrl-C ends the process at once.
pub fn interrupt_flag() -> Result<Arc<AtomicBool>> {
    use signal_hook::{consts, flag};
    let raised = Arc::new(AtomicBool::new(false));
    for signal in [consts::SIGINT, consts::SIGTERM] {
        flag::register_conditional_shutdown(signal, INTERRUPTED.into(), Arc::clone(&raised))?;
        flag::register(signal, Arc::clone(&raised))?;
    }
    Ok(raised)
}

fn only_program(build: &Build) -> Result<&Program> {
    let is_default = |program: &&Program| {
        build.package_of(program).is_ok_and(|package| package.default_run.as_ref() == Some(&program.name))
    };
    let defaults: Vec<&Program> = build.programs.iter().filter(is_default).collect();
    match (build.programs.as_slice(), defaults.as_slice()) {
        ([program], _) | (_, &[program]) => Ok(program),
        ([], _) => bail!("there is no binary to run here; add src/main.rs, or name one with -p or --example"),
        (programs, _) => {
            let names: Vec<&str> = programs.iter().map(|program| program.name.as_str()).collect();
            bail!("there are several programs; choose with -p or --bin from: {}", names.join(", "))
        }
    }
}

/// A real console gets the disc's files from `watcher`, and no disc.
fn build_image(arguments: &build::Arguments, setup: &Setup, watcher: &mut Option<Watcher>) -> Result<Image> {
    let build = arguments.compile_with(setup.orders.feature().as_slice())?;
    let program = only_program(&build)?;
    let output = build.finish(program, !arguments.no_disc && setup.dcload.is_none())?;
    if let Some(link) = setup.dcload.clone().filter(|_| !arguments.no_disc) {
        *watcher = Some(Watcher::start(link, build.package_of(program)?.clone(), build.workspace.output_folder())?);
    }
    Ok(match output.disc {
        Some(path) => Image::Disc { path, symbols: Some(output.elf) },
        None => Image::Elf(output.elf),
    })
}

impl Arguments {
    /// Flycast where it is installed and can do what is asked, and otherwise the simulator.
    fn default_place(&self, is_headless: bool) -> Result<Place> {
        let lacks_screen = (is_headless || self.screenshot.is_some()) && dc_run::find_xvfb().is_err();
        let lacks_setting = self.machine.machine.as_ref().is_some_and(|all| all.check(Platform::Flycast).is_err());
        let needs_simulator = self.profile_out.is_some()
            || self.wav.is_some()
            || self.machine.needs_simulator()
            || lacks_screen
            || lacks_setting;
        Ok(if needs_simulator || dc_run::find_flycast()?.is_none() { Place::Sim } else { Place::Flycast })
    }

    pub fn setup(&self) -> Result<Setup> {
        if self.build.cargo.quiet {
            status::be_quiet();
        }
        let is_headless = self.headless || !dc_run::has_display();
        let mut setup = self.machine.setup(&self.on.clone().map_or_else(|| self.default_place(is_headless), Ok)?)?;
        if self.on.is_none() && !dc_run::flycast_can_play(&setup.input, is_headless || self.screenshot.is_some()) {
            setup.platform = Platform::Simulator;
        }
        let is_flycast = setup.platform == Platform::Flycast;
        let is_simulator = setup.platform == Platform::Simulator;
        ensure!(is_simulator || self.profile_out.is_none(), "only the simulator has a profiler; use `--on sim`");
        ensure!(is_simulator || self.wav.is_none(), "only the simulator can record its sound; use `--on sim`");
        if setup.platform.is_remote() {
            ensure!(self.vmu.is_none(), "{} takes no --vmu; use `--on sim` or `--on flycast`", setup.platform);
            setup.orders.frames = self.frames;
            setup.orders.send_screen = self.screenshot.is_some();
        }
        setup.wav = self.wav.clone();
        setup.headless = is_headless || (is_flycast && self.screenshot.is_some());
        setup.vmu = self.vmu.clone();
        setup.profile = self.profile_out.clone();
        self.check_outputs(&setup, None)?;
        Ok(setup)
    }

    fn check_outputs(&self, setup: &Setup, image: Option<&Image>) -> Result<()> {
        let mut files: Vec<PathBuf> = [&self.screenshot, &self.wav].into_iter().flatten().cloned().collect();
        files.extend(self.profile_out.iter().flat_map(|path| dc_run::profile_files(path)));
        outputs::check(&files, &self.machine.inputs(setup))?;
        // A script may plug the run's own card in again, and a card is never written over a file that is not one.
        files.extend(self.vmu.clone());
        let program: Vec<&Path> = image.iter().flat_map(|image| [Some(image.path()), image.elf()]).flatten().collect();
        outputs::check(&files, &program)
    }
}

/// A program that is ready to run.
pub struct Prepared {
    pub image: Image,
    _watcher: Option<Watcher>,
}

impl Arguments {
    /// Builds the package for `setup`, or opens the file.
    pub fn prepare(&mut self, setup: &Setup) -> Result<Prepared> {
        if setup.gdb.as_ref().is_some_and(|gdb| gdb.server == GdbServer::Stub) {
            self.build.cargo.add_feature("dc-boot/gdb");
        }
        let mut watcher = None;
        let image = match &self.image {
            Some(path) => Image::open(path)?,
            None => build_image(&self.build, setup, &mut watcher)?,
        };
        self.check_outputs(setup, Some(&image))?;
        setup.gdb.iter().try_for_each(|gdb| debug::check_image(&image, gdb))?;
        Ok(Prepared { image, _watcher: watcher })
    }

    /// Runs `program` to its end, or until `interrupt` is raised, which gives `interrupted_code`.
    pub fn play(
        &self,
        program: &Prepared,
        setup: Setup,
        interrupt: &AtomicBool,
        interrupted_code: u8,
    ) -> Result<ExitCode> {
        let mut options = RunOptions::default();
        options.frames = self.frames.filter(|_| !setup.platform.is_remote());
        options.timeout = self.timeout;
        options.screenshot = self.screenshot.clone();

        let image = &program.image;
        let window = if setup.headless && setup.dcload.is_none() { " without a window" } else { "" };
        status::progress("Running", &format!("{} {}{window}", image.path().display(), setup.whereabouts()));
        let outcome = dc_run::run(image, &setup, &options, &mut std::io::stdout(), interrupt)?;
        if let Some(picture) = self.screenshot.as_ref().filter(|_| !matches!(outcome, Outcome::Stopped(_))) {
            status::progress("Wrote", &picture.display().to_string());
            if picture.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("png")) {
                status::warning("the screenshot is a PNG, whatever its name says");
            }
        }
        if let Some([report, graph]) = setup.profile.as_deref().map(dc_run::profile_files) {
            status::progress("Profiled", &format!("into {} and {}", report.display(), graph.display()));
        }
        // The simulator says so itself, when the program asks for the disc.
        if matches!((image, &outcome), (Image::Elf(_), Outcome::Exited(1) | Outcome::Panicked(_)))
            && matches!(setup.platform, Platform::Flycast | Platform::Lxdream)
        {
            status::note("an ELF runs with no disc in the drive; a program that has assets needs its CDI");
        }
        Ok(ExitCode::from(conclude(outcome, interrupted_code)))
    }
}

pub fn execute(mut arguments: Arguments) -> Result<ExitCode> {
    let mut setup = arguments.setup()?;
    setup.gdb = arguments.gdb.for_run(setup.platform)?;
    let program = arguments.prepare(&setup)?;
    arguments.play(&program, setup, &*interrupt_flag()?, INTERRUPTED)
}

/// Says what went wrong, and gives the exit code.
fn conclude(outcome: Outcome, interrupted_code: u8) -> u8 {
    match outcome {
        Outcome::Panicked(backtrace) => {
            backtrace.inspect(|backtrace| status::error(&format!("the program panicked\n{backtrace}")));
            PANICKED
        }
        Outcome::Faulted(backtrace) => {
            backtrace.inspect(|backtrace| status::error(&format!("the program crashed\n{backtrace}")));
            FAULTED
        }
        Outcome::Finished => 0,
        // A failure must not wrap round to success.
        Outcome::Exited(code) => u8::try_from(code).unwrap_or(u8::MAX),
        Outcome::Interrupted => interrupted_code,
        Outcome::TimedOut(backtrace) => {
            let problem = "the program was still running when --timeout ran out; --frames stops one without failing";
            status::error(format!("{problem}\n{}", backtrace.unwrap_or_default()).trim_end());
            TIMED_OUT
        }
        Outcome::Stopped(report) => {
            status::error(report.trim_end());
            STOPPED
        }
        other => {
            status::error(&format!("the run ended: {other:?}"));
            STOPPED
        }
    }
}
