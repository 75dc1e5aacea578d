//! The cycle model: in-order issue of up to two instructions a cycle.

use dc_sh4::{Group, Inst, Mode, Op};

/// Cycles from the interrupted instruction to the handler's first, as for `trapa`.
const EXCEPTION_CYCLES: u8 = 7;

/// What a change of [`State`] adds to the clock and to the tallies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Progress {
    pub(super) cycles: u8,
    pub(super) pairs: u8,
    /// Cycles that an integer instruction or a branch's target waited.
    pub(super) stalls: u8,
    pub(super) fpu_stalls: u8,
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
        let stalls = ready.saturating_sub(self.next);
        let (stalls, fpu_stalls) = if op.uses_fpu() { (0, stalls) } else { (stalls, 0) };
        let cycles = if pairs { 0 } else { ready.max(self.next) };
        self.in_flight.iter_mut().for_each(|old| old.age += cycles);
        self.in_flight.push(InFlight { inst: Inst { imm: 0, ..inst }, mode, age: 0 });
        self.in_flight.retain(|old| old.age < old.inst.op.longest_delay(old.mode));
        self.unpaired = (!pairs).then_some(timing.group);
        self.next = timing.issue;
        self.target = match op {
            // The target has been fetched already, being the next instruction but one.
            Op::Bt | Op::Bf | Op::BtS | Op::BfS if inst.imm == 0 => 1,
            _ if op.is_branch() => timing.latency,
            _ => self.target.saturating_sub(cycles),
        };
        Progress { cycles, pairs: pairs.into(), stalls, fpu_stalls }
    }

    /// Follows a taken branch and its delay slot.
    pub(super) fn take_branch(&mut self) -> Progress {
        let stalls = std::mem::take(&mut self.target).saturating_sub(self.next);
        self.next += stalls;
        self.unpaired = None;
        Progress { stalls, ..Progress::default() }
    }

    /// Empties the pipeline.
    pub(super) fn take_exception(&mut self) -> Progress {
        *self = State::default();
        Progress { cycles: EXCEPTION_CYCLES, ..Progress::default() }
    }
}
