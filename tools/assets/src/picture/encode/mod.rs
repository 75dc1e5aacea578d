//! Turns pixels of a legal size into texels.

pub(super) mod bump;
mod cluster;
mod dither;
mod palette;
mod vq;

use dc_formats::texture::{PixelFormat, pack_yuv};

use super::reader::Parsed;
use super::{Picture, Recipe, Rgba, Texture, resample};
use palette::Palette;

pub(super) fn has_alpha(format: PixelFormat) -> bool {
    !matches!(format, PixelFormat::Rgb565 | PixelFormat::Yuv422 | PixelFormat::Bump)
}

pub(super) fn texture(mut picture: Picture, format: PixelFormat, recipe: &Recipe) -> Parsed<Texture> {
    let layout = recipe.layout(format, [picture.width, picture.height])?;
    if format == PixelFormat::Bump {
        picture = bump::normal_map(picture, recipe.bump_height);
    }
    let mut levels = vec![picture];
    for level in 1..layout.levels() as usize {
        levels.push(resample::halve(&levels[level - 1]));
    }
    for level in &mut levels {
        match format {
            // Before the clear pixels are coloured, so that those which round to clear are among them.
            PixelFormat::Argb1555 => {
                level.pixels.iter_mut().for_each(|pixel| pixel[3] = if pixel[3] < 128 { 0 } else { 255 })
            }
            _ if !has_alpha(format) => level.pixels.iter_mut().for_each(|pixel| pixel[3] = 255),
            _ => {}
        }
        if has_alpha(format) {
            level.color_clear_pixels();
        }
    }
    let coder = Coder { format, palette: (format.bits() < 16).then(|| Palette::new(&levels, format.palette_len())) };
    // Dithering is noise to a codebook.
    let dither = if layout.codes() == 0 { recipe.dither } else { 0.0 };
    let texels: Vec<Vec<u16>> = levels.iter().map(|level| coder.level(level, dither)).collect();
    let data = layout.arrange(|level, x, y| texels[level as usize][(y * (layout.width() >> level) + x) as usize]);
    let (layout, data) =
        if layout.codes() == 0 { (layout, data) } else { vq::compress(layout, &data, &levels, &coder)? };
    Texture::new(layout, data, coder.palette.map(|palette| palette.colors).unwrap_or_default())
}

/// Finds the texel for a colour.
struct Coder {
    format: PixelFormat,
    palette: Option<Palette>,
}

impl Coder {
    /// The texel, and the colour that it shows. `guess` is a texel that is likely to be close.
    fn nearest(&self, color: Rgba, guess: u16) -> (u16, Rgba) {
        if let Some(palette) = &self.palette {
            let index = palette.index(color, guess.into());
            return (index as u16, palette.colors[index]);
        }
        match self.format {
            PixelFormat::Bump => (bump::pack(color), color),
            // This is for the 1x1 mipmap. Other texels are made in pairs, and are close to any colour.
            PixelFormat::Yuv422 => (PixelFormat::Rgb565.pack(color), color),
            format => (format.pack(color), format.unpack(format.pack(color))),
        }
    }

    fn level(&self, picture: &Picture, dither: f32) -> Vec<u16> {
        if self.format == PixelFormat::Yuv422 && picture.width > 1 {
            return picture.pixels.as_chunks::<2>().0.iter().flat_map(|&pair| yuv(pair)).collect();
        }
        let mut last = 0;
        let mut nearest = |color| {
            let found = self.nearest(color, last);
            last = found.0;
            found
        };
        match dither > 0.0 {
            true => dither::diffuse(picture, dither, nearest),
            false => picture.pixels.iter().map(|&color| nearest(color).0).collect(),
        }
    }
}

fn yuv(pair: [Rgba; 2]) -> [u16; 2] {
    pack_yuv(pair.map(|[r, g, b, _]| [r, g, b]))
}
