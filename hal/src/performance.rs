//! The processor's two performance counters, which count cycles, cache misses, stalls and more at no cost.
//!
//! ```no_run
//! # fn update() {}
//! # let console = unsafe { dc_hal::Peripherals::steal() };
//! use dc_hal::performance::Event;
//!
//! let [mut counter, _] = console.counters;
//! let ((), misses) = counter.measure(Event::DataMisses, update)?;
//! # Ok::<(), dc_hal::performance::Unavailable>(())
//! ```

use core::fmt;

use volatile_register::{RO, RW};

use crate::{dcload, mmio};

/// PMCR1, and PMCR2 four bytes on.
const CONTROL: usize = 0xFF00_0084;
/// PMCTR1's upper 16 bits and lower 32, and then PMCTR2's.
const COUNT: usize = 0xFF10_0004;

const RUN: u16 = 0xC000;
const CLEAR: u16 = 0x2000;
const EVENT: u16 = 0x3F;

/// What a [`Counter`] can count. Interrupt handlers are counted with the code that they interrupt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// Processor cycles, except those spent asleep.
    Cycles = 0x23,
    /// Cycles in which one or two instructions were issued.
    Issues = 0x13,
    /// Cycles in which two were. Add this to `Issues` for the number of instructions.
    PairedIssues = 0x14,
    /// Floating-point instructions.
    FloatInstructions = 0x15,
    /// Branch instructions.
    Branches = 0x10,
    /// Branches that were taken.
    BranchesTaken = 0x11,
    /// Calls of functions.
    Calls = 0x12,
    /// Interrupts.
    Interrupts = 0x16,
    /// Loads through the operand cache.
    Reads = 0x01,
    /// Stores through the operand cache.
    Writes = 0x02,
    /// Loads that missed the operand cache.
    ReadMisses = 0x04,
    /// Stores that missed the operand cache.
    WriteMisses = 0x05,
    /// Loads and stores that missed the operand cache.
    DataMisses = 0x0F,
    /// Misses of the instruction cache.
    InstructionMisses = 0x08,
    /// Cycles lost to the instruction cache.
    InstructionStalls = 0x24,
    /// Cycles lost to the operand cache.
    DataStalls = 0x25,
    /// Cycles lost to branches.
    BranchStalls = 0x27,
    /// Cycles spent waiting for a general register.
    RegisterStalls = 0x28,
    /// Cycles spent waiting for the floating-point unit.
    FloatStalls = 0x29,
}

/// Why a [`Counter`] cannot count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unavailable {
    /// dcload-ip loaded the program, and may be keeping time with this counter.
    OwnedByLoader,
    /// The program is running in an emulator that has no counters.
    NotEmulated,
}

impl fmt::Display for Unavailable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OwnedByLoader => "the second performance counter belongs to dcload-ip; use the first",
            Self::NotEmulated => "this emulator has no performance counters; use `--on sim` or a console",
        })
    }
}

impl core::error::Error for Unavailable {}

/// One 48-bit counter.
#[derive(Debug)]
pub struct Counter {
    number: usize,
}

impl Counter {
    /// The one that dcload-ip uses, and the manual calls the first, comes last.
    pub(crate) const BOTH: [Self; 2] = [Self { number: 1 }, Self { number: 0 }];

    #[inline]
    fn control(&self) -> &'static RW<u16> {
        // SAFETY: this is the counter's 16-bit control register.
        unsafe { mmio::block(CONTROL + 4 * self.number) }
    }

    fn is_the_loaders(&self) -> bool {
        self.number == 0 && dcload::may_be(dcload::Link::Ip)
    }

    /// Counts `event` from zero.
    #[inline]
    pub fn start(&mut self, event: Event) -> Result<(), Unavailable> {
        if self.is_the_loaders() {
            return Err(Unavailable::OwnedByLoader);
        }
        // SAFETY: the counter is this value's alone, and counting changes nothing else.
        unsafe { self.control().write(CLEAR | event as u16) };
        if self.control().read() & EVENT != event as u16 {
            return Err(Unavailable::NotEmulated);
        }
        // SAFETY: as above.
        unsafe { self.control().write(RUN | event as u16) };
        Ok(())
    }

    /// Stops counting, and gives the count.
    #[inline]
    pub fn stop(&mut self) -> u64 {
        if !self.is_the_loaders() {
            // SAFETY: as in `start`.
            unsafe { self.control().modify(|control| control & EVENT) };
        }
        self.count()
    }

    /// The count so far.
    #[inline]
    pub fn count(&self) -> u64 {
        // SAFETY: these are the counter's two 32-bit halves.
        let [high, low] = unsafe { mmio::block::<[RO<u32>; 2]>(COUNT + 8 * self.number) };
        let (before, lower, upper) = (high.read(), low.read(), high.read());
        // If the lower half wrapped in between, the moment of the wrap will do.
        u64::from(upper & 0xFFFF) << 32 | u64::from(if before == upper { lower } else { 0 })
    }

    /// Runs `work`, and gives its result with the count of `event` meanwhile. If it cannot count, `work` does not run.
    #[inline]
    pub fn measure<R>(&mut self, event: Event, work: impl FnOnce() -> R) -> Result<(R, u64), Unavailable> {
        self.start(event)?;
        // These keep the compiler from moving the work out from between the two.
        let result = core::hint::black_box(core::hint::black_box(work)());
        Ok((result, self.stop()))
    }
}
