//! A texture in memory.

use dc_formats::texture::{Arrangement, Image, Layout, PixelFormat};

use super::reader::Parsed;
use super::{Picture, Rgba, encode::bump, recipe::format_name};
use crate::Facts;

/// Owns what an [`Image`] borrows, and is as valid.
pub(crate) struct Texture {
    layout: Layout,
    data: Vec<u8>,
    palette: Vec<Rgba>,
    pub source_size: [u32; 2],
}

impl Texture {
    pub fn new(layout: Layout, data: Vec<u8>, palette: Vec<Rgba>) -> Parsed<Self> {
        Image::from_layout(layout, &data, &palette).map_err(|cause| cause.to_string())?;
        Ok(Self { layout, data, palette, source_size: [layout.width(), layout.height()] })
    }

    pub fn copy_of(image: &Image) -> Self {
        let (data, palette) = (image.data().to_vec(), image.palette().to_vec());
        Self { layout: image.layout(), data, palette, source_size: image.source_size() }
    }

    pub fn image(&self) -> Image<'_> {
        let image =
            Image::from_layout(self.layout, &self.data, &self.palette).expect("it was checked when it was made");
        image.with_source_size(self.source_size)
    }

    pub fn video_bytes(&self) -> usize {
        self.layout.data_len()
    }

    /// Its largest level. A bump map becomes a normal map.
    pub fn to_picture(&self) -> Picture {
        let image = self.image();
        let picture = Picture::from_fn(image.width(), image.height(), |x, y| match image.format() {
            PixelFormat::Bump => bump::unpack(image.texel(0, x, y)),
            _ => image.color(0, x, y),
        });
        Picture { palette: self.palette.clone(), ..picture }
    }

    pub fn describe(&self, facts: Facts) -> Facts {
        let layout = self.layout;
        facts
            .with("texels", format_name(layout.format()))
            .with("twiddled", layout.arrangement() != Arrangement::Rows)
            .with("levels", layout.levels())
            .with("codes", Some(layout.codes()).filter(|&codes| codes > 0))
            .with("colors", Some(self.palette.len()).filter(|&colors| colors > 0))
            .with("video_bytes", self.video_bytes())
    }
}
