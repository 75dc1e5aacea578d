//! The kinds of vertex that a strip can have.
//!
//! A [`Vertex`] has a kind of colour and a kind of texture coordinates, and a [`Dual`] has two sets of them. Together
//! they make the hardware's fifteen types. The plain `Vertex` suits nearly everything.
//!
//! | | [`Color`] | [`FloatColor`] | [`Intensity`] | `Dual<Color>` | `Dual<Intensity>` |
//! |---|---|---|---|---|---|
//! | No texture | Type 0 | 1 | 2 | 9 | 10 |
//! | `[f32; 2]` | 3 | 5 | 7 | 11 | 13 |
//! | [`ShortUv`] | 4 | 6 | 8 | 12 | 14 |
//!
//! Types 5, 6 and 11 to 14 take two bursts of the store queues, and the others one.

mod record;

pub(crate) use record::{Encode, check_position};

use crate::Color;

/// Red, green, blue and alpha from 0 to 1. The hardware clamps and packs them, which spares the processor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FloatColor(pub [f32; 4]);

/// A brightness from 0 to 1, which the hardware multiplies by [the style's colour](crate::Style::with_color).
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(transparent)]
pub struct Intensity(pub f32);

/// The upper halves of two floats, u and then v. They take less video memory, and are exact to 8 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct ShortUv(pub u32);

impl ShortUv {
    /// Rounds to the nearest.
    #[inline]
    pub const fn new([u, v]: [f32; 2]) -> Self {
        Self(u.to_bits().wrapping_add(0x8000) & 0xFFFF_0000 | v.to_bits().wrapping_add(0x8000) >> 16)
    }
}

/// A corner of a triangle, already projected onto the screen.
///
/// The hardware clips at the screen's edges but **not at the near plane**: cut triangles there before dividing by w.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Vertex<C = Color, U = [f32; 2]> {
    /// Pixels from the left.
    pub x: f32,
    /// Pixels from the top.
    pub y: f32,
    /// 1/w, so greater is nearer. It must be finite and positive, which builds with debug assertions check.
    pub depth: f32,
    /// Where it is in the texture, from (0, 0) at the top left to (1, 1) at the bottom right.
    pub uv: U,
    /// Its colour, which multiplies the texture's.
    pub color: C,
    /// Added to the textured colour by a style [with highlights](crate::Style::with_highlights). Its alpha is the
    /// amount of [`Fog::Vertex`](crate::Fog::Vertex).
    pub highlight: C,
}

impl Vertex {
    /// The depth of the background, which hides whatever is further away.
    pub const BACKGROUND_DEPTH: f32 = 1e-5;

    /// A white vertex.
    #[inline]
    pub const fn new(x: f32, y: f32, depth: f32) -> Self {
        Self { x, y, depth, uv: [0.0; 2], color: Color::WHITE, highlight: Color::CLEAR }
    }
}

impl<C: Copy, U: Copy> Vertex<C, U> {
    /// Sets [`uv`](Self::uv).
    #[inline]
    pub const fn with_uv(self, uv: [f32; 2]) -> Vertex<C> {
        self.mapped(uv)
    }

    /// Sets [`uv`](Self::uv), in half the space.
    #[inline]
    pub const fn with_short_uv(self, uv: ShortUv) -> Vertex<C, ShortUv> {
        self.mapped(uv)
    }

    /// Makes it quicker to send, and untextured whatever the style.
    #[inline]
    pub const fn without_uv(self) -> Vertex<C, ()> {
        self.mapped(())
    }

    /// Sets [`color`](Self::color).
    #[inline]
    pub const fn with_color(self, color: C) -> Self {
        Self { color, ..self }
    }

    /// Sets [`highlight`](Self::highlight).
    #[inline]
    pub const fn with_highlight(self, highlight: C) -> Self {
        Self { highlight, ..self }
    }

    /// Gives it a [`FloatColor`], and no highlight.
    #[inline]
    pub const fn with_float_color(self, rgba: [f32; 4]) -> Vertex<FloatColor, U> {
        self.shaded(FloatColor(rgba), FloatColor([0.0; 4]))
    }

    /// Gives it an [`Intensity`], and no highlight.
    #[inline]
    pub const fn with_intensity(self, intensity: f32) -> Vertex<Intensity, U> {
        self.shaded(Intensity(intensity), Intensity(0.0))
    }

    #[inline]
    const fn mapped<V>(self, uv: V) -> Vertex<C, V> {
        Vertex { x: self.x, y: self.y, depth: self.depth, uv, color: self.color, highlight: self.highlight }
    }

    #[inline]
    const fn shaded<D>(self, color: D, highlight: D) -> Vertex<D, U> {
        Vertex { x: self.x, y: self.y, depth: self.depth, uv: self.uv, color, highlight }
    }
}

/// A vertex with two looks, for [`Frame::draw_dual`](crate::Frame::draw_dual). It cannot have a [`FloatColor`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dual<C = Color, U = [f32; 2]> {
    /// Its position, and its look where no volume affects it.
    pub plain: Vertex<C, U>,
    /// Its look where a volume does. This position is ignored.
    pub affected: Vertex<C, U>,
}

/// A [`Vertex`] or a [`Dual`].
pub trait StripVertex: Encode {}

impl<V: Encode> StripVertex for V {}
