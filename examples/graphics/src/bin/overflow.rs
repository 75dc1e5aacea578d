//! Two red frames that are too big, between a green one and a blue one. They are dropped.
//!
//! The simulator stops at full tile lists unless it is run with `--allow ta-overflow`. Flycast has no tile
//! lists, and so draws the second red frame.

#![no_std]
#![no_main]

use dc_hal::time::{self, Duration};
use dc_hal::{Peripherals, println};
use dc_pvr::{Color, Config, Error, Gpu, Style, Vertex};

#[dc_boot::entry]
fn main(console: Peripherals) -> Result<(), Error> {
    let config = Config::new().with_vertices(400).with_tile_entries(1000);
    let mut gpu = Gpu::new(console.video, console.store_queues, config)?;
    let [green, red, blue] = [Color::rgb(40, 200, 80), Color::rgb(220, 40, 40), Color::rgb(40, 90, 200)];
    // A square has four vertices, and takes an entry in each tile that it touches.
    for (count, size, color) in [(1, 400.0, green), (101, 16.0, red), (40, 400.0, red), (1, 400.0, blue)] {
        let square = [[0.0, 0.0], [size, 0.0], [0.0, size], [size, size]]
            .map(|[x, y]| Vertex::new(120.0 + x, 40.0 + y, 1.0).with_color(color));
        let mut frame = gpu.frame();
        for _ in 0..count {
            frame.draw(&Style::new()).strip(&square);
        }
        match frame.commit() {
            Ok(()) => println!("{count} of {size} pixels: drawn"),
            Err(error @ (Error::TooManyVertices { .. } | Error::TileListsFull)) => {
                println!("{count} of {size} pixels: {error}")
            }
            Err(error) => return Err(error),
        }
        time::delay(Duration::from_millis(500));
    }
    println!("Frames dropped: {}", gpu.statistics().dropped);
    Ok(())
}
