//! `.pvr` files, written and read.

use std::process::Command;

use dc_formats::texture::Image;
use serde_json::{Value, json};

use super::{pixels, scenery};
use crate::support::{corpus, fuzz};
use crate::{Project, png};

/// Settings and a size for each data format that is written.
fn cases() -> Vec<(Value, [u32; 2], u8)> {
    vec![
        (json!({}), [32, 32], 1),
        (json!({ "pixel-format": "argb1555" }), [32, 32], 1),
        (json!({ "pixel-format": "yuv422" }), [32, 32], 1),
        (json!({ "pixel-format": "argb4444", "mipmaps": true }), [32, 32], 2),
        (json!({ "vq": true }), [64, 64], 3),
        (json!({ "vq": 30, "mipmaps": true }), [32, 32], 4),
        (json!({ "pixel-format": "palette4" }), [32, 32], 5),
        (json!({ "pixel-format": "palette4", "mipmaps": true }), [32, 32], 6),
        (json!({ "pixel-format": "palette8" }), [32, 32], 7),
        (json!({ "pixel-format": "palette8", "mipmaps": true }), [32, 32], 8),
        (json!({ "twiddle": false }), [32, 16], 9),
        (json!({ "twiddle": false }), [96, 16], 11),
        (json!({}), [64, 16], 13),
        (json!({}), [16, 64], 13),
    ]
}

/// Leaves `a.pvr` and `a.dctex` among the outputs.
fn write(settings: &Value, [width, height]: [u32; 2]) -> Project {
    let project = Project::new();
    project.put("a.png", png(width, height, scenery)).set(json!({ "a.png": settings }));
    project.export("a.png", "a.pvr").unwrap();
    project.export("a.png", "a.dctex").unwrap();
    project
}

#[test]
fn a_pvr_file_comes_back_as_the_same_texture() {
    for (settings, size, data_format) in cases() {
        let (first, second) = (write(&settings, size), Project::new());
        second.put("B.PVR", &*first.read("a.pvr"));
        if first.output("a.pvp").exists() {
            second.assert_fails("B.PVR: its palette B.pvp is missing");
            second.put("b.pvp", &*first.read("a.pvp"));
        }
        assert_eq!(second.inspect("B.PVR").unwrap()["data_format"], data_format);
        let files = [first.read("a.dctex"), second.result("B.dctex")];
        assert!(!second.output("b.pvp").exists());
        let [direct, through] = files.each_ref().map(|file| Image::parse(file).unwrap());
        for level in 0..direct.layout().levels() {
            for (x, y) in (0..size[0] >> level).flat_map(|x| (0..size[1] >> level).map(move |y| (x, y))) {
                assert_eq!(direct.color(level, x, y), through.color(level, x, y), "{settings}");
            }
        }
    }
}

#[test]
fn pypvr_decodes_what_we_write() {
    // It joins the path of its output with a backslash on every system.
    const SCRIPT: &str = r"import os, sys, pypvr
from PIL import Image
for folder in sys.argv[1:]:
    os.chdir(folder)
    pypvr.Pypvr.Decode('a.pvr -nolog -silent')
    open('a.rgba', 'wb').write(Image.open(os.getcwd() + '\\a.png').convert('RGBA').tobytes())";
    let Some(python) = std::env::var_os("DC_PYPVR_PYTHON") else {
        return eprintln!("skipped: DC_PYPVR_PYTHON does not name a Python that has pypvr");
    };
    let projects: Vec<_> = cases().into_iter().map(|(settings, size, _)| (write(&settings, size), settings)).collect();
    let folders = projects.iter().map(|(project, _)| project.output(""));
    assert!(Command::new(python).args(["-c", SCRIPT]).args(folders).status().unwrap().success());
    for (project, settings) in projects {
        let (file, theirs) = (project.read("a.dctex"), project.read("a.rgba"));
        let image = Image::parse(&file).unwrap();
        assert_eq!(theirs.len() as u32, 4 * image.width() * image.height());
        // It rounds down, and reads YUV with television's narrower range.
        let tolerance = if settings["pixel-format"] == "yuv422" { 24 } else { 1 };
        for (n, theirs) in (0..).zip(theirs.as_chunks::<4>().0) {
            let ours = image.color(0, n % image.width(), n / image.width());
            assert!((0..4).all(|c| ours[c].abs_diff(theirs[c]) <= tolerance), "{settings}: {ours:?}, {theirs:?}");
        }
    }
}

fn header(data_format: u8, width: u8, height: u8) -> Vec<u8> {
    [&b"GBIX\x04\0\0\0    PVRT\0\0\0\0"[..], &[1, data_format, 0, 0, width, 0, height, 0]].concat()
}

#[test]
fn reads_short_codebooks_and_sizes_that_the_hardware_lacks() {
    let project = Project::new();
    let mut codebook = vec![0; 16 * 8];
    codebook[8..16].copy_from_slice(&[0x1F, 0].repeat(4));
    project.put("a.pvr", [header(16, 8, 8), codebook, vec![1; 16]].concat());
    assert_eq!(pixels(&project.export("a.pvr", "a.png").unwrap()), [[0, 0, 255, 255]; 64]);
    project.put("a.pvr", [header(9, 3, 1), vec![0, 0xF8, 0, 0, 0x1F, 0]].concat());
    assert_eq!(
        pixels(&project.export("a.pvr", "a.png").unwrap()),
        [[255, 0, 0, 255], [0, 0, 0, 255], [0, 0, 255, 255]]
    );
    Project::new().put("a.pvr", header(1, 128, 128)).assert_fails("a.pvr: the file is damaged or cut short");
}

#[test]
fn the_corpus_keeps_its_texels() {
    for row in corpus::rows(&["pvr"]) {
        let project = row.convert();
        let file = project.read(&format!("{}.dctex", row.path.file_stem().unwrap().display()));
        assert!(Image::parse(&file).unwrap().data() == &std::fs::read(&row.path).unwrap()[32..]);
    }
}

#[test]
fn the_pvr_parser_survives_a_soak_in_damage() {
    for settings in [json!({ "mipmaps": true }), json!({ "vq": true }), json!({ "pixel-format": "palette4" })] {
        let (first, project) = (write(&settings, [8, 8]), Project::new());
        project.put("a.pvr", &*first.read("a.pvr"));
        if first.output("a.pvp").exists() {
            fuzz::survive(project.put("a.pvp", &*first.read("a.pvp")), "a.pvr", "a.pvp", 30);
        }
        fuzz::survive(&project, "a.pvr", "a.pvr", 50);
    }
}
