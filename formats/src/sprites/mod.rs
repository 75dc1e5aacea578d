//! `.dcspr`: sprites on [pages](crate::atlas), found by number or by name, and the animations made of them.
//!
//! A *view* is an action such as walking. It has a *loop* for each direction, and a loop is a list of *frames*.
//!
//! ```
//! use dc_formats::{Buffer, atlas::Region, sprites::{Builder, Frame, Sheet, Sprite}};
//!
//! let mut builder = Builder::new(&["page.dctex"]);
//! builder.add_sprite(Sprite { number: 7, name: "coin", size: [16, 16], region: Region::default() });
//! builder.add_view("spin", [("", false, &[Frame::new(7, 100)][..])]);
//! let file = Buffer::from(&builder.finish()?[..]);
//!
//! let sheet = Sheet::parse(&file)?;
//! let frame = sheet.view("spin").and_then(|view| view.loops().next()).unwrap().frame_at(250);
//! assert_eq!(sheet.get(frame.sprite), sheet.named("coin"));
//! # Ok::<(), dc_formats::Error>(())
//! ```

mod read;
mod write;

use bytemuck::{Pod, Zeroable};

use crate::atlas::{Region, Run};
use crate::signature::Signature;
pub use read::{Loop, Sheet, View};
pub use write::Builder;

/// The extension of sprite sheets.
pub const EXTENSION: &str = "dcspr";

const SIGNATURE: Signature = Signature::new(*b"DCSP", 1);
const FLIPPED: u16 = 1;
const CONTINUES: u32 = 1;

/// One picture of a sheet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprite<'a> {
    /// Its number, which no other in the sheet has.
    pub number: u32,
    /// Its name, which is empty if it has none.
    pub name: &'a str,
    /// The artist's width and height, before clear margins were trimmed.
    pub size: [u16; 2],
    /// The part that is drawn.
    pub region: Region,
}

/// One step of an animation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Frame {
    /// The number of the sprite that it shows.
    pub sprite: u32,
    /// How many milliseconds it lasts, which is at least one.
    pub delay: u16,
    flags: u16,
    /// Pixels right and down to move the sprite by.
    pub offset: [i16; 2],
    /// A number for the game, such as a footstep's sound; 0 for none.
    pub event: u32,
}

impl Frame {
    /// A frame with no offset or event.
    pub fn new(sprite: u32, delay: u16) -> Self {
        Self { sprite, delay, flags: 0, offset: [0; 2], event: 0 }
    }

    /// The same, mirrored left to right or not.
    #[must_use]
    pub fn with_flip(self, is_flipped: bool) -> Self {
        Self { flags: if is_flipped { FLIPPED } else { 0 }, ..self }
    }

    /// Whether the sprite is mirrored left to right.
    pub fn is_flipped(&self) -> bool {
        self.flags & FLIPPED != 0
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    signature: Signature,
    pages: u32,
    sprites: u32,
    views: u32,
    loops: u32,
    frames: u32,
    names: u32,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct SpriteRecord {
    number: u32,
    name: Run,
    size: [u16; 2],
    region: Region,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct ViewRecord {
    name: Run,
    loops: Run,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct LoopRecord {
    name: Run,
    frames: Run,
    flags: u32,
}
