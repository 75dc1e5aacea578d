//! Ready-made walking and jumping.

use super::{Character, Player};
use crate::input::{Action, Direction};
use crate::math::{self, Vec3, vec3};
use crate::module::{Module, Order};
use crate::{Engine, Error, Transform};

/// How fast a player turns, in radians a second, at a `look_sensitivity` of one.
const TURN_RATE: f32 = 14.0;

static MODULE: Module = Module { step: Some(steer), ..Module::new(Order::Scene) };

impl Engine {
    /// Adds physics, and has the first pad steer each [`Character`] that is a [`Player`].
    ///
    /// [`Direction::MOVE`] walks, with up as away from the camera, and [`Action::JUMP`] jumps.
    #[must_use]
    pub fn with_player_controls(mut self) -> Self {
        self.add_module(&MODULE);
        self.with_physics()
    }
}

fn steer(engine: &mut Engine) -> Result<(), Error> {
    let (stick, jumps) = (engine.input.direction(Direction::MOVE), engine.input.pressed(Action::JUMP));
    let mut heading = Vec3::ZERO;
    if stick != math::Vec2::ZERO {
        // The camera's right stays level when it looks straight down, which its forward does not.
        let camera = engine.renderer.active_camera(&engine.world).and_then(|camera| engine.world.placement(camera));
        let right = camera.map_or(Vec3::X, |camera| math::normalize(camera.matrix3.x_axis.with_y(0.0)));
        heading = right * stick.x + vec3(right.z, 0.0, -right.x) * stick.y;
    }
    let most_turn = TURN_RATE * engine.clock.delta();
    for (player, character, transform) in engine.world.query_mut::<(&Player, &mut Character, &mut Transform)>() {
        character.walk(heading * player.movement_speed);
        if jumps {
            character.jump(player.jump_force);
        }
        let forward = transform.forward();
        let (angle, limit) =
            (math::atan2(forward.cross(heading).y, forward.dot(heading)), most_turn * player.look_sensitivity);
        if angle.abs() > 0.005 && limit > 0.0 {
            transform.rotate(Vec3::Y, angle.max(-limit).min(limit));
        }
    }
    Ok(())
}
