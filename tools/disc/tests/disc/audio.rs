//! Audio tracks from WAV files.

use std::f64::consts::TAU;
use std::path::PathBuf;

use dc_disc::{Image, Layout, Rule, Track, TrackKind};
use hound::{SampleFormat, WavSpec, WavWriter};

use crate::support::*;

const CD: WavSpec = WavSpec { channels: 2, sample_rate: 44_100, bits_per_sample: 16, sample_format: SampleFormat::Int };

/// `samples` are from -1 to 1.
fn wav(shop: &Workshop, name: &str, spec: WavSpec, samples: impl Iterator<Item = f64>) -> PathBuf {
    let mut writer = WavWriter::create(shop.path(name), spec).unwrap();
    for sample in samples {
        match spec.sample_format {
            SampleFormat::Float => writer.write_sample(sample as f32),
            SampleFormat::Int => {
                writer.write_sample((sample * 2_f64.powi((spec.bits_per_sample - 1).into())).round() as i32)
            }
        }
        .unwrap();
    }
    writer.finalize().unwrap();
    shop.path(name)
}

fn samples(bytes: &[u8]) -> impl Iterator<Item = f64> {
    bytes.as_chunks().0.iter().map(|&pair| f64::from(i16::from_le_bytes(pair)) / 32768.0)
}

fn songs(image: &Image) -> impl Iterator<Item = (&Track, Vec<u8>)> {
    let tracks = image.tracks().iter().filter(|track| track.kind == TrackKind::Audio);
    tracks
        .map(|track| (track, (track.start..track.end()).flat_map(|lba| image.read_raw_sector(lba).unwrap()).collect()))
}

/// A disc with a short song and a long one, and their samples.
fn with_two_songs(shop: &Workshop, layout: Layout) -> (Image, [Vec<u8>; 2]) {
    let mut disc = shop.sample_disc(&noise(1, 9999), layout);
    let sounds = [noise(2, 4000), noise(3, 350 * 2352 + 4)];
    for (name, bytes) in ["short.wav", "long.wav"].iter().zip(&sounds) {
        disc.add_audio(wav(shop, name, CD, samples(bytes))).unwrap();
    }
    (shop.image(&disc), sounds)
}

#[test]
fn cd_quality_sound_is_stored_exactly_and_the_files_still_read() {
    for (layout, first) in [(Layout::AudioData, 1), (Layout::DataData, 2)] {
        let shop = Workshop::new();
        let (image, sounds) = with_two_songs(&shop, layout);
        let places = Vec::from_iter(songs(&image).map(|(track, _)| (track.number, track.session, track.sectors)));
        assert_eq!(places, [(first, 1, 302), (first + 1, 1, 353)]);
        for ((_, stored), mut sound) in songs(&image).zip(sounds) {
            sound.resize(stored.len(), 0);
            assert!(stored == sound);
        }
        assert!(files_of(&image) == sample_files());
        assert_eq!(broken_rules(&image), [Rule::LicenceAbsent]);
    }
}

#[test]
fn cdirip_extracts_the_songs() {
    let Some(cdirip) = outside("DC_CDIRIP", "cdirip") else { return };
    for layout in LAYOUTS {
        let shop = Workshop::new();
        let (image, sounds) = with_two_songs(&shop, layout);
        let said = String::from_utf8(shop.run(&cdirip, &["game.cdi", ".", "-iso", "-raw", "-full"])).unwrap();
        for track in image.tracks() {
            assert!(said.contains(&format!("Size: {:<6}  LBA: {:<6}", track.sectors, track.start)), "{said}");
        }
        for ((track, _), sound) in songs(&image).zip(sounds) {
            assert!(shop.get(&format!("taudio{:02}.raw", track.number)).starts_with(&sound));
        }
    }
}

#[test]
fn other_formats_keep_their_pitch_and_phase_and_lose_what_would_alias() {
    let (int, float) = (SampleFormat::Int, SampleFormat::Float);
    for (channels, sample_rate, bits_per_sample, sample_format, hertz, tolerance) in [
        (1, 22_050, 8, int, 1000.0, 0.01),
        (2, 48_000, 24, int, 15_000.0, 0.0002),
        (2, 32_000, 32, int, 5000.0, 0.0002),
        (1, 44_100, 32, float, 440.0, 0.0001),
        (2, 96_000, 32, float, 30_000.0, 0.0002),
    ] {
        let shop = Workshop::new();
        let spec = WavSpec { channels, sample_rate, bits_per_sample, sample_format };
        // The right channel is the left one upside down.
        let tone = |index: u32, channels: u32, rate: u32| {
            (TAU * hertz * f64::from(index / channels) / f64::from(rate)).sin()
                * [0.5, -0.5][(index % channels) as usize]
        };
        let channels = u32::from(channels);
        let source = (0..sample_rate / 10 * channels).map(|index| tone(index, channels, sample_rate));
        let mut disc = shop.disc(&[9, 0], Layout::AudioData);
        disc.add_audio(wav(&shop, "tone.wav", spec, source)).unwrap();
        let image = shop.image(&disc);
        let (_, stored) = songs(&image).next().unwrap();
        for (index, sample) in (0..8500).zip(samples(&stored)).skip(300) {
            let expected = if hertz > 22_050.0 { 0.0 } else { tone(index * channels / 2, channels, 44_100) };
            assert!((sample - expected).abs() < tolerance, "{spec:?}: {sample} for {expected} at {index}");
        }
    }
}

#[test]
fn unusable_sound_is_refused_by_name() {
    let shop = Workshop::new();
    let mut disc = shop.disc(&[9, 0], Layout::AudioData);
    let silence = |name, spec, count| wav(&shop, name, spec, std::iter::repeat_n(0.0, count));
    let good = silence("good.wav", CD, 1000);
    for (path, cause) in [
        (shop.put("song.mp3", noise(1, 500)), "ffmpeg"),
        (shop.put("cut.wav", &shop.get("good.wav")[..500]), "shorter than its header"),
        (silence("empty.wav", CD, 0), "no sound"),
        (silence("six.wav", WavSpec { channels: 6, ..CD }, 6), "6 channels"),
        (silence("slow.wav", WavSpec { sample_rate: 1, ..CD }, 2), "1 Hz"),
        (shop.path("absent.wav"), "cannot read"),
    ] {
        assert_refused(disc.add_audio(&path), &[&path.display().to_string(), cause]);
    }
    (0..97).for_each(|_| disc.add_audio(&good).unwrap());
    assert_refused(disc.add_audio(&good), &["limit is 97"]);
    assert_refused(disc.write_cdi(&good), &["one of the audio tracks"]);
}

#[test]
fn a_damaged_header_never_panics() {
    let shop = Workshop::new();
    let plain = shop.disc(&[9, 0], Layout::AudioData);
    wav(&shop, "good.wav", CD, samples(&noise(1, 400)));
    let mut rng = fastrand::Rng::with_seed(4);
    let mut refusals = 0;
    for round in 0..1500 {
        let mut bytes = shop.get("good.wav");
        (0..2).for_each(|_| bytes[rng.usize(16..44)] = [0, 1, 8, 32, 0xFF, rng.u8(..)][rng.usize(..6)]);
        let mut disc = plain.clone();
        let added = disc.add_audio(shop.put("bad.wav", bytes));
        let outcome =
            added.and_then(|()| if round % 20 == 0 { disc.write_cdi(shop.path("x.cdi")).map(drop) } else { Ok(()) });
        refusals += usize::from(outcome.is_err());
    }
    assert!((500..1500).contains(&refusals), "{refusals}");
}
