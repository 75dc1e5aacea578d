//! Something to break.

use dc_engine::prelude::*;

use crate::cues::Cue;
use crate::health::{self, Fate};
use crate::pickups::Loot;

pub struct Pot(Loot);

impl FromScene for Pot {
    fn from_scene(settings: &Settings, engine: &mut Engine) -> Result<Self, Error> {
        Loot::from_scene(settings, engine).map(Self)
    }
}

impl Behavior for Pot {
    fn step(&mut self, me: Entity, engine: &mut Engine) -> Result<(), Error> {
        match health::fate(&mut engine.world, me) {
            Fate::Killed => self.0.replace(engine, me, Cue::Shatter),
            Fate::Unharmed | Fate::Hurt => Ok(()),
        }
    }
}
