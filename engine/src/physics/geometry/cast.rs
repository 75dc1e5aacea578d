//! What a ray or a moving shape meets first.

use super::convex::{Capsule, Convex, Cuboid};
use super::{closest, gap, greater, lesser};
use crate::math::{Vec3, normalize, sqrt};

/// A sweep ends this near to its goal.
const NEAR_ENOUGH: f32 = 5e-4;
/// A shape may come this much nearer than it should, so that rounding does not stop it sliding along a surface.
const GRAZE: f32 = 1e-4;
const MOST_ADVANCES: usize = 20;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Impact {
    /// How many times the direction, or what share of the travel.
    pub time: f32,
    /// Out of what was met.
    pub normal: Vec3,
    /// On what was met, if either shape is round.
    pub point: Vec3,
}

/// Moves a shape by `travel` until it is `clearance` from an obstacle. One that starts nearer than that is stopped
/// only from coming nearer still.
///
/// Each round finds a plane between the two and advances to it, which can never overshoot.
pub(crate) fn sweep(shape: &Convex, travel: Vec3, obstacle: &Convex, clearance: f32) -> Option<Impact> {
    let stays_clear = |distance: f32, closing: f32| closing <= greater(distance - clearance, 0.0) + GRAZE;
    for &normal in obstacle.face_normals() {
        let ((low, high), (other_low, other_high)) = (shape.span(normal), obstacle.span(normal));
        let (above, below, rise) = (low - other_high, other_low - high, travel.dot(normal));
        if (above > 0.0 && stays_clear(above, -rise)) || (below > 0.0 && stays_clear(below, rise)) {
            return None;
        }
    }
    let (mut time, mut advances) = (0.0, 0);
    loop {
        let gap = gap(&shape.shifted(travel * time), obstacle, f32::MAX)?;
        let closing = -gap.normal.dot(travel);
        if stays_clear(gap.distance, closing * (1.0 - time)) {
            return None;
        }
        if gap.distance - clearance < NEAR_ENOUGH || advances == MOST_ADVANCES {
            return Some(Impact { time, normal: gap.normal, point: gap.point });
        }
        time += (gap.distance - clearance) / closing;
        advances += 1;
    }
}

/// Where a ray enters a shape, within `limit` along a direction of length one. One that starts inside meets nothing.
#[inline(never)]
pub(crate) fn ray(origin: Vec3, direction: Vec3, limit: f32, shape: &Convex) -> Option<Impact> {
    let (time, normal) = match shape {
        Convex::Capsule(capsule) => ray_to_capsule(origin, direction, limit, capsule)?,
        Convex::Cuboid(cuboid) => ray_to_cuboid(origin, direction, limit, cuboid)?,
        Convex::Triangle(triangle) => {
            let time = ray_to_triangle(origin, direction, limit, &triangle.corners)?;
            (time, if triangle.normal.dot(direction) > 0.0 { -triangle.normal } else { triangle.normal })
        }
    };
    Some(Impact { time, normal, point: origin + direction * time })
}

fn ray_to_capsule(origin: Vec3, direction: Vec3, limit: f32, capsule: &Capsule) -> Option<(f32, Vec3)> {
    let (ends, square) = (capsule.ends(), capsule.radius * capsule.radius);
    let outward = |point: Vec3| point - closest::on_segment(ends, point);
    if outward(origin).length_squared() < square {
        return None;
    }
    // When a line comes within the radius of zero.
    let entry = |start: Vec3, along: Vec3| {
        let speed = along.length_squared();
        let nearest = -start.dot(along) / speed;
        let depth = square - (start + along * nearest).length_squared();
        (depth >= 0.0 && nearest >= 0.0).then(|| greater(nearest - sqrt(depth / speed), 0.0))
    };
    let mut first = ends.iter().filter_map(|end| entry(origin - end, direction)).fold(f32::MAX, lesser);
    let (axis, offset) = (normalize(capsule.half_axis), origin - capsule.center);
    if let Some(time) = entry(offset.cross(axis), direction.cross(axis))
        && (offset + direction * time).dot(capsule.half_axis).abs() < capsule.half_axis.length_squared()
    {
        first = lesser(time, first);
    }
    (first <= limit).then(|| (first, normalize(outward(origin + direction * first))))
}

fn ray_to_cuboid(origin: Vec3, direction: Vec3, limit: f32, cuboid: &Cuboid) -> Option<(f32, Vec3)> {
    let (mut entry, mut exit) = ((f32::MIN, Vec3::ZERO), limit);
    for (&axis, half) in cuboid.axes.iter().zip(cuboid.half_size.to_array()) {
        let (start, speed) = ((origin - cuboid.center).dot(axis), direction.dot(axis));
        if speed.abs() < 1e-12 {
            if start.abs() > half {
                return None;
            }
            continue;
        }
        let inverse = 1.0 / speed;
        let (middle, reach) = (-start * inverse, half * inverse.abs());
        if middle - reach > entry.0 {
            entry = (middle - reach, if speed > 0.0 { -axis } else { axis });
        }
        exit = lesser(exit, middle + reach);
    }
    (entry.0 >= 0.0 && entry.0 <= exit).then_some(entry)
}

/// The triangle is taken to be a hair larger than it is, so that no ray slips between two that share an edge.
#[inline(always)]
pub(super) fn ray_to_triangle(origin: Vec3, direction: Vec3, limit: f32, [a, b, c]: &[Vec3; 3]) -> Option<f32> {
    const HAIR: f32 = 1e-4;
    let (first, second, offset) = (b - a, c - a, a - origin);
    let normal = first.cross(second);
    let closing = normal.dot(direction);
    if closing == 0.0 {
        return None;
    }
    let inverse = 1.0 / closing;
    let time = normal.dot(offset) * inverse;
    if !(time >= 0.0 && time <= limit) {
        return None;
    }
    let across = direction.cross(offset);
    let (u, v) = (-across.dot(second) * inverse, across.dot(first) * inverse);
    (u > -HAIR && v > -HAIR && u + v < 1.0 + HAIR).then_some(time)
}
