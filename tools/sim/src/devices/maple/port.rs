//! One port: the device that is plugged in, the two slots in that device, and the wire that they share.

use super::card::Card;
use super::frame::Reply;
use super::peripheral::Hands;
use super::rumble::Rumble;
use super::vmu::Vmu;
use crate::Rule;
use crate::devices::bus::Signals;
use crate::devices::clock::microseconds;
use crate::devices::input::{Answer, Peripheral, PortAction};

const MAIN_DEVICE: u8 = 0x20;

/// An estimate of how long a controller stays silent when something is pushed into it.
const SILENT_FRAMES: u64 = 6;

enum Accessory {
    Vmu(Box<Vmu>),
    Rumble(Rumble),
}

/// A device that has been pulled out is kept, so that it can come back.
struct Socket<T> {
    device: Option<T>,
    is_plugged: bool,
    answer: Answer,
}

impl<T> Socket<T> {
    const EMPTY: Socket<T> = Socket { device: None, is_plugged: false, answer: Answer::Normal };

    fn holding(device: T) -> Socket<T> {
        Socket { device: Some(device), is_plugged: true, answer: Answer::Normal }
    }

    fn plugged(&self) -> Option<&T> {
        self.device.as_ref().filter(|_| self.is_plugged)
    }
}

impl Socket<Accessory> {
    fn lose_power(&mut self) {
        match &mut self.device {
            Some(Accessory::Vmu(vmu)) => vmu.lose_power(),
            Some(Accessory::Rumble(pack)) => *pack = Rumble::default(),
            None => {}
        }
    }
}

/// A reply's frame, and the cycles that pass before it begins.
pub(super) struct Response {
    pub words: Vec<u32>,
    pub delay: u64,
}

pub(super) struct Port {
    pub hands: Hands,
    number: u8,
    main: Socket<Peripheral>,
    slots: [Socket<Accessory>; 2],
    silent_until_frame: u64,
    /// A slow device holds the wire until this cycle.
    wire_free_at: u64,
}

impl Port {
    pub fn new(number: u8) -> Port {
        Port {
            hands: Hands::default(),
            number,
            main: Socket::EMPTY,
            slots: [Socket::EMPTY, Socket::EMPTY],
            silent_until_frame: 0,
            wire_free_at: 0,
        }
    }

    pub fn plug_controller_with(&mut self, card: Card) {
        self.main = Socket::holding(Peripheral::Controller);
        self.slots[0] = Socket::holding(Accessory::Vmu(Vmu::new(self.slot_name(0), card).into()));
    }

    fn slot_name(&self, slot: u8) -> String {
        format!("{}{}", char::from(b'A' + self.number), slot + 1)
    }

    fn insert(&mut self, slot: u8, accessory: Option<Accessory>, frame: u64) {
        let socket = &mut self.slots[usize::from(slot)];
        match accessory {
            Some(accessory) => *socket = Socket::holding(accessory),
            None if socket.is_plugged => return,
            None => socket.is_plugged = true,
        }
        if frame > 0 {
            self.silent_until_frame = frame + SILENT_FRAMES;
        }
    }

    /// Fails if a VMU's file cannot be used, or if there is no VMU to act on.
    pub fn apply(&mut self, action: PortAction, frame: u64) -> Result<(), String> {
        let hands = &mut self.hands;
        match action {
            PortAction::Press(button) => hands.pad.buttons |= button.mask(),
            PortAction::Release(button) => hands.pad.buttons &= !button.mask(),
            PortAction::Stick(position) => hands.pad.stick = position,
            PortAction::LeftTrigger(pull) => hands.pad.triggers[0] = pull,
            PortAction::RightTrigger(pull) => hands.pad.triggers[1] = pull,
            PortAction::Key(key, is_down) => {
                hands.keys.retain(|&held| held != key);
                hands.keys.extend(is_down.then_some(key));
            }
            PortAction::MouseButton(bit, is_down) => {
                hands.mouse_buttons = hands.mouse_buttons & !(1 << bit) | u8::from(is_down) << bit;
            }
            PortAction::MouseMotion(steps) => {
                hands.motion = std::array::from_fn(|axis| hands.motion[axis].saturating_add(steps[axis].into()));
            }
            PortAction::Aim(pixel) => hands.aim = pixel,
            PortAction::Junk(is_on) => hands.junk = is_on.then_some(frame),
            PortAction::Plug(kind) if self.main.plugged() == Some(&kind) => {}
            PortAction::Plug(kind) => {
                // No hand swaps two devices between one frame and the next.
                if self.main.is_plugged && frame > 0 {
                    self.silent_until_frame = frame + SILENT_FRAMES;
                }
                self.slots.iter_mut().for_each(Socket::lose_power);
                self.main = Socket::holding(kind);
            }
            PortAction::PlugVmu { slot, file } => {
                self.insert(
                    slot,
                    Some(Accessory::Vmu(Vmu::new(self.slot_name(slot), Card::open(file)?).into())),
                    frame,
                );
            }
            PortAction::PlugRumble(slot) => self.insert(slot, Some(Accessory::Rumble(Rumble::default())), frame),
            PortAction::PlugAgain { slot: Some(slot) } => self.insert(slot, None, frame),
            PortAction::PlugAgain { slot: None } => self.main.is_plugged = true,
            PortAction::Unplug { slot: Some(slot) } => self.pull(slot.into()),
            PortAction::Unplug { slot: None } => {
                self.main.is_plugged = false;
                self.slots.iter_mut().for_each(Socket::lose_power);
            }
            PortAction::Answer { slot: None, answer } => self.main.answer = answer,
            PortAction::Answer { slot: Some(slot), answer } => self.slots[usize::from(slot)].answer = answer,
            PortAction::Card(slot, action) => match &mut self.slots[usize::from(slot)].device {
                Some(Accessory::Vmu(vmu)) => vmu.apply(action),
                _ => return Err(format!("the input script acts on a VMU in {}: plug one in", self.slot_name(slot))),
            },
        }
        Ok(())
    }

    fn pull(&mut self, slot: usize) {
        self.slots[slot].is_plugged = false;
        self.slots[slot].lose_power();
    }

    pub fn finish(&self, signals: &mut Signals) {
        for (slot, socket) in (0..).zip(&self.slots) {
            match socket.plugged() {
                Some(Accessory::Vmu(vmu)) => vmu.finish(signals),
                Some(Accessory::Rumble(pack)) => pack.finish(&self.slot_name(slot), signals),
                None => {}
            }
        }
    }

    pub fn observe(&self, slot: u8, key: &[&str], now: u64) -> Option<String> {
        match (self.slots[usize::from(slot)].device.as_ref()?, key) {
            (Accessory::Vmu(vmu), _) => vmu.observe(key),
            (Accessory::Rumble(pack), ["rumble"]) => Some(pack.strength(now).to_string()),
            _ => None,
        }
    }

    /// The pixel that a light gun in this port sees.
    pub fn aim(&self) -> Option<[u16; 2]> {
        self.hands.aim.filter(|_| self.main.plugged() == Some(&Peripheral::LightGun))
    }

    /// What comes back for the frame in `words`, if any device answers within `timeout` cycles.
    pub fn answer(&mut self, words: &[u32], frame: u64, timeout: u64, signals: &mut Signals) -> Option<Response> {
        let response = self.deliver(words, frame, signals);
        if let Some(Response { delay, .. }) = response {
            self.wire_free_at = signals.now + delay;
        }
        let response = response.filter(|response| response.delay < timeout);
        if response.is_none() {
            // After a silence the program cannot know what a card has heard, and must start its block over.
            let recipient = words[0] >> 8 & 0x3F;
            for (slot, socket) in self.slots.iter_mut().enumerate() {
                if let Some(Accessory::Vmu(vmu)) = &mut socket.device
                    && (recipient == MAIN_DEVICE.into() || recipient == 1 << slot)
                {
                    vmu.abandon_write();
                }
            }
        }
        response
    }

    fn deliver(&mut self, words: &[u32], frame: u64, signals: &mut Signals) -> Option<Response> {
        let (header, payload) = words.split_first()?;
        let [command, recipient, sender, length] = header.to_le_bytes();
        if usize::from(length) != payload.len() {
            let detail = format!("a Maple frame's header counts {length} words, and its table entry {}", payload.len());
            signals.broken(Rule::DmaSetup, detail);
            return None;
        }
        let kind = *self.main.plugged()?;
        if self.main.answer == Answer::Silent || frame < self.silent_until_frame || signals.now < self.wire_free_at {
            return None;
        }
        let occupied = (0..kind.slots()).map(|slot| u8::from(self.slots[slot].plugged().is_some()) << slot).sum::<u8>();
        let (reply, from, manner) = match recipient & 0x3F {
            MAIN_DEVICE if self.main.answer == Answer::Busy => (Reply::Resend, MAIN_DEVICE | occupied, Answer::Busy),
            MAIN_DEVICE => (kind.answer(&mut self.hands, command, payload), MAIN_DEVICE | occupied, self.main.answer),
            unit @ (1 | 2) if unit & occupied != 0 => {
                let slot = usize::from(unit) - 1;
                (self.answer_in_slot(slot, command, payload, signals)?, unit, self.slots[slot].answer)
            }
            _ => return None,
        };
        let (code, mut words) = reply.into_parts();
        words.insert(0, u32::from_le_bytes([code as u8, sender, self.number << 6 | from, words.len() as u8]));
        Some(Response { words, delay: if let Answer::Slow(delay) = manner { microseconds(delay.into()) } else { 0 } })
    }

    fn answer_in_slot(&mut self, slot: usize, command: u8, payload: &[u32], signals: &mut Signals) -> Option<Reply> {
        let socket = &mut self.slots[slot];
        let is_busy = socket.answer == Answer::Busy;
        match socket.device.as_mut()? {
            _ if socket.answer == Answer::Silent => None,
            Accessory::Rumble(_) if is_busy => Some(Reply::Resend),
            Accessory::Rumble(pack) => Some(pack.answer(command, payload, signals)),
            Accessory::Vmu(vmu) => {
                let reply = vmu.answer(command, payload, is_busy, signals);
                if vmu.take_pull() {
                    self.pull(slot);
                }
                Some(reply)
            }
        }
    }
}
