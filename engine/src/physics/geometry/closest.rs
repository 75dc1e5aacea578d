//! The nearest points of a segment and another shape. Each pair has the segment's point first.

use super::convex::{Convex, Cuboid, Triangle};
use super::{greater, lesser};
use crate::math::Vec3;

/// The square of the length below which a segment counts as a point.
const POINT: f32 = 1e-12;

fn within_unit(share: f32) -> f32 {
    lesser(greater(share, 0.0), 1.0)
}

pub(super) fn on_segment([from, to]: [Vec3; 2], point: Vec3) -> Vec3 {
    let along = to - from;
    let squared = along.length_squared();
    if squared > POINT { from + along * within_unit((point - from).dot(along) / squared) } else { from }
}

/// For a capsule, the second point is on its axis.
pub(super) fn to_convex(segment: &[Vec3; 2], other: &Convex) -> [Vec3; 2] {
    match other {
        Convex::Capsule(capsule) => to_segment(segment, &capsule.ends()),
        Convex::Cuboid(cuboid) => to_cuboid(segment, cuboid),
        Convex::Triangle(triangle) => to_triangle(segment, triangle),
    }
}

#[inline(never)]
pub(super) fn to_segment(first: &[Vec3; 2], second: &[Vec3; 2]) -> [Vec3; 2] {
    let (along, other) = (first[1] - first[0], second[1] - second[0]);
    let across = along.cross(other);
    let squared = across.length_squared();
    // Where the lines come nearest. Any point will do for parallel ones.
    let share = if squared > POINT { (second[0] - first[0]).cross(other).dot(across) / squared } else { 0.0 };
    let on_second = on_segment(*second, first[0] + along * within_unit(share));
    [on_segment(*first, on_second), on_second]
}

fn to_cuboid(segment: &[Vec3; 2], cuboid: &Cuboid) -> [Vec3; 2] {
    let (start, along) = (cuboid.inward(segment[0] - cuboid.center), cuboid.inward(segment[1] - segment[0]));
    let half = cuboid.half_size;
    let inside = |point: Vec3| point.max(-half).min(half);
    // The slope of the squared distance never falls along the segment, and bends only where that crosses a face's
    // plane. So its zero can be bracketed between two such crossings, and then interpolated.
    let slope = |share: f32| {
        let point = start + along * share;
        (share, (point - inside(point)).dot(along))
    };
    let (mut low, mut high) = (slope(0.0), slope(1.0));
    let share = if low.1 >= 0.0 {
        0.0
    } else if high.1 <= 0.0 {
        1.0
    } else {
        for axis in (0..3).filter(|&axis| along[axis].abs() > 1e-9) {
            for plane in [-half[axis], half[axis]] {
                let crossing = (plane - start[axis]) / along[axis];
                if crossing > low.0 && crossing < high.0 {
                    let there = slope(crossing);
                    *(if there.1 < 0.0 { &mut low } else { &mut high }) = there;
                }
            }
        }
        low.0 + (high.0 - low.0) * low.1 / (low.1 - high.1)
    };
    [segment[0].lerp(segment[1], share), cuboid.center + cuboid.outward(inside(start + along * share))]
}

fn to_triangle(segment: &[Vec3; 2], triangle: &Triangle) -> [Vec3; 2] {
    let [a, b, c] = triangle.corners;
    let [first, second] = segment.map(|end| (end, (end - a).dot(triangle.normal)));
    let ((near, near_height), (far, far_height)) =
        if first.1.abs() <= second.1.abs() { (first, second) } else { (second, first) };
    let below = |end: Vec3, height: f32| [end, end - triangle.normal * height];

    let mut nearest = ([near; 2], f32::MAX);
    let mut consider = |pair: [Vec3; 2]| {
        let squared = pair[0].distance_squared(pair[1]);
        if squared < nearest.1 {
            nearest = (pair, squared);
        }
    };
    if near_height * far_height < 0.0 {
        let crossing = near.lerp(far, near_height / (near_height - far_height));
        if triangle.covers(crossing) {
            return [crossing; 2];
        }
        // With the crossing outside, an edge lies between it and an end that is over the face, and is nearer.
    } else if triangle.covers(near) {
        return below(near, near_height);
    }
    for edge in &[[a, b], [b, c], [c, a]] {
        consider(to_segment(segment, edge));
    }
    nearest.0
}
