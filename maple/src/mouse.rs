//! Mice.

use bitflags::bitflags;

use crate::edges::Edges;
use crate::frame::Word;

const AT_REST: i32 = 0x200;

bitflags! {
    /// A set of a mouse's buttons.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct MouseButtons: u8 {
        /// The right one.
        const RIGHT = 1 << 1;
        /// The left one.
        const LEFT = 1 << 2;
        /// The third, which Sega's mouse has on its side.
        const MIDDLE = 1 << 3;
    }
}

/// A mouse, as it was at the last [`poll`](crate::Maple::poll).
#[derive(Clone, Debug)]
pub struct Mouse {
    advertised_buttons: MouseButtons,
    advertised_axes: u8,
    buttons: Edges<MouseButtons>,
    motion: [i32; 3],
}

impl Mouse {
    pub(crate) fn new(definition: u32) -> Self {
        let [_, buttons, advertised_axes, _] = definition.to_be_bytes();
        let advertised_buttons = MouseButtons::from_bits_truncate(buttons);
        Self { advertised_buttons, advertised_axes, buttons: Edges::default(), motion: [0; 3] }
    }

    pub(crate) fn update(&mut self, [[buttons, ..], axes @ ..]: [Word; 3]) {
        self.buttons.update(self.advertised_buttons - MouseButtons::from_bits_retain(buttons));
        for (index, (motion, &raw)) in self.motion.iter_mut().zip(axes.as_flattened().as_chunks().0).enumerate() {
            if self.advertised_axes >> index & 1 != 0 {
                *motion = motion.saturating_add(i32::from(u16::from_le_bytes(raw)) - AT_REST);
            }
        }
    }

    pub(crate) fn forget_edges(&mut self) {
        self.buttons.forget();
        self.motion = [0; 3];
    }

    /// The buttons that are down.
    pub fn held(&self) -> MouseButtons {
        self.buttons.held
    }

    /// The buttons that went down between the last two polls.
    pub fn pressed(&self) -> MouseButtons {
        self.buttons.pressed
    }

    /// The buttons that came up between the last two polls.
    pub fn released(&self) -> MouseButtons {
        self.buttons.released
    }

    /// How far it moved right and down between the last two polls.
    pub fn motion(&self) -> (i32, i32) {
        (self.motion[0], self.motion[1])
    }

    /// How far its wheel turned towards the player between the last two polls.
    pub fn wheel(&self) -> i32 {
        self.motion[2]
    }
}
