//! Places in the land, which do not depend on where the origin is.

use core::ops::{Add, Sub};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Cell;
use crate::math::{self, Vec2, vec2};

/// How many of a spot's own steps make a unit.
pub(super) const TICKS: i32 = 64;

/// A point on the map, to a 64th of a unit. Unlike a position, it is the same wherever the origin is, and is as precise
/// far from the start as near it.
///
/// Adding a `Vec2` of X and Z moves it, and subtracting another gives the way between them. It can go in a saved game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Spot {
    pub(super) x: i32,
    pub(super) z: i32,
}

impl Spot {
    /// How many units the land reaches from the start, along each axis.
    pub const FURTHEST: i32 = 16_000_000;

    /// So many units along X and Z from the start.
    pub const fn new(x: i32, z: i32) -> Self {
        Self { x: x.saturating_mul(TICKS), z: z.saturating_mul(TICKS) }
    }

    /// How far it is to another.
    #[inline]
    pub fn distance(self, other: Self) -> f32 {
        math::sqrt((self - other).length_squared())
    }

    /// The square that it is in, of those that have a side of so many units.
    pub(super) fn cell(self, size: u32) -> Cell {
        let side = size as i32 * TICKS;
        Cell::new(self.x.div_euclid(side), self.z.div_euclid(side))
    }

    pub(super) fn corner_of(cell: Cell, size: u32) -> Self {
        Self::new(cell.x.saturating_mul(size as i32), cell.z.saturating_mul(size as i32))
    }

    pub(super) fn is_on_map(self) -> bool {
        self.x.unsigned_abs().max(self.z.unsigned_abs()) <= (Self::FURTHEST * TICKS) as u32
    }
}

impl Add<Vec2> for Spot {
    type Output = Self;

    #[inline]
    fn add(self, way: Vec2) -> Self {
        let ticks = |units: f32| math::floor(units * TICKS as f32 + 0.5) as i32;
        Self { x: self.x.saturating_add(ticks(way.x)), z: self.z.saturating_add(ticks(way.y)) }
    }
}

impl Sub for Spot {
    type Output = Vec2;

    #[inline]
    fn sub(self, from: Self) -> Vec2 {
        vec2(self.x.wrapping_sub(from.x) as f32, self.z.wrapping_sub(from.z) as f32) * (1.0 / TICKS as f32)
    }
}

impl Serialize for Spot {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        (self.x, self.z).serialize(to)
    }
}

impl<'de> Deserialize<'de> for Spot {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Deserialize::deserialize(from).map(|(x, z)| Self { x, z })
    }
}

/// A rectangle of the map, with its edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    pub(super) min: Spot,
    pub(super) max: Spot,
}

impl Area {
    /// The whole map.
    pub const ALL: Self = Self { min: Spot { x: i32::MIN, z: i32::MIN }, max: Spot { x: i32::MAX, z: i32::MAX } };

    /// The square that holds a circle.
    pub fn around(center: Spot, radius: f32) -> Self {
        Self { min: center, max: center }.grown(radius)
    }

    /// The one that has two spots at opposite corners.
    pub fn between(a: Spot, b: Spot) -> Self {
        Self { min: a, max: a }.including(b)
    }

    /// With a margin all round.
    #[must_use]
    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min + Vec2::splat(-margin), max: self.max + Vec2::splat(margin) }
    }

    /// Stretched to hold a spot.
    #[must_use]
    pub fn including(self, Spot { x, z }: Spot) -> Self {
        let Self { min, max } = self;
        Self { min: Spot { x: min.x.min(x), z: min.z.min(z) }, max: Spot { x: max.x.max(x), z: max.z.max(z) } }
    }

    /// The part of it that is in another, which may be nothing.
    pub(super) fn within(self, Self { min, max }: Self) -> Self {
        Self {
            min: Spot { x: min.x.max(self.min.x), z: min.z.max(self.min.z) },
            max: Spot { x: max.x.min(self.max.x), z: max.z.min(self.max.z) },
        }
    }

    /// Whether the two share any point.
    #[inline]
    pub fn touches(self, other: Self) -> bool {
        self.min.x <= other.max.x && other.min.x <= self.max.x && self.min.z <= other.max.z && other.min.z <= self.max.z
    }
}

/// How far along the way from zero to `end` its nearest point to `point` is, from 0 to 1.
#[inline]
pub(super) fn share_along(point: Vec2, end: Vec2) -> f32 {
    let (along, whole) = (point.dot(end), end.length_squared());
    if along <= 0.0 {
        0.0
    } else if along >= whole {
        1.0
    } else {
        along / whole
    }
}
