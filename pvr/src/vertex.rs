//! Vertices and their colours.

/// A colour, as `0xAARRGGBB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Color(pub u32);

impl Color {
    /// Opaque black.
    pub const BLACK: Self = Self::rgb(0, 0, 0);
    /// Opaque white.
    pub const WHITE: Self = Self::rgb(255, 255, 255);

    /// An opaque colour.
    #[inline]
    pub const fn rgb(red: u8, green: u8, blue: u8) -> Self {
        Self::rgba(red, green, blue, 255)
    }

    /// A colour whose alpha runs from 0, clear, to 255, opaque.
    #[inline]
    pub const fn rgba(red: u8, green: u8, blue: u8, alpha: u8) -> Self {
        Self((alpha as u32) << 24 | (red as u32) << 16 | (green as u32) << 8 | blue as u32)
    }
}

/// A corner of a triangle, already projected onto the screen.
///
/// The hardware clips at the screen's edges but **not at the near plane**: cut triangles there before dividing by w.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Vertex {
    /// Pixels from the left.
    pub x: f32,
    /// Pixels from the top.
    pub y: f32,
    /// 1/w, so greater is nearer. It must be finite and positive, which builds with debug assertions check.
    pub depth: f32,
    /// Where it is in the texture, from (0, 0) at the top left to (1, 1) at the bottom right.
    pub uv: [f32; 2],
    /// Its colour, which multiplies the texture's.
    pub color: Color,
    /// Added to the textured colour by a style [with highlights](crate::Style::with_highlights).
    pub highlight: Color,
}

impl Vertex {
    /// The depth of the background, which hides whatever is further away.
    pub const BACKGROUND_DEPTH: f32 = 1e-5;

    /// A white vertex.
    #[inline]
    pub const fn new(x: f32, y: f32, depth: f32) -> Self {
        Self { x, y, depth, uv: [0.0; 2], color: Color::WHITE, highlight: Color::BLACK }
    }

    /// Sets [`uv`](Self::uv).
    #[inline]
    pub const fn with_uv(self, uv: [f32; 2]) -> Self {
        Self { uv, ..self }
    }

    /// Sets [`color`](Self::color).
    #[inline]
    pub const fn with_color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Sets [`highlight`](Self::highlight).
    #[inline]
    pub const fn with_highlight(self, highlight: Color) -> Self {
        Self { highlight, ..self }
    }
}
