//! Vectors, rotations and matrices from [`glam`], and the functions that `core` lacks.
//!
//! Y is up, and things face along their −Z. Angles are in radians.
//!
//! glam takes square roots and sines in software. That suits game logic; for a loop over many things, [`length`],
//! [`normalize`] and [`rotation`] use the FPU's instructions.

mod float;
mod random;

pub use dc_hal::math::{acos, asin, atan2, ceil, exp, floor, inverse_sqrt, ln, powf, round, sin_cos, sqrt, tan};
pub use float::FloatMath;
pub use glam::{Affine3, EulerRot, Mat3, Mat4, Quat, Vec2, Vec3, Vec4, vec2, vec3, vec4};
pub use random::Random;

/// The sine of an angle. [`sin_cos`] gives the cosine too, for the same cost.
#[inline]
pub fn sin(radians: f32) -> f32 {
    sin_cos(radians).0
}

/// The cosine of an angle.
#[inline]
pub fn cos(radians: f32) -> f32 {
    sin_cos(radians).1
}

/// A model's matrix as glam's.
#[inline(always)]
pub(crate) fn to_affine3(affine: &dc_formats::model::Affine) -> Affine3 {
    let [x, y, z, origin] = affine.0;
    Affine3::from_cols(x.into(), y.into(), z.into(), origin.into())
}

/// A unit vector along `direction`, or up if it has none, and two that are square to it.
#[inline]
pub(crate) fn axes_along(direction: Vec3) -> [Vec3; 3] {
    let axis = Some(normalize(direction)).filter(|axis| axis.length_squared() > 0.5).unwrap_or(Vec3::Y);
    let (side, other) = axis.any_orthonormal_pair();
    [axis, side, other]
}

/// How long a vector is.
#[inline]
pub fn length(vector: Vec3) -> f32 {
    sqrt(vector.length_squared())
}

/// The same direction with a length of one, or zero for a vector too short to have a direction.
#[inline]
pub fn normalize(vector: Vec3) -> Vec3 {
    let squared = vector.length_squared();
    if squared > 1e-24 { vector * inverse_sqrt(squared) } else { Vec3::ZERO }
}

/// A turn about an axis of length one, anticlockwise as seen from the axis's tip.
#[inline]
pub fn rotation(axis: Vec3, radians: f32) -> Quat {
    let (sin, cos) = sin_cos(radians * 0.5);
    Quat::from_vec4((axis * sin).extend(cos))
}
