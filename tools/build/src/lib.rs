//! Drives cargo and rustc to build a package for the Dreamcast.
//!
//! rustc has no SH-4 back end, so it is made to stop at whole-program LLVM IR, which `dc-codegen` then compiles:
//!
//! 1. [`Sysroot`] builds `core` and `alloc` once for each Rust release, into a cache that all projects share.
//! 2. [`Sysroot::cargo`] runs stable cargo against it, with this process as the wrapper around rustc. The target's
//!    "executable" is a `.ll` file, so cargo tracks its freshness like any other.
//! 3. [`link`] turns that file into an ELF.
//!
//! A program that uses this crate must call [`run_as_rustc_wrapper`] first in its `main`.

mod cargo;
mod cures;
mod files;
mod link;
mod rust_src;
mod sysroot;
mod toolchain;
mod wrapper;

pub use cargo::{Program, compile};
pub use files::{lock_folder, write_atomically};
pub use link::{LinkOptions, link};
pub use rust_src::find_rust_src;
pub use sysroot::Sysroot;
pub use toolchain::{PINNED_RUST, Toolchain};
pub use wrapper::run_as_rustc_wrapper;

/// What cargo and rustc call the console.
pub const TARGET: &str = "sh4-sega-dreamcast";

/// Receives progress in cargo's style: a verb, and the rest of the line.
pub type Progress<'a> = &'a dyn Fn(&str, &str);
