//! Cameras that move themselves.

use alloc::string::String;
use core::f32::consts::{FRAC_PI_2, PI, TAU};

use super::{Camera, Renderer};
use crate::input::{Button, Direction};
use crate::math::{self, Quat, Vec2, Vec3};
use crate::physics::{Collider, Filter, Player};
use crate::world::World;
use crate::{Engine, Entity};

/// Radians a second, at a sensitivity of one.
const TURN_RATE: f32 = 2.5;
const STEEPEST: f32 = FRAC_PI_2 - 0.05;
/// A following camera takes this many times its lag to swing round.
const SWING_LAG: f32 = 4.0;
/// How far it keeps from a wall, which is enough for the usual near plane.
const CAMERA_RADIUS: f32 = 0.25;

/// Gives the distance from a point, along a direction and up to a limit, that a camera can go without meeting a wall.
/// The entity is the camera's target.
pub(super) type Clearance = fn(&Engine, Option<Entity>, Vec3, Vec3, f32) -> f32;

/// Keeps a [`Camera`] looking at a target from a distance, by setting its entity's transform in every step.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Rig {
    /// What turns it.
    pub mode: RigMode,
    /// What it looks at. While that is missing, the camera stays where it is.
    pub target: Target,
    /// From the target to the point in the middle of the picture.
    pub offset: Vec3,
    /// From that point to the camera.
    pub distance: f32,
    /// Anticlockwise from above. At 0 it looks along −Z, or when following, the way that the target faces.
    pub yaw: f32,
    /// How far it looks down.
    pub pitch: f32,
    /// Scales the player's turning of an orbit. At 0 only the game turns it.
    pub sensitivity: f32,
    /// The time in which it makes up about two thirds of a move of the target's.
    pub lag: f32,
    /// Whether, in a game with physics, it comes closer to keep scenery from hiding the target.
    pub avoids_walls: bool,
}

/// What turns a [`Rig`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RigMode {
    /// The player, with the triggers or a second stick.
    Orbit,
    /// The target, which it swings behind. A [`Player`] pulls it along instead, as if on a leash.
    Follow,
}

/// What a [`Rig`] looks at.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Target {
    /// An entity.
    Entity(Entity),
    /// An entity with this tag or else this name, whenever there is one.
    Named(String),
    /// A place in the world.
    Point(Vec3),
}

impl From<Entity> for Target {
    fn from(entity: Entity) -> Self {
        Self::Entity(entity)
    }
}

impl From<&str> for Target {
    fn from(name: &str) -> Self {
        Self::Named(name.into())
    }
}

impl From<Vec3> for Target {
    fn from(point: Vec3) -> Self {
        Self::Point(point)
    }
}

/// Where the rig in use has got to.
#[derive(Clone, Copy, Debug)]
pub(super) struct Motion {
    pub camera: Entity,
    target: Option<Entity>,
    /// Where the target was, to tell a jump by.
    goal: Vec3,
    focus: Vec3,
    heading: f32,
    reach: f32,
    /// Takes a camera that has had to come closer towards the middle of its target.
    shift: Vec3,
}

impl Rig {
    /// Circles an entity, a name or a point, 20° above it.
    pub fn orbit(target: impl Into<Target>, distance: f32) -> Self {
        Self {
            mode: RigMode::Orbit,
            target: target.into(),
            offset: Vec3::ZERO,
            distance,
            yaw: 0.0,
            pitch: 20_f32.to_radians(),
            sensitivity: 0.9,
            lag: 0.1,
            avoids_walls: true,
        }
    }

    /// Stays behind it.
    pub fn follow(target: impl Into<Target>, distance: f32) -> Self {
        Self { mode: RigMode::Follow, ..Self::orbit(target, distance) }
    }

    /// Sets [`yaw`](Self::yaw) and [`pitch`](Self::pitch).
    pub fn with_angles(self, yaw: f32, pitch: f32) -> Self {
        Self { yaw, pitch, ..self }
    }

    /// Sets [`offset`](Self::offset).
    pub fn with_offset(self, offset: Vec3) -> Self {
        Self { offset, ..self }
    }

    fn turn(&mut self, stick: Vec2, seconds: f32) {
        if self.mode == RigMode::Orbit && stick != Vec2::ZERO && self.sensitivity != 0.0 {
            let turn = stick * (self.sensitivity * TURN_RATE * seconds);
            self.yaw = wrap(self.yaw - turn.x);
            self.pitch = (self.pitch - turn.y).clamp(-STEEPEST, STEEPEST);
        }
    }

    /// The target's entity, the point to look at, and the heading that `yaw` is counted from.
    fn locate(&self, world: &World, known: Option<Entity>) -> Option<(Option<Entity>, Vec3, f32)> {
        let entity = match &self.target {
            Target::Point(point) => return Some((None, *point + self.offset, 0.0)),
            Target::Entity(entity) => *entity,
            Target::Named(name) => known
                .filter(|&known| world.contains(known) && (world.has_tag(known, name) || world.name(known) == name))
                .or_else(|| world.tagged(name).next())
                .or_else(|| world.find(name))
                .or_else(|| world.player().filter(|_| name == "Player"))?,
        };
        let placement = world.placement(entity)?;
        let back = placement.matrix3.z_axis;
        let heading = if self.mode == RigMode::Follow { math::atan2(back.x, back.z) } else { 0.0 };
        Some((Some(entity), placement.translation + self.offset, heading))
    }
}

impl Renderer {
    /// Follows [`World::shift`].
    pub(crate) fn shift(&mut self, world: &mut World, by: Vec3) {
        self.view.shift(by);
        if let Some(motion) = &mut self.motion {
            (motion.goal, motion.focus) = (motion.goal + by, motion.focus + by);
        }
        for camera in world.query_mut::<&mut Camera>() {
            if let Some(Rig { target: Target::Point(point), .. }) = &mut camera.rig {
                *point += by;
            }
        }
    }

    /// Only a game with physics calls this, so no other links the cast.
    pub(crate) fn avoid_scenery(&mut self) {
        self.clearance = Some(|engine, target, from, direction, limit| {
            let filter = target.map_or(Filter::SCENERY, |target| Filter::SCENERY.ignoring(target));
            engine.physics.sphere_cast(from, CAMERA_RADIUS, direction, limit, filter).map_or(limit, |hit| hit.distance)
        });
    }
}

/// From an entity's origin to the middle of its collider.
fn middle(world: &World, entity: Entity) -> Option<Vec3> {
    let offset = world.get::<Collider>(entity)?.offset();
    Some(world.placement(entity)?.transform_vector3(offset))
}

/// The same angle between −π and π.
fn wrap(angle: f32) -> f32 {
    angle - TAU * math::floor((angle + PI) * (1.0 / TAU))
}

/// Moves a camera on by some seconds, if it has a rig. The first move is a jump, as is one after the target has leapt.
pub(super) fn steer(engine: &mut Engine, camera: Entity, seconds: f32) {
    let Some(Camera { rig: Some(rig), .. }) = engine.world.get_mut(camera) else { return };
    let triggers = engine.input.axis(Button::LEFT_TRIGGER, Button::RIGHT_TRIGGER);
    rig.turn(engine.input.direction(Direction::SECOND_STICK) + Vec2::X * triggers, seconds);

    let before = engine.renderer.motion.filter(|motion| motion.camera == camera);
    let Some((motion, rotation)) = advance(engine, camera, before, seconds) else { return };
    let position = motion.focus + rotation * Vec3::Z * motion.reach + motion.shift;
    engine.world.set_pose(camera, position, rotation);
    if motion.focus == motion.goal && before.is_none_or(|before| before.goal.distance_squared(motion.goal) > 1.0) {
        engine.world.teleport(camera, position);
    }
    engine.renderer.motion = Some(motion);
}

fn advance(engine: &Engine, camera: Entity, before: Option<Motion>, seconds: f32) -> Option<(Motion, Quat)> {
    let component = engine.world.get::<Camera>(camera)?;
    let rig = component.rig.as_ref()?;
    let (target, goal, heading) = rig.locate(&engine.world, before.and_then(|motion| motion.target))?;
    let arrived = Motion { camera, target, goal, focus: goal, heading, reach: rig.distance, shift: Vec3::ZERO };
    let is_near = |motion: &Motion| motion.goal.distance_squared(goal) < (0.25 * rig.distance * rig.distance).max(1.0);
    let from = before.filter(is_near).unwrap_or(arrived);

    let share = |lag: f32| if lag > 0.0 { seconds / (lag + seconds) } else { 1.0 };
    let focus = from.focus + (goal - from.focus) * share(rig.lag);
    let turn = if rig.mode == RigMode::Follow
        && target.is_some_and(|target| Player::carrying(&engine.world, target).is_some())
    {
        // A player walks relative to the camera, so swinging behind would have the two chase each other round.
        let (right, moved) = (math::rotation(Vec3::Y, from.heading + rig.yaw) * Vec3::X, focus - from.focus);
        math::atan2(-moved.dot(right), rig.distance)
    } else {
        wrap(heading - from.heading) * share(rig.lag * SWING_LAG)
    };
    let heading = wrap(from.heading + turn);
    let rotation = math::rotation(Vec3::Y, heading + rig.yaw) * math::rotation(Vec3::X, -rig.pitch);
    // It ducks in front of a wall at once, and draws back gently.
    let mut reach = from.reach + (rig.distance - from.reach) * share(rig.lag * SWING_LAG);
    let mut shift = Vec3::ZERO;
    if let Some(clearance) = engine.renderer.clearance.filter(|_| rig.avoids_walls && rig.distance > 0.0) {
        // A target's origin is often at its feet, where every bump in the ground would count as a wall.
        let unaimed = target.filter(|_| rig.offset == Vec3::ZERO);
        let lift = unaimed.and_then(|target| middle(&engine.world, target)).unwrap_or(Vec3::ZERO);
        let way = rotation * Vec3::Z - lift / rig.distance;
        let stretch = math::length(way).max(f32::EPSILON);
        reach = clearance(engine, target, focus + lift, way, reach * stretch) / stretch;
        shift = lift * (1.0 - reach / rig.distance);
    }
    Some((Motion { focus, heading, reach, shift, ..arrived }, rotation))
}
