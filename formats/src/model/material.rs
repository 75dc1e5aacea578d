//! What surfaces look like.

use super::layout::{MaterialRecord, Span};
use crate::Error;

const DOUBLE_SIDED: u8 = 1;
const UNLIT: u8 = 2;
const PIXELATED: u8 = 4;

/// How much shows through a surface, and so which display list it belongs in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opacity {
    /// Nothing, whatever the alpha channels say.
    Opaque = 0,
    /// All or nothing, texel by texel.
    CutOut = 1,
    /// As much as the alpha channels say.
    Translucent = 2,
    /// The source does not say, so the texture's format decides.
    OfTexture = 3,
}

/// What lies beyond a texture's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrap {
    /// The texture again.
    Repeat = 0,
    /// Its mirror image.
    Mirror = 1,
    /// The edge's texels.
    Clamp = 2,
}

/// What a surface looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Material<'a> {
    /// The artist's name for it, which may be empty.
    pub name: &'a str,
    /// The diffuse colour and opacity, as `0xAARRGGBB`.
    pub color: u32,
    /// The path of its texture file from the root of the assets, with `/` between folders.
    pub texture: Option<&'a str>,
    /// The light that it gives off, as `0x00RRGGBB`.
    pub emission: u32,
    /// How much shows through it.
    pub opacity: Opacity,
    /// Along u, and along v.
    pub wrap: [Wrap; 2],
    /// Whether its back is drawn too.
    pub is_double_sided: bool,
    /// Whether lights leave it as it is.
    pub is_unlit: bool,
    /// Whether its texture is drawn without filtering.
    pub is_pixelated: bool,
}

impl<'a> Material<'a> {
    /// Makes a lit, one-sided material whose opacity follows from its colour and texture.
    pub const fn new(name: &'a str, color: u32, texture: Option<&'a str>) -> Self {
        let opacity = match (color >> 24, texture) {
            (255, None) => Opacity::Opaque,
            (255, Some(_)) => Opacity::OfTexture,
            _ => Opacity::Translucent,
        };
        Self {
            name,
            color,
            texture,
            emission: 0,
            opacity,
            wrap: [Wrap::Repeat; 2],
            is_double_sided: false,
            is_unlit: false,
            is_pixelated: false,
        }
    }

    pub(super) fn read(file: &'a [u8], record: &MaterialRecord) -> Result<Self, Error> {
        fn decode<T: Copy>(code: u8, values: &[T]) -> Result<T, Error> {
            values.get(usize::from(code)).copied().ok_or(Error::Invalid("a material has an unknown code"))
        }
        let wrap = |axis: usize| decode(record.wrap[axis], &[Wrap::Repeat, Wrap::Mirror, Wrap::Clamp]);
        let opacities = [Opacity::Opaque, Opacity::CutOut, Opacity::Translucent, Opacity::OfTexture];
        Ok(Self {
            name: record.name.text(file)?,
            color: record.color,
            texture: Some(record.texture.text(file)?).filter(|path| !path.is_empty()),
            emission: record.emission,
            opacity: decode(record.opacity, &opacities)?,
            wrap: [wrap(0)?, wrap(1)?],
            is_double_sided: record.flags & DOUBLE_SIDED != 0,
            is_unlit: record.flags & UNLIT != 0,
            is_pixelated: record.flags & PIXELATED != 0,
        })
    }

    pub(super) fn record(&self, name: Span, texture: Span) -> MaterialRecord {
        let flags = [(self.is_double_sided, DOUBLE_SIDED), (self.is_unlit, UNLIT), (self.is_pixelated, PIXELATED)];
        MaterialRecord {
            name,
            texture,
            color: self.color,
            emission: self.emission,
            opacity: self.opacity as u8,
            wrap: self.wrap.map(|wrap| wrap as u8),
            flags: flags.iter().map(|&(is_set, bit)| u8::from(is_set) * bit).sum(),
            reserved: 0,
        }
    }
}
