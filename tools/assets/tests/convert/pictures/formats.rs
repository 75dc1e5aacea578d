//! The files that other programs save.

use std::fs;
use std::path::Path;

use serde_json::json;

use super::pixels;
use crate::Project;
use crate::support::{corpus, fuzz};

/// The names and contents of the files that ImageMagick made.
fn fixtures() -> Vec<(String, Vec<u8>)> {
    let folder = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/pictures")).unwrap();
    let files = folder.map(|entry| entry.unwrap().path()).filter(|path| !path.ends_with("make.sh"));
    let fixtures: Vec<_> =
        files.map(|path| (path.file_name().unwrap().display().to_string(), fs::read(path).unwrap())).collect();
    assert_eq!(fixtures.len(), 23);
    fixtures
}

#[test]
fn every_format_gives_the_same_picture() {
    let project = Project::new();
    for (name, file) in fixtures() {
        let name = format!("Été {}", name.to_uppercase());
        let found = pixels(&project.put(&name, file).export(&name, "out.png").unwrap());
        assert_eq!(found.len(), 21 * 18, "{name}");
        let tolerance = if name.contains("JP") { 40 } else { 0 };
        for (n, pixel) in found.into_iter().enumerate() {
            let (x, y) = (n % 21, n / 21);
            let expected =
                [x / 7 == 1, y >= 9, x > 13, x > 2 || !name.contains("ALPHA")].map(|is_on| 255 * u8::from(is_on));
            assert!((0..4).all(|c| pixel[c].abs_diff(expected[c]) <= tolerance), "{name} has {pixel:?} at {x},{y}");
        }
    }
}

#[test]
fn inspect_tells_how_pixels_are_stored_and_their_hash() {
    let (project, fixtures) = (Project::new(), fixtures());
    let facts = |name: &str| {
        let (_, file) = fixtures.iter().find(|fixture| fixture.0 == name).unwrap();
        project.put(name, file).inspect(name).unwrap()
    };
    for (name, model, bits, mode) in [
        ("rgb.png", "palette", 4, "P"),
        ("rgb.jpg", "rgb", 24, "RGB"),
        ("alpha.bmp", "rgb+alpha", 32, "RGBA"),
        ("rgb565.bmp", "rgb", 16, "RGB"),
        ("alpha.tga", "rgb+alpha", 32, "RGBA"),
        ("palette.tga", "palette", 8, "P"),
        ("rgb.pcx", "rgb", 24, "RGB"),
        ("palette.pcx", "palette", 8, "P"),
        ("deep.tif", "rgb", 48, "RGB"),
        ("cmyk.tif", "cmyk", 32, "CMYK"),
    ] {
        let facts = facts(name);
        let found = json!([facts["color_model"], facts["bits_per_pixel"], facts["mode"]]);
        assert_eq!(found, json!([model, bits, mode]), "{name}");
        let hash = corpus::sha(pixels(&project.export(name, "out.png").unwrap()).as_flattened());
        assert_eq!(facts["rgba8_sha"], hash, "{name}");
    }
}

#[test]
fn half_a_file_is_refused_by_name() {
    for (name, file) in fixtures() {
        Project::new().put(&name, &file[..file.len() / 2]).assert_fails(&format!("{name}: "));
    }
}

#[test]
fn headers_that_claim_gigabytes_are_refused() {
    let fixtures = fixtures();
    for (name, at, len) in [("rgb.bmp", 18, 8), ("rle.bmp", 18, 8), ("rle.tga", 12, 4), ("rgb.pcx", 8, 4)] {
        let mut file = fixtures.iter().find(|fixture| fixture.0 == name).unwrap().1.clone();
        file[at..at + len].fill(0x7F);
        Project::new().put(name, file).assert_fails("the limit is as many pixels as 8192x8192");
    }
}

#[test]
fn our_picture_parsers_survive_a_soak_in_damage() {
    for (name, file) in fixtures().into_iter().filter(|(name, _)| !name.contains("jp") && !name.contains("png")) {
        let project = Project::new();
        project.put(&name, file).set(json!({ "*": { "max-size": 8, "pixel-art": true } }));
        fuzz::survive(&project, &name, &name, 25);
    }
}

#[test]
fn a_jpeg_may_have_padding_between_its_headers_but_not_lack_pixels() {
    let (project, (_, file)) = (Project::new(), fixtures().into_iter().find(|(name, _)| name == "rgb.jpg").unwrap());
    let at = file.windows(2).position(|marker| marker == [0xFF, 0xDB]).unwrap();
    project.put("a.jpg", &file).put("b.jpg", [&file[..at], &[0; 8], &file[at..]].concat());
    assert_eq!(*project.result("a.dctex"), *project.read("b.dctex"));
    for len in [file.len() / 2, file.len() - 40] {
        let message = project.put("a.jpg", &file[..len]).convert().unwrap_err().to_string();
        assert!(message.contains("cut short") && !message.contains('\n'), "{message}");
    }
}
