//! Panics in an interrupt handler, with a message whose formatting panics too.

#![no_std]
#![no_main]

use core::fmt;

use dc_hal::time::{self, Duration};

struct Treacherous;

impl fmt::Display for Treacherous {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        panic!("{}", Treacherous)
    }
}

#[dc_boot::entry]
fn main(mut console: dc_hal::Peripherals) {
    console.timer.start(Duration::from_millis(1), || panic!("{} lives left\n{}", 9, Treacherous)).unwrap();
    time::delay(Duration::from_secs(1));
}
