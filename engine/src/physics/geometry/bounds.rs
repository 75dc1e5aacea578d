//! Boxes along the world's axes.

use super::{greater, lesser};
use crate::math::Vec3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub fn around(centre: Vec3, half_size: Vec3) -> Self {
        Self { min: centre - half_size, max: centre + half_size }
    }

    pub fn centre(&self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    pub fn half_size(&self) -> Vec3 {
        (self.max - self.min) * 0.5
    }

    pub fn grown(&self, by: f32) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    /// All that the box covers on its way.
    pub fn swept(&self, travel: Vec3) -> Self {
        Self { min: self.min + travel.min(Vec3::ZERO), max: self.max + travel.max(Vec3::ZERO) }
    }

    pub fn union(&self, other: &Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Half the area of its faces, to which the chance of being hit is proportional.
    pub fn area(&self) -> f32 {
        let size = self.max - self.min;
        size.x * (size.y + size.z) + size.y * size.z
    }

    /// Levels are flat, so height is tested last.
    #[inline(always)]
    pub fn overlaps(&self, other: &Self) -> bool {
        !(self.min.x > other.max.x
            || other.min.x > self.max.x
            || self.min.z > other.max.z
            || other.min.z > self.max.z
            || self.min.y > other.max.y
            || other.min.y > self.max.y)
    }

    pub fn contains(&self, other: &Self) -> bool {
        !(self.min.x > other.min.x
            || other.max.x > self.max.x
            || self.min.z > other.min.z
            || other.max.z > self.max.z
            || self.min.y > other.min.y
            || other.max.y > self.max.y)
    }
}

/// A box that moves along a line, made ready to be tested against many others. A ray is a box of no size.
pub(crate) struct Slabs([Slab; 3]);

struct Slab {
    /// Whether the line runs down this axis, and so meets a box's greater side first.
    is_backwards: bool,
    inverse: f32,
    front: f32,
    back: f32,
}

impl Slabs {
    pub fn new(origin: Vec3, direction: Vec3, half_size: Vec3) -> Self {
        let slab = |origin: f32, direction: f32, half: f32| {
            let inverse = if direction.abs() > 1e-20 { 1.0 / direction } else { 1e20 };
            let is_backwards = inverse < 0.0;
            let lead = if is_backwards { -half } else { half };
            Slab { is_backwards, inverse, front: origin + lead, back: origin - lead }
        };
        Self([
            slab(origin.x, direction.x, half_size.x),
            slab(origin.y, direction.y, half_size.y),
            slab(origin.z, direction.z, half_size.z),
        ])
    }

    #[inline(always)]
    pub fn is_backwards(&self, axis: usize) -> bool {
        self.0.get(axis).is_some_and(|slab| slab.is_backwards)
    }

    /// Whether the line meets a box within `limit` times its direction. `side` gives the box's greater or lesser
    /// coordinate on an axis.
    #[inline(always)]
    pub fn meet(&self, limit: f32, side: impl Fn(usize, bool) -> f32) -> bool {
        let (mut entry, mut exit) = (0.0, limit);
        let mut misses = |axis: usize| {
            let slab = &self.0[axis];
            entry = greater((side(axis, slab.is_backwards) - slab.front) * slab.inverse, entry);
            exit = lesser((side(axis, !slab.is_backwards) - slab.back) * slab.inverse, exit);
            entry > exit
        };
        !(misses(0) || misses(2) || misses(1))
    }

    #[inline(always)]
    pub fn meet_bounds(&self, limit: f32, bounds: &Bounds) -> bool {
        self.meet(limit, |axis, is_greater| if is_greater { bounds.max[axis] } else { bounds.min[axis] })
    }
}
