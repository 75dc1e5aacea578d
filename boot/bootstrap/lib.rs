//! The SH-4 code in IP.BIN, as source for `dc-disc` to assemble.

#![no_std]

/// Stands where the licence block goes, on a disc that has none.
pub const STUB: &str = include_str!("stub.s");
/// Runs after the licence screen.
pub const FIRST: &str = include_str!("bootstrap1.s");
/// Runs last, and starts the program.
pub const SECOND: &str = include_str!("bootstrap2.s");
