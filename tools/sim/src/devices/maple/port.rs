//! One port: a standard controller, if it is plugged in, and the two slots in that controller.

use super::card::Card;
use super::frame::{GET_CONDITION, Identity, Reply};
use super::vmu::Vmu;
use crate::Rule;
use crate::devices::bus::Signals;
use crate::devices::input::{Answer, Pad, PortAction};

const CONTROLLER: u32 = 0x0100_0000;
const MAIN_DEVICE: u8 = 0x20;

/// A, B, X, Y, Start, a direction pad, a stick and two triggers.
const IDENTITY: Identity =
    Identity { functions: CONTROLLER, capabilities: [0xFE06_0F00, 0, 0], name: "Controller", current: [430, 500] };

/// An estimate of how long a controller stays silent when a card is pushed into it.
const SILENT_FRAMES: u64 = 6;

pub(super) struct Port {
    pub pad: Pad,
    number: u8,
    has_controller: bool,
    silent_until: u64,
    answer: Answer,
    slots: [Option<Vmu>; 2],
}

impl Port {
    pub fn new(number: u8) -> Port {
        Port {
            pad: Pad::default(),
            number,
            has_controller: false,
            silent_until: 0,
            answer: Answer::Normal,
            slots: [None, None],
        }
    }

    pub fn plug_controller_with(&mut self, card: Card) {
        self.has_controller = true;
        self.insert(0, card);
    }

    fn insert(&mut self, slot: u8, card: Card) {
        let name = format!("{}{}", char::from(b'A' + self.number), slot + 1);
        self.slots[usize::from(slot)] = Some(Vmu::new(name, card));
    }

    /// Fails if a VMU's file cannot be used.
    pub fn apply(&mut self, action: PortAction, frame: u64) -> Result<(), String> {
        match action {
            PortAction::Press(button) => self.pad.buttons |= button.mask(),
            PortAction::Release(button) => self.pad.buttons &= !button.mask(),
            PortAction::Stick(position) => self.pad.stick = position,
            PortAction::LeftTrigger(pull) => self.pad.triggers[0] = pull,
            PortAction::RightTrigger(pull) => self.pad.triggers[1] = pull,
            PortAction::PlugController => self.has_controller = true,
            PortAction::PlugVmu { slot, file } => {
                self.insert(slot, Card::open(file)?);
                if frame > 0 {
                    self.silent_until = frame + SILENT_FRAMES;
                }
            }
            PortAction::Unplug { slot: Some(slot) } => self.slots[usize::from(slot)] = None,
            PortAction::Unplug { slot: None } => {
                self.has_controller = false;
                self.slots.iter_mut().flatten().for_each(Vmu::lose_power);
            }
            PortAction::Answer { slot: None, answer } => self.answer = answer,
            PortAction::Answer { slot: Some(slot), answer } => {
                if let Some(vmu) = &mut self.slots[usize::from(slot)] {
                    vmu.answer = answer;
                }
            }
        }
        Ok(())
    }

    pub fn finish(&self, signals: &mut Signals) {
        self.slots.iter().flatten().for_each(|vmu| vmu.finish(signals));
    }

    /// The frame that comes back for the frame in `words`, if any device answers.
    pub fn answer(&mut self, words: &[u32], frame: u64, signals: &mut Signals) -> Option<Vec<u32>> {
        let (header, payload) = words.split_first()?;
        let [command, recipient, sender, length] = header.to_le_bytes();
        if usize::from(length) != payload.len() {
            let detail = format!("a Maple frame's header counts {length} words, and its table entry {}", payload.len());
            signals.broken(Rule::DmaSetup, detail);
            return None;
        }
        if !self.has_controller || self.answer == Answer::Silent || frame < self.silent_until {
            return None;
        }
        let (reply, from) = match recipient & 0x3F {
            MAIN_DEVICE => {
                let occupied = u8::from(self.slots[0].is_some()) | u8::from(self.slots[1].is_some()) << 1;
                (self.answer_as_controller(command, payload), MAIN_DEVICE | occupied)
            }
            slot @ (1 | 2) => (self.slots[usize::from(slot) - 1].as_mut()?.answer(command, payload, signals)?, slot),
            _ => return None,
        };
        let (code, mut words) = reply.into_parts();
        words.insert(0, u32::from_le_bytes([code as u8, sender, self.number << 6 | from, words.len() as u8]));
        Some(words)
    }

    fn answer_as_controller(&self, command: u8, payload: &[u32]) -> Reply {
        match (command, payload) {
            _ if self.answer == Answer::Busy => Reply::Resend,
            (GET_CONDITION, [CONTROLLER]) => {
                let Pad { buttons, stick: [x, y], triggers: [left, right] } = self.pad;
                let [low, high] = (!buttons).to_le_bytes();
                Reply::Data(vec![
                    CONTROLLER,
                    u32::from_le_bytes([low, high, right, left]),
                    u32::from_le_bytes([x, y, 128, 128]),
                ])
            }
            _ => IDENTITY.answer(command, payload),
        }
    }
}
