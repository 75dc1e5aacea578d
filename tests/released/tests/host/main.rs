//! Programs written against the first release of each crate for the host. They may gain lines, and never lose one.

#![cfg_attr(target_vendor = "sega", no_std)]
#![cfg(not(target_vendor = "sega"))]

mod assets;
mod build;
mod catalog;
mod codegen;
mod disc;
mod formats;
mod gdb;
mod output;
mod run;
mod sh4;
mod sim;
