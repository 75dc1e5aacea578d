//! Assets on their way to video memory, and the loading picture.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::hint::black_box;

use dc_engine::asset::Texture;
use dc_engine::boot::{allocation_count, free_heap_memory};
use dc_engine::cache::{Budget, LoadingPicture, Stage};
use dc_engine::prelude::*;
use dc_engine::pvr::{Config, Image, PixelFormat, Style, Vertex};
use dc_engine::testing::{Bencher, act, observe, screenshot, skip};

use crate::assets::cache::{TILE_PNG, WALL_PNG};

/// A digit each for red, green and blue, since the screen has 16-bit colour.
fn pixel(engine: &mut Engine, x: u32, y: u32) -> String {
    engine.gpu.finish().unwrap();
    let color = observe(&format!("screen pixel {x} {y}")).unwrap_or_else(|| skip("only the simulator can look"));
    color.chars().step_by(2).collect()
}

/// Draws a frame with a texture in its corner, and says whether the texture was there.
fn draw(engine: &mut Engine, texture: &Handle<Texture>) -> Result<bool, Error> {
    engine.cache.update(&mut engine.gpu)?;
    let mut frame = engine.gpu.frame();
    let uploaded = texture.prepare_in(&mut frame);
    if let Some(uploaded) = &uploaded {
        let uv = texture.region().uv();
        let corner = |[u, v]: [f32; 2]| Vertex::new(64.0 * u, 64.0 * v, 1.0).with_uv(uv.map([u, v]));
        let corners = [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]].map(corner);
        frame.draw(&Style::new().with_texture(&**uploaded)).strip(&corners);
    }
    frame.commit()?;
    Ok(uploaded.is_some())
}

/// How many frames go by without the texture.
fn frames_until_drawn(engine: &mut Engine, texture: &Handle<Texture>) -> Result<u32, Error> {
    for frames in 0..60 {
        if draw(engine, texture)? {
            return Ok(frames);
        }
    }
    panic!("{texture:?} was never drawn");
}

#[dc_engine::test]
fn a_texture_goes_through_its_stages_and_gives_everything_back(console: Peripherals) -> Result<(), Error> {
    let mut engine = Engine::new(console)?;
    engine.gpu.finish()?;
    screenshot("cache-loading");
    drop(engine.cache.load(TILE_PNG)?);
    let free_video = engine.gpu.free_texture_memory();

    let tile = engine.cache.request(TILE_PNG);
    assert_eq!(tile.stage(), Stage::Created);
    engine.cache.finish()?;
    assert_eq!((tile.stage(), engine.cache.statistics().video), (Stage::Filled, 0));
    assert!(draw(&mut engine, &tile)?);
    let held = engine.cache.statistics();
    assert_eq!((tile.stage(), held.ram, held.video), (Stage::Uploaded, 0, 128));
    assert_eq!(pixel(&mut engine, 32, 32), "f00");

    engine.cache.set_budget(Budget::default().with_video(128));
    let canvas = engine.cache.add_canvas("sign", 8, 8, PixelFormat::Rgb565)?;
    assert_eq!(frames_until_drawn(&mut engine, canvas.texture())?, 2);
    assert_eq!(tile.stage(), Stage::Unloaded);
    frames_until_drawn(&mut engine, &tile)?;
    assert_eq!((pixel(&mut engine, 32, 32).as_str(), canvas.texture().stage()), ("f00", Stage::Filled));

    drop((tile, canvas));
    for _ in 0..2 {
        engine.draw()?;
    }
    assert_eq!((engine.cache.statistics().assets, engine.gpu.free_texture_memory()), (0, free_video));
    let free_heap = free_heap_memory();
    drop(engine.cache.load(TILE_PNG)?);
    assert_eq!(free_heap_memory(), free_heap);
    Ok(())
}

#[dc_engine::test]
fn a_canvas_is_uploaded_again_when_stale_without_allocating(console: Peripherals) -> Result<(), Error> {
    let picture = Image::new(PixelFormat::Rgb565, 8, 8, &[0xFF; 128]).unwrap().with_source_size([100, 50]).to_bytes();
    let picture = LoadingPicture::new(picture.leak()).with_bar(Color::rgb(0, 255, 0));
    let mut engine = Engine::with_loading_picture(console, Config::new(), picture)?;
    engine.loading.show(&mut engine.gpu, 0.5)?;
    let places = [[272, 217], [268, 217], [315, 375]];
    assert_eq!(places.map(|[x, y]| pixel(&mut engine, x, y)), ["fff", "000", "0f0"]);
    assert_ne!(pixel(&mut engine, 325, 375), "0f0");

    let canvas = engine.cache.add_canvas("map", 40, 20, PixelFormat::Rgb565)?;
    let mut allocations = 0;
    for left in 0..=6 {
        allocations = allocation_count();
        canvas.draw(|pixels| pixels.fill_rect([40 - 3 * left, 0], [20, 20], Color::WHITE));
        assert!(draw(&mut engine, canvas.texture())?);
    }
    assert_eq!(allocation_count(), allocations);
    assert_eq!([pixel(&mut engine, 40, 32), pixel(&mut engine, 30, 32)], ["fff", "000"]);
    Ok(())
}

#[dc_engine::test]
fn exhausted_memory_names_the_asset_and_leaves_the_game_running(console: Peripherals) -> Result<(), Error> {
    let mut engine = Engine::new(console)?;
    let cache = engine.cache.clone();
    let add = |name| cache.add_canvas(name, 1024, 1024, PixelFormat::Rgb565);
    let murals = [add("first")?, add("second")?, add("third")?];
    let error = murals.iter().try_for_each(|mural| mural.texture().prepare(&mut engine.gpu).map(drop)).unwrap_err();
    assert!(error.to_string().starts_with("third: a texture needs 2097152 bytes of video memory"), "{error}");
    frames_until_drawn(&mut engine, murals[2].texture())?;
    assert_eq!(cache.statistics().unloads, 1);

    let tile = cache.load(TILE_PNG)?;
    let hoard: Vec<_> = (0..(free_heap_memory() >> 16) - 10).map(|_| Vec::<u8>::with_capacity(1 << 16)).collect();
    let error = cache.load(WALL_PNG).unwrap_err();
    assert!(error.to_string().starts_with("cache/wall.dctex: the heap has no room for 524320 bytes"), "{error}");
    assert_eq!(tile.stage(), Stage::Unloaded);
    drop(black_box(hoard));
    engine.draw()
}

#[dc_engine::test]
fn a_bad_disc_is_tried_again_and_then_blamed(console: Peripherals) -> Result<(), Error> {
    let engine = Engine::new(console)?;
    if !act("disc bad any") {
        skip("needs the simulator");
    }
    let error = engine.cache.load(WALL_PNG).unwrap_err();
    assert!(error.to_string().starts_with("cache/wall.dctex: the disc cannot be read"), "{error}");
    assert_eq!(engine.cache.statistics().retries, 2);

    let tile = engine.cache.request(TILE_PNG);
    while engine.cache.statistics().retries == 2 {
        assert!(!engine.cache.work());
    }
    assert!(act("disc clean"));
    tile.wait().map(drop)
}

#[dc_engine::bench]
fn get_an_asset(bencher: &mut Bencher, console: Peripherals) {
    let tile = Engine::new(console).unwrap().cache.load(TILE_PNG).unwrap();
    bencher.iter(|| black_box(&tile).get());
}

#[dc_engine::bench]
fn prepare_a_texture_that_is_uploaded(bencher: &mut Bencher, console: Peripherals) {
    let mut engine = Engine::new(console).unwrap();
    let canvas = engine.cache.add_canvas("sign", 8, 8, PixelFormat::Rgb565).unwrap();
    bencher.iter(|| black_box(canvas.texture()).prepare(&mut engine.gpu));
}
