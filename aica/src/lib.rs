//! Sound effects and streamed music on the Dreamcast's AICA.
//!
//! ```no_run
//! use dc_aica::{Aica, Effect, Settings};
//!
//! # fn play(console: dc_hal::Peripherals, file: &[u8]) -> Result<(), dc_aica::Error> {
//! let mut aica = Aica::new(console.sound)?;
//! let coin = aica.load(&Effect::parse(file)?)?;
//! let voice = aica.play(&coin, Settings::new().with_pan(-0.5))?;
//! aica.adjust(voice, |settings| settings.volume = 0.25)?;
//! # Ok(())
//! # }
//! ```

#![no_std]

extern crate alloc;

mod error;
mod memory;
mod mixer;
mod registers;
mod settings;
mod sound;
mod stream;
mod track;

pub use dc_formats::sound::{Cursor, Effect, Encoding, Format, Header};

pub use self::error::Error;
pub use self::memory::MemoryUse;
pub use self::mixer::{Aica, Voice};
pub use self::settings::{Pitch, Settings};
pub use self::sound::{Sound, Upload};
pub use self::stream::Stream;
