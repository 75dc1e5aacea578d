//! Time: in-order issue of up to two instructions a cycle, against a scoreboard of results.
//!
//! The pipeline has a clock of its own, which stands still while it is frozen by memory or the
//! processor is idle. The machine's time is that clock plus the time that it has stood still.

use std::hint::select_unpredictable;

/// Scoreboard entries beyond the registers of `dc_sh4::resources`.
pub(super) const FPU: u8 = 60;
pub(super) const DIVIDER: u8 = 61;
pub(super) const NO_RESULT: u8 = 62;
pub(super) const NO_SOURCE: u8 = 63;

/// `ftrv` delivers its four results this many cycles before its latency is up.
const TRANSFORM_LEAD: [u64; 4] = [2, 2, 1, 0];

/// What an instruction asks of the pipeline.
#[derive(Clone, Copy)]
pub(super) struct Demands {
    pub(super) reads: u64,
    pub(super) writes: u64,
    /// `sources` and `result` list all of `reads` and `writes` unless it `is_complex`.
    pub(super) sources: [u8; 3],
    pub(super) result: u8,
    /// Ready as soon as the next instruction can issue.
    pub(super) early_result: u8,
    pub(super) is_complex: bool,
    pub(super) is_transform: bool,
    pub(super) uses_fpu: bool,
    /// One bit for its issue group, and the bits of the groups that it pairs with.
    pub(super) group: u8,
    pub(super) partners: u8,
    pub(super) issue: u8,
    pub(super) latency: u8,
    pub(super) fpu_busy: u8,
    pub(super) divider_busy: u8,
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
    /// When the next can, unless it pairs with the last.
    next: u64,
    /// The groups that can still issue at `clock`.
    open_groups: u8,
    ready: [u64; 64],
    /// The value of `clock` at which to leave the interpreter's loop.
    limit: u64,
    stood_still: u64,
    frozen: [u64; 4],
    pub(crate) pairs: u64,
    /// Cycles that integer and FPU instructions waited for an operand or a unit.
    pub(crate) stalls: [u64; 2],
    pub(crate) branch_stalls: u64,
    pub(crate) branches_taken: u64,
}

impl Pipeline {
    pub(crate) fn new() -> Pipeline {
        Pipeline {
            clock: 0,
            next: 0,
            open_groups: 0,
            ready: [0; 64],
            limit: 0,
            stood_still: 0,
            frozen: [0; 4],
            pairs: 0,
            stalls: [0; 2],
            branch_stalls: 0,
            branches_taken: 0,
        }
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

    #[inline(always)]
    pub(super) fn issue(&mut self, demands: &Demands) {
        if demands.is_complex {
            return self.issue_complex(demands);
        }
        let [a, b, c] = demands.sources.map(|source| self.ready[usize::from(source % 64)]);
        self.start(demands, a.max(b).max(c));
        self.ready[usize::from(demands.result % 64)] = self.clock + u64::from(demands.latency);
    }

    #[inline(always)]
    fn start(&mut self, demands: &Demands, operands_ready: u64) {
        let pairs = (self.open_groups & demands.group != 0) & (operands_ready <= self.clock);
        let alone = self.next.max(operands_ready);
        self.stalls[usize::from(demands.uses_fpu)] += alone - self.next;
        self.pairs += u64::from(pairs);
        self.clock = select_unpredictable(pairs, self.clock, alone);
        self.open_groups = select_unpredictable(pairs, 0, demands.partners);
        self.next = self.clock + u64::from(demands.issue);
        self.ready[usize::from(demands.early_result % 64)] = self.next;
    }

    #[inline(never)]
    fn issue_complex(&mut self, demands: &Demands) {
        self.start(demands, members(demands.reads).fold(0, |time, n| time.max(self.ready[n])));
        for (index, result) in members(demands.writes).enumerate() {
            let lead = if demands.is_transform { TRANSFORM_LEAD[index] } else { 0 };
            self.ready[result] = self.clock + u64::from(demands.latency) - lead;
        }
        for (unit, busy) in [(FPU, demands.fpu_busy), (DIVIDER, demands.divider_busy)] {
            if busy != 0 {
                self.ready[usize::from(unit)] = self.clock + u64::from(busy);
            }
        }
    }

    /// When the target of the branch that has just issued can issue.
    #[inline(always)]
    pub(super) fn target_time(&self, branch: &Demands) -> u64 {
        self.clock + u64::from(branch.latency)
    }

    #[inline(always)]
    pub(super) fn take_branch(&mut self, target_time: u64) {
        self.branches_taken += 1;
        self.branch_stalls += target_time.saturating_sub(self.next);
        self.next = self.next.max(target_time);
        self.open_groups = 0;
    }

    /// Empties the pipeline, as an exception does.
    pub(super) fn restart(&mut self, cycles: u64) {
        self.next = self.next.max(self.clock + cycles);
        self.clock = self.next;
        self.open_groups = 0;
    }
}

fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}
