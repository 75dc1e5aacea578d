//! Checks the manual's code and links.
//!
//! `cargo dc clippy -p manual --all-targets` type-checks every `rust` block of README.md and docs/ for the console. An
//! error names a copy of the page, at the page's own line. `cargo test -p manual` follows the links.
//!
//! A block that has `#![no_std]` is a whole file, and gets nothing but its assets. Any other is the body of a function
//! that has `console` and may use `?`, `Vec`, `String`, `vec!` and `format!`. Under docs/engine/ it also has the prelude
//! and `engine`. A comment on the lines just before the block, which a reader does not see, gives it the rest:
//!
//! | Comment | Meaning |
//! |---|---|
//! | `<!-- body: use dc_pvr::Gpu; given!(gpu: Gpu); -->` | The function starts with this code |
//! | `<!-- items: use core::arch::global_asm; -->` | The block is not in a function, and follows these items |
//!
//! Each `assets::NAME_EXTENSION` that a block names exists, with the type that such a file would get.

#![cfg_attr(target_vendor = "sega", no_std)]

// Several blocks define `main`, so they can be checked together but never linked.
#[cfg(all(clippy, target_vendor = "sega"))]
mod blocks;
#[cfg(all(test, not(target_vendor = "sega")))]
mod links;
#[cfg(all(test, not(target_vendor = "sega")))]
mod markdown;
