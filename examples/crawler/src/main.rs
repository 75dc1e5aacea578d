//! Emberdeep: fight down through four rooms, and take back the Ember.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

use dc_engine::prelude::*;

#[dc_engine::entry]
fn main(console: Peripherals) -> Result<(), Error> {
    let mut game = emberdeep::Game::new(console)?;
    loop {
        game.frame()?;
    }
}
