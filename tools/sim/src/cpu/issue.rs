//! The cycle model: in-order issue of up to two instructions a cycle.

use dc_sh4::{Group, Inst, Mode, Op};

/// Cycles from the interrupted instruction to the handler's first, as for `trapa`.
const EXCEPTION_CYCLES: u8 = 7;

/// What the performance counters can count of the pipeline.
#[derive(Clone, Copy, Default)]
pub(crate) enum Tally {
    #[default]
    Pairs,
    /// Cycles that an integer instruction waited for an operand or a unit.
    RegisterStalls,
    FpuStalls,
    BranchStalls,
}

/// What a change of [`State`] adds to the clock and to one tally.
#[derive(Clone, Copy, Default)]
pub(super) struct Progress {
    pub(super) cycles: u8,
    pub(super) tally: Tally,
    pub(super) amount: u8,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct InFlight {
    inst: Inst,
    mode: Mode,
    age: u8,
}

/// All of the past that can delay an instruction. Times count from the last issue.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct State {
    in_flight: Vec<InFlight>,
    /// The group of the last instruction, if another can still join it.
    unpaired: Option<Group>,
    /// When an instruction can issue that does not.
    next: u8,
    /// When the target of the last branch can issue.
    target: u8,
}

impl State {
    pub(super) fn issue(&mut self, inst: Inst, mode: Mode) -> Progress {
        let (op, timing) = (inst.op, inst.op.timing(mode));
        let waits = self.in_flight.iter().map(|old| old.inst.delay(old.mode, inst, mode).saturating_sub(old.age));
        let ready = waits.max().unwrap_or(0);
        let pairs = ready == 0 && self.unpaired.is_some_and(|group| group.pairs_with(timing.group));
        let progress = if pairs {
            Progress { cycles: 0, tally: Tally::Pairs, amount: 1 }
        } else {
            let tally = if op.uses_fpu() { Tally::FpuStalls } else { Tally::RegisterStalls };
            Progress { cycles: ready.max(self.next), tally, amount: ready.saturating_sub(self.next) }
        };
        self.in_flight.iter_mut().for_each(|old| old.age += progress.cycles);
        self.in_flight.push(InFlight { inst: Inst { imm: 0, ..inst }, mode, age: 0 });
        self.in_flight.retain(|old| old.age < old.inst.op.longest_delay(old.mode));
        self.unpaired = (!pairs).then_some(timing.group);
        self.next = timing.issue;
        self.target = match op {
            // The target has been fetched already, being the next instruction but one.
            Op::Bt | Op::Bf | Op::BtS | Op::BfS if inst.imm == 0 => 1,
            _ if op.is_branch() => timing.latency,
            _ => self.target.saturating_sub(progress.cycles),
        };
        progress
    }

    /// Follows a taken branch and its delay slot.
    pub(super) fn take_branch(&mut self) -> Progress {
        let amount = std::mem::take(&mut self.target).saturating_sub(self.next);
        self.next += amount;
        self.unpaired = None;
        Progress { cycles: 0, tally: Tally::BranchStalls, amount }
    }

    /// Empties the pipeline.
    pub(super) fn take_exception(&mut self) -> Progress {
        *self = State::default();
        Progress { cycles: EXCEPTION_CYCLES, ..Progress::default() }
    }
}
