//! Choices that are made once, when the [`Gpu`](crate::Gpu) starts.

use crate::Television;

/// How to start the [`Gpu`](crate::Gpu). Video memory that these settings leave over holds textures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Config {
    pub(crate) television: Television,
    pub(crate) vertices: usize,
    pub(crate) tile_entries: usize,
}

impl Config {
    /// NTSC on a television, 24,000 vertices and 48,000 tile entries.
    pub const fn new() -> Self {
        Self { television: Television::Ntsc, vertices: 24_000, tile_entries: 48_000 }
    }

    /// Sets the signal to make if the cable is not VGA.
    pub const fn with_television(self, television: Television) -> Self {
        Self { television, ..self }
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
