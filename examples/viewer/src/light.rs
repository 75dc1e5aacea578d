//! Lights that stay with the camera while the model turns under them.

use dc_formats::mesh::Vertex;
use dc_hal::math;
use dc_pvr::Color;

use crate::camera::Camera;

/// Directions are right, up and towards the eye, with a length of one.
const SUN_DIRECTION: [f32; 3] = [-0.52, 0.56, 0.645];
const SUN: [f32; 3] = [0.72, 0.66, 0.52];
/// The glow of the horizon, from below and to the right.
const GLOW_DIRECTION: [f32; 3] = [0.62, -0.6, 0.505];
const GLOW: [f32; 3] = [0.42, 0.3, 0.3];
const AMBIENT: [f32; 3] = [0.44, 0.44, 0.56];

/// The lights' directions in the model, so that no normal needs turning.
pub struct Lights {
    sun: [f32; 4],
    glow: [f32; 4],
}

impl Lights {
    pub fn new(camera: &Camera) -> Self {
        let [right, up, back] = camera.axes();
        let in_model = |[x, y, z]: [f32; 3]| {
            let along = |axis: usize| (x * right[axis] + y * up[axis] + z * back[axis]) / Vertex::NORMAL_SCALE;
            [along(0), along(1), along(2), 0.0]
        };
        Self { sun: in_model(SUN_DIRECTION), glow: in_model(GLOW_DIRECTION) }
    }

    #[inline]
    pub fn shade(&self, vertex: &Vertex, material: Color) -> Color {
        let [x, y, z] = vertex.normal.map(f32::from);
        let facing = |direction| positive_part(math::dot([x, y, z, 0.0], direction));
        let (sun, glow) = (facing(self.sun), facing(self.glow));
        let surface = |shift: u32| (((vertex.color >> shift & 255) + 1) * (material.0 >> shift & 255)) >> 8;
        let lit = |channel: usize, shift: u32| {
            let light = AMBIENT[channel] + SUN[channel] * sun + GLOW[channel] * glow;
            ((surface(shift) as f32 * light) as i32).min(255) as u8
        };
        Color::rgba(lit(0, 16), lit(1, 8), lit(2, 0), surface(24) as u8)
    }
}

/// `max(0.0)` without its care for NaN, which costs a branch.
fn positive_part(value: f32) -> f32 {
    (value + value.abs()) * 0.5
}
