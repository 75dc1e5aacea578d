//! Runs the built-in simulator, with or without a window.

#[cfg(target_os = "linux")]
mod gamepad;
mod keyboard;
mod sound;
pub(crate) mod window;

use crate::console::{Event, Machine};
use crate::gdb::{Bridge, Server};
use crate::{GdbServer, Image, Picture, Setup};
use anyhow::Result;
use dc_build::write_atomically;
use dc_sim::{CLOCK_HZ, Pad, Rule, Stop};
use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};
use window::Window;

/// The longest that the simulator runs without a look at the clock.
const SLICE_CYCLES: u64 = CLOCK_HZ / 20;
/// A host that cannot keep up draws only this often, and spends the rest of its time on the program.
const SLOWEST_REFRESH: Duration = Duration::from_millis(100);

pub(crate) struct Simulator {
    machine: dc_sim::Machine,
    events: VecDeque<Event>,
    profile: Option<PathBuf>,
    player: Option<Player>,
    sound: sound::Outputs,
    server: Option<Server>,
    bridge: Option<Bridge>,
    /// The last byte of a crashed program's exit message, which would end the run while GDB looks at it.
    withheld: Option<u8>,
}

/// Someone at a window, for whom the simulator keeps to the console's own speed.
struct Player {
    window: Arc<Window>,
    pad: Pad,
    /// When the frame that ended at `cycles` was due.
    due: Instant,
    cycles: u64,
    drawn: Instant,
}

impl Simulator {
    pub(crate) fn start(image: &Image, setup: &Setup, window: Option<Arc<Window>>) -> Result<Self> {
        let mut options = dc_sim::Options::default();
        options.allowed = setup.allowed.clone();
        options.cable = setup.cable;
        options.input = setup.input.clone();
        options.vmu = setup.vmu.clone();
        options.profile = setup.profile.is_some();
        options.seed = setup.seed.unwrap_or(options.seed);
        setup.settings.iter().try_for_each(|(key, value)| options.set(key, value))?;
        if let Image::Disc { symbols, .. } = image {
            options.symbols = symbols.clone();
        }
        let gdb = |server| setup.gdb.as_ref().filter(|gdb| gdb.server == server);
        // GDB asks the stub for memory that was never written.
        options.allowed.extend(gdb(GdbServer::Stub).map(|_| Rule::Uninitialized));
        let mut machine = dc_sim::Machine::boot(image.path(), options)?;
        let server = gdb(GdbServer::Own).map(Server::open).transpose()?;
        let bridge = gdb(GdbServer::Stub).map(Bridge::open).transpose()?;
        let mut sound = sound::Outputs::open(setup.wav.as_deref(), window.is_some())?;
        sound.listen(&mut machine)?;
        let now = Instant::now();
        let player = window.map(|window| Player { window, pad: Pad::default(), due: now, cycles: 0, drawn: now });
        Ok(Self {
            machine,
            events: VecDeque::new(),
            profile: setup.profile.clone(),
            player,
            sound,
            server,
            bridge,
            withheld: None,
        })
    }

    fn take_sent(&mut self) -> Vec<u8> {
        let mut sent: Vec<u8> = self.withheld.take().into_iter().chain(self.machine.take_console()).collect();
        if self.server.as_ref().is_some_and(Server::is_holding_crash) {
            self.withheld = sent.pop_if(|byte| *byte == b'\\');
        }
        match &mut self.bridge {
            Some(bridge) => bridge.take_from_console(&sent),
            None => sent,
        }
    }

    fn run(&mut self) {
        let limit = self.machine.cycles() + SLICE_CYCLES;
        if let Some(bridge) = &mut self.bridge {
            self.machine.send_console(&bridge.for_console());
        }
        let event = match &mut self.server {
            Some(server) => server.run(&mut self.machine, limit),
            None => Some(self.machine.run(limit)),
        };
        let Some(event) = event else { return self.events.push_back(Event::Closed) };
        let sent = self.take_sent();
        if !sent.is_empty() {
            self.events.push_back(Event::Sent(sent));
        }
        self.events.push_back(match event {
            dc_sim::Event::Frame => match &mut self.player {
                Some(player) => player.end_frame(&mut self.machine),
                None => Event::Frame,
            },
            dc_sim::Event::Paused if self.player.as_ref().is_some_and(|player| player.window.is_closed()) => {
                Event::Closed
            }
            dc_sim::Event::Stopped(Stop::Exit(code)) => Event::Message { key: "exit".into(), value: code.to_string() },
            dc_sim::Event::Stopped(stop) => Event::Stopped(stop.to_string()),
            _ => Event::Waiting,
        });
    }
}

impl Player {
    fn end_frame(&mut self, machine: &mut dc_sim::Machine) -> Event {
        let cycles = machine.cycles() - std::mem::replace(&mut self.cycles, machine.cycles());
        self.due += Duration::from_secs_f64(cycles as f64 / CLOCK_HZ as f64);
        if Instant::now() <= self.due || self.drawn.elapsed() >= SLOWEST_REFRESH {
            self.window.show(picture_of(machine));
            self.drawn = Instant::now();
        }
        let now = Instant::now();
        std::thread::sleep(self.due.saturating_duration_since(now));
        // Time that was lost long ago is not made up by racing.
        self.due = self.due.max(now.checked_sub(SLOWEST_REFRESH).unwrap_or(now));
        // Only changes are passed on, so that an idle player does not overrule an input script.
        let pad = self.window.pad();
        if std::mem::replace(&mut self.pad, pad) != pad {
            machine.set_pad(0, pad);
        }
        if self.window.is_closed() { Event::Closed } else { Event::Frame }
    }
}

impl Machine for Simulator {
    fn advance(&mut self) -> Result<Event> {
        if self.events.is_empty() {
            self.run();
            self.sound.listen(&mut self.machine)?;
        }
        Ok(self.events.pop_front().unwrap_or(Event::Waiting))
    }

    fn picture(&mut self) -> Result<Picture> {
        Ok(picture_of(&mut self.machine))
    }

    fn backtrace(&self) -> Option<String> {
        Some(self.machine.backtrace().to_string())
    }

    fn finish(self: Box<Self>) -> Result<Option<String>> {
        if let (Some(path), Some(profile)) = (&self.profile, self.machine.profile()) {
            let [report, graph] = profile_files(path);
            write_atomically(&report, profile.report().as_bytes())?;
            write_atomically(&graph, profile.flame_graph().as_bytes())?;
        }
        self.sound.finish()?;
        // The devices make their last checks after the program has sent its exit code.
        Ok(self.events.into_iter().find_map(|event| match event {
            Event::Stopped(report) => Some(report),
            _ => None,
        }))
    }
}

fn picture_of(machine: &mut dc_sim::Machine) -> Picture {
    let picture = machine.picture();
    Picture { width: picture.width, height: picture.height, pixels: picture.rgb.as_chunks().0.to_vec() }
}

/// Where the profile that is asked for as `path` goes: the report, and the flame graph.
pub fn profile_files(path: &Path) -> [PathBuf; 2] {
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg")) {
        [path.with_extension("txt"), path.into()]
    } else {
        [path.into(), path.with_extension("svg")]
    }
}
