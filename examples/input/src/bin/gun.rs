//! Flashes the screen when a light gun's trigger is pulled, and prints where it points.

#![no_std]
#![no_main]

use dc_hal::println;
use dc_maple::{Buttons, Maple};
use dc_pvr::{Color, Config, Gpu, Style, Vertex};

/// The gun must wait until the flash has reached the screen.
const FRAMES_UNTIL_SHOWN: u8 = 2;
const FLASH_FRAMES: u8 = 4;

#[dc_boot::entry]
fn main(console: dc_hal::Peripherals) -> Result<(), dc_pvr::Error> {
    let mut gpu = Gpu::new(console.video, console.store_queues, Config::new())?;
    let mut maple = Maple::new(console.maple);
    let mut shot = None;
    loop {
        maple.poll();
        for (port, buttons) in maple.controllers() {
            let Some(gun) = maple.light_gun(port) else { continue };
            if buttons.pressed().contains(Buttons::A) {
                shot = Some((port, 0));
            }
            if shot == Some((port, FRAMES_UNTIL_SHOWN)) {
                gun.start_aim();
            }
            if let Some(aim) = gun.aim() {
                println!("{port:?} shot {aim:?}");
            }
        }
        shot = shot.map(|(port, age)| (port, age + 1)).filter(|&(_, age)| age <= FLASH_FRAMES);
        let mut frame = gpu.frame();
        if shot.is_some() {
            let corners = [(0.0, 0.0), (0.0, 480.0), (640.0, 0.0), (640.0, 480.0)];
            let white = Color::rgb(255, 255, 255);
            frame.draw(&Style::new()).strip(&corners.map(|(x, y)| Vertex::new(x, y, 1.0).with_color(white)));
        }
        frame.commit()?;
    }
}
