//! Plays the game.

#![no_std]

extern crate alloc;

mod quest;
mod travel;

fn require_soak() {
    if option_env!("DC_SOAK") != Some("1") {
        dc_engine::testing::skip("set DC_SOAK=1 to run it");
    }
}
