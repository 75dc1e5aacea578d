//! A gun on a pedestal. It turns after the hero, swells as a warning, and shoots a burst.

use dc_engine::prelude::*;

use crate::cues::{self, Cue};
use crate::health::{self, Fate};
use crate::pickups::Loot;
use crate::{bolts, ground};

const TURN_SPEED: f32 = 2.4;
const BARREL_LENGTH: f32 = 0.9;
const WARNING_SECONDS: f32 = 0.45;
const BURST_GAP_SECONDS: f32 = 0.22;
/// The angle between the bolts of one shot.
const FAN: f32 = 0.3;

pub struct Turret {
    range: f32,
    bolt_speed: f32,
    /// The seconds between bursts.
    reload: f32,
    /// Shots in a burst.
    burst: u8,
    /// Bolts in a shot.
    bolts: u8,
    loot: Loot,
    until_shot: f32,
    shots_fired: u8,
}

impl FromScene for Turret {
    fn from_scene(settings: &Settings, engine: &mut Engine) -> Result<Self, Error> {
        Ok(Self {
            range: settings.get("Range")?,
            bolt_speed: settings.get("BoltSpeed")?,
            reload: settings.get("Reload")?,
            burst: settings.get_or("Burst", 1)?,
            bolts: settings.get_or("Bolts", 1)?,
            loot: Loot::from_scene(settings, engine)?,
            until_shot: 2.0 * WARNING_SECONDS,
            shots_fired: 0,
        })
    }
}

impl Behavior for Turret {
    fn step(&mut self, me: Entity, engine: &mut Engine) -> Result<(), Error> {
        let position = engine.world.position(me).unwrap_or_default();
        match health::fate(&mut engine.world, me) {
            Fate::Unharmed => {}
            Fate::Hurt => cues::play_at(engine, Cue::Clang, position),
            Fate::Killed => {
                println!("turret destroyed");
                return self.loot.replace(engine, me, Cue::Blast);
            }
        }
        let Some((_, hero)) = health::living_hero(&engine.world) else { return Ok(()) };
        if !ground::is_within(position, hero, self.range) {
            return Ok(());
        }
        let delta = engine.clock.delta();
        let aim = ground::turn(&mut engine.world, me, ground::offset(position, hero), TURN_SPEED * delta);
        if (WARNING_SECONDS..WARNING_SECONDS + delta).contains(&self.until_shot) {
            cues::play_at(engine, Cue::Charge, position);
        }
        self.until_shot -= delta;
        if self.until_shot <= 0.0 {
            self.shoot(me, engine, position + aim * BARREL_LENGTH, ground::heading(aim));
        }
        if let Some(transform) = engine.world.transform_mut(me) {
            transform.scale = Vec3::splat(1.0 + 0.25 * (1.0 - self.until_shot / WARNING_SECONDS).max(0.0));
        }
        Ok(())
    }
}

impl Turret {
    fn shoot(&mut self, me: Entity, engine: &mut Engine, muzzle: Vec3, heading: f32) {
        for bolt in 0..self.bolts {
            let aside = (f32::from(bolt) - f32::from(self.bolts - 1) / 2.0) * FAN;
            bolts::fire(engine, me, muzzle, ground::direction(heading + aside), self.bolt_speed);
        }
        cues::play_at(engine, Cue::Shot, muzzle);
        self.shots_fired += 1;
        self.until_shot = BURST_GAP_SECONDS;
        if self.shots_fired >= self.burst {
            (self.shots_fired, self.until_shot) = (0, self.reload);
        }
    }
}
