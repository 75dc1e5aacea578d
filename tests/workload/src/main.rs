//! Allocates, sorts, looks up, formats and parses for ever, to measure the simulator's speed on
//! branchy integer code.

#![no_std]
#![no_main]
extern crate alloc;

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

fn round(seed: u32) -> u32 {
    let next = |state: &u32| Some(state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223));
    let mut numbers: Vec<u32> = core::iter::successors(Some(seed), next).take(1000).collect();
    let mut counts = BTreeMap::<String, u32>::new();
    for number in &numbers {
        *counts.entry(format!("{}", number >> 23)).or_default() += 1;
    }
    numbers.sort_unstable();
    let total: u32 = counts.iter().map(|(text, count)| text.parse::<u32>().unwrap_or(0) * count).sum();
    total ^ numbers[numbers.len() / 2]
}

#[dc_boot::entry]
fn main(_console: dc_hal::Peripherals) {
    let mut seed = 1;
    loop {
        seed = core::hint::black_box(round(seed));
    }
}
