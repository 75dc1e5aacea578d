//! The G2 bus, which leads to the AICA and the expansion port, and locks up if the processor overruns its FIFO or
//! collides with its DMA.

use core::sync::atomic::{AtomicBool, Ordering};

use volatile_register::{RO, RW, WO};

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
    quietly(|| {
        let mut bus = Bus { room: 0 };
        work(&mut bus).and_then(|value| bus.drain().map(|()| value))
    })
}

/// The same for code that minds the FIFO itself. Every [`access`] leaves it empty.
#[doc(hidden)]
pub fn quietly<R>(work: impl FnOnce() -> R) -> R {
    interrupt::free(|_| {
        let is_outermost = !DMA_IS_SUSPENDED.load(Ordering::Relaxed);
        if is_outermost {
            suspend_dma(true);
        }
        let result = work();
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

    /// Waits until earlier writes have arrived.
    pub fn drain(&mut self) -> Result<(), TimedOut> {
        // SAFETY: this is a 32-bit status register.
        let status = unsafe { mmio::block::<RO<u32>>(FIFO_STATUS) };
        time::wait_until(DRAIN_LIMIT, || status.read() & FIFOS_BUSY == 0)?;
        self.room = FIFO_WORDS;
        Ok(())
    }
}

/// The DMA channel between main RAM and sound memory.
#[repr(C)]
struct SoundDma {
    sound_address: RW<u32>,
    main_address: RW<u32>,
    length: RW<u32>,
    direction: RW<u32>,
    trigger: RW<u32>,
    enable: RW<u32>,
    start: RW<u32>,
}

const DMA_PROTECTION: usize = 0xA05F_78BC;
const PERMIT_ALL_MEMORY: u32 = 0x4659_007F;
/// The processor starts it, the AICA's FIFO paces it, and it heeds the suspend register.
const PACED_AND_SUSPENDABLE: u32 = 5;
const DISABLE_WHEN_DONE: u32 = 1 << 31;

fn sound_dma() -> &'static SoundDma {
    // SAFETY: the struct mirrors the channel's registers.
    unsafe { mmio::block(0xA05F_7800) }
}

/// Starts copying `len` bytes from main RAM to sound memory. [`access`] may be used meanwhile.
///
/// # Safety
///
/// The caller must own the sound token, and no transfer may be running. Both addresses are physical; they and `len` are
/// multiples of 32. The source must be written back from the cache, and stay as it is until the transfer ends.
#[doc(hidden)]
pub unsafe fn start_sound_dma(from: u32, to: u32, len: u32) {
    let dma = sound_dma();
    // SAFETY: the caller vouches for the channel and the addresses.
    unsafe {
        mmio::block::<WO<u32>>(DMA_PROTECTION).write(PERMIT_ALL_MEMORY);
        dma.sound_address.write(to);
        dma.main_address.write(from);
        dma.length.write(len | DISABLE_WHEN_DONE);
        dma.direction.write(0);
        dma.trigger.write(PACED_AND_SUSPENDABLE);
        dma.enable.write(1);
        dma.start.write(1);
    }
}

/// Whether a transfer to sound memory has yet to end.
#[doc(hidden)]
pub fn is_sound_dma_running() -> bool {
    sound_dma().start.read() & 1 != 0
}

/// Abandons the transfer to sound memory, if there is one. It ends within a burst of 32 bytes.
#[doc(hidden)]
pub fn stop_sound_dma() {
    // SAFETY: a transfer that ends early leaves only sound memory incomplete.
    unsafe { sound_dma().enable.write(0) };
}
