//! The chip's registers and memory, which are reached through the G2 bus.

use core::sync::atomic::{AtomicU8, Ordering};

use dc_hal::g2::{self, Bus};
use dc_hal::time::{self, Duration, TimedOut};

pub const CHANNEL_COUNT: u8 = 64;
/// The frames that the mixer makes in a second.
pub const OUTPUT_RATE: u32 = 44_100;
pub const MEMORY_PHYSICAL: u32 = 0x0080_0000;

const BASE: usize = 0xA070_0000;
const MEMORY: usize = 0xA000_0000 | MEMORY_PHYSICAL as usize;
const MASTER: usize = BASE + 0x2800;
const MONITOR_SELECT: usize = BASE + 0x280C;
const MONO: u32 = 1 << 15;
/// Just over one of the mixer's frames.
const ONE_ROUND: Duration = Duration::from_micros(24);

/// A channel's registers, by offset.
#[derive(Clone, Copy)]
pub enum Register {
    /// KYONEX, KYONB, LPCTL, PCMS and the top of SA.
    Control = 0x00,
    Address = 0x04,
    LoopStart = 0x08,
    End = 0x0C,
    /// D2R, D1R and AR.
    Attack = 0x10,
    /// KRS, DL and RR.
    Release = 0x14,
    /// OCT and FNS.
    Pitch = 0x18,
    /// DISDL and DIPAN.
    Pan = 0x24,
    /// TL, and the filter's switch and Q.
    Level = 0x28,
}

/// Applies the key bit of every channel.
pub const KEY_EXECUTE: u32 = 1 << 15;
pub const KEY_ON: u32 = 1 << 14;
pub const LOOP: u32 = 1 << 9;
/// The ADPCM format whose decoder carries on round a loop.
pub const STREAMING_ADPCM: u32 = 3;
pub const NO_KEY_RATE_SCALING: u32 = 0xF << 10;
pub const FULL_DIRECT_SEND: u32 = 0xF << 8;
pub const FILTER_OFF: u32 = 0x24;

/// What the chip tells about one channel at a time.
#[derive(Clone, Copy)]
pub enum Monitor {
    /// The envelope's phase in bits 14 and 13, and its attenuation below them.
    Envelope = 0x2810,
    /// The frame being played.
    Position = 0x2814,
}

static MONITORED: AtomicU8 = AtomicU8::new(u8::MAX);

pub fn write(bus: &mut Bus, channel: u8, register: Register, value: u32) -> Result<(), TimedOut> {
    write_at(bus, channel, register as usize, value)
}

fn write_at(bus: &mut Bus, channel: u8, offset: usize, value: u32) -> Result<(), TimedOut> {
    // SAFETY: this crate owns the channels, and none of their registers can reach main RAM.
    unsafe { bus.write(BASE + 0x80 * usize::from(channel % CHANNEL_COUNT) + offset, value) }
}

/// Releases a channel, mutes it, and switches off its oscillator, effect send and filter.
pub fn reset_channel(channel: u8) -> Result<(), TimedOut> {
    const OPEN_CUTOFF: u32 = 0x1FF8;
    const FASTEST_RELEASE: u32 = NO_KEY_RATE_SCALING | 0x1F;
    g2::access(|bus| {
        write(bus, channel, Register::Release, FASTEST_RELEASE)?;
        write(bus, channel, Register::Control, KEY_EXECUTE)?;
        [0x1C, 0x20, Register::Pan as usize, 0x40, 0x44]
            .into_iter()
            .try_for_each(|at| write_at(bus, channel, at, 0))?;
        (0x2C..0x40).step_by(4).try_for_each(|at| write_at(bus, channel, at, OPEN_CUTOFF))
    })
}

pub fn set_master(level: u32, is_mono: bool) -> Result<(), TimedOut> {
    // SAFETY: the register's other bits are zero on every retail console.
    g2::access(|bus| unsafe { bus.write(MASTER, level | if is_mono { MONO } else { 0 }) })
}

/// Lets the chip visit every channel once.
pub fn wait_one_round() {
    let _ = time::wait_until(ONE_ROUND, || false);
}

pub fn read_monitor(channel: u8, monitor: Monitor) -> Result<u32, TimedOut> {
    // SAFETY: this is the only user of the monitor, and it cannot be interrupted.
    g2::access(|bus| unsafe {
        if MONITORED.load(Ordering::Relaxed) != channel {
            MONITORED.store(u8::MAX, Ordering::Relaxed);
            bus.write(MONITOR_SELECT, u32::from(channel) << 8)?;
            bus.drain()?;
            wait_one_round();
            MONITORED.store(channel, Ordering::Relaxed);
        }
        Ok(bus.read(BASE + monitor as usize)? & 0xFFFF)
    })
}

/// Writes the word at `address`, a multiple of four, in sound memory.
#[inline(always)]
pub fn write_memory(bus: &mut Bus, address: u32, word: u32) -> Result<(), TimedOut> {
    // SAFETY: this crate owns sound memory, and the mask keeps the address aligned and inside it.
    unsafe { bus.write(MEMORY + (address & 0x1F_FFFC) as usize, word) }
}
