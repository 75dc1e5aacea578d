//! The public API of `dc-assets`, and the text that users wrote for each release.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use dc_assets::{Failure, Memory, Mode, PackSettings, Settings, Usage};
use dc_catalog::classes::{self, Output};
use dc_formats::sprites::Sheet;
use dc_formats::story::{Program, Runner};
use dc_formats::texture::{Image, PixelFormat};
use dc_formats::{font, video};

use crate::formats::{read, sample, samples, scenes, stories};

fn source(name: &str) -> PathBuf {
    samples().join("0.1/sources").join(name)
}

/// What every release has in its folder of this name.
fn of_every_release(folder: &str) -> Vec<PathBuf> {
    let folders =
        fs::read_dir(samples()).unwrap().flat_map(|release| fs::read_dir(release.unwrap().path().join(folder)));
    folders.flatten().map(|file| file.unwrap().path()).collect()
}

#[test]
fn the_first_releases_sources_mean_what_they_did() {
    let folder = tempfile::tempdir().unwrap();
    let (output, started) = (folder.path().join("out"), AtomicUsize::new(0));
    let build = || {
        let count = |progress: dc_assets::Progress| _ = started.fetch_max(progress.number, Ordering::Relaxed);
        dc_assets::convert_folder(&source(""), &output, &Settings::default(), &count).unwrap()
    };
    let report = build();
    assert_eq!((report.converted, started.load(Ordering::Relaxed), &report.warnings), (11, 11, &vec![]));
    scenes::check(|name| read(&output.join(name)));
    stories::check(|name| read(&output.join(name)));

    let file = read(&output.join("hero.dcspr"));
    let sheet = Sheet::parse(&file).unwrap();
    let sprites = sheet.sprites().map(|sprite| (sprite.number, sprite.name, sprite.size[0]));
    assert_eq!(Vec::from_iter(sprites), [(0, "idle", 4), (1, "walk/2", 6), (2, "walk/10", 7), (7, "7", 5)]);
    let walk = sheet.view("walk").unwrap().loops().next().unwrap();
    assert_eq!(Vec::from_iter(walk.frames().iter().map(|frame| (frame.sprite, frame.delay))), [(1, 100), (2, 100)]);

    let beep = &report.assets[0];
    assert_eq!((&*beep.name, &*beep.outputs[0], beep.is_sound), ("beep.wav", "beep.dcsnd", true));
    let usage: Usage = report.assets.iter().map(|asset| asset.usage).sum();
    assert!(Memory::ALL.iter().all(|&memory| (1..memory.size()).contains(&usage.of(memory))));
    assert_eq!(build().unchanged, 11);

    let table = r#"{ "mode": "fast", "sound-pack": true }"#.parse().unwrap();
    let settings = PackSettings::default().with_table(&table, Path::new("Cargo.toml")).unwrap();
    let staged = dc_assets::stage_disc(&report, &output, &settings).unwrap();
    let packs = staged.packs.iter().map(|(name, summary)| (*name, summary.files, staged.folder.join(name).is_file()));
    assert_eq!(Vec::from_iter(packs), [("resources.pack", 11, true), ("sounds.pack", 1, true)]);
}

#[test]
fn every_binary_format_has_a_sample_of_the_version_that_is_written_today() {
    let folder = tempfile::tempdir().unwrap();
    let mut written = dc_assets::convert(&[source("")], folder.path(), &Settings::default()).unwrap().files;
    let mut put = |name: &str, bytes: &[u8]| {
        written.push(folder.path().join(name));
        fs::write(folder.path().join(name), bytes).unwrap();
    };
    put("a.dcfont", &font::write(1, 1, &["a.dctex"], &[], &[]).unwrap());
    put("a.dcvid", &video::Header::parse(&sample("ball.dcvid")).unwrap().to_bytes().unwrap());
    put("a.story-state", &Runner::new(Program::parse(&sample("mill.dcstory")).unwrap().into(), 0).unwrap().save());
    written.push(folder.path().join("a.pack"));
    dc_assets::pack(&source(""), &folder.path().join("a.pack"), &PackSettings::default()).unwrap();

    // The extension, the signature and the version.
    let mark = |path: &PathBuf| {
        let extension = path.extension().unwrap().to_str().unwrap().to_owned();
        let len = if extension == "story-state" { 3 } else { 6 };
        (extension, read(path)[..len].escape_ascii().to_string())
    };
    let [today, kept] = [written, of_every_release("files")].map(|files| BTreeSet::from_iter(files.iter().map(mark)));
    assert_eq!(today.difference(&kept).next(), None, "add a sample of this, and a test that opens it");
    for class in classes::ALL {
        let Output::Extension(extension) = class.output else { continue };
        let is_dreamcrawlers = matches!(extension, "mesh" | "raw" | "binfnt");
        assert!(is_dreamcrawlers || today.iter().any(|mark| mark.0 == extension), "write a .{extension} here");
    }
}

#[test]
fn every_text_format_has_a_sample_of_the_newest_version_that_is_read() {
    let folder = tempfile::tempdir().unwrap();
    for extension in ["chscene", "chprefab", "chenv", "chproject", "adventure"] {
        let key = if extension == "adventure" { "Adventure: " } else { "FormatVersion: " };
        let version = |path: &PathBuf| fs::read_to_string(path).ok()?.lines().next()?.strip_prefix(key)?.parse().ok();
        let files = of_every_release("sources");
        let newest: u32 =
            files.iter().filter(|path| path.extension() == Some(extension.as_ref())).filter_map(version).max().unwrap();
        let next = folder.path().join("next").with_extension(extension);
        fs::write(&next, format!("{key}{}\n", newest + 1)).unwrap();
        let error = dc_assets::inspect(&next, &Settings::default()).unwrap_err();
        assert!(error.to_string().contains(&format!(":1: version {} is unknown here", newest + 1)), "{error}");
    }
}

#[test]
fn files_are_converted_and_inspected_by_hand() {
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("a.dctex");
    let from_table = Settings::from_table(&r#"{ "*.png": { "pixel-format": "palette4" } }"#.parse().unwrap());
    for settings in [from_table.unwrap(), Settings::from_words(&["pixel-format=palette4"]).unwrap()] {
        let converted = dc_assets::convert(&[source("stone.png")], &output, &settings).unwrap();
        assert_eq!((converted.files, converted.warnings), (vec![output.clone()], vec![]));
        let file = read(&output);
        let image = Image::parse(&file).unwrap();
        assert_eq!((image.format(), image.color(0, 4, 0)), (PixelFormat::Palette4, [0, 0, 255, 255]));
    }
    let facts = dc_assets::inspect(&source("ramp.obj"), &Settings::default()).unwrap();
    assert!(facts["kind"] == "model" && facts["triangles"] == 1 && facts.to_string().contains("triangles"));
    for member in [r#""bounds":[[0.0,0.0,-4.0],[2.0,1.0,0.0]]"#, r#""json_version":1"#] {
        assert!(facts.to_json().contains(member), "{}", facts.to_json());
    }
    let Failure(errors) = dc_assets::convert(&[source("absent.png")], &output, &Settings::default()).unwrap_err();
    assert_eq!(errors[0].path(), source("absent.png"));
    let (mut runner, warnings) = dc_assets::open_story(&source("mill.ink"), 0).unwrap();
    assert_eq!((runner.transcribe(&mut String::new()), warnings), (Ok(3), vec![]));
}

#[test]
fn the_first_releases_packs_are_unpacked_and_packed_again() {
    for (name, count) in [("raw.pack", 3), ("fast.pack", 4), ("balanced.pack", 4)] {
        let folder = tempfile::tempdir().unwrap();
        assert_eq!(dc_assets::unpack(&samples().join("0.1/files").join(name), folder.path()).unwrap(), count);
        assert_eq!(fs::read(folder.path().join("Notes/été.txt")).unwrap(), b"grist");
        let mut settings = PackSettings::default();
        (settings.mode, settings.data_version) = (Mode::Raw, 9);
        let output = folder.path().join("again.pack");
        assert_eq!(dc_assets::pack(folder.path(), &output, &settings).unwrap().files, count);
        assert_eq!(dc_assets::inspect(&output, &Settings::default()).unwrap()["data_version"], 9);
    }
}
