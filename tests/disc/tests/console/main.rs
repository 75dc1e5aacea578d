//! The drive, reading this package's files and songs. Run with `cargo dc test -p disc-tests`.

#![no_std]
#![cfg(target_vendor = "sega")]

extern crate alloc;

mod audio;
mod background;
mod benches;
mod faults;
mod files;

use dc_boot::testing;
use dc_gdrom::{Config, Drive, Error, FileSystem, Route};
use dc_hal::Peripherals;

const LARGE_FILE: &str = "large.bin";

/// Whether `bytes` are those of the large file from `position` on.
fn is_from_large_file(bytes: &[u8], position: usize) -> bool {
    bytes.iter().zip((0..251).cycle().skip(position % 251)).all(|(&byte, expected)| byte == expected)
}

/// Runs `test` directly and through the BIOS, by DMA and by PIO.
fn on_every_route(console: Peripherals, test: impl Fn(&FileSystem) -> Result<(), Error>) -> Result<(), Error> {
    testing::require_disc();
    let mut token = console.gdrom;
    for route in [Route::Direct, Route::Bios] {
        for config in [Config::new().with_route(route), Config::new().with_route(route).without_dma()] {
            dc_hal::println!("{config:?}");
            let drive = Drive::with_config(token, config)?;
            test(&FileSystem::mount(drive.clone())?)?;
            token = drive.free().expect("the test has kept a file or a request");
        }
    }
    Ok(())
}

fn act(line: &str) {
    if !testing::act(line) {
        testing::skip("needs the simulator");
    }
}

/// A number that the simulator knows.
fn observe(key: &str) -> u32 {
    testing::observe(key).unwrap_or_else(|| testing::skip("needs the simulator")).parse().unwrap()
}
