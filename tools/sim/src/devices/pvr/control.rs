//! The five lists, and the control words that head every polygon in parameter memory.

use std::fmt;

use crate::devices::bus::{bit, bits};
use crate::devices::interrupts::Event;

/// The side of a tile, in pixels.
pub(super) const TILE: usize = 32;

/// In the order of their numbers, their blocks in memory and their pointers in the region array.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum List {
    Opaque,
    OpaqueModifier,
    Translucent,
    TranslucentModifier,
    PunchThrough,
}

impl List {
    pub const ALL: [List; 5] =
        [List::Opaque, List::OpaqueModifier, List::Translucent, List::TranslucentModifier, List::PunchThrough];

    pub fn holds_volumes(self) -> bool {
        matches!(self, List::OpaqueModifier | List::TranslucentModifier)
    }

    pub fn end_event(self) -> Event {
        match self {
            List::Opaque => Event::OpaqueDone,
            List::OpaqueModifier => Event::OpaqueModifierDone,
            List::Translucent => Event::TranslucentDone,
            List::TranslucentModifier => Event::TranslucentModifierDone,
            List::PunchThrough => Event::PunchThroughDone,
        }
    }
}

impl fmt::Display for List {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = ["opaque", "opaque modifier", "translucent", "translucent modifier", "punch-through"];
        write!(f, "the {} list", names[*self as usize])
    }
}

/// The kinds of entry in an object list, by their top bits. A strip has bit 31 clear.
pub(super) const TRIANGLE_ARRAY: u32 = 0x8000_0000;
pub(super) const QUAD_ARRAY: u32 = 0xA000_0000;
pub(super) const LINK: u32 = 0xE000_0000;
pub(super) const END_OF_LIST: u32 = 0xF000_0000;

/// The first control word: depth, culling, and what the vertices hold.
#[derive(Clone, Copy)]
pub(super) struct Isp(pub u32);

impl Isp {
    /// Bits 0, 1 and 2 pass a pixel whose 1/w is less than, equal to and greater than the one before it.
    pub fn depth_test(self) -> u32 {
        bits(self.0, 31, 29)
    }

    /// For a modifier volume: 1 or 2 on the last triangle of a volume whose inside or outside is modified.
    pub fn volume_instruction(self) -> u32 {
        bits(self.0, 31, 29)
    }

    pub fn culling(self) -> u32 {
        bits(self.0, 28, 27)
    }

    pub fn writes_depth(self) -> bool {
        !bit(self.0, 26)
    }

    pub fn textured(self) -> bool {
        bit(self.0, 25)
    }

    pub fn has_offset(self) -> bool {
        self.textured() && bit(self.0, 24)
    }

    pub fn gouraud(self) -> bool {
        bit(self.0, 23)
    }

    pub fn short_uv(self) -> bool {
        bit(self.0, 22)
    }

    /// The words of a vertex after its position, for one volume.
    pub fn paint_words(self) -> u32 {
        let uv = if self.short_uv() { 1 } else { 2 };
        1 + u32::from(self.has_offset()) + if self.textured() { uv } else { 0 }
    }
}

/// The second and third control words: how a surface is coloured, and its texture.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Material {
    pub tsp: u32,
    pub texture: u32,
}
