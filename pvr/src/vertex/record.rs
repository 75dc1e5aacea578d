//! The records that carry vertices to the tile accelerator. Words that it ignores are not written.

use dc_hal::store_queue::Writer;

use super::{Dual, FloatColor, Intensity, ShortUv, Vertex};
use crate::Color;
use crate::header::{FLOAT_COLORS, INTENSITIES, SHORT_UV, TEXTURED, TWO_VOLUMES};

pub trait Encode: Copy {
    /// Its bits in a header's first word. [`TEXTURED`] says only that it may be.
    const FLAGS: u32;
    /// How many plain vertices' worth of parameter memory it may need.
    const WEIGHT: usize = if Self::FLAGS & TWO_VOLUMES == 0 { 1 } else { 2 };

    fn send(self, control: u32, is_textured: bool, input: &mut Writer<'_>);
}

/// A colour that takes one word.
pub trait Shade: Copy {
    const FLAGS: u32;

    fn put(self, index: usize, input: &mut Writer<'_>);
}

impl Shade for Color {
    const FLAGS: u32 = 0;

    #[inline(always)]
    fn put(self, index: usize, input: &mut Writer<'_>) {
        input.put(index, self.0);
    }
}

impl Shade for Intensity {
    const FLAGS: u32 = INTENSITIES;

    #[inline(always)]
    fn put(self, index: usize, input: &mut Writer<'_>) {
        input.put(index, self.0);
    }
}

pub trait Mapping: Copy {
    const FLAGS: u32;

    fn put(self, index: usize, input: &mut Writer<'_>);
}

impl Mapping for () {
    const FLAGS: u32 = 0;

    #[inline(always)]
    fn put(self, _: usize, _: &mut Writer<'_>) {}
}

impl Mapping for [f32; 2] {
    const FLAGS: u32 = TEXTURED;

    #[inline(always)]
    fn put(self, index: usize, input: &mut Writer<'_>) {
        input.put(index, self[0]);
        input.put(index + 1, self[1]);
    }
}

impl Mapping for ShortUv {
    const FLAGS: u32 = TEXTURED | SHORT_UV;

    #[inline(always)]
    fn put(self, index: usize, input: &mut Writer<'_>) {
        input.put(index, self.0);
    }
}

#[inline(always)]
pub(crate) fn check_position([x, y, depth]: [f32; 3]) {
    debug_assert!(
        depth > 0.0 && depth.is_finite() && x.is_finite() && y.is_finite(),
        "({x}, {y}) at depth {depth} is not in front of the camera; clip at the near plane before dividing by w"
    );
}

#[inline(always)]
fn put_position<C, U>(vertex: &Vertex<C, U>, control: u32, input: &mut Writer<'_>) {
    check_position([vertex.x, vertex.y, vertex.depth]);
    input.put(0, control);
    input.put(1, vertex.x);
    input.put(2, vertex.y);
    input.put(3, vertex.depth);
}

#[inline(always)]
fn put_look<C: Shade, U: Mapping>(vertex: &Vertex<C, U>, index: usize, input: &mut Writer<'_>) {
    vertex.uv.put(index, input);
    vertex.color.put(index + 2, input);
    if U::FLAGS != 0 {
        vertex.highlight.put(index + 3, input);
    }
}

#[inline(always)]
fn put_floats(FloatColor([red, green, blue, alpha]): FloatColor, index: usize, input: &mut Writer<'_>) {
    input.put(index, alpha);
    input.put(index + 1, red);
    input.put(index + 2, green);
    input.put(index + 3, blue);
}

/// The colour is in the same word with a texture and without.
impl<C: Shade, U: Mapping> Encode for Vertex<C, U> {
    const FLAGS: u32 = C::FLAGS | U::FLAGS;

    #[inline(always)]
    fn send(self, control: u32, _: bool, input: &mut Writer<'_>) {
        put_position(&self, control, input);
        put_look(&self, 4, input);
        input.send();
    }
}

impl<U: Mapping> Encode for Vertex<FloatColor, U> {
    const FLAGS: u32 = FLOAT_COLORS | U::FLAGS;

    #[inline(always)]
    fn send(self, control: u32, is_textured: bool, input: &mut Writer<'_>) {
        put_position(&self, control, input);
        if U::FLAGS != 0 && is_textured {
            self.uv.put(4, input);
            input.send();
            put_floats(self.color, 0, input);
            put_floats(self.highlight, 4, input);
        } else {
            put_floats(self.color, 4, input);
        }
        input.send();
    }
}

impl<C: Shade, U: Mapping> Encode for Dual<C, U> {
    const FLAGS: u32 = TWO_VOLUMES | C::FLAGS | U::FLAGS;

    #[inline(always)]
    fn send(self, control: u32, is_textured: bool, input: &mut Writer<'_>) {
        put_position(&self.plain, control, input);
        if U::FLAGS != 0 && is_textured {
            put_look(&self.plain, 4, input);
            input.send();
            put_look(&self.affected, 0, input);
        } else {
            self.plain.color.put(4, input);
            self.affected.color.put(5, input);
        }
        input.send();
    }
}
