//! Shapes in the world, and what can be asked of a pair of them. Nothing here knows of bodies or entities.

mod bounds;
mod bvh;
mod cast;
mod closest;
mod convex;
mod form;
mod gap;
mod mesh;
mod points;
mod tree;

pub(super) use bounds::{Bounds, Slabs};
pub(super) use cast::{Impact, ray, sweep};
pub(super) use convex::{Capsule, Convex, Cuboid, Triangle};
pub(super) use form::{Form, PlacedMesh};
pub(super) use gap::{Gap, gap};
pub(super) use mesh::WeakMesh;
pub use mesh::{MeshError, TriangleMesh};
pub(super) use points::{contact_points, face_points};
pub(super) use tree::{Leaf, Tree};

use crate::math::{Vec3, normalize, vec3};

/// `f32::min` without its care for NaN, which costs branches.
#[inline(always)]
pub(super) fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// `f32::max`, likewise.
#[inline(always)]
pub(super) fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// Some direction at right angles to `to`.
pub(super) fn perpendicular(to: Vec3) -> Vec3 {
    normalize(if to.x.abs() > to.y.abs() { vec3(-to.z, 0.0, to.x) } else { vec3(0.0, to.z, -to.y) })
}

/// Where the item with the highest score is, or 0 if there is none.
pub(super) fn best<T>(items: &[T], score: impl Fn(&T) -> f32) -> usize {
    let mut best = (0, f32::MIN);
    for (index, item) in items.iter().enumerate() {
        let score = score(item);
        if score > best.1 {
            best = (index, score);
        }
    }
    best.0
}
