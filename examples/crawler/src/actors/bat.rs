//! It hovers until the hero comes near, weaves towards him, bites, and backs off.

use dc_engine::prelude::*;

use crate::cues::Cue;
use crate::ground;
use crate::health::{self, Fate};
use crate::pickups::Loot;

const SIGHT: f32 = 6.5;
const SPEED: f32 = 3.0;
const TURN_SPEED: f32 = 4.0;
const BITE_REACH: f32 = 0.6;
const RETREAT_SECONDS: f32 = 1.6;

pub struct Bat {
    loot: Loot,
    /// How long it has been awake.
    seconds: f32,
    retreat: f32,
}

impl FromScene for Bat {
    fn from_scene(settings: &Settings, engine: &mut Engine) -> Result<Self, Error> {
        Ok(Self { loot: Loot::from_scene(settings, engine)?, seconds: 0.0, retreat: 0.0 })
    }
}

impl Behavior for Bat {
    fn step(&mut self, me: Entity, engine: &mut Engine) -> Result<(), Error> {
        if health::fate(&mut engine.world, me) == Fate::Killed {
            return self.loot.replace(engine, me, Cue::Squeak);
        }
        let position = engine.world.position(me).unwrap_or_default();
        let Some((hero, target)) = health::living_hero(&engine.world) else { return Ok(()) };
        if !ground::is_within(position, target, SIGHT) {
            return Ok(());
        }
        let delta = engine.clock.delta();
        self.seconds += delta;
        self.retreat -= delta;
        if self.retreat <= 0.0 && ground::is_within(position, target, BITE_REACH) {
            health::hurt(&mut engine.world, hero);
            self.retreat = RETREAT_SECONDS;
        }
        let way = ground::offset(position, target) * if self.retreat > 0.0 { -1.0 } else { 1.0 };
        let weave = way.cross(Vec3::Y) * math::sin(self.seconds * 4.0) * 0.7;
        let facing = ground::turn(&mut engine.world, me, way + weave, TURN_SPEED * delta);
        engine.world.set_position(me, position + facing * SPEED * delta);
        Ok(())
    }
}
