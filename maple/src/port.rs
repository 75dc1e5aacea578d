//! What is in one port, worked out from its replies.

use dc_hal::time::Instant;

use crate::accessory::{Round, SlotState};
use crate::device::Identity;
use crate::frame::{MAIN_DEVICE, Reply, Request};
use crate::{Aim, Controller, DeviceInfo, Functions, Keyboard, Mouse};

/// How many requests in a row a device may fail to answer.
const PATIENCE: u8 = 30;
/// After a silence the slots are left alone for this many answers, because they may have caused it.
const REST: u8 = 8;

/// What the player does with the device in a port.
#[derive(Clone, Debug, Default)]
pub struct Input {
    pub controller: Option<Controller>,
    pub keyboard: Option<Keyboard>,
    pub mouse: Option<Mouse>,
    pub aim: Option<Aim>,
}

impl Input {
    /// A copy. This one starts afresh on its edges.
    pub fn take(&mut self) -> Self {
        let taken = self.clone();
        self.controller.iter_mut().for_each(Controller::forget_edges);
        self.keyboard.iter_mut().for_each(Keyboard::forget_edges);
        self.mouse.iter_mut().for_each(Mouse::forget_edges);
        self.aim = None;
        taken
    }

    fn function(&self) -> Option<Functions> {
        match self {
            Self { controller: Some(_), .. } => Some(Functions::CONTROLLER),
            Self { keyboard: Some(_), .. } => Some(Functions::KEYBOARD),
            Self { mouse: Some(_), .. } => Some(Functions::MOUSE),
            _ => None,
        }
    }

    fn update(&mut self, reply: Reply<'_>) -> Option<()> {
        match reply {
            Reply::Data(Functions::CONTROLLER, data) => self.controller.as_mut()?.update(*data.first_chunk()?),
            Reply::Data(Functions::KEYBOARD, data) => self.keyboard.as_mut()?.update(*data.first_chunk()?),
            Reply::Data(Functions::MOUSE, data) => self.mouse.as_mut()?.update(*data.first_chunk()?),
            _ => return None,
        }
        Some(())
    }
}

#[derive(Default)]
pub struct PortState {
    pub identity: Option<Identity>,
    pub input: Input,
    pub slots: [SlotState; 2],
    pub wants_aim: bool,
    /// False after a silence: there may be another device by now, which will answer nothing until it is asked who it is.
    is_identified: bool,
    failures: u8,
    rest: u8,
}

impl PortState {
    pub fn request(&self) -> Request<'static> {
        self.input.function().filter(|_| self.is_identified).map_or(Request::DeviceInfo, Request::Condition)
    }

    pub fn ask_slots(&mut self, round: &mut Round, mut send: impl FnMut(u8, Request<'_>)) {
        if round.is_closing || self.is_identified && self.rest == 0 {
            for (unit, slot) in (1..).zip(&mut self.slots) {
                slot.ask(round, &mut |request| send(unit, request));
            }
        }
    }

    pub fn receive(&mut self, unit: u8, reply: Reply<'_>, sender: u8, now: Instant) {
        if unit != MAIN_DEVICE {
            return self.slots[usize::from(unit) - 1].receive(reply, now);
        }
        if let Reply::DeviceInfo(data) = reply
            && let Some(info) = DeviceInfo::parse(data)
        {
            self.identify(info);
        } else if self.input.update(reply).is_some() {
            (self.failures, self.rest) = (0, self.rest.saturating_sub(1));
        } else {
            self.failures += 1;
            if self.failures >= PATIENCE {
                *self = Self::default();
            } else if reply != Reply::SendAgain {
                (self.is_identified, self.rest) = (false, REST);
                self.slots.iter_mut().for_each(SlotState::lose_contact);
            }
            return;
        }
        for (index, slot) in self.slots.iter_mut().enumerate() {
            slot.set_occupied(sender >> index & 1 != 0);
        }
    }

    fn identify(&mut self, info: DeviceInfo) {
        if self.identity.as_ref().is_none_or(|known| known.info != info) {
            let input = Input {
                controller: info.definition(Functions::CONTROLLER).map(Controller::new),
                keyboard: info.definition(Functions::KEYBOARD).map(Keyboard::new),
                mouse: info.definition(Functions::MOUSE).map(Mouse::new),
                aim: None,
            };
            *self = Self { identity: Some(Identity::new(info)), input, ..Self::default() };
        }
        // A controller that gives its name but never its state must not hold buttons down for ever.
        if self.input.function().is_none() {
            (self.failures, self.rest) = (0, 0);
        }
        self.is_identified = true;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_silence_or_endless_nonsense_empties_the_port() {
        let mut pad = [[0; 4]; 28];
        pad[0] = Functions::CONTROLLER.word();
        let short = Reply::Data(Functions::CONTROLLER, &[]);
        for reply in [Reply::Nothing, Reply::SendAgain, short, Reply::DeviceInfo(&[[0; 4]; 5])] {
            let mut port = PortState::default();
            port.receive(MAIN_DEVICE, Reply::DeviceInfo(&pad), 0, Instant::now());
            for _ in 0..PATIENCE {
                assert!(port.input.controller.is_some());
                port.receive(MAIN_DEVICE, reply, 0, Instant::now());
            }
            assert!(port.identity.is_none() && port.input.controller.is_none(), "{reply:?}");
        }
    }
}
