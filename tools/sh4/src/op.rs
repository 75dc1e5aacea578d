//! What is true of an encoding whatever its operands.

use crate::resources::FPSCR;
use crate::resources::bits::{FM, FN, FN_LAST, FPUL, RM, RN};
use crate::row::{Operand, Row, flags};
use crate::table::{Op, ROWS};
use crate::timing::Timing;

/// The bits of FPSCR that change what an instruction means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Mode {
    /// Arithmetic is in double precision.
    pub pr: bool,
    /// `fmov` moves pairs, and an odd register number names a pair of the back bank.
    pub sz: bool,
}

impl Mode {
    /// Single precision and single moves: the resting mode.
    pub const SINGLE: Mode = Mode { pr: false, sz: false };
    /// Double precision.
    pub const DOUBLE: Mode = Mode { pr: true, sz: false };
    /// Paired moves.
    pub const PAIRED: Mode = Mode { pr: false, sz: true };
}

/// What an instruction does with the register in one of its fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    /// Uses its value.
    Read,
    /// Replaces its value.
    Write,
    /// Uses its value, then replaces it.
    ReadWrite,
}

impl Access {
    /// Whether the old value matters.
    pub fn reads(self) -> bool {
        self != Access::Write
    }

    /// Whether the value changes.
    pub fn writes(self) -> bool {
        self != Access::Read
    }
}

impl Op {
    pub(crate) fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }

    /// The name in assembly, such as `mov.l`.
    pub fn mnemonic(self) -> &'static str {
        self.row().mnemonic
    }

    /// Issue group and cycle counts.
    pub fn timing(self, mode: Mode) -> Timing {
        self.row().timings.0[usize::from(mode.pr)]
    }

    /// Whether it reads memory.
    pub fn loads(self) -> bool {
        self.row().has(flags::LOAD)
    }

    /// Whether it writes memory.
    pub fn stores(self) -> bool {
        self.row().has(flags::STORE)
    }

    /// The size in bytes of each memory access, if it loads or stores.
    pub fn access_size(self, mode: Mode) -> Option<u8> {
        let paired = mode.sz && self.depends_on_sz();
        (self.loads() || self.stores()).then(|| if paired { 8 } else { self.row().size() })
    }

    /// Whether it is `pref`, `ocbi`, `ocbp`, `ocbwb` or `movca.l`.
    pub fn is_cache_operation(self) -> bool {
        self.row().has(flags::CACHE)
    }

    /// Whether it can change the program counter. Calls, returns and `trapa` count.
    pub fn is_branch(self) -> bool {
        self.row().has(flags::BRANCH)
    }

    /// Whether the next instruction runs before the branch takes effect.
    pub fn has_delay_slot(self) -> bool {
        self.row().has(flags::DELAYED)
    }

    /// Whether it raises an exception in a delay slot: branches, writes to SR, and whatever is
    /// relative to the program counter.
    pub fn is_illegal_in_slot(self) -> bool {
        self.row().has(flags::NO_SLOT)
    }

    /// Whether it raises an exception in user mode.
    pub fn is_privileged(self) -> bool {
        self.row().has(flags::PRIVILEGED)
    }

    /// Whether it raises an exception while SR.FD disables the FPU.
    pub fn uses_fpu(self) -> bool {
        (self.row().reads | self.row().writes) & (FPSCR | FPUL) != 0
    }

    /// Whether FPSCR.PR changes its meaning, or it is defined for only one value of PR.
    pub fn depends_on_pr(self) -> bool {
        self.row().has(flags::BY_PR) || self.required_pr().is_some()
    }

    /// The value of FPSCR.PR without which the manual does not define it.
    pub fn required_pr(self) -> Option<bool> {
        let row = self.row();
        (row.has(flags::SINGLE) || row.has(flags::DOUBLE)).then(|| row.has(flags::DOUBLE))
    }

    /// Whether FPSCR.SZ changes its meaning.
    pub fn depends_on_sz(self) -> bool {
        self.row().has(flags::BY_SZ)
    }

    /// Whether `imm` is a distance from the instruction's own address.
    pub fn is_pc_relative(self) -> bool {
        matches!(self.row().operands().first(), Some(Operand::Label | Operand::PcDisplaced))
    }

    /// How `n` is used, if it names a general register.
    pub fn general_n(self) -> Option<Access> {
        self.access(RN)
    }

    /// How `m` is used, if it names a general register.
    pub fn general_m(self) -> Option<Access> {
        self.access(RM)
    }

    /// How `n` is used, if it names a floating-point register, pair or vector.
    pub fn float_n(self) -> Option<Access> {
        self.access(FN | FN_LAST)
    }

    /// How `m` is used, if it names a floating-point register, pair or vector.
    pub fn float_m(self) -> Option<Access> {
        self.access(FM)
    }

    /// Whether `imm` can hold `value`. False for an instruction without an immediate.
    pub fn fits(self, value: i32) -> bool {
        let field = self.row().imm;
        field.is_present() && field.insert(value).is_some()
    }

    fn access(self, operand: u64) -> Option<Access> {
        match (self.row().reads & operand != 0, self.row().writes & operand != 0) {
            (true, true) => Some(Access::ReadWrite),
            (true, false) => Some(Access::Read),
            (false, true) => Some(Access::Write),
            (false, false) => None,
        }
    }
}
