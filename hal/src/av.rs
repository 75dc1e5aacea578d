//! What the video and sound drivers share: the cable's sense pins, and the one register that holds bits of both.

use volatile_register::{RO, RW};

use crate::time::TimedOut;
use crate::{g2, interrupt, mmio};

const PCTRA: usize = 0xFF80_002C;
const PDTRA: usize = 0xFF80_0030;
const SENSE_PIN_CONTROL: u32 = 0xF << 16;
const SENSE_PINS_AS_INPUTS: u32 = 0xA << 16;

const SHARED_REGISTER: usize = 0xA070_2C00;
const VIDEO_OUTPUT: u32 = 3 << 8;
const SOUND_CPU_RESET: u32 = 1;

/// The kind of video cable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cable {
    /// A VGA box: 31 kHz, never interlaced.
    Vga = 0,
    /// RGB SCART, for a television.
    Rgb = 2,
    /// Composite, S-Video or RF, for a television.
    Composite = 3,
}

/// The cable that is plugged in. No cable at all reads as composite.
pub fn cable() -> Cable {
    // SAFETY: these are port A's control and data registers, and only the two sense pins change.
    let pins = interrupt::free(|_| unsafe {
        mmio::block::<RW<u32>>(PCTRA).modify(|control| control & !SENSE_PIN_CONTROL | SENSE_PINS_AS_INPUTS);
        mmio::block::<RO<u16>>(PDTRA).read()
    });
    match pins >> 8 & 3 {
        0 => Cable::Vga,
        2 => Cable::Rgb,
        _ => Cable::Composite,
    }
}

/// Tells the video encoder which signals to make. This is for the video driver.
#[doc(hidden)]
pub fn set_video_output(cable: Cable) -> Result<(), TimedOut> {
    change(VIDEO_OUTPUT, (cable as u32) << 8)
}

/// Holds the AICA's ARM processor in reset, or lets it run.
#[doc(hidden)]
pub fn set_sound_cpu_reset(held: bool) -> Result<(), TimedOut> {
    change(SOUND_CPU_RESET, held.into())
}

fn change(field: u32, value: u32) -> Result<(), TimedOut> {
    // SAFETY: this module is the register's only user, and keeps the other driver's bits.
    g2::access(|bus| unsafe {
        let others = bus.read(SHARED_REGISTER)? & !field;
        bus.write(SHARED_REGISTER, others | value)
    })
}
