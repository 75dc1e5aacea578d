//! The timer unit's three down-counters (SH7750 hardware manual, section 12).

use volatile_register::RW;

use crate::{interrupt, mmio};

const TSTR: usize = 0xFFD8_0004;
const UNDERFLOW: u16 = 1 << 8;
const INTERRUPT_ON_UNDERFLOW: u16 = 1 << 5;

#[repr(C)]
struct Registers {
    tcor: RW<u32>,
    tcnt: RW<u32>,
    tcr: RW<u16>,
}

#[derive(Clone, Copy)]
pub(super) enum Channel {
    /// Behind [`Timer`](super::Timer).
    Periodic,
    /// Ends sleeps and rings alarms.
    WakeUp,
    /// Behind [`Instant`](super::Instant).
    Clock,
}

impl Channel {
    #[inline(always)]
    fn registers(self) -> &'static Registers {
        // SAFETY: the struct mirrors the manual's table, which repeats for each channel.
        unsafe { mmio::block(0xFFD8_0008 + size_of::<Registers>() * self as usize) }
    }

    /// Calls `handler` every `reload + 1` counts. A count takes `4 << (2 * prescaler)` peripheral clocks.
    #[inline(never)]
    pub fn start(self, reload: u32, prescaler: u16, handler: fn()) {
        let registers = self.registers();
        interrupt::free(|_| {
            self.set_running(false);
            interrupt::set_timer_handler(self as u16, handler);
            // SAFETY: the channel is stopped, and its interrupt has a handler.
            unsafe {
                registers.tcor.write(reload);
                registers.tcnt.write(reload);
                registers.tcr.write(INTERRUPT_ON_UNDERFLOW | prescaler);
            }
            self.set_running(true);
        });
    }

    #[inline]
    pub fn stop(self) {
        interrupt::free(|_| {
            self.set_running(false);
            self.take_underflow();
        });
    }

    #[inline(always)]
    fn set_running(self, running: bool) {
        let bit = 1 << self as u8;
        // SAFETY: TSTR is an 8-bit register, and callers have masked interrupts.
        unsafe { mmio::block::<RW<u8>>(TSTR).modify(|all| if running { all | bit } else { all & !bit }) };
    }

    #[inline]
    pub fn count(self) -> u32 {
        self.registers().tcnt.read()
    }

    #[inline]
    pub fn set_count(self, count: u32) {
        // SAFETY: this only moves the channel's next interrupt.
        unsafe { self.registers().tcnt.write(count) };
    }

    #[inline]
    pub fn set_reload(self, reload: u32) {
        // SAFETY: this only changes the channel's period.
        unsafe { self.registers().tcor.write(reload) };
    }

    /// Whether the count has passed zero since the last call.
    #[inline]
    pub fn take_underflow(self) -> bool {
        let tcr = &self.registers().tcr;
        let control = tcr.read();
        let has_underflowed = control & UNDERFLOW != 0;
        if has_underflowed {
            // SAFETY: this only clears the flag.
            unsafe { tcr.write(control & !UNDERFLOW) };
            // Reading back makes sure that the interrupt request is gone before a handler returns.
            tcr.read();
        }
        has_underflowed
    }
}
