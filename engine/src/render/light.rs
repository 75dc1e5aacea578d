//! Lights, as a game sees them.

use dc_formats::scene::LightKind;
use dc_pvr::Color;

use super::clip::within;
use crate::math::Vec3;

/// A component that lights models from its entity. Spot and directional lights shine along its −Z.
///
/// Light is worked out at the vertices, so a wall needs one about every metre to show a pool of it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Light {
    /// How it spreads.
    pub kind: LightKind,
    /// Its colour.
    pub color: Color,
    /// Multiplies that. At 0 it is off, and costs nothing.
    pub intensity: f32,
    /// The distance at which a point or spot light has faded evenly to nothing.
    pub radius: f32,
    /// The angle from a spot's axis at which it starts to fade.
    pub inner_angle: f32,
    /// The angle at which it has gone.
    pub outer_angle: f32,
    /// Whether shadows fall away from it.
    pub casts_shadows: bool,
}

impl Light {
    /// Shines every way.
    pub const fn point(color: Color, radius: f32) -> Self {
        let (inner_angle, outer_angle) = (15_f32.to_radians(), 20_f32.to_radians());
        Self { kind: LightKind::Point, color, intensity: 1.0, radius, inner_angle, outer_angle, casts_shadows: false }
    }

    /// Shines up to `angle` from its axis, fading over the last quarter of that.
    pub const fn spot(color: Color, radius: f32, angle: f32) -> Self {
        Self { kind: LightKind::Spot, inner_angle: angle * 0.75, outer_angle: angle, ..Self::point(color, radius) }
    }

    /// Shines one way, everywhere.
    pub const fn directional(color: Color) -> Self {
        Self { kind: LightKind::Directional, ..Self::point(color, 10.0) }
    }

    /// Sets [`intensity`](Self::intensity).
    pub const fn with_intensity(self, intensity: f32) -> Self {
        Self { intensity, ..self }
    }
}

/// A directional light that needs no entity.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sun {
    /// The way that its light travels.
    pub direction: Vec3,
    /// Its colour.
    pub color: Color,
}

impl Sun {
    /// From the way that it shines, and its colour.
    pub const fn new(direction: Vec3, color: Color) -> Self {
        Self { direction, color }
    }
}

/// Fades things evenly with their distance ahead of the camera.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fog {
    /// What they fade to.
    pub color: Color,
    /// Nothing nearer is touched.
    pub start: f32,
    /// Everything further is hidden.
    pub end: f32,
}

impl Fog {
    /// From its colour, and the distances at which it begins and is complete.
    pub const fn new(color: Color, start: f32, end: f32) -> Self {
        Self { color, start, end }
    }

    /// The start and the end, in that order whatever the fields say.
    pub(super) fn range(&self) -> [f32; 2] {
        let end = within(self.end, 1e-3, 1e7);
        [within(self.start, -1e7, end * 0.999), end]
    }
}
