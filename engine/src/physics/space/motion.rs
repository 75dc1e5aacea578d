//! Moves dynamic bodies as the solver has decided, but never through anything.

use super::{Body, Kind, MARGIN, Space};
use crate::math::{Quat, Vec3, inverse_sqrt, length};
use crate::physics::geometry::{Capsule, Convex, Slabs, gap, greater, lesser, sweep};

/// The most that a body with corners turns in a step, in radians. Contacts could not follow more.
const MOST_TURN: f32 = 0.75;
/// In units a second.
const MOST_SPEED: f32 = 2000.0;

fn limited(vector: Vec3, most: f32) -> Vec3 {
    let squared = vector.length_squared();
    if squared > most * most { vector * (most * inverse_sqrt(squared)) } else { vector }
}

/// `rotation`, turned further about `turn` by its length. The table of sines is too coarse for a step's small angles.
pub(crate) fn turned(rotation: Quat, turn: Vec3) -> Quat {
    let square = turn.length_squared();
    let half_tangent = 0.5 + square * (1.0 / 24.0 + square * (1.0 / 240.0));
    let product = Quat::from_vec4((turn * half_tangent).extend(1.0)) * rotation;
    product * inverse_sqrt(product.length_squared())
}

/// The share of its travel that a body goes before it strikes another, having started `offset` from where it is.
fn free_share(body: &Body, offset: Vec3, travel: Vec3, mut share: f32, other: &Body) -> f32 {
    let Some(shape) = body.form.convex().map(|shape| shape.shifted(offset)) else { return share };
    let core = shape.shrunk(lesser(0.25 * body.inner_radius, 0.005));
    let center = Convex::Capsule(Capsule::sphere(shape.center(), 0.0));
    other.form.pieces_along(&shape.bounds(), travel, share, &mut |piece| {
        // The solver has dealt with what the body touches already, and it may be sliding along that. It is enough that
        // its centre stays on this side.
        let impact = if gap(&shape, piece, MARGIN).is_some() {
            let distance = gap(&center, piece, f32::MAX).map_or(0.0, |gap| gap.distance);
            let clearance = greater(0.5 * lesser(distance, body.inner_radius), 0.25 * body.inner_radius);
            sweep(&center, travel * share, piece, clearance)
        } else {
            sweep(&core, travel * share, piece, 0.0)
        };
        share *= impact.map_or(1.0, |impact| impact.time);
        share
    });
    share
}

impl Space {
    pub(super) fn move_dynamic_bodies(&mut self, delta: f32) {
        for slot in 0..self.solver.motions.len().saturating_sub(1) {
            let (id, motion) = (self.active[slot], self.solver.motions[slot + 1]);
            let body = &self.bodies[id];
            if body.kind != Kind::Dynamic {
                continue;
            }
            let (mut travel, mut share) = (limited(motion.shift, MOST_SPEED * delta), 1.0);
            if !body.is_trigger && (body.is_squeezed || length(travel) > body.creep()) {
                (travel, share) = self.free_travel(body, travel);
            }

            let body = &mut self.bodies[id];
            let most_turn = if body.outer_radius > 0.0 { MOST_TURN } else { 8.0 * MOST_TURN };
            (body.velocity, body.spin) =
                (limited(motion.velocity, MOST_SPEED), limited(motion.spin, most_turn / delta));
            if motion.turn != Vec3::ZERO {
                body.set_rotation(turned(body.rotation, limited(motion.turn, most_turn) * share));
            }
            body.set_center(body.pose.center + travel);
            self.refit(id);
        }
    }

    /// How far a body gets, and in what share of the step. It keeps its velocity, so the next step's contact does the
    /// rest. It gives way to moving things that are no lighter, and then to still ones, which have the last word.
    fn free_travel(&self, body: &Body, mut travel: Vec3) -> (Vec3, f32) {
        let Some(bounds) = body.form.convex().map(Convex::bounds) else { return (travel, 1.0) };
        let path = |travel| Slabs::new(bounds.center(), travel, bounds.half_size());
        let mut time = 1.0;
        self.solids.along(&path(travel), 1.0, &mut |id| {
            let other = &self.bodies[id];
            if other.is_moving() && other.inverse_mass <= body.inverse_mass && body.collides_with(other) {
                let has_moved = other.kind != Kind::Dynamic || other.slot < body.slot;
                let drift =
                    if has_moved { other.travel } else { self.solver.motions[usize::from(other.slot) + 1].shift };
                if body.is_squeezed || length(travel - drift) > body.creep() {
                    let share =
                        free_share(body, if has_moved { drift } else { Vec3::ZERO }, travel - drift, 1.0, other);
                    (travel, time) = (drift.lerp(travel, share), time * share);
                }
            }
            1.0
        });
        let mut share = 1.0;
        self.solids.along(&path(travel), 1.0, &mut |id| {
            let other = &self.bodies[id];
            if !other.is_moving() && body.collides_with(other) {
                share = free_share(body, Vec3::ZERO, travel, share, other);
            }
            share
        });
        (travel * share, time * share)
    }
}
