//! Gathers a frame's lights, and applies to each batch the few that matter to it.

use alloc::vec::Vec;

use dc_formats::model::{Grid, Vertex};
use dc_hal::math::{self as fpu, Matrix};
use dc_pvr::Color;

use super::clip::within;
use super::instance::Ball;
use super::loops::{Daylight, Records, fast};
use super::{Light, LightKind, Sun, View};
use crate::math::{self, Mat3, Vec3};

/// The most point and spot lights on one batch.
pub(super) const MOST_LAMPS: usize = 6;
/// Light that cannot change a channel by one step is left out.
const FAINTEST: f32 = 1.0 / 255.0;
/// Keeps sums of light finite.
const BRIGHTEST: f32 = 1e4;
/// As a share of a lamp's radius, the least distance that it can have from a vertex.
const BULB: f32 = 1e-3;

#[derive(Default)]
pub(super) struct Lighting {
    pub ambient: Vec3,
    /// The way to each directional light, and its colour.
    suns: Vec<(Vec3, Vec3)>,
    /// Apart from the rest, so that choosing among them reads few cache lines.
    reaches: Vec<Ball>,
    lamps: Vec<Lamp>,
}

/// A point or spot light.
struct Lamp {
    color: Vec3,
    brightness: f32,
    inverse_radius: f32,
    cone: Option<Cone>,
}

struct Cone {
    axis: Vec3,
    /// Of the outer angle.
    sin: f32,
    cos: f32,
    /// One over how much greater the inner angle's cosine is.
    sharpness: f32,
}

/// A mesh's own axes, in the world's units. Lights are brought into it, so that no normal needs turning.
pub(super) struct MeshSpace {
    /// Each has a length of one.
    pub axes: Mat3,
    /// The place in the world of the grid's origin.
    origin: Vec3,
    /// The length of a step on the grid.
    step: Vec3,
}

impl MeshSpace {
    #[inline(always)]
    pub fn new(placement: &math::Affine3, grid: &Grid<3>) -> Self {
        let Mat3 { x_axis, y_axis, z_axis } = placement.matrix3;
        let axes = Mat3::from_cols(math::normalize(x_axis), math::normalize(y_axis), math::normalize(z_axis));
        let scale = Vec3::new(axes.x_axis.dot(x_axis), axes.y_axis.dot(y_axis), axes.z_axis.dot(z_axis));
        Self { axes, origin: placement.transform_point3(grid.origin.into()), step: scale * Vec3::from(grid.step) }
    }

    #[inline(always)]
    fn direction(&self, direction: Vec3) -> Vec3 {
        self.axes.transpose_mul_vec3(direction)
    }
}

/// Red, green and blue, from 0 to 1.
#[inline]
pub(super) fn channels(color: Color) -> Vec3 {
    let [red, green, blue, _] = color.to_rgba();
    Vec3::new(red.into(), green.into(), blue.into()) * (1.0 / 255.0)
}

impl Lighting {
    pub fn begin(&mut self, ambient: Vec3, sun: Option<Sun>) {
        self.ambient = ambient.map(|channel| within(channel, 0.0, BRIGHTEST));
        self.suns.clear();
        self.reaches.clear();
        self.lamps.clear();
        if let Some(Sun { direction, color }) = sun {
            self.add_sun(direction, channels(color));
        }
    }

    fn add_sun(&mut self, direction: Vec3, color: Vec3) {
        if color != Vec3::ZERO {
            self.suns.push((-math::normalize(direction), color));
        }
    }

    /// Takes a light, unless it is off or all that it reaches is out of view.
    #[inline]
    pub fn add(&mut self, light: &Light, center: Vec3, forward: impl FnOnce() -> Vec3, view: &View) {
        let is_seen = || light.radius > 0.0 && view.sees_sphere(center, light.radius);
        if !(light.intensity > 0.0 && (light.kind == LightKind::Directional || is_seen())) {
            return;
        }
        let color = channels(light.color) * light.intensity.min(BRIGHTEST);
        let cone = match light.kind {
            LightKind::Directional => return self.add_sun(forward(), color),
            LightKind::Point => None,
            LightKind::Spot => {
                let (sin, cos) = math::sin_cos(light.outer_angle.min(core::f32::consts::PI));
                let sharpness = 1.0 / (math::sin_cos(light.inner_angle).1 - cos).max(1e-4);
                Some(Cone { axis: forward(), sin, cos, sharpness })
            }
        };
        self.reaches.push(Ball { center, radius: light.radius });
        self.lamps.push(Lamp { color, brightness: color.max_element(), inverse_radius: 1.0 / light.radius, cone });
    }

    /// The lamps that are brightest at their nearest to a ball, and how bright.
    #[inline]
    fn choose(&self, ball: &Ball) -> heapless::Vec<(usize, f32), MOST_LAMPS> {
        let mut chosen = heapless::Vec::<(usize, f32), MOST_LAMPS>::new();
        for (index, (reach, lamp)) in self.reaches.iter().zip(&self.lamps).enumerate() {
            let offset = ball.center - reach.center;
            if !reach.touches(ball) || lamp.cone.as_ref().is_some_and(|cone| cone.misses(offset, ball.radius)) {
                continue;
            }
            // This goes on growing inside the ball, so that of many lamps in it the central ones win.
            let strength = lamp.brightness * (ball.radius + reach.radius - math::length(offset)) * lamp.inverse_radius;
            if strength > FAINTEST
                && let Err(extra) = chosen.push((index, strength))
                && let Some(weakest) = chosen.iter_mut().min_by_key(|(_, strength)| strength.to_bits())
                && weakest.1 < strength
            {
                *weakest = extra;
            }
        }
        chosen
    }

    /// The light on a mesh, times `tint`, wherever no lamp reaches it; or `None` without exactly one directional light.
    #[inline(always)]
    pub fn daylight(&self, axes: &Mat3, tint: Vec3) -> Option<Daylight> {
        let [(towards, color)] = self.suns[..] else { return None };
        let along = |axis: Vec3| axis.dot(towards) * math::inverse_sqrt(axis.length_squared() + 1e-30);
        Some(Daylight {
            ambient: (self.ambient * tint).into(),
            sun: (color * tint).into(),
            towards: [along(axes.x_axis), along(axes.y_axis), along(axes.z_axis)],
        })
    }

    #[inline(always)]
    pub fn has_lamp_near(&self, ball: &Ball) -> bool {
        self.reaches.iter().any(|reach| reach.touches(ball))
    }

    /// Adds the light on a batch within `ball`, times `tint`, to its records. Says how many lights that took.
    #[inline(always)]
    pub fn apply(
        &self,
        vertices: &[Vertex],
        space: &MeshSpace,
        ball: &Ball,
        tint: Vec3,
        records: &mut Records<'_>,
    ) -> usize {
        let tint = tint * (1.0 / Vertex::NORMAL_SCALE);
        for &(towards, color) in &self.suns {
            fast::add_directional(vertices, space.direction(towards).into(), (color * tint).into(), records);
        }
        let chosen = self.choose(ball);
        for &(index, _) in &chosen {
            let lamp = &self.lamps[index];
            let from_origin = space.direction(self.reaches[index].center - space.origin) * lamp.inverse_radius;
            let step = space.step * -lamp.inverse_radius;
            let to_light = Matrix([
                [step.x, 0.0, 0.0, 0.0],
                [0.0, step.y, 0.0, 0.0],
                [0.0, 0.0, step.z, 0.0],
                from_origin.extend(BULB).into(),
            ]);
            let color = (lamp.color * tint).into();
            match &lamp.cone {
                None => fast::add_point(vertices, &to_light, color, records),
                Some(cone) => cone.light(vertices, &to_light, space.direction(-cone.axis), color, records),
            }
        }
        self.suns.len() + chosen.len()
    }
}

impl Cone {
    fn misses(&self, offset: Vec3, radius: f32) -> bool {
        let along = offset.dot(self.axis);
        math::length(offset - self.axis * along) * self.cos - along * self.sin > radius
    }

    /// Most vertices are outside a cone, so here a loop that branches does better than a pipelined one.
    #[inline(never)]
    fn light(&self, vertices: &[Vertex], to_light: &Matrix, back: Vec3, color: [f32; 3], records: &mut Records<'_>) {
        fpu::load_matrix(to_light);
        let as_floats = |[x, y, z]: [i16; 3], w: f32| [x.into(), y.into(), z.into(), w];
        for (vertex, record) in vertices.iter().zip(records.iter_mut()) {
            let way = fpu::transform(as_floats(vertex.position, 1.0));
            let nearness = fpu::inverse_sqrt(fpu::length_squared(way));
            let inside = (fpu::dot(way, back.extend(0.0).into()) * nearness - self.cos) * self.sharpness;
            if inside > 0.0 && nearness > 1.0 {
                let facing = fpu::dot(way, as_floats(vertex.normal, 0.0));
                if facing > 0.0 {
                    record.add_light(color, facing * (nearness - 1.0) * if inside < 1.0 { inside } else { 1.0 });
                }
            }
        }
    }
}
