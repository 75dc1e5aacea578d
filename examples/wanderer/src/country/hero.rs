//! The hero, who walks and runs, and the camera that follows him.

use dc_engine::prelude::*;

use super::{SIGHT, facing, level, turn};
use crate::assets;

/// Held to run.
pub const RUN: Action = Action::new("run", Button::B.union(Button::RIGHT_TRIGGER));

const WALK_SPEED: f32 = 3.0;
const RUN_SPEED: f32 = 8.0;
/// In units a second, each second.
const ACCELERATION: f32 = 40.0;
const TURN_SPEED: f32 = 12.0;

/// The hero's behaviour. The stick steers him, with up as away from the camera.
#[derive(Default)]
pub struct Hero {
    /// Makes him stand still, as while he talks.
    pub is_held: bool,
    /// If set, he runs this way along X and Z, whatever the pad says.
    pub course: Option<Vec2>,
    velocity: Vec2,
}

pub fn spawn(engine: &mut Engine) -> Result<Entity, Error> {
    let prefab = engine.load_prefab(assets::prefabs::HERO_CHPREFAB)?;
    let hero = engine.spawn_prefab(&prefab, Transform::IDENTITY.with_rotation(facing(Vec2::X)))?;
    engine.add_behavior(hero, Hero::default());
    let rig = Rig::follow(hero, 6.5).with_angles(0.0, 0.2).with_offset(Vec3::Y * 1.9);
    engine.world.spawn((Camera::default().with_range(0.2, SIGHT).with_rig(rig),));
    Ok(hero)
}

impl Hero {
    fn wanted_velocity(&self, engine: &Engine) -> Vec2 {
        if self.is_held {
            return Vec2::ZERO;
        }
        if let Some(course) = self.course {
            return course * RUN_SPEED;
        }
        // The view is that of a frame, which would make the steps of a late one differ.
        let camera = engine.renderer.active_camera(&engine.world).and_then(|camera| engine.world.transform(camera));
        let (right, stick) = (camera.map_or(Vec2::X, |it| level(it.right())), engine.input.direction(Direction::MOVE));
        (right * stick.x - right.perp() * stick.y) * if engine.input.held(RUN) { RUN_SPEED } else { WALK_SPEED }
    }
}

impl Behavior for Hero {
    fn step(&mut self, me: Entity, engine: &mut Engine) -> Result<(), Error> {
        let (wanted, delta) = (self.wanted_velocity(engine), engine.clock.delta());
        let (gap, most) = (wanted - self.velocity, ACCELERATION * delta);
        let change = math::sqrt(gap.length_squared());
        self.velocity = if change <= most { wanted } else { self.velocity + gap * (most / change) };

        let parts = engine.world.query_one_mut::<(&mut Transform, &mut Character, &mut Animator)>(me);
        let Some((transform, character, animator)) = parts else { return Ok(()) };
        character.walk(vec3(self.velocity.x, 0.0, self.velocity.y));
        if wanted != Vec2::ZERO {
            turn(transform, wanted, TURN_SPEED * delta);
        }
        let (clip, pace) = match math::length(character.velocity().with_y(0.0)) {
            ..0.3 => ("idle", 1.0),
            speed @ ..4.5 => ("walk", speed / 2.4),
            speed => ("run", speed / RUN_SPEED),
        };
        animator.play(clip);
        animator.speed = pace;
        Ok(())
    }
}
