//! A small game on every driver at once, played under seeded faults. `docs/features.md` says how to run it.
//!
//! A chapter has every fault once. Each must be noticed and recovered from, and after it memory must be as it was.

#![no_std]
#![cfg(target_vendor = "sega")]

extern crate alloc;

mod disc;
mod faults;
mod game;
mod levels;
mod music;
mod pad;
mod saves;
mod signs;

use dc_boot::testing::{self, skip};
use dc_hal::time::Instant;
use dc_hal::{Peripherals, println};
use fastrand::Rng;

use crate::faults::Director;
use crate::game::Game;

const MINUTE: u32 = 3600;
/// The drivers' lists keep the capacity that they have grown to, and each gap in the heap has a header.
const HEAP_SLACK: usize = 512;

#[dc_boot::test(timeout = 240)]
fn a_minute_of_play_under_faults(console: Peripherals) {
    play(console, MINUTE);
}

#[dc_boot::test(timeout = 7200)]
fn soak_an_hour_of_play_under_faults(console: Peripherals) {
    if option_env!("DC_SOAK") != Some("1") {
        skip("set DC_SOAK=1 to play for an hour");
    }
    play(console, 60 * MINUTE);
}

fn play(console: Peripherals, frames: u32) {
    let seed = option_env!("DC_SOAK_SEED").map_or(1, |text| text.parse().expect("DC_SOAK_SEED must be a number"));
    let (start, mut random) = (Instant::now(), Rng::with_seed(seed));
    let mut game = Game::new(console, random.fork());
    let (mut chapters, mut first_heap) = (0, None);
    while game.frames() < frames {
        let mut director = Director::new(random.fork());
        while director.step(&mut game) {
            game.step();
        }
        drop(director);
        let heap = game.end_chapter();
        let first = *first_heap.get_or_insert(heap);
        chapters += 1;
        println!("chapter {chapters} ends at frame {}, with {heap} bytes of the heap free", game.frames());
        assert!(heap + HEAP_SLACK >= first, "{} bytes of the heap have leaked", first - heap);
    }
    println!("seed {seed}: {} frames in {} s", game.frames(), start.elapsed().as_secs());
    println!("{}", game.signs);
    game.free();
}

fn act(line: &str) {
    if !testing::act(line) {
        skip("only the simulator injects faults");
    }
}

fn observe(key: &str) -> alloc::string::String {
    testing::observe(key).unwrap_or_else(|| skip("only the simulator injects faults"))
}
