//! The vertex loops. Each is one pass over a batch, whose records stay in the cache until they are sent.
//!
//! 1. `skin` poses a skinned batch, after which it is like a rigid one.
//! 2. `project` fills the records. An unlit batch of one colour is then complete.
//! 3. `add_directional` and `add_point` add one light each to a sum in the records.
//! 4. `pack` turns that sum into a colour.
//! 5. `send` copies the records to the store queues, strip by strip.
//!
//! [`plain`] defines what each does, and [`fast`] is the same in assembly. They are public only for the test that
//! compares them on the console.

#![allow(unsafe_code)]

pub mod plain;
#[cfg(target_vendor = "sega")]
mod sh4;

/// The loops that the renderer uses.
pub mod fast {
    #[cfg(not(target_vendor = "sega"))]
    pub use super::plain::*;
    #[cfg(target_vendor = "sega")]
    pub use super::sh4::*;
}

use core::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};
use dc_hal::math::Matrix;

/// The sum of light that gives a channel its greatest value. `ftrc` saturates there, so clamping is free.
pub const FULL_LIGHT: f32 = 2_147_483_648.0;

/// A vertex as the tile accelerator takes it.
///
/// Between `project` and `pack`, `control`, `color` and `highlight` hold the light's red, green and blue as floats.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Record {
    /// A [`Control`](dc_pvr::Control).
    pub control: u32,
    /// x and y in pixels, and the depth. Behind the camera they are meaningless, and the depth is out of range.
    pub position: [f32; 3],
    /// Where it is in the texture.
    pub uv: [f32; 2],
    /// Multiplies the texture.
    pub color: u32,
    /// Is added after that.
    pub highlight: u32,
}

impl Record {
    /// The three words that are not geometry.
    #[inline(always)]
    pub fn shade(&self) -> [u32; 3] {
        [self.control, self.color, self.highlight]
    }

    #[inline(always)]
    fn set_shade(&mut self, shade: [u32; 3]) {
        [self.control, self.color, self.highlight] = shade;
    }

    /// Adds to the sum of light.
    #[inline(always)]
    pub(super) fn add_light(&mut self, color: [f32; 3], brightness: f32) {
        let [red, green, blue] = self.shade();
        let add = |sum: u32, channel: f32| (f32::from_bits(sum) + channel * brightness).to_bits();
        self.set_shade([add(red, color[0]), add(green, color[1]), add(blue, color[2])]);
    }
}

/// A record for each vertex of a batch, between margins that a loop may scribble on while its pipeline fills.
#[derive(Debug)]
pub struct Records<'a>(&'a mut [Record]);

impl<'a> Records<'a> {
    /// How many records each margin has.
    pub const MARGIN: usize = 2;

    /// Takes the records with both their margins.
    #[inline]
    pub fn new(with_margins: &'a mut [Record]) -> Self {
        assert!(with_margins.len() >= 2 * Self::MARGIN);
        Self(with_margins)
    }
}

impl Deref for Records<'_> {
    type Target = [Record];

    #[inline(always)]
    fn deref(&self) -> &[Record] {
        &self.0[Self::MARGIN..self.0.len() - Self::MARGIN]
    }
}

impl DerefMut for Records<'_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Record] {
        let end = self.0.len() - Self::MARGIN;
        &mut self.0[Self::MARGIN..end]
    }
}

/// Brings lines into the cache without reading them, which leaves rubbish in them.
#[inline]
pub(super) fn claim(lines: &mut [Record]) {
    for line in lines {
        // SAFETY: a record is a whole line, and any bits make one.
        unsafe { dc_hal::cache::allocate_line(core::ptr::from_mut(line).cast(), 0) };
    }
}

/// What one joint does to stored vertices.
#[derive(Clone, Copy, Debug)]
pub struct Bone {
    /// Takes a position on the mesh's grid to one on the pose's.
    pub matrix: Matrix,
    /// Multiplies a normal first, to undo the scaling in the matrix.
    pub normal_scale: [f32; 3],
}

/// Which of a run's joints a bone is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Share {
    /// The only one.
    Whole,
    /// The first of two.
    First,
    /// The second, whose part is added to the first's.
    Second,
}

impl Share {
    /// The share is the first number times the vertex's weight, plus the second.
    #[inline(always)]
    fn line(self) -> (f32, f32) {
        match self {
            Self::Whole => (0.0, 1.0),
            Self::First => (-1.0 / 255.0, 1.0),
            Self::Second => (1.0 / 255.0, 0.0),
        }
    }
}
