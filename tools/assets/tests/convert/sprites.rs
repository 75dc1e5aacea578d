//! Sprite sheets, from folders and from Adventure Game Studio's files.

use dc_formats::atlas::Region;
use dc_formats::sprites::{Frame, Sheet};
use dc_formats::texture::{Image, PixelFormat};
use serde_json::json;

use crate::pictures::damage;
use crate::support::{corpus, fuzz};
use crate::{Project, png, white_png};

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const CLEAR: [u8; 4] = [0; 4];

/// What drawing a region shows in a box of `size`, row by row.
pub fn draw<'a>(
    project: &Project,
    mut pages: impl Iterator<Item = &'a str>,
    region: &Region,
    size: [u16; 2],
) -> Vec<[u8; 4]> {
    let file = project.read(pages.nth(region.page as usize).unwrap());
    let page = Image::parse(&file).unwrap();
    let pixel = |at: [u16; 2]| {
        let uv = [0, 1]
            .map(|axis| (f32::from(at[axis]) - f32::from(region.offset[axis]) + 0.5) / f32::from(region.size[axis]));
        let [u, v] = region.map_uv(uv);
        let is_inside = uv.iter().all(|along| (0.0..1.0).contains(along));
        let color =
            is_inside.then(|| page.color(0, (u * page.width() as f32) as u32, (v * page.height() as f32) as u32));
        color.filter(|color| color[3] != 0).unwrap_or(CLEAR)
    };
    (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| [x, y])).map(pixel).collect()
}

#[test]
fn every_sprite_is_drawn_as_it_was_painted() {
    let (project, mut random) = (Project::new(), fastrand::Rng::with_seed(1));
    let mut painted = Vec::new();
    for n in 0..60 {
        let (width, height, margin) = (random.u32(1..40), random.u32(1..40), random.u32(0..4));
        let colors = [RED, BLUE, CLEAR, [0, 255, 0, if n % 5 == 0 { 136 } else { 255 }]];
        let pixel = |n: u32| if (n % width).min(n / width) < margin { CLEAR } else { colors[random.usize(..4)] };
        let pixels: Vec<_> = (0..width * height).map(pixel).collect();
        project.put(&format!("a.sprites/p{n}x.png"), png(width, height, |x, y| pixels[(y * width + x) as usize]));
        painted.push(pixels);
    }
    let file = project.set(json!({ "a.sprites": { "max-size": 128 } })).result("a.dcspr");
    let sheet = Sheet::parse(&file).unwrap();
    assert!((3..=4).contains(&sheet.pages().len()));
    assert_eq!(Image::parse(&project.read("a.sprites0.dctex")).unwrap().format(), PixelFormat::Argb1555);
    for (number, pixels) in (0..).zip(painted) {
        let sprite = sheet.named(&format!("p{number}x")).unwrap();
        assert_eq!(sheet.get(number), Some(sprite));
        assert!(draw(&project, sheet.pages(), &sprite.region, sprite.size) == pixels, "sprite {number}");
    }
    assert_eq!((sheet.get(60), sheet.named("p"), sheet.named("")), (None, None, None));
}

#[test]
fn twins_share_texels_and_edges_repeat_into_the_padding() {
    let project = Project::new();
    let tile = png(6, 6, |x, _| if x < 3 { RED } else { BLUE });
    let file = project
        .put("t.sprites/7.png", &tile)
        .put("t.sprites/b.PNG", &tile)
        .put("t.sprites/notes.txt", "")
        .result("t.dcspr");
    let sheet = Sheet::parse(&file).unwrap();
    assert_eq!(sheet.get(7).unwrap().region, sheet.get(0).unwrap().region);
    let page = project.read("t.sprites0.dctex");
    let page = Image::parse(&page).unwrap();
    assert_eq!((page.width(), page.format()), (8, PixelFormat::Rgb565));
    assert_eq!([page.color(0, 0, 0), page.color(0, 7, 7)], [RED, BLUE]);
    let constants = dc_assets::Settings::default().constants(&project.asset("")).unwrap();
    assert!(constants.contains("_7: u32 = 7") && constants.contains("B: u32 = 0"), "{constants}");
    project.put("t.sprites/07.png", &tile).assert_fails("would be the same sprite");
}

#[test]
fn a_sprite_larger_than_a_page_keeps_its_size_on_screen() {
    let project = Project::new();
    project.put("a.sprites/wide.png", png(1500, 2, |_, _| RED));
    assert!(project.convert().unwrap().warnings[0].contains("1500x2 is shrunk to 1024x2"));
    assert_eq!(Sheet::parse(&project.read("a.dcspr")).unwrap().get(0).unwrap().region.size, [1500, 2]);
}

fn animated() -> Project {
    let project = Project::new();
    for name in ["idle", "spin_10", "spin_2", "walk/left/1", "walk/left/2", "walk/up 1"] {
        project.put(&format!("a.sprites/{name}.png"), white_png());
    }
    let wave = json!([
        { "name": "out", "frames": ["IDLE", { "sprite": 2, "delay": 5, "offset": [-1, 2], "event": 9 }], "continues": true },
        { "frames": ["walk\\left\\1"], "flip": true, "delay": 70 },
    ]);
    project.set(json!({ "a.sprites": { "frame-delay": 40, "views": { "wave": wave } } }));
    project
}

#[test]
fn views_come_from_names_and_from_settings() {
    let project = animated();
    let file = project.result("a.dcspr");
    let sheet = Sheet::parse(&file).unwrap();
    assert_eq!(sheet.views().map(|view| view.name()).collect::<Vec<_>>(), ["spin", "walk", "wave"]);
    let spin = sheet.view("spin").unwrap().loops().next().unwrap();
    let shown = [0, 39, 40, 80].map(|time| sheet.get(spin.frame_at(time).sprite).unwrap().name);
    assert_eq!(shown, ["spin_2", "spin_2", "spin_10", "spin_2"]);
    let walk = sheet.view("walk").unwrap();
    assert_eq!(walk.loops().map(|each| (each.name(), each.duration())).collect::<Vec<_>>(), [("left", 80), ("up", 40)]);
    let wave = sheet.view("wave").unwrap();
    let (out, back) = (wave.named("out").unwrap(), wave.loops().nth(1).unwrap());
    let last = out.frames()[1];
    assert_eq!((out.continues(), last.sprite, last.delay, last.offset, last.event), (true, 2, 5, [-1, 2], 9));
    assert_eq!((back.continues(), back.frames()), (false, &[Frame::new(3, 70).with_flip(true)][..]));

    for (view, expected) in [
        (json!({ "frames": ["idel"] }), "in \"x\", there is no sprite \"idel\""),
        (json!({ "frame": [0] }), "did you mean `frames`"),
        (json!({ "frames": [] }), "needs some `frames`"),
        (json!({ "frames": [0], "delay": 0 }), "from 1 to 65535"),
        (json!([0, 1]), "must be a loop"),
    ] {
        project.set(json!({ "a.sprites": { "views": { "x": view } } })).assert_fails(expected);
    }
}

/// A file of version 12 whose odd slots are empty. Each sprite is 4x2, and has four bytes of header and a palette.
fn ags(sprites: &[([u8; 4], &[u8], &[u8])]) -> Vec<u8> {
    let mut file = [&b"\x0C\0 Sprite File \0IDID"[..], &[2 * sprites.len() as u8 - 1, 0, 0, 0, 0, 0, 0, 0]].concat();
    for &(header, palette, data) in sprites {
        file.extend([&header[..], &[4, 0, 2, 0], palette, &[data.len() as u8, 0, 0, 0], data, &[0, 0]].concat());
    }
    file
}

/// Every depth and compression, each showing a clear pixel, three red ones and a row of blue.
fn ags_sample() -> Vec<u8> {
    let words = [&[0x1F, 0xF8][..], &[0, 0xF8].repeat(3), &[0x1F, 0].repeat(4)].concat();
    let no_alpha = [&[255, 0, 255, 0][..], &[0, 0, 255, 0].repeat(3), &[255, 0, 0, 0].repeat(4)].concat();
    ags(&[
        ([1, 0, 0, 0], &[], &[0, 1, 1, 1, 2, 2, 2, 2]),
        ([2, 0, 0, 1], &[], &[128, 0x1F, 0xF8, 254, 0, 0xF8, 253, 0x1F, 0]),
        ([2, 0, 0, 2], &[], &[0b1001_0000, 0x1F, 0xF8, 0, 0xF8, 1, 0x10, 0x1F, 0, 1, 0x30]),
        ([2, 0, 0, 3], &[], &miniz_oxide::deflate::compress_to_vec_zlib(&words, 6)),
        ([4, 0, 0, 0], &[], &no_alpha),
        ([4, 33, 2, 1], &[0, 0, 0, 0, 0, 0, 255, 255, 255, 0, 0, 255], &[0, 0, 254, 1, 253, 2]),
    ])
}

#[test]
fn reads_every_depth_and_compression_of_ags() {
    let project = Project::new();
    project.put("ACSPRSET.SPR", ags_sample());
    assert!(project.convert().unwrap().warnings[0].contains("8-bit sprites are shown in grey"));
    let palette = [&[0, 0, 0, 63, 0, 0, 0, 0, 63][..], &[0; 759]].concat();
    project.put("game.pal", palette).set(json!({ "*.spr": { "game-palette": "game.pal" } }));
    project.put("SprIndex.dat", b"SPRINDEX\x01\0\0\0\0\0\0\0\0\0\0\0");
    let warnings = project.convert().unwrap().warnings;
    assert!(
        warnings.len() == 1 && warnings[0].contains("SprIndex.dat: it is damaged or does not match"),
        "{warnings:?}"
    );
    assert!(!project.output("SprIndex.dat").exists());
    let file = project.read("ACSPRSET.dcspr");
    let sheet = Sheet::parse(&file).unwrap();
    assert_eq!(sheet.sprites().map(|sprite| sprite.number).collect::<Vec<_>>(), [0, 2, 4, 6, 8, 10]);
    for sprite in sheet.sprites() {
        let shown = draw(&project, sheet.pages(), &sprite.region, sprite.size);
        assert_eq!(shown, [CLEAR, RED, RED, RED, BLUE, BLUE, BLUE, BLUE], "sprite {}", sprite.number);
    }
}

#[test]
fn refuses_ags_files_that_are_cut_short_or_claim_gigabytes() {
    let (project, mut file) = (Project::new(), ags_sample());
    project.put("a.spr", &file[..file.len() - 4]).assert_fails("a.spr: sprite 10: the file is damaged or cut short");
    file[32..36].fill(0x7F);
    project.put("a.spr", &file).assert_fails("a.spr: sprite 0: it is 32639x32639");
}

#[test]
fn the_corpus_keeps_its_sprites_and_agrees_with_its_indexes() {
    for row in corpus::rows(&["spr", "dat"]) {
        let (facts, project) = (row.inspect().unwrap(), row.convert());
        if let Some(count) = facts["sprites"].as_u64() {
            assert_eq!(Sheet::parse(&project.read("acsprset.dcspr")).unwrap().sprites().len() as u64, count);
            let warnings = dc_assets::convert(&[row.path], &project.output(""), &Default::default()).unwrap().warnings;
            assert!(!warnings.concat().contains("sprindex"), "{warnings:?}");
        }
    }
}

#[test]
fn sprite_readers_survive_a_soak_in_damage() {
    let project = Project::new();
    fuzz::survive(project.put("acsprset.spr", ags_sample()), "acsprset.spr", "acsprset.spr", 150);
    let index = [&b"SPRINDEX\x02\0\0\0IDID\x0B\0\0\0\x0C\0\0\0"[..], &[4; 96]].concat();
    project.put("sprindex.dat", index).set(json!({ "sprindex.dat": { "kind": "sprites" } }));
    fuzz::survive(&project, "sprindex.dat", "sprindex.dat", 30);
    damage(&animated().result("a.dcspr"), |file| {
        let Ok(sheet) = Sheet::parse(file) else { return false };
        for sprite in sheet.sprites() {
            assert!(sheet.pages().nth(sprite.region.page as usize).is_some());
            assert!(sheet.named(sprite.name).is_none_or(|found| found.name == sprite.name));
        }
        let mut loops = sheet.views().flat_map(|view| view.loops());
        assert!(loops.all(|each| sheet.get(each.frame_at(12345).sprite).is_some()));
        true
    });
}
