//! Where two shapes that are near each other touch.

use super::convex::{Capsule, Convex, Face};
use super::{Gap, closest};
use crate::math::{Vec3, normalize};

/// Two faces can cut each other to this many corners.
type Polygon = heapless::Vec<Vec3, 8>;

/// Reports points on the surface of `second`, each with its distance from `first` along the gap's normal.
pub(crate) fn contact_points(first: &Convex, second: &Convex, gap: &Gap, report: &mut dyn FnMut(Vec3, f32)) {
    let normal = gap.normal;
    match (first, second) {
        (Convex::Capsule(capsule), _) => {
            report(gap.point, gap.distance);
            along_capsule(capsule, second, normal, report);
        }
        (_, Convex::Capsule(capsule)) => {
            report(gap.point, gap.distance);
            along_capsule(capsule, first, -normal, &mut |point, distance| report(point - normal * distance, distance));
        }
        _ if gap.is_between_edges => {
            report(closest::to_segment(&first.edge(-normal), &second.edge(normal))[1], gap.distance);
        }
        _ => {
            let (own, other) = (first.face(-normal), second.face(normal));
            if (other.normal + own.normal).dot(normal) > -1e-5 {
                over_face(&own.corners, 0.0, &other, report);
            } else {
                over_face(&other.corners, 0.0, &own, &mut |point, height| report(point - normal * height, height));
            }
        }
    }
}

/// Reports the points at which `first` is over the face of `second` that has this normal, if there is such a face.
pub(crate) fn face_points(first: &Convex, second: &Convex, normal: Vec3, report: &mut dyn FnMut(Vec3, f32)) -> bool {
    let is_flat = second.face_normals().iter().any(|face| face.dot(normal).abs() > 0.999);
    if is_flat {
        let radius = if let Convex::Capsule(capsule) = first { capsule.radius } else { 0.0 };
        over_face(&first.face(-normal).corners, radius, &second.face(normal), report);
    }
    is_flat
}

/// The further points that keep a lying capsule from rocking.
fn along_capsule(capsule: &Capsule, other: &Convex, normal: Vec3, report: &mut dyn FnMut(Vec3, f32)) {
    if capsule.is_sphere() || face_points(&Convex::Capsule(*capsule), other, normal, report) {
        return;
    }
    let other_radius = if let Convex::Capsule(other) = other { other.radius } else { 0.0 };
    for end in capsule.ends() {
        let on_other = closest::to_convex(&[end; 2], other)[1];
        let between = closest::on_segment(capsule.ends(), on_other) - on_other;
        if normalize(between).dot(normal) > 0.99 {
            report(on_other + normal * other_radius, between.dot(normal) - capsule.radius - other_radius);
        }
    }
}

/// Cuts a polygon to the part that is over a face. Reports the foot of each corner, and its height less `radius`.
fn over_face(corners: &[Vec3], radius: f32, face: &Face, report: &mut dyn FnMut(Vec3, f32)) {
    let Some(&(mut from)) = face.corners.last() else { return };
    let (mut polygon, mut spare) = (&mut corners.iter().copied().collect::<Polygon>(), &mut Polygon::new());
    for &to in &face.corners {
        cut(polygon, from, face.normal.cross(to - from), spare);
        core::mem::swap(&mut polygon, &mut spare);
        from = to;
    }
    for &corner in polygon.iter() {
        let height = (corner - from).dot(face.normal);
        report(corner - face.normal * height, height - radius);
    }
}

/// Keeps the part of a polygon that is on the `inward` side of a plane.
fn cut(polygon: &[Vec3], on_plane: Vec3, inward: Vec3, kept: &mut Polygon) {
    kept.clear();
    let Some(mut from) = polygon.last() else { return };
    let mut from_depth = (from - on_plane).dot(inward);
    for to in polygon {
        let depth = (to - on_plane).dot(inward);
        // Only rounding can make more than eight corners, and the extra ones are repeats.
        if (depth < 0.0) != (from_depth < 0.0) {
            kept.push(from + (to - from) * (from_depth / (from_depth - depth))).ok();
        }
        if depth >= 0.0 {
            kept.push(*to).ok();
        }
        (from, from_depth) = (to, depth);
    }
}
