//! Masking interrupts, waiting for them, and sharing state with their handlers.
//!
//! Interrupts are on when `main` starts. A handler is a closure, given to an [`Alarm`](time::Alarm), the
//! [`Timer`](time::Timer) or a [`bus`](crate::bus) event. It runs masked on a 16 KiB stack of its own, with every register
//! of the interrupted code saved, both floating-point banks included. It may own state, and share more through atomics
//! or [`Shared`].

pub(crate) mod callbacks;
#[cfg_attr(not(target_vendor = "sega"), path = "host.rs")]
mod mask;
mod shared;

use core::cell::Cell;

pub use critical_section::{CriticalSection, Mutex};
use volatile_register::{RO, RW};

pub use self::mask::are_masked;
#[doc(hidden)]
pub use self::mask::{mask_all, unmask_all};
pub use self::shared::Shared;
use crate::mmio;
use crate::time::{self, Duration, Instant, TimedOut};

const INTEVT: usize = 0xFF00_0028;
/// IPRA, IPRB and IPRC, which give each device four bits of priority. Zero switches it off.
const PRIORITY_REGISTERS: [usize; 3] = [0xFFD0_0004, 0xFFD0_0008, 0xFFD0_000C];
/// Above the system bus's 6. Handlers do not nest, so this only settles which goes first.
const PRIORITY: u16 = 8;
const SLEEP_OPCODE: u16 = 0x001B;

/// Runs `work` with interrupts masked, then puts the mask back as it was.
#[inline(always)]
pub fn free<R>(work: impl FnOnce(CriticalSection<'_>) -> R) -> R {
    critical_section::with(work)
}

/// An interrupt of one of the SH-4's own devices. The timers' are in [`time`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u16)]
pub(crate) enum Source {
    /// DMA channel 1 has finished.
    Dma1Done = 0x660,
    /// DMA channel 3 has finished.
    Dma3Done = 0x6A0,
    /// The serial port saw a framing or parity error.
    SerialError = 0x700,
    /// The serial port has input.
    SerialReceive = 0x720,
    /// The serial port saw a break or an overrun.
    SerialBreak = 0x740,
    /// The serial port has room for output.
    SerialTransmit = 0x760,
}

impl Source {
    /// Has `handler` called for this interrupt. Enabling it in the device, and clearing its cause, is up to the caller.
    pub fn set_handler(self, handler: fn()) {
        install(self as u16, handler);
        let is_serial = self as u16 >= Self::SerialError as u16;
        enable(PRIORITY_REGISTERS[2], if is_serial { 4 } else { 8 });
    }
}

type Handler = Cell<Option<fn()>>;

/// By INTEVT code, which counts in steps of 0x20.
static HANDLERS: Mutex<[Handler; 64]> = Mutex::new([const { Cell::new(None) }; 64]);

#[inline]
pub(crate) fn install(code: u16, handler: fn()) {
    free(|cs| HANDLERS.borrow(cs)[usize::from(code >> 5)].set(Some(handler)));
}

#[inline]
fn enable(priority_register: usize, shift: u32) {
    // SAFETY: these are 16-bit registers, and the source has a handler.
    free(|_| unsafe { mmio::block::<RW<u16>>(priority_register).modify(|all| all | PRIORITY << shift) });
}

/// Routes the underflow of a timer channel to `handler`.
#[inline]
pub(crate) fn set_timer_handler(channel: u16, handler: fn()) {
    install(0x400 + 0x20 * channel, handler);
    enable(PRIORITY_REGISTERS[0], 12 - 4 * u32::from(channel));
}

pub(crate) fn disable_all_sources() {
    for register in PRIORITY_REGISTERS {
        // SAFETY: these are 16-bit registers, and zero only silences devices.
        unsafe { mmio::block::<RW<u16>>(register).write(0) };
    }
}

/// Calls the handler of the interrupt being taken, or returns its INTEVT code if it has none.
///
/// # Safety
///
/// Only for the interrupt vector. `pc` is where the interrupted code will resume.
#[doc(hidden)]
pub unsafe fn dispatch(pc: &mut u32) -> Result<(), u32> {
    // SAFETY: INTEVT is a 32-bit register, `pc` points at code, and the vector has masked interrupts.
    let (code, next_opcode, cs) = unsafe {
        let code = mmio::block::<RO<u32>>(INTEVT).read();
        (code, (*pc as usize as *const u16).read_volatile(), CriticalSection::new())
    };
    // An interrupt that comes just before `sleep` must end that sleep too, or `sleep_until` would miss it.
    if next_opcode == SLEEP_OPCODE {
        *pc += 2;
    }
    let handler = HANDLERS.borrow(cs).get(code as usize >> 5).and_then(Cell::get).ok_or(code)?;
    handler();
    Ok(())
}

/// Waits for a `condition` that an interrupt handler makes true, with the processor asleep between interrupts.
///
/// The condition is checked with interrupts masked. If they are masked already, this polls like [`time::wait_until`].
pub fn sleep_until(limit: Duration, mut condition: impl FnMut() -> bool) -> Result<(), TimedOut> {
    if cfg!(not(target_vendor = "sega")) || are_masked() {
        return time::wait_until(limit, condition);
    }
    let deadline = Instant::now() + limit;
    mask_all();
    let result = loop {
        let now = Instant::now();
        if condition() {
            break Ok(());
        }
        if now >= deadline {
            break Err(TimedOut);
        }
        time::wake_up::request(deadline);
        mask::unmask_and_sleep();
        mask_all();
    };
    // SAFETY: interrupts were on when this was called, so no critical section is open.
    unsafe { unmask_all() };
    result
}
