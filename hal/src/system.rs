//! What `dc-boot` needs of this crate. Not for programs, and not stable.

use volatile_register::RW;

use crate::{bus, console, dcload, interrupt, mmio, shutdown, time};

pub use crate::dcload::screen::send_screen;
pub use crate::interrupt::dispatch;

const DMAOR: usize = 0xFFA0_0040;
/// On-demand transfers, which the system bus uses; channel 2 first; master enable.
const DMAOR_SETTING: u32 = 0x8201;

/// Puts the on-chip devices and the system bus's interrupts into a known state, and starts the clock and the console link.
///
/// # Safety
///
/// Call once, with interrupts masked, before anything else in this crate.
pub unsafe fn start() {
    interrupt::disable_all_sources();
    bus::reset();
    // An address error that an earlier program left halts every channel, until it is read and then written as zero.
    // SAFETY: this is the DMA controller's 32-bit operation register, and no transfer is set up.
    unsafe { mmio::block::<RW<u32>>(DMAOR).modify(|_| DMAOR_SETTING) };
    time::start();
    console::start();
}

/// Makes sure that an interrupt comes at least every millisecond.
pub fn interrupt_every_millisecond() {
    time::wake_up::repeat_every(time::TICKS_PER_SECOND / 1000);
}

/// Stops the drivers' DMA and silences the system bus.
pub fn stop_devices() {
    shutdown::stop_devices();
    bus::reset();
}

/// Silences the on-chip devices. The console link, and reading the clock, go on working.
pub fn stop_interrupts() {
    interrupt::disable_all_sources();
}

/// Whether a loader is waiting for the program to return.
pub fn has_loader() -> bool {
    dcload::is_resident()
}

/// The function that tells the loader's host about the end of the program, where there is one to tell.
pub fn loader_call() -> Option<dcload::Call> {
    dcload::entry()
}
