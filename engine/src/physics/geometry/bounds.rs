//! Boxes along the world's axes.

use crate::math::Vec3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub fn around(center: Vec3, half_size: Vec3) -> Self {
        Self { min: center - half_size, max: center + half_size }
    }

    pub fn center(&self) -> Vec3 {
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

    pub fn shift(&mut self, by: Vec3) {
        (self.min, self.max) = (self.min + by, self.max + by);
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
///
/// On each axis, the line is amid two planes at the time `sum * rate + start`, where `sum` is that of their places.
#[derive(Clone, Copy)]
pub(crate) struct Slabs {
    rate: Vec3,
    start: Vec3,
    /// To be added to the size of each box that is tested.
    pub size: Vec3,
}

impl Slabs {
    #[inline(never)]
    pub fn new(origin: Vec3, direction: Vec3, half_size: Vec3) -> Self {
        let rate = direction.map(|speed| if speed.abs() > 1e-12 { 0.5 / speed } else { 1e12 });
        // A little more than the size, to outweigh rounding.
        Self { rate, start: origin * rate * -2.0, size: half_size * 2.0 + origin.abs() * 2e-6 }
    }

    /// A bit for each axis that the line runs down.
    pub fn backward_axes(&self) -> u32 {
        self.rate.is_negative_bitmask()
    }

    /// Whether the line meets a box within `limit` times its direction. `sides` gives the sum of the box's coordinates
    /// on an axis, and its width plus `size`.
    #[inline(always)]
    pub fn meet(&self, limit: f32, sides: impl Fn(usize) -> (f32, f32)) -> bool {
        let times = |axis: usize| {
            let (sum, width) = sides(axis);
            let (middle, half) = (sum * self.rate[axis] + self.start[axis], (width * self.rate[axis]).abs());
            (middle - half, middle + half)
        };
        // Comparing each entry with each exit takes fewer taken branches than finding the last and the first.
        let (x, z) = (times(0), times(2));
        if x.0 > z.1 || z.0 > x.1 || x.0 > limit || z.0 > limit || x.1 < 0.0 || z.1 < 0.0 {
            return false;
        }
        let y = times(1);
        !(y.0 > limit || y.1 < 0.0 || y.0 > x.1 || y.0 > z.1 || x.0 > y.1 || z.0 > y.1)
    }

    #[inline(always)]
    pub fn meet_bounds(&self, limit: f32, Bounds { min, max }: &Bounds) -> bool {
        self.meet(limit, |axis| (max[axis] + min[axis], max[axis] - min[axis] + self.size[axis]))
    }
}
