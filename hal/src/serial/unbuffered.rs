//! The port as the console link uses it until a [`Port`](super::Port) is opened: polled, and only for sending.

use super::Config;
use super::registers::{Control, FIFO_SIZE, FifoControl, Scif, Status};
use crate::interrupt;
use crate::time::{self, Duration};

/// A full FIFO drains in 3 ms.
const DRAIN_LIMIT: Duration = Duration::from_millis(50);

#[inline(never)]
pub(crate) fn start() {
    configure(Config::CONSOLE, const { Config::CONSOLE.time_of_bits(1) });
}

/// Empties both FIFOs. The port needs the time of one bit to settle at a new rate.
#[inline(always)]
pub(super) fn configure(config: Config, bit_time: Duration) {
    let scif = Scif::get();
    // SAFETY: this is the manual's initialisation sequence, and enables neither interrupts nor DMA.
    unsafe {
        scif.scscr.0.write(Control::empty());
        scif.scfcr.0.write(FifoControl::RESET_RECEIVE | FifoControl::RESET_TRANSMIT);
        scif.scsmr.0.write(config.mode);
        scif.scbrr.0.write(config.divider);
        let _ = time::wait_until(bit_time, || false);
        scif.scfcr.0.write(config.fifo_control);
        scif.scsptr.0.write(0);
        scif.clear_overrun();
        scif.clear(Status::RECEIVED);
        scif.scscr.0.write(Control::RECEIVE | Control::TRANSMIT);
    }
}

/// Gives up on the rest if the port stalls.
pub(crate) fn write(bytes: &[u8]) {
    for &byte in bytes {
        if time::wait_until(DRAIN_LIMIT, || try_write(byte)).is_err() {
            return;
        }
    }
}

fn try_write(byte: u8) -> bool {
    let scif = Scif::get();
    // A handler that prints must not fill the FIFO between the check and the write.
    interrupt::free(|_| {
        let has_room = scif.bytes_to_send() < FIFO_SIZE;
        if has_room {
            // SAFETY: the FIFO has room.
            unsafe { scif.scftdr.0.write(byte) };
            scif.clear(Status::TRANSMIT_EMPTY | Status::TRANSMIT_END);
        }
        has_room
    })
}

pub(crate) fn flush() {
    // What a stalled port holds is lost either way.
    let _ = time::wait_until(DRAIN_LIMIT, || Scif::get().scfsr.0.read().contains(Status::TRANSMIT_END));
}
