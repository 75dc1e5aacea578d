//! The two performance counters, which read the cycle model's own tallies.

use dc_sh4::Op;

use super::{Refusal, unmodelled};
use crate::Machine;
use crate::cpu::{Freeze, Tally};

const RUN: u32 = 0xC000;
const CLEAR: u32 = 0x2000;
const BUS_RATIO_CLOCK: u32 = 0x100;
const EVENT: u32 = 0x3F;
const ELAPSED_TIME: u32 = 0x23;

/// Events that nothing else keeps count of.
#[derive(Default)]
pub(crate) struct Counts {
    pub(crate) read_misses: u64,
    pub(crate) write_misses: u64,
    pub(crate) instruction_misses: u64,
    pub(crate) onchip_accesses: u64,
    pub(crate) interrupts: u64,
}

#[derive(Default)]
pub(super) struct Counter {
    pub(super) control: u32,
    /// Its value when the event's tally was `base`.
    value: u64,
    base: u64,
}

impl Machine {
    /// How many instructions of a kind have run.
    pub(crate) fn count_executed(&self, is_counted: impl Fn(Op) -> bool) -> u64 {
        Op::ALL.iter().filter(|&&op| is_counted(op)).map(|&op| self.executed[op as usize]).sum()
    }

    fn tally(&self, event: u32) -> Option<u64> {
        let (counts, pipeline) = (&self.counts, &self.pipeline);
        Some(match event {
            0x00 => 0,
            0x01 => self.count_executed(Op::loads),
            0x02 => self.count_executed(Op::stores),
            0x03 => self.mmu.misses,
            0x04 => counts.read_misses,
            0x05 => counts.write_misses,
            0x08 => counts.instruction_misses,
            0x09 | 0x0E => self.count_executed(Op::loads) + self.count_executed(Op::stores),
            0x0D => counts.onchip_accesses,
            0x0F => counts.read_misses + counts.write_misses,
            0x10 => self.count_executed(Op::is_branch),
            0x11 => pipeline.branches_taken,
            0x12 => self.count_executed(|op| matches!(op, Op::Bsr | Op::Bsrf | Op::Jsr)),
            // A pair counts once here, and once in the next.
            0x13 => self.count_executed(|_| true) - pipeline.tally(Tally::Pairs),
            0x14 => pipeline.tally(Tally::Pairs),
            0x15 => self.count_executed(Op::uses_fpu),
            0x16 => counts.interrupts,
            0x18 => self.executed[Op::Trapa as usize],
            0x19 => self.onchip.breaks.matches[0],
            0x1A => self.onchip.breaks.matches[1],
            ELAPSED_TIME => pipeline.now() - pipeline.frozen(Freeze::Sleep),
            0x24 => pipeline.frozen(Freeze::Fetch),
            0x25 => pipeline.frozen(Freeze::Data),
            0x27 => pipeline.tally(Tally::BranchStalls),
            0x28 => pipeline.tally(Tally::RegisterStalls),
            0x29 => pipeline.tally(Tally::FpuStalls),
            _ => return None,
        })
    }

    pub(super) fn read_counter(&self, number: usize) -> u64 {
        let Counter { control, value, base } = self.onchip.counters[number];
        let tally = self.tally(control & EVENT).filter(|_| control & RUN == RUN);
        (value + tally.map_or(0, |tally| tally - base)) % (1 << 48)
    }

    pub(super) fn control_counter(&mut self, number: usize, control: u32) -> Result<(), Refusal> {
        let base = self.tally(control & EVENT).ok_or_else(|| unmodelled("that event"))?;
        if control & BUS_RATIO_CLOCK != 0 {
            return Err(unmodelled("counting by the ratio of the clocks"));
        }
        let value = if control & CLEAR != 0 { 0 } else { self.read_counter(number) };
        self.onchip.counters[number] = Counter { control: control & !CLEAR, value, base };
        Ok(())
    }

    /// Whether a counter would miss the events of loops that were skipped.
    pub(crate) fn is_counting_events(&self) -> bool {
        let counts_events = |counter: &Counter| counter.control & RUN == RUN && counter.control & EVENT != ELAPSED_TIME;
        self.onchip.counters.iter().any(counts_events)
    }
}
