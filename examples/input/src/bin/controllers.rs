//! Prints what is plugged in and pressed, on pads and on VMUs. The right trigger rumbles.

#![no_std]
#![no_main]

use dc_hal::println;
use dc_hal::time::Duration;
use dc_maple::{Change, Maple};
use dc_pvr::{Config, Gpu};

#[dc_boot::entry]
fn main(console: dc_hal::Peripherals) -> Result<(), dc_pvr::Error> {
    let mut gpu = Gpu::new(console.video, console.store_queues, Config::new())?;
    let mut maple = Maple::new(console.maple);
    loop {
        maple.poll();
        for change in maple.changes() {
            match *change {
                Change::Plugged(place) => {
                    println!("{place:?}: {}", maple.device(place).map_or("", |device| device.name()))
                }
                Change::Unplugged(place) => println!("{place:?}: gone"),
            }
        }
        for (port, pad) in maple.controllers() {
            let (x, y) = pad.stick().with_dead_zone(0.1);
            for (button, _) in pad.pressed().iter_names() {
                println!("{port:?} pressed {button}, with the stick at {x:.1} {y:.1}");
            }
            if let Some(pack) = maple.rumble(port) {
                pack.play(pad.right_trigger().to_num(), Duration::from_millis(100));
            }
        }
        for vmu in maple.vmus() {
            vmu.watch_buttons(true);
            for (button, _) in vmu.pressed().iter_names() {
                println!("{:?} pressed {button}", vmu.slot());
            }
        }
        gpu.frame().commit()?;
    }
}
