//! An instruction with its operands: encoding, decoding and the state that it touches.

use std::fmt;
use std::sync::LazyLock;

use crate::op::Mode;
use crate::resources::bits::{FM, FN, FN_LAST, OPERANDS, RM, RN};
use crate::resources::{BACK_BANK, float, general};
use crate::row::{Field, flags};
use crate::table::Op;

/// An instruction. Fields that its [`Op`] lacks are ignored, and decode as zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Inst {
    /// The encoding.
    pub op: Op,
    /// The register that the syntax calls n. `dr4` is 4, `fv8` is 8, and `xd4` is 5.
    pub n: u8,
    /// The register that the syntax calls m.
    pub m: u8,
    /// The immediate, or the displacement in bytes. A branch or `mov.w` counts from its own
    /// address plus 4; `mov.l` and `mova` count from that rounded down to a multiple of 4.
    /// The immediates of `and`, `or`, `xor`, `tst` and `trapa` run from 0 to 255.
    pub imm: i32,
}

/// An operand that its field cannot hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EncodeError {
    op: Op,
    operand: &'static str,
    value: i32,
    range: (i32, i32),
    step: u8,
}

impl fmt::Display for EncodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { op, operand, value, range: (lowest, highest), step } = self;
        write!(f, "the {operand} of `{}` is {value}, but must be ", op.row().syntax)?;
        if *step > 1 {
            write!(f, "a multiple of {step} ")?;
        }
        write!(f, "from {lowest} to {highest}")
    }
}

impl std::error::Error for EncodeError {}

/// The instruction that `opcode` stands for, or `None` if the SH-4 does not define it.
pub fn decode(opcode: u16) -> Option<Inst> {
    static OPS: LazyLock<Vec<Option<Op>>> = LazyLock::new(|| {
        let mut ops = vec![None; 1 << 16];
        for &op in Op::ALL {
            let free = !op.row().mask;
            // Counts down through every combination of the free bits.
            let mut fields = free;
            loop {
                ops[usize::from(op.row().base | fields)] = Some(op);
                if fields == 0 {
                    break;
                }
                fields = (fields - 1) & free;
            }
        }
        ops
    });
    let op = OPS[usize::from(opcode)]?;
    let row = op.row();
    Some(Inst { op, n: row.n.extract(opcode) as u8, m: row.m.extract(opcode) as u8, imm: row.imm.extract(opcode) })
}

impl Inst {
    /// An instruction from its parts, unchecked until [`Inst::encode`].
    pub const fn new(op: Op, n: u8, m: u8, imm: i32) -> Inst {
        Inst { op, n, m, imm }
    }

    /// The opcode, which goes into memory in little-endian order.
    pub fn encode(self) -> Result<u16, EncodeError> {
        let row = self.op.row();
        let insert = |field: Field, operand, value| {
            field.insert(value).ok_or_else(|| EncodeError {
                op: self.op,
                operand,
                value,
                range: field.range(),
                step: field.scale,
            })
        };
        let imm = if row.syntax.contains('#') { "immediate" } else { "displacement" };
        Ok(row.base
            | insert(row.n, "register n", self.n.into())?
            | insert(row.m, "register m", self.m.into())?
            | insert(row.imm, imm, self.imm)?)
    }

    /// Where a PC-relative instruction at `address` branches to or loads from.
    pub fn target(self, address: u32) -> Option<u32> {
        self.op.is_pc_relative().then(|| self.op.origin(address).wrapping_add_signed(self.imm))
    }

    /// The state that it reads, as a set of [`resources`](crate::resources).
    pub fn reads(self, mode: Mode) -> u64 {
        self.resolve(self.op.row().reads, mode)
    }

    /// The state that it writes, as a set of [`resources`](crate::resources).
    pub fn writes(self, mode: Mode) -> u64 {
        self.resolve(self.op.row().writes, mode)
    }

    fn resolve(self, set: u64, mode: Mode) -> u64 {
        let row = self.op.row();
        let when = |operand: u64, bits: u64| if set & operand != 0 { bits } else { 0 };
        let fixed = set & !OPERANDS | when(RN, general(self.n)) | when(RM, general(self.m));
        if set & (FN | FM | FN_LAST) == 0 {
            return fixed;
        }
        let paired = mode.sz && row.has(flags::BY_SZ);
        let wide = paired || mode.pr && row.has(flags::BY_PR);
        let floats = |number: u8, field: Field| {
            let count = if wide { 2 } else { field.scale };
            if paired && number & 1 != 0 { BACK_BANK } else { float(number & !(count - 1)) * ((1 << count) - 1) }
        };
        fixed | when(FN, floats(self.n, row.n)) | when(FM, floats(self.m, row.m)) | when(FN_LAST, float(self.n | 3))
    }
}

impl Op {
    /// The address that the displacement of a PC-relative instruction at `address` counts from.
    pub fn origin(self, address: u32) -> u32 {
        address.wrapping_add(4) & if self.row().imm.scale == 4 { !3 } else { !0 }
    }
}
