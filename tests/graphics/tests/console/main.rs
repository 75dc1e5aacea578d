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
fn needs_whole_hardware(reason: &str) {
    if !has_whole_hardware() {
        skip(reason);
    }
}

/// True in the simulator, and under dcload, which is how tests reach a console.
fn has_whole_hardware() -> bool {
    dc_hal::dcload::link().is_some() || observe("frames").is_some()
}
