//! Runs the user's lxdream with a configuration of our own.
//!
//! It poses as dcload, so the program's text comes on its standard output, and screenshots come the same way as from a console.

use crate::console::{Event, Machine};
use crate::process::{self, Process, log_tail};
use crate::stream::{Stream, WallClock};
use crate::xvfb::{Screen, find_xvfb};
use crate::{Gdb, Image, Picture, Setup};
use anyhow::{Context, Result, bail};
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;
use tempfile::TempDir;

/// The keys are those of the simulator's window, as far as lxdream has the controls.
const CONFIGURATION: &str = "\
[global]
flash = flash.bin
[controllers]
Device 0 = Sega Controller
  dpad left = Left
  dpad right = Right
  dpad up = Up
  dpad down = Down
  start = Return
  analog left = j
  analog right = l
  analog up = i
  analog down = k
  button A = x
  button B = c
  button X = s
  button Y = d
  trigger left = f
  trigger right = v
[serial]
device = serial.log
";
const FLASH_SIZE: usize = 128 * 1024;

/// Finds the user's lxdream: `DC_LXDREAM`, else on `PATH`.
pub fn find_lxdream() -> Result<PathBuf> {
    process::find("DC_LXDREAM", &["lxdream"])?
        .context("lxdream is not on PATH; install it, name it with DC_LXDREAM, or use `--on sim`")
}

pub(crate) struct Lxdream {
    // Dropped in this order: the emulator, its screen, their files.
    process: Process,
    _screen: Option<Screen>,
    folder: TempDir,
    output: Stream,
    clock: WallClock,
    has_window: bool,
}

impl Lxdream {
    pub(crate) fn start(image: &Image, setup: &Setup) -> Result<Self> {
        let mut command = Command::new(find_lxdream()?);
        let folder = tempfile::Builder::new().prefix("cargo-dc-lxdream").tempdir()?;
        let home = folder.path();
        fs::write(home.join("lxdreamrc"), CONFIGURATION)?;
        fs::write(home.join("flash.bin"), vec![0xFF; FLASH_SIZE])?;
        command.args(["-c", "lxdreamrc"]);

        let elf = match image {
            Image::Elf(elf) => Some(elf),
            Image::Disc { path, symbols } => {
                command.arg(std::path::absolute(path)?);
                symbols.as_ref().filter(|_| setup.orders.feature().is_some() || setup.gdb.is_some())
            }
        };
        // With both, the ELF runs and the disc is in the drive.
        let mut program = elf.map(fs::read).transpose()?.unwrap_or_default();
        setup.orders.write_into(&mut program)?;
        if elf.is_some() {
            fs::write(home.join("program.elf"), program)?;
            command.args(["-e", "program.elf"]);
        }

        let screen = (setup.headless && find_xvfb().is_ok()).then(|| Screen::start(home)).transpose()?;
        if setup.headless {
            command.args(["-A", "null"]);
            match &screen {
                Some(screen) => command.env("DISPLAY", &screen.display),
                None if setup.orders.send_screen || setup.gdb.is_some() => {
                    bail!(
                        "without a window, lxdream needs Xvfb for screenshots and for GDB; install it, or use `--on sim`"
                    )
                }
                None => command.arg("-H"),
            };
        }
        // lxdream cannot pick a port, and reports a busy one only in its window.
        let port = setup.gdb.as_ref().map(Gdb::free_port).transpose()?;
        command.args(port.iter().flat_map(|port| ["-n".into(), "-g".into(), port.to_string()]));
        let log = File::create(home.join("lxdream.log"))?;
        command.current_dir(home).env("HOME", home).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(log);
        let mut process = Process::start(&mut command)?;
        setup.gdb.iter().zip(port).for_each(|(gdb, port)| gdb.announce(port));
        let output = Stream::new(process.0.stdout.take().context("lxdream has no output")?);
        Ok(Self { process, _screen: screen, folder, output, clock: WallClock::start(), has_window: !setup.headless })
    }

    fn log_tail(&self) -> String {
        log_tail(&self.folder.path().join("lxdream.log"))
    }
}

impl Machine for Lxdream {
    fn advance(&mut self) -> Result<Event> {
        if let Some(event) = self.output.advance(&mut self.clock) {
            return Ok(event);
        }
        self.process.wait_for(Duration::from_secs(5));
        let is_closed = self.has_window && self.process.0.try_wait()?.is_some_and(|status| status.success());
        Ok(if is_closed {
            Event::Closed
        } else {
            Event::Stopped(format!("lxdream ended unexpectedly{}", self.log_tail()))
        })
    }

    fn picture(&mut self) -> Result<Picture> {
        bail!("lxdream sent no picture; it does so when the program ends, so stop it with --frames")
    }

    fn backtrace(&self) -> Option<String> {
        Some(format!("lxdream stops at what it cannot emulate, and says why only in its window{}", self.log_tail()))
    }

    fn finish(self: Box<Self>) -> Result<Option<String>> {
        Ok(None)
    }
}
