//! The Maple bus, on a console or a model of one. Run with `cargo dc test -p input-tests`.

#![no_std]
#![cfg(target_vendor = "sega")]

extern crate alloc;

mod accessories;
mod cards;
mod controllers;
mod others;

use alloc::string::String;

use dc_boot::testing::{self, skip};
use dc_hal::time::Duration;
use dc_hal::{Peripherals, interrupt};
use dc_maple::Maple;

fn act(line: &str) {
    if !testing::act(line) {
        skip("needs the simulator");
    }
}

fn observe(key: &str) -> String {
    testing::observe(key).unwrap_or_else(|| skip("needs the simulator"))
}

/// Lets that many frames pass, and then polls once.
fn pass(maple: &mut Maple, frames: u32) {
    let _ = interrupt::sleep_until(frames * Duration::from_micros(16_683), || false);
    maple.poll();
}

/// A driver that has found what `lines` plug in.
fn start(console: Peripherals, lines: &[&str]) -> Maple {
    lines.iter().for_each(|line| act(line));
    let mut maple = Maple::new(console.maple);
    pass(&mut maple, 22);
    maple
}
