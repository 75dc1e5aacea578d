//! Every opcode, worked out once into what the interpreter needs.

use std::sync::LazyLock;

use dc_sh4::resources::{self, general};
use dc_sh4::{Group, Inst, Mode, Op};

use super::pipeline::{DIVIDER, Demands, FPU, NO_RESULT, NO_SOURCE};

/// Reasons to look twice at an instruction. The machine keeps a mask of those that apply now.
pub(super) mod check {
    pub(crate) const UNDEFINED: u8 = 1 << 0;
    pub(crate) const NOT_IN_SLOT: u8 = 1 << 1;
    pub(crate) const PRIVILEGED: u8 = 1 << 2;
    pub(crate) const FPU: u8 = 1 << 3;
    /// Its result depends on FPSCR.DN.
    pub(crate) const ARITHMETIC: u8 = 1 << 4;
    /// Its meaning depends on FPSCR.
    pub(crate) const MODAL: u8 = 1 << 5;
    /// The manual does not define it in this FPU mode.
    pub(crate) const WRONG_MODE: u8 = 1 << 6;
}

#[derive(Clone, Copy)]
pub(super) struct Decoded {
    pub(super) demands: Demands,
    pub(super) op: Op,
    pub(super) n: u8,
    pub(super) m: u8,
    pub(super) checks: u8,
    pub(super) imm: i16,
}

const FIRST_FLOAT: usize = 0xF000;
const FLOAT_OPCODES: usize = 0x1000;
/// The floating-point opcodes come four times, once for each value of SZ and PR.
const TABLE_SIZE: usize = FIRST_FLOAT + 4 * FLOAT_OPCODES;

static TABLE: LazyLock<Vec<Decoded>> = LazyLock::new(|| {
    let entry = |index: usize| {
        let bits = index.saturating_sub(FIRST_FLOAT) / FLOAT_OPCODES;
        let mode = Mode { pr: bits & 1 != 0, sz: bits & 2 != 0 };
        match dc_sh4::decode((index - bits * FLOAT_OPCODES) as u16) {
            Some(inst) => Decoded::new(inst, mode),
            None => Decoded { checks: check::UNDEFINED, ..Decoded::new(Inst::new(Op::Nop, 0, 0, 0), mode) },
        }
    };
    (0..TABLE_SIZE).map(entry).collect()
});

pub(crate) struct Decoder {
    table: &'static [Decoded],
    float_offset: usize,
    /// The [`check`]s that apply in the machine's present state.
    pub(super) checks: u8,
}

impl Decoder {
    pub(crate) fn new() -> Decoder {
        Decoder { table: &TABLE, float_offset: 0, checks: check::UNDEFINED }
    }

    pub(super) fn set_mode(&mut self, mode: Mode) {
        self.float_offset = (usize::from(mode.pr) + 2 * usize::from(mode.sz)) * FLOAT_OPCODES;
    }

    #[inline(always)]
    pub(super) fn decode(&self, opcode: u16) -> &'static Decoded {
        let index = usize::from(opcode);
        &self.table[index + std::hint::select_unpredictable(index >= FIRST_FLOAT, self.float_offset, 0)]
    }
}

impl Decoded {
    fn new(inst: Inst, mode: Mode) -> Decoded {
        let op = inst.op;
        let is_modal = op.depends_on_pr() || op.depends_on_sz();
        let is_double = mode.pr && op.depends_on_pr();
        let is_wrong_mode = is_modal && mode.pr && mode.sz
            || op.required_pr().is_some_and(|pr| pr != mode.pr)
            || is_double && (inst.n | inst.m) & 1 != 0;
        let is_arithmetic = op.timing(Mode::SINGLE).group == Group::Fe
            && !matches!(op, Op::Fschg | Op::Frchg | Op::Float | Op::Ftrc | Op::Fsca);
        let checks = [
            (op.is_illegal_in_slot(), check::NOT_IN_SLOT),
            (op.is_privileged(), check::PRIVILEGED),
            (op.uses_fpu(), check::FPU),
            (is_arithmetic, check::ARITHMETIC),
            (is_modal, check::MODAL),
            (is_wrong_mode, check::WRONG_MODE),
        ];
        Decoded {
            demands: demands(inst, mode),
            op,
            n: inst.n,
            m: inst.m,
            checks: checks.iter().fold(0, |all, &(applies, bit)| if applies { all | bit } else { all }),
            imm: inst.imm as i16,
        }
    }
}

fn demands(inst: Inst, mode: Mode) -> Demands {
    const UNTIMED: u64 = resources::FPSCR | resources::MQ | resources::S | resources::CONTROL;
    let (op, timing) = (inst.op, inst.op.timing(mode));
    let (mut reads, mut writes) = (inst.reads(mode) & !UNTIMED, inst.writes(mode) & !UNTIMED);
    if op == Op::Frchg {
        (reads, writes) = (0, 0);
    }
    if timing.group == Group::Fe {
        reads |= 1 << FPU;
    }
    if matches!(op, Op::LdsFpscr | Op::LdsFpscrInc) {
        writes |= 1 << FPU;
    }
    if timing.divider_busy != 0 {
        reads |= 1 << DIVIDER;
    }
    // The address register of `@Rm+` and `@-Rn` is ready before the data.
    let stepped = match (op.general_m(), op.general_n()) {
        (Some(m), _) if op.loads() && m.writes() => Some(inst.m),
        (_, Some(n)) if op.stores() && n.writes() => Some(inst.n),
        _ => None,
    };
    writes &= !stepped.map_or(0, general);

    let group_bit = |group: Group| 1 << group as u8;
    let groups = [Group::Mt, Group::Ex, Group::Br, Group::Ls, Group::Fe];
    let partners = groups.into_iter().filter(|&other| timing.group.pairs_with(other));
    let nth = |set: u64, n: usize, none: u8| {
        let rest = (0..n).fold(set, |set, _| set & set.wrapping_sub(1));
        if rest == 0 { none } else { rest.trailing_zeros() as u8 }
    };
    Demands {
        reads,
        writes,
        sources: [0, 1, 2].map(|n| nth(reads, n, NO_SOURCE)),
        result: nth(writes, 0, NO_RESULT),
        early_result: stepped.unwrap_or(if timing.latency == timing.issue {
            nth(writes, 1, NO_RESULT)
        } else {
            NO_RESULT
        }),
        is_complex: reads.count_ones() > 3
            || writes.count_ones() > 1 + u32::from(stepped.is_none() && timing.latency == timing.issue)
            || timing.fpu_busy > 1,
        is_transform: op == Op::Ftrv,
        uses_fpu: op.uses_fpu(),
        group: group_bit(timing.group),
        partners: partners.map(group_bit).sum(),
        issue: timing.issue,
        latency: timing.latency,
        fpu_busy: timing.fpu_busy,
        divider_busy: timing.divider_busy,
    }
}
