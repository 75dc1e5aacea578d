//! Converts models and images to what the Dreamcast reads.
//!
//! [`convert_folder`] is what `cargo dc build` runs on a package's `assets/` folder. The results are in the layouts of
//! [`dc_formats`], and `docs/formats.md` gives the rules of conversion.

#![forbid(unsafe_code)]

mod error;
mod folder;
mod model;
mod picture;
mod sources;

pub use error::Error;
pub use folder::{Report, convert_folder};
