//! The serial port: the SH-4's SCIF.
//!
//! It carries the [console link](crate::console) from the start. Open a [`Port`] to receive, to change the settings, or
//! to send without waiting. When dcload-serial has loaded the program the port is the loader's, and nothing here touches it.
//!
//! ```no_run
//! # let console = unsafe { dc_hal::Peripherals::steal() };
//! use dc_hal::serial::{Config, Port};
//!
//! let mut port = Port::new(console.serial, Config::new(115_200)?)?;
//! let mut typed = [0; 64];
//! let count = port.try_read(&mut typed)?;
//! port.try_write(&typed[..count]);
//! # Ok::<(), dc_hal::serial::Error>(())
//! ```

mod config;
pub(crate) mod polled;
mod port;
mod queues;
mod registers;
pub(crate) mod unbuffered;

use core::fmt;

pub use self::config::{Config, Parity};
pub use self::port::Port;

/// The bytes that a [`Port`] holds in each direction: 26 ms at the fastest rate.
pub const BUFFER_SIZE: usize = 4096;

/// Why the port could not do as it was asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// dcload-serial loaded the program, and is using the port.
    OwnedByLoader,
    /// The program has the GDB stub, which is using the port.
    OwnedByDebugger,
    /// No divider comes within 4% of the rate.
    UnreachableBaudRate,
    /// Nothing arrived within the limit of a read.
    TimedOut,
    /// The other end held CTS for over a second. What is queued stays queued.
    Stalled,
    /// Bytes were lost here, because the buffer was full or interrupts were masked for too long.
    Overrun,
    /// A byte had no stop bit.
    Framing,
    /// A byte had the wrong parity.
    Parity,
    /// The line was held low for a whole byte or more.
    Break,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OwnedByLoader => "the serial port belongs to dcload; use print! to reach the host",
            Self::OwnedByDebugger => {
                "the serial port belongs to the GDB stub; debug in the simulator, which needs none"
            }
            Self::UnreachableBaudRate => "the serial port cannot come within 4% of that baud rate; try 57600",
            Self::TimedOut => "nothing arrived at the serial port in time",
            Self::Stalled => "the serial port cannot send, because the other end holds CTS; is it connected?",
            Self::Overrun => "the serial port lost input; read more often, or use flow control",
            Self::Framing => "the serial port received a damaged byte; do both ends use the same baud rate?",
            Self::Parity => "the serial port received a byte with the wrong parity",
            Self::Break => "the serial port received a break",
        })
    }
}

impl core::error::Error for Error {}

/// The right to [open](Port::new) the serial port.
#[derive(Debug)]
pub struct Serial(pub(crate) ());
