//! The viewer, apart from its entry point, so that a test can run it too.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod camera;
mod disc;
mod light;
mod model;
mod sky;

use alloc::{format, string::String};

use dc_formats::mesh::Mesh;
use dc_hal::{Peripherals, println};
use dc_maple::{Buttons, Controller, Maple};
use dc_pvr::{Config, Gpu, Television};

use camera::Camera;
use disc::Disc;
use model::{Layer, Model};

const DEAD_ZONE: f32 = 0.1;
const RADIANS_A_SECOND: f32 = 2.5;
const ZOOM_A_SECOND: f32 = 1.5;
/// A generous guess: a small triangle touches one tile or two.
const TILE_ENTRIES_A_VERTEX: usize = 2;
const MIN_TILE_ENTRIES: usize = 48_000;

/// Shows the model for as long as `goes_on`, which is asked after each frame, says so.
pub fn run(console: Peripherals, mut goes_on: impl FnMut(&mut Gpu) -> bool) -> Result<(), String> {
    let disc = Disc::open(console.gdrom)?;
    let path = disc.first_mesh()?;
    let file = disc.read(path)?;
    let mesh = Mesh::parse(&file).map_err(about(path))?;

    let mut gpu = Gpu::new(console.video, console.store_queues, config_for(&mesh))
        .map_err(|error| format!("{path} has {} triangles; simplify it ({error})", mesh.triangle_count()))?;
    let mut model = Model::load(mesh, path, &disc, &mut gpu)?;
    println!("{path}: {} triangles, on {:?}", mesh.triangle_count(), gpu.mode().cable());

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
            if pad.pressed().contains(Buttons::Y) {
                let other = if gpu.mode().refresh_rate() == 60 { Television::Pal } else { Television::Pal60 };
                gpu.set_television(other).map_err(about("video"))?;
            }
        }

        let error = draw(&mut gpu, &mut model, &camera).err();
        if let Some(error) = error.filter(|_| error != last_error) {
            println!("viewer: {error}");
        }
        last_error = error;
        if !goes_on(&mut gpu) {
            return Ok(());
        }
    }
}

fn config_for(mesh: &Mesh<'_>) -> Config {
    let vertices = sky::VERTICES + mesh.parts().map(|part| part.index_count()).sum::<usize>();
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

fn draw(gpu: &mut Gpu, model: &mut Model<'_>, camera: &Camera) -> Result<(), dc_pvr::Error> {
    let mode = gpu.mode();
    let screen = [mode.width() as f32, mode.height() as f32];
    model.pose(camera, screen);

    let mut frame = gpu.frame();
    sky::draw(&mut frame, screen);
    model.draw(&mut frame, Layer::Opaque);
    let mut frame = frame.cut_out();
    model.draw(&mut frame, Layer::CutOut);
    let mut frame = frame.translucent();
    model.draw(&mut frame, Layer::Translucent);
    frame.commit()
}

/// For `map_err`: puts the name of what failed before the reason.
fn about<E: core::fmt::Display>(subject: &str) -> impl Fn(E) -> String {
    move |error| format!("{subject}: {error}")
}
