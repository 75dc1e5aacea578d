//! Finds the nearest triangle of an indexed mesh along each ray, by barycentric coordinates.

use crate::vector::Vector;
use crate::{Kernel, Random, checksum};

const POINTS: usize = 128;
const TRIANGLES: usize = 120;
const RAYS: usize = 24;
const FAR: f32 = 1000.0;

#[repr(C)]
struct Ray {
    origin: Vector,
    direction: Vector,
    nearest: f32,
}

#[repr(C)]
pub struct State {
    count: usize,
    rays: [Ray; RAYS],
    points: [Vector; POINTS],
    triangles: [[u16; 3]; TRIANGLES],
}

fn hit(ray: &Ray, [a, b, c]: [Vector; 3]) -> Option<f32> {
    let (first, second) = (b - a, c - a);
    let across = ray.direction.cross(second);
    let determinant = first.dot(across);
    if determinant.abs() < 0.0001 {
        return None;
    }
    let inverse = 1.0 / determinant;
    let from_corner = ray.origin - a;
    let u = from_corner.dot(across) * inverse;
    #[expect(clippy::manual_range_contains, reason = "that would treat NaN unlike the C")]
    if u < 0.0 || u > 1.0 {
        return None;
    }
    let up = from_corner.cross(first);
    let v = ray.direction.dot(up) * inverse;
    if v < 0.0 || u + v > 1.0 {
        return None;
    }
    let distance = second.dot(up) * inverse;
    (distance > 0.0).then_some(distance)
}

impl Kernel for State {
    fn new(random: &mut Random) -> Self {
        Self {
            count: TRIANGLES,
            rays: core::array::from_fn(|_| Ray {
                origin: Vector::random(random, 8.0),
                direction: Vector::random(random, 1.0),
                nearest: FAR,
            }),
            points: core::array::from_fn(|_| Vector::random(random, 10.0)),
            triangles: core::array::from_fn(|_| core::array::from_fn(|_| random.below(POINTS as u32) as u16)),
        }
    }

    #[inline(never)]
    fn run(&mut self) {
        for ray in &mut self.rays {
            for triangle in &self.triangles[..self.count] {
                if let Some(distance) = hit(ray, triangle.map(|index| self.points[usize::from(index)]))
                    && distance < ray.nearest
                {
                    ray.nearest = distance;
                }
            }
        }
    }

    fn checksum(&self) -> u32 {
        checksum::of_floats(self.rays.iter().map(|ray| ray.nearest))
    }
}
