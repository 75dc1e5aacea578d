//! Code on real registers, before it has addresses.
//!
//! A block has one way in, and may have several ways out. r0 is dead on each, so a far branch is free to use it.

use crate::atom::Relocation;
use crate::lir::BlockId;
use crate::llvm::{Goal, Location, Variable};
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

/// The displacement of a branch over the next `count` instructions.
pub fn displacement_over(count: usize) -> i32 {
    2 * count as i32 - 2
}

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
    /// A conditional branch. What stays must come before it, and only what is harmless may overtake it.
    Leaves,
    /// Nothing moves across it.
    Barrier,
}

/// What the address of a plain load or store counts from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Base {
    /// The part of the frame to which nothing points: spills and saved registers.
    Private,
    Frame,
    /// A virtual register.
    Pointer(usize),
    Unknown,
}

/// The bytes that a plain load or store touches.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub base: Base,
    pub offset: i32,
    pub bytes: u32,
}

impl Span {
    fn may_overlap(self, other: Span) -> bool {
        match (self.base, other.base) {
            (a, b) if a == b && a != Base::Unknown => {
                let distance = other.offset.wrapping_sub(self.offset) as u32;
                distance < self.bytes || distance.wrapping_neg() < other.bytes
            }
            (a, b) => a != Base::Private && b != Base::Private,
        }
    }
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
    /// Sets of `dc_sh4::resources`. A jump or branch reads all that is live where it leads.
    pub reads: u64,
    pub writes: u64,
    pub effect: Effect,
    pub span: Option<Span>,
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
            Code::Transfer(Transfer::Branch(..), _) => (T, 0, Effect::Leaves),
            Code::Transfer(transfer, _) => (transfer.reads(), 0, Effect::Barrier),
            Code::Blob(_) => (0, 0, Effect::Barrier),
        };
        Self { code, reads, writes, effect, span: None, unwind: None, location }
    }

    pub fn jump(target: BlockId, location: Location) -> Self {
        Self::new(Code::Transfer(Transfer::Jump(target), None), location)
    }

    /// The same item in another form.
    pub fn recoded(&self, code: Code) -> Self {
        Self { effect: self.effect, span: self.span, unwind: self.unwind, ..Self::new(code, self.location) }
    }

    pub fn targets(&self) -> &[BlockId] {
        match &self.code {
            Code::Transfer(Transfer::Jump(target) | Transfer::Branch(_, target), _) => std::slice::from_ref(target),
            Code::Transfer(Transfer::Table(_, targets), _) => targets,
            _ => &[],
        }
    }

    pub fn targets_mut(&mut self) -> &mut [BlockId] {
        match &mut self.code {
            Code::Transfer(Transfer::Jump(target) | Transfer::Branch(_, target), _) => std::slice::from_mut(target),
            Code::Transfer(Transfer::Table(_, targets), _) => targets,
            _ => &mut [],
        }
    }

    /// Whether running it needlessly changes nothing but the registers that it writes.
    pub fn is_harmless(&self) -> bool {
        let reads_frame = self.span.is_some_and(|span| span.base == Base::Private);
        self.effect == Effect::None || (self.effect == Effect::Loads && reads_frame)
    }

    /// Whether swapping the two would change what they do.
    pub fn must_precede(&self, later: &Item) -> bool {
        let by_effect = match (self.effect, later.effect) {
            (Effect::Barrier, _) | (_, Effect::Barrier) => true,
            (Effect::Leaves, _) => !later.is_harmless(),
            (effect, Effect::Leaves) => effect > Effect::Loads,
            (Effect::Ordered, Effect::Ordered | Effect::Loads) | (Effect::Loads, Effect::Ordered) => {
                self.span.zip(later.span).is_none_or(|(a, b)| a.may_overlap(b))
            }
            _ => false,
        };
        by_effect || self.writes & (later.reads | later.writes) != 0 || self.reads & later.writes != 0
    }

    /// The instructions that it most likely becomes, for their timing.
    pub fn insts(&self) -> impl Iterator<Item = (Inst, Mode)> {
        let plain = |op, n| Some(Inst::new(op, n, 0, 0));
        let (first, rest, mode): (_, &[Inst], _) = match &self.code {
            Code::Inst(inst, mode) => (Some(*inst), &[], *mode),
            Code::Bundle(insts, mode) => (None, insts, *mode),
            Code::Literal(register, _) => (plain(Op::LoadLPc, *register), &[], Mode::SINGLE),
            Code::LiteralAddress(_) => (plain(Op::Mova, 0), &[], Mode::SINGLE),
            Code::Transfer(Transfer::Branch(..), slot) => (plain(Op::Bt, 0), slot.as_slice(), Mode::SINGLE),
            Code::Transfer(Transfer::Jump(_), slot) => (plain(Op::Bra, 0), slot.as_slice(), Mode::SINGLE),
            Code::Transfer(..) | Code::Blob(_) => (plain(Op::Jmp, 0), &[], Mode::SINGLE),
        };
        first.into_iter().chain(rest.iter().copied()).map(move |inst| (inst, mode))
    }

    /// The most bytes that it can take.
    pub fn most_bytes(&self) -> u32 {
        match &self.code {
            Code::Inst(..) | Code::Literal(..) | Code::LiteralAddress(_) => 2,
            Code::Bundle(insts, _) => 2 * insts.len() as u32,
            Code::Blob(blob) => blob.bytes.len() as u32 + blob.align,
            Code::Transfer(transfer, _) => transfer.most_bytes(),
        }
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
    pub cold: bool,
    /// How many loops it is in.
    pub depth: u32,
    /// Its last jump was to the next block, and has been dropped.
    pub falls_through: bool,
}

impl Block {
    /// Where it goes at its end, if that is one place.
    pub fn last_jump(&self) -> Option<BlockId> {
        match self.items.last()?.code {
            Code::Transfer(Transfer::Jump(target), _) => Some(target),
            _ => None,
        }
    }

    pub fn successors(&self) -> impl Iterator<Item = BlockId> {
        self.items.iter().flat_map(Item::targets).copied()
    }
}

#[derive(Debug)]
pub struct Function {
    /// By block number.
    pub blocks: Vec<Block>,
    /// The blocks that are emitted.
    pub order: Vec<BlockId>,
    pub goal: Goal,
    /// Source variables, and the offset from the caller's stack pointer at which the way to each starts.
    pub variables: Vec<(Variable, i32)>,
}

impl Function {
    /// Each emitted block's place in the order.
    pub fn places(&self) -> Vec<usize> {
        let mut places = vec![usize::MAX; self.blocks.len()];
        self.order.iter().enumerate().for_each(|(place, &id)| places[id] = place);
        places
    }
}
