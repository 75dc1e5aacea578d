//! How long one instruction holds up a later one.

use crate::resources::{ALL_FLOAT, BACK_BANK, CONTROL, FPSCR, FPUL, MACH, MACL, MQ, S, float, general};
use crate::{Group, Inst, Mode, Op};

/// State whose users never wait, or wait only because their writer issues alone.
const UNTIMED: u64 = FPSCR | MQ | S | CONTROL;
const FLOATS: u64 = ALL_FLOAT | BACK_BANK | FPUL;
/// `ftrv` delivers its four results this many cycles before its latency is up.
const TRANSFORM_LEAD: [u8; 4] = [2, 2, 1, 0];

impl Inst {
    /// The fewest cycles from its issue to that of `later`, for the registers and units that they
    /// share. 0 lets them issue together, if their groups pair.
    ///
    /// ```
    /// use dc_sh4::{Mode, parse_instruction};
    ///
    /// let [load, shift] = ["mov.l @r4,r1", "shad r1,r2"].map(|text| parse_instruction(text).unwrap());
    /// assert_eq!(load.delay(Mode::SINGLE, shift, Mode::SINGLE), 3);
    /// ```
    pub fn delay(self, mode: Mode, later: Inst, later_mode: Mode) -> u8 {
        let (earlier, later) = (Effects::new(self, mode), Effects::new(later, later_mode));
        earlier.result_delay(&later).max(earlier.overwrite_delay(&later)).max(earlier.unit_delay(&later))
    }
}

impl Op {
    /// No [`Inst::delay`] from this instruction is longer.
    #[doc(hidden)]
    pub fn longest_delay(self, mode: Mode) -> u8 {
        let timing = self.timing(mode);
        match timing.group {
            Group::Mt | Group::Ex | Group::Br | Group::Fe => timing.latency,
            Group::Ls if self.stores() => timing.latency,
            Group::Ls => 3,
            Group::Co => timing.latency + 1,
        }
    }
}

struct Effects {
    inst: Inst,
    timing: crate::Timing,
    is_double: bool,
    reads: u64,
    writes: u64,
}

impl Effects {
    fn new(inst: Inst, mode: Mode) -> Effects {
        // Swapping the banks moves no data.
        let timed = if inst.op == Op::Frchg { 0 } else { !UNTIMED };
        let timing = inst.op.timing(mode);
        Effects {
            inst,
            timing,
            is_double: mode.pr && inst.op.depends_on_pr() && timing.group != Group::Ls,
            reads: inst.reads(mode) & timed,
            writes: inst.writes(mode) & timed,
        }
    }

    /// The address registers of `@Rm+` and `@-Rn`, which are ready before the data.
    fn stepped(&self) -> u64 {
        let Inst { op, n, m, .. } = self.inst;
        let is_written = |access: Option<crate::Access>| access.is_some_and(|access| access.writes());
        match op {
            Op::MacL | Op::MacW => general(n) | general(m),
            _ if op.loads() && is_written(op.general_m()) && !(n == m && op.general_n().is_some()) => general(m),
            _ if op.stores() && is_written(op.general_n()) => general(n),
            _ => 0,
        }
    }

    /// For reading what this one writes.
    fn result_delay(&self, later: &Effects) -> u8 {
        let shared = self.writes & later.reads;
        let results = shared & !self.stepped();
        if results == 0 {
            return if shared == 0 { 0 } else { self.timing.issue };
        }
        let (op, user) = (self.inst.op, later.inst.op);
        let last_element = (0..4).rfind(|&element| op == Op::Ftrv && results & float(self.inst.n + element) != 0);
        let latency = self.timing.latency - last_element.map_or(0, |element| TRANSFORM_LEAD[usize::from(element)]);
        let (is_float, is_product) = (results & FLOATS != 0, results & (MACH | MACL) != 0);
        match self.timing.group {
            Group::Fe if op == Op::Ftrc && !self.is_double && user == Op::StsFpul => 1,
            Group::Fe if is_float && (user.stores() || user == Op::StsFpul) => latency - 1,
            Group::Ls if is_float && (later.is_double || matches!(user, Op::Fipr | Op::Ftrv)) => latency.max(3),
            Group::Ls if op.loads() && matches!(user, Op::Shad | Op::Shld) && results & general(later.inst.m) != 0 => {
                latency + 1
            }
            _ if is_product && user.stores() => latency + 1,
            _ if is_product && matches!(user, Op::MacL | Op::MacW) => latency - 2,
            _ => latency,
        }
    }

    /// For a move into a register that arithmetic has yet to write or to read.
    fn overwrite_delay(&self, later: &Effects) -> u8 {
        if self.timing.group != Group::Fe || later.timing.group != Group::Ls {
            return 0;
        }
        let after_write = match self.writes & later.writes {
            0 => 0,
            _ if self.timing.divider_busy != 0 => self.timing.latency - 1,
            _ => self.timing.latency - 2,
        };
        after_write.max(match self.inst.op {
            _ if self.reads & later.writes == 0 => 0,
            Op::Ftrv => 5,
            Op::Fadd | Op::Fsub | Op::Fmul if self.is_double => 2,
            _ => 0,
        })
    }

    fn unit_delay(&self, later: &Effects) -> u8 {
        let (op, user) = (self.inst.op, later.inst.op);
        let is_arithmetic = later.timing.group == Group::Fe;
        match op {
            Op::LdsFpscr | Op::LdsFpscrInc if is_arithmetic => self.timing.latency,
            Op::Movca if user.loads() || user.stores() || user.is_cache_operation() => self.timing.latency,
            Op::Fschg | Op::Frchg if (later.reads | later.writes) & (ALL_FLOAT | BACK_BANK) != 0 => 1,
            _ if later.timing.divider_busy != 0 => self.timing.divider_busy.max(self.timing.fpu_busy),
            _ if is_arithmetic => self.timing.fpu_busy,
            _ => 0,
        }
    }
}
