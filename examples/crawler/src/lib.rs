//! Emberdeep, apart from its entry point, so that tests can play it too.
//!
//! The scenes in `assets/levels` say what stands where, and `actors` has the behaviours that they name. [`Game`] leads
//! from screen to screen. It prints a line at each event, for input scripts to wait on.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod actors;
mod bolts;
mod camera;
mod cues;
mod game;
mod ground;
mod health;
mod hud;
mod menus;
mod pickups;
mod progress;
mod room;

pub use game::{Game, Screen};
pub use health::Health;
pub use progress::Progress;

dc_engine::assets!();
