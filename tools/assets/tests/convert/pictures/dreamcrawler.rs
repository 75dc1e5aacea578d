//! Dreamcrawler's `.raw` and `.binfnt`.

use std::fs;

use dc_formats::texture::Image;
use dc_formats::{binfnt, raw::Raw};
use serde_json::json;

use super::{damage, pixels};
use crate::support::{corpus, fuzz};
use crate::{Project, png};

#[test]
fn its_own_files_are_kept_as_they_are() {
    for row in corpus::rows(&["raw", "binfnt"]) {
        let project = row.convert();
        assert!(*project.read(row.path.file_name().unwrap().to_str().unwrap()) == fs::read(&row.path).unwrap());
    }
}

#[test]
fn type_0_has_the_bottom_row_first_and_no_alpha() {
    let project = Project::new();
    project.put("a.png", png(2, 2, |x, y| [x as u8, y as u8, 7, 0])).set(json!({ "a.png": { "kind": "raw" } }));
    assert_eq!(*project.result("a.raw"), [0, 2, 0, 2, 0, 0, 1, 7, 1, 1, 7, 0, 0, 7, 1, 0, 7]);
}

#[test]
fn both_types_give_the_console_the_same_texture() {
    let picture = |x: u32, y: u32| [255 * u8::from(x < 3), 255 * u8::from(y < 2), 0, 255];
    let files = [json!({}), json!({ "pixel-format": "auto" })].map(|settings| {
        Project::new()
            .put("a.png", png(16, 8, picture))
            .set(json!({ "a.png": settings }))
            .export("a.png", "a.raw")
            .unwrap()
    });
    let [plain, ready] = files.each_ref().map(|file| Raw::parse(file).unwrap());
    assert_eq!((plain.image().is_some(), ready.image().is_some()), (false, true));
    assert_eq!(plain.to_texture(), ready.to_texture());
    assert_eq!(Image::parse(&plain.to_texture()).unwrap().color(0, 0, 7), picture(0, 0));
    for file in &files {
        let project = Project::new();
        let back = pixels(&project.put("a.raw", &**file).export("a.raw", "a.png").unwrap());
        assert!((0..).zip(back).all(|(n, pixel)| pixel == picture(n % 16, n / 16)));
        assert_eq!(*project.export("a.raw", "b.raw").unwrap(), **file);
    }
}

const FONT: &str = "common lineHeight=9 base=7\nchar id=65 x=1 y=2 width=3 height=4 xoffset=0 yoffset=0 xadvance=5\n";

#[test]
fn a_binfnt_has_height_before_width_and_only_bytes() {
    let project = Project::new();
    project.put("a.fnt", FONT).set(json!({ "a.fnt": { "kind": "binfnt" } }));
    assert_eq!(*project.result("a.binfnt"), [1, 65, 1, 2, 4, 3]);
    assert_eq!(binfnt::parse(&project.read("a.binfnt")).unwrap()[0].width, 3);
    project.put("a.fnt", FONT.replace("x=1", "x=256")).assert_fails("a.fnt: character 65 does not fit");
}

#[test]
fn its_readers_survive_a_soak_in_damage() {
    for settings in [json!({}), json!({ "pixel-format": "palette4" })] {
        let project = Project::new();
        let file = project
            .put("a.png", png(5, 3, super::scenery))
            .set(json!({ "a.png": settings }))
            .export("a.png", "a.raw")
            .unwrap();
        damage(&file, |file| Raw::parse(file).is_ok_and(|raw| Image::parse(&raw.to_texture()).unwrap().width() > 0));
        fuzz::survive(project.put("b.raw", &*file), "b.raw", "b.raw", 30);
    }
    damage(&[2, 65, 1, 2, 4, 3, 66, 5, 6, 7, 8], |file| binfnt::parse(file).is_ok());
}
