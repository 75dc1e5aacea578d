//! The console's region, and what its owner chose in the settings menu. Nothing here writes to the flash memory.
//!
//! ```no_run
//! use dc_hal::flash::{self, Language};
//!
//! let greeting = match flash::settings()?.language {
//!     Language::French => "Bonjour",
//!     _ => "Hello",
//! };
//! # Ok::<(), dc_hal::time::TimedOut>(())
//! ```

mod layout;

use volatile_register::RO;

use crate::interrupt::Shared;
use crate::mmio;
use crate::time::{self, Duration, TimedOut};

const FLASH: usize = 0xA020_0000;
/// SB_GDST. The drive shares the flash memory's bus, and a read during its DMA is a bus error.
const DRIVE_DMA_RUNNING: usize = 0xA05F_7418;
const DRIVE_LIMIT: Duration = Duration::from_secs(15);

/// Where the console was sold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Region {
    /// Japan and the rest of Asia.
    Japan,
    /// North America.
    Usa,
    /// Europe.
    Europe,
}

/// The television standard that the console was built for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Broadcast {
    /// 525 lines at 60 Hz.
    Ntsc,
    /// 625 lines at 50 Hz.
    Pal,
    /// Brazil's 525 lines at 60 Hz.
    PalM,
    /// Argentina's 625 lines at 50 Hz.
    PalN,
}

/// The language of the console's menus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Language {
    Japanese,
    English,
    German,
    French,
    Spanish,
    Italian,
}

/// How the owner wants sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audio {
    /// Two channels.
    Stereo,
    /// The same on both.
    Mono,
}

/// What the flash memory holds. Where it is blank or damaged, this has the factory's choice, or failing that NTSC,
/// English, stereo and automatic start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// Where the console was sold, unless it has an unknown code.
    pub region: Option<Region>,
    /// Its television standard.
    pub broadcast: Broadcast,
    /// The owner's language.
    pub language: Language,
    /// Stereo or mono.
    pub audio: Audio,
    /// Whether a disc starts without going through the menu.
    pub auto_start: bool,
}

/// The console's settings. The first call reads them, once any GD-ROM DMA has ended, and later calls cost nothing.
pub fn settings() -> Result<Settings, TimedOut> {
    static KNOWN: Shared<Option<Settings>> = Shared::new(None);

    // The lock keeps a handler from starting the drive's DMA halfway through.
    time::wait_until(DRIVE_LIMIT, || {
        KNOWN.lock(|known| {
            if known.is_none() && !is_drive_dma_running() {
                // SAFETY: the layout's offsets lie in the flash memory, and reading it changes nothing.
                *known = Some(layout::read(&|offset| unsafe { mmio::block::<RO<u8>>(FLASH + offset) }.read()));
            }
            known.is_some()
        })
    })?;
    KNOWN.get().ok_or(TimedOut)
}

fn is_drive_dma_running() -> bool {
    // SAFETY: this is a 32-bit status register.
    let status = unsafe { mmio::block::<RO<u32>>(DRIVE_DMA_RUNNING) }.read();
    // In lxdream it reads as all ones until the drive is unlocked.
    status & 1 != 0 && status != u32::MAX
}
