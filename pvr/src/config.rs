//! Choices that are made once, when the driver starts.

use crate::{ColorDepth, PaletteFormat, Resolution, Television};

/// How to start the [`Gpu`](crate::Gpu). Video memory that these settings leave over holds textures.
///
/// A [`Framebuffer`](crate::Framebuffer) takes its television, resolution and colour depth from here too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Config {
    pub(crate) television: Option<Television>,
    pub(crate) resolution: Resolution,
    pub(crate) color_depth: ColorDepth,
    pub(crate) palette_format: PaletteFormat,
    pub(crate) vertices: usize,
    pub(crate) tile_entries: usize,
}

impl Config {
    /// 640×480 in RGB565 and the console's own television standard, 24,000 vertices and 48,000 tile entries.
    pub const fn new() -> Self {
        Self {
            television: None,
            resolution: Resolution::High,
            color_depth: ColorDepth::Rgb565,
            palette_format: PaletteFormat::Argb8888,
            vertices: 24_000,
            tile_entries: 48_000,
        }
    }

    /// Sets the signal to make if the cable is not VGA.
    pub const fn with_television(self, television: Television) -> Self {
        Self { television: Some(television), ..self }
    }

    /// Sets the picture's size.
    pub const fn with_resolution(self, resolution: Resolution) -> Self {
        Self { resolution, ..self }
    }

    /// Sets how the picture's pixels are stored.
    pub const fn with_color_depth(self, color_depth: ColorDepth) -> Self {
        Self { color_depth, ..self }
    }

    /// Sets how palettes are stored, which is [`PaletteFormat::Argb8888`] by default.
    pub const fn with_palette_format(self, palette_format: PaletteFormat) -> Self {
        Self { palette_format, ..self }
    }

    /// Sets how many vertices a frame may have. Each costs 80 bytes of video memory.
    pub const fn with_vertices(self, vertices: usize) -> Self {
        Self { vertices, ..self }
    }

    /// Sets the room for the tiles' lists to grow. Each entry costs 8 bytes of video memory.
    ///
    /// Each piece of a strip, of up to six triangles, takes an entry in every 32×32 tile that its bounding box
    /// touches. A tile holds 15 entries for each list, and beyond those takes room from here, 16 entries at a time.
    pub const fn with_tile_entries(self, tile_entries: usize) -> Self {
        Self { tile_entries, ..self }
    }
}

impl Default for Config {
    fn default() -> Self {
        Self::new()
    }
}
