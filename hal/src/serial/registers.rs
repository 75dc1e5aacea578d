//! The SCIF's registers (SH7750 hardware manual, section 16).

use bitflags::bitflags;
use volatile_register::{RO, RW, WO};

use crate::mmio;

/// A register narrower than the four bytes that each one is given.
#[repr(C, align(4))]
pub(super) struct Padded<T>(pub T);

#[repr(C)]
pub(super) struct Scif {
    pub scsmr: Padded<RW<u16>>,
    pub scbrr: Padded<RW<u8>>,
    pub scscr: Padded<RW<Control>>,
    pub scftdr: Padded<WO<u8>>,
    pub scfsr: Padded<RW<Status>>,
    pub scfrdr: Padded<RO<u8>>,
    pub scfcr: Padded<RW<FifoControl>>,
    pub scfdr: Padded<RO<u16>>,
    pub scsptr: Padded<RW<u16>>,
    pub sclsr: Padded<RW<u16>>,
}

bitflags! {
    #[derive(Clone, Copy)]
    #[repr(transparent)]
    pub(super) struct Control: u16 {
        const RECEIVE = 1 << 4;
        const TRANSMIT = 1 << 5;
    }

    /// A flag is cleared by reading it and then writing it as zero.
    #[derive(Clone, Copy)]
    #[repr(transparent)]
    pub(super) struct Status: u16 {
        const DATA_READY = 1 << 0;
        const RECEIVE_FULL = 1 << 1;
        const BREAK = 1 << 4;
        const TRANSMIT_EMPTY = 1 << 5;
        const TRANSMIT_END = 1 << 6;
        const RECEIVE_ERROR = 1 << 7;
    }

    #[derive(Clone, Copy)]
    #[repr(transparent)]
    pub(super) struct FifoControl: u16 {
        const RESET_RECEIVE = 1 << 1;
        const RESET_TRANSMIT = 1 << 2;
    }
}

pub(super) const FIFO_SIZE: u16 = 16;

impl Scif {
    pub fn get() -> &'static Self {
        // SAFETY: the struct mirrors the manual's table.
        unsafe { mmio::block(0xFFE8_0000) }
    }

    pub fn bytes_to_send(&self) -> u16 {
        self.scfdr.0.read() >> 8 & 0x1F
    }

    pub fn bytes_received(&self) -> u16 {
        self.scfdr.0.read() & 0x1F
    }

    pub fn clear(&self, flags: Status) {
        // SAFETY: status flags affect nothing but this driver.
        unsafe { self.scfsr.0.modify(|status| status.difference(flags)) };
    }
}
