//! Works out how one part of one instance is drawn, from its material and what overrides that.

use alloc::rc::Rc;

use dc_formats::model::{self, Opacity};
use dc_pvr::{Blend, Color, Cull, Filter, Gpu, PixelFormat, Style, Texture, Wrap};

use super::{DebugView, Material, Surface, Visual};
use crate::Error;
use crate::cache::{ModelData, UvRect};

const RGB: u32 = 0x00FF_FFFF;

pub(super) struct Look {
    pub texture: Option<Rc<Texture>>,
    pub uv: UvRect,
    pub color: Color,
    /// Without alpha.
    pub emission: u32,
    pub is_unlit: bool,
    pub surface: Surface,
    cull: Cull,
    wrap: [model::Wrap; 2],
    is_pixelated: bool,
    is_shadowed: bool,
}

impl Look {
    /// How many bits [`header_key`](Self::header_key) has.
    pub const KEY_BITS: u32 = 32;

    /// Gives `None` while the texture is loading.
    #[inline(always)]
    pub fn new(
        visual: &Visual,
        data: &ModelData,
        material: usize,
        is_mirrored: bool,
        mode: DebugView,
        gpu: &mut Gpu,
    ) -> Result<Option<Self>, Error> {
        let overrides = visual.overrides.as_deref();
        let replacement = overrides.and_then(|overrides| overrides.material.as_ref());
        let region = overrides.and_then(|overrides| overrides.texture.as_ref());
        let (source, handle) = match replacement {
            Some(replacement) => (&as_stored(replacement), replacement.texture.as_ref()),
            None => (&data.materials()[material], data.texture(material)),
        };
        let is_coloured = matches!(mode, DebugView::Full | DebugView::Albedo);
        let (mut texture, mut uv) = (None, UvRect::FULL);
        if let Some(handle) = region.map(|region| region.texture()).or(handle).filter(|_| is_coloured) {
            let (Some(ready), Some(info)) = (handle.prepare(gpu)?, handle.info()) else { return Ok(None) };
            (texture, uv) = (Some(ready), region.map_or(info.uv, |region| region.uv()));
        }

        let mut surface = match (source.opacity, texture.as_deref().map(Texture::format)) {
            _ if let Some(replacement) = replacement => replacement.surface,
            (Opacity::Opaque, _) | (Opacity::OfTexture, None | Some(PixelFormat::Rgb565 | PixelFormat::Yuv422)) => {
                Surface::Opaque
            }
            (Opacity::Translucent, _) | (Opacity::OfTexture, Some(PixelFormat::Argb4444)) => Surface::Translucent,
            _ => Surface::CutOut,
        };
        let own = if surface == Surface::Opaque { source.color | !RGB } else { source.color };
        let color = multiply(own, visual.tint.0) | if is_coloured { 0 } else { RGB };
        if visual.tint.0 >> 24 != 255 {
            surface = surface.max(Surface::Translucent);
        }
        Ok(Some(Self {
            texture,
            uv,
            color: Color(color),
            emission: if mode == DebugView::Full { add(source.emission & RGB, visual.emission.0 & RGB) } else { 0 },
            is_unlit: source.is_unlit || visual.is_unlit || matches!(mode, DebugView::Albedo | DebugView::Normals),
            surface,
            cull: match (source.is_double_sided, is_mirrored) {
                (true, _) => Cull::None,
                (false, false) => Cull::Clockwise,
                (false, true) => Cull::CounterClockwise,
            },
            wrap: source.wrap,
            is_pixelated: source.is_pixelated,
            is_shadowed: !visual.casts_shadow && surface <= Surface::CutOut,
        }))
    }

    /// Looks with the same key can share a header. Keys are in the order of the lists.
    #[inline]
    pub fn header_key(&self) -> u32 {
        // A texture's record is over 16 bytes long and lies in 16 MiB, so 20 bits tell it from any other.
        const { assert!(size_of::<Texture>() >= 16) };
        let texture = self.texture.as_ref().map_or(0, |texture| Rc::as_ptr(texture).addr() as u32 >> 4 & 0xF_FFFF);
        let flags =
            u32::from(self.is_pixelated) << 2 | u32::from(self.is_shadowed) << 1 | u32::from(self.has_highlight());
        let sampling = (self.cull as u32) << 4 | (self.wrap[0] as u32) << 2 | self.wrap[1] as u32;
        (self.surface as u32) << 30 | texture << 10 | sampling << 3 | flags
    }

    /// The hardware can add the emission only to a textured polygon.
    pub fn has_highlight(&self) -> bool {
        self.emission != 0 && self.texture.is_some()
    }

    pub fn style(&self, fog: dc_pvr::Fog) -> Style<'_> {
        let [u, v] = self.wrap.map(|wrap| match wrap {
            model::Wrap::Repeat => Wrap::Repeat,
            model::Wrap::Mirror => Wrap::Mirror,
            model::Wrap::Clamp => Wrap::Clamp,
        });
        let style = Style::new()
            .with_texture(self.texture.as_deref())
            .with_wrap(u, v)
            .with_filter(if self.is_pixelated { Filter::Nearest } else { Filter::Bilinear })
            .with_cull(self.cull)
            .with_highlights(self.has_highlight())
            .with_shadows(self.is_shadowed);
        // Fog would be added too, and light up the whole polygon.
        if self.surface == Surface::Additive { style.with_blend(Blend::Add) } else { style.with_fog(fog) }
    }
}

fn as_stored(material: &Material) -> model::Material<'static> {
    let mut stored = model::Material::new("", material.color.0, None);
    stored.emission = material.emission.0;
    stored.is_double_sided = material.is_double_sided;
    stored.is_unlit = material.is_unlit;
    stored.is_pixelated = material.is_pixelated;
    stored
}

/// Multiplies two colours, channel by channel.
#[inline]
fn multiply(a: u32, b: u32) -> u32 {
    if a == u32::MAX || b == u32::MAX {
        return a & b;
    }
    (0..4).map(|n| scale((a >> (8 * n)) as u8, (b >> (8 * n)) as u8) << (8 * n)).sum()
}

/// Multiplies two channels.
#[inline(always)]
pub(super) fn scale(a: u8, b: u8) -> u32 {
    (u32::from(a) * (u32::from(b) + 1)) >> 8
}

/// Adds two colours, stopping each channel at 255.
#[inline]
pub(super) fn add(a: u32, b: u32) -> u32 {
    const TOP: u32 = 0x8080_8080;
    let low = (a & !TOP) + (b & !TOP);
    let carries = (a & b | (a | b) & low) & TOP;
    (low ^ (a ^ b) & TOP) | ((carries >> 7) * 255)
}

#[cfg(all(test, not(target_vendor = "sega")))]
mod tests {
    use super::*;

    #[test]
    fn colours_add_and_multiply_channel_by_channel() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let (a, b) = (random.u32(..), random.u32(..));
            let [sum, product] = [add(a, b), multiply(a, b)].map(u32::to_le_bytes);
            for (n, (a, b)) in a.to_le_bytes().into_iter().zip(b.to_le_bytes()).enumerate() {
                assert_eq!(sum[n], a.saturating_add(b));
                assert!((f32::from(product[n]) - f32::from(a) * f32::from(b) / 255.0).abs() <= 1.0);
            }
        }
    }
}
