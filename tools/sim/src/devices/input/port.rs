//! The targets `A` to `D` and `A1` to `D2`: what happens at a Maple port, and in its two slots.

use std::path::PathBuf;

use super::Action;
use super::line::{Line, Step, parse_amount, parse_whole, quote};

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

pub(super) fn parse(Place { port, slot }: Place, line: &Line) -> Result<Vec<Step>, String> {
    let step = |action| match opposite(&action) {
        Some(ending) => Step::until(Action::Port(port, action), Action::Port(port, ending)),
        None => Step::once(Action::Port(port, action)),
    };
    Ok(parse_actions(line, slot)?.into_iter().map(step).collect())
}

fn parse_actions(line: &Line, slot: Option<u8>) -> Result<Vec<PortAction>, String> {
    let words = line.keywords();
    let buttons =
        |action: fn(Button) -> PortAction| words[1..].iter().map(|name| parse_button(name).map(action)).collect();
    let axis = |text| parse_amount(text, -1.0).map(|amount| (128.0 + amount * 128.0).round() as u8);
    let byte = |text| parse_whole(text, 0..=255).map(|value| value as u8);
    let pull = |text| parse_amount(text, 0.0).map(|amount| (amount * 255.0).round() as u8);
    Ok(vec![match (words.as_slice(), slot) {
        (["press", _, ..], None) => return buttons(PortAction::Press),
        (["release", _, ..], None) => return buttons(PortAction::Release),
        (["stick", x, y], None) => PortAction::Stick([axis(x)?, axis(y)?]),
        (["stick", "raw", x, y], None) => PortAction::Stick([byte(x)?, byte(y)?]),
        (["trigger", "left", amount], None) => PortAction::LeftTrigger(pull(amount)?),
        (["trigger", "right", amount], None) => PortAction::RightTrigger(pull(amount)?),
        (["plug", "controller"], None) => PortAction::PlugController,
        (["plug", "vmu"], Some(slot)) => PortAction::PlugVmu { slot, file: None },
        (["plug", "vmu", name], Some(slot)) if !name.is_empty() => {
            PortAction::PlugVmu { slot, file: Some(line.path(2)) }
        }
        (["unplug"], _) => PortAction::Unplug { slot },
        (["silent"], _) => PortAction::Answer { slot, answer: Answer::Silent },
        (["busy"], _) => PortAction::Answer { slot, answer: Answer::Busy },
        (["answer"], _) => PortAction::Answer { slot, answer: Answer::Normal },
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
                "unplug" | "silent" | "busy" | "answer" => format!("nothing follows {}", quote(line.word(0))),
                _ => format!(
                    "{} is not press, release, stick, trigger, plug, unplug, silent, busy or answer",
                    quote(line.word(0))
                ),
            });
        }
    }])
}

/// What ends a range of `action`.
fn opposite(action: &PortAction) -> Option<PortAction> {
    Some(match *action {
        PortAction::Press(button) => PortAction::Release(button),
        PortAction::Stick(_) => PortAction::Stick(Pad::default().stick),
        PortAction::LeftTrigger(_) => PortAction::LeftTrigger(0),
        PortAction::RightTrigger(_) => PortAction::RightTrigger(0),
        PortAction::PlugController => PortAction::Unplug { slot: None },
        PortAction::PlugVmu { slot, .. } => PortAction::Unplug { slot: Some(slot) },
        PortAction::Unplug { slot: None } => PortAction::PlugController,
        PortAction::Answer { slot, answer: Answer::Silent | Answer::Busy } => {
            PortAction::Answer { slot, answer: Answer::Normal }
        }
        _ => return None,
    })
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
