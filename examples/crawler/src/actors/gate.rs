//! The portcullis before a room's exit. It sinks into the floor once the last turret has fallen.

use dc_engine::prelude::*;

use super::TURRET;
use crate::cues::{self, Cue};

const DEPTH: f32 = 3.1;
const SPEED: f32 = 2.6;

pub struct Gate {
    is_opening: bool,
    /// What lights the open doorway.
    glow: Entity,
}

impl FromScene for Gate {
    fn from_scene(settings: &Settings, engine: &mut Engine) -> Result<Self, Error> {
        Ok(Self { is_opening: false, glow: settings.entity(engine, "Glow")? })
    }
}

impl Behavior for Gate {
    fn step(&mut self, me: Entity, engine: &mut Engine) -> Result<(), Error> {
        if !self.is_opening && engine.world.tagged(TURRET).next().is_none() {
            println!("gate opens");
            self.is_opening = true;
            cues::play(engine, Cue::Gate);
        }
        if let Some(glow) = engine.world.get_mut::<Sprite>(self.glow) {
            glow.is_visible = self.is_opening;
        }
        if self.is_opening
            && let Some(transform) = engine.world.transform_mut(me)
        {
            transform.translation.y -= SPEED * engine.clock.delta();
            if transform.translation.y < -DEPTH {
                engine.world.despawn(me);
            }
        }
        Ok(())
    }
}
