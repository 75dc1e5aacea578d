//! A game engine for the Dreamcast. Its parts are separate modules, and a game pays only for those that it uses.
//!
//! ```no_run
//! #![no_std]
//! #![no_main]
//!
//! use dc_engine::prelude::*;
//!
//! #[dc_engine::entry]
//! fn main(console: Peripherals) -> Result<(), Error> {
//!     let mut engine = Engine::new(console)?;
//!     let mut presses = 0;
//!     loop {
//!         while engine.step()? {
//!             presses += u32::from(engine.input.pressed(Button::A));
//!         }
//!         engine.gui.text([48.0, 40.0], format_args!("Presses: {presses}"));
//!         engine.draw()?;
//!     }
//! }
//! ```
//!
//! Start from [`Engine`]. `docs/engine.md` is the manual.

#![no_std]
#![deny(unsafe_code)]
#![warn(missing_debug_implementations)]

extern crate alloc;

pub mod adventure;
pub mod animation;
pub mod audio;
pub mod cache;
mod clock;
mod color;
pub mod debug;
mod describe;
pub mod effects;
mod engine;
mod error;
pub mod files;
pub mod gui;
pub mod input;
pub mod land;
pub mod manners;
pub mod math;
mod module;
pub mod physics;
pub mod population;
pub mod prelude;
pub mod render;
pub mod save;
pub mod scene;
pub mod story;
pub mod video;
mod warnings;
pub mod world;

pub use clock::Clock;
pub use dc_boot::testing;
/// Marks a benchmark, as [`boot::bench`] does.
pub use dc_engine_macros::bench;
/// Marks the function where the game starts. It takes [`Peripherals`], and may return a `Result`: an error is then
/// printed, and shown on the television.
pub use dc_engine_macros::entry;
/// Marks a test that needs the console, as [`boot::test`] does.
pub use dc_engine_macros::test;
pub use dc_hal::{Peripherals, print, println};
pub use dc_pvr::Color;
pub use engine::{Engine, Spare};
pub use error::{Error, ErrorKind};
pub use world::{Entity, Transform};
pub use {
    dc_aica as aica, dc_boot as boot, dc_formats as formats, dc_gdrom as gdrom, dc_hal as hal, dc_maple as maple,
    dc_pvr as pvr,
};

/// `assets/models/Red Ship.obj` becomes `assets::models::RED_SHIP_OBJ`, an
/// [`Asset`](asset::Asset)`<`[`Model`](asset::Model)`>`. A name that is not there does not compile:
///
/// ```compile_fail,E0425
/// dc_engine::assets!();
/// let ship = assets::SHIP_OBJ;
/// ```
pub use dc_engine_macros::assets;
pub use dc_formats::asset;

/// Whether the tests are to run at their full length.
#[cfg(all(test, not(target_vendor = "sega")))]
fn is_soak() -> bool {
    extern crate std;
    std::env::var_os("DC_SOAK").is_some_and(|value| value == "1")
}
