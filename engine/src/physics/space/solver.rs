//! Works out how the active bodies move in a step, by sequential impulses.
//!
//! The step is cut into substeps that share one set of manifolds. Contacts are stiff, damped springs. Each substep
//! pushes overlaps apart, moves the bodies, takes away the speed that the push gave them, and applies friction.

use alloc::vec::Vec;
use core::f32::consts::TAU;

use super::manifold::Manifold;
use super::{Body, Kind, Space};
use crate::math::{Mat3, Vec3, inverse_sqrt, length, sqrt};
use crate::physics::geometry::{Convex, greater, lesser, perpendicular};

const SUBSTEPS: usize = 4;
/// A contact's natural frequency, in cycles for each substep, and its damping ratio. Stiffer ones make stacks sway.
const STIFFNESS: f32 = 0.18;
const DAMPING: f32 = 5.0;
/// Overlaps are pushed apart no faster.
const PUSH_SPEED: f32 = 3.0;
/// Slower impacts do not bounce, so that bouncing ends.
const BOUNCE_SPEED: f32 = 1.0;
/// The torque that resists rolling, for a unit of load and of radius. Without it a ball would never sleep.
const ROLLING: f32 = 0.02;
/// Friction acts amid the points that are within this of the deepest.
const BEARING: f32 = 0.005;

/// A body during the substeps.
#[derive(Clone, Copy, Default)]
pub(super) struct Motion {
    pub velocity: Vec3,
    pub spin: Vec3,
    /// How far it has moved and turned so far.
    pub shift: Vec3,
    pub turn: Vec3,
    inverse_mass: f32,
    /// What a substep adds to its velocity, and the shares of that and of its spin that it keeps.
    fall: Vec3,
    keeps: [f32; 2],
}

/// The turning half of one direction in which two bodies are held.
#[derive(Clone, Copy, Default)]
struct Row {
    /// For each body: the torque of a unit impulse, and the spin that this gives it.
    sides: [[Vec3; 2]; 2],
    mass: f32,
    impulse: f32,
}

#[derive(Clone, Copy, Default)]
struct Support {
    row: Row,
    distance: f32,
    /// The speed along the normal before the step.
    approach: f32,
}

#[derive(Clone, Default)]
struct Constraint {
    slots: [usize; 2],
    normal: Vec3,
    /// How many of the supports are in use.
    count: usize,
    supports: [Support; 4],
    tangents: [Vec3; 2],
    slides: [Row; 2],
    twist: Row,
    twist_radius: f32,
    friction: f32,
    restitution: f32,
    /// The sum of the supports' impulses over the substeps.
    load: f32,
}

/// How a pass treats overlap.
struct Spring {
    inverse_substep: f32,
    /// The speed of the push for each unit of overlap.
    rate: f32,
    /// The share of an impulse that the spring's give takes away.
    give: f32,
    /// Whether friction is applied too.
    rubs: bool,
}

#[derive(Default)]
pub(super) struct Solver {
    /// One for each active body, after one that stands for all that is still.
    pub motions: Vec<Motion>,
    inertias: Vec<Mat3>,
    /// One for each manifold, which `used` counts, and then spare ones.
    constraints: Vec<Constraint>,
    used: usize,
}

/// The inverses of two bodies' masses, summed, and of their inertias. A second body that is still has none.
struct Masses<'a> {
    linear: f32,
    first: &'a Mat3,
    second: Option<&'a Mat3>,
}

impl Row {
    #[inline(never)]
    fn set(&mut self, masses: &Masses<'_>, levers: &[Vec3; 2], impulse: f32) {
        let kicks = [*masses.first * levers[0], masses.second.map_or(Vec3::ZERO, |inertia| *inertia * levers[1])];
        let inverse_mass = masses.linear + kicks[0].dot(levers[0]) + kicks[1].dot(levers[1]);
        self.sides = [[levers[0], kicks[0]], [levers[1], kicks[1]]];
        (self.mass, self.impulse) = (if inverse_mass > 0.0 { 1.0 / inverse_mass } else { 0.0 }, impulse);
    }

    #[inline(never)]
    fn set_along(&mut self, masses: &Masses<'_>, arms: &[Vec3; 2], direction: &Vec3, impulse: f32) {
        self.set(masses, &[arms[0].cross(*direction), arms[1].cross(*direction)], impulse);
    }

    /// `BOTH` is false where the second body is still, which halves the work.
    #[inline(always)]
    fn rate<const BOTH: bool>(&self, first: &Vec3, second: &Vec3) -> f32 {
        let own = self.sides[0][0].dot(*first);
        if BOTH { own - self.sides[1][0].dot(*second) } else { own }
    }

    #[inline(always)]
    fn turn<const BOTH: bool>(&self, first: &mut Motion, second: &mut Motion, impulse: f32) {
        first.spin += self.sides[0][1] * impulse;
        if BOTH {
            second.spin -= self.sides[1][1] * impulse;
        }
    }
}

#[inline(always)]
fn push<const BOTH: bool>(first: &mut Motion, second: &mut Motion, impulse: Vec3) {
    first.velocity += impulse * first.inverse_mass;
    if BOTH {
        second.velocity -= impulse * second.inverse_mass;
    }
}

impl Constraint {
    /// Fills it in place, because it is large.
    #[inline(never)]
    fn prepare(&mut self, manifold: &Manifold, bodies: [&Body; 2], motions: &[Motion], inertias: &[Mat3]) {
        let slot = |body: &Body| if body.is_moving() { usize::from(body.slot) + 1 } else { 0 };
        let (slots, normal) = ([slot(bodies[0]), slot(bodies[1])], manifold.normal);
        let (first, second) = (&motions[slots[0]], &motions[slots[1]]);
        let masses = Masses {
            linear: first.inverse_mass + second.inverse_mass,
            first: &inertias[slots[0]],
            second: (slots[1] != 0).then(|| &inertias[slots[1]]),
        };
        let (closing, bearing) = (normal.dot(first.velocity - second.velocity), manifold.deepest().distance + BEARING);
        let (mut middle, mut squares, mut count) = ([Vec3::ZERO; 2], 0.0, 0.0);
        self.count = manifold.points.len();
        for (support, point) in self.supports.iter_mut().zip(&manifold.points) {
            support.row.set_along(&masses, &point.arms, &normal, point.impulse);
            support.distance = point.distance;
            support.approach = closing + support.row.rate::<true>(&first.spin, &second.spin);
            if point.distance <= bearing {
                middle = [middle[0] + point.arms[0], middle[1] + point.arms[1]];
                squares += point.arms[0].length_squared();
                count += 1.0;
            }
        }
        let (share, across) = (1.0 / count, perpendicular(normal));
        middle = [middle[0] * share, middle[1] * share];
        self.tangents = [across, normal.cross(across)];
        for (row, tangent) in self.slides.iter_mut().zip(&self.tangents) {
            row.set_along(&masses, &middle, tangent, manifold.drag.dot(*tangent));
        }
        self.twist.set(&Masses { linear: 0.0, ..masses }, &[normal; 2], manifold.twist);
        self.twist_radius = sqrt(greater(squares * share - middle[0].length_squared(), 0.0));
        self.friction = sqrt(bodies[0].friction * bodies[1].friction);
        self.restitution = greater(bodies[0].restitution, bodies[1].restitution);
        (self.slots, self.normal, self.load) = (slots, normal, 0.0);
    }

    fn drag(&self) -> Vec3 {
        self.tangents[0] * self.slides[0].impulse + self.tangents[1] * self.slides[1].impulse
    }

    /// Applies the impulses of the last substep again.
    #[inline(never)]
    fn repeat<const BOTH: bool>(&mut self, first: &mut Motion, second: &mut Motion) {
        let mut total = 0.0;
        for Support { row, .. } in self.supports.iter().take(self.count) {
            row.turn::<BOTH>(first, second, row.impulse);
            total += row.impulse;
        }
        for row in [&self.slides[0], &self.slides[1], &self.twist] {
            row.turn::<BOTH>(first, second, row.impulse);
        }
        push::<BOTH>(first, second, self.normal * total + self.drag());
    }

    #[inline(never)]
    fn solve<const BOTH: bool>(&mut self, first: &mut Motion, second: &mut Motion, spring: &Spring) {
        let apart = |own: Vec3, other: Vec3| if BOTH { own - other } else { own };
        let inverse_mass = first.inverse_mass + second.inverse_mass;
        let shift = self.normal.dot(apart(first.shift, second.shift));
        let start = self.normal.dot(apart(first.velocity, second.velocity));
        let (mut added, mut total) = (0.0, 0.0);
        for Support { row, distance, .. } in self.supports.iter_mut().take(self.count) {
            let distance = *distance + shift + row.rate::<BOTH>(&first.turn, &second.turn);
            let speed = start + added * inverse_mass + row.rate::<BOTH>(&first.spin, &second.spin);
            let wanted = if distance > 0.0 {
                row.impulse - row.mass * (speed + distance * spring.inverse_substep)
            } else {
                (row.impulse - row.mass * (speed + greater(distance * spring.rate, -PUSH_SPEED))) * (1.0 - spring.give)
            };
            let impulse = greater(wanted, 0.0);
            let change = impulse - row.impulse;
            row.impulse = impulse;
            row.turn::<BOTH>(first, second, change);
            added += change;
            total += impulse;
        }
        self.load += total * 0.5;
        if !spring.rubs {
            return push::<BOTH>(first, second, self.normal * added);
        }

        // Friction is at right angles to the normal, so it need not wait for the push along that.
        let limit = self.friction * total;
        let velocity = apart(first.velocity, second.velocity);
        let wanted = |axis: usize| {
            let row = &self.slides[axis];
            row.impulse - row.mass * (self.tangents[axis].dot(velocity) + row.rate::<BOTH>(&first.spin, &second.spin))
        };
        let (along, across) = (wanted(0), wanted(1));
        let squared = along * along + across * across;
        let scale = if squared > limit * limit { limit * inverse_sqrt(squared) } else { 1.0 };
        let mut linear = self.normal * added;
        for (axis, impulse) in [(0, along * scale), (1, across * scale)] {
            let row = &mut self.slides[axis];
            let change = impulse - row.impulse;
            row.impulse = impulse;
            row.turn::<BOTH>(first, second, change);
            linear += self.tangents[axis] * change;
        }
        push::<BOTH>(first, second, linear);

        let (row, limit) = (&mut self.twist, limit * self.twist_radius);
        let impulse =
            lesser(greater(row.impulse - row.mass * row.rate::<BOTH>(&first.spin, &second.spin), -limit), limit);
        row.turn::<BOTH>(first, second, impulse - row.impulse);
        row.impulse = impulse;
    }

    fn bounce(&mut self, first: &mut Motion, second: &mut Motion) {
        if self.restitution == 0.0 || self.load == 0.0 {
            return;
        }
        // Several rounds, or a box that lands flat would leave spinning.
        let mut given = [0.0; 4];
        for _ in 0..self.count {
            for (Support { row, approach, .. }, given) in self.supports.iter().zip(&mut given).take(self.count) {
                if *approach < -BOUNCE_SPEED {
                    let speed = self.normal.dot(first.velocity - second.velocity);
                    let speed = speed + row.rate::<true>(&first.spin, &second.spin);
                    let change = greater(-row.mass * (speed + self.restitution * approach), -*given);
                    *given += change;
                    row.turn::<true>(first, second, change);
                    push::<true>(first, second, self.normal * change);
                }
            }
        }
    }

    fn store(&self, manifold: &mut Manifold) {
        for (point, support) in manifold.points.iter_mut().zip(&self.supports) {
            point.impulse = support.row.impulse;
            manifold.speed = greater(-support.approach, manifold.speed);
        }
        (manifold.drag, manifold.twist, manifold.has_pushed) = (self.drag(), self.twist.impulse, self.load > 0.0);
    }
}

impl Solver {
    pub fn reserve(&mut self, bodies: usize, manifolds: usize) {
        self.clear();
        self.motions.reserve(bodies + 1);
        self.inertias.reserve(bodies + 1);
        self.constraints.reserve(manifolds.saturating_sub(self.constraints.len()));
    }

    fn clear(&mut self) {
        self.motions.clear();
        self.inertias.clear();
    }

    #[inline(always)]
    fn each(&mut self, mut visit: impl FnMut(&mut Constraint, &mut Motion, &mut Motion, bool)) {
        for constraint in &mut self.constraints[..self.used] {
            if let Ok([first, second]) = self.motions.get_disjoint_mut(constraint.slots) {
                visit(constraint, first, second, constraint.slots[1] != 0);
            }
        }
    }

    #[inline(never)]
    fn pass(&mut self, spring: &Spring) {
        self.each(|constraint, first, second, both| {
            if both {
                constraint.solve::<true>(first, second, spring)
            } else {
                constraint.solve::<false>(first, second, spring)
            }
        });
    }

    fn run(&mut self, substep: f32) {
        let turn = TAU * STIFFNESS;
        let (inverse_substep, resistance) = (1.0 / substep, 2.0 * DAMPING + turn);
        let pushing = Spring {
            inverse_substep,
            rate: turn / resistance * inverse_substep,
            give: 1.0 / (1.0 + turn * resistance),
            rubs: false,
        };
        let relaxing = Spring { inverse_substep, rate: 0.0, give: 0.0, rubs: true };
        for _ in 0..SUBSTEPS {
            for motion in &mut self.motions[1..] {
                motion.velocity = (motion.velocity + motion.fall) * motion.keeps[0];
                motion.spin *= motion.keeps[1];
            }
            self.each(|constraint, first, second, both| {
                if both { constraint.repeat::<true>(first, second) } else { constraint.repeat::<false>(first, second) }
            });
            self.pass(&pushing);
            for motion in &mut self.motions[1..] {
                motion.shift += motion.velocity * substep;
                motion.turn += motion.spin * substep;
            }
            self.pass(&relaxing);
        }
        self.each(|constraint, first, second, _| constraint.bounce(first, second));
    }
}

impl Space {
    pub(super) fn solve(&mut self, gravity: Vec3, delta: f32) {
        let (solver, substep) = (&mut self.solver, delta / SUBSTEPS as f32);
        solver.clear();
        if !self.active.iter().any(|&id| self.bodies[id].kind == Kind::Dynamic) {
            return;
        }
        solver.motions.push(Motion::default());
        solver.inertias.push(Mat3::ZERO);
        for body in self.active.iter().map(|&id| &self.bodies[id]) {
            let mut motion = Motion { velocity: body.velocity, spin: body.spin, keeps: [1.0; 2], ..Motion::default() };
            let mut inertia = Mat3::ZERO;
            if body.kind == Kind::Dynamic {
                let settings = &body.settings;
                motion.inverse_mass = body.inverse_mass;
                motion.fall = gravity * (settings.gravity_scale * substep);
                let dampings = [settings.linear_damping, settings.angular_damping];
                motion.keeps = dampings.map(|damping| 1.0 / (1.0 + greater(damping, 0.0) * substep));
                inertia = body.world_inverse_inertia();
            }
            solver.motions.push(motion);
            solver.inertias.push(inertia);
        }
        solver.used = self.manifolds.len();
        if solver.constraints.len() < solver.used {
            solver.constraints.resize(solver.used, Constraint::default());
        }
        for (constraint, manifold) in solver.constraints.iter_mut().zip(&self.manifolds) {
            let bodies = [&self.bodies[manifold.bodies[0]], &self.bodies[manifold.bodies[1]]];
            constraint.prepare(manifold, bodies, &solver.motions, &solver.inertias);
        }
        solver.run(substep);

        for (constraint, manifold) in solver.constraints.iter().zip(&mut self.manifolds) {
            constraint.store(manifold);
            for (id, slot) in manifold.bodies.into_iter().zip(constraint.slots) {
                let body = &self.bodies[id];
                if let Some(Convex::Capsule(capsule)) = body.form.convex() {
                    let spin = &mut solver.motions[slot].spin;
                    let loss = ROLLING * capsule.radius * constraint.load * body.inverse_inertia.min_element();
                    *spin *= greater(1.0 - loss / (length(*spin) + 1e-9), 0.0);
                }
            }
        }
    }
}
