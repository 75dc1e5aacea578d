//! `dc-pvr` on the console. Run with `cargo dc test -p graphics-tests`.

#![no_std]
#![cfg(target_vendor = "sega")]

extern crate alloc;

mod benches;
mod card;
mod frames;
mod memory;
mod styles;
mod textures;
mod vertices;
mod video;
mod volumes;

use dc_boot::testing::{observe, skip};

/// Skips a test of something that Flycast does not emulate.
fn needs_simulator(reason: &str) {
    if !in_simulator() {
        skip(reason);
    }
}

fn in_simulator() -> bool {
    observe("frames").is_some()
}
