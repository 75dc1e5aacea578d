//! Keeps the set of pairs that touch, and reports how it changes.

use alloc::vec::Vec;

use super::{Body, Id, Kind, MARGIN, Space, members, pair};
use crate::math::{Vec3, length};
use crate::physics::{Event, Phase};

/// A pair that was found to touch in this step.
pub(super) struct Touch {
    pub bodies: [Id; 2],
    pub point: Vec3,
    /// From the second to the first.
    pub normal: Vec3,
    pub speed: f32,
}

impl Touch {
    fn pair(&self) -> u32 {
        pair(self.bodies[0], self.bodies[1])
    }
}

/// The hardest touch of each pair, in order of pair.
#[derive(Default)]
pub(super) struct Touches(pub Vec<Touch>);

impl Touches {
    #[inline(never)]
    pub fn add(&mut self, touch: Touch) {
        match self.0.binary_search_by_key(&touch.pair(), Touch::pair) {
            Ok(index) if self.0[index].speed < touch.speed => self.0[index] = touch,
            Ok(_) => {}
            Err(index) => self.0.insert(index, touch),
        }
    }
}

/// Whether a trigger and a solid body overlap now, or passed through each other in this step.
fn overlap(trigger: &Body, other: &Body) -> bool {
    let Some(zone) = trigger.form.convex() else { return false };
    if trigger.bounds.overlaps(&other.bounds) && other.form.is_within(0.0, zone) {
        return true;
    }
    // A shape that starts inside has been reported already.
    let travel = trigger.travel - other.travel;
    let start = zone.shifted(-travel);
    length(travel) > trigger.inner_radius + other.inner_radius
        && other.form.sweep(&start, travel, 1.0).is_some()
        && !other.form.is_within(0.0, &start)
}

impl Space {
    pub(super) fn touch_by_manifolds(&mut self) {
        for manifold in &self.manifolds {
            let point = manifold.deepest();
            if manifold.has_pushed || point.distance < MARGIN {
                let point = self.bodies[manifold.bodies[1]].pose.center + point.arms[1];
                self.touches.add(Touch {
                    bodies: manifold.bodies,
                    point,
                    normal: manifold.normal,
                    speed: manifold.speed,
                });
            }
        }
    }

    pub(super) fn touch_triggers(&mut self) {
        for &id in &self.active {
            let body = &self.bodies[id];
            let others = if body.is_trigger { &self.solids } else { &self.triggers };
            others.overlapping(&body.bounds.swept(-body.travel), &mut |other_id| {
                let other = &self.bodies[other_id];
                if (body.kind == Kind::Static && other.kind == Kind::Static) || !body.meets(other) {
                    return;
                }
                let bodies = if body.is_trigger { [id, other_id] } else { [other_id, id] };
                let [trigger, solid] = bodies.map(|id| &self.bodies[id]);
                if overlap(trigger, solid) {
                    let point = if solid.kind == Kind::Static { trigger.pose.center } else { solid.pose.center };
                    self.touches.add(Touch { bodies, point, normal: Vec3::ZERO, speed: 0.0 });
                }
            });
        }
    }

    /// A pair goes on touching until a step deals with one of the two and does not find it.
    pub(super) fn report_touches(&mut self) {
        let mut kept = 0;
        for index in 0..self.touching.len() {
            let pair = self.touching[index];
            let is_examined = members(pair).iter().any(|&id| self.bodies[id].is_active);
            if is_examined && self.touches.0.binary_search_by_key(&pair, Touch::pair).is_err() {
                self.end_touch(pair);
            } else {
                self.touching[kept] = pair;
                kept += 1;
            }
        }
        self.touching.truncate(kept);

        for touch in self.touches.0.drain(..) {
            if let Err(place) = self.touching.binary_search(&touch.pair()) {
                self.touching.insert(place, touch.pair());
                let [first, second] = touch.bodies.map(|id| &self.bodies[id]);
                let Touch { point, normal, speed, .. } = touch;
                let (entities, is_trigger) = ([first.entity, second.entity], first.is_trigger);
                self.events.push(Event { phase: Phase::Began, entities, is_trigger, point, normal, speed });
            }
        }
    }

    pub(super) fn end_touches_of(&mut self, id: Id) {
        while let Some(index) = self.touching.iter().position(|&pair| members(pair).contains(&id)) {
            let pair = self.touching.remove(index);
            self.end_touch(pair);
        }
    }

    /// Whatever leant on the other must look to itself again.
    fn end_touch(&mut self, pair: u32) {
        let mut ids = members(pair);
        if self.bodies[ids[1]].is_trigger {
            ids.reverse();
        }
        let [first, second] = ids.map(|id| &self.bodies[id]);
        let (entities, is_trigger) = ([first.entity, second.entity], first.is_trigger);
        let (point, normal) = (Vec3::ZERO, Vec3::ZERO);
        self.events.push(Event { phase: Phase::Ended, entities, is_trigger, point, normal, speed: 0.0 });
        if !is_trigger {
            self.disturbed
                .extend(ids.iter().filter(|&&id| matches!(self.bodies[id].kind, Kind::Dynamic | Kind::Character)));
        }
    }

    pub fn touching(&self) -> impl Iterator<Item = [&Body; 2]> {
        self.touching.iter().map(|&pair| members(pair).map(|id| &self.bodies[id]))
    }
}
