//! Prints each change at the controller ports, until Start is pressed.

#![no_std]
#![no_main]

use dc_hal::println;
use dc_hal::time::{self, Duration};
use dc_maple::{Buttons, Maple, Port};

#[dc_boot::entry]
fn main(console: dc_hal::Peripherals) {
    let mut maple = Maple::new(console.maple);
    let mut last = [None; 4];
    loop {
        maple.poll();
        for (port, last) in Port::ALL.into_iter().zip(&mut last) {
            let pad = maple.controller(port);
            let axes = pad.map(|pad| (pad.stick(), pad.left_trigger(), pad.right_trigger()));
            match (core::mem::replace(last, axes), axes) {
                (None, Some(_)) => println!("{port:?} plugged in"),
                (Some(_), None) => println!("{port:?} pulled out"),
                (before, Some((stick, left, right))) if before != axes => {
                    println!("{port:?} stick {:.1} {:.1}, triggers {left:.1} {right:.1}", stick.x, stick.y);
                }
                _ => {}
            }
            let Some(pad) = pad else { continue };
            pad.pressed().iter_names().for_each(|(name, _)| println!("{port:?} pressed {name}"));
            pad.released().iter_names().for_each(|(name, _)| println!("{port:?} released {name}"));
            if pad.held().contains(Buttons::START) {
                return;
            }
        }
        time::delay(Duration::from_millis(16));
    }
}
