//! Overflows a stack, in the way that the console's language picks, so that one build serves every case.

#![no_std]
#![no_main]

use core::hint::black_box;
use core::mem::MaybeUninit;

use dc_hal::flash::{self, Language};
use dc_hal::time::{self, Alarm, Duration};

#[inline(never)]
fn recurse(depth: u32) -> u32 {
    if depth == 0 { 0 } else { black_box(recurse(black_box(depth - 1))) + 1 }
}

/// Nothing but the prologue touches the frame.
#[inline(never)]
fn reserve<const BYTES: usize>() {
    black_box(&mut MaybeUninit::<[u8; BYTES]>::uninit());
}

#[dc_boot::entry]
fn main(_console: dc_hal::Peripherals) {
    match flash::settings().unwrap().language {
        Language::English => reserve::<{ 127 * 1024 }>(),
        Language::French => _ = recurse(u32::MAX),
        Language::German => reserve::<{ 300 * 1024 }>(),
        Language::Spanish => Alarm::after(Duration::ZERO, reserve::<{ 40 * 1024 }>).detach(),
        _ => dc_hal::interrupt::free(|_| _ = recurse(17_000)),
    }
    time::delay(Duration::from_millis(2));
}
