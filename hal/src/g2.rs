//! The G2 bus, which leads to the AICA and the expansion port, and locks up if the processor overruns its FIFO or
//! collides with its DMA.

use core::sync::atomic::{AtomicBool, Ordering};

use volatile_register::{RO, RW};

use crate::time::{self, Duration, TimedOut};
use crate::{interrupt, mmio};

const FIFO_STATUS: usize = 0xA05F_688C;
/// The FIFOs of the AICA, the G2 bridge and the processor's interface.
const FIFOS_BUSY: u32 = 1 << 0 | 1 << 4 | 1 << 5;
const FIFO_WORDS: u32 = 8;
const DRAIN_LIMIT: Duration = Duration::from_millis(5);
const DMA_SUSPEND: [usize; 3] = [0xA05F_781C, 0xA05F_783C, 0xA05F_785C];

static DMA_IS_SUSPENDED: AtomicBool = AtomicBool::new(false);

/// Runs `work` with interrupts masked and G2 DMA suspended, so keep it short.
pub fn access<R>(work: impl FnOnce(&mut Bus) -> Result<R, TimedOut>) -> Result<R, TimedOut> {
    interrupt::free(|_| {
        let is_outermost = !DMA_IS_SUSPENDED.load(Ordering::Relaxed);
        if is_outermost {
            suspend_dma(true);
        }
        let mut bus = Bus { room: 0 };
        let result = work(&mut bus).and_then(|value| bus.drain().map(|()| value));
        if is_outermost {
            suspend_dma(false);
        }
        result
    })
}

fn suspend_dma(suspend: bool) {
    DMA_IS_SUSPENDED.store(suspend, Ordering::Relaxed);
    for register in DMA_SUSPEND {
        // SAFETY: these are 32-bit registers, and a suspended transfer goes on from where it was.
        unsafe { mmio::block::<RW<u32>>(register).write(suspend.into()) };
    }
}

/// The bus, for the length of an [`access`]. It waits for the FIFO whenever it has to.
#[derive(Debug)]
pub struct Bus {
    /// How many more words the FIFO is sure to take.
    room: u32,
}

impl Bus {
    /// Reads a word, after earlier writes have arrived.
    ///
    /// # Safety
    ///
    /// `address` must be an aligned, uncached G2 address of a device that the caller owns.
    pub unsafe fn read(&mut self, address: usize) -> Result<u32, TimedOut> {
        self.drain()?;
        // SAFETY: the caller vouches for the address.
        Ok(unsafe { mmio::block::<RO<u32>>(address) }.read())
    }

    /// Writes a word.
    ///
    /// # Safety
    ///
    /// As for [`read`](Self::read).
    pub unsafe fn write(&mut self, address: usize, word: u32) -> Result<(), TimedOut> {
        if self.room == 0 {
            self.drain()?;
        }
        self.room -= 1;
        // SAFETY: the caller vouches for the address.
        unsafe { mmio::block::<RW<u32>>(address).write(word) };
        Ok(())
    }

    fn drain(&mut self) -> Result<(), TimedOut> {
        // SAFETY: this is a 32-bit status register.
        let status = unsafe { mmio::block::<RO<u32>>(FIFO_STATUS) };
        time::wait_until(DRAIN_LIMIT, || status.read() & FIFOS_BUSY == 0)?;
        self.room = FIFO_WORDS;
        Ok(())
    }
}
