//! The built-in font. `tests/font` makes its files.

use alloc::vec::Vec;

use dc_formats::font::Font;
use dc_formats::texture::{Image, Layout};
use dc_hal::cache::Aligned;
use dc_pvr::{Gpu, Resolution, Texture};

use crate::Error;

const NAME: &str = "the built-in font";
/// Drawn smaller than this, the page's strokes would fall between the screen's pixels.
const LEAST_SCALE: f32 = 0.45;

static GLYPHS: Aligned<[u8; include_bytes!("built-in.dcfont").len()]> = Aligned(*include_bytes!("built-in.dcfont"));
static PAGE: Aligned<[u8; include_bytes!("built-in.dctex").len()]> = Aligned(*include_bytes!("built-in.dctex"));

pub(super) fn glyphs() -> Result<Font<'static>, Error> {
    Font::parse(&GLYPHS.0).map_err(|error| Error::new(NAME, error))
}

/// These stay in video memory, so that a message can always be shown.
#[derive(Debug)]
pub(super) struct Pages {
    full: Texture,
    half: Option<Texture>,
}

impl Pages {
    pub fn new(gpu: &mut Gpu) -> Result<Self, Error> {
        let page = Image::parse(&PAGE.0).map_err(|error| Error::new(NAME, error))?;
        let half = match gpu.mode().resolution() {
            Resolution::Low => Some(load_half(gpu, &page)?),
            _ => None,
        };
        Ok(Self { full: load(gpu, &page)?, half })
    }

    /// `scale` is the screen's pixels for each of the font's.
    pub fn at(&self, scale: f32) -> &Texture {
        self.half.as_ref().filter(|_| scale < LEAST_SCALE).unwrap_or(&self.full)
    }
}

fn load(gpu: &mut Gpu, image: &Image<'_>) -> Result<Texture, Error> {
    gpu.load_texture(image).map_err(|error| Error::new(NAME, error))
}

fn load_half(gpu: &mut Gpu, page: &Image<'_>) -> Result<Texture, Error> {
    // Twiddling puts each square of four texels in a row, and the palette's alpha rises evenly.
    let mean = |a: u8, b: u8| ((a & 15) + (a >> 4) + (b & 15) + (b >> 4) + 2) / 4;
    let texels: Vec<u8> = page.data().as_chunks().0.iter().map(|&[a, b, c, d]| mean(a, b) | mean(c, d) << 4).collect();
    let half = Layout::twiddled(page.format(), page.width() / 2, page.height() / 2)
        .and_then(|layout| Image::from_layout(layout, &texels, page.palette()));
    load(gpu, &half.map_err(|error| Error::new(NAME, error))?)
}
