//! The DMA controller's registers (SH7750 hardware manual, section 14).

use bitflags::bitflags;
use volatile_register::RW;

use crate::mmio;

#[repr(C)]
pub(super) struct Registers {
    pub sar: RW<u32>,
    pub dar: RW<u32>,
    pub dmatcr: RW<u32>,
    pub chcr: RW<Control>,
}

bitflags! {
    #[derive(Clone, Copy)]
    #[repr(transparent)]
    pub(super) struct Control: u32 {
        const ENABLE = 1 << 0;
        /// Cleared by reading it and then writing it as zero.
        const ENDED = 1 << 1;
        const INTERRUPT_AT_END = 1 << 2;
        const WHOLE_LINES = 4 << 4;
        const AUTO_REQUEST = 4 << 8;
        const INCREMENT_SOURCE = 1 << 12;
        const INCREMENT_DESTINATION = 1 << 14;
    }
}

impl Registers {
    pub fn of(channel: usize) -> &'static Self {
        // SAFETY: the struct mirrors the manual's table, which repeats for each channel.
        unsafe { mmio::block(0xFFA0_0000 + size_of::<Self>() * channel) }
    }

    pub fn clear(&self, flags: Control) {
        // SAFETY: clearing a flag can only stop or silence the channel.
        unsafe { self.chcr.modify(|control| control.difference(flags)) };
        // Reading back makes sure that the write has arrived.
        self.chcr.read();
    }

    pub fn stop(&self) {
        self.clear(Control::ENABLE | Control::ENDED | Control::INTERRUPT_AT_END);
    }
}
