//! What is seen and heard of a video. `recipes/video.sh` makes the files, and says what is in them.

use alloc::string::ToString;
use alloc::vec::Vec;

use dc_engine::asset::Asset;
use dc_engine::boot::{allocation_count, free_heap_memory};
use dc_engine::formats::video::{Decoder, Encoder, MAX_PICTURE_LEN, Picture, planes};
use dc_engine::hal::time::Instant;
use dc_engine::manners::OnReset;
use dc_engine::math::Random;
use dc_engine::prelude::*;
use dc_engine::pvr::{Config, Television};
use dc_engine::testing::{Bencher, observe, screenshot, skip};
use dc_engine::video::{Ending, Player, Statistics};

use crate::assets::audio::TONE_WAV;
use crate::assets::video::{COUNT_DCVID as COUNT, SILENT_DCVID as SILENT};
use crate::pads::{act, frame, only_in_a_soak};

const BEEPS: [u32; 5] = [15, 30, 45, 60, 75];

/// The left and right peaks since the last call.
fn peaks() -> [u32; 2] {
    let Some(text) = observe("sound") else { skip("only the simulator can listen") };
    [1, 2].map(|at| text.split(' ').nth(at).unwrap().parse().unwrap())
}

fn frame_on_screen() -> u32 {
    let Some(row) = observe("screen row 30") else { skip("only the simulator can look") };
    (0..8).map(|bit| u32::from(row.as_bytes()[7 * (80 * bit + 40)] >= b'8') << bit).sum()
}

/// Plays it to the end, and gives the frame that was on the screen as each beep began.
fn frames_at_beeps(engine: &mut Engine, video: &mut Player, mut meddle: impl FnMut(&Engine, &Player)) -> Vec<u32> {
    let (mut frames, mut was_loud) = (Vec::new(), true);
    while video.draw(engine).unwrap().is_none() {
        meddle(engine, video);
        let is_loud = peaks()[0] > 4000;
        if is_loud && !was_loud {
            frames.push(frame_on_screen());
        }
        was_loud = is_loud;
    }
    assert_eq!(video.draw(engine), Ok(Some(Ending::Finished)));
    frames
}

#[track_caller]
fn assert_in_step(seen: &[u32], heard: &[u32]) {
    assert!(seen.len() == heard.len() && seen.iter().zip(heard).all(|(a, b)| a.abs_diff(*b) <= 1), "{seen:?}");
}

fn play_until(engine: &mut Engine, video: &mut Player, seconds: f32) {
    while video.time() < seconds {
        assert_eq!(video.draw(engine), Ok(None));
    }
}

#[dc_engine::test]
fn picture_and_sound_stay_in_step_through_a_stall(console: Peripherals) -> Result<(), Error> {
    let mut engine = Engine::new(console)?.with_audio()?;
    let mut video = Player::open(&mut engine, COUNT)?;
    act("+0..+90 disc silent");
    assert_in_step(&frames_at_beeps(&mut engine, &mut video, |_, _| ()), &BEEPS);
    let Statistics { dropped, lost, stalls, .. } = video.statistics();
    assert_eq!((dropped, lost, stalls, frame_on_screen()), (0, 0, 1, 89));
    Ok(())
}

#[dc_engine::test(machine = "region=europe cable=rgb")]
fn it_keeps_its_speed_at_50_hz(console: Peripherals) -> Result<(), Error> {
    only_in_a_soak();
    let mut engine = Engine::with_config(console, Config::new().with_television(Television::Pal))?.with_audio()?;
    let mut video = Player::open(&mut engine, COUNT)?;
    assert_in_step(&frames_at_beeps(&mut engine, &mut video, |_, _| ()), &BEEPS);
    assert_eq!((engine.gpu.mode().refresh_rate(), video.statistics()), (50, Statistics::default()));
    Ok(())
}

#[dc_engine::test]
fn an_unreadable_block_is_passed_over_in_step(console: Peripherals) -> Result<(), Error> {
    only_in_a_soak();
    let mut engine = Engine::new(console)?.with_audio()?;
    let mut video = Player::open(&mut engine, COUNT)?;
    act("disc bad any");
    let mut is_clean = false;
    // The third retry is of the block after the one that was given up.
    let seen = frames_at_beeps(&mut engine, &mut video, |engine, _| {
        if engine.cache.statistics().retries == 3 && !core::mem::replace(&mut is_clean, true) {
            act("disc clean");
        }
    });
    assert_in_step(&[seen[0], seen[seen.len() - 1]], &[15, 75]);
    assert!((20..40).contains(&video.statistics().lost), "{:?}", video.statistics());
    assert!(engine.warnings().any(|warning| warning.starts_with("video/count.dcvid: ")));
    Ok(())
}

#[dc_engine::test]
fn a_missing_file_or_disc_is_an_error_that_names_the_video(console: Peripherals) -> Result<(), Error> {
    let mut engine = Engine::new(console)?.with_audio()?;
    engine.manners.leaves_when_lid_opens = false;
    let error = engine.play_video(Asset::new("video/absent.dcvid")).unwrap_err();
    assert!(error.to_string().starts_with("video/absent.dcvid: no such file"), "{error}");
    let mut video = Player::open(&mut engine, COUNT)?;
    act("disc open");
    let error = (0..200).find_map(|_| video.draw(&mut engine).err()).unwrap();
    assert_eq!(error.subject(), "video/count.dcvid");
    Ok(())
}

#[dc_engine::test]
fn without_sound_it_keeps_real_time_and_shows_subtitles(console: Peripherals) -> Result<(), Error> {
    let mut engine = Engine::new(console)?;
    let mut video = Player::open(&mut engine, SILENT)?;
    play_until(&mut engine, &mut video, 0.1);
    let (start, allocations) = (Instant::now(), allocation_count());
    play_until(&mut engine, &mut video, 1.1);
    assert!((980..=1020).contains(&start.elapsed().as_millis()), "{:?}", start.elapsed());
    assert_eq!((allocation_count(), video.statistics()), (allocations, Statistics::default()));
    engine.gui.text([260.0, 400.0], "A subtitle");
    video.draw(&mut engine)?;
    engine.gpu.finish()?;
    screenshot("video");
    Ok(())
}

#[dc_engine::test]
fn a_skip_gives_back_the_game_as_it_was(console: Peripherals) -> Result<(), Error> {
    let mut engine = Engine::new(console)?.with_audio()?;
    let tone = engine.cache.load(TONE_WAV)?;
    engine.audio.play_with(&tone, Play::new().with_looping(true));
    let free_memory = |engine: &mut Engine| {
        // The video's sound takes a moment to fade.
        (0..5).for_each(|_| engine.draw().unwrap());
        [free_heap_memory(), engine.gpu.free_texture_memory(), engine.audio.statistics().memory_free]
    };
    // Lists keep the room that they have grown to.
    drop(Player::open(&mut engine, COUNT)?);
    let (before, steps) = (free_memory(&mut engine), engine.clock.steps());

    let mut video = Player::open(&mut engine, COUNT)?;
    play_until(&mut engine, &mut video, 0.1);
    peaks();
    let allocations = allocation_count();
    play_until(&mut engine, &mut video, 0.4);
    assert_eq!(allocation_count(), allocations);
    assert!(peaks()[0] < 100, "the game's sound is held");
    play_until(&mut engine, &mut video, 0.6);
    let [left, right] = peaks();
    assert!((15_000..22_000).contains(&left) && (7500..11_000).contains(&right), "{left}, {right}");
    act("+1..+30 A press start");
    assert_eq!((0..4).find_map(|_| video.draw(&mut engine).unwrap()), Some(Ending::Skipped));
    drop(video);

    while engine.step()? {
        assert!(engine.input.held(Button::START) && !engine.input.pressed(Button::START));
    }
    assert_eq!(engine.clock.steps(), steps + 1);
    let after = free_memory(&mut engine);
    assert!(after[0].abs_diff(before[0]) <= 96 && after[1..] == before[1..], "{before:?}, {after:?}");
    assert!(peaks()[1] > 15_000, "the game's sound goes on");
    Ok(())
}

#[dc_engine::test]
#[should_panic(expected = "left by the lid")]
fn a_reset_ends_it_and_the_lid_leaves(console: Peripherals) {
    let mut engine = Engine::new(console).unwrap();
    engine.manners.on_reset = OnReset::Report;
    act("+30..+32 A press a b x y start");
    assert_eq!(engine.play_video(COUNT), Ok(Ending::Reset));
    assert!(engine.warnings().any(|warning| warning.contains("with_audio")));
    frame(&mut engine).unwrap();
    assert!(engine.was_reset());
    engine.manners.before_leaving = Some(|_| panic!("left by the lid"));
    act("+30 disc open");
    _ = engine.play_video(SILENT);
    core::mem::forget(engine);
}

/// Noise in the longest packet, with a correction in every block and motion between pixels.
#[dc_engine::bench(timeout = 60)]
fn decode_the_costliest_picture(bencher: &mut Bencher) {
    only_in_a_soak();
    let (mut random, mut encoder, mut picture) = (Random::new(1), Encoder::default(), Picture::default());
    let mut noise = || {
        picture.words_mut().fill_with(|| random.below(u32::MAX) & 0x3F3F_3F3F);
        picture.clone()
    };
    encoder.encode(&noise(), true, 30, MAX_PICTURE_LEN);
    let previous = encoder.shown().clone();
    let (coded, _) = encoder.encode(&noise(), false, 20, MAX_PICTURE_LEN).unwrap();
    println!("{} bytes", coded.len());
    bencher.iter(|| Decoder::new(false).finish(&coded, previous.words(), picture.words_mut()));
    assert!(planes(picture.words()) == planes(encoder.shown().words()));
}
