use alloc::vec::Vec;

use dc_aica::{Aica, Effect, Encoding, Error, Header, Pitch, Settings};
use dc_boot::testing::{act, skip};
use dc_hal::time::{Duration, Instant};
use dc_hal::{Peripherals, cd_audio, dma::Buffer};

use crate::{ENCODINGS, format, heard, listen, load_tone, pause, sine};

fn stereo_file(frames: u32) -> Buffer {
    let header = Header::effect(format(Encoding::Pcm16, 2), frames);
    let [left, right] = [100.0, 50.0].map(|period| sine(Encoding::Pcm16, period, frames));
    Buffer::from_slice(&header.write(&[&left, &right]).unwrap()).unwrap()
}

#[dc_boot::test]
fn every_encoding_loops_in_tune_and_stops_without_a_click(console: Peripherals) {
    let mut aica = Aica::new(console.sound).unwrap();
    for encoding in ENCODINGS {
        let tone = load_tone(&mut aica, encoding);
        let voice = aica.play(&tone, Settings::default()).unwrap();
        let playing = listen(150);
        playing.assert_periods([100; 2]);
        playing.assert_gains([1.0; 2]);
        aica.stop(voice).unwrap();
        pause(30);
        [playing, heard()].iter().for_each(|heard| heard.assert_no_click(100));
        assert_eq!((aica.is_playing(voice), listen(5).peaks), (Ok(false), [0; 2]));
    }
}

#[dc_boot::test]
fn volume_pan_pitch_and_pause_change_while_a_voice_plays(console: Peripherals) {
    let mut aica = Aica::new(console.sound).unwrap();
    let tone = load_tone(&mut aica, Encoding::Pcm16);
    let voice = aica.play(&tone, Settings::default()).unwrap();
    for (volume, pan, gains) in [(0.3, 0.0, [0.3, 0.3]), (1.0, -1.0, [1.0, 0.0]), (0.5, 0.5, [0.25, 0.5])] {
        aica.adjust(voice, |settings| (settings.volume, settings.pan) = (volume, pan)).unwrap();
        listen(10).assert_gains(gains);
    }
    aica.adjust(voice, |settings| *settings = Settings::new().with_pitch(Pitch::from_num(1.25))).unwrap();
    listen(200).assert_periods([80; 2]);
    aica.set_master_volume(0.25).unwrap();
    listen(10).assert_gains([0.25; 2]);
    aica.adjust(voice, |settings| settings.pan = 1.0).unwrap();
    aica.set_mono(true).unwrap();
    listen(10).assert_gains([0.125; 2]);
    aica.adjust(voice, |settings| settings.is_paused = true).unwrap();
    assert_eq!(listen(10).peaks, [0; 2]);
}

#[dc_boot::test]
fn a_slow_attack_rises_from_silence(console: Peripherals) {
    let mut aica = Aica::new(console.sound).unwrap();
    let tone = load_tone(&mut aica, Encoding::Pcm16);
    aica.play(&tone, Settings::new().with_attack(Duration::from_millis(200))).unwrap();
    assert!(listen(20).peaks[0] < 2000);
    listen(200).assert_gains([1.0; 2]);
}

#[dc_boot::test]
fn a_voice_ends_on_time_whatever_its_pitch_becomes(console: Peripherals) {
    let mut aica = Aica::new(console.sound).unwrap();
    let sound = aica.load(&Effect::parse(&stereo_file(8820)).unwrap()).unwrap();
    let (voice, start) = (aica.play(&sound, Settings::default()).unwrap(), Instant::now());
    pause(100);
    assert!(aica.position(voice).unwrap().unwrap().abs_diff(4410) < 100);
    aica.adjust(voice, |settings| settings.pitch *= 2).unwrap();
    while aica.is_playing(voice).unwrap() {
        pause(1);
    }
    assert!((148..=153).contains(&start.elapsed().as_millis()), "{:?}", start.elapsed());
    // The old voice's channels go to a new one, which it must not disturb.
    let next = aica.play(&sound, Settings::default()).unwrap();
    aica.stop(voice).unwrap();
    pause(50);
    assert_eq!(aica.is_playing(next), Ok(true));
}

#[dc_boot::test]
fn sixty_four_channels_play_at_once_and_no_more(console: Peripherals) {
    let mut aica = Aica::new(console.sound).unwrap();
    let tone = load_tone(&mut aica, Encoding::Adpcm);
    let quiet = Settings::new().with_volume(0.02);
    let voices: Vec<_> = (0..64).map(|_| aica.play(&tone, quiet).unwrap()).collect();
    assert_eq!(aica.play(&tone, quiet), Err(Error::NoChannel));
    pause(5);
    assert!(voices.iter().all(|&voice| aica.position(voice).unwrap().is_some_and(|frame| frame > 0)));
    aica.stop_all().unwrap();
    pause(30);
    assert_eq!(aica.free_channels(), Ok(64));
}

#[dc_boot::test]
fn memory_outlives_its_handle_until_the_voice_is_silent(console: Peripherals) {
    let mut aica = Aica::new(console.sound).unwrap();
    let tone = load_tone(&mut aica, Encoding::Pcm16);
    let voice = aica.play(&tone, Settings::default()).unwrap();
    drop(tone);
    assert_eq!(aica.memory().unwrap().used, 2208);
    aica.stop(voice).unwrap();
    assert_eq!(aica.memory().unwrap().used, 2208);
    pause(30);
    assert_eq!(aica.memory().unwrap().used, 0);
}

#[dc_boot::test]
fn full_memory_is_an_error_but_a_stopped_sound_makes_room(console: Peripherals) {
    let mut aica = Aica::new(console.sound).unwrap();
    let silence = alloc::vec![0; 131_000];
    let effect = Effect::new(Header::effect(format(Encoding::Pcm16, 2), 65_500), &[&silence, &silence]).unwrap();
    let mut sounds: Vec<_> = (0..8).map(|_| aica.load(&effect).unwrap()).collect();
    assert_eq!(aica.load(&effect).unwrap_err(), Error::OutOfMemory { wanted: 262_016, largest_free: 992 });
    aica.play(&sounds.pop().unwrap(), Settings::default()).unwrap();
    assert!(aica.load(&effect).is_err());
    aica.stop_all().unwrap();
    aica.load(&effect).unwrap();
}

#[dc_boot::test]
fn dma_uploads_while_the_processor_uses_the_chip(console: Peripherals) {
    let mut aica = Aica::new(console.sound).unwrap();
    let (tone, other) = (load_tone(&mut aica, Encoding::Pcm8), stereo_file(100));
    let upload = aica.start_load(stereo_file(30_000)).unwrap();
    aica.play(&tone, Settings::new().with_volume(0.0)).unwrap();
    assert!(!upload.is_done());
    let (error, other) = aica.start_load(other).unwrap_err();
    assert_eq!(error, Error::Busy);
    let (sound, file) = upload.wait().unwrap();
    let used = aica.memory().unwrap().used;
    drop(aica.start_load(file).unwrap());
    assert_eq!(aica.memory().unwrap().used, used);
    aica.start_load(other).unwrap().wait().unwrap();
    aica.play(&sound, Settings::default()).unwrap();
    let playing = listen(600);
    playing.assert_periods([100, 50]);
    playing.assert_no_click(50);
}

#[dc_boot::test(timeout = 30)]
fn loops_of_65534_to_65537_samples_are_seamless_or_refused(console: Peripherals) {
    let mut aica = Aica::new(console.sound).unwrap();
    for encoding in [Encoding::Pcm16, Encoding::Adpcm] {
        let samples = sine(encoding, 65_434.0 / 654.0, 65_537);
        let effect = |frames| {
            let header = Header { loop_start: Some(100), ..Header::effect(format(encoding, 1), frames) };
            Effect::new(header, &[&samples[..encoding.bytes(frames)]])
        };
        assert!((65_535..=65_537).all(|frames| effect(frames).is_err()));
        let sound = aica.load(&effect(65_534).unwrap()).unwrap();
        let voice = aica.play(&sound, Settings::default()).unwrap();
        pause(1400);
        let seam = listen(200);
        seam.assert_periods([100; 2]);
        seam.assert_no_click(100);
        aica.stop(voice).unwrap();
    }
}

#[dc_boot::test]
fn a_stalled_bus_is_an_error_that_passes(console: Peripherals) {
    let mut aica = Aica::new(console.sound).unwrap();
    let tone = load_tone(&mut aica, Encoding::Pcm16);
    let upload = aica.start_load(stereo_file(30_000)).unwrap();
    if !act("sound stall") {
        skip("needs the simulator");
    }
    assert_eq!(upload.wait().unwrap_err(), Error::TimedOut);
    assert_eq!(aica.play(&tone, Settings::default()), Err(Error::TimedOut));
    assert!(act("sound recover"));
    assert_eq!((aica.free_channels(), aica.memory().unwrap().used), (Ok(64), 2208));
    aica.play(&tone, Settings::default()).unwrap();
    listen(10).assert_gains([1.0; 2]);
}

#[dc_boot::test]
fn setting_the_level_of_cd_audio_leaves_voices_alone(console: Peripherals) {
    let mut aica = Aica::new(console.sound).unwrap();
    let tone = load_tone(&mut aica, Encoding::Pcm16);
    aica.play(&tone, Settings::default()).unwrap();
    cd_audio::set_level(7, 200).unwrap();
    listen(10).assert_gains([1.0; 2]);
}
