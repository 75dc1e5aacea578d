//! A game engine for the Dreamcast. Its parts are separate modules, and a game pays only for those that it uses.

#![no_std]
#![deny(unsafe_code)]

extern crate alloc;

pub mod files;
pub mod math;

/// `assets/models/Red Ship.obj` becomes `assets::models::RED_SHIP_OBJ`, an
/// [`Asset`](asset::Asset)`<`[`Model`](asset::Model)`>`. A name that is not there does not compile:
///
/// ```compile_fail,E0425
/// dc_engine::assets!();
/// let ship = assets::SHIP_OBJ;
/// ```
pub use dc_engine_macros::assets;
pub use dc_formats::asset;
