//! The points at which two bodies touch along one normal.

use super::Id;
use crate::math::Vec3;
use crate::physics::geometry::{best, perpendicular};

/// Points that are nearer each other than this count as one.
const SAME_POINT: f32 = 0.004;

#[derive(Clone, Copy, Debug)]
pub(super) struct Point {
    /// From each body's centre.
    pub arms: [Vec3; 2],
    /// At the start of the step. Negative if they overlap.
    pub distance: f32,
    /// In one substep.
    pub impulse: f32,
}

#[derive(Clone)]
pub(super) struct Manifold {
    /// The first is dynamic.
    pub bodies: [Id; 2],
    /// From the second to the first.
    pub normal: Vec3,
    pub points: heapless::Vec<Point, 4>,
    /// The impulses of friction along the surface, and about the normal.
    pub drag: Vec3,
    pub twist: f32,
    /// How fast they were closing before the step.
    pub speed: f32,
    pub has_pushed: bool,
}

/// A manifold that is still gathering points.
pub(super) struct Draft {
    pub bodies: [Id; 2],
    pub normal: Vec3,
    points: heapless::Vec<Point, 12>,
}

impl Draft {
    pub fn new(bodies: [Id; 2], normal: Vec3) -> Self {
        Self { bodies, normal, points: heapless::Vec::new() }
    }

    #[inline(never)]
    pub fn add(&mut self, point: Point) {
        if self.points.iter().any(|other| other.arms[0].distance_squared(point.arms[0]) < SAME_POINT * SAME_POINT) {
            return;
        }
        if self.points.is_full() {
            self.points = self.widest().into_iter().collect();
        }
        self.points.push(point).ok();
    }

    pub fn finish(&self) -> Option<Manifold> {
        (!self.points.is_empty()).then(|| Manifold {
            bodies: self.bodies,
            normal: self.normal,
            points: heapless::Vec::from_slice(&self.points).unwrap_or_else(|_| self.widest()),
            drag: Vec3::ZERO,
            twist: 0.0,
            speed: 0.0,
            has_pushed: false,
        })
    }

    /// The deepest point, and up to three that span the most area with it.
    #[inline(never)]
    fn widest(&self) -> heapless::Vec<Point, 4> {
        let points = &self.points[..];
        // A slight lean one way, so that the same point wins each time on a level face.
        let across = perpendicular(self.normal);
        let lean = across * 0.01 + self.normal.cross(across) * 0.004;
        let first = best(points, |point| point.arms[0].dot(lean) - point.distance);
        let start = points[first].arms[0];
        let second = best(points, |point| point.arms[0].distance_squared(start));
        let side = self.normal.cross(points[second].arms[0] - start);
        let (left, right) =
            (best(points, |point| point.arms[0].dot(side)), best(points, |point| -point.arms[0].dot(side)));
        let chosen = [first, second, left, right];
        (0..4).filter(|&at| !chosen[..at].contains(&chosen[at])).map(|at| points[chosen[at]]).collect()
    }
}

impl Manifold {
    #[inline(never)]
    pub fn deepest(&self) -> &Point {
        &self.points[best(&self.points, |point| -point.distance)]
    }

    /// Starts from the impulses of the step before, each at the point that is now nearest to it.
    pub fn inherit(&mut self, earlier: &Self) {
        (self.drag, self.twist) = (earlier.drag, earlier.twist);
        for old in &earlier.points {
            let heir = best(&self.points, |point| -point.arms[0].distance_squared(old.arms[0]));
            self.points[heir].impulse += old.impulse;
        }
    }
}
