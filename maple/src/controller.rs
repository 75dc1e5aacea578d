//! Pads, arcade sticks, wheels, and whatever else has the controller function.

use bitflags::bitflags;
use dc_hal::math;

use crate::edges::Edges;
use crate::frame::Word;
use crate::{I1F15, U1F15};

const CENTER: u8 = 128;

bitflags! {
    /// A set of buttons. The standard pad has A, B, X, Y, Start and one direction pad.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Buttons: u16 {
        /// C, on arcade sticks.
        const C = 1 << 0;
        /// B.
        const B = 1 << 1;
        /// A.
        const A = 1 << 2;
        /// Start.
        const START = 1 << 3;
        /// Up on the direction pad.
        const UP = 1 << 4;
        /// Down on the direction pad.
        const DOWN = 1 << 5;
        /// Left on the direction pad.
        const LEFT = 1 << 6;
        /// Right on the direction pad.
        const RIGHT = 1 << 7;
        /// Z, on arcade sticks.
        const Z = 1 << 8;
        /// Y.
        const Y = 1 << 9;
        /// X.
        const X = 1 << 10;
        /// D, on the Twin Stick.
        const D = 1 << 11;
        /// Up on the second direction pad.
        const SECOND_UP = 1 << 12;
        /// Down on the second direction pad.
        const SECOND_DOWN = 1 << 13;
        /// Left on the second direction pad.
        const SECOND_LEFT = 1 << 14;
        /// Right on the second direction pad.
        const SECOND_RIGHT = 1 << 15;
    }

    /// A set of analogue inputs.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Axes: u8 {
        /// The right trigger.
        const RIGHT_TRIGGER = 1 << 0;
        /// The left trigger.
        const LEFT_TRIGGER = 1 << 1;
        /// The stick's left and right, or a wheel.
        const STICK_X = 1 << 2;
        /// The stick's up and down.
        const STICK_Y = 1 << 3;
        /// The second stick's left and right.
        const SECOND_STICK_X = 1 << 4;
        /// The second stick's up and down.
        const SECOND_STICK_Y = 1 << 5;
    }
}

/// The inputs that a controller has. Any other always reads as at rest, whatever the device sends for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Capabilities {
    /// Its buttons.
    pub buttons: Buttons,
    /// Its sticks and triggers.
    pub axes: Axes,
}

/// Where a stick is: from −1 to just under 1 each way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stick {
    /// Right is positive.
    pub x: I1F15,
    /// Down is positive.
    pub y: I1F15,
}

impl Stick {
    /// The position as (x, y).
    pub fn to_f32(self) -> (f32, f32) {
        let convert = |axis: I1F15| f32::from(axis.to_bits()) * (1.0 / 32768.0);
        (convert(self.x), convert(self.y))
    }

    /// The position as (x, y), but zero within `radius` of the centre, because worn sticks do not return all the way. Its
    /// length rises smoothly from there to at most 1.
    pub fn with_dead_zone(self, radius: f32) -> (f32, f32) {
        let (x, y) = self.to_f32();
        let radius = radius.max(0.0);
        let length = math::sqrt(x * x + y * y);
        if length.min(1.0) <= radius {
            return (0.0, 0.0);
        }
        let scale = (length.min(1.0) - radius) / ((1.0 - radius) * length);
        (x * scale, y * scale)
    }
}

/// A controller, as it was at the last [`poll`](crate::Maple::poll).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Controller {
    capabilities: Capabilities,
    buttons: Edges<Buttons>,
    /// In the order of [`Axes`].
    axes: [u8; 6],
}

impl Controller {
    const AXES_AT_REST: [u8; 6] = [0, 0, CENTER, CENTER, CENTER, CENTER];

    pub(crate) fn new(definition: u32) -> Self {
        let capabilities = Capabilities {
            buttons: Buttons::from_bits_retain(definition as u16),
            axes: Axes::from_bits_truncate((definition >> 16) as u8),
        };
        Self { capabilities, buttons: Edges::default(), axes: Self::AXES_AT_REST }
    }

    pub(crate) fn update(&mut self, [[low, high, right, left], [x, y, second_x, second_y]]: [Word; 2]) {
        // A pressed button is a zero.
        self.buttons.update(self.capabilities.buttons - Buttons::from_bits_retain(u16::from_le_bytes([low, high])));
        for (index, value) in [right, left, x, y, second_x, second_y].into_iter().enumerate() {
            if self.capabilities.axes.bits() >> index & 1 != 0 {
                self.axes[index] = value;
            }
        }
    }

    pub(crate) fn forget_edges(&mut self) {
        self.buttons.forget();
    }

    /// The inputs that it has.
    pub fn capabilities(&self) -> Capabilities {
        self.capabilities
    }

    /// The buttons that are down.
    pub fn held(&self) -> Buttons {
        self.buttons.held
    }

    /// The buttons that went down between the last two polls.
    pub fn pressed(&self) -> Buttons {
        self.buttons.pressed
    }

    /// The buttons that came up between the last two polls.
    pub fn released(&self) -> Buttons {
        self.buttons.released
    }

    /// The analogue stick.
    pub fn stick(&self) -> Stick {
        Stick { x: centered(self.axes[2]), y: centered(self.axes[3]) }
    }

    /// The second analogue stick, which the standard pad lacks.
    pub fn second_stick(&self) -> Stick {
        Stick { x: centered(self.axes[4]), y: centered(self.axes[5]) }
    }

    /// The left trigger, from 0 to 1.
    pub fn left_trigger(&self) -> U1F15 {
        pulled(self.axes[1])
    }

    /// The right trigger, from 0 to 1.
    pub fn right_trigger(&self) -> U1F15 {
        pulled(self.axes[0])
    }
}

fn centered(raw: u8) -> I1F15 {
    I1F15::from_bits((i16::from(raw) - i16::from(CENTER)) << 8)
}

fn pulled(raw: u8) -> U1F15 {
    U1F15::from_bits(((u32::from(raw) << 15) / 255) as u16)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn analogue_inputs_reach_both_ends() {
        let mut pad = Controller::new(0x000F_06FE);
        pad.update([[0xFF, 0xFF, 255, 0], [0, 255, 0, 0]]);
        assert_eq!((pad.right_trigger(), pad.left_trigger()), (U1F15::ONE, U1F15::ZERO));
        assert_eq!(pad.stick().to_f32(), (-1.0, 127.0 / 128.0));
    }

    #[test]
    fn junk_in_inputs_that_a_controller_lacks_is_ignored() {
        let mut stick = Controller::new(0x0000_07FF);
        stick.update([[0xFF, 0x07, 77, 77], [0, 255, 1, 2]]);
        assert_eq!(stick, Controller::new(0x0000_07FF));
    }

    #[test]
    fn the_dead_zone_is_round_and_has_no_step() {
        let at = |x, y| Stick { x: centered(x), y: centered(y) }.with_dead_zone(0.25);
        assert_eq!(at(150, 106), (0.0, 0.0));
        assert!((0.001..0.02).contains(&at(161, 128).0));
        assert_eq!(at(0, 128), (-1.0, 0.0));
        let (x, y) = at(0, 0);
        assert!((x.hypot(y) - 1.0).abs() < 1e-6);
        assert_eq!(Stick { x: I1F15::MIN, y: I1F15::MIN }.with_dead_zone(1.0), (0.0, 0.0));
    }
}
