//! Feeds the code generator IR that rustc seldom writes, and checks the result with qemu, binutils and GDB.
//!
//! Whole Rust programs are tested in `tests/codegen`.

mod bad_input;
mod debugging;
mod linking;
mod loops;
mod reach;
mod shapes;
mod support;
mod widths;
