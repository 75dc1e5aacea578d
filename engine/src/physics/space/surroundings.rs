//! The pieces near a character, gathered once for all the casts of its step.

use alloc::vec::Vec;

use super::Id;
use crate::math::{Vec3, normalize, vec3};
use crate::physics::geometry::{Bounds, Capsule, Convex, Gap, Impact, gap, ray, sweep};

/// A character keeps this far from everything.
pub(super) const SKIN: f32 = 0.01;
/// It touches what is this near.
pub(super) const TOUCH: f32 = 0.025;

struct Obstacle {
    bounds: Bounds,
    body: Id,
    piece: Convex,
}

#[derive(Clone, Copy)]
pub(super) struct Contact {
    pub body: Id,
    pub gap: Gap,
}

#[derive(Default)]
pub(super) struct Surroundings {
    obstacles: Vec<Obstacle>,
    /// What the last [`feel`](Self::feel) found.
    pub contacts: Vec<Contact>,
}

pub(super) fn level(vector: Vec3) -> Vec3 {
    vec3(vector.x, 0.0, vector.z)
}

impl Surroundings {
    pub fn reserve(&mut self) {
        self.clear();
        self.obstacles.reserve(128);
        self.contacts.reserve(32);
    }

    pub fn clear(&mut self) {
        self.obstacles.clear();
        self.contacts.clear();
    }

    pub fn add(&mut self, body: Id, piece: &Convex) {
        self.obstacles.push(Obstacle { bounds: piece.bounds(), body, piece: *piece });
    }

    /// What a capsule meets first, apart from one body.
    pub fn cast(&self, capsule: Capsule, travel: Vec3, except: Option<Id>) -> Option<(Id, Impact)> {
        let shape = Convex::Capsule(capsule);
        // What only grazes the skin cannot stop it, and the floor under a walk is all of that kind.
        let start = shape.bounds().grown(SKIN * 0.9);
        let (mut first, mut share, mut region) = (None, 1.0, start.swept(travel));
        for obstacle in &self.obstacles {
            if obstacle.bounds.overlaps(&region)
                && Some(obstacle.body) != except
                && let Some(impact) = sweep(&shape, travel * share, &obstacle.piece, SKIN)
            {
                share *= impact.time;
                first = Some((obstacle.body, Impact { time: share, ..impact }));
                if share == 0.0 {
                    break;
                }
                region = start.swept(travel * share);
            }
        }
        first
    }

    /// Lists what a capsule touches.
    pub fn feel(&mut self, capsule: Capsule) {
        let shape = Convex::Capsule(capsule);
        let region = shape.bounds().grown(TOUCH);
        self.contacts.clear();
        for obstacle in self.obstacles.iter().filter(|obstacle| obstacle.bounds.overlaps(&region)) {
            self.contacts.extend(gap(&shape, &obstacle.piece, TOUCH).map(|gap| Contact { body: obstacle.body, gap }));
        }
    }

    /// The normal of the first surface within `depth` below a point.
    pub fn surface_below(&self, point: Vec3, mut depth: f32) -> Option<Vec3> {
        let region = Bounds::around(point, Vec3::splat(1e-3)).swept(Vec3::NEG_Y * depth);
        let mut normal = None;
        for obstacle in self.obstacles.iter().filter(|obstacle| obstacle.bounds.overlaps(&region)) {
            if let Some(impact) = ray(point, Vec3::NEG_Y, depth, &obstacle.piece) {
                (depth, normal) = (impact.time, Some(impact.normal));
            }
        }
        normal
    }

    /// The normal of the surface just beyond a contact, which on the edge of a step is that of its top.
    pub fn surface_beyond(&self, gap: &Gap) -> Option<Vec3> {
        self.surface_below(gap.point - normalize(level(gap.normal)) * 0.02 + Vec3::Y * 0.04, 0.08)
    }
}
