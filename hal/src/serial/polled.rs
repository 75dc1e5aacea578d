//! The port as the GDB stub uses it: in both directions, with interrupts masked and without the clock.

use super::registers::{Control, FIFO_SIZE, FifoControl, Scif, Status};

/// Waits while the bits of SCFDR in `mask` equal `value`. The simulator can skip a loop this short, in any profile.
fn wait_while(mask: u16, value: u16) {
    let counts = &Scif::get().scfdr.0;
    #[cfg(target_vendor = "sega")]
    // SAFETY: reading the counts changes nothing.
    unsafe {
        core::arch::asm!(
            "2:", "mov.w @{counts}, {bits}", "and {mask}, {bits}", "cmp/eq {value}, {bits}", "bt 2b",
            counts = in(reg) counts,
            mask = in(reg) u32::from(mask),
            value = in(reg) u32::from(value),
            bits = out(reg) _,
            options(nostack),
        );
    }
    #[cfg(not(target_vendor = "sega"))]
    while counts.read() & mask == value {}
}

/// Sends nothing to a port that could stall, which is the limit on these waits.
pub(crate) fn write(bytes: &[u8]) {
    let scif = Scif::get();
    if !scif.scscr.0.read().contains(Control::TRANSMIT) || scif.scfcr.0.read().contains(FifoControl::FLOW_CONTROL) {
        return;
    }
    for &byte in bytes {
        wait_while(0x1F00, FIFO_SIZE << 8);
        // SAFETY: the FIFO has room.
        unsafe { scif.scftdr.0.write(byte) };
        scif.clear(Status::TRANSMIT_EMPTY | Status::TRANSMIT_END);
    }
}

pub(crate) fn has_input() -> bool {
    Scif::get().bytes_received() > 0
}

/// Waits for as long as the person at GDB takes.
pub(crate) fn read() -> u8 {
    let scif = Scif::get();
    wait_while(0x1F, 0);
    let byte = scif.scfrdr.0.read();
    scif.clear(Status::RECEIVED);
    // GDB sends a packet again when some of it was lost.
    if scif.has_overrun() {
        scif.clear_overrun();
    }
    byte
}
