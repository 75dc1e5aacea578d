//! Lists an assets folder and names what each file becomes, without converting anything.
//!
//! The converter (`dc-assets`) and the macro that gives a game its constants (`dc_engine::assets!`) both start from a
//! [`Catalog`], so they cannot disagree. What is hidden from these pages is for those two, and may change in any release.

#![forbid(unsafe_code)]

mod catalog;
pub mod classes;
mod constants;
mod error;
mod lone;
mod pattern;
mod source;
#[doc(hidden)]
pub mod text;

pub use catalog::Catalog;
pub use classes::Class;
pub use constants::constants;
pub use error::{Error, Result};
pub use pattern::Patterns;
pub use source::Source;
