//! Shapes, as lines and as faces.

use core::f32::consts::{FRAC_PI_2, TAU};

use crate::math::{Affine3, Vec3, axes_along, length, sin_cos};

/// Takes a line's two ends.
pub(super) type Stroke<'a> = &'a mut dyn FnMut(Vec3, Vec3);
/// Takes a flat, convex face's corners.
pub(super) type Fill<'a> = &'a mut dyn FnMut(&[Vec3]);

/// The lines in a circle.
const SEGMENTS: u32 = 16;

/// The first `segments` of a circle that starts at `center + start` and turns towards `center + quarter`.
fn arc(center: Vec3, start: Vec3, quarter: Vec3, segments: u32, stroke: Stroke<'_>) {
    let mut last = center + start;
    for segment in 1..=segments {
        let (sin, cos) = sin_cos(segment as f32 * (TAU / SEGMENTS as f32));
        let next = center + start * cos + quarter * sin;
        stroke(last, next);
        last = next;
    }
}

pub(super) fn sphere(center: Vec3, radius: f32, stroke: Stroke<'_>) {
    for (start, quarter) in [(Vec3::X, Vec3::Y), (Vec3::Y, Vec3::Z), (Vec3::Z, Vec3::X)] {
        arc(center, start * radius, quarter * radius, SEGMENTS, stroke);
    }
}

pub(super) fn capsule([bottom, top]: [Vec3; 2], radius: f32, stroke: Stroke<'_>) {
    if bottom == top {
        return sphere(top, radius, stroke);
    }
    let [axis, side, other] = axes_along(top - bottom).map(|unit| unit * radius);
    for (end, outward) in [(bottom, -axis), (top, axis)] {
        arc(end, side, other, SEGMENTS, stroke);
        arc(end, side, outward, SEGMENTS / 2, stroke);
        arc(end, other, outward, SEGMENTS / 2, stroke);
    }
    [side, other, -side, -other].into_iter().for_each(|out| stroke(bottom + out, top + out));
}

pub(super) fn capsule_faces([bottom, top]: [Vec3; 2], radius: f32, fill: Fill<'_>) {
    const AROUND: u32 = 8;
    let [axis, side, other] = axes_along(top - bottom).map(|unit| unit * radius);
    let rings = [(bottom, -1.0), (bottom, -0.5), (bottom, 0.0), (top, 0.0), (top, 0.5), (top, 1.0)];
    let point = |(end, latitude): (Vec3, f32), step: u32| {
        let (rise, width) = sin_cos(latitude * FRAC_PI_2);
        let (sin, cos) = sin_cos(step as f32 * (TAU / AROUND as f32));
        end + axis * rise + (side * cos + other * sin) * width
    };
    for &[low, high] in rings.array_windows().filter(|[low, high]| low != high) {
        for step in 0..AROUND {
            fill(&[point(low, step), point(low, step + 1), point(high, step + 1), point(high, step)]);
        }
    }
}

pub(super) fn arrow(from: Vec3, to: Vec3, stroke: Stroke<'_>) {
    stroke(from, to);
    let [back, side, other] = axes_along(from - to).map(|unit| unit * (length(from - to) * 0.1).min(0.15));
    [side, other, -side, -other].into_iter().for_each(|out| stroke(to, to + back * 2.0 + out));
}

/// A spot's cone, whose edges are `reach` long and `angle` from its axis.
pub(super) fn cone(tip: Vec3, direction: Vec3, reach: f32, angle: f32, stroke: Stroke<'_>) {
    let ([axis, side, other], (sin, cos)) = (axes_along(direction), sin_cos(angle));
    let (center, side, other) = (tip + axis * (reach * cos), side * (reach * sin), other * (reach * sin));
    arc(center, side, other, SEGMENTS, stroke);
    [side, other, -side, -other].into_iter().for_each(|out| stroke(tip, center + out));
}

/// Three short lines through a point.
pub(super) fn star(center: Vec3, radius: f32, stroke: Stroke<'_>) {
    Vec3::AXES.into_iter().for_each(|axis| stroke(center - axis * radius, center + axis * radius));
}

/// Of a box round a matrix's origin. Bits 0 to 2 of a corner's place say which end of X, Y and Z it is at.
pub(super) fn corners(matrix: &Affine3, size: Vec3) -> [Vec3; 8] {
    core::array::from_fn(|corner| {
        matrix.transform_point3(Vec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { -0.5 } else { 0.5 })) * size)
    })
}

pub(super) fn cuboid(corners: &[Vec3; 8], stroke: Stroke<'_>) {
    for bit in [1, 2, 4] {
        (0..8).filter(|corner| corner & bit == 0).for_each(|corner| stroke(corners[corner], corners[corner | bit]));
    }
}

pub(super) fn cuboid_faces(corners: &[Vec3; 8], fill: Fill<'_>) {
    for face in [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]] {
        fill(&face.map(|corner: usize| corners[corner]));
    }
}

#[cfg(all(test, not(target_vendor = "sega")))]
mod tests {
    use super::*;
    use crate::math::{Random, vec3};

    #[test]
    fn a_capsules_lines_and_faces_lie_on_it() {
        let mut random = Random::new(2);
        for stretch in [0.0, 1.0, 3.0].repeat(20) {
            let (bottom, radius) = (random.direction(), random.between(0.1, 2.0));
            let along = random.direction() * stretch;
            let check = |point: Vec3| {
                let share = ((point - bottom).dot(along) / along.length_squared().max(1e-9)).clamp(0.0, 1.0);
                assert!((point.distance(bottom + along * share) - radius).abs() < 1e-2);
            };
            capsule([bottom, bottom + along], radius, &mut |from, to| [from, to].into_iter().for_each(check));
            capsule_faces([bottom, bottom + along], radius, &mut |face| face.iter().copied().for_each(check));
        }
    }

    #[test]
    fn a_box_has_its_edges_and_its_volume() {
        let corners = corners(&Affine3::from_translation(Vec3::X), vec3(1.0, 2.0, 4.0));
        let (mut edges, mut volume) = (0.0, 0.0);
        cuboid(&corners, &mut |from, to| edges += from.distance(to));
        cuboid_faces(&corners, &mut |face| volume += face[0].dot((face[1] - face[0]).cross(face[3] - face[0])) / 3.0);
        assert!(edges == 28.0 && (volume - 8.0).abs() < 1e-5);
    }
}
