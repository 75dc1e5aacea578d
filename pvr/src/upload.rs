//! DMA channel 2, which copies from RAM to textures while the program carries on.

use core::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use dc_hal::bus::Event;
use dc_hal::dma::{Buffer, Loan};
use dc_hal::time::Duration;
use dc_hal::{interrupt, mmio};
use volatile_register::RW;

use crate::{Error, Texture};

/// Writes here go to video memory, in the view that LMMODE0 picks.
pub(crate) const TEXTURE_PATH: u32 = 0x1100_0000;
const LMMODE0: usize = 0xA05F_6884;
const VIEW_64: u32 = 0;
/// Bursts of 32 bytes from a rising address, as the system bus asks for them; and on.
const TO_SYSTEM_BUS: u32 = 0x12C1;
const BURST: u32 = 32;
/// The largest texture takes about 15 ms.
const LIMIT: Duration = Duration::from_millis(250);

/// The SH-4's half of the channel: SAR2, DAR2, DMATCR2 and CHCR2.
#[repr(C)]
struct Processor {
    source: RW<u32>,
    _destination: RW<u32>,
    bursts: RW<u32>,
    control: RW<u32>,
}

/// The system bus's half: SB_C2DSTAT, SB_C2DLEN and SB_C2DST.
#[repr(C)]
struct SystemBus {
    destination: RW<u32>,
    length: RW<u32>,
    running: RW<u32>,
}

fn halves() -> (&'static Processor, &'static SystemBus) {
    // SAFETY: the structs match the registers at these uncached addresses.
    unsafe { (mmio::block(0xFFA0_0020), mmio::block(0xA05F_6800)) }
}

/// Transfers are numbered from 1, and each begins when the one before is over.
static LATEST: AtomicU32 = AtomicU32::new(0);
static LATEST_FAILURE: AtomicU32 = AtomicU32::new(0);
static IS_COPYING: AtomicBool = AtomicBool::new(false);
static IS_CONVERTING: AtomicBool = AtomicBool::new(false);

fn is_idle() -> bool {
    !IS_COPYING.load(Relaxed) && !IS_CONVERTING.load(Relaxed)
}

/// Notes that the YUV converter has been given work, so that [`settle`] waits for it.
pub(crate) fn await_converter() {
    LATEST.fetch_add(1, Relaxed);
    IS_CONVERTING.store(true, Relaxed);
    Event::YuvDone.clear();
    Event::YuvDone.set_handler(|_| IS_CONVERTING.store(false, Relaxed));
}

/// Sleeps until the channel and the YUV converter have finished, or stops them.
pub(crate) fn settle() -> Result<(), Error> {
    if is_idle() || interrupt::sleep_until(LIMIT, is_idle).is_ok() {
        return Ok(());
    }
    LATEST_FAILURE.store(LATEST.load(Relaxed), Relaxed);
    stop();
    Err(Error::TimedOut("copying a texture"))
}

pub(crate) fn stop() {
    let (processor, bus) = halves();
    // SAFETY: this only stops the channel.
    unsafe {
        bus.running.write(0);
        processor.control.modify(|_| 0);
    }
    IS_COPYING.store(false, Relaxed);
    IS_CONVERTING.store(false, Relaxed);
}

/// A texture that DMA is filling, from [`Gpu::start_load`](crate::Gpu::start_load) and its like.
///
/// The channel shares the tile accelerator's input, so a new frame or upload first waits for this one. So does dropping it.
#[derive(Debug)]
#[must_use = "the texture comes from `wait`"]
pub struct Upload {
    number: u32,
    parts: Option<(Texture, Loan)>,
}

impl Upload {
    /// Copies `length` bytes from `offset` in `source`. Both are multiples of 32.
    ///
    /// # Safety
    ///
    /// The channel must have settled, and whatever `destination` leads to must be `texture`, which no frame may use.
    pub(crate) unsafe fn start(
        texture: Texture,
        source: Buffer,
        offset: usize,
        length: usize,
        destination: u32,
    ) -> Self {
        let loan = source.lend_to_read();
        assert!(offset + length <= loan.padded_len());
        let number = LATEST.fetch_add(1, Relaxed).wrapping_add(1);
        IS_COPYING.store(true, Relaxed);
        Event::Channel2DmaDone.clear();
        Event::Channel2DmaDone.set_handler(|_| IS_COPYING.store(false, Relaxed));
        let (processor, bus) = halves();
        // SAFETY: the loan keeps the source alive and unchanged, and the caller vouches for the destination.
        unsafe {
            // The flag of the last transfer's end is cleared by reading it and then writing zero.
            processor.control.modify(|_| 0);
            processor.source.write(loan.address() + offset as u32);
            processor.bursts.write(length as u32 / BURST);
            processor.control.write(TO_SYSTEM_BUS);
            mmio::block::<RW<u32>>(LMMODE0).write(VIEW_64);
            bus.destination.write(destination);
            bus.length.write(length as u32);
            bus.running.write(1);
        }
        Self { number, parts: Some((texture, loan)) }
    }

    /// Whether [`wait`](Self::wait) would return at once.
    pub fn is_done(&self) -> bool {
        LATEST.load(Relaxed) != self.number || is_idle()
    }

    /// Sleeps until the copy is over, and gives back the texture and the buffer.
    pub fn wait(mut self) -> Result<(Texture, Buffer), Error> {
        let parts = self.finish().filter(|_| LATEST_FAILURE.load(Relaxed) != self.number);
        parts.ok_or(Error::TimedOut("copying a texture"))
    }

    fn finish(&mut self) -> Option<(Texture, Buffer)> {
        let (texture, loan) = self.parts.take()?;
        if !self.is_done() {
            // A failure is recorded under its number.
            _ = settle();
        }
        // SAFETY: the transfer has ended or been stopped.
        Some((texture, unsafe { loan.reclaim() }))
    }
}

impl Drop for Upload {
    fn drop(&mut self) {
        self.finish();
    }
}
