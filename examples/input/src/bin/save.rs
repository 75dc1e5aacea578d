//! Counts its runs in a save on the first VMU, with a picture on the VMU's screen while it writes and a beep after.

#![no_std]
#![no_main]

extern crate alloc;

use alloc::boxed::Box;

use dc_hal::println;
use dc_hal::time::{self, Duration};
use dc_maple::{Bitmap, Error, Icon, Maple, Save};

const FILE: &str = "REVERIE.RUNS";

#[dc_boot::entry]
fn main(console: dc_hal::Peripherals) -> Result<(), Box<dyn core::error::Error>> {
    let maple = Maple::new(console.maple);
    let vmu = maple.vmus().next().ok_or("there is no memory card")?;
    let runs = match vmu.start_read(FILE).wait() {
        Err(Error::NotFound) => 1,
        file => u32::from_le_bytes(Save::parse(&file?)?.data.try_into()?) + 1,
    };

    let is_moon = |x: usize, y: usize| {
        let distance = |centre: usize| x.abs_diff(centre).pow(2) + y.abs_diff(16).pow(2);
        distance(16) < 180 && distance(23) > 120
    };
    let mut palette = [0xF125; 16];
    palette[1] = 0xFFE9;
    let frames = [Icon::frame(|x, y| is_moon(x, y).into())];
    let file =
        Save::new("Reverie", "How often it has run", Icon::new(palette, &frames), &runs.to_le_bytes()).to_bytes()?;

    vmu.show(&Bitmap::from_fn(is_moon));
    let writing = vmu.start_write(FILE, file);
    while !writing.is_done() {
        // A game would draw a frame here.
        time::delay(Duration::from_millis(16));
    }
    writing.wait()?;
    vmu.beep(4000, Duration::from_millis(100));

    let listing = vmu.start_list().wait()?;
    for file in &listing.files {
        println!("{:12} {:3} blocks, {}", file.name, file.blocks, file.modified);
    }
    println!(
        "run {runs}; {} blocks free; the VMU's clock says {:?}",
        listing.free_blocks,
        vmu.start_read_clock().wait()
    );
    Ok(())
}
