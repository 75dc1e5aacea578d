//! Runs the user's Flycast with a configuration of our own, a frame at a time.

mod debugging;
mod home;
mod input;
mod settings;

use crate::console::{Event, Machine};
use crate::process::{self, Process, START_LIMIT, log_tail};
use crate::text_mode::untranslated;
use crate::xvfb::Screen;
use crate::{Image, Picture, Setup};
use anyhow::{Context, Result, bail, ensure};
use debugging::Debugging;
use home::{Home, System};
pub use input::flycast_can_play;
pub(crate) use settings::configuration;
use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

/// What lockstep.lua prints after each frame. It cannot occur in UTF-8.
const FRAME_MARK: &[u8] = b"\xFF\0frame\0\xFE";

const CARD_SIZE: u64 = 128 * 1024;

const SETTINGS: &[&str] = &[
    "config:UseReios=yes",
    "config:Debug.SerialConsoleEnabled=yes",
    "config:PerGameVmu=no",
    "input:device1.2=10",
    // Nothing may reach the network.
    "config:FetchBoxart=no",
    "config:UploadCrashLogs=no",
    "config:DiscordPresence=no",
    "config:Debug.GDBEnabled=no",
    "network:EnableUPnP=no",
    "network:DCNet=no",
];

const HEADLESS_SETTINGS: &[&str] = &[
    "audio:backend=null",
    "config:pvr.rend=0",
    // With one thread, the screen holds the same picture at the same frame on every run.
    "config:rend.ThreadedRendering=no",
    "config:rend.vsync=no",
    "window:left=0",
    "window:top=0",
    "window:width=640",
    "window:height=480",
];

/// Finds the user's Flycast: `DC_FLYCAST`, else on `PATH`, else among a Mac's applications.
/// A `DC_FLYCAST` that names no program is an error.
pub fn find_flycast() -> Result<Option<PathBuf>> {
    let among_applications = || {
        let roots = std::env::home_dir().into_iter().chain([PathBuf::from("/")]);
        let mut programs = roots.map(|root| process::inside_bundle(&root.join("Applications/Flycast.app")));
        programs.find(|program| System::THIS == System::MacOs && program.is_file())
    };
    Ok(process::find("DC_FLYCAST", &["flycast", "Flycast"])?.or_else(among_applications))
}

pub(crate) struct Flycast {
    // Dropped in this order: the emulator, its screen, their files.
    process: Process,
    screen: Option<Screen>,
    home: Home,
    events: Receiver<Event>,
    /// What happened while a screenshot waited for the end of a frame.
    overtaken: VecDeque<Event>,
    input: input::Playback,
    card: Option<PathBuf>,
    frames: u64,
    is_held: bool,
    released_at: Instant,
    has_warned_of_lua: bool,
    debugging: Option<Debugging>,
}

impl Flycast {
    pub(crate) fn start(image: &Image, setup: &Setup) -> Result<Self> {
        let program = find_flycast()?
            .context("Flycast is not on PATH; install it, name it with DC_FLYCAST, or use `--on sim`")?;
        let input = input::Playback::new(&setup.input, setup.headless)?;
        let home = Home::new(System::THIS)?;
        if let Some(card) = setup.vmu.as_ref().filter(|card| card.exists()) {
            let size = fs::metadata(card)?.len();
            ensure!(size == CARD_SIZE, "{} has {size} bytes, but a VMU's image has {CARD_SIZE}", card.display());
            fs::copy(card, home.card()).with_context(|| format!("cannot read {}", card.display()))?;
        }

        let mut chosen = vec![settings::option("cable", &setup.cable.to_string())?];
        chosen.extend(configuration(&setup.settings)?);
        let (sender, events) = mpsc::channel();
        let debugging = setup.gdb.as_ref().map(|gdb| Debugging::prepare(gdb, sender.clone())).transpose()?;
        let mut command = home.command(&program)?;
        command.args(["-config", &SETTINGS.join(","), "-config", &chosen.join(",")]);
        let screen = setup.headless.then(|| Screen::start(home.path())).transpose()?;
        if let Some(screen) = &screen {
            command
                .args(["-config", &HEADLESS_SETTINGS.join(",")])
                .env("DISPLAY", &screen.display)
                .env("SDL_VIDEODRIVER", "x11")
                .env_remove("WAYLAND_DISPLAY")
                // The script runs it from another folder.
                .envs(input::find_xdotool().ok().flatten().map(|path| ("DC_XDOTOOL", path)));
        }
        command.args(debugging.iter().flat_map(|debugging| ["-config".into(), debugging.settings()]));
        let mut process = Process::start(
            command
                .arg(named_for_flycast(image, home.path())?)
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(File::create(home.log())?),
        )?;
        let output = process.0.stdout.take().context("Flycast has no output")?;
        std::thread::spawn(move || forward(untranslated(output), &sender));
        Ok(Self {
            process,
            screen,
            home,
            events,
            overtaken: VecDeque::new(),
            input,
            card: setup.vmu.clone(),
            frames: 0,
            is_held: false,
            released_at: Instant::now(),
            has_warned_of_lua: false,
            debugging,
        })
    }

    fn receive(&mut self) -> Result<Event> {
        if std::mem::take(&mut self.is_held)
            && let Some(script) = &mut self.process.0.stdin
        {
            let calls = self.input.take_calls(self.frames);
            // If Flycast has gone, its output ends too, and that is reported below.
            let _ = script.write_all(format!("{calls}\n").as_bytes());
            self.released_at = Instant::now();
        }
        let log = self.home.log();
        if self.debugging.is_some() && self.process.0.try_wait()?.is_some() {
            return self.explain_end();
        }
        self.debugging.iter_mut().try_for_each(|debugging| debugging.serve(&log))?;
        match self.events.recv_timeout(Duration::from_millis(50)) {
            Ok(Event::Frame) => {
                self.frames += 1;
                self.is_held = true;
                Ok(Event::Frame)
            }
            Ok(Event::Sent(mut bytes)) => {
                if let Some(debugging) = &mut self.debugging {
                    bytes = debugging.filter(bytes);
                }
                self.input.hear(&bytes, self.frames);
                Ok(Event::Sent(bytes))
            }
            Ok(event) => Ok(event),
            Err(RecvTimeoutError::Disconnected) => self.explain_end(),
            Err(RecvTimeoutError::Timeout) if self.debugging.is_some() => Ok(Event::Waiting),
            Err(RecvTimeoutError::Timeout) if self.released_at.elapsed() < START_LIMIT => Ok(Event::Waiting),
            // With a window, the user may have paused it, and can play without Lua.
            Err(RecvTimeoutError::Timeout) if self.screen.is_none() => {
                if self.frames == 0 && !std::mem::replace(&mut self.has_warned_of_lua, true) {
                    eprintln!("warning: Flycast has reported no frame; `--input` and `--frames` need a build with Lua");
                }
                Ok(Event::Waiting)
            }
            Err(RecvTimeoutError::Timeout) => bail!(
                "Flycast showed no frame for {} seconds; it must be a build with Lua, and have OpenGL{}",
                START_LIMIT.as_secs(),
                log_tail(&self.home.log())
            ),
        }
    }

    fn explain_end(&mut self) -> Result<Event> {
        self.process.wait_for(Duration::from_secs(5));
        let is_clean = self.process.0.try_wait()?.is_some_and(|status| status.success());
        let log = fs::read(self.home.log()).unwrap_or_default();
        let log = String::from_utf8_lossy(&log);
        if let Some((_, reason)) = log.split_once("Flycast has stopped: ") {
            return Ok(Event::Stopped(format!("Flycast stopped: {}", reason.lines().next().unwrap_or_default())));
        }
        match (is_clean && self.screen.is_none(), self.frames) {
            (true, _) => Ok(Event::Closed),
            (false, 0) => bail!("Flycast ended before its first frame{}", log_tail(&self.home.log())),
            (false, _) => Ok(Event::Stopped(format!("Flycast ended unexpectedly{}", log_tail(&self.home.log())))),
        }
    }
}

impl Machine for Flycast {
    fn advance(&mut self) -> Result<Event> {
        match self.overtaken.pop_front() {
            Some(event) => Ok(event),
            None => self.receive(),
        }
    }

    fn picture(&mut self) -> Result<Picture> {
        let asked = Instant::now();
        while !self.is_held {
            match self.receive()? {
                // GDB may have stopped the emulator, whose last picture is then on the screen.
                Event::Waiting if self.debugging.is_some() && asked.elapsed().as_secs() >= 2 => break,
                Event::Waiting => {}
                Event::Closed | Event::Stopped(_) => bail!("Flycast ended before the screenshot was taken"),
                event => self.overtaken.push_back(event),
            }
        }
        self.screen.as_ref().context("Flycast takes screenshots only when it is headless")?.picture()
    }

    fn finish(mut self: Box<Self>) -> Result<Option<String>> {
        let Some(card) = self.card.take() else { return Ok(None) };
        // The script ends Flycast when its input ends, and only then is the card's file complete.
        drop(self.process.0.stdin.take());
        let has_ended = self.process.wait_for(Duration::from_secs(20));
        let saved = fs::read(self.home.card()).unwrap_or_default();
        ensure!(
            has_ended && saved.len() as u64 == CARD_SIZE,
            "Flycast did not close its memory card, so {} is unchanged",
            card.display()
        );
        dc_build::write_atomically(&card, &saved).map(|()| None)
    }
}

/// Flycast tells an ELF from a disc by its name alone.
fn named_for_flycast(image: &Image, folder: &Path) -> Result<PathBuf> {
    let (path, extension) = match image {
        Image::Elf(path) => (path, "elf"),
        Image::Disc { path, .. } => (path, "cdi"),
    };
    if crate::image::is_sheet(path) || path.extension().is_some_and(|own| own == extension) {
        return Ok(std::path::absolute(path)?);
    }
    let copy = folder.join("program").with_extension(extension);
    fs::copy(path, &copy)?;
    Ok(copy)
}

/// Splits Flycast's output into the program's bytes and the ends of frames.
fn forward(mut output: impl Read, events: &Sender<Event>) {
    let mut pending = Vec::new();
    let mut buffer = [0; 4096];
    while let Ok(count @ 1..) = output.read(&mut buffer) {
        pending.extend(&buffer[..count]);
        // Nothing follows a mark until we answer it.
        let is_frame = pending.ends_with(FRAME_MARK);
        let mark = (0..=FRAME_MARK.len()).rev().find(|&length| pending.ends_with(&FRAME_MARK[..length]));
        let sent: Vec<u8> = pending.drain(..pending.len() - mark.unwrap_or(0)).collect();
        if !sent.is_empty() {
            let _ = events.send(Event::Sent(sent));
        }
        if is_frame {
            pending.clear();
            let _ = events.send(Event::Frame);
        }
    }
}
