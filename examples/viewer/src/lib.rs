//! The viewer, apart from its entry point, so that a test can run it too.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod camera;
mod disc;
mod light;
mod project;
mod shown;
mod sky;

use alloc::{format, string::String};

use dc_formats::model::Model;
use dc_hal::{Peripherals, println};
use dc_maple::{Buttons, Controller, Maple};
use dc_pvr::{Config, Gpu, Television};

use camera::Camera;
use disc::Disc;
use shown::{Layer, Shown};

const DEAD_ZONE: f32 = 0.1;
const RADIANS_A_SECOND: f32 = 2.5;
const ZOOM_A_SECOND: f32 = 1.5;
/// A generous guess: a small triangle touches one tile or two.
const TILE_ENTRIES_A_VERTEX: usize = 2;
const MIN_TILE_ENTRIES: usize = 48_000;

/// Shows the model for as long as `goes_on`, which is asked after each frame, says so.
pub fn run(console: Peripherals, mut goes_on: impl FnMut(&mut Gpu) -> bool) -> Result<(), String> {
    let disc = Disc::open(console.gdrom)?;
    let path = disc.first_model()?;
    let file = disc.read(path)?;
    let model = Model::parse(&file).map_err(about(path))?;

    let mut gpu = Gpu::new(console.video, console.store_queues, config_for(model))
        .map_err(|error| format!("{path} has {} triangles; simplify it ({error})", model.triangle_count()))?;
    let mut shown = Shown::load(model, path, &disc, &mut gpu)?;
    println!("{path}: {} triangles, on {:?}", model.triangle_count(), gpu.mode().cable());

    let mut maple = Maple::new(console.maple);
    let mut camera = Camera::new();
    let mut last_vblank = gpu.vblanks();
    let mut last_error = None;
    loop {
        let vblank = gpu.vblanks();
        let seconds = vblank.wrapping_sub(last_vblank) as f32 / gpu.mode().refresh_rate() as f32;
        last_vblank = vblank;

        maple.poll();
        if let Some((_, pad)) = maple.controllers().next() {
            steer(&mut camera, pad, seconds);
            if pad.pressed().contains(Buttons::A) {
                shown.play_next();
            }
            if pad.pressed().contains(Buttons::Y) {
                let other = if gpu.mode().refresh_rate() == 60 { Television::Pal } else { Television::Pal60 };
                gpu.set_television(other).map_err(about("video"))?;
            }
        }

        shown.advance(seconds);
        let error = draw(&mut gpu, &mut shown, &camera).err();
        if let Some(error) = error.filter(|_| error != last_error) {
            println!("viewer: {error}");
        }
        last_error = error;
        if !goes_on(&mut gpu) {
            return Ok(());
        }
    }
}

fn config_for(model: Model<'_>) -> Config {
    let strips = shown::batches(model).flat_map(|(_, _, batch)| batch.strips());
    let vertices = sky::VERTICES + strips.map(<[u8]>::len).sum::<usize>();
    Config::new().with_vertices(vertices).with_tile_entries((vertices * TILE_ENTRIES_A_VERTEX).max(MIN_TILE_ENTRIES))
}

fn steer(camera: &mut Camera, pad: &Controller, seconds: f32) {
    let (x, y) = pad.stick().with_dead_zone(DEAD_ZONE);
    camera.turn(x * RADIANS_A_SECOND * seconds, y * RADIANS_A_SECOND * seconds);
    let squeeze = pad.right_trigger().to_num::<f32>() - pad.left_trigger().to_num::<f32>();
    if squeeze.abs() > DEAD_ZONE {
        camera.zoom(1.0 + squeeze * ZOOM_A_SECOND * seconds);
    }
    if pad.pressed().contains(Buttons::START) {
        *camera = Camera::new();
    }
}

fn draw(gpu: &mut Gpu, shown: &mut Shown<'_>, camera: &Camera) -> Result<(), dc_pvr::Error> {
    let mode = gpu.mode();
    let screen = [mode.width() as f32, mode.height() as f32];

    let mut frame = gpu.frame();
    sky::draw(&mut frame, screen);
    shown.draw(&mut frame, camera, screen, Layer::Opaque);
    let mut frame = frame.cut_out();
    shown.draw(&mut frame, camera, screen, Layer::CutOut);
    let mut frame = frame.translucent();
    shown.draw(&mut frame, camera, screen, Layer::Translucent);
    frame.commit()
}

/// For `map_err`: puts the name of what failed before the reason.
fn about<E: core::fmt::Display>(subject: &str) -> impl Fn(E) -> String {
    move |error| format!("{subject}: {error}")
}
