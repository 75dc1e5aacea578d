//! Who gets a channel, with no hardware.

use alloc::vec::Vec;

use dc_formats::sound::{Encoding, Format, Header};

use super::mix::{MAX_VOICES, Mix};
use super::*;
use crate::cache::tests::Disc;
use crate::math::vec3;

const MUSIC: Play = Play::new().with_clip_type(ClipType::Music).with_looping(true);

fn file(clip_type: ClipType) -> Vec<u8> {
    let header = Header::effect(Format { encoding: Encoding::Pcm8, channels: 1, rate: 8000 }, 4);
    Header { clip_type, ..header }.write(&[&[0; 4]]).unwrap()
}

fn sound(clip_type: ClipType) -> Handle<Sound> {
    Disc::with([("a.dcsnd", file(clip_type))]).cache().load_path("a.dcsnd").unwrap()
}

fn with_channels(clip_type: ClipType, channels: u8) -> Mix {
    let mut mix = Mix::default();
    mix.rules[clip_type as usize].channels = channels;
    mix
}

/// Lets time pass, with hardware that is heard at once, and gives what has a channel.
fn pass(mix: &mut Mix, seconds: f32) -> Vec<Voice> {
    mix.advance(seconds).unwrap();
    mix.playing.iter_mut().for_each(|playing| playing.is_heard = playing.has_channel);
    mix.playing.iter().filter(|playing| playing.has_channel).map(|playing| playing.voice).collect()
}

fn volumes(mix: &Mix) -> Vec<f32> {
    mix.playing.iter().map(|playing| mix.volume(playing)).collect()
}

#[test]
fn one_more_effect_replaces_the_oldest_that_does_not_loop() {
    let (mut mix, shot) = (with_channels(ClipType::Sound, 3), sound(ClipType::Sound));
    let hum = mix.start(&shot, Play::new().with_looping(true));
    let shots = [(); 3].map(|()| mix.start(&shot, Play::new()));
    let speech = mix.start(&sound(ClipType::Speech), Play::new());
    assert_eq!(pass(&mut mix, 0.0), [hum, shots[1], shots[2], speech]);
    assert!(mix.find(shots[0]).is_none());

    mix.rules[ClipType::Sound as usize].replaces = false;
    mix.start(&shot, Play::new());
    assert_eq!((pass(&mut mix, 0.0).len(), mix.playing.len(), mix.dropped), (4, 4, 1));
}

#[test]
fn a_type_without_channels_is_silent_and_the_list_has_a_limit() {
    let (mut mix, shot) = (with_channels(ClipType::Sound, 0), sound(ClipType::Sound));
    let voices: Vec<_> = (0..=MAX_VOICES).map(|_| mix.start(&shot, Play::new())).collect();
    assert_eq!(voices[MAX_VOICES], Voice::default());
    assert_eq!((pass(&mut mix, 0.0), mix.dropped), (Vec::new(), MAX_VOICES as u32 + 1));
}

#[test]
fn music_crossfades_from_the_moment_that_the_new_tune_is_heard() {
    let (mut mix, first) = (Mix::default(), sound(ClipType::Music));
    let old = mix.start(&first, MUSIC);
    pass(&mut mix, 0.0);
    assert_eq!(mix.start(&first, MUSIC), old);
    let new = mix.start(&sound(ClipType::Music), MUSIC);
    (0..3).for_each(|_| mix.advance(1.0).unwrap());
    assert_eq!(volumes(&mix), [1.0, 0.0]);
    pass(&mut mix, 0.0);
    pass(&mut mix, 0.25);
    assert_eq!(volumes(&mix), [0.75, 0.25]);
    assert_eq!((pass(&mut mix, 0.75), volumes(&mix)), ([new].into(), [1.0].into()));
}

#[test]
fn volumes_multiply() {
    let mut mix = Mix::default();
    (mix.master_volume, mix.rules[ClipType::Speech as usize].volume) = (0.5, 0.5);
    mix.start(&sound(ClipType::Speech), Play::new().with_volume(0.5));
    mix.start(&sound(ClipType::Sound), Play::new().at(vec3(0.0, 0.0, 6.0)).with_range(2.0, 10.0));
    pass(&mut mix, 0.0);
    assert!(volumes(&mix).iter().all(|volume| (volume - 0.125).abs() < 1e-5), "{:?}", volumes(&mix));
}

#[test]
fn a_place_is_heard_on_its_own_side_and_never_louder_from_further_off() {
    let (mut random, ears) = (fastrand::Rng::with_seed(1), Mix::default().ears);
    for _ in 0..2000 {
        let position = Vec3::from([(); 3].map(|()| random.f32() * 40.0 - 20.0));
        let options = Play::new().with_range(random.f32() * 20.0, random.f32() * 40.0);
        let [(near, pan), (far, _)] = [1.0, 1.5].map(|times| options.at(position * times).heard_by(&ears));
        assert!((0.0..=1.0).contains(&near) && far <= near && pan.abs() <= 1.0 && pan * position.x >= 0.0);
    }
    assert_eq!(Play::new().with_range(0.0, 0.0).at(Vec3::ZERO).heard_by(&ears), (1.0, 0.0));
    assert_eq!(Play::new().at(Vec3::NAN).heard_by(&ears).1, 0.0);
}

#[test]
fn the_nearest_loops_have_the_channels_and_the_others_wait() {
    let (mut mix, fire) = (with_channels(ClipType::Ambient, 2), sound(ClipType::Music));
    let tune = mix.start(&fire, MUSIC);
    let torch = |x: f32| Play::new().with_looping(true).at(vec3(x, 0.0, 0.0)).with_range(1.0, 25.0);
    let torches = [0.0, 10.0, 20.0, 30.0].map(|x| mix.start(&fire, torch(x)));
    assert_eq!(pass(&mut mix, 0.0), [tune, torches[0], torches[1]]);
    mix.ears.position.x = 28.0;
    assert_eq!(pass(&mut mix, 0.0), [tune, torches[2], torches[3]]);
    mix.start(&fire, torch(100.0).with_looping(false));
    pass(&mut mix, 0.0);
    assert_eq!((mix.playing.len(), mix.dropped), (5, 0));
}

#[test]
fn pausing_the_game_holds_all_but_music_and_new_sounds() {
    let (mut mix, shot) = (Mix::default(), sound(ClipType::Sound));
    mix.start(&shot, MUSIC);
    mix.start(&shot, Play::new().with_fade_in(1.0));
    pass(&mut mix, 0.0);
    mix.start(&shot, Play::new());
    mix.follow_game(true);
    pass(&mut mix, 0.5);
    assert_eq!(mix.playing.iter().map(|it| it.is_halted()).collect::<Vec<_>>(), [false, true, false]);
    mix.follow_game(false);
    pass(&mut mix, 0.25);
    assert_eq!(volumes(&mix), [1.0, 0.25, 1.0]);
}

#[test]
fn a_sound_waits_for_its_file_but_an_effect_not_for_long() {
    let cache = Disc::with([("shot.dcsnd", file(ClipType::Sound)), ("line.dcsnd", file(ClipType::Speech))]).cache();
    let mut mix = Mix::default();
    let [_, line, _] =
        ["shot.dcsnd", "line.dcsnd", "lost.dcsnd"].map(|it| mix.start(&cache.request_path(it), Play::new()));
    assert_eq!(pass(&mut mix, 2.0), []);
    while !cache.work() {}
    assert_eq!(mix.advance(0.0).unwrap_err().subject(), "lost.dcsnd");
    assert_eq!((pass(&mut mix, 0.0), mix.dropped), ([line].into(), 1));
}

#[test]
fn without_the_module_nothing_is_kept() {
    let mut audio = Audio::default();
    let voice = audio.play_music(&sound(ClipType::Music));
    assert!(!audio.is_playing(voice) && audio.mix.borrow().playing.is_empty());
}
