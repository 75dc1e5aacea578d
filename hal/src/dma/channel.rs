//! Copies from RAM to RAM that go on while the program runs.

use core::fmt;

use super::registers::{Control, Registers};
use super::{Buffer, Loan};
use crate::cache::LINE;
use crate::interrupt::{self, Source};
use crate::shutdown;
use crate::time::Duration;

/// Channels 0 and 2 serve the system bus.
const NUMBERS: [usize; 2] = [1, 3];
/// Copying half of RAM takes about a tenth of this.
const LIMIT: Duration = Duration::from_secs(1);

/// Why a copy was not made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The destination's capacity is less than the source's length. Neither was touched.
    DestinationTooSmall,
    /// The controller did not finish within a second. Part of the destination may have been written.
    TimedOut,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::DestinationTooSmall => "a DMA copy's destination is smaller than its source",
            Self::TimedOut => "a DMA copy did not finish: has a bad address halted the controller?",
        })
    }
}

impl core::error::Error for Error {}

/// An idle channel of the processor's DMA controller.
#[derive(Debug)]
pub struct Channel {
    number: usize,
}

impl Channel {
    pub(crate) const BOTH: [Self; 2] = [Self { number: NUMBERS[0] }, Self { number: NUMBERS[1] }];

    /// Starts copying all of `source` to `destination`, which takes its length. Whole lines of 32 bytes are copied.
    pub fn start_copy(self, source: Buffer, mut destination: Buffer) -> Transfer {
        let fits = source.len() <= destination.capacity();
        if fits {
            destination.set_len(source.len());
        }
        let loans = [source.lend_to_read(), destination.lend_to_write()];
        let is_running = fits && !loans[0].is_empty();
        if is_running {
            self.start(&loans);
        }
        Transfer { number: self.number, loans: Some(loans), is_running, fits }
    }

    fn start(&self, [source, destination]: &[Loan; 2]) {
        let registers = Registers::of(self.number);
        shutdown::register_service(shutdown::Service::Dma, || {
            NUMBERS.map(Registers::of).iter().for_each(|it| it.stop())
        });
        match self.number {
            1 => Source::Dma1Done.set_handler(|| Registers::of(1).clear(Control::INTERRUPT_AT_END)),
            _ => Source::Dma3Done.set_handler(|| Registers::of(3).clear(Control::INTERRUPT_AT_END)),
        }
        registers.stop();
        // SAFETY: both buffers are lent for this many whole lines, until the channel is stopped.
        unsafe {
            registers.sar.write(source.address());
            registers.dar.write(destination.address());
            registers.dmatcr.write((source.padded_len() / LINE) as u32);
            registers.chcr.write(Control::all().difference(Control::ENDED | Control::INTERRUPT_AT_END));
            // Flycast has finished by now, and would raise another channel's interrupt. Writing ENDED as one keeps it.
            if !registers.chcr.read().contains(Control::ENDED) {
                registers.chcr.write(Control::all());
            }
        }
    }
}

/// A copy under way. Dropping it stops the copy and frees the buffers; forgetting it leaks them.
#[derive(Debug)]
#[must_use = "dropping a transfer stops it"]
pub struct Transfer {
    number: usize,
    /// The source and the destination, until they are given back.
    loans: Option<[Loan; 2]>,
    is_running: bool,
    fits: bool,
}

/// All that a [`Transfer`] gives back.
#[derive(Debug)]
#[non_exhaustive]
#[must_use = "the copy may have failed"]
pub struct Finished {
    /// The channel, ready for another copy.
    pub channel: Channel,
    /// The buffer that was read.
    pub source: Buffer,
    /// The buffer that was written.
    pub destination: Buffer,
    /// Whether the copy was made.
    pub result: Result<(), Error>,
}

impl Transfer {
    /// Whether [`wait`](Self::wait) would return at once.
    pub fn is_done(&self) -> bool {
        !self.is_running || Registers::of(self.number).chcr.read().contains(Control::ENDED)
    }

    /// Sleeps until the copy has ended, for at most a second.
    pub fn wait(mut self) -> Finished {
        let waited = interrupt::sleep_until(LIMIT, || self.is_done()).map_err(|_| Error::TimedOut);
        let result = if self.fits { waited } else { Err(Error::DestinationTooSmall) };
        let [source, destination] = self.stop().unwrap_or_default();
        Finished { channel: Channel { number: self.number }, source, destination, result }
    }

    fn stop(&mut self) -> Option<[Buffer; 2]> {
        let loans = self.loans.take()?;
        interrupt::free(|_| Registers::of(self.number).stop());
        // SAFETY: the channel is stopped, and a line in flight has the bus before the processor's next access.
        Some(loans.map(|loan| unsafe { loan.reclaim() }))
    }
}

impl Drop for Transfer {
    fn drop(&mut self) {
        self.stop();
    }
}
