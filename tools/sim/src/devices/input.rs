//! Input scripts: what happens to the controllers and cards, frame by frame.

use std::fmt;
use std::io::Read;
use std::path::{Path, PathBuf};

const VERSION: &str = "1";
const LARGEST_SCRIPT: u64 = 16 << 20;

/// A button of the standard controller.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Button {
    /// The A button.
    A = 2,
    /// The B button.
    B = 1,
    /// The X button.
    X = 10,
    /// The Y button.
    Y = 9,
    /// The Start button.
    Start = 3,
    /// Up on the direction pad.
    Up = 4,
    /// Down on the direction pad.
    Down = 5,
    /// Left on the direction pad.
    Left = 6,
    /// Right on the direction pad.
    Right = 7,
}

impl Button {
    /// This button's bit in a controller's report.
    pub fn mask(self) -> u16 {
        1 << self as u16
    }
}

/// The state of a controller.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pad {
    /// The [`Button::mask`] of every button that is held.
    pub buttons: u16,
    /// The stick's x and y: 128 is the centre, 255 is right or down.
    pub stick: [u8; 2],
    /// How far the left and right triggers are pulled.
    pub triggers: [u8; 2],
}

impl Default for Pad {
    fn default() -> Pad {
        Pad { buttons: 0, stick: [128; 2], triggers: [0; 2] }
    }
}

/// How a device that is plugged in treats the frames sent to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Answer {
    /// It answers them.
    Normal,
    /// It says nothing, so that the program sees reply -1.
    Silent,
    /// It asks for each again, with reply -4.
    Busy,
}

/// One thing that happens at a port. Slots are 0 and 1; no slot means the controller itself.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// A button goes down.
    Press(Button),
    /// A button comes up.
    Release(Button),
    /// The stick moves, as in [`Pad::stick`].
    Stick([u8; 2]),
    /// The left trigger moves.
    LeftTrigger(u8),
    /// The right trigger moves.
    RightTrigger(u8),
    /// A controller is plugged in.
    PlugController,
    /// A VMU is pushed into the controller.
    PlugVmu {
        /// Where it goes.
        slot: u8,
        /// The file that keeps its contents. Without one it is blank.
        file: Option<PathBuf>,
    },
    /// A device is pulled out.
    Unplug {
        /// Which device.
        slot: Option<u8>,
    },
    /// A device starts to answer in another way.
    Answer {
        /// Which device.
        slot: Option<u8>,
        /// How it answers from now on.
        answer: Answer,
    },
}

/// An action, with its time and place.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InputEvent {
    /// How many frames have been shown when it happens.
    pub frame: u64,
    /// 0 to 3, for ports A to D.
    pub port: u8,
    /// What happens.
    pub action: Action,
}

/// A script that cannot be read or understood. It displays as the file, the line, the cause and the cure.
#[derive(Debug)]
pub struct InputError(String);

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for InputError {}

/// Presses, plugs and unplugs, by frame.
///
/// ```
/// let script = dc_sim::InputScript::parse("30..32 A press start", "menu.input".as_ref())?;
/// assert_eq!(script.events()[1].frame, 32);
/// assert_eq!(script.events()[1].action, dc_sim::Action::Release(dc_sim::Button::Start));
/// # Ok::<(), dc_sim::InputError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct InputScript {
    events: Vec<InputEvent>,
}

impl InputScript {
    /// Reads a script of up to 16 MiB.
    pub fn load(path: &Path) -> Result<InputScript, InputError> {
        let error =
            |why: &dyn fmt::Display| InputError(format!("cannot read the input script {}: {why}", path.display()));
        let mut bytes = Vec::new();
        let read = std::fs::File::open(path).and_then(|file| file.take(LARGEST_SCRIPT + 1).read_to_end(&mut bytes));
        if read.map_err(|why| error(&why))? as u64 > LARGEST_SCRIPT {
            return Err(error(&"it is larger than the limit of 16 MiB"));
        }
        match std::str::from_utf8(&bytes) {
            Ok(text) if !text.contains('\0') => InputScript::parse(text, path),
            _ => Err(error(&"it is not UTF-8 text. Save it as UTF-8")),
        }
    }

    /// Parses `text`. Errors name `path`, and VMU files are found from its folder.
    pub fn parse(text: &str, path: &Path) -> Result<InputScript, InputError> {
        let folder = path.parent().unwrap_or(Path::new(""));
        let (mut events, mut endings) = (Vec::new(), Vec::new());
        let text = text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n");
        for (index, line) in text.split(['\n', '\r']).enumerate() {
            split_words(line)
                .and_then(|words| parse_line(&words, folder, &mut events, &mut endings))
                .map_err(|why| InputError(format!("{}:{}: {why}", path.display(), index + 1)))?;
        }
        // Within a frame, ranges end before anything begins, so that one range can follow another.
        endings.append(&mut events);
        endings.sort_by_key(|event| event.frame);
        Ok(InputScript { events: endings })
    }

    /// Everything that happens, in order. A range has become two events.
    pub fn events(&self) -> &[InputEvent] {
        &self.events
    }

    pub(super) fn into_events(self) -> Vec<InputEvent> {
        self.events
    }
}

/// The words before any comment. Quotes keep spaces and `#` in a file's name.
fn split_words(line: &str) -> Result<Vec<&str>, String> {
    let mut words = Vec::new();
    let mut rest = line.trim_start();
    while !rest.is_empty() && !rest.starts_with('#') {
        let (word, after) = match rest.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"').ok_or("a quotation mark is not closed")?,
            None => rest.split_at(rest.find(|c: char| c.is_whitespace() || c == '#').unwrap_or(rest.len())),
        };
        words.push(word);
        rest = after.trim_start();
    }
    Ok(words)
}

fn parse_line(
    words: &[&str],
    folder: &Path,
    events: &mut Vec<InputEvent>,
    endings: &mut Vec<InputEvent>,
) -> Result<(), String> {
    let (time, place, verb, arguments) = match words {
        [] => return Ok(()),
        [keyword, version] if keyword.eq_ignore_ascii_case("version") => {
            return match *version {
                VERSION => Ok(()),
                _ => Err(format!(
                    "this script is version {}, and only {VERSION} is known: update cargo-dc",
                    quote(version)
                )),
            };
        }
        [time, place, verb, arguments @ ..] => (time, place, verb, arguments),
        _ => return Err("a line is a frame, a port and an action, like `30 A press start`".into()),
    };
    let (from, until) = match time.split_once("..") {
        Some((from, until)) => (parse_frame(from)?, Some(parse_frame(until)?)),
        None => (parse_frame(time)?, None),
    };
    if until.is_some_and(|until| until <= from) {
        return Err(format!("the range {} is empty: it must end after it begins", quote(time)));
    }
    let (port, slot) = match place.to_ascii_uppercase().as_bytes() {
        [port @ b'A'..=b'D'] => (port - b'A', None),
        [port @ b'A'..=b'D', slot @ (b'1' | b'2')] => (port - b'A', Some(slot - b'1')),
        _ => return Err(format!("{} is not a port (A to D) or a slot (A1 to D2)", quote(place))),
    };
    for action in parse_actions(verb, arguments, slot, folder)? {
        if let Some(frame) = until {
            let action = opposite(&action).ok_or("this action has no end: give it one frame, not a range")?;
            endings.push(InputEvent { frame, port, action });
        }
        events.push(InputEvent { frame: from, port, action });
    }
    Ok(())
}

fn parse_actions(verb: &str, arguments: &[&str], slot: Option<u8>, folder: &Path) -> Result<Vec<Action>, String> {
    let lowered: Vec<String> = [verb].iter().chain(arguments).map(|word| word.to_ascii_lowercase()).collect();
    let lowered: Vec<&str> = lowered.iter().map(String::as_str).collect();
    let buttons =
        |action: fn(Button) -> Action| lowered[1..].iter().map(|name| parse_button(name).map(action)).collect();
    let axis = |text| parse_amount(text, -1.0).map(|amount| (128.0 + amount * 128.0).round() as u8);
    let pull = |text| parse_amount(text, 0.0).map(|amount| (amount * 255.0).round() as u8);
    Ok(vec![match (lowered.as_slice(), slot) {
        (["press", _, ..], None) => return buttons(Action::Press),
        (["release", _, ..], None) => return buttons(Action::Release),
        (["stick", x, y], None) => Action::Stick([axis(x)?, axis(y)?]),
        (["trigger", "left", amount], None) => Action::LeftTrigger(pull(amount)?),
        (["trigger", "right", amount], None) => Action::RightTrigger(pull(amount)?),
        (["plug", "controller"], None) => Action::PlugController,
        (["plug", "vmu"], Some(slot)) => Action::PlugVmu { slot, file: None },
        (["plug", "vmu", name], Some(slot)) if !name.is_empty() => {
            Action::PlugVmu { slot, file: Some(folder.join(arguments[1])) }
        }
        (["unplug"], _) => Action::Unplug { slot },
        (["silent"], _) => Action::Answer { slot, answer: Answer::Silent },
        (["busy"], _) => Action::Answer { slot, answer: Answer::Busy },
        (["answer"], _) => Action::Answer { slot, answer: Answer::Normal },
        (other, _) => {
            return Err(match other[0] {
                "press" | "release" => "write a port and its buttons, like `30 A press a start`".into(),
                "stick" => "write a port, then x and y from -1 to 1, like `30 A stick 1 -0.5`".into(),
                "trigger" => {
                    "write a port, left or right, and an amount from 0 to 1, like `30 A trigger left 1`".into()
                }
                "plug" => {
                    "write `30 B plug controller` for a port, or `30 B1 plug vmu \"my card.bin\"` for a slot".into()
                }
                "unplug" | "silent" | "busy" | "answer" => format!("nothing follows {}", quote(verb)),
                _ => format!(
                    "{} is not press, release, stick, trigger, plug, unplug, silent, busy or answer",
                    quote(verb)
                ),
            });
        }
    }])
}

/// What ends a range of `action`.
fn opposite(action: &Action) -> Option<Action> {
    Some(match *action {
        Action::Press(button) => Action::Release(button),
        Action::Stick(_) => Action::Stick(Pad::default().stick),
        Action::LeftTrigger(_) => Action::LeftTrigger(0),
        Action::RightTrigger(_) => Action::RightTrigger(0),
        Action::PlugController => Action::Unplug { slot: None },
        Action::PlugVmu { slot, .. } => Action::Unplug { slot: Some(slot) },
        Action::Unplug { slot: None } => Action::PlugController,
        Action::Answer { slot, answer: Answer::Silent | Answer::Busy } => {
            Action::Answer { slot, answer: Answer::Normal }
        }
        _ => return None,
    })
}

fn parse_frame(text: &str) -> Result<u64, String> {
    text.parse().map_err(|_| format!("{} is not a frame: write a whole number, or a range like 30..60", quote(text)))
}

fn parse_amount(text: &str, least: f32) -> Result<f32, String> {
    let amount = text.parse().ok().filter(|amount| (least..=1.0).contains(amount));
    amount.ok_or_else(|| format!("{} is not a number from {least} to 1, like 0.5", quote(text)))
}

fn parse_button(name: &str) -> Result<Button, String> {
    Ok(match name {
        "a" => Button::A,
        "b" => Button::B,
        "x" => Button::X,
        "y" => Button::Y,
        "start" => Button::Start,
        "up" => Button::Up,
        "down" => Button::Down,
        "left" => Button::Left,
        "right" => Button::Right,
        _ => return Err(format!("{} is not a, b, x, y, start, up, down, left or right", quote(name))),
    })
}

/// A user's word, fit for a message: short, and with what cannot be seen spelt out.
fn quote(word: &str) -> String {
    format!("`{}`", word.chars().take(40).flat_map(char::escape_debug).collect::<String>())
}
