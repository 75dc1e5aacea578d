//! The keeper of the Ember. The turrets hold up its shield; after they fall, it can raise it only for a while.

use core::f32::consts::{PI, TAU};

use dc_engine::prelude::*;

use super::TURRET;
use crate::cues::{self, Cue};
use crate::health::{self, Fate};
use crate::pickups::Loot;
use crate::{bolts, ground};

const RANGE: f32 = 10.0;
const TURN_SPEED: f32 = 1.5;
const BARREL_LENGTH: f32 = 1.6;
const BOLT_SPEED: f32 = 4.5;
const HITS_TO_ENRAGE: u8 = 6;
const RAGE_SECONDS: f32 = 3.5;
/// Its blasts come one after another, as all at once they would cost the PowerVR a frame.
const BLASTS: [Vec3; 3] = [Vec3::X, Vec3::NEG_X, Vec3::Y];
const STEPS_TO_A_BLAST: usize = 14;

/// A ring of bolts.
struct Volley {
    bolts: u8,
    /// The seconds until the next.
    reload: f32,
    /// How far round from this one the next is.
    twist: f32,
}

const GUARDED: Volley = Volley { bolts: 8, reload: 3.2, twist: PI / 8.0 };
const EXPOSED: Volley = Volley { bolts: 12, reload: 1.7, twist: PI / 12.0 };
const ENRAGED: Volley = Volley { bolts: 4, reload: 0.35, twist: 0.3 };

pub struct Warden {
    shield: Entity,
    loot: Loot,
    hits: u8,
    rage: f32,
    until_volley: f32,
    heading: f32,
    steps_dead: Option<usize>,
}

impl FromScene for Warden {
    fn from_scene(settings: &Settings, engine: &mut Engine) -> Result<Self, Error> {
        let (shield, loot) = (settings.entity(engine, "Shield")?, Loot::from_scene(settings, engine)?);
        Ok(Self { shield, loot, hits: 0, rage: 0.0, until_volley: 1.0, heading: 0.0, steps_dead: None })
    }
}

impl Behavior for Warden {
    fn step(&mut self, me: Entity, engine: &mut Engine) -> Result<(), Error> {
        let position = engine.world.position(me).unwrap_or_default();
        match health::fate(&mut engine.world, me) {
            Fate::Unharmed => {}
            Fate::Hurt => self.flinch(engine, position),
            Fate::Killed => self.die(engine),
        }
        if let Some(steps) = self.steps_dead {
            self.steps_dead = Some(steps + 1);
            return self.burn(me, engine, position, steps);
        }
        let delta = engine.clock.delta();
        self.rage -= delta;
        let (volley, is_shielded) = if engine.world.tagged(TURRET).next().is_some() {
            (GUARDED, true)
        } else if self.rage > 0.0 {
            (ENRAGED, true)
        } else {
            (EXPOSED, false)
        };
        health::set_shielded(&mut engine.world, me, is_shielded);
        if let Some(shield) = engine.world.get_mut::<Sprite>(self.shield) {
            shield.is_visible = is_shielded;
        }
        if let Some((_, hero)) = health::living_hero(&engine.world)
            && ground::is_within(position, hero, RANGE)
        {
            ground::turn(&mut engine.world, me, ground::offset(position, hero), TURN_SPEED * delta);
            self.until_volley -= delta;
            if self.until_volley <= 0.0 {
                self.shoot(me, engine, position, &volley);
            }
        }
        Ok(())
    }
}

impl Warden {
    fn shoot(&mut self, me: Entity, engine: &mut Engine, position: Vec3, volley: &Volley) {
        for bolt in 0..volley.bolts {
            let direction = ground::direction(self.heading + TAU * f32::from(bolt) / f32::from(volley.bolts));
            bolts::fire(engine, me, position + direction * BARREL_LENGTH, direction, BOLT_SPEED);
        }
        cues::play_at(engine, Cue::Shot, position);
        self.heading += volley.twist;
        self.until_volley = volley.reload;
    }

    fn flinch(&mut self, engine: &mut Engine, position: Vec3) {
        cues::play_at(engine, Cue::Clang, position);
        self.hits += 1;
        if self.hits == HITS_TO_ENRAGE {
            (self.hits, self.rage, self.until_volley) = (0, RAGE_SECONDS, 0.8);
            cues::play_at(engine, Cue::Charge, position);
        }
    }

    fn die(&mut self, engine: &mut Engine) {
        println!("warden destroyed");
        bolts::clear(engine);
        engine.audio.stop_music();
        self.steps_dead = Some(0);
    }

    fn burn(&self, me: Entity, engine: &mut Engine, position: Vec3, steps: usize) -> Result<(), Error> {
        if steps.is_multiple_of(STEPS_TO_A_BLAST) {
            match BLASTS.get(steps / STEPS_TO_A_BLAST) {
                Some(&side) => cues::play_at(engine, Cue::Blast, position + side),
                None => return self.loot.replace(engine, me, Cue::Blast),
            }
        }
        Ok(())
    }
}
