//! Input scripts: what happens to the console from outside, frame by frame. Each target has a file of its own.

mod cues;
mod disc;
mod keys;
mod line;
mod port;
mod serial;
mod sound;

use std::fmt;
use std::io::Read;
use std::path::Path;

use crate::Error;
pub use cues::Cues;
pub use disc::{DiscAction, DiscPlace};
use line::{Line, Step, quote, split_words};
pub(crate) use port::Place;
pub use port::{Answer, Button, CardAction, Pad, Peripheral, PortAction};
pub use serial::SerialAction;
pub use sound::SoundAction;

const VERSION: &str = "1";
const LARGEST_SCRIPT: u64 = 16 << 20;

type Parser = fn(&Line) -> Result<Vec<Step>, String>;

/// The targets that have a name. Any other word must be a port or a slot.
#[rustfmt::skip]
const TARGETS: &[(&str, Parser)] = &[
    ("sound", sound::parse),
    ("serial", serial::parse),
    ("disc", disc::parse),
];

/// One thing that happens to the console.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// Something happens at a port: 0 to 3, for A to D.
    Port(u8, PortAction),
    /// Something happens to the sound chip.
    Sound(SoundAction),
    /// The other end of the serial cable does something.
    Serial(SerialAction),
    /// Something happens to the drive.
    Disc(DiscAction),
}

/// An action, with its time.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InputEvent {
    /// How many `after` lines stand above its own.
    pub cue: usize,
    /// How many frames have been shown when it happens, since that cue or else since the start.
    pub frame: u64,
    /// What happens.
    pub action: Action,
}

/// Presses, plugs and unplugs, by frame.
///
/// ```
/// let mut options = dc_sim::Options::default();
/// options.input = dc_sim::InputScript::parse("30..32 A press start", "menu.input")?;
/// # Ok::<(), dc_sim::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct InputScript {
    events: Vec<InputEvent>,
    cues: Vec<String>,
}

impl InputScript {
    /// Reads a script of up to 16 MiB.
    pub fn load(path: impl AsRef<Path>) -> Result<InputScript, Error> {
        let path = path.as_ref();
        let error = |why: &dyn fmt::Display| Error(format!("cannot read the input script {}: {why}", path.display()));
        let mut bytes = Vec::new();
        let read = std::fs::File::open(path).and_then(|file| file.take(LARGEST_SCRIPT + 1).read_to_end(&mut bytes));
        if read.map_err(|why| error(&why))? as u64 > LARGEST_SCRIPT {
            return Err(error(&"it is larger than the limit of 16 MiB"));
        }
        match std::str::from_utf8(&bytes) {
            Ok(text) if !text.contains('\0') => {
                let script = InputScript::parse(text, path)?;
                script.check_ports().map_err(|why| Error(format!("{}: {why}", path.display())))?;
                Ok(script)
            }
            _ => Err(error(&"it is not UTF-8 text. Save it as UTF-8")),
        }
    }

    /// Parses `text`. Errors name `path`, and files are found from its folder.
    pub fn parse(text: &str, path: impl AsRef<Path>) -> Result<InputScript, Error> {
        let path = path.as_ref();
        let mut timeline = Timeline::default();
        let text = text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n");
        for (index, line) in text.split(['\n', '\r']).enumerate() {
            timeline
                .add_script_line(line, path.parent().unwrap_or(Path::new("")))
                .map_err(|why| Error(format!("{}:{}: {why}", path.display(), index + 1)))?;
        }
        Ok(timeline.finish())
    }

    /// Parses one line whose frames count from now: `A1 unplug`, `+3 A press a` or `+3..+9 A silent`.
    /// Frame 0 of the result is now.
    pub fn parse_line(line: &str) -> Result<InputScript, Error> {
        let mut timeline = Timeline::default();
        timeline.add_relative_line(line).map_err(|why| Error(format!("cannot do {}: {why}", quote(line))))?;
        Ok(timeline.finish())
    }

    /// Everything that happens, in order. A range has become two events.
    #[doc(hidden)]
    pub fn events(&self) -> &[InputEvent] {
        &self.events
    }

    /// What listens for the texts of its `after` lines.
    #[doc(hidden)]
    pub fn cues(&self) -> Cues {
        Cues::new(self.cues.clone())
    }

    /// The cards and discs that it puts in.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.events.iter().filter_map(|event| match &event.action {
            Action::Port(_, PortAction::PlugVmu { file, .. }) | Action::Disc(DiscAction::Insert(file)) => {
                file.as_deref()
            }
            _ => None,
        })
    }

    /// A button may be held before its device is plugged in, but a port that stays empty is a mistake.
    fn check_ports(&self) -> Result<(), String> {
        let mut is_filled = [true, false, false, false];
        for event in &self.events {
            if let Action::Port(port, PortAction::Plug(_)) = event.action {
                is_filled[usize::from(port)] = true;
            }
        }
        self.events.iter().try_for_each(|InputEvent { frame, action, .. }| match *action {
            Action::Port(_, PortAction::Unplug { .. }) => Ok(()),
            Action::Port(port, _) if !is_filled[usize::from(port)] => {
                let port = char::from(b'A' + port);
                Err(format!(
                    "frame {frame} uses port {port}, which is empty: add a line like `0 {port} plug controller`"
                ))
            }
            _ => Ok(()),
        })
    }

    pub(super) fn into_events(self) -> Vec<InputEvent> {
        self.events
    }
}

#[derive(Default)]
struct Timeline {
    beginnings: Vec<InputEvent>,
    endings: Vec<InputEvent>,
    cues: Vec<String>,
}

impl Timeline {
    fn add_script_line(&mut self, line: &str, folder: &Path) -> Result<(), String> {
        match split_words(line)?.as_slice() {
            [] => Ok(()),
            [keyword, version] if keyword.eq_ignore_ascii_case("version") => match *version {
                VERSION => Ok(()),
                _ => Err(format!(
                    "this script is version {}, and only {VERSION} is known: update cargo-dc",
                    quote(version)
                )),
            },
            [keyword, words @ ..] if keyword.eq_ignore_ascii_case("after") => {
                self.cues.push(cues::parse(words)?);
                Ok(())
            }
            [time, ..] if time.contains('+') => {
                Err(format!("{} is not a frame: a script counts from the start, so leave out the +", quote(time)))
            }
            [time, target, words @ ..] if !words.is_empty() => self.add(time, &Line::new(target, words, folder)),
            _ => Err("a line is a frame, a port and an action, like `30 A press start`".into()),
        }
    }

    fn add_relative_line(&mut self, line: &str) -> Result<(), String> {
        let words = split_words(line)?;
        let (time, words) = match words.as_slice() {
            [time, rest @ ..] if time.split("..").all(|frame| frame.starts_with('+')) => (*time, rest),
            [time, ..] if time.starts_with(|first: char| first.is_ascii_digit() || first == '+') => {
                return Err("frames count from now here: write +3 or +3..+9, or no frame for at once".into());
            }
            all => ("0", all),
        };
        match words {
            [target, words @ ..] if !words.is_empty() => self.add(time, &Line::new(target, words, Path::new(""))),
            _ => Err("write a port and an action, like `A press start`".into()),
        }
    }

    fn add(&mut self, time: &str, line: &Line) -> Result<(), String> {
        let (from, until) = match time.split_once("..") {
            Some((from, until)) => (parse_frame(from)?, Some(parse_frame(until)?)),
            None => (parse_frame(time)?, None),
        };
        if until.is_some_and(|until| until <= from) {
            return Err(format!("the range {} is empty: it must end after it begins", quote(time)));
        }
        let cue = self.cues.len();
        for Step { action, ending, delay } in parse_steps(line)? {
            if let Some(frame) = until {
                let action = ending.ok_or("this action has no end: give it one frame, not a range")?;
                self.endings.push(InputEvent { cue, frame, action });
            }
            self.beginnings.push(InputEvent { cue, frame: from.saturating_add(delay), action });
        }
        Ok(())
    }

    fn finish(mut self) -> InputScript {
        // Within a frame, ranges end before anything begins, so that one range can follow another.
        self.endings.append(&mut self.beginnings);
        self.endings.sort_by_key(|event| (event.cue, event.frame));
        InputScript { events: self.endings, cues: self.cues }
    }
}

fn parse_steps(line: &Line) -> Result<Vec<Step>, String> {
    if let Some((_, parse)) = TARGETS.iter().find(|(name, _)| line.target.eq_ignore_ascii_case(name)) {
        return parse(line);
    }
    let place = Place::parse(line.target).ok_or_else(|| {
        let others: String = TARGETS.iter().map(|(name, _)| format!(" or `{name}`")).collect();
        format!("{} is not a port (A to D) or a slot (A1 to D2){others}", quote(line.target))
    })?;
    port::parse(place, line)
}

fn parse_frame(text: &str) -> Result<u64, String> {
    text.parse().map_err(|_| format!("{} is not a frame: write a whole number, or a range like 30..60", quote(text)))
}
