//! Checks `dc-pvr` on the console, prints a line for each check, and ends by showing a test card.

#![no_std]
#![no_main]
extern crate alloc;

mod card;

use alloc::{vec, vec::Vec};
use core::iter;

use dc_hal::time::Instant;
use dc_hal::{Peripherals, println};
use dc_pvr::{Cable, Config, Error, Gpu, Image, PixelFormat, Style, Television, Vertex};

const VERTICES: usize = 3000;
const TRIANGLE: [Vertex; 3] =
    [Vertex::new(66.0, 66.0, 1.0), Vertex::new(66.0, 90.0, 1.0), Vertex::new(90.0, 66.0, 1.0)];

type Check = fn(&mut Gpu) -> Result<(), Error>;

const CHECKS: &[(&str, Check)] = &[
    ("simple frames take one vertical blank each", simple_frames_keep_pace),
    ("each mode has its rate", each_mode_has_its_rate),
    ("one vertex too many drops the frame", one_vertex_too_many),
    ("an abandoned frame does no harm", abandoned_frame),
    ("textures may be dropped under a frame", textures_come_and_go),
    #[cfg(feature = "overflow")]
    ("full tile lists drop the frame", full_tile_lists),
    ("the test card is drawn", card::check),
];

#[dc_boot::entry]
fn main(console: Peripherals) -> Result<(), Error> {
    let mut gpu = Gpu::new(console.video, console.store_queues, Config::new().with_vertices(VERTICES))?;
    for (name, check) in CHECKS {
        check(&mut gpu)?;
        println!("ok: {name}");
    }
    Ok(())
}

fn draw_triangles(gpu: &mut Gpu, count: usize) -> Result<(), Error> {
    let mut frame = gpu.frame();
    for _ in 0..count {
        frame.draw(&Style::new()).strip(&TRIANGLE);
    }
    frame.commit()
}

/// Returns how many vertical blanks the frames took, and how many milliseconds.
fn time_frames(gpu: &mut Gpu, frames: usize) -> Result<(u32, u32), Error> {
    draw_triangles(gpu, 0)?;
    gpu.finish()?;
    let (first, start) = (gpu.vblanks(), Instant::now());
    (0..frames).try_for_each(|frame| draw_triangles(gpu, frame % 2))?;
    gpu.finish()?;
    Ok((gpu.vblanks() - first, start.elapsed().as_millis() as u32))
}

fn simple_frames_keep_pace(gpu: &mut Gpu) -> Result<(), Error> {
    assert_eq!(time_frames(gpu, 600)?.0, 600);
    Ok(())
}

fn each_mode_has_its_rate(gpu: &mut Gpu) -> Result<(), Error> {
    for (television, rate) in [(Television::Pal, 50), (Television::Ntsc, 60)] {
        gpu.set_television(television)?;
        let rate = if gpu.mode().cable() == Cable::Vga { 60 } else { rate };
        let (_, milliseconds) = time_frames(gpu, 30)?;
        assert_eq!(gpu.mode().refresh_rate(), rate);
        assert!(milliseconds.abs_diff(30_000 / rate) <= 5, "30 frames took {milliseconds} ms in {:?}", gpu.mode());
    }
    Ok(())
}

fn one_vertex_too_many(gpu: &mut Gpu) -> Result<(), Error> {
    let mut frame = gpu.frame();
    frame.draw(&Style::new()).strip_with(&[(); VERTICES + 1], |()| TRIANGLE[0]);
    assert_eq!(frame.commit(), Err(Error::TooManyVertices { limit: VERTICES }));
    draw_triangles(gpu, VERTICES / 3)
}

fn abandoned_frame(gpu: &mut Gpu) -> Result<(), Error> {
    gpu.frame().cut_out().draw(&Style::new()).strip(&TRIANGLE);
    draw_triangles(gpu, 1)
}

fn textures_come_and_go(gpu: &mut Gpu) -> Result<(), Error> {
    let texels = vec![0x55; 512 * 512 * 2];
    let image = Image::new(PixelFormat::Rgb565, 512, 512, &texels).expect("the size is legal");
    let free = gpu.free_texture_memory();
    let mut textures: Vec<_> = iter::from_fn(|| gpu.load_texture(&image).ok()).collect();
    assert_eq!(textures.len(), free / texels.len());
    assert!(matches!(gpu.load_texture(&image), Err(Error::OutOfVideoMemory { .. })));

    // Memory is full, so each new texture has to wait for the frame that shows the old one.
    for _ in 0..3 {
        let mut frame = gpu.frame();
        frame.draw(&Style::new().with_texture(textures.last())).strip(&TRIANGLE);
        textures.pop();
        frame.commit()?;
        let before = gpu.vblanks();
        textures.push(gpu.load_texture(&image)?);
        assert_ne!(gpu.vblanks(), before);
    }
    drop(textures);
    assert_eq!(gpu.free_texture_memory(), free);
    Ok(())
}

#[cfg(feature = "overflow")]
fn full_tile_lists(gpu: &mut Gpu) -> Result<(), Error> {
    let screen = [(0.0, 0.0), (0.0, 480.0), (640.0, 0.0), (640.0, 480.0)].map(|(x, y)| Vertex::new(x, y, 1.0));
    let mut frame = gpu.frame();
    for _ in 0..VERTICES / 4 {
        frame.draw(&Style::new()).strip(&screen);
    }
    assert_eq!(frame.commit(), Err(Error::TileListsFull));
    draw_triangles(gpu, 1)
}
