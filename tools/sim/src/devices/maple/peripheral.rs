//! What is plugged into a port itself: a controller, keyboard, mouse or light gun, and the player's hands on it.

use super::frame::{GET_CONDITION, Identity, Reply, to_words};
use crate::devices::input::{Pad, Peripheral};

const CONTROLLER: u32 = 0x0100_0000;
const KEYBOARD: u32 = 0x4000_0000;
const LIGHT_GUN: u32 = 0x8000_0000;
const MOUSE: u32 = 0x0002_0000;

const FIRST_MODIFIER: u8 = 0xE0;
const REPORTED_KEYS: usize = 6;
const TOO_MANY_KEYS: u8 = 1;
const MOUSE_AT_REST: i32 = 0x200;

/// It outlasts the device, so that a script may hold a button before it plugs anything in.
#[derive(Default)]
pub(super) struct Hands {
    pub pad: Pad,
    /// In the order that they went down.
    pub keys: Vec<u8>,
    pub mouse_buttons: u8,
    /// What the mouse has yet to report.
    pub motion: [i32; 3],
    pub aim: Option<[u16; 2]>,
    /// The state of the noise generator, while there is junk.
    pub junk: Option<u64>,
}

impl Peripheral {
    fn identity(self) -> Identity {
        let (functions, capabilities, name, current) = match self {
            Peripheral::Controller => (CONTROLLER, [0xFE06_0F00, 0, 0], "Controller", [430, 500]),
            Peripheral::ArcadeStick => (CONTROLLER, [0xFF07_0000, 0, 0], "Arcade stick", [270, 370]),
            Peripheral::Keyboard => (KEYBOARD, [0x8000_0502, 0, 0], "Keyboard", [430, 501]),
            Peripheral::Mouse => (MOUSE, [0x0007_0E00, 0, 0], "Mouse", [400, 500]),
            Peripheral::LightGun => (LIGHT_GUN | CONTROLLER, [0, 0xFE00_0000, 0], "Light gun", [105, 288]),
        };
        Identity { functions, capabilities, name, current }
    }

    pub(super) fn slots(self) -> usize {
        match self {
            Peripheral::Controller => 2,
            Peripheral::ArcadeStick | Peripheral::LightGun => 1,
            Peripheral::Keyboard | Peripheral::Mouse => 0,
        }
    }

    pub(super) fn answer(self, hands: &mut Hands, command: u8, payload: &[u32]) -> Reply {
        let identity = self.identity();
        let (function, report) = match (command, payload) {
            (GET_CONDITION, &[function]) if function & identity.functions != 0 => match function {
                CONTROLLER => (function, hands.controller(identity.capabilities.into_iter().fold(0, |a, b| a | b))),
                KEYBOARD => (function, hands.keyboard()),
                MOUSE => (function, hands.mouse()),
                _ => return Reply::UnknownCommand,
            },
            _ => return identity.answer(command, payload),
        };
        Reply::Data([function].into_iter().chain(to_words(&report)).collect())
    }
}

impl Hands {
    fn controller(&mut self, capabilities: u32) -> Vec<u8> {
        let [_, axes, high_buttons, low_buttons] = capabilities.to_le_bytes();
        let axis = |index: u8| if axes >> index & 1 != 0 { 0xFF } else { 0 };
        let advertised = [low_buttons, high_buttons, axis(0), axis(1), axis(2), axis(3), axis(4), axis(5)];
        let Pad { buttons, stick: [x, y], triggers: [left, right] } = self.pad;
        let [low, high] = (!buttons).to_le_bytes();
        let real = [low, high, right, left, x, y, 128, 128];
        self.junk = self.junk.map(|noise| noise.wrapping_mul(0x5851_F42D_4C95_7F2D).wrapping_add(1).rotate_left(17));
        let other = self.junk.map_or([0xFF, 0xFF, 0, 0, 128, 128, 128, 128], u64::to_le_bytes);
        (0..8).map(|index| real[index] & advertised[index] | other[index] & !advertised[index]).collect()
    }

    fn keyboard(&self) -> Vec<u8> {
        let (modifiers, mut keys): (Vec<u8>, Vec<u8>) = self.keys.iter().partition(|&&key| key >= FIRST_MODIFIER);
        if keys.len() > REPORTED_KEYS {
            keys.fill(TOO_MANY_KEYS);
        }
        keys.resize(REPORTED_KEYS, 0);
        [vec![modifiers.iter().fold(0, |all, key| all | 1 << (key & 7)), 0], keys].concat()
    }

    fn mouse(&mut self) -> Vec<u8> {
        let mut axes = [MOUSE_AT_REST; 8];
        for (axis, motion) in axes.iter_mut().zip(&mut self.motion) {
            let reported = (*motion).clamp(-MOUSE_AT_REST, MOUSE_AT_REST - 1);
            *motion -= reported;
            *axis += reported;
        }
        let axes = axes.into_iter().flat_map(|axis| (axis as u16).to_le_bytes());
        [!self.mouse_buttons, 0, 0, 0].into_iter().chain(axes).collect()
    }
}
