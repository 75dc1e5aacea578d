//! Programs written against the first release of each crate for the console. They may gain lines, and never lose one.

#![no_std]
#![cfg(target_vendor = "sega")]

extern crate alloc;

mod aica;
mod boot;
mod engine;
mod gdrom;
mod hal;
mod maple;
mod pvr;
