//! A trap that shows its tips as a warning, springs, and sinks again.

use dc_engine::prelude::*;

use crate::cues::{self, Cue};
use crate::{ground, health};

const PERIOD: f32 = 2.6;
const WARNS_AT: f32 = 1.3;
const SPRINGS_AT: f32 = 1.8;
const HALF_WIDTH: f32 = 1.0;
/// How far the spikes stand below the floor.
const SUNK: f32 = -0.8;
const PEEPING: f32 = -0.55;

pub struct Spikes {
    /// How far it is through its period.
    seconds: f32,
}

impl FromScene for Spikes {
    fn from_scene(settings: &Settings, _: &mut Engine) -> Result<Self, Error> {
        Ok(Self { seconds: settings.get_or("Phase", 0.0)? })
    }
}

impl Behavior for Spikes {
    fn step(&mut self, me: Entity, engine: &mut Engine) -> Result<(), Error> {
        let was_sprung = self.seconds >= SPRINGS_AT;
        self.seconds += engine.clock.delta();
        if self.seconds >= PERIOD {
            self.seconds -= PERIOD;
        }
        let height = match self.seconds {
            ..WARNS_AT => SUNK,
            WARNS_AT..SPRINGS_AT => PEEPING,
            _ => 0.0,
        };
        let Some(transform) = engine.world.transform_mut(me) else { return Ok(()) };
        transform.translation.y += (height - transform.translation.y) * 0.4;
        let position = transform.translation;
        if self.seconds < SPRINGS_AT {
            return Ok(());
        }
        if !was_sprung {
            cues::play_at(engine, Cue::Spikes, position);
        }
        if let Some((hero, at)) = health::living_hero(&engine.world)
            && ground::offset(position, at).abs().max_element() < HALF_WIDTH
        {
            health::hurt(&mut engine.world, hero);
        }
        Ok(())
    }
}
