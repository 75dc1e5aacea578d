//! Sounds. The tests that need ffmpeg, or the wav2adpcm that `DC_WAV2ADPCM` names, say so when they skip.

use std::f64::consts::TAU;
use std::process::Command;

use dc_formats::sound::{ClipType, Cursor, Effect, Encoding, Header, adpcm};
use fastrand::Rng;
use serde_json::json;

use crate::support::{Project, corpus, fuzz};

fn wav(rate: u32, channels: u32, samples: &[i16]) -> Vec<u8> {
    let len = 2 * samples.len() as u32;
    let [riff, wave, fmt, data] = [b"RIFF", b"WAVE", b"fmt ", b"data"].map(|name| u32::from_le_bytes(*name));
    let header =
        [riff, 36 + len, wave, fmt, 16, 1 | channels << 16, rate, rate * channels * 2, (channels * 2) | 16 << 16];
    let header = header.into_iter().chain([data, len]).flat_map(u32::to_le_bytes);
    header.chain(samples.iter().flat_map(|sample| sample.to_le_bytes())).collect()
}

fn pcm(bytes: &[u8]) -> Vec<i16> {
    bytes.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).collect()
}

fn sine(period: f64, frames: usize) -> Vec<i16> {
    (0..frames).map(|at| (16_000.0 * (TAU * at as f64 / period).sin()).round() as i16).collect()
}

fn decibels(wanted: &[i16], got: &[i16]) -> f64 {
    let power = |(&a, &b): (&i16, &i16)| (f64::from(a) - f64::from(b)).powi(2);
    10.0 * (wanted.iter().zip(&[0].repeat(got.len())).map(power).sum::<f64>()
        / wanted.iter().zip(got).map(power).sum::<f64>())
    .log10()
}

fn convert(file: Vec<u8>, settings: serde_json::Value) -> Vec<u8> {
    Project::new().put("a.wav", file).set(json!({ "*.wav": settings })).result("a.dcsnd").to_vec()
}

/// Runs ffmpeg on one file, and gives the other.
fn ffmpeg(input: &[u8], arguments: &[&str], output: &str) -> Option<Vec<u8>> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("in.wav"), input).unwrap();
    let mut command = Command::new("ffmpeg");
    command.current_dir(&folder).args(["-nostdin", "-v", "error", "-i", "in.wav"]).args(arguments).arg(output);
    assert!(command.status().inspect_err(|_| eprintln!("skipped: ffmpeg is not installed")).ok()?.success());
    std::fs::read(folder.path().join(output)).ok()
}

#[test]
fn pcm_goes_there_and_back_unchanged_with_its_loop() {
    let samples: Vec<i16> = sine(77.0, 9000).into_iter().zip(sine(31.0, 9000)).flat_map(<[i16; 2]>::from).collect();
    for stream in [false, true] {
        let file = convert(wav(22_050, 2, &samples), json!({"encoding": "pcm16", "stream": stream, "loop-start": 99}));
        let back = Project::new().put("a.dcsnd", &file).export("a.dcsnd", "a.wav").unwrap();
        assert_eq!(pcm(&back[44..][..4 * 9000]), samples);
        assert_eq!(convert(back.to_vec(), json!({"encoding": "pcm16", "stream": stream})), file);
    }
}

#[test]
fn ffmpeg_decodes_adpcm_exactly_and_an_impulse_has_no_lag() {
    let mut random = Rng::with_seed(1);
    let frames = (0..2000).flat_map(|at| [if at == 101 { 200 } else { 0 }, random.i16(..)]);
    let file = convert(wav(44_100, 2, &frames.collect::<Vec<_>>()), json!({}));
    let ours: Vec<Vec<i16>> =
        Effect::parse(&file).unwrap().channels().iter().map(|side| adpcm::decode(side).collect()).collect();
    assert_eq!((0..2000).max_by_key(|&at| ours[0][at]), Some(101));
    let exported = Project::new()
        .put("a.dcsnd", &file)
        .set(json!({"*.dcsnd": {"encoding": "adpcm"}}))
        .export("a.dcsnd", "a.wav")
        .unwrap();
    assert_eq!(exported[20], 0x20);
    let Some(theirs) = ffmpeg(&exported, &["-f", "s16le"], "out.raw") else { return };
    assert_eq!(pcm(&theirs), (0..2000).flat_map(|at| [ours[0][at], ours[1][at]]).collect::<Vec<_>>());
}

#[test]
fn flac_vorbis_and_mp3_keep_their_length_their_timing_and_their_loop() {
    let samples = sine(100.0, 10_000);
    for (name, least) in [("a.flac", 90.0), ("a.ogg", 20.0), ("a.mp3", 20.0)] {
        let tags = ["-metadata", "LOOPSTART=100", "-metadata", "LOOPLENGTH=900"];
        let Some(file) = ffmpeg(&wav(44_100, 1, &samples), &tags, name) else { return };
        let project = Project::new();
        let facts = project.put(name, &file).inspect(name).unwrap();
        assert_eq!(facts["frames"], 10_000, "{name}");
        assert!(name == "a.mp3" || facts["loop"] == json!([100, 1000]), "{name}");
        assert!(decibels(&samples, &pcm(&project.export(name, "b.wav").unwrap()[44..])[..10_000]) > least, "{name}");
        fuzz::survive(&project, name, name, 20);
        let kept = if name == "a.mp3" { file.len() / 2 } else { file.len() - 200 };
        Project::new().put(name, &file[..kept]).assert_fails(name);
    }
}

#[test]
fn adpcm_is_at_least_as_good_as_wav2adpcm() {
    let Some(peer) = std::env::var_os("DC_WAV2ADPCM") else { return eprintln!("skipped: DC_WAV2ADPCM is not set") };
    for row in
        corpus::rows(&["wav", "ogg"]).iter().filter(|row| row.fact("frames").unwrap().parse::<u32>().unwrap() > 1000)
    {
        let project = Project::new();
        let name = row.path.file_name().unwrap().to_str().unwrap();
        project.put(name, std::fs::read(&row.path).unwrap()).set(json!({ name: {"mono": true} }));
        let mut samples = pcm(&project.export(name, "a.wav").unwrap()[44..]);
        samples.truncate(samples.len().min(65_534) & !7);
        let source = project.put("in.wav", wav(44_100, 1, &samples)).asset("in.wav");
        assert!(
            Command::new(&peer).args(["-n", "-t"]).arg(&source).arg(project.asset("out")).status().unwrap().success()
        );
        let ours = convert(wav(44_100, 1, &samples), json!({}));
        let [theirs, ours] =
            [&std::fs::read(project.asset("out")).unwrap(), Effect::parse(&ours).unwrap().channels()[0]]
                .map(|codes| decibels(&samples, &adpcm::decode(codes).collect::<Vec<_>>()));
        println!("{name}: {ours:.2} dB, wav2adpcm {theirs:.2} dB");
        assert!(ours >= theirs);
    }
}

#[test]
fn resampling_keeps_a_loop_seamless_and_drops_what_would_alias() {
    let settings = json!({"encoding": "pcm16", "rate": 22_050, "loop": true});
    let file = convert(wav(48_000, 1, &sine(100.0, 1000)), settings.clone());
    let effect = Effect::parse(&file).unwrap();
    let looped = pcm(effect.channels()[0])[effect.header().loop_start.unwrap() as usize..].repeat(2);
    let period = looped.len() as f64 / 20.0;
    assert!((f64::from(effect.header().format.rate) / period - 480.0).abs() < 0.05);
    // Only a pure sine obeys this, across the seam as elsewhere.
    let miss = |s: &[i16]| f64::from(s[0]) + f64::from(s[2]) - 2.0 * (TAU / period).cos() * f64::from(s[1]);
    assert!(looped.windows(3).all(|three| miss(three).abs() < 4.0));
    assert!(looped.iter().max().is_some_and(|peak| (15_900..=16_010).contains(peak)));
    let file = convert(wav(48_000, 1, &sine(4.0, 1000)), settings);
    assert!(pcm(Effect::parse(&file).unwrap().channels()[0])[64..].iter().all(|sample| sample.abs() <= 1));
}

#[test]
fn an_adpcm_stream_is_the_same_on_every_pass_of_its_loop() {
    let mut random = Rng::with_seed(2);
    for (frames, noise) in [(4100, 0), (1001, 300), (5000, 3000), (7, 0)] {
        let samples: Vec<i16> =
            sine(frames as f64 / 7.0, frames).iter().map(|s| s + random.i16(-noise..=noise)).collect();
        let file = convert(wav(44_100, 1, &samples), json!({"stream": true, "loop": true}));
        let header = Header::parse(&file).unwrap();
        let (mut cursor, mut codes) = (Cursor::new(header).unwrap(), Vec::<u8>::new());
        while codes.len() < 3 * header.channel_len() {
            let [side, _] = cursor.samples(&file, 0).unwrap();
            codes.extend(side);
            cursor.advance(side.len());
        }
        let heard: Vec<i16> = adpcm::decode(&codes).collect();
        let (start, end) = (header.loop_start.unwrap() as usize, header.frames as usize);
        assert_eq!(heard[start..end], heard[end..][..end - start]);
        let worst =
            |range: std::ops::Range<usize>| range.map(|at| heard[at].abs_diff(samples[at % frames])).max().unwrap();
        assert!(worst(end - 256..end) <= 3 * worst(start..end - 256).max(100), "the seam of {frames} frames clicks");
    }
}

#[test]
fn length_chooses_between_an_effect_a_lower_rate_and_a_stream() {
    let header = |frames, settings| Header::parse(&convert(wav(44_100, 1, &vec![0; frames]), settings)).unwrap();
    for (frames, rate, is_stream) in [(65_534, 44_100, false), (65_535, 44_099, false), (140_000, 44_100, true)] {
        let header = header(frames, json!({"encoding": "pcm8"}));
        assert_eq!((header.format.encoding, header.format.rate, header.is_stream), (Encoding::Pcm8, rate, is_stream));
    }
    let project = Project::new();
    project.put("a.wav", wav(44_100, 1, &vec![0; 65_536])).set(json!({"*.wav": {"stream": false, "rate": 44_100}}));
    project.assert_fails("`rate = 44098` or lower");
}

#[test]
fn a_clip_has_the_number_and_type_of_its_name_or_its_settings() {
    let project = Project::new();
    project.set(json!({"hello.wav": {"clip": 7, "clip-type": "speech"}}));
    for (name, clip_type, number) in [
        ("Music_12", ClipType::Music, Some(12)),
        ("au00001A", ClipType::Sound, Some(26)),
        ("hello", ClipType::Speech, Some(7)),
        ("musical", ClipType::Sound, None),
    ] {
        let file = project.put(&format!("{name}.wav"), wav(8000, 1, &[0; 9])).result(&format!("{name}.dcsnd"));
        let header = Header::parse(&file).unwrap();
        assert_eq!((header.clip_type, header.clip_number), (clip_type, number));
    }
}

#[test]
fn a_wav_that_was_written_to_a_pipe_runs_to_its_end() {
    let whole = wav(8000, 1, &sine(50.0, 500));
    let mut piped = whole.clone();
    piped[40..44].fill(0xFF);
    Project::new().put("a.wav", &piped).assert_fails("a.wav: ");
    piped[4..8].fill(0xFF);
    assert_eq!(convert(piped, json!({})), convert(whole, json!({})));
}

#[test]
fn surround_sound_is_mixed_down() {
    let file = convert(wav(8000, 6, &[8000, 0, 0, 30_000, 8000, 0].repeat(9)), json!({"encoding": "pcm16"}));
    assert_eq!(Effect::parse(&file).unwrap().channels().iter().map(|side| pcm(side)[0]).collect::<Vec<_>>(), [5657, 0]);
}

#[test]
fn bad_sounds_are_refused_with_the_cause() {
    let (project, good) = (Project::new(), wav(8000, 1, &sine(50.0, 500)));
    project.put("a.wav", &good[..500]).assert_fails("cut short");
    project.put("a.wav", wav(8000, 1, &[])).assert_fails("no samples");
    project.put("a.wav", wav(5, 1, &[0; 9])).assert_fails("5 Hz");
    project.put("a.wav", [&good[..22], &[0xFF; 2], &good[24..]].concat()).assert_fails("invalid channel count");
    project.put("a.wav", "not a sound").assert_fails("save it as WAV");
    project.put("a.wav", &good).set(json!({"*.wav": {"loop-start": 9, "loop-end": 9}})).assert_fails("its loop");
    project.set(json!({}));
    fuzz::survive(&project, "a.wav", "a.wav", 150);
}
