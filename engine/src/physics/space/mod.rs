//! The simulation. It names entities, but never looks at the world.
//!
//! A step deals only with *active* bodies: dynamic ones that are awake, and others that have just moved or changed.
//! [`Space::simulate`] moves all but the characters, [`Space::move_character`] each of those, and [`Space::finish`]
//! works out what touches what.

mod body;
mod contacts;
mod manifold;
mod motion;
mod mover;
mod sleep;
mod solver;
mod surroundings;
mod touches;

use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

pub(super) use self::body::{Body, Kind, Placed};
use self::manifold::Manifold;
pub(super) use self::motion::turned;
use super::geometry::Tree;
use super::{Event, Phase};
use crate::math::{Quat, Vec3};

/// A body's number.
pub(super) type Id = u16;

/// Solid things that are this near each other touch.
const MARGIN: f32 = 0.02;
/// How far a moving body's box in the tree reaches beyond it, so that the tree seldom changes.
const SLACK: f32 = 0.2;
/// Scenery that moves further than this in a step has been put elsewhere, and carries and strikes nothing.
pub(super) const LEAP: f32 = 2.0;

/// One number for two bodies, in either order.
fn pair(a: Id, b: Id) -> u32 {
    u32::from(a.min(b)) << 16 | u32::from(a.max(b))
}

fn members(pair: u32) -> [Id; 2] {
    [(pair >> 16) as Id, pair as Id]
}

#[derive(Default)]
pub(super) struct Bodies(Vec<Option<Body>>);

impl Bodies {
    pub fn get(&self, id: Id) -> Option<&Body> {
        self.0.get(usize::from(id))?.as_ref()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Body> {
        self.0.iter().flatten()
    }
}

impl Index<Id> for Bodies {
    type Output = Body;

    #[inline]
    fn index(&self, id: Id) -> &Body {
        self.get(id).expect("a removed body is forgotten everywhere")
    }
}

impl IndexMut<Id> for Bodies {
    #[inline]
    fn index_mut(&mut self, id: Id) -> &mut Body {
        self.0.get_mut(usize::from(id)).and_then(Option::as_mut).expect("a removed body is forgotten everywhere")
    }
}

#[derive(Default)]
pub(super) struct Space {
    pub bodies: Bodies,
    pub solids: Tree,
    pub triggers: Tree,
    pub events: Vec<Event>,
    pub active: Vec<Id>,
    unused: Vec<Id>,
    /// How many bodies there are of each kind.
    counts: [usize; 4],
    /// Where scenery is to be at the end of this step.
    moves: Vec<(Id, Placed)>,
    /// What is to be active in the next step.
    disturbed: Vec<Id>,
    /// Those of awake bodies in this step, those in the step before, and those of sleeping bodies.
    manifolds: Vec<Manifold>,
    earlier: Vec<Manifold>,
    dormant: Vec<Manifold>,
    /// In order: the pairs that touch or overlap.
    touching: Vec<u32>,
    touches: touches::Touches,
    // These keep nothing from step to step but their memory.
    near: Vec<Id>,
    groups: Vec<sleep::Group>,
    narrow_phase: contacts::NarrowPhase,
    solver: solver::Solver,
    surroundings: surroundings::Surroundings,
}

impl Space {
    pub const MOST_BODIES: usize = Tree::MOST_LEAVES;

    pub fn len(&self) -> usize {
        self.bodies.0.len() - self.unused.len()
    }

    pub fn count(&self, kind: Kind) -> usize {
        self.counts[kind as usize]
    }

    pub fn add(&mut self, mut body: Body) -> Id {
        let id = self.unused.pop().unwrap_or_else(|| {
            self.bodies.0.push(None);
            (self.bodies.0.len() - 1) as Id
        });
        self.counts[body.kind as usize] += 1;
        body.leaf = if body.is_trigger { &mut self.triggers } else { &mut self.solids }.insert(body.bounds, id);
        self.bodies.0[usize::from(id)] = Some(body);
        self.activate(id);
        id
    }

    /// Makes room for what bodies such as these are likely to need, so that steps need not.
    pub fn reserve(&mut self) {
        fn room<T>(list: &mut Vec<T>, total: usize) {
            list.reserve(total.saturating_sub(list.len()));
        }
        let counts = self.counts;
        let count = |kind| counts[kind as usize];
        let (bodies, dynamic, characters) = (self.len(), count(Kind::Dynamic), count(Kind::Character));
        let (manifolds, touches) = (dynamic * 4, (dynamic + characters) * 4 + 16);
        for list in [&mut self.active, &mut self.near, &mut self.disturbed, &mut self.unused] {
            room(list, bodies + 16);
        }
        for list in [&mut self.manifolds, &mut self.earlier, &mut self.dormant] {
            room(list, manifolds);
        }
        room(&mut self.groups, bodies);
        room(&mut self.moves, count(Kind::Kinematic) + 16);
        room(&mut self.events, touches);
        room(&mut self.touching, touches);
        room(&mut self.touches.0, touches);
        self.solver.reserve(bodies, manifolds);
        if dynamic > 0 {
            self.narrow_phase.reserve();
        }
        if characters > 0 {
            self.surroundings.reserve();
        }
    }

    pub fn remove(&mut self, id: Id) {
        self.end_touches_of(id);
        for manifolds in [&mut self.manifolds, &mut self.earlier, &mut self.dormant] {
            manifolds.retain(|manifold| !manifold.bodies.contains(&id));
        }
        self.disturbed.retain(|&other| other != id);
        let Some(body) = self.bodies.0[usize::from(id)].take() else { return };
        let tree = if body.is_trigger { &mut self.triggers } else { &mut self.solids };
        tree.remove(body.leaf);
        self.unused.push(id);
        self.counts[body.kind as usize] -= 1;
        if body.is_active {
            self.moves.retain(|(other, _)| *other != id);
            self.active.remove(body.slot.into());
            self.number_slots();
        }
    }

    /// Has this step deal with a body, and with all that sleep with it.
    pub fn activate(&mut self, id: Id) {
        if self.bodies[id].is_asleep {
            self.wake_island(self.bodies[id].island);
        }
        let body = &mut self.bodies[id];
        if !body.is_active {
            (body.is_active, body.slot) = (true, self.active.len() as u16);
            self.active.push(id);
        }
    }

    /// Puts a body somewhere at once.
    pub fn put(&mut self, id: Id, placed: Placed) {
        self.bodies[id].place(placed);
        self.activate(id);
        self.refit(id);
    }

    /// Has scenery move during this step, so that it pushes and carries what it touches.
    pub fn carry(&mut self, id: Id, placed: Placed, delta: f32) {
        let body = &mut self.bodies[id];
        let travel = placed.pose.center - body.pose.center;
        if travel.length_squared() > LEAP * LEAP {
            return self.put(id, placed);
        }
        let (old, new) = (&body.pose.axes, &placed.pose.axes);
        let turn = old.x_axis.cross(new.x_axis) + old.y_axis.cross(new.y_axis) + old.z_axis.cross(new.z_axis);
        body.travel = travel;
        if body.is_trigger {
            return self.put(id, placed);
        }
        (body.velocity, body.spin) = (travel * (1.0 / delta), turn * (0.5 / delta));
        self.moves.push((id, placed));
        self.activate(id);
    }

    /// Turns a dynamic body that has just been placed to its entity's own rotation. That differs from the axes of the
    /// entity's matrix if a scale is negative.
    pub fn orient(&mut self, id: Id, rotation: Quat) {
        let body = &mut self.bodies[id];
        body.arm = rotation.inverse() * (body.pose.axes * body.arm);
        body.set_rotation(rotation);
        body.weigh();
    }

    pub fn simulate(&mut self, gravity: Vec3, delta: f32) {
        while let Some(id) = self.disturbed.pop() {
            self.activate(id);
        }
        self.find_contacts(delta);
        self.solve(gravity, delta);
        self.touch_by_manifolds();
        while let Some((id, placed)) = self.moves.pop() {
            self.put(id, placed);
        }
        self.move_dynamic_bodies(delta);
    }

    pub fn finish(&mut self, delta: f32) {
        self.touch_triggers();
        self.report_touches();
        self.fall_asleep(delta);
    }

    /// Leaves only the dynamic bodies that are awake active.
    pub fn retire(&mut self) {
        self.active.retain(|&id| {
            let body = &mut self.bodies[id];
            body.is_active = body.kind == Kind::Dynamic && !body.is_asleep;
            if !body.is_active {
                (body.velocity, body.spin, body.travel) = (Vec3::ZERO, Vec3::ZERO, Vec3::ZERO);
            }
            body.is_active
        });
        self.number_slots();
    }

    /// Moves everything alike. Contacts are measured from their bodies, and so need no change.
    pub fn shift(&mut self, by: Vec3) {
        for body in self.bodies.0.iter_mut().flatten() {
            body.form.shift(by);
            body.pose.center += by;
            body.bounds.shift(by);
        }
        self.solids.shift(by);
        self.triggers.shift(by);
        self.events.iter_mut().filter(|event| event.phase == Phase::Began).for_each(|event| event.point += by);
    }

    pub fn contact_count(&self) -> usize {
        self.manifolds.len()
    }

    fn number_slots(&mut self) {
        for (&id, slot) in self.active.iter().zip(0..) {
            self.bodies[id].slot = slot;
        }
    }

    /// Keeps a body's box in the tree around its bounds, and not far larger.
    fn refit(&mut self, id: Id) {
        let body = &mut self.bodies[id];
        let tree = if body.is_trigger { &mut self.triggers } else { &mut self.solids };
        let (held, slack) = (tree.bounds(body.leaf), SLACK + 2.0 * body.travel.abs().max_element());
        if !held.contains(&body.bounds) || !body.bounds.grown(4.0 * slack).contains(held) {
            tree.remove(body.leaf);
            body.leaf = tree.insert(body.bounds.grown(SLACK).swept(body.travel * 2.0), id);
        }
    }
}
