//! Texture filtering: wrapping, the choice of mipmap, and point, bilinear and trilinear sampling.

use super::colour::Colour;
use super::shader::Context;
use crate::devices::bus::{bit, bits};
use crate::devices::pvr::control::Material;
use crate::devices::pvr::texture::Texture;

#[derive(Clone, Copy)]
enum Wrap {
    Repeat,
    Mirror,
    Clamp,
}

impl Wrap {
    fn new(mirrors: bool, clamps: bool) -> Wrap {
        match (clamps, mirrors) {
            (true, _) => Wrap::Clamp,
            (false, true) => Wrap::Mirror,
            (false, false) => Wrap::Repeat,
        }
    }

    fn apply(self, texel: i32, size: u32) -> u32 {
        match self {
            Wrap::Clamp => texel.max(0).min(size as i32 - 1) as u32,
            Wrap::Mirror if texel as u32 & size != 0 => !texel as u32 & (size - 1),
            _ => texel as u32 & (size - 1),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Filter {
    Point,
    Bilinear,
    /// Trilinear filtering takes two polygons: one for the larger mipmap's share, and one for the smaller's.
    TrilinearLarger,
    TrilinearSmaller,
}

pub(super) struct Sampler {
    pub texture: Texture,
    wraps: [Wrap; 2],
    filter: Filter,
    /// Scales the footprint from which the mipmap is chosen.
    bias: f32,
    supersamples: bool,
    texel_offset: f32,
}

impl Sampler {
    pub fn new(material: Material, context: &Context) -> Sampler {
        let (tsp, settings) = (material.tsp, &context.scene.settings);
        let filters = [Filter::Point, Filter::Bilinear, Filter::TrilinearLarger, Filter::TrilinearSmaller];
        Sampler {
            texture: Texture::new(material, settings.texture_stride()),
            wraps: [Wrap::new(bit(tsp, 18), bit(tsp, 16)), Wrap::new(bit(tsp, 17), bit(tsp, 15))],
            filter: filters[bits(tsp, 14, 13) as usize],
            bias: bits(tsp, 11, 8) as f32 / 4.0,
            supersamples: bit(tsp, 12),
            texel_offset: settings.half_offset(2),
        }
    }

    /// The texture's colour at `uv`, and this pass's share of the pixel. `slopes` gives the change in u and v from
    /// one column to the next, and from one row to the next.
    pub fn sample(&self, uv: [f32; 2], slopes: impl FnOnce() -> [[f32; 2]; 2], context: &Context) -> (Colour, f32) {
        if !self.texture.mipmapped && !self.supersamples {
            return (self.sample_level(0, uv, context), 1.0);
        }
        let [across, down] = slopes();
        let (level, share) = if self.texture.mipmapped { self.choose_level(across, down) } else { (0, 1.0) };
        if !self.supersamples {
            return (self.sample_level(level, uv, context), share);
        }
        let quarter = |[x, y]: [f32; 2]| {
            self.sample_level(level, [0, 1].map(|axis| uv[axis] + x * across[axis] + y * down[axis]), context) * 0.25
        };
        let corners = [[-0.25, -0.25], [0.25, -0.25], [-0.25, 0.25], [0.25, 0.25]];
        (corners.into_iter().map(quarter).fold(Colour::default(), |sum, part| sum + part), share)
    }

    fn choose_level(&self, across: [f32; 2], down: [f32; 2]) -> (u32, f32) {
        let square = |[u, v]: [f32; 2]| u * u + v * v;
        let texels = square(across).max(square(down)).sqrt() * self.texture.width as f32 * self.bias;
        let texels = texels.max(1.0).min(self.texture.width as f32);
        // A float's exponent is the level, and its fraction how far it is towards the next.
        let (level, towards_next) = ((texels.to_bits() >> 23) - 127, bits(texels.to_bits(), 22, 15) as f32 / 256.0);
        let next = (level + 1).min(self.texture.width.ilog2());
        match self.filter {
            Filter::TrilinearLarger => (level, 1.0 - towards_next),
            Filter::TrilinearSmaller => (next, towards_next),
            _ => (if towards_next < 0.5 { level } else { next }, 1.0),
        }
    }

    fn sample_level(&self, level: u32, [u, v]: [f32; 2], context: &Context) -> Colour {
        let level = self.texture.level(level);
        let filtered = self.filter != Filter::Point;
        let offset = if filtered { self.texel_offset } else { 0.0 };
        let in_256ths = |along: f32, size: u32| {
            let position = (along * size as f32 - offset) * 256.0;
            (position as i32).saturating_sub((position < 0.0).into())
        };
        let (x, y) = (in_256ths(u, level.width), in_256ths(v, level.height));
        let column = |step| self.wraps[0].apply((x >> 8) + step, level.width);
        let row = |step| self.wraps[1].apply((y >> 8) + step, level.height);
        let texel = |column, row| level.texel(context.textures, &context.palette, column, row);
        let (left, top) = (column(0), row(0));
        if !filtered {
            return Colour::unpack(texel(left, top));
        }
        let (right, bottom) = (column(1), row(1));
        let upper = mix(texel(left, top), texel(right, top), x as u8);
        let lower = mix(texel(left, bottom), texel(right, bottom), x as u8);
        Colour::unpack(mix(upper, lower, y as u8))
    }
}

/// `a` with `weight` 256ths of `b`, two channels at a time.
fn mix(a: u32, b: u32, weight: u8) -> u32 {
    const LANES: u32 = 0x00FF_00FF;
    let weight = u32::from(weight);
    let pair = |a: u32, b: u32| ((a & LANES) * (256 - weight) + (b & LANES) * weight + 0x0080_0080) >> 8 & LANES;
    pair(a, b) | pair(a >> 8, b >> 8) << 8
}
