//! Prints each line that is typed on a keyboard, and where a mouse is clicked.

#![no_std]
#![no_main]

extern crate alloc;

use alloc::string::String;

use dc_hal::println;
use dc_maple::{Key, Maple, Port};
use dc_pvr::{Config, Gpu};

#[dc_boot::entry]
fn main(console: dc_hal::Peripherals) -> Result<(), dc_pvr::Error> {
    let mut gpu = Gpu::new(console.video, console.store_queues, Config::new())?;
    let mut maple = Maple::new(console.maple);
    let (mut line, mut x, mut y) = (String::new(), 320, 240);
    loop {
        maple.poll();
        for stroke in
            Port::ALL.into_iter().filter_map(|port| maple.keyboard(port)).flat_map(|keyboard| keyboard.strokes())
        {
            match stroke.key {
                Key::Enter => println!("typed {:?}", core::mem::take(&mut line)),
                Key::Backspace => _ = line.pop(),
                _ => line.extend(stroke.character),
            }
        }
        for mouse in Port::ALL.into_iter().filter_map(|port| maple.mouse(port)) {
            let (right, down) = mouse.motion();
            (x, y) = ((x + right).clamp(0, 639), (y + down).clamp(0, 479));
            mouse.pressed().iter_names().for_each(|(button, _)| println!("{button} click at {x} {y}"));
        }
        gpu.frame().commit()?;
    }
}
