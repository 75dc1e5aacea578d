//! The level at which the sound chip's mixer passes CD audio, which the drive's and the sound driver share.

use core::sync::atomic::{AtomicBool, Ordering};

use crate::time::TimedOut;
use crate::{av, g2, shutdown};

/// The loudest level. Each one below is 3 dB quieter, and 0 is silent.
pub const FULL: u8 = 15;

const CHANNELS: usize = 0xA070_0000;
const KEY_OFF_NOW: u32 = 1 << 15;
/// Where a channel's samples are, and their encoding. It reads on through its release, so these must not change.
const SAMPLE_BITS: u32 = 0x7FF;
/// The levels of the effect processor's sixteen outputs, and then of CD audio's two.
const SENDS: usize = 0xA070_2000;
const CD_SENDS: [usize; 2] = [SENDS + 16 * 4, SENDS + 17 * 4];
const HARD_LEFT: u32 = 0x1F;
const HARD_RIGHT: u32 = 0x0F;
const MASTER: usize = 0xA070_2800;
const EFFECT_PROGRAM: core::ops::Range<usize> = 0xA070_3400..0xA070_3C00;
const ARM_RESET_VECTOR: usize = 0xA080_0000;
const ARM_BRANCH_TO_SELF: u32 = 0xEAFF_FFFE;

static MIXER_IS_OPEN: AtomicBool = AtomicBool::new(false);
static LEVEL_IS_SET: AtomicBool = AtomicBool::new(false);

/// Sets the level of each side, from 0 to [`FULL`]. A higher one counts as full.
pub fn set_level(left: u8, right: u8) -> Result<(), TimedOut> {
    open_mixer()?;
    // SAFETY: this module owns the two sends and the first word of sound memory.
    g2::access(|bus| unsafe {
        bus.write(CD_SENDS[0], u32::from(left.min(FULL)) << 8 | HARD_LEFT)?;
        bus.write(CD_SENDS[1], u32::from(right.min(FULL)) << 8 | HARD_RIGHT)?;
        bus.write(ARM_RESET_VECTOR, ARM_BRANCH_TO_SELF)
    })?;
    // CD audio is reported to stay silent while the ARM is in reset.
    av::set_sound_cpu_reset(false)?;
    LEVEL_IS_SET.store(true, Ordering::Relaxed);
    Ok(())
}

/// Makes CD audio audible at full level, unless the program has chosen a level. This is for the drive's driver.
#[doc(hidden)]
pub fn enable() -> Result<(), TimedOut> {
    if LEVEL_IS_SET.load(Ordering::Relaxed) { Ok(()) } else { set_level(FULL, FULL) }
}

/// The first time, stops whatever the BIOS or a loader left running in the sound chip, and turns its master volume up.
/// This is for the sound driver.
#[doc(hidden)]
pub fn open_mixer() -> Result<(), TimedOut> {
    if MIXER_IS_OPEN.load(Ordering::Relaxed) {
        return Ok(());
    }
    av::set_sound_cpu_reset(true)?;
    close_mixer()?;
    // An effect program that was left running would go on writing to sound memory.
    for register in EFFECT_PROGRAM.step_by(4).chain((SENDS..=CD_SENDS[1]).step_by(4)) {
        // SAFETY: nobody uses the chip yet, and zero is an empty instruction or a silent level.
        g2::access(|bus| unsafe { bus.write(register, 0) })?;
    }
    // SAFETY: everything is silent, and the other bits select stereo and 2 MiB of memory.
    g2::access(|bus| unsafe { bus.write(MASTER, FULL.into()) })?;
    shutdown::register(shutdown::Device::Sound, || {
        g2::stop_sound_dma();
        // The program is ending, and has no use for an error.
        let _ = close_mixer();
        // The next test of the same program must open it again.
        MIXER_IS_OPEN.store(false, Ordering::Relaxed);
        LEVEL_IS_SET.store(false, Ordering::Relaxed);
    });
    MIXER_IS_OPEN.store(true, Ordering::Relaxed);
    Ok(())
}

fn close_mixer() -> Result<(), TimedOut> {
    // SAFETY: these writes only mute the output and release every channel.
    g2::access(|bus| unsafe {
        bus.write(MASTER, 0)?;
        (0..64).map(|channel| CHANNELS + 0x80 * channel).try_for_each(|control| {
            let samples = bus.read(control)? & SAMPLE_BITS;
            bus.write(control, samples | KEY_OFF_NOW)
        })
    })
}
