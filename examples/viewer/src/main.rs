//! Reads a model from the disc and draws it lit and textured. The stick turns it.
//!
//! To see another model, replace the files in `assets/`; `docs/graphics.md` has the details.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

use dc_hal::{Peripherals, println};

#[dc_boot::entry]
fn main(console: Peripherals) {
    if let Err(message) = model_viewer::run(console, |_| true) {
        println!("viewer: {message}");
        dc_boot::exit(1);
    }
}
