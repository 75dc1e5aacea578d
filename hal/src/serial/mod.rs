//! The serial port: the SH-4's SCIF, at 57,600 baud, 8N1, without flow control.
//!
//! It carries the [console link](crate::console). When dcload has loaded the program the port may be the loader's, and
//! nothing here touches it.

mod registers;

use core::fmt;

use self::registers::{Control, FIFO_SIZE, FifoControl, Scif, Status};
use crate::time::{self, Duration, PERIPHERAL_CLOCK_HZ};
use crate::{dcload, interrupt};

const DEFAULT_BAUD_RATE: u32 = 57_600;
/// The rate with the divider at its smallest.
const FASTEST_BAUD_RATE: u32 = PERIPHERAL_CLOCK_HZ / 32;
/// A full FIFO drains in 28 ms at the slowest rate.
const DRAIN_LIMIT: Duration = Duration::from_millis(50);
/// One bit at the slowest rate, which the port needs after a change of rate.
const SETTLING_TIME: Duration = Duration::from_micros(170);

/// Why the port could not do as it was asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// dcload loaded the program, and may be using the port.
    OwnedByLoader,
    /// No divider comes within 4% of the rate.
    UnreachableBaudRate,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OwnedByLoader => "the serial port belongs to dcload; use print! to reach the host",
            Self::UnreachableBaudRate => "the serial port cannot come within 4% of that baud rate; try 57600",
        })
    }
}

impl core::error::Error for Error {}

/// The serial port's settings and input. Output goes through [`print!`](crate::print).
#[derive(Debug)]
pub struct Serial(pub(crate) ());

impl Serial {
    /// Sends what is queued, then changes to the rate nearest `baud_rate`, which it returns.
    pub fn set_baud_rate(&mut self, baud_rate: u32) -> Result<u32, Error> {
        let divider = divider(baud_rate).ok_or(Error::UnreachableBaudRate)?;
        check_ownership()?;
        interrupt::free(|_| {
            flush();
            configure(divider);
        });
        Ok(FASTEST_BAUD_RATE / (u32::from(divider) + 1))
    }

    /// The oldest byte received, if there is one. The port holds 16, and drops what comes after.
    pub fn try_read(&mut self) -> Result<Option<u8>, Error> {
        check_ownership()?;
        let scif = Scif::get();
        Ok(interrupt::free(|_| {
            let byte = (scif.bytes_received() > 0).then(|| scif.scfrdr.0.read());
            scif.clear(Status::DATA_READY | Status::RECEIVE_FULL | Status::BREAK | Status::RECEIVE_ERROR);
            // SAFETY: this clears the overrun flag, which would otherwise stop reception for good.
            unsafe { scif.sclsr.0.modify(|_| 0) };
            byte
        }))
    }
}

fn check_ownership() -> Result<(), Error> {
    if dcload::is_resident() { Err(Error::OwnedByLoader) } else { Ok(()) }
}

/// The value for SCBRR.
const fn divider(baud_rate: u32) -> Option<u8> {
    if baud_rate == 0 {
        return None;
    }
    let ratio = (FASTEST_BAUD_RATE + baud_rate / 2) / baud_rate;
    if ratio == 0 || ratio > 256 || (FASTEST_BAUD_RATE / ratio).abs_diff(baud_rate) > baud_rate / 25 {
        return None;
    }
    Some((ratio - 1) as u8)
}

pub(crate) fn start() {
    configure(const { divider(DEFAULT_BAUD_RATE).unwrap() });
}

fn configure(divider: u8) {
    let scif = Scif::get();
    // SAFETY: this is the manual's initialisation sequence, and enables neither interrupts nor DMA.
    unsafe {
        scif.scscr.0.write(Control::empty());
        scif.scfcr.0.write(FifoControl::all());
        scif.scsmr.0.write(0);
        scif.scbrr.0.write(divider);
        let _ = time::wait_until(SETTLING_TIME, || false);
        scif.scfcr.0.write(FifoControl::empty());
        scif.scsptr.0.write(0);
        scif.sclsr.0.modify(|_| 0);
        scif.scscr.0.write(Control::all());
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

#[cfg(test)]
mod tests {
    use super::divider;

    #[test]
    fn dividers_are_the_nearest_within_four_percent() {
        assert_eq!(divider(57_600), Some(26));
        assert_eq!(divider(115_200), Some(13));
        assert_eq!(divider(1_562_500), Some(0));
        for unreachable in [0, 300, 1_000_000, u32::MAX] {
            assert_eq!(divider(unreachable), None, "{unreachable}");
        }
    }
}
