//! What comes out of the speakers.

use alloc::string::ToString;
use alloc::vec::Vec;

use dc_engine::audio::{ClipRules, ClipType, Listener};
use dc_engine::boot::allocation_count;
use dc_engine::cache::{Budget, Stage};
use dc_engine::hal::time::Instant;
use dc_engine::prelude::*;
use dc_engine::testing::{Bencher, observe, skip};

use crate::assets::audio::{CAVE_CHSCENE, FIELD_CHSCENE, SHORT_WAV, TONE_WAV, TUNE_WAV};
use crate::assets::cache::{TILE_PNG, WALL_PNG};

/// Every sound is a sine of this height.
const PEAK: f32 = 16_000.0;
const TONE_HERTZ: f32 = 500.0;
const TUNE_HERTZ: f32 = 100.0;
const SHORT_HERTZ: f32 = 250.0;

/// The output since the last call.
#[derive(Debug)]
struct Heard {
    seconds: f32,
    gains: [f32; 2],
    waves: f32,
}

fn heard() -> Heard {
    let Some(text) = observe("sound") else { skip("only the simulator can listen") };
    let facts: Vec<f32> = text.split(' ').map(|word| word.parse::<u32>().unwrap() as f32).collect();
    Heard { seconds: facts[0] / 44_100.0, gains: [facts[1] / PEAK, facts[2] / PEAK], waves: facts[3].max(facts[4]) }
}

fn draw(engine: &mut Engine, frames: u32) {
    (0..frames).for_each(|_| engine.draw().unwrap());
}

/// What is heard once the last change has settled.
fn listen(engine: &mut Engine) -> Heard {
    draw(engine, 2);
    heard();
    draw(engine, 2);
    heard()
}

fn draw_until(engine: &mut Engine, mut condition: impl FnMut(&Engine) -> bool) {
    assert!((0..240).any(|_| engine.draw().map(|()| condition(engine)).unwrap()), "{:?}", engine.audio);
}

impl Heard {
    #[track_caller]
    fn assert(&self, hertz: f32, gains: [f32; 2]) {
        assert!((self.waves - hertz * self.seconds).abs() <= 1.5, "{self:?}");
        assert!((0..2).all(|side| (self.gains[side] - gains[side]).abs() <= 0.07), "{self:?}");
    }
}

#[dc_engine::test]
fn effects_have_volume_pitch_pan_and_a_place(console: Peripherals) -> Result<(), Error> {
    let mut engine = Engine::new(console)?.with_audio()?;
    let tone = engine.cache.load(TONE_WAV)?;
    let voice =
        engine.audio.play_with(&tone, Play::new().with_looping(true).with_volume(0.5).with_pitch(2.0).with_pan(-1.0));
    listen(&mut engine).assert(2.0 * TONE_HERTZ, [0.5, 0.0]);
    assert_eq!((tone.stage(), engine.cache.statistics().ram), (Stage::Uploaded, 0));
    engine.audio.pause();
    listen(&mut engine).assert(0.0, [0.0; 2]);
    engine.audio.resume();

    let ears = engine.world.spawn((Listener, Transform::at(vec3(10.0, 0.0, 0.0))));
    engine.audio.adjust(voice, |play| *play = Play::new().at(vec3(14.0, 0.0, 0.0)).with_range(2.0, 10.0));
    listen(&mut engine).assert(TONE_HERTZ, [0.1, 0.56]);
    engine.world.despawn(ears);
    draw(&mut engine, 1);
    assert!(engine.audio.is_playing(voice) && engine.audio.statistics().voices == 0);
    engine.audio.stop(voice);

    // More than the chip has channels for.
    let mut rules: ClipRules = engine.audio.rules(ClipType::Sound);
    rules.channels = 100;
    engine.audio.set_rules(ClipType::Sound, rules);
    draw(&mut engine, 2);
    let allocations = allocation_count();
    (0..70).for_each(|_| _ = engine.audio.play_with(&tone, Play::new().with_volume(0.01)));
    draw(&mut engine, 1);
    assert_eq!((engine.audio.statistics().voices, engine.audio.statistics().dropped), (64, 6));
    draw_until(&mut engine, |engine| engine.audio.statistics().voices == 0);
    assert_eq!(allocation_count(), allocations);
    drop(tone);
    draw(&mut engine, 1);
    assert_eq!(engine.audio.statistics().memory_used, 0);

    engine.cache.set_budget(Budget::default().with_sound(1000));
    engine.audio.play(&engine.cache.load(TONE_WAV)?);
    let error = engine.draw().and_then(|()| engine.draw()).unwrap_err();
    assert!(error.to_string().starts_with("audio/tone.dcsnd: sound memory has no room"), "{error}");
    Ok(())
}

#[dc_engine::test(timeout = 60)]
fn music_has_no_gap_during_a_load(console: Peripherals) -> Result<(), Error> {
    // Two loads outlast the ring in sound memory. Sixteen also outlast the queue in RAM, and the tune's loop.
    let loads = if crate::pads::IS_SOAK { 16 } else { 2 };
    let mut engine = Engine::new(console)?.with_audio()?;
    heard();
    let tune = engine.cache.request(TUNE_WAV);
    engine.audio.play_music(&tune);
    engine.cache.load(TILE_PNG)?;
    assert_eq!(tune.stage(), Stage::Filled, "what is waiting to be heard goes before a load");
    draw_until(&mut engine, |_| heard().gains[0] > 0.5);
    let start = Instant::now();
    for _ in 0..loads {
        engine.cache.load(WALL_PNG)?;
    }
    let meanwhile = heard();
    println!("{} KiB in {} ms", loads * 512, start.elapsed().as_millis());
    meanwhile.assert(TUNE_HERTZ, [1.0; 2]);
    assert!(meanwhile.seconds > 1.5, "{meanwhile:?}");
    draw(&mut engine, 1);
    let allocations = allocation_count();
    draw(&mut engine, if loads > 2 { 600 } else { 4 });
    assert_eq!((engine.audio.statistics().starvations, allocation_count()), (0, allocations));
    Ok(())
}

#[dc_engine::test(timeout = 20)]
fn a_scene_takes_its_loops_away_and_leaves_its_music(console: Peripherals) -> Result<(), Error> {
    let mut engine = Engine::new(console)?.with_audio()?;
    engine.world.spawn((Listener, Persistent));
    engine.load_scene(CAVE_CHSCENE)?;
    let drip = listen(&mut engine);
    assert!(drip.gains[0] > 0.9 && drip.gains[1] < 0.5, "{drip:?}");
    let tune = engine.audio.play_with(&engine.cache.load(SHORT_WAV)?, Play::new().with_looping(true));
    engine.load_scene(FIELD_CHSCENE)?;
    draw_until(&mut engine, |engine| engine.audio.statistics().voices == 1);
    // It is ADPCM without loop points, so it is heard again and again with a rest in between.
    for _ in 0..2 {
        draw_until(&mut engine, |_| heard().gains[0] == 0.0);
        draw_until(&mut engine, |_| heard().gains[0] > 0.2);
        listen(&mut engine).assert(SHORT_HERTZ, [0.25; 2]);
    }
    assert!(engine.audio.is_playing(tune));
    engine.audio.fade_out(tune, 0.05);
    draw_until(&mut engine, |engine| engine.audio.statistics().memory_used == 0);
    assert_eq!(engine.audio.statistics().starvations, 0);
    Ok(())
}

#[dc_engine::test(timeout = 60)]
fn one_tune_fades_into_another(console: Peripherals) -> Result<(), Error> {
    crate::pads::only_in_a_soak();
    let mut engine = Engine::new(console)?.with_audio()?;
    let old = engine.audio.play_music(&engine.cache.load(TONE_WAV)?);
    listen(&mut engine).assert(TONE_HERTZ, [1.0; 2]);
    engine.audio.play_music(&engine.cache.request(TUNE_WAV));
    let start = Instant::now();
    draw_until(&mut engine, |engine| {
        assert!(heard().gains[0] > 0.45);
        !engine.audio.is_playing(old)
    });
    assert!(start.elapsed().as_millis() > 1000);
    listen(&mut engine).assert(TUNE_HERTZ, [1.0; 2]);

    // Two streams and a load share the drive.
    engine.audio.play_with(&engine.cache.load(TUNE_WAV)?, Play::new().with_clip_type(ClipType::Speech));
    (0..8).try_for_each(|_| engine.cache.load(WALL_PNG).map(drop))?;
    assert_eq!((engine.audio.statistics().voices, engine.audio.statistics().starvations), (2, 0));
    Ok(())
}

#[dc_engine::bench]
fn mix_sixteen_effects_that_have_places(bencher: &mut Bencher, console: Peripherals) {
    let mut engine = Engine::new(console).unwrap().with_audio().unwrap();
    let tone = engine.cache.load(TONE_WAV).unwrap();
    (0..16u8)
        .for_each(|x| _ = engine.audio.play_with(&tone, Play::new().with_looping(true).at(vec3(x.into(), 0.0, 1.0))));
    bencher.iter(|| engine.audio.update());
}
