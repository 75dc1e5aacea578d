//! How the game answers an event: a sound, and perhaps sparks and a jolt of the pad and the camera.

use alloc::vec::Vec;
use core::f32::consts::PI;

use dc_engine::asset::{Asset, Sound};
use dc_engine::prelude::*;

use crate::assets::sounds;
use crate::camera;

#[derive(Clone, Copy, PartialEq)]
pub enum Cue {
    Step,
    Swing,
    Dash,
    Clang,
    Parry,
    Hurt,
    Defeat,
    Charge,
    Shot,
    Blast,
    Shatter,
    Squeak,
    Spikes,
    Gate,
    Coin,
    Heal,
    Fanfare,
    Tick,
    Choose,
}

#[derive(Clone, Copy)]
struct Sparks {
    count: u32,
    color: Color,
    size: f32,
    speed: f32,
}

const fn sparks(count: u32, [red, green, blue]: [u8; 3], size: f32, speed: f32) -> Option<Sparks> {
    Some(Sparks { count, color: Color::rgb(red, green, blue), size, speed })
}

/// Each cue's sound, sparks, and jolt from 0 to 1.
const RECIPES: [(Cue, Asset<Sound>, Option<Sparks>, f32); 19] = [
    (Cue::Step, sounds::STEP_OGG, None, 0.0),
    (Cue::Swing, sounds::SWING_OGG, None, 0.0),
    (Cue::Dash, sounds::DASH_OGG, sparks(8, [90, 130, 200], 0.7, 2.0), 0.0),
    (Cue::Clang, sounds::CLANG_OGG, sparks(12, [255, 200, 80], 0.3, 8.0), 0.3),
    (Cue::Parry, sounds::PARRY_OGG, sparks(8, [80, 200, 255], 0.3, 7.0), 0.2),
    (Cue::Hurt, sounds::HURT_OGG, sparks(12, [255, 40, 60], 0.4, 5.0), 0.7),
    (Cue::Defeat, sounds::DEFEAT_OGG, sparks(20, [255, 40, 60], 0.5, 6.0), 1.0),
    (Cue::Charge, sounds::CHARGE_OGG, None, 0.0),
    (Cue::Shot, sounds::SHOT_OGG, sparks(3, [255, 60, 90], 0.6, 2.0), 0.0),
    (Cue::Blast, sounds::BLAST_OGG, sparks(26, [255, 110, 20], 1.3, 8.0), 0.8),
    (Cue::Shatter, sounds::SHATTER_OGG, sparks(12, [220, 130, 70], 0.35, 5.0), 0.0),
    (Cue::Squeak, sounds::SQUEAK_OGG, sparks(12, [170, 80, 255], 0.5, 4.0), 0.0),
    (Cue::Spikes, sounds::SPIKES_OGG, None, 0.0),
    (Cue::Gate, sounds::GATE_OGG, None, 0.4),
    (Cue::Coin, sounds::COIN_OGG, sparks(5, [255, 210, 60], 0.25, 3.0), 0.0),
    (Cue::Heal, sounds::HEAL_OGG, sparks(12, [255, 110, 150], 0.35, 3.0), 0.0),
    (Cue::Fanfare, sounds::FANFARE_OGG, sparks(50, [255, 190, 60], 0.4, 9.0), 0.5),
    (Cue::Tick, sounds::TICK_OGG, None, 0.0),
    (Cue::Choose, sounds::CHOOSE_OGG, None, 0.0),
];

struct Loaded {
    cue: Cue,
    sound: Handle<Sound>,
    sparks: Option<(Effect, u32)>,
    jolt: f32,
}

/// It is a component of an entity that outlives the scenes, so that any behaviour can reach it.
struct Cues(Vec<Loaded>);

pub fn load(engine: &mut Engine) -> Result<(), Error> {
    let cues = RECIPES.iter().map(|&(cue, sound, sparks, jolt)| Loaded {
        cue,
        sound: engine.cache.request(sound),
        sparks: sparks.map(|sparks| (effect(sparks), sparks.count)),
        jolt,
    });
    let cues = Cues(cues.collect());
    // A sound's first playing would otherwise upload it, in the middle of a fight.
    cues.0.iter().try_for_each(|loaded| engine.audio.preload(&loaded.sound))?;
    engine.world.spawn((cues, Persistent));
    Ok(())
}

fn effect(Sparks { color, size, speed, .. }: Sparks) -> Effect {
    Effect::new(
        ParticleStyle::default()
            .with_life([0.25, 0.6])
            .with_speed([speed * 0.3, speed])
            .with_spread(PI)
            .with_drag(3.0)
            .with_size([size, size * 0.3])
            .with_colors([Color::WHITE, color, color, Color::BLACK])
            .with_additive(true),
    )
}

/// Plays a cue somewhere in the room.
pub fn play_at(engine: &mut Engine, cue: Cue, position: Vec3) {
    perform(engine, cue, Some(position));
}

/// Plays a cue that has no place, such as a menu's.
pub fn play(engine: &mut Engine, cue: Cue) {
    perform(engine, cue, None);
}

fn perform(engine: &mut Engine, cue: Cue, position: Option<Vec3>) {
    let mut loaded = engine.world.query_mut::<&Cues>().into_iter().flat_map(|cues| &cues.0);
    let Some(loaded) = loaded.find(|loaded| loaded.cue == cue) else { return };
    let mut options = Play::new();
    if let Some(position) = position {
        // The camera does the hearing, and it is a long way up.
        options = options.at(position).with_range(16.0, 34.0);
        if let Some((effect, count)) = &loaded.sparks {
            engine.particles.burst(effect, position, *count);
        }
    }
    engine.audio.play_with(&loaded.sound, options);
    let jolt = loaded.jolt;
    if jolt > 0.0 {
        engine.input.rumble(jolt, jolt * 0.4);
        camera::shake(&mut engine.world, jolt);
    }
}
