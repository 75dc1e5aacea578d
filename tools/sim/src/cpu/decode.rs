//! Every opcode, worked out once into what the interpreter needs.

use std::sync::LazyLock;

use dc_sh4::{Group, Inst, Mode, Op};

/// Reasons to look twice at an instruction. The machine keeps a mask of those that apply now.
pub(super) mod check {
    pub(crate) const UNDEFINED: u16 = 1 << 0;
    pub(crate) const NOT_IN_SLOT: u16 = 1 << 1;
    pub(crate) const PRIVILEGED: u16 = 1 << 2;
    pub(crate) const FPU: u16 = 1 << 3;
    /// Its result depends on FPSCR.DN.
    pub(crate) const ARITHMETIC: u16 = 1 << 4;
    /// Its meaning depends on FPSCR.
    pub(crate) const MODAL: u16 = 1 << 5;
    /// One bit for each FPU mode in which the manual does not define it.
    pub(crate) const WRONG_MODE: u16 = 0xF << 6;
}

/// The FPU's modes, by number.
pub(super) const MODES: [Mode; 4] = [Mode::SINGLE, Mode::DOUBLE, Mode::PAIRED, Mode { pr: true, sz: true }];

#[derive(Clone, Copy)]
pub(super) struct Decoded {
    pub(super) op: Op,
    pub(super) n: u8,
    pub(super) m: u8,
    pub(super) checks: u16,
    pub(super) imm: i16,
}

static TABLE: LazyLock<Vec<Decoded>> = LazyLock::new(|| {
    let undefined = Decoded { checks: check::UNDEFINED, ..Decoded::new(Inst::new(Op::Nop, 0, 0, 0)) };
    (0..=u16::MAX).map(|opcode| dc_sh4::decode(opcode).map_or(undefined, Decoded::new)).collect()
});

pub(crate) struct Decoder {
    table: &'static [Decoded; 1 << 16],
    /// An index of [`MODES`].
    pub(super) mode: u16,
    /// The [`check`]s that apply in the machine's present state.
    pub(super) checks: u16,
}

impl Decoder {
    pub(crate) fn new() -> Decoder {
        Decoder { table: &TABLE.as_chunks().0[0], mode: 0, checks: check::UNDEFINED }
    }

    pub(super) fn set_mode(&mut self, mode: Mode) {
        self.mode = u16::from(mode.pr) + 2 * u16::from(mode.sz);
        self.checks = self.checks & !check::WRONG_MODE | wrong_mode_bit(self.mode);
    }

    #[inline(always)]
    pub(super) fn decode(&self, opcode: u16) -> &'static Decoded {
        &self.table[usize::from(opcode)]
    }
}

fn wrong_mode_bit(mode: u16) -> u16 {
    1 << check::WRONG_MODE.trailing_zeros() << mode
}

impl Decoded {
    fn new(inst: Inst) -> Decoded {
        let op = inst.op;
        let is_modal = op.depends_on_pr() || op.depends_on_sz();
        let is_wrong = |mode: Mode| {
            is_modal && mode.pr && mode.sz
                || op.required_pr().is_some_and(|pr| pr != mode.pr)
                || mode.pr && op.depends_on_pr() && (inst.n | inst.m) & 1 != 0
        };
        let is_arithmetic = op.timing(Mode::SINGLE).group == Group::Fe
            && !matches!(op, Op::Fschg | Op::Frchg | Op::Float | Op::Ftrc | Op::Fsca);
        let checks = [
            (op.is_illegal_in_slot(), check::NOT_IN_SLOT),
            (op.is_privileged(), check::PRIVILEGED),
            (op.uses_fpu(), check::FPU),
            (is_arithmetic, check::ARITHMETIC),
            (is_modal, check::MODAL),
        ];
        let modes = (0..).zip(MODES).map(|(number, mode)| (is_wrong(mode), wrong_mode_bit(number)));
        let checks = checks.into_iter().chain(modes).map(|(applies, bit)| u16::from(applies) * bit).sum();
        Decoded { op, n: inst.n, m: inst.m, checks, imm: inst.imm as i16 }
    }
}
