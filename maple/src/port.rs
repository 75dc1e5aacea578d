//! What is in one port, worked out from its replies. Nothing here touches the hardware.

use crate::frame::{Reply, Request};
use crate::{Controller, DeviceInfo, Functions};

/// How many requests in a row a device may fail to answer.
const PATIENCE: u8 = 30;

/// A controller port, from the left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Port {
    /// The first.
    A,
    /// The second.
    B,
    /// The third.
    C,
    /// The fourth.
    D,
}

impl Port {
    /// All four, in order.
    pub const ALL: [Self; 4] = [Self::A, Self::B, Self::C, Self::D];
}

#[derive(Debug, Default)]
pub struct PortState {
    device: Option<DeviceInfo>,
    controller: Option<Controller>,
    /// False after a silence: there may be another device by now, which will answer nothing until it is asked who it is.
    is_identified: bool,
    failures: u8,
}

impl PortState {
    pub fn device(&self) -> Option<&DeviceInfo> {
        self.device.as_ref()
    }

    pub fn controller(&self) -> Option<&Controller> {
        self.controller.as_ref()
    }

    pub fn request(&self) -> Request {
        if self.is_identified && self.controller.is_some() {
            Request::Condition(Functions::CONTROLLER)
        } else {
            Request::DeviceInfo
        }
    }

    pub fn forget_edges(&mut self) {
        if let Some(controller) = &mut self.controller {
            controller.forget_edges();
        }
    }

    pub fn receive(&mut self, reply: Reply<'_>) {
        match (reply, &mut self.controller) {
            (Reply::DeviceInfo(data), _) if let Some(device) = DeviceInfo::parse(data) => self.identify(device),
            (Reply::Data(&[function, buttons, axes, ..]), Some(controller))
                if u32::from_be_bytes(function) == Functions::CONTROLLER.bits() =>
            {
                controller.update([buttons, axes]);
                self.failures = 0;
            }
            _ => {
                self.is_identified &= reply == Reply::SendAgain;
                self.failures += 1;
                if self.failures >= PATIENCE {
                    *self = Self::default();
                }
            }
        }
    }

    fn identify(&mut self, device: DeviceInfo) {
        let is_new = self.device.as_ref() != Some(&device);
        if is_new {
            self.controller = device.definition(Functions::CONTROLLER).map(Controller::new);
            self.device = Some(device);
        }
        // A controller that gives its name but never its state must not hold buttons down for ever.
        if is_new || self.controller.is_none() {
            self.failures = 0;
        }
        self.is_identified = true;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Buttons;
    use crate::frame::Word;

    const PAD: [u32; 4] = [1, 0x000F_06FE, 0, 0];
    const LIGHT_GUN: [u32; 4] = [0x81, 0, 0x0000_00FE, 0];
    const KEYBOARD: [u32; 4] = [0x40, 0x0205_0080, 0, 0];

    fn poll(port: &mut PortState, reply: Reply<'_>) {
        port.forget_edges();
        port.receive(reply);
    }

    fn introduce(port: &mut PortState, identity: [u32; 4]) {
        assert_eq!(port.request(), Request::DeviceInfo);
        let mut data: [Word; 28] = [[b' '; 4]; 28];
        data[..4].copy_from_slice(&identity.map(u32::to_be_bytes));
        data.as_flattened_mut()[18..24].copy_from_slice(b"A Toy\xE9");
        poll(port, Reply::DeviceInfo(&data));
    }

    /// Gives the held, pressed and released buttons.
    fn hold(port: &mut PortState, buttons: Buttons) -> [Buttons; 3] {
        assert_eq!(port.request(), Request::Condition(Functions::CONTROLLER));
        let [low, high] = (!buttons.bits()).to_le_bytes();
        poll(port, Reply::Data(&[[0, 0, 0, 1], [low, high, 0, 0], [128; 4]]));
        let pad = port.controller().unwrap();
        [pad.held(), pad.pressed(), pad.released()]
    }

    fn pad_holding_a() -> PortState {
        let mut port = PortState::default();
        introduce(&mut port, PAD);
        assert_eq!(hold(&mut port, Buttons::A), [Buttons::A, Buttons::A, Buttons::empty()]);
        port
    }

    #[test]
    fn an_edge_lasts_for_one_poll() {
        let mut port = pad_holding_a();
        assert_eq!(hold(&mut port, Buttons::X), [Buttons::X, Buttons::X, Buttons::A]);
        assert_eq!(hold(&mut port, Buttons::X), [Buttons::X, Buttons::empty(), Buttons::empty()]);
    }

    #[test]
    fn a_short_silence_keeps_buttons_held_and_makes_no_edges() {
        let mut port = pad_holding_a();
        for _ in 0..3 {
            (1..PATIENCE).for_each(|_| poll(&mut port, Reply::Nothing));
            introduce(&mut port, PAD);
            assert_eq!(hold(&mut port, Buttons::A), [Buttons::A, Buttons::empty(), Buttons::empty()]);
        }
    }

    #[test]
    fn a_busy_device_is_asked_the_same_again() {
        let mut port = pad_holding_a();
        poll(&mut port, Reply::SendAgain);
        assert_eq!(hold(&mut port, Buttons::A)[1], Buttons::empty());
    }

    #[test]
    fn a_long_silence_or_endless_nonsense_empties_the_port() {
        for reply in [Reply::Nothing, Reply::SendAgain, Reply::Data(&[[0, 0, 0, 1]]), Reply::DeviceInfo(&[[0; 4]; 5])] {
            let mut port = pad_holding_a();
            (0..PATIENCE).for_each(|_| poll(&mut port, reply));
            assert!(port.device().is_none() && port.controller().is_none(), "{reply:?}");
        }
    }

    #[test]
    fn a_quick_swap_is_noticed() {
        let mut port = pad_holding_a();
        poll(&mut port, Reply::Nothing);
        introduce(&mut port, KEYBOARD);
        assert_eq!((port.device().unwrap().name(), port.controller()), ("A Toy?", None));
        introduce(&mut port, LIGHT_GUN);
        assert_eq!(port.controller().unwrap().capabilities().buttons.bits(), 0xFE);
    }
}
