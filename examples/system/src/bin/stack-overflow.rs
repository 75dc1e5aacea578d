//! What endless recursion looks like: a report, and exit code 102.

#![no_std]
#![no_main]

use core::hint::black_box;

fn explore(room: u32) -> u32 {
    if room == 0 { 0 } else { black_box(explore(room + 1)) + 1 }
}

#[dc_boot::entry]
fn main(_console: dc_hal::Peripherals) {
    dc_hal::println!("{} rooms", explore(black_box(1)));
}
