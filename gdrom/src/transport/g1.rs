//! The bus that the drive hangs on: its lock, and its DMA channel.

use dc_hal::mmio;
use dc_hal::time::{self, Duration};

use super::registers::{dma, dma_protection, rom_check_end, rom_check_state};

const PERMIT_MAIN_RAM: u32 = 0x8843_407F;
const STOP_LIMIT: Duration = Duration::from_secs(1);

/// Opens the lock, which it does once it has watched the whole boot ROM cross the bus, and lets DMA reach main RAM.
pub fn unlock() {
    const UNLOCKED: u32 = 3;
    const ROM: *const u32 = 0xA000_0000 as *const u32;
    /// Replacement ROMs begin so, and pass the check with their first kilobyte.
    const CUSTOM_ROM_START: u16 = 0xE6FF;

    stop_dma();
    // SAFETY: the channel is idle.
    unsafe { dma_protection().write(PERMIT_MAIN_RAM) };
    if rom_check_state().read() == UNLOCKED {
        return;
    }
    // SAFETY: the ROM is 2 MiB long, and reading it affects only the lock.
    unsafe {
        let size = if ROM.read_volatile() as u16 == CUSTOM_ROM_START { 0x400 } else { 0x20_0000 };
        rom_check_end().write(size - 1);
        for word in 0..size as usize / 4 {
            ROM.wrapping_add(word).read_volatile();
        }
    }
}

/// # Safety
///
/// The channel must be idle, and `buffer` whole cache lines that nothing else uses until [`stop_dma`].
pub unsafe fn start_dma(buffer: *mut [u8]) {
    let dma = dma();
    // SAFETY: the caller's contract is the same.
    unsafe {
        dma.address.write(mmio::physical(buffer));
        dma.length.write(buffer.len() as u32);
        dma.to_memory.write(1);
        dma.enable.write(1);
        dma.start.write(1);
    }
}

pub fn stop_dma() {
    // SAFETY: this only ends a transfer.
    unsafe { dma().enable.write(0) };
    // A disabled channel only finishes the line that it is on, whatever the drive does.
    let _ = time::wait_until(STOP_LIMIT, || !is_dma_running());
}

pub fn is_dma_running() -> bool {
    dma().start.read() & 1 != 0
}
