//! The SCIF's registers (SH7750 hardware manual, section 16).

use bitflags::bitflags;
use volatile_register::{RO, RW, WO};

use crate::mmio::{self, Padded};

#[repr(C)]
pub(super) struct Scif {
    pub scsmr: Padded<RW<Mode>>,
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
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    #[repr(transparent)]
    pub(super) struct Mode: u16 {
        const PRESCALER = 3;
        const TWO_STOP_BITS = 1 << 3;
        const ODD = 1 << 4;
        const PARITY = 1 << 5;
    }

    #[derive(Clone, Copy, PartialEq)]
    #[repr(transparent)]
    pub(super) struct Control: u16 {
        const RECEIVE = 1 << 4;
        const TRANSMIT = 1 << 5;
        /// For input, errors and breaks.
        const RECEIVE_INTERRUPTS = 1 << 6;
        const TRANSMIT_INTERRUPT = 1 << 7;
    }

    /// A flag is cleared by reading it and then writing it as zero.
    #[derive(Clone, Copy)]
    #[repr(transparent)]
    pub(super) struct Status: u16 {
        const DATA_READY = 1 << 0;
        const RECEIVE_FULL = 1 << 1;
        const PARITY_ERROR = 1 << 2;
        const FRAMING_ERROR = 1 << 3;
        const BREAK = 1 << 4;
        const TRANSMIT_EMPTY = 1 << 5;
        const TRANSMIT_END = 1 << 6;
        const RECEIVE_ERROR = 1 << 7;
        /// Every flag of the receiver that stays until it is cleared.
        const RECEIVED = Self::DATA_READY.bits() | Self::RECEIVE_FULL.bits() | Self::BREAK.bits() | Self::RECEIVE_ERROR.bits();
    }

    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    #[repr(transparent)]
    pub(super) struct FifoControl: u16 {
        const RESET_RECEIVE = 1 << 1;
        const RESET_TRANSMIT = 1 << 2;
        const FLOW_CONTROL = 1 << 3;
        /// Interrupt at eight bytes, or when the line falls idle.
        const RECEIVE_AT_HALF = 2 << 6;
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

    pub fn has_overrun(&self) -> bool {
        self.sclsr.0.read() & 1 != 0
    }

    /// Reception stops at an overrun, until this is called.
    pub fn clear_overrun(&self) {
        // SAFETY: the register has only this flag.
        unsafe { self.sclsr.0.modify(|_| 0) };
    }

    pub fn set_control(&self, control: Control) {
        if self.scscr.0.read() != control {
            // SAFETY: a port enables interrupts only once they have handlers.
            unsafe { self.scscr.0.write(control) };
            // Reading back makes sure that a request is gone before a handler returns.
            self.scscr.0.read();
        }
    }

    pub fn clear(&self, flags: Status) {
        // SAFETY: status flags affect nothing but this driver.
        unsafe { self.scfsr.0.modify(|status| status.difference(flags)) };
    }
}
