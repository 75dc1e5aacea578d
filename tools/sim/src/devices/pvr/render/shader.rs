//! The colour of one pixel of one surface: vertex colours, texture, offset colour, fog and blending.

use std::f32::consts::{FRAC_PI_2, TAU};

use super::colour::Colour;
use super::plane::Plane;
use super::sampler::Sampler;
use crate::devices::bus::{bit, bits};
use crate::devices::pvr::control::TILE;
use crate::devices::pvr::registers::*;
use crate::devices::pvr::scene::{Scene, Triangle, Vertex};
use crate::devices::pvr::texture::Format;
use crate::devices::pvr::vram::Vram;

const TABLE_FOG: u32 = 0;
const VERTEX_FOG: u32 = 1;
/// The table's colour and amount stand in for the vertex colour.
const TABLE_FOG_AS_COLOUR: u32 = 3;

/// What all of a scene's shaders share.
pub(super) struct Context<'a> {
    pub scene: &'a Scene,
    pub textures: &'a Vram,
    /// As ARGB8888.
    pub palette: [u32; 1024],
    table_fog_colour: Colour,
    vertex_fog_colour: Colour,
    fog_density: f32,
    clamp: [Colour; 2],
}

impl<'a> Context<'a> {
    pub fn new(scene: &'a Scene, textures: &'a Vram) -> Context<'a> {
        let registers = &scene.settings.registers;
        let [exponent, mantissa, ..] = registers[FOG_DENSITY].to_le_bytes();
        Context {
            scene,
            textures,
            palette: scene.settings.palette.map(|entry| match registers[PAL_RAM_CTRL] {
                3 => entry,
                code => Format::from_code(code).widen(entry & 0xFFFF),
            }),
            table_fog_colour: Colour::unpack(registers[FOG_COL_RAM]),
            vertex_fog_colour: Colour::unpack(registers[FOG_COL_VERT]),
            fog_density: f32::from(mantissa) / 128.0 * 2f32.powi((exponent as i8).into()),
            clamp: [FOG_CLAMP_MIN, FOG_CLAMP_MAX].map(|register| Colour::unpack(registers[register])),
        }
    }

    pub fn punches_through(&self, colour: Colour) -> bool {
        colour.pack() >> 24 >= self.scene.settings.registers[PT_ALPHA_REF]
    }

    /// The table is indexed by a small float: three bits of exponent and four of fraction. Each entry holds the
    /// amount at its own depth, and at the next entry's.
    fn fog(&self, depth: f32) -> f32 {
        let scaled = (depth * self.fog_density).clamp(1.0, 255.999).to_bits().wrapping_sub(1f32.to_bits());
        let [next, own, ..] = self.scene.settings.fog_table[bits(scaled, 25, 19) as usize].to_le_bytes().map(f32::from);
        (own + (next - own) * bits(scaled, 18, 11) as f32 / 256.0) / 255.0
    }
}

enum Shading {
    Flat(Colour),
    Gouraud(Plane<Colour>),
}

impl Shading {
    fn at(&self, column: f32, row: f32, w: f32) -> Colour {
        match self {
            Shading::Flat(colour) => *colour,
            Shading::Gouraud(plane) => (plane.at(column, row) * w).saturated(),
        }
    }
}

pub(super) struct Shader {
    tsp: u32,
    depth: Plane<f32>,
    base: Shading,
    offset: Option<Shading>,
    texture: Option<(Sampler, [Plane<f32>; 2])>,
}

impl Shader {
    /// `modified` says that a modifier volume applies, which darkens the surface or picks its second material.
    pub fn new(triangle: &Triangle, modified: bool, origin: [u32; 2], context: &Context) -> Shader {
        let settings = &context.scene.settings;
        let (sample, volume) = (settings.half_offset(1), usize::from(modified));
        let shadow = settings.registers[FPU_SHAD_SCALE];
        let light = if modified && bit(shadow, 8) { bits(shadow, 7, 0) as f32 / 256.0 } else { 1.0 };
        let shading = |packed: &dyn Fn(&Vertex) -> u32| {
            let colour = |vertex: &Vertex| Colour::unpack(packed(vertex)) * Colour::all(light).with_alpha(1.0);
            let [a, b, c] = triangle.vertices.each_ref().map(packed);
            if !triangle.isp.gouraud() || triangle.fourth.is_some() || a == b && b == c {
                return Shading::Flat(colour(&triangle.vertices[2]));
            }
            let plane =
                |channel: usize| Plane::in_perspective(triangle, origin, sample, |vertex| colour(vertex).0[channel]);
            Shading::Gouraud(Plane::of_channels([0, 1, 2, 3].map(plane)))
        };
        let material = triangle.materials[volume];
        let opaque = if bit(material.tsp, 20) { 0 } else { 0xFF00_0000 };
        let uv = |axis: usize| Plane::in_perspective(triangle, origin, sample, |vertex| vertex.paints[volume].uv[axis]);
        Shader {
            tsp: material.tsp,
            depth: Plane::depth(triangle, origin, sample),
            base: shading(&|vertex| vertex.paints[volume].base | opaque),
            offset: triangle.isp.has_offset().then(|| shading(&|vertex| vertex.paints[volume].offset)),
            texture: triangle.isp.textured().then(|| (Sampler::new(material, context), [0, 1].map(uv))),
        }
    }

    pub fn shade(&self, pixel: usize, context: &Context) -> Colour {
        let (column, row) = ((pixel % TILE) as i32 as f32, (pixel / TILE) as i32 as f32);
        let depth = self.depth.at(column, row);
        let w = 1.0 / depth;
        let fog = bits(self.tsp, 23, 22);
        let mut colour = match fog {
            TABLE_FOG_AS_COLOUR => context.table_fog_colour.with_alpha(context.fog(depth)),
            _ => self.base.at(column, row, w),
        };
        let mut offset = self.offset.as_ref().map_or(Colour::default(), |offset| offset.at(column, row, w));
        let mut share = 1.0;
        if let Some((sampler, [u, v])) = &self.texture {
            let uv = [u.at(column, row) * w, v.at(column, row) * w];
            let slope = |du: f32, dv: f32, dz: f32| [(du - uv[0] * dz) * w, (dv - uv[1] * dz) * w];
            let slopes = || {
                [
                    slope(u.per_column, v.per_column, self.depth.per_column),
                    slope(u.per_row, v.per_row, self.depth.per_row),
                ]
            };
            let mut texel;
            (texel, share) = sampler.sample(uv, slopes, context);
            if sampler.texture.format == Format::Bump {
                texel = Colour::WHITE.with_alpha(light_bump(texel, std::mem::take(&mut offset)));
            } else if bit(self.tsp, 19) {
                texel = texel.with_alpha(1.0);
            }
            let combined = match bits(self.tsp, 7, 6) {
                0 => texel,
                1 => colour.with_alpha(1.0) * texel,
                2 => colour.tinted(texel, texel.alpha()),
                _ => colour * texel,
            };
            colour = (combined + offset.with_alpha(0.0)).saturated();
        }
        if bit(self.tsp, 21) {
            colour = colour.clamped(context.clamp[0], context.clamp[1]);
        }
        let fogged = match fog {
            TABLE_FOG => colour.tinted(context.table_fog_colour, context.fog(depth)),
            VERTEX_FOG => colour.tinted(context.vertex_fog_colour, offset.alpha()),
            _ => colour,
        };
        fogged * share
    }

    /// Blends `colour`, or the secondary buffer in its place, into one of the two accumulation buffers.
    pub fn blend(&self, colour: Colour, buffers: &mut [Colour; 2]) {
        let source = if bit(self.tsp, 25) { buffers[1] } else { colour };
        let destination = &mut buffers[usize::from(bit(self.tsp, 24))];
        // Each odd mode is one minus the mode before it.
        let factor = |mode: u32, other: Colour| {
            let even = [Colour::default(), other, Colour::all(source.alpha()), Colour::all(destination.alpha())]
                [mode as usize / 2];
            if bit(mode, 0) { Colour::WHITE - even } else { even }
        };
        let sum = source * factor(bits(self.tsp, 31, 29), *destination)
            + *destination * factor(bits(self.tsp, 28, 26), source);
        *destination = sum.saturated();
    }
}

/// How bright a bump map's texel is. The offset colour holds the light's three weights and its bearing.
fn light_bump(texel: Colour, light: Colour) -> f32 {
    let Colour([bearing, elevation, ..]) = texel * (255.0 / 256.0);
    let Colour([light_bearing, level, overhead, ambient]) = light;
    let (rise, run) = (elevation * FRAC_PI_2).sin_cos();
    (ambient + overhead * rise + level * run * ((bearing - light_bearing * (255.0 / 256.0)) * TAU).cos())
        .clamp(0.0, 1.0)
}
