//! The video signal, and which framebuffer it shows.

pub(crate) mod display;
mod mode;
pub(crate) mod signal;

pub use mode::{ColorDepth, Mode, Resolution, Television};
