//! The vertex loops. Each is one pass over a batch, whose records stay in the cache until they are sent.
//!
//! 1. `place` and `pull` pose a skinned batch, after which it is like a rigid one.
//! 2. `project` fills the records. An unlit batch of one colour is then complete.
//! 3. `shade` colours a batch that has one directional light and no other. With more, `add_directional` and `add_point`
//!    add one each to a sum in the records, and `pack` turns that into a colour.
//! 4. `send` copies the records to the store queues, strip by strip.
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

/// How much more a number is worth in the upper half of a word. Converting it there spares a shift.
const UPPER: f32 = 65_536.0;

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

/// A matrix from stored positions to the screen, as `project` needs it: it takes y times 65,536, and gives w first.
#[derive(Clone, Copy, Debug)]
pub struct Lens(Matrix);

impl Lens {
    /// The matrix must give x, y, z and w.
    #[inline(always)]
    pub fn new(Matrix([x, y, z, origin]): Matrix) -> Self {
        let rotate = |[x, y, z, w]: [f32; 4]| [w, x, y, z];
        Self(Matrix([rotate(x), rotate(y).map(|n| n / UPPER), rotate(z), rotate(origin)]))
    }
}

/// What a loop brings into the cache as it goes.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(target_vendor = "sega"), expect(dead_code, reason = "the plain loops prefetch nothing"))]
pub struct Prefetch {
    from: usize,
    stride: usize,
}

impl Prefetch {
    /// So many bytes for each vertex, from the start of `data` and on beyond its end.
    #[inline(always)]
    pub fn new<T>(data: &[T], stride: u8) -> Self {
        // On a store queue's address `pref` would write to a device, so any address is forced into main RAM.
        Self { from: data.as_ptr().addr() & 0x00FF_FFFF | 0x8C00_0000, stride: stride.into() }
    }
}

/// Ambient light and one directional light. Their colours are not negative, and are in units of [`FULL_LIGHT`].
#[derive(Clone, Copy, Debug)]
pub struct Daylight {
    /// What every vertex gets.
    pub ambient: [f32; 3],
    /// What one that faces the light gets besides.
    pub sun: [f32; 3],
    /// The way to the light, in the mesh's axes.
    pub towards: [f32; 3],
}

/// What one joint does to stored vertices.
#[derive(Clone, Copy, Debug)]
pub struct Bone {
    /// Takes a position on the mesh's grid to one on the pose's. Its last row is (0, 0, 0, 1) for `place`.
    pub matrix: Matrix,
    /// Multiplies a normal first, to undo the scaling in the matrix.
    pub normal_scale: [f32; 3],
}
