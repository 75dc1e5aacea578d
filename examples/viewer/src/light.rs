//! Lights that stay with the camera while the model turns under them.

use dc_formats::model::{Affine, Vertex};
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

/// The lights' directions in a mesh, so that no normal needs turning.
pub struct Lights {
    sun: [f32; 4],
    glow: [f32; 4],
}

impl Lights {
    pub fn new(camera: &Camera, placement: &Affine) -> Self {
        let dot = |[a, b, c]: [f32; 3], [x, y, z]: [f32; 3]| a * x + b * y + c * z;
        let axes = [0, 1, 2].map(|axis| {
            let axis = placement.0[axis];
            let inverse_length = math::inverse_sqrt(dot(axis, axis).max(f32::MIN_POSITIVE));
            axis.map(|n| n * inverse_length)
        });
        let [right, up, back] = camera.axes().map(|direction| axes.map(|axis| dot(axis, direction)));
        let in_mesh = |[x, y, z]: [f32; 3]| {
            let along = |axis: usize| (x * right[axis] + y * up[axis] + z * back[axis]) / Vertex::NORMAL_SCALE;
            [along(0), along(1), along(2), 0.0]
        };
        Self { sun: in_mesh(SUN_DIRECTION), glow: in_mesh(GLOW_DIRECTION) }
    }

    /// How squarely a vertex faces each light.
    #[inline]
    pub fn facing(&self, vertex: &Vertex) -> [f32; 2] {
        let [x, y, z] = vertex.normal.map(f32::from);
        [math::dot([x, y, z, 0.0], self.sun), math::dot([x, y, z, 0.0], self.glow)]
    }
}

/// The colour of a vertex that faces the two lights so much.
#[inline]
pub fn shade(facing: [f32; 2], color: u32, material: Color) -> Color {
    let [sun, glow] = facing.map(positive_part);
    let surface = |shift: u32| (((color >> shift & 255) + 1) * (material.0 >> shift & 255)) >> 8;
    let lit = |channel: usize, shift: u32| {
        let light = AMBIENT[channel] + SUN[channel] * sun + GLOW[channel] * glow;
        ((surface(shift) as f32 * light) as i32).min(255) as u8
    };
    Color::rgba(lit(0, 16), lit(1, 8), lit(2, 0), surface(24) as u8)
}

/// `max(0.0)` without its care for NaN, which costs a branch.
fn positive_part(value: f32) -> f32 {
    (value + value.abs()) * 0.5
}
