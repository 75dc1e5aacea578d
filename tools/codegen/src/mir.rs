//! The machine IR: SH-4 instructions on virtual registers, still in SSA form.

use crate::lir::{self, Area, BlockId};
use crate::llvm::Location;
use crate::registers::{Operand, Role, VReg};
use crate::symbols::SymbolId;
use dc_sh4::{Mode, Op, resources};
use smallvec::SmallVec;

/// A register field of a [`Step`].
#[derive(Clone, Copy, Debug)]
pub enum Field {
    /// Whatever register the operand of this index gets.
    Operand(u8),
    Fixed(u8),
}

/// One real instruction.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub op: Op,
    pub n: Field,
    pub m: Field,
    pub imm: i32,
}

/// Where a load or store goes. Operand 0 is its value.
#[derive(Clone, Copy, Debug)]
pub enum Place {
    /// Operand 1 and an offset of any size.
    Offset(i32),
    /// Operand 1 plus operand 2.
    Indexed,
    Stack(Area, i32),
}

/// Which operands hold one cell of an `asm!` block before and after it.
#[derive(Clone, Copy, Debug, Default)]
pub struct CellOperands {
    pub input: Option<usize>,
    pub output: Option<usize>,
    /// The register that the text sees, if it is not the operands'.
    pub pin: Option<u8>,
}

#[derive(Clone, Debug)]
pub enum Kind {
    /// Steps may pass values to each other in r0, FPUL and the multiplier, which the allocator does not know of.
    Steps(SmallVec<[Step; 3]>, Mode),
    Constant(lir::Op),
    Load {
        bytes: u32,
        volatile: bool,
        place: Place,
    },
    Store {
        bytes: u32,
        volatile: bool,
        place: Place,
    },
    /// Between a spilled value and its stand-in.
    Copy,
    /// Defines registers and does nothing.
    Define,
    /// With no symbol, operand 0 is the callee.
    Call {
        callee: Option<SymbolId>,
        returns: bool,
        result_in_r0: bool,
    },
    Assembly(usize, Vec<CellOperands>),
    Jump,
    /// Goes to the first successor if T equals this, and to the second if not.
    Branch(bool),
    /// Operand 0 is twice the index.
    Table(Vec<BlockId>),
    /// If `result_in_r0`, that result is operand 0.
    Return {
        result_in_r0: bool,
    },
    Unreachable,
}

#[derive(Clone, Debug)]
pub struct Inst {
    pub kind: Kind,
    pub operands: SmallVec<[Operand; 3]>,
    /// A set of `dc_sh4::resources`.
    pub clobbers: u64,
    pub location: Location,
}

impl Inst {
    /// A copy that is made for this instruction's sake.
    pub fn copy(&self, from: VReg, to: VReg) -> Inst {
        let operands = [Operand::output(to), Operand::input(from)][..].into();
        Inst { kind: Kind::Copy, operands, clobbers: 0, location: self.location }
    }

    /// Whether it changes one of two inputs in place, and either would do.
    pub fn commutes(&self) -> bool {
        let (Kind::Steps(steps, _), [output, _, _]) = (&self.kind, &self.operands[..]) else { return false };
        let is_commutative = |op| matches!(op, Op::Add | Op::Addc | Op::And | Op::Or | Op::Xor | Op::Fadd | Op::Fmul);
        output.role == Role::InPlace && matches!(steps[..], [step] if is_commutative(step.op))
    }

    /// Whether it reads the T bit that it finds, and whether it leaves another.
    pub fn t_bit(&self) -> (bool, bool) {
        match &self.kind {
            Kind::Steps(steps, mode) => steps.iter().fold((false, false), |(reads, writes), step| {
                let inst = dc_sh4::Inst::new(step.op, 0, 0, 0);
                let [reads_here, writes_here] =
                    [inst.reads(*mode), inst.writes(*mode)].map(|set| set & resources::T != 0);
                (reads || (reads_here && !writes), writes || writes_here)
            }),
            Kind::Call { .. } | Kind::Assembly(..) => (false, true),
            Kind::Branch(_) => (true, false),
            _ => (false, false),
        }
    }
}

/// The last instruction leaves the block.
#[derive(Debug, Default)]
pub struct Block {
    pub parameters: Vec<VReg>,
    pub insts: Vec<Inst>,
    pub successors: Vec<BlockId>,
    /// What a jump passes to its target's parameters.
    pub arguments: Vec<VReg>,
}

/// Blocks keep their numbers from the low-level IR.
#[derive(Debug)]
pub struct Function {
    pub blocks: Vec<Block>,
    pub register_count: usize,
}
