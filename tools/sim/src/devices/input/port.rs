//! The targets `A` to `D` and `A1` to `D2`: what happens at a Maple port, and in its two slots.

use std::path::PathBuf;

use super::Action;
use super::keys;
use super::line::{Line, Step, parse_amount, parse_whole, quote};

/// A button of a controller.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Button {
    /// The A button.
    A = 2,
    /// The B button.
    B = 1,
    /// The C button of an arcade stick.
    C = 0,
    /// The Z button of an arcade stick.
    Z = 8,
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

/// What can be plugged into a port.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Peripheral {
    /// The standard pad.
    Controller,
    /// A controller with C and Z, and no analogue inputs.
    ArcadeStick,
    /// A US keyboard.
    Keyboard,
    /// A mouse with three buttons and a wheel.
    Mouse,
    /// A light gun.
    LightGun,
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
    /// It obeys, and holds the port's wire for this many microseconds before it answers.
    Slow(u32),
}

/// Something that is done to a VMU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CardAction {
    /// A file takes all its free blocks but this many.
    Fill(u8),
    /// A file takes every second free block.
    Fragment,
    /// It loses its format.
    Erase,
    /// Its writes fail, or work again.
    Worn(bool),
    /// It is pulled out as soon as this many more blocks have been written.
    PullAfter(u16),
    /// One of its buttons, by its bit in the report, goes down or comes up.
    Button(u8, bool),
}

/// One thing that happens at a port. Slots are 0 and 1; no slot means the device in the port itself.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PortAction {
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
    /// A key, by its USB usage number, goes down or comes up.
    Key(u8, bool),
    /// A mouse button goes down or comes up: 1 is right, 2 left and 3 middle.
    MouseButton(u8, bool),
    /// The mouse moves right and down, and its wheel turns towards the player.
    MouseMotion([i16; 3]),
    /// The light gun points at a pixel of a 640×480 picture, or away from the screen.
    Aim(Option<[u16; 2]>),
    /// The controller starts or stops sending noise for the inputs that it does not advertise.
    Junk(bool),
    /// A device is plugged into the port, in place of any other.
    Plug(Peripheral),
    /// A VMU is pushed into the controller.
    PlugVmu {
        /// Where it goes.
        slot: u8,
        /// The file that keeps its contents. Without one it is blank.
        file: Option<PathBuf>,
    },
    /// A rumble pack is pushed into this slot.
    PlugRumble(u8),
    /// The device that was last pulled out comes back.
    PlugAgain {
        /// Which device.
        slot: Option<u8>,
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
    /// Something is done to the VMU in this slot.
    Card(u8, CardAction),
}

/// A port, and perhaps one of its slots.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub port: u8,
    pub slot: Option<u8>,
}

impl Place {
    pub fn parse(name: &str) -> Option<Place> {
        match name.to_ascii_uppercase().as_bytes() {
            [port @ b'A'..=b'D'] => Some(Place { port: port - b'A', slot: None }),
            [port @ b'A'..=b'D', slot @ (b'1' | b'2')] => Some(Place { port: port - b'A', slot: Some(slot - b'1') }),
            _ => None,
        }
    }
}

/// `type` holds each key for half of this.
const FRAMES_PER_CHARACTER: u64 = 4;
const LONGEST_TEXT: usize = 1000;

/// Each verb, and how it is used.
const USAGE: &[(&[&str], &str)] = &[
    (&["press", "release"], "write a port and its buttons, like `30 A press a start` or `30 B press key shift x`"),
    (&["stick"], "write a port, then x and y from -1 to 1, like `30 A stick 1 -0.5`"),
    (&["trigger"], "write a port, left or right, and an amount from 0 to 1, like `30 A trigger left 1`"),
    (&["type"], "write a port and the text in quotation marks, like `30 B type \"Hello there\"`"),
    (&["move", "scroll"], "write a port and whole steps, like `30 B move 10 -5` or `30 B scroll 1`"),
    (&["aim"], "write a port and a pixel, like `30 B aim 320 240`, or `30 B aim away`"),
    (
        &["plug"],
        "write `30 B plug controller` (or arcade, keyboard, mouse, gun) for a port, \
         or `30 B1 plug vmu \"my card.bin\"` (or rumble) for a slot",
    ),
    (&["unplug"], "write `30 A unplug`, or `30 A1 unplug after 3` to pull a card once 3 blocks are written"),
    (&["silent", "busy", "answer"], "nothing follows silent, busy or answer"),
    (&["slow"], "write the delay in milliseconds, like `30 A2 slow 20`"),
    (&["junk"], "write a port and nothing more, like `30..90 A junk`"),
    (&["fill"], "write a slot, and perhaps how many blocks stay free, like `0 A1 fill 3`"),
    (&["fragment", "erase", "worn"], "write a slot and nothing more, like `0 A1 fragment`"),
];

pub(super) fn parse(Place { port, slot }: Place, line: &Line) -> Result<Vec<Step>, String> {
    if let (["type", text], None) = (line.keywords().as_slice(), slot)
        && !text.is_empty()
    {
        return type_text(port, line.word(1));
    }
    let step = |action| match opposite(&action) {
        Some(ending) => Step::until(Action::Port(port, action), Action::Port(port, ending)),
        None => Step::once(Action::Port(port, action)),
    };
    Ok(parse_actions(line, slot)?.into_iter().map(step).collect())
}

fn type_text(port: u8, text: &str) -> Result<Vec<Step>, String> {
    if text.len() > LONGEST_TEXT {
        return Err(format!("a line types at most {LONGEST_TEXT} characters: split the text"));
    }
    let mut steps = Vec::new();
    for (index, character) in (0..).zip(text.chars()) {
        let keys = keys::for_character(character)?;
        for (is_down, delay) in [(true, 0), (false, FRAMES_PER_CHARACTER / 2)] {
            let step = |&key| Step::once(Action::Port(port, PortAction::Key(key, is_down)));
            steps.extend(keys.iter().map(|key| step(key).after(index * FRAMES_PER_CHARACTER + delay)));
        }
    }
    Ok(steps)
}

fn parse_actions(line: &Line, slot: Option<u8>) -> Result<Vec<PortAction>, String> {
    let words = line.keywords();
    let axis = |text| parse_amount(text, -1.0).map(|amount| (128.0 + amount * 128.0).round() as u8);
    let pull = |text| parse_amount(text, 0.0).map(|amount| (amount * 255.0).round() as u8);
    let steps = |text| parse_whole(text, -10_000..=10_000).map(|steps| steps as i16);
    Ok(vec![match (words.as_slice(), slot) {
        ([verb @ ("press" | "release"), names @ ..], _) if !matches!(names, [] | ["key" | "mouse"]) => {
            return parse_buttons(names, slot, *verb == "press");
        }
        (["stick", x, y], None) => PortAction::Stick([axis(x)?, axis(y)?]),
        (["trigger", "left", amount], None) => PortAction::LeftTrigger(pull(amount)?),
        (["trigger", "right", amount], None) => PortAction::RightTrigger(pull(amount)?),
        (["move", x, y], None) => PortAction::MouseMotion([steps(x)?, steps(y)?, 0]),
        (["scroll", turn], None) => PortAction::MouseMotion([0, 0, steps(turn)?]),
        (["aim", "away"], None) => PortAction::Aim(None),
        (["aim", x, y], None) => {
            PortAction::Aim(Some([parse_whole(x, 0..=639)? as u16, parse_whole(y, 0..=479)? as u16]))
        }
        (["junk"], None) => PortAction::Junk(true),
        (["plug", "controller"], None) => PortAction::Plug(Peripheral::Controller),
        (["plug", "arcade"], None) => PortAction::Plug(Peripheral::ArcadeStick),
        (["plug", "keyboard"], None) => PortAction::Plug(Peripheral::Keyboard),
        (["plug", "mouse"], None) => PortAction::Plug(Peripheral::Mouse),
        (["plug", "gun"], None) => PortAction::Plug(Peripheral::LightGun),
        (["plug", "vmu"], Some(slot)) => PortAction::PlugVmu { slot, file: None },
        (["plug", "vmu", name], Some(slot)) if !name.is_empty() => {
            PortAction::PlugVmu { slot, file: Some(line.path(2)) }
        }
        (["plug", "rumble"], Some(slot)) => PortAction::PlugRumble(slot),
        (["plug", "again"], _) => PortAction::PlugAgain { slot },
        (["unplug"], _) => PortAction::Unplug { slot },
        (["unplug", "after", blocks], Some(slot)) => {
            PortAction::Card(slot, CardAction::PullAfter(parse_whole(blocks, 1..=10_000)? as u16))
        }
        (["silent"], _) => PortAction::Answer { slot, answer: Answer::Silent },
        (["busy"], _) => PortAction::Answer { slot, answer: Answer::Busy },
        (["slow", delay], _) => PortAction::Answer { slot, answer: Answer::Slow(parse_delay(delay)?) },
        (["answer"], _) => PortAction::Answer { slot, answer: Answer::Normal },
        (["fill"], Some(slot)) => PortAction::Card(slot, CardAction::Fill(0)),
        (["fill", free], Some(slot)) => PortAction::Card(slot, CardAction::Fill(parse_whole(free, 0..=200)? as u8)),
        (["fragment"], Some(slot)) => PortAction::Card(slot, CardAction::Fragment),
        (["erase"], Some(slot)) => PortAction::Card(slot, CardAction::Erase),
        (["worn"], Some(slot)) => PortAction::Card(slot, CardAction::Worn(true)),
        _ => return Err(explain(words[0])),
    }])
}

fn explain(verb: &str) -> String {
    match USAGE.iter().find(|(verbs, _)| verbs.contains(&verb)) {
        Some((_, usage)) => usage.to_string(),
        None => {
            let verbs: Vec<&str> = USAGE.iter().flat_map(|(verbs, _)| verbs.iter().copied()).collect();
            format!("{} is not {}", quote(verb), either(&verbs))
        }
    }
}

fn parse_buttons(names: &[&str], slot: Option<u8>, is_down: bool) -> Result<Vec<PortAction>, String> {
    use Button::{A, B, C, Down, Left, Right, Start, Up, X, Y, Z};
    const PAD_NAMES: [&str; 11] = ["a", "b", "c", "x", "y", "z", "start", "up", "down", "left", "right"];
    const PAD: [Button; 11] = [A, B, C, X, Y, Z, Start, Up, Down, Left, Right];
    // The card is upside down in a controller, so the player's up is the card's own down.
    const VMU: [&str; 8] = ["down", "up", "right", "left", "a", "b", "mode", "sleep"];
    const MOUSE: [&str; 3] = ["right", "left", "middle"];

    let each = |names: &[&str], known: &[&str], action: &dyn Fn(u8) -> PortAction| {
        let find = |name: &&str| match known.iter().position(|known| known == name) {
            Some(index) => Ok(action(index as u8)),
            None => Err(format!("{} is not {}", quote(name), either(known))),
        };
        names.iter().map(find).collect()
    };
    let change = if is_down { PortAction::Press } else { PortAction::Release };
    match (names, slot) {
        (_, Some(slot)) => each(names, &VMU, &|bit| PortAction::Card(slot, CardAction::Button(bit, is_down))),
        (["key", keys @ ..], _) => keys.iter().map(|name| Ok(PortAction::Key(keys::named(name)?, is_down))).collect(),
        (["mouse", buttons @ ..], _) => each(buttons, &MOUSE, &|index| PortAction::MouseButton(index + 1, is_down)),
        _ => each(names, &PAD_NAMES, &|index| change(PAD[usize::from(index)])),
    }
}

fn either(words: &[&str]) -> String {
    let (others, last) = words.split_at(words.len() - 1);
    format!("{} or {}", others.join(", "), last[0])
}

/// From milliseconds to microseconds.
fn parse_delay(text: &str) -> Result<u32, String> {
    let delay = text.parse::<f32>().ok().filter(|delay| (0.0..=1000.0).contains(delay));
    let delay = delay.ok_or_else(|| format!("{} is not a number of milliseconds from 0 to 1000", quote(text)))?;
    Ok((delay * 1000.0).round() as u32)
}

/// What ends a range of `action`.
fn opposite(action: &PortAction) -> Option<PortAction> {
    Some(match *action {
        PortAction::Press(button) => PortAction::Release(button),
        PortAction::Stick(_) => PortAction::Stick(Pad::default().stick),
        PortAction::LeftTrigger(_) => PortAction::LeftTrigger(0),
        PortAction::RightTrigger(_) => PortAction::RightTrigger(0),
        PortAction::Key(key, true) => PortAction::Key(key, false),
        PortAction::MouseButton(button, true) => PortAction::MouseButton(button, false),
        PortAction::Aim(Some(_)) => PortAction::Aim(None),
        PortAction::Junk(true) => PortAction::Junk(false),
        PortAction::Plug(_) => PortAction::Unplug { slot: None },
        PortAction::PlugVmu { slot, .. } | PortAction::PlugRumble(slot) => PortAction::Unplug { slot: Some(slot) },
        PortAction::PlugAgain { slot } => PortAction::Unplug { slot },
        PortAction::Unplug { slot } => PortAction::PlugAgain { slot },
        PortAction::Answer { slot, answer } if answer != Answer::Normal => {
            PortAction::Answer { slot, answer: Answer::Normal }
        }
        PortAction::Card(slot, CardAction::Worn(true)) => PortAction::Card(slot, CardAction::Worn(false)),
        PortAction::Card(slot, CardAction::Button(bit, true)) => PortAction::Card(slot, CardAction::Button(bit, false)),
        _ => return None,
    })
}
