//! The Dreamcast's video output and PowerVR2 graphics.
//!
//! The [`Gpu`] lends out a [`Frame`], which is filled with triangle strips in screen coordinates and then committed.
//! The hardware draws it while the program builds the next, and it is shown from the vertical blank after that.
//!
//! ```no_run
//! use dc_pvr::{Color, Config, Gpu, Style, Vertex};
//!
//! # fn main() -> Result<(), dc_pvr::Error> {
//! # let console = unsafe { dc_hal::Peripherals::steal() };
//! let mut gpu = Gpu::new(console.video, console.store_queues, Config::new())?;
//! loop {
//!     let mut frame = gpu.frame();
//!     frame.draw(&Style::new()).strip(&[
//!         Vertex::new(320.0, 100.0, 1.0).with_color(Color::rgb(255, 0, 0)),
//!         Vertex::new(160.0, 380.0, 1.0).with_color(Color::rgb(0, 255, 0)),
//!         Vertex::new(480.0, 380.0, 1.0).with_color(Color::rgb(0, 0, 255)),
//!     ]);
//!     frame.commit()?;
//! }
//! # }
//! ```
//!
//! `docs/graphics.md` explains the pipeline, the use of video memory and the limits.

#![no_std]

extern crate alloc;

mod accelerator;
mod batch;
mod config;
mod error;
mod frame;
mod gpu;
pub mod list;
mod memory;
mod registers;
mod renderer;
mod style;
mod texture;
mod vertex;
mod video;

pub use batch::Batch;
pub use config::Config;
pub use dc_formats::texture::{Image, PixelFormat};
pub use dc_hal::av::Cable;
pub use error::Error;
pub use frame::Frame;
pub use gpu::Gpu;
pub use style::{Blend, Cull, DepthTest, Filter, Style, Wrap};
pub use texture::Texture;
pub use vertex::{Color, Vertex};
pub use video::{Mode, Television};
