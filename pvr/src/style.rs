//! How polygons are drawn, and the header that tells the hardware so.

use crate::Texture;
use crate::list::Kind;

const POLYGON: u32 = 4 << 29;
/// The allowance of parameter memory for a vertex depends on this.
const PIECES_OF_SIX_TRIANGLES: u32 = 1 << 23 | 3 << 18;
const TEXTURED: u32 = 1 << 3;
const OFFSET_COLOR: u32 = 1 << 2;
const GOURAUD: u32 = 1 << 1;
/// The depth word repeats those three flags this far up.
const FLAGS_IN_DEPTH_WORD: u32 = 22;
const NO_DEPTH_WRITE: u32 = 1 << 26;

const NO_FOG: u32 = 2 << 22;
const USE_VERTEX_ALPHA: u32 = 1 << 20;
const IGNORE_TEXTURE_ALPHA: u32 = 1 << 19;
const MODULATE_WITH_ALPHA: u32 = 3 << 6;

const ZERO: u32 = 0;
const ONE: u32 = 1;
const OTHER_COLOR: u32 = 2;
const SOURCE_ALPHA: u32 = 4;
const INVERSE_SOURCE_ALPHA: u32 = 5;

/// Which triangles to leave out, by the way they turn on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cull {
    /// Draw both sides.
    None = 0,
    /// Leave out those that run anticlockwise.
    Anticlockwise = 2,
    /// Leave out those that run clockwise: the backs of a converted mesh.
    Clockwise = 3,
}

/// When an opaque pixel replaces the one already there. The other lists always use `NearerOrEqual`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DepthTest {
    /// If it is nearer.
    Nearer = 4,
    /// If it is not further away.
    NearerOrEqual = 6,
    /// Whatever its depth.
    Always = 7,
}

/// How a translucent pixel is mixed with what lies behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Blend {
    /// It covers that in proportion to its alpha, like glass.
    Alpha,
    /// It is added in proportion to its alpha, like fire.
    Add,
    /// It multiplies that, like a shadow.
    Multiply,
}

/// How a texture is read between its texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Filter {
    /// The nearest texel is used.
    Nearest = 0,
    /// The nearest four are mixed.
    Bilinear = 1,
}

/// What lies beyond a texture's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wrap {
    /// The texture again.
    Repeat,
    /// Its mirror image.
    Mirror,
    /// The edge's texels.
    Clamp,
}

impl Wrap {
    /// For v. Those for u are one place higher.
    fn bits(self) -> u32 {
        match self {
            Self::Repeat => 0,
            Self::Mirror => 1 << 17,
            Self::Clamp => 1 << 15,
        }
    }
}

/// All that the polygons of one [`Batch`](crate::Batch) have in common.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Style<'t> {
    texture: Option<&'t Texture>,
    filter: Filter,
    wrap: [Wrap; 2],
    highlights: bool,
    cull: Cull,
    depth_test: DepthTest,
    depth_write: bool,
    blend: Blend,
}

impl<'t> Style<'t> {
    /// Smoothly shaded and untextured, with the defaults that the other methods name.
    pub const fn new() -> Self {
        Self {
            texture: None,
            filter: Filter::Bilinear,
            wrap: [Wrap::Repeat; 2],
            highlights: false,
            cull: Cull::None,
            depth_test: DepthTest::NearerOrEqual,
            depth_write: true,
            blend: Blend::Alpha,
        }
    }

    /// Sets the texture, from a `&Texture` or an `Option` of one.
    pub fn with_texture(self, texture: impl Into<Option<&'t Texture>>) -> Self {
        Self { texture: texture.into(), ..self }
    }

    /// Sets the texture filter, which is [`Filter::Bilinear`] by default.
    pub const fn with_filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Sets the wrapping across and down, which is [`Wrap::Repeat`] by default.
    pub const fn with_wrap(self, u: Wrap, v: Wrap) -> Self {
        Self { wrap: [u, v], ..self }
    }

    /// Sets whether [`Vertex::highlight`](crate::Vertex::highlight) is added. It is not by default, or without a texture.
    pub const fn with_highlights(self, highlights: bool) -> Self {
        Self { highlights, ..self }
    }

    /// Sets the culling, which is [`Cull::None`] by default.
    pub const fn with_cull(self, cull: Cull) -> Self {
        Self { cull, ..self }
    }

    /// Sets the depth test, which is [`DepthTest::NearerOrEqual`] by default.
    pub const fn with_depth_test(self, depth_test: DepthTest) -> Self {
        Self { depth_test, ..self }
    }

    /// Sets whether an opaque pixel's depth is kept for later tests, as it is by default.
    pub const fn with_depth_write(self, depth_write: bool) -> Self {
        Self { depth_write, ..self }
    }

    /// Sets the blending in the translucent list, which is [`Blend::Alpha`] by default.
    pub const fn with_blend(self, blend: Blend) -> Self {
        Self { blend, ..self }
    }

    /// The record that starts polygons with packed colours and 32-bit texture coordinates.
    pub(crate) fn header(&self, list: Kind) -> [u32; 8] {
        let flags = match (self.texture, self.highlights) {
            (None, _) => GOURAUD,
            (Some(_), false) => GOURAUD | TEXTURED,
            (Some(_), true) => GOURAUD | TEXTURED | OFFSET_COLOR,
        };
        let control = POLYGON | (list as u32) << 24 | PIECES_OF_SIX_TRIANGLES | flags;
        let depth = self.depth_bits(list) | (self.cull as u32) << 27 | flags << FLAGS_IN_DEPTH_WORD;
        let shading = self.blend_bits(list) | NO_FOG | self.texture.map_or(0, |texture| self.sampling_bits(texture));
        [control, depth, shading, self.texture.map_or(0, Texture::control_word), 0, 0, 0, 0]
    }

    fn depth_bits(&self, list: Kind) -> u32 {
        match list {
            Kind::Opaque => (self.depth_test as u32) << 29 | if self.depth_write { 0 } else { NO_DEPTH_WRITE },
            Kind::CutOut | Kind::Translucent => (DepthTest::NearerOrEqual as u32) << 29,
        }
    }

    /// The opaque and cut-out lists each work with one pair of factors only.
    fn blend_bits(&self, list: Kind) -> u32 {
        let (source, destination) = match (list, self.blend) {
            (Kind::Opaque, _) => (ONE, ZERO),
            (Kind::CutOut, _) | (_, Blend::Alpha) => (SOURCE_ALPHA, INVERSE_SOURCE_ALPHA),
            (_, Blend::Add) => (SOURCE_ALPHA, ONE),
            (_, Blend::Multiply) => (OTHER_COLOR, ZERO),
        };
        source << 29 | destination << 26 | if list == Kind::Opaque { IGNORE_TEXTURE_ALPHA } else { USE_VERTEX_ALPHA }
    }

    fn sampling_bits(&self, texture: &Texture) -> u32 {
        let [u, v] = self.wrap.map(Wrap::bits);
        u << 1 | v | (self.filter as u32) << 13 | MODULATE_WITH_ALPHA | texture.size_bits()
    }
}

impl Default for Style<'_> {
    fn default() -> Self {
        Self::new()
    }
}

#[cfg(test)]
mod tests {
    use alloc::rc::Rc;
    use core::cell::RefCell;

    use super::*;
    use crate::{Image, PixelFormat, memory::Heap};

    #[test]
    fn headers_have_the_hardwares_bits() {
        assert_eq!(Style::new().header(Kind::Opaque), [0x808C_0002, 0xC080_0000, 0x2088_0000, 0, 0, 0, 0, 0]);
        let flat = Style::new().with_depth_test(DepthTest::Always).with_depth_write(false).with_highlights(true);
        assert_eq!(flat.header(Kind::Opaque)[..2], [0x808C_0002, 0xE480_0000]);

        let heap = Rc::new(RefCell::new(Heap::new(0x40_0000..0x80_0000)));
        let texture =
            Texture::allocate(&heap, &Image::new(PixelFormat::Argb4444, 32, 16, &[0; 1024]).unwrap()).unwrap();
        let style = flat
            .with_texture(&texture)
            .with_cull(Cull::Clockwise)
            .with_wrap(Wrap::Clamp, Wrap::Mirror)
            .with_blend(Blend::Add);
        assert_eq!(style.header(Kind::Translucent)[..4], [0x828C_000E, 0xDB80_0000, 0x8493_20D1, 0x1008_0000]);
        assert_eq!(style.header(Kind::CutOut)[..3], [0x848C_000E, 0xDB80_0000, 0x9493_20D1]);
    }
}
