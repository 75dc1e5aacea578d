//! Code on real registers, before it has addresses.
//!
//! r0 and T are dead between blocks, so a far branch is free to use r0.

use crate::atom::Relocation;
use crate::lir::BlockId;
use crate::llvm::{Location, Variable};
use crate::symbols::SymbolId;
use dc_sh4::resources::{T, general};
use dc_sh4::{Inst, Mode, Op};

/// A word in a constant pool.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Literal {
    Number(u32),
    Address(SymbolId, i32),
    Block(BlockId),
}

/// Inline assembly that is emitted as it stands.
#[derive(Clone, Debug, Default)]
pub struct Blob {
    pub bytes: Vec<u8>,
    pub align: u32,
    pub relocations: Vec<Relocation>,
}

/// The one opcode that is certain to raise an exception.
pub const ILLEGAL_OPCODE: u16 = 0xFFFD;

impl Blob {
    pub fn trap() -> Self {
        Self { bytes: ILLEGAL_OPCODE.to_le_bytes().into(), ..Self::default() }
    }
}

#[derive(Clone, Debug)]
pub enum Transfer {
    Call(SymbolId),
    CallThrough(u8),
    Jump(BlockId),
    /// Taken if T equals the flag.
    Branch(bool, BlockId),
    /// The register holds twice the index.
    Table(u8, Vec<BlockId>),
    Return,
}

#[derive(Clone, Debug)]
pub enum Code {
    Inst(Inst, Mode),
    /// Loads a register from the pool.
    Literal(u8, Literal),
    /// Points r0 at a number in the pool.
    LiteralAddress(u32),
    /// Instructions with a branch among them that stays inside.
    Bundle(Vec<Inst>, Mode),
    Blob(Box<Blob>),
    /// With the instruction in its delay slot.
    Transfer(Transfer, Option<Inst>),
}

/// What an item does beyond the registers that it names.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Effect {
    None,
    /// It may be dropped, or swapped with another load.
    Loads,
    /// It stays, but only its registers fix its place.
    Kept,
    /// It stays, in order with all else that touches memory.
    Ordered,
    /// Nothing moves across it.
    Barrier,
}

/// How an item changes the frame, for the call-frame information.
#[derive(Clone, Copy, Debug)]
pub struct Unwind {
    /// How far the stack pointer moves down.
    pub growth: i32,
    /// The DWARF number of the register that it pushes or pops.
    pub register: Option<u16>,
    /// A change in the prologue lasts; any other holds to the end of its block.
    pub lasts: bool,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub code: Code,
    /// Sets of `dc_sh4::resources`.
    pub reads: u64,
    pub writes: u64,
    pub effect: Effect,
    pub unwind: Option<Unwind>,
    pub location: Location,
}

impl Item {
    /// Works out what `code` touches, as far as the code itself tells.
    pub fn new(code: Code, location: Location) -> Self {
        let (reads, writes, effect) = match &code {
            Code::Inst(inst, mode) => (inst.reads(*mode), inst.writes(*mode), effect(inst.op)),
            Code::Literal(register, _) => (0, general(*register), Effect::None),
            Code::LiteralAddress(_) => (0, general(0), Effect::None),
            Code::Bundle(insts, mode) => {
                let touched = |(reads, writes): (u64, u64), inst: &Inst| {
                    (reads | inst.reads(*mode) & !(writes & T), writes | inst.writes(*mode))
                };
                let (reads, writes) = insts.iter().fold((0, 0), touched);
                // A write that may be skipped passes the old value on.
                (reads | writes & !T, writes, Effect::None)
            }
            Code::Transfer(transfer, _) => (transfer.reads(), 0, Effect::Barrier),
            Code::Blob(_) => (0, 0, Effect::Barrier),
        };
        Self { code, reads, writes, effect, unwind: None, location }
    }

    /// Whether swapping the two would change what they do.
    pub fn conflicts_with(&self, other: &Item) -> bool {
        let memory = matches!(
            (self.effect, other.effect),
            (Effect::Barrier, _)
                | (_, Effect::Barrier)
                | (Effect::Ordered, Effect::Ordered | Effect::Loads)
                | (Effect::Loads, Effect::Ordered)
        );
        memory || self.writes & (other.reads | other.writes) != 0 || self.reads & other.writes != 0
    }
}

impl Transfer {
    /// What it reads before its delay slot runs.
    pub fn reads(&self) -> u64 {
        match *self {
            Transfer::CallThrough(register) | Transfer::Table(register, _) => general(register),
            Transfer::Branch(..) => T,
            Transfer::Return => dc_sh4::resources::PR,
            Transfer::Call(_) | Transfer::Jump(_) => 0,
        }
    }

    pub fn targets_mut(&mut self) -> &mut [BlockId] {
        match self {
            Transfer::Jump(target) | Transfer::Branch(_, target) => std::slice::from_mut(target),
            Transfer::Table(_, targets) => targets,
            _ => &mut [],
        }
    }
}

fn effect(op: Op) -> Effect {
    if op.stores() || op.is_cache_operation() || op.is_privileged() {
        Effect::Ordered
    } else if op.loads() {
        Effect::Loads
    } else {
        Effect::None
    }
}

#[derive(Debug, Default)]
pub struct Block {
    pub items: Vec<Item>,
    pub successors: Vec<BlockId>,
}

#[derive(Debug)]
pub struct Function {
    /// By block number.
    pub blocks: Vec<Block>,
    /// The blocks that are emitted. Once laid out, one that ends in no jump falls into the next.
    pub order: Vec<BlockId>,
    /// Source variables, and the offset from the caller's stack pointer at which the way to each starts.
    pub variables: Vec<(Variable, i32)>,
}
