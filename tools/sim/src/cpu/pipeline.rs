//! The clock, which the cycle model and memory move on.
//!
//! The pipeline has a clock of its own, which stands still while it is frozen by memory or the
//! processor is idle. The machine's time is that clock plus the time that it has stood still.

use super::decode::MODES;
use super::issue::State;
use super::memo::Memo;

/// The causes of a change of state other than an instruction, whose cause is its mode and opcode.
const BRANCH_TAKEN: u32 = 1 << 20;
const EXCEPTION: u32 = 1 << 21;

/// What the performance counters can count of the pipeline.
#[derive(Clone, Copy)]
pub(crate) enum Tally {
    Pairs,
    /// Cycles that an integer instruction waited for an operand or a unit.
    RegisterStalls,
    FpuStalls,
    BranchStalls,
}

/// Why the pipeline's clock stands still.
#[derive(Clone, Copy)]
pub(crate) enum Freeze {
    Fetch,
    Data,
    Sleep,
    /// Rounds of a waiting loop that were not simulated.
    Skipped,
}

pub(crate) struct Pipeline {
    /// When the last instruction issued.
    clock: u64,
    memo: Memo,
    /// The value of `clock` at which to leave the interpreter's loop.
    limit: u64,
    stood_still: u64,
    frozen: [u64; 4],
    tallies: [u64; 4],
    pub(crate) branches_taken: u64,
}

impl Pipeline {
    pub(crate) fn new() -> Pipeline {
        Pipeline {
            clock: 0,
            memo: Memo::new(),
            limit: 0,
            stood_still: 0,
            frozen: [0; 4],
            tallies: [0; 4],
            branches_taken: 0,
        }
    }

    pub(crate) fn tally(&self, tally: Tally) -> u64 {
        self.tallies[tally as usize]
    }

    pub(crate) fn now(&self) -> u64 {
        self.clock + self.stood_still
    }

    pub(crate) fn frozen(&self, cause: Freeze) -> u64 {
        self.frozen[cause as usize]
    }

    pub(crate) fn busy(&self) -> u64 {
        self.now() - self.frozen(Freeze::Sleep) - self.frozen(Freeze::Skipped)
    }

    pub(crate) fn freeze(&mut self, cause: Freeze, cycles: u64) {
        self.frozen[cause as usize] += cycles;
        self.stood_still += cycles;
        self.limit = self.limit.saturating_sub(cycles);
    }

    pub(crate) fn freeze_until(&mut self, cause: Freeze, time: u64) {
        self.freeze(cause, time.saturating_sub(self.now()));
    }

    pub(crate) fn set_deadline(&mut self, time: u64) {
        self.limit = time.saturating_sub(self.stood_still);
    }

    #[inline(always)]
    pub(super) fn is_due(&self) -> bool {
        self.clock >= self.limit
    }

    /// `mode` is an index of [`MODES`].
    #[inline(always)]
    pub(super) fn issue(&mut self, opcode: u16, mode: u16) {
        let cause = u32::from(mode) << 16 | u32::from(opcode);
        let progress = self.memo.step(cause, move |state| {
            let inst = dc_sh4::decode(cause as u16).expect("an undefined opcode faults before it issues");
            state.issue(inst, MODES[cause as usize >> 16])
        });
        self.clock += u64::from(progress.cycles);
        self.count(Tally::Pairs, progress.pairs);
        self.count(Tally::RegisterStalls, progress.stalls);
        self.count(Tally::FpuStalls, progress.fpu_stalls);
    }

    #[inline(always)]
    pub(super) fn take_branch(&mut self) {
        self.branches_taken += 1;
        let progress = self.memo.step(BRANCH_TAKEN, State::take_branch);
        self.count(Tally::BranchStalls, progress.stalls);
    }

    pub(super) fn take_exception(&mut self) {
        self.clock += u64::from(self.memo.step(EXCEPTION, State::take_exception).cycles);
    }

    #[inline(always)]
    fn count(&mut self, tally: Tally, amount: u8) {
        self.tallies[tally as usize] += u64::from(amount);
    }
}
