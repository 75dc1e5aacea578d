//! The Dreamcast's video output and PowerVR2 graphics.
//!
//! The [`Gpu`] lends out a [`Frame`], which is filled with triangle strips in screen coordinates and then committed.
//! The hardware draws it while the program builds the next, and it is shown from the vertical blank after that.
//! A program that sets its own pixels takes a [`Framebuffer`] instead.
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
mod clip;
mod color;
mod config;
mod crash_screen;
mod error;
mod fog;
mod frame;
mod framebuffer;
mod gpu;
mod header;
pub mod list;
mod memory;
mod palette;
mod regions;
mod registers;
mod renderer;
mod sprite;
mod statistics;
mod style;
mod target;
mod texture;
mod upload;
pub mod vertex;
mod video;
mod volume;
mod yuv;

pub use batch::{Batch, Control, Reserved};
pub use clip::{Clip, Tiles};
pub use color::Color;
pub use config::Config;
pub use crash_screen::enable_crash_screen;
pub use dc_formats::texture::{Image, Layout, PixelFormat};
pub use dc_hal::av::Cable;
pub use error::Error;
pub use fog::FogTable;
pub use frame::Frame;
pub use framebuffer::Framebuffer;
pub use gpu::Gpu;
pub use palette::{Palette, PaletteFormat};
pub use regions::Sorting;
pub use sprite::{Sprite, Sprites};
pub use statistics::Statistics;
pub use style::{Blend, Combine, Cull, DepthTest, Factor, Filter, Fog, Style, Wrap};
pub use texture::Texture;
pub use upload::Upload;
pub use vertex::Vertex;
pub use video::{ColorDepth, Mode, Resolution, Television};
pub use volume::Affects;
pub use yuv::Yuv420;
