//! Moves a character: carried by the ground, out of whatever has moved into it, along, and then up or down.

use core::mem;

use super::surroundings::{Contact, SKIN, Surroundings, TOUCH, level};
use super::touches::Touch;
use super::{Id, Kind, Space};
use crate::math::{Vec3, length, normalize, sin_cos, vec3};
use crate::physics::Character;
use crate::physics::character::Ground;
use crate::physics::geometry::{Capsule, Convex, Impact, best, greater, lesser};

/// A motion is turned aside at most this often.
const MOST_SLIDES: usize = 4;
/// The square of a distance that is not worth moving.
const NEGLIGIBLE: f32 = 1e-10;
const TERMINAL_SPEED: f32 = 55.0;
/// The rate at which a launch fades on the ground, as a share in a second.
const KNOCK_FADE: f32 = 8.0;
/// By this much a step may exceed the limit, so that one of exactly that height is climbed.
const STEP_TOLERANCE: f32 = 0.005;

#[derive(Clone, Copy, PartialEq)]
enum Gait {
    /// Keeps its horizontal speed on slopes, and treats steep ones as upright.
    Walking,
    /// Stops on what it can stand on.
    Falling,
    Free,
}

struct Mover<'a> {
    around: &'a mut Surroundings,
    capsule: Capsule,
    step_height: f32,
    /// The least upward part of a normal that it can stand on.
    footing: f32,
    /// The way that it is going.
    heading: Vec3,
    /// What it has run into.
    blows: heapless::Vec<(Id, Impact), 12>,
}

impl Mover<'_> {
    fn foot(&self) -> f32 {
        self.capsule.center.y - self.capsule.half_axis.y - self.capsule.radius - SKIN
    }

    /// Goes straight until it meets something.
    fn advance(&mut self, travel: Vec3, except: Option<Id>) -> Option<(Id, Impact)> {
        let hit = self.around.cast(self.capsule, travel, except);
        self.capsule.center += travel * hit.map_or(1.0, |(_, impact)| impact.time);
        hit
    }

    /// Goes as far as it can, turning aside along what it meets.
    fn slide(&mut self, wanted: Vec3, gait: Gait, except: Option<Id>) {
        let mut travel = wanted;
        let mut last_wall: Option<Vec3> = None;
        for _ in 0..MOST_SLIDES {
            if travel.length_squared() < NEGLIGIBLE {
                return;
            }
            let Some((body, impact)) = self.advance(travel, except) else { return };
            self.blows.push((body, impact)).ok();
            travel *= 1.0 - impact.time;
            let mut normal = impact.normal;
            if normal.y >= self.footing && gait != Gait::Free {
                if gait == Gait::Falling {
                    return;
                }
                travel.y = -level(normal).dot(travel) / normal.y;
                continue;
            }
            if gait == Gait::Walking {
                // Only a slope that it was climbing lets it meet a level ceiling, and then it is stuck.
                if level(normal).length_squared() < 1e-4 {
                    return;
                }
                (normal, travel.y) = (normalize(level(normal)), 0.0);
            }
            travel -= normal * lesser(normal.dot(travel), 0.0);
            if let Some(wall) = last_wall.filter(|wall| wall.dot(travel) < -1e-6) {
                let crease = normalize(wall.cross(normal));
                travel = crease * crease.dot(travel);
            }
            if travel.dot(wanted) <= 0.0 {
                return;
            }
            last_wall = Some(normal);
        }
    }

    /// Leaves whatever has come too near, without being forced through anything else.
    fn make_room(&mut self) {
        for _ in 0..MOST_SLIDES {
            self.around.feel(self.capsule);
            let contacts = &self.around.contacts;
            let Some(&Contact { gap, .. }) = contacts.get(best(contacts, |contact| -contact.gap.distance)) else {
                return;
            };
            if gap.distance > SKIN * 0.5 {
                return;
            }
            // Straight up from ground, or a lift with a slope would shed it.
            let way = if gap.normal.y >= self.footing { Vec3::Y / gap.normal.y } else { gap.normal };
            self.slide(way * (SKIN - gap.distance), Gait::Free, None);
        }
    }

    fn flattest(&self) -> Option<Contact> {
        let contacts = &self.around.contacts;
        contacts.get(best(contacts, |contact| contact.gap.normal.y)).copied()
    }

    /// What it stands on where it is now.
    fn ground(&mut self) -> Option<Contact> {
        self.around.feel(self.capsule);
        let (contacts, flattest) = (&self.around.contacts, self.flattest()?);
        if flattest.gap.normal.y >= self.footing {
            return Some(flattest);
        }
        let can_stand = |normal: Option<Vec3>| normal.is_some_and(|normal| normal.y >= self.footing);
        let foot = vec3(self.capsule.center.x, self.foot(), self.capsule.center.z);
        let is_supported = |Contact { gap, .. }: &&Contact| {
            let is_wedged = contacts.iter().any(|other| can_stand(Some(normalize(other.gap.normal + gap.normal))));
            // The round end meets the edge of a stair steeply. It does not hang from the edge of a cliff.
            let is_on_stair = || {
                gap.point.y - foot.y <= self.step_height + STEP_TOLERANCE
                    && can_stand(self.around.surface_beyond(gap))
                    && (self.heading.dot(gap.normal) < 0.0
                        || can_stand(self.around.surface_below(foot + Vec3::Y * SKIN, self.step_height + TOUCH)))
            };
            gap.normal.y > 0.01 && (is_wedged || is_on_stair())
        };
        contacts.iter().find(is_supported).copied()
    }

    /// Goes down to the ground, if there is any within `depth`.
    fn descend(&mut self, depth: f32) -> Option<Contact> {
        let start = self.capsule;
        let ground = self.advance(Vec3::NEG_Y * depth, None).and_then(|_| self.ground());
        if ground.is_none() {
            self.capsule = start;
        }
        ground
    }

    /// Walks from some ground, following it down by at most `drop`.
    fn walk(&mut self, travel: Vec3, from: &Ground, drop: f32) -> Option<Contact> {
        let (floor, is_level) = (self.foot() + from.height, from.normal.y > 0.9999);
        let (start, earlier_blows) = (self.capsule, self.blows.len());
        self.slide(travel, Gait::Walking, None);
        // Under a ceiling that falls more gently than the ground, the only way out is along the ceiling.
        let is_ceiling = |(_, blow): &(Id, Impact)| blow.normal.y < -0.5;
        let is_stuck = self.capsule.center.distance_squared(start.center) < 1e-4 * travel.length_squared();
        if !is_level && is_stuck && self.blows[earlier_blows..].iter().any(is_ceiling) {
            self.slide(travel, Gait::Free, None);
        }
        let highest = floor + self.step_height + STEP_TOLERANCE;
        let is_step = |(_, blow): &(Id, Impact)| blow.normal.y < self.footing && blow.point.y <= highest;
        if self.blows[earlier_blows..].iter().any(is_step) {
            let (slid, blows) = (mem::replace(&mut self.capsule, start), self.blows.len());
            self.advance(Vec3::Y * greater(highest - self.foot(), 0.0), None);
            let lift = self.capsule.center.y - start.center.y;
            self.slide(travel, Gait::Walking, None);
            self.blows.truncate(blows);
            let is_further = (self.capsule.center - slid.center).dot(travel) > 0.01 * travel.length_squared();
            if is_further && let Some(ground) = self.descend(lift + drop).filter(|ground| ground.gap.point.y <= highest)
            {
                self.blows.truncate(earlier_blows);
                return Some(ground);
            }
            self.capsule = slid;
        }
        // On level ground it is most likely at the right height already.
        if is_level && let Some(ground) = self.ground().filter(|ground| ground.gap.distance < SKIN * 1.1) {
            return Some(ground);
        }
        self.descend(drop)
    }

    /// Moves through the air, and changes `rise` as ceilings require.
    fn fly(&mut self, travel: Vec3, rise: &mut f32) -> Option<Contact> {
        self.slide(level(travel), Gait::Walking, None);
        let (earlier_blows, height) = (self.blows.len(), self.capsule.center.y);
        self.slide(Vec3::Y * travel.y, Gait::Falling, None);
        if *rise > 0.0 && self.blows[earlier_blows..].iter().any(|(_, blow)| blow.normal.y < -0.5) {
            *rise = 0.0;
        }
        if *rise > 0.0 {
            return None;
        }
        // Whatever stops its fall holds it up, however steep, or it could never jump out of a crevice.
        let is_held = travel.y < -1e-3 && self.capsule.center.y - height > travel.y * 0.02;
        self.ground().or_else(|| self.flattest().filter(|_| is_held))
    }
}

impl Space {
    /// Moves a character by one step, and gives the angle by which the ground turned it. One that has no cause to
    /// move is left inactive.
    pub fn move_character(&mut self, id: Id, character: &mut Character, gravity: f32, delta: f32) -> Option<f32> {
        let body = &self.bodies[id];
        let Some(&Convex::Capsule(capsule)) = body.form.convex() else { return None };
        let floor =
            character.ground.and_then(|ground| self.bodies.get(ground.body).filter(|on| on.entity == ground.entity));
        let (mut carry, mut yaw) = (Vec3::ZERO, 0.0);
        if let Some(floor) = floor.filter(|floor| floor.is_active) {
            let foot = capsule.center - capsule.half_axis - Vec3::Y * capsule.radius;
            let (turn, arm) = (floor.spin * delta, foot - (floor.pose.center - floor.travel));
            carry = floor.travel + turn.cross(arm + turn.cross(arm) * 0.5);
            yaw = turn.y;
        }
        if character.is_grounded() {
            character.momentum = carry * (1.0 / delta);
            character.knock *=
                if character.knock.length_squared() < 0.01 { 0.0 } else { 1.0 / (1.0 + KNOCK_FADE * delta) };
        }
        let standing = character.ground.filter(|_| floor.is_some() && !character.is_taking_off);
        if mem::take(&mut character.is_taking_off) && character.is_grounded() {
            character.rise += greater(character.momentum.y, 0.0);
            carry = Vec3::ZERO;
        }

        let wish = character.walk + character.knock;
        let mut travel = wish * delta;
        if standing.is_none() {
            let before = character.rise;
            character.rise = greater(before + gravity * character.gravity_scale * delta, -TERMINAL_SPEED);
            travel += level(character.momentum) * delta + Vec3::Y * ((before + character.rise) * 0.5 * delta);
        }
        let (sin, cos) = sin_cos(lesser(greater(character.slope_limit, 0.02), 1.5));
        let step_height = greater(character.step_height, 0.0);
        // Going down a slope of the limit, or a step, it must find the ground again.
        let climb = length(level(travel)) * sin / cos;
        let drop = greater(step_height, climb) + TOUCH;

        // Sliding may take it any way across, but no further than it meant to go.
        let reach = length(level(travel)) + length(carry) + 2.0 * TOUCH;
        let mut region = body.bounds.grown(reach).swept(Vec3::Y * travel.y);
        (region.min.y, region.max.y) = (region.min.y - drop, region.max.y + step_height + climb);
        let mut is_disturbed = body.is_active || standing.is_none() || travel != Vec3::ZERO;
        self.near.clear();
        self.solids.overlapping(&region, &mut |other_id| {
            let other = &self.bodies[other_id];
            if body.collides_with(other) && other.bounds.overlaps(&region) {
                is_disturbed |= other.is_active;
                self.near.push(other_id);
            }
        });
        if !is_disturbed {
            character.velocity = Vec3::ZERO;
            return None;
        }
        let mut around = mem::take(&mut self.surroundings);
        around.clear();
        for &other in &self.near {
            self.bodies[other].form.pieces(&region, &mut |piece| around.add(other, piece));
        }

        // The table of sines is coarse, so a slope of exactly the limit needs some allowance.
        let footing = cos - 1e-3;
        let mut mover =
            Mover { around: &mut around, capsule, step_height, footing, heading: wish, blows: heapless::Vec::new() };
        mover.slide(carry, Gait::Free, standing.map(|ground| ground.body));
        if body.is_active || standing.is_none() || self.near.iter().any(|&other| self.bodies[other].is_active) {
            mover.make_room();
        }
        mover.blows.clear();
        let start = mover.capsule.center;
        let ground = match standing {
            Some(ground) => mover.walk(travel, &ground, drop),
            None => mover.fly(travel, &mut character.rise),
        };
        let (capsule, foot, blows) = (mover.capsule, mover.foot(), mover.blows);
        if ground.is_none() {
            around.feel(capsule);
        }

        let velocity = travel * (1.0 / delta);
        let touched = around.contacts.iter().map(|Contact { body, gap }| (*body, gap.point, gap.normal));
        for (other, point, normal) in touched.chain(blows.iter().map(|(body, blow)| (*body, blow.point, blow.normal))) {
            self.touches.add(Touch { bodies: [id, other], point, normal, speed: greater(-normal.dot(velocity), 0.0) });
        }
        self.surroundings = around;
        for (index, (other, blow)) in blows.iter().enumerate() {
            if blow.normal.y < footing && !blows[..index].iter().any(|(earlier, _)| earlier == other) {
                self.shove(*other, -normalize(level(blow.normal)), wish, character.push_force * delta);
            }
        }

        character.velocity = (capsule.center - start) * (1.0 / delta);
        character.ground = ground.map(|Contact { body, gap }| Ground {
            entity: self.bodies[body].entity,
            body,
            normal: gap.normal,
            height: greater(gap.point.y - foot, 0.0),
        });
        if ground.is_some() {
            (character.rise, character.time_in_air) = (0.0, 0.0);
        } else {
            character.time_in_air += delta;
        }
        self.bodies[id].set_center(capsule.center);
        self.activate(id);
        self.refit(id);
        Some(yaw)
    }

    /// Pushes a dynamic body through its centre, so that a crate slides and does not tip.
    fn shove(&mut self, id: Id, direction: Vec3, velocity: Vec3, most_impulse: f32) {
        let body = &mut self.bodies[id];
        let lag = (velocity - body.velocity).dot(direction);
        if body.kind == Kind::Dynamic && lag > 0.0 && most_impulse > 0.0 {
            body.velocity += direction * lesser(lag, most_impulse * body.inverse_mass);
            self.disturbed.push(id);
        }
    }
}
