//! Bodies that touch each other form an island, which falls asleep and wakes as one.

use super::{Id, Kind, Space};
use crate::math::Vec3;
use crate::physics::geometry::{Convex, greater};

/// A body is at rest while no part of it moves faster than this, and its island sleeps after that long.
const REST_SPEED: f32 = 0.04;
const REST_TIME: f32 = 0.5;

/// One for each active body, in a forest whose trees are the islands.
#[derive(Clone, Copy)]
pub(super) struct Group {
    parent: u16,
    is_restless: bool,
}

fn root(groups: &mut [Group], slot: u16) -> usize {
    let mut slot = usize::from(slot);
    while usize::from(groups[slot].parent) != slot {
        groups[slot].parent = groups[usize::from(groups[slot].parent)].parent;
        slot = groups[slot].parent.into();
    }
    slot
}

impl Space {
    pub(super) fn fall_asleep(&mut self, delta: f32) {
        let groups = &mut self.groups;
        groups.clear();
        for (&id, slot) in self.active.iter().zip(0..) {
            let body = &mut self.bodies[id];
            if body.kind == Kind::Dynamic {
                // Travel shows a body that is being pushed out of another, which velocity does not.
                let linear = greater(body.velocity.length_squared(), body.travel.length_squared() / (delta * delta));
                let spin = body.spin.length_squared();
                let turning = match body.form.convex() {
                    // Rolling does not move the ends of its axis.
                    Some(Convex::Capsule(capsule)) => {
                        body.spin.cross(capsule.half_axis).length_squared() + spin * capsule.radius * capsule.radius
                    }
                    _ => spin * body.outer_radius * body.outer_radius,
                };
                let is_slow = linear + turning < REST_SPEED * REST_SPEED;
                body.time_at_rest = if is_slow { body.time_at_rest + delta } else { 0.0 };
            }
            groups.push(Group { parent: slot, is_restless: body.time_at_rest < REST_TIME });
        }
        if groups.iter().all(|group| group.is_restless) {
            return;
        }
        for manifold in &self.manifolds {
            let [first, second] = manifold.bodies.map(|id| &self.bodies[id]);
            let own = root(groups, first.slot);
            if second.kind == Kind::Dynamic {
                let other = root(groups, second.slot);
                groups[own].is_restless |= groups[other].is_restless;
                groups[other].parent = own as u16;
            } else {
                groups[own].is_restless |= second.is_moving();
            }
        }
        for (&id, slot) in self.active.iter().zip(0..) {
            let island = root(groups, slot);
            if !groups[island].is_restless {
                let body = &mut self.bodies[id];
                (body.is_asleep, body.island) = (true, self.active[island]);
                (body.velocity, body.spin) = (Vec3::ZERO, Vec3::ZERO);
            }
        }
        // Their impulses are kept, or a stack would sag each time that it woke.
        self.dormant.extend(self.manifolds.extract_if(.., |manifold| self.bodies[manifold.bodies[0]].is_asleep));
    }

    pub fn wake_all(&mut self) {
        for id in 0..self.bodies.0.len() as Id {
            if self.bodies.get(id).is_some_and(|body| body.is_asleep) {
                self.activate(id);
            }
        }
    }

    pub(super) fn wake_island(&mut self, island: Id) {
        for (body, id) in self.bodies.0.iter_mut().zip(0..) {
            if let Some(body) = body.as_mut().filter(|body| body.is_asleep && body.island == island) {
                (body.is_asleep, body.time_at_rest) = (false, 0.0);
                (body.is_active, body.slot) = (true, self.active.len() as u16);
                self.active.push(id);
            }
        }
        self.earlier.extend(self.dormant.extract_if(.., |manifold| !self.bodies[manifold.bodies[0]].is_asleep));
    }
}
