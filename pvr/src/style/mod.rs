//! How polygons are drawn. A style is kept in the hardware's own words, so that a header is quick to make.

mod options;

pub use options::{Blend, Combine, Cull, DepthTest, Factor, Filter, Fog, Wrap};

use crate::header::{GOURAUD, OFFSET_COLOR, SHADOWED, SHORT_UV, TEXTURED, TWO_VOLUMES};
use crate::list::Kind;
use crate::{Color, Palette, PixelFormat, Texture};

/// The bits that a setting has in its word.
#[derive(Clone, Copy)]
struct Field(u32);

impl Field {
    #[inline(always)]
    const fn set(self, word: u32, value: u32) -> u32 {
        word & !self.0 | value << self.0.trailing_zeros()
    }
}

const DEPTH_TEST: Field = Field(7 << 29);
const CULL: Field = Field(3 << 27);
const NO_DEPTH_WRITE: Field = Field(1 << 26);

const BLEND: u32 = 0x3F << 26;
const FOG: Field = Field(3 << 22);
const USE_VERTEX_ALPHA: u32 = 1 << 20;
const IGNORE_TEXTURE_ALPHA: u32 = 1 << 19;
const WRAP: Field = Field(15 << 15);
const FILTER: Field = Field(3 << 13);
const MIPMAP_BIAS: Field = Field(15 << 8);
const COMBINE: Field = Field(3 << 6);

/// All that the polygons of one [`Batch`](crate::Batch) have in common.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Style<'t> {
    texture: Option<&'t Texture>,
    palette: Option<&'t Palette>,
    flags: u32,
    depth: u32,
    shading: u32,
    pub(crate) color: Color,
    pub(crate) highlight: Color,
}

impl<'t> Style<'t> {
    /// Smoothly shaded and untextured, with the defaults that the other methods name.
    pub const fn new() -> Self {
        let (color, highlight) = (Color::WHITE, Color::CLEAR);
        Self { texture: None, palette: None, flags: GOURAUD, depth: 0, shading: 0, color, highlight }
            .with_depth_test(DepthTest::NearerOrEqual)
            .with_blend(Blend::Alpha)
            .with_fog(Fog::None)
            .with_filter(Filter::Bilinear)
            .with_mipmap_bias(1.0)
            .with_combine(Combine::Multiply)
    }

    /// Sets the texture, from a `&Texture` or an `Option` of one.
    pub fn with_texture(self, texture: impl Into<Option<&'t Texture>>) -> Self {
        Self { texture: texture.into(), ..self }
    }

    /// Sets a palette to use in place of a paletted texture's own. Drawing panics if they differ in size.
    pub const fn with_palette(self, palette: &'t Palette) -> Self {
        Self { palette: Some(palette), ..self }
    }

    /// Sets the texture filter, which is [`Filter::Bilinear`] by default.
    pub const fn with_filter(self, filter: Filter) -> Self {
        Self { shading: FILTER.set(self.shading, filter as u32), ..self }
    }

    /// Sets the wrapping across and down, which is [`Wrap::Repeat`] by default.
    pub const fn with_wrap(self, u: Wrap, v: Wrap) -> Self {
        Self { shading: WRAP.set(self.shading, (u as u32) << 1 | v as u32), ..self }
    }

    /// Scales the distance by which a mipmap is chosen, in quarters from 0.25, sharp, to 3.75, blurred. The default is 1.
    pub const fn with_mipmap_bias(self, bias: f32) -> Self {
        Self { shading: MIPMAP_BIAS.set(self.shading, (bias * 4.0 + 0.5).max(1.0).min(15.0) as u32), ..self }
    }

    /// Sets how the texture meets the vertices' colour, which is [`Combine::Multiply`] by default.
    pub const fn with_combine(self, combine: Combine) -> Self {
        Self { shading: COMBINE.set(self.shading, combine as u32), ..self }
    }

    /// Sets whether [`Vertex::highlight`](crate::Vertex::highlight) is added. It is not by default, or without a texture.
    pub const fn with_highlights(self, highlights: bool) -> Self {
        Self { flags: Field(OFFSET_COLOR).set(self.flags, highlights as u32), ..self }
    }

    /// Sets whether each triangle has just the colour of its last vertex. By default the three are blended.
    pub const fn with_flat_shading(self, is_flat: bool) -> Self {
        Self { flags: Field(GOURAUD).set(self.flags, !is_flat as u32), ..self }
    }

    /// Sets the colour of sprites, and the one that an [`Intensity`](crate::vertex::Intensity) scales. The default is white.
    pub const fn with_color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// The same for their highlight, and turns highlights on.
    pub const fn with_highlight_color(self, highlight: Color) -> Self {
        Self { highlight, ..self }.with_highlights(true)
    }

    /// Sets the culling, which is [`Cull::None`] by default.
    pub const fn with_cull(self, cull: Cull) -> Self {
        Self { depth: CULL.set(self.depth, cull as u32), ..self }
    }

    /// Sets the depth test, which is [`DepthTest::NearerOrEqual`] by default.
    pub const fn with_depth_test(self, depth_test: DepthTest) -> Self {
        Self { depth: DEPTH_TEST.set(self.depth, depth_test as u32), ..self }
    }

    /// Sets whether a pixel's depth is kept for later tests, as it is by default. A cut-out pixel's always is.
    pub const fn with_depth_write(self, depth_write: bool) -> Self {
        Self { depth: NO_DEPTH_WRITE.set(self.depth, !depth_write as u32), ..self }
    }

    /// Sets the blending in the translucent list, which is [`Blend::Alpha`] by default.
    pub const fn with_blend(self, blend: Blend) -> Self {
        Self { shading: self.shading & !BLEND | blend.bits(), ..self }
    }

    /// Sets the fog, which is [`Fog::None`] by default.
    pub const fn with_fog(self, fog: Fog) -> Self {
        Self { shading: FOG.set(self.shading, fog as u32), ..self }
    }

    /// Sets whether [volumes](crate::Frame::volume) darken it. By default they do not.
    pub const fn with_shadows(self, is_shadowed: bool) -> Self {
        Self { flags: Field(SHADOWED).set(self.flags, is_shadowed as u32), ..self }
    }

    #[inline(always)]
    pub(crate) fn texture(&self) -> Option<&'t Texture> {
        self.texture
    }

    /// The low bits of a header's first word, for vertices with these flags of their own.
    #[inline(always)]
    pub(crate) fn flags(&self, vertex: u32) -> u32 {
        // Spelt so that the compiler can see which bits the style never sets.
        let flags = self.flags & (GOURAUD | OFFSET_COLOR | SHADOWED) | vertex;
        let flags = if vertex & TWO_VOLUMES == 0 { flags } else { flags | SHADOWED };
        let Some(texture) = self.texture.filter(|_| vertex & TEXTURED != 0) else {
            return flags & !(TEXTURED | OFFSET_COLOR | SHORT_UV);
        };
        let has_vertex_fog = self.shading == FOG.set(self.shading, Fog::Vertex as u32);
        if has_vertex_fog || texture.format() == PixelFormat::Bump { flags | OFFSET_COLOR } else { flags }
    }

    #[inline(always)]
    pub(crate) fn depth_bits(&self, list: Kind) -> u32 {
        match list {
            Kind::CutOut => DEPTH_TEST.set(self.depth & CULL.0, DepthTest::NearerOrEqual as u32),
            _ => self.depth,
        }
    }

    /// The shading and texture words. The opaque and cut-out lists each work with one blend only.
    #[inline(always)]
    pub(crate) fn material(&self, list: Kind, flags: u32) -> [u32; 2] {
        let shading = match list {
            Kind::Opaque => self.with_blend(Blend::Factors(Factor::One, Factor::Zero)).shading,
            Kind::CutOut => self.with_blend(Blend::Alpha).shading | USE_VERTEX_ALPHA,
            _ => self.shading | USE_VERTEX_ALPHA,
        };
        let Some(texture) = self.texture.filter(|_| flags & TEXTURED != 0) else { return [shading, 0] };
        let is_decal = shading == COMBINE.set(shading, Combine::Decal as u32);
        let alpha = if list == Kind::Opaque && !is_decal { IGNORE_TEXTURE_ALPHA } else { 0 };
        [shading | alpha | texture.size_bits(), texture.control_word(self.palette)]
    }
}

impl Default for Style<'_> {
    fn default() -> Self {
        Self::new()
    }
}
