//! What one render draws, as found by following the region array through video memory.

mod reader;
mod triangle;

use std::ops::Range;

pub(super) use triangle::{Triangle, Vertex};

use super::Settings;
use super::control::List;
use super::footprint::Footprint;
use super::registers::{HALF_OFFSET, TEXT_CONTROL};
use super::render::Target;
use crate::devices::bus::bits;

/// One entry of the region array: one pass over one tile.
pub(super) struct Region {
    /// The tile's top left pixel.
    pub origin: [u32; 2],
    /// Whether the pass starts from the background, and not from the pass before it.
    pub clears: bool,
    /// Whether the tile then goes to the framebuffer.
    pub stores: bool,
    /// Whether translucent polygons are drawn in the order given, and not by depth.
    pub presorted: bool,
    /// Each list's part of [`Scene::order`].
    lists: [Range<usize>; 5],
}

pub(super) struct Scene {
    pub settings: Settings,
    pub regions: Vec<Region>,
    pub background: Triangle,
    pub target: Target,
    pub footprint: Footprint,
    pub parameter_bytes: u32,
    /// A bit for every 16 palette entries in use.
    pub palette_banks: u64,
    triangles: Vec<Triangle>,
    /// Indices into `triangles`.
    order: Vec<u32>,
}

impl Scene {
    pub fn triangles_of(&self, region: &Region, list: List) -> impl Iterator<Item = &Triangle> {
        self.order[region.lists[list as usize].clone()].iter().map(|&index| &self.triangles[index as usize])
    }

    /// How far into a pixel coverage and depth are sampled.
    pub fn sample_offset(&self) -> f32 {
        self.settings.half_offset(0)
    }

    /// Whether this render overwrites every pixel of an earlier one.
    pub fn covers(&self, earlier: &Scene) -> bool {
        self.target == earlier.target
    }
}

impl Settings {
    /// Half a pixel or texel if that bit of HALF_OFFSET is set: 0 for coverage, 1 for shading, 2 for texels.
    pub fn half_offset(&self, bit: u32) -> f32 {
        bits(self.registers[HALF_OFFSET], bit, bit) as f32 / 2.0
    }

    /// The width of stride textures, in texels.
    pub fn texture_stride(&self) -> u32 {
        bits(self.registers[TEXT_CONTROL], 4, 0) * 32
    }
}
