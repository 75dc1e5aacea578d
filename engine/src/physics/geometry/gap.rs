//! How far apart two convex shapes are, and along which direction.

use super::convex::{Capsule, Convex, Cuboid, Triangle};
use super::{closest, greater, lesser, perpendicular};
use crate::math::{Vec3, inverse_sqrt, normalize, vec3};

/// By how much a later direction must beat a face's normal. Without it, rounding would choose anew in every step.
const PREFERENCE: f32 = 0.002;
/// The squared sine below which two edges count as parallel.
const PARALLEL: f32 = 1e-4;

/// The whole of the first shape is at least `distance` beyond the whole of the second, along `normal`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gap {
    /// From the second shape to the first.
    pub normal: Vec3,
    /// Negative if they overlap. It is exact if either is round; between corners it may fall short.
    pub distance: f32,
    /// The nearest point of the second, if either is round.
    pub point: Vec3,
    /// Whether `normal` is across an edge of each, not out of a face.
    pub is_between_edges: bool,
}

impl Gap {
    const NONE: Self = Self { normal: Vec3::Y, distance: f32::MIN, point: Vec3::ZERO, is_between_edges: false };

    fn reversed(self) -> Self {
        Self { normal: -self.normal, point: self.point + self.normal * self.distance, ..self }
    }

    #[inline(always)]
    fn consider(&mut self, normal: Vec3, distance: f32, is_between_edges: bool) {
        if distance > self.distance + if self.is_between_edges { 0.0 } else { PREFERENCE } {
            *self = Self { normal, distance, point: self.point, is_between_edges };
        }
    }

    /// Considers a face's normal, turned the way of `offset`, which is how far apart the centres are along it.
    #[inline(always)]
    fn consider_face(&mut self, normal: Vec3, offset: f32, reach: f32) {
        self.consider(if offset < 0.0 { -normal } else { normal }, offset.abs() - reach, false);
    }
}

/// The gap, if it is no more than `limit`. Two triangles never meet.
pub(crate) fn gap(first: &Convex, second: &Convex, limit: f32) -> Option<Gap> {
    let gap = match (first, second) {
        (Convex::Capsule(capsule), _) => from_capsule(capsule, second, limit)?,
        (_, Convex::Capsule(capsule)) => from_capsule(capsule, first, limit)?.reversed(),
        (Convex::Cuboid(first), Convex::Cuboid(second)) => between_cuboids(first, second, limit)?,
        (Convex::Cuboid(cuboid), Convex::Triangle(triangle)) => from_triangle(cuboid, triangle, limit)?,
        (Convex::Triangle(triangle), Convex::Cuboid(cuboid)) => from_triangle(cuboid, triangle, limit)?.reversed(),
        (Convex::Triangle(_), Convex::Triangle(_)) => return None,
    };
    (gap.distance <= limit).then_some(gap)
}

fn from_capsule(capsule: &Capsule, other: &Convex, limit: f32) -> Option<Gap> {
    let other_radius = match other {
        Convex::Capsule(other) => other.radius,
        Convex::Cuboid(_) => 0.0,
        Convex::Triangle(triangle) if limit < f32::MAX && is_clear(capsule, triangle, limit) => return None,
        Convex::Triangle(_) => 0.0,
    };
    let [on_axis, on_other] = closest::to_convex(&capsule.ends(), other);
    let squared = on_axis.distance_squared(on_other);
    if squared < 1e-8 {
        return Some(Gap { point: on_other, ..pierced(capsule, other) });
    }
    let inverse = inverse_sqrt(squared);
    let normal = (on_axis - on_other) * inverse;
    let distance = squared * inverse - capsule.radius - other_radius;
    Some(Gap { normal, distance, point: on_other + normal * other_radius, is_between_edges: false })
}

/// A quick proof that a capsule is over `limit` from a triangle: it is above the plane, or beyond an edge, or enough
/// of both.
fn is_clear(capsule: &Capsule, Triangle { corners, normal }: &Triangle, limit: f32) -> bool {
    let beyond = |on: Vec3, way: Vec3| (capsule.center - on).dot(way) - capsule.half_axis.dot(way).abs();
    let height = (capsule.center - corners[0]).dot(*normal).abs() - capsule.half_axis.dot(*normal).abs();
    let (reach, height) = (capsule.radius + limit, greater(height, 0.0));
    let room = reach * reach - height * height;
    let mut from = corners[2];
    room < 0.0
        || corners.iter().any(|&to| {
            let outward = (to - from).cross(*normal);
            let distance = beyond(core::mem::replace(&mut from, to), outward);
            distance > 0.0 && distance * distance > room * outward.length_squared()
        })
}

/// The way out for a capsule whose very axis meets the other shape.
#[cold]
#[inline(never)]
fn pierced(capsule: &Capsule, other: &Convex) -> Gap {
    let mut gap = Gap::NONE;
    let mut consider = |normal: Vec3| {
        let ((low, high), (other_low, other_high)) = (Convex::Capsule(*capsule).span(normal), other.span(normal));
        gap.consider(normal, low - other_high, false);
        gap.consider(-normal, other_low - high, false);
    };
    other.face_normals().iter().copied().for_each(&mut consider);
    if let Convex::Capsule(other) = other {
        let ways =
            [normalize(capsule.half_axis.cross(other.half_axis)), perpendicular(capsule.half_axis + other.half_axis)];
        consider(ways.into_iter().find(|&way| way != Vec3::ZERO).unwrap_or(Vec3::Y));
    }
    gap
}

/// The cross products of the three axes with a vector.
#[inline(always)]
fn across_axes(Vec3 { x, y, z }: Vec3) -> [Vec3; 3] {
    [vec3(0.0, -z, y), vec3(z, 0.0, -x), vec3(-y, x, 0.0)]
}

/// Tries the fifteen directions that can separate two boxes, as the first sees them.
#[inline(never)]
fn between_cuboids(first: &Cuboid, second: &Cuboid, limit: f32) -> Option<Gap> {
    let second = Cuboid {
        center: first.inward(second.center - first.center),
        axes: second.axes.map(|axis| first.inward(axis)),
        half_size: second.half_size,
    };
    let mut gap = Gap::NONE;
    for (&axis, half) in second.axes.iter().zip(second.half_size.to_array()) {
        gap.consider_face(axis, -second.center.dot(axis), half + axis.abs().dot(first.half_size));
    }
    if gap.distance > limit {
        return None;
    }
    let reach = Convex::Cuboid(second).bounds().half_size() + first.half_size;
    for axis in 0..3 {
        gap.consider_face(Vec3::AXES[axis], -second.center[axis], reach[axis]);
    }
    if gap.distance > limit {
        return None;
    }
    for &edge in &second.axes {
        for across in &across_axes(edge) {
            let squared = across.length_squared();
            if squared > PARALLEL {
                let normal = across * inverse_sqrt(squared);
                let offset = second.center.dot(normal);
                let distance = offset.abs() - normal.abs().dot(first.half_size) - second.reach(normal);
                gap.consider(if offset > 0.0 { -normal } else { normal }, distance, true);
            }
        }
    }
    Some(Gap { normal: first.outward(gap.normal), ..gap })
}

/// Tries the thirteen that can separate a box from a triangle, as the box sees them.
fn from_triangle(cuboid: &Cuboid, triangle: &Triangle, limit: f32) -> Option<Gap> {
    let half = cuboid.half_size;
    let normal = cuboid.inward(triangle.normal);
    let mut gap = Gap::NONE;
    gap.consider_face(normal, (cuboid.center - triangle.corners[0]).dot(triangle.normal), normal.abs().dot(half));
    if gap.distance > limit {
        return None;
    }
    let [a, b, c] = triangle.corners.map(|corner| cuboid.inward(corner - cuboid.center));
    for axis in 0..3 {
        let (low, high) = (lesser(lesser(a[axis], b[axis]), c[axis]), greater(greater(a[axis], b[axis]), c[axis]));
        gap.consider_face(Vec3::AXES[axis], (low + high) * -0.5, (high - low) * 0.5 + half[axis]);
    }
    if gap.distance > limit {
        return None;
    }
    for &(from, to, opposite) in &[(a, b, c), (b, c, a), (c, a, b)] {
        for across in &across_axes(normalize(to - from)) {
            let squared = across.length_squared();
            if squared > PARALLEL {
                let scale = inverse_sqrt(squared);
                let outward = across * if across.dot(opposite - from) > 0.0 { -scale } else { scale };
                gap.consider(outward, -outward.dot(from) - outward.abs().dot(half), true);
            }
        }
    }
    Some(Gap { normal: cuboid.outward(gap.normal), ..gap })
}
