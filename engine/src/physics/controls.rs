//! Ready-made walking and jumping.

use super::{Character, Player};
use crate::input::{Action, Direction};
use crate::math::{self, Vec3, vec3};
use crate::module::{Module, Order};
use crate::render::Camera;
use crate::{Engine, Entity, Error, Transform};

/// How fast a player turns, in radians a second, at a `look_sensitivity` of one.
const TURN_RATE: f32 = 14.0;
/// The same for one who carries the camera.
const LOOK_RATE: f32 = 2.5;

static MODULE: Module = Module { step: Some(steer), ..Module::new(Order::Scene) };

impl Engine {
    /// Adds physics, and has the first pad steer each [`Character`] that is a [`Player`].
    ///
    /// [`Direction::MOVE`] walks, with up as away from the camera, and [`Action::JUMP`] jumps. Left and right turn a
    /// player who carries the camera.
    #[must_use]
    pub fn with_player_controls(mut self) -> Self {
        self.add_module(&MODULE);
        self.with_physics()
    }
}

fn steer(engine: &mut Engine) -> Result<(), Error> {
    let (stick, jumps) = (engine.input.direction(Direction::MOVE), engine.input.pressed(Action::JUMP));
    let (mut heading, mut carrier) = (Vec3::ZERO, None);
    if stick != math::Vec2::ZERO {
        let (world, camera) = (&engine.world, engine.renderer.active_camera(&engine.world));
        let fixed = camera.filter(|&camera| world.get::<Camera>(camera).is_some_and(|camera| camera.rig.is_none()));
        carrier = fixed.and_then(|camera| Player::carrying(world, camera));
        // The camera's right stays level when it looks straight down, which its forward does not.
        let camera = camera.and_then(|camera| world.placement(camera));
        let right = camera.map_or(Vec3::X, |camera| math::normalize(camera.matrix3.x_axis.with_y(0.0)));
        heading = right * stick.x + vec3(right.z, 0.0, -right.x) * stick.y;
    }
    let most_turn = TURN_RATE * engine.clock.delta();
    let players = engine.world.routine_mut::<(Entity, &Player, &mut Character, &mut Transform)>();
    for (entity, player, character, transform) in players {
        if jumps {
            character.jump(player.jump_force);
        }
        // Turning to face its way would turn the camera too, and so the way, without end.
        if carrier == Some(entity) {
            transform.rotate(Vec3::Y, -stick.x * LOOK_RATE * player.look_sensitivity * engine.clock.delta());
            character.walk(transform.forward() * (stick.y * player.movement_speed));
            continue;
        }
        character.walk(heading * player.movement_speed);
        let forward = transform.forward();
        let (angle, limit) =
            (math::atan2(forward.cross(heading).y, forward.dot(heading)), most_turn * player.look_sensitivity);
        if angle.abs() > 0.005 && limit > 0.0 {
            transform.rotate(Vec3::Y, angle.max(-limit).min(limit));
        }
    }
    Ok(())
}
