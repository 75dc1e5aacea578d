//! Quantities that vary evenly across a triangle on the screen.

use std::ops::{Add, Mul};

use super::colour::Colour;
use crate::devices::pvr::scene::{Triangle, Vertex};

#[derive(Clone, Copy)]
pub(super) struct Plane<T> {
    /// The value at the tile's first pixel.
    start: T,
    pub per_column: T,
    pub per_row: T,
}

impl<T: Copy + Add<Output = T> + Mul<f32, Output = T>> Plane<T> {
    pub fn at(&self, column: f32, row: f32) -> T {
        self.start + self.per_row * row + self.per_column * column
    }
}

impl Plane<f32> {
    /// The plane through `value` at each vertex, for the tile at `origin` sampled `sample` into each pixel.
    fn through(triangle: &Triangle, origin: [u32; 2], sample: f32, value: impl Fn(&Vertex) -> f64) -> Plane<f32> {
        let [a, b, c] = triangle.vertices.each_ref().map(|vertex| [vertex.x.into(), vertex.y.into(), value(vertex)]);
        let [ab, ac] = [b, c].map(|to| [to[0] - a[0], to[1] - a[1], to[2] - a[2]]);
        let inverse = 1.0 / triangle.determinant();
        let per_column = (ab[2] * ac[1] - ac[2] * ab[1]) * inverse;
        let per_row = (ac[2] * ab[0] - ab[2] * ac[0]) * inverse;
        let [x, y] = origin.map(|pixel| f64::from(pixel) + f64::from(sample));
        let start = a[2] + per_column * (x - a[0]) + per_row * (y - a[1]);
        Plane { start: start as f32, per_column: per_column as f32, per_row: per_row as f32 }
    }

    pub fn depth(triangle: &Triangle, origin: [u32; 2], sample: f32) -> Plane<f32> {
        Plane::through(triangle, origin, sample, |vertex| vertex.z.into())
    }

    /// The plane of `value` times 1/w, which gives `value` in perspective when it is divided by the depth.
    pub fn in_perspective(
        triangle: &Triangle,
        origin: [u32; 2],
        sample: f32,
        value: impl Fn(&Vertex) -> f32,
    ) -> Plane<f32> {
        Plane::through(triangle, origin, sample, |vertex| f64::from(value(vertex)) * f64::from(vertex.z))
    }
}

impl Plane<Colour> {
    pub fn of_channels(channels: [Plane<f32>; 4]) -> Plane<Colour> {
        Plane {
            start: Colour(channels.map(|plane| plane.start)),
            per_column: Colour(channels.map(|plane| plane.per_column)),
            per_row: Colour(channels.map(|plane| plane.per_row)),
        }
    }
}
