//! Sets pixels with the processor alone, at 320x240: colour bars, and a square that crosses them.

#![no_std]
#![no_main]

use dc_hal::{Peripherals, println};
use dc_pvr::{Color, Config, Error, Framebuffer, Resolution};

#[dc_boot::entry]
fn main(console: Peripherals) -> Result<(), Error> {
    let config = Config::new().with_resolution(Resolution::Low);
    let mut screen = Framebuffer::new(console.video, console.store_queues, config)?;
    let mode = screen.mode();
    println!("{}x{} at {} Hz on {:?}", mode.width(), mode.height(), mode.refresh_rate(), mode.cable());

    for step in (0..360).cycle() {
        screen.clear(Color::rgb(24, 24, 48));
        for bar in 0..8 {
            let [blue, red, green] = [1, 2, 4].map(|bit| if bar & bit == 0 { 224 } else { 0 });
            screen.fill([40 * bar, 40], [40, 160], Color::rgb(red, green, blue));
        }
        screen.fill([(step + 180) % 360 - 40, 100], [40, 40], Color::rgb(255, 128, 0));
        screen.flip()?;
    }
    Ok(())
}
