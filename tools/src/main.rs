//! Builds and runs Dreamcast games written in Rust.

fn main() {}
