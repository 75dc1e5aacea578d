//! The drive's ATA registers, and those of the G1 bus that it hangs on.

use bitflags::bitflags;
use dc_hal::mmio::{self, Padded};
use volatile_register::{RO, RW, WO};

bitflags! {
    #[derive(Clone, Copy)]
    #[repr(transparent)]
    pub struct Status: u8 {
        const CHECK = 1 << 0;
        const DATA_REQUEST = 1 << 3;
        const BUSY = 1 << 7;
    }
}

/// Several of these are one register when read and another when written.
#[repr(C)]
pub struct Ata {
    pub data: Padded<RW<u16>>,
    pub error_or_features: Padded<RW<u8>>,
    _interrupt_reason: Padded<RW<u8>>,
    /// The disc's format in the upper four bits, and the drive's state in the lower.
    pub disc: Padded<RO<u8>>,
    pub byte_count_low: Padded<RW<u8>>,
    pub byte_count_high: Padded<RW<u8>>,
    pub drive_select: Padded<RW<u8>>,
    /// Reading this withdraws the drive's interrupt.
    pub status_or_command: Padded<RW<u8>>,
}

#[repr(C)]
pub struct Dma {
    pub address: RW<u32>,
    pub length: RW<u32>,
    pub to_memory: RW<u32>,
    _gap: RO<u32>,
    pub enable: RW<u32>,
    /// Reads as one while the transfer runs.
    pub start: RW<u32>,
}

macro_rules! registers {
    ($($(#[$doc:meta])* $name:ident: $type:ty = $address:literal;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub fn $name() -> &'static $type {
            // SAFETY: the table below gives each register's address and width.
            unsafe { mmio::block($address) }
        }
    )*};
}

registers! {
    /// The status, without the side effect.
    alternate_status: RO<Status> = 0xA05F_7018;
    /// The same place, written: bit 1 silences the drive's interrupt.
    device_control: WO<u8> = 0xA05F_7018;
    ata: Ata = 0xA05F_7080;
    dma: Dma = 0xA05F_7404;
    dma_protection: WO<u32> = 0xA05F_74B8;
    /// The last address of the boot ROM that the lock will check.
    rom_check_end: WO<u32> = 0xA05F_74E4;
    rom_check_state: RO<u32> = 0xA05F_74EC;
}
