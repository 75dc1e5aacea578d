//! The low-level IR: SSA form in which every value is one 32-bit word.

mod assembly;
mod builder;
mod edit;
mod fold;
mod known;

pub use assembly::{Assembly, Cell, Fragment};
pub use builder::Builder;
pub use known::Known;

use crate::abi::Convention;
use crate::flow::Flow;
use crate::llvm::{Location, Variable};
use crate::symbols::SymbolId;
use smallvec::SmallVec;

/// A node, and the word that it gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value(u32);

impl Value {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A wider value's words, least significant first.
pub type Words = SmallVec<[Value; 4]>;

pub type BlockId = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    Int,
    Float,
}

/// A part of the stack frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Area {
    Local(usize),
    /// The arguments and results that this function exchanges with its caller on the stack.
    Incoming,
    /// Those that it exchanges with the functions it calls.
    Outgoing,
}

/// What the T bit can be set from. Each gives 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Test {
    Equal,
    Greater {
        signed: bool,
        or_equal: bool,
    },
    /// As `Greater`, on two values of two words each.
    WideGreater {
        signed: bool,
        or_equal: bool,
    },
    /// True if the floats are ordered in a way that is set here.
    Float {
        precision: Precision,
        greater: bool,
        equal: bool,
    },
}

/// A double is two `Float` words: its low half, then its high half.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Precision {
    Single,
    Double,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arithmetic {
    Add,
    Sub,
    Mul,
    Div,
    Sqrt,
    Negate,
    Abs,
}

impl Arithmetic {
    pub fn instruction(self) -> dc_sh4::Op {
        use dc_sh4::Op as Sh;
        match self {
            Self::Add => Sh::Fadd,
            Self::Sub => Sh::Fsub,
            Self::Mul => Sh::Fmul,
            Self::Div => Sh::Fdiv,
            Self::Sqrt => Sh::Fsqrt,
            Self::Negate => Sh::Fneg,
            Self::Abs => Sh::Fabs,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Memory {
    /// 1, 2 or 4. The address is aligned to it, and narrow loads extend the sign.
    pub bytes: u32,
    pub offset: i32,
    pub volatile: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    // Constants belong to no block: each use makes its own.
    Const(u32),
    FloatConst(u32),
    Symbol(SymbolId, i32),
    Stack(Area, i32),

    /// A block's parameter.
    Parameter,
    /// One result of its argument, a node that has several.
    Result,
    /// The function's register arguments, as results.
    Arguments(Convention),

    Add,
    Sub,
    Mul,
    And,
    Or,
    Xor,
    /// Shifts by more than 31 give any value.
    Shl,
    Shr,
    Sar,
    RotateLeft1,
    RotateRight1,
    /// From 8 or 16 bits.
    Extend {
        bits: u32,
        signed: bool,
    },
    SwapLowBytes,
    /// The middle 32 bits of a low and a high word.
    Middle,
    /// Gives the low and the high word.
    MulWide {
        signed: bool,
    },
    /// These take a carry as their third argument, and give a sum and a carry.
    AddCarry,
    SubBorrow,
    Test(Test),
    Select,

    Float(Precision, Arithmetic),
    IntToFloat(Precision),
    /// Saturates. A NaN gives any value.
    FloatToInt(Precision),
    /// To the given precision from the other.
    Convert(Precision),
    /// The same bits in the other class of register.
    Transfer,

    Load(Memory),
    /// Takes the address, then the value.
    Store(Memory),
    /// Takes the callee, then the register arguments.
    Call {
        convention: Convention,
        returns: bool,
    },
    /// Indexes [`Function::assembly`].
    Assembly(usize),
}

impl Op {
    pub fn is_constant(self) -> bool {
        matches!(self, Op::Const(_) | Op::FloatConst(_) | Op::Symbol(..) | Op::Stack(..))
    }
}

#[derive(Clone, Debug)]
pub struct Node {
    pub op: Op,
    pub arguments: Words,
    pub class: Class,
    /// How many `Result` nodes follow this one.
    pub results: u32,
    pub known: Known,
    pub location: Location,
}

/// Only jumps pass arguments, and a block that a branch or table leads to has no other way in.
#[derive(Clone, Debug, Default)]
pub enum Exit {
    Jump(BlockId, Vec<Value>),
    Branch {
        condition: Value,
        then: BlockId,
        otherwise: BlockId,
    },
    /// The index is known to be in range.
    Table(Value, Vec<BlockId>),
    /// With the register results.
    Return(Vec<Value>),
    #[default]
    Unreachable,
}

impl Exit {
    pub fn successors(&self) -> Vec<BlockId> {
        match self {
            Exit::Jump(target, _) => vec![*target],
            Exit::Branch { then, otherwise, .. } => vec![*then, *otherwise],
            Exit::Table(_, targets) => {
                let mut distinct = targets.clone();
                distinct.sort_unstable();
                distinct.dedup();
                distinct
            }
            Exit::Return(_) | Exit::Unreachable => Vec::new(),
        }
    }

    pub fn targets_mut(&mut self) -> Vec<&mut BlockId> {
        match self {
            Exit::Jump(target, _) => vec![target],
            Exit::Branch { then, otherwise, .. } => vec![then, otherwise],
            Exit::Table(_, targets) => targets.iter_mut().collect(),
            Exit::Return(_) | Exit::Unreachable => Vec::new(),
        }
    }

    /// The values that it needs for itself, rather than for the target's parameters.
    pub fn operands(&self) -> &[Value] {
        match self {
            Exit::Branch { condition: value, .. } | Exit::Table(value, _) => std::slice::from_ref(value),
            Exit::Return(values) => values,
            Exit::Jump(..) | Exit::Unreachable => &[],
        }
    }

    /// Its operands, or what it passes.
    pub fn values(&self) -> &[Value] {
        if let Exit::Jump(_, arguments) = self { arguments } else { self.operands() }
    }

    pub fn values_mut(&mut self) -> &mut [Value] {
        match self {
            Exit::Branch { condition: value, .. } | Exit::Table(value, _) => std::slice::from_mut(value),
            Exit::Return(values) | Exit::Jump(_, values) => values,
            Exit::Unreachable => &mut [],
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub parameters: Vec<Value>,
    pub nodes: Vec<Value>,
    pub exit: Exit,
    pub exit_location: Location,
    /// The source marked the way here as rare.
    pub unlikely: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Local {
    pub size: u32,
    pub align: u32,
}

/// Block 0 is the entry.
#[derive(Debug, Default)]
pub struct Function {
    pub nodes: Vec<Node>,
    pub blocks: Vec<Block>,
    pub locals: Vec<Local>,
    pub outgoing_bytes: u32,
    pub assembly: Vec<Assembly>,
    /// Source variables, and the address in the frame from which each is found.
    pub variables: Vec<(Variable, Area, i32)>,
}

impl Function {
    pub fn results(&self, node: Value) -> Words {
        (1..=self[node].results).map(|index| Value(node.0 + index)).collect()
    }

    pub fn constant(&self, value: Value) -> Option<u32> {
        match self[value].op {
            Op::Const(bits) => Some(bits),
            _ => None,
        }
    }

    /// The two arguments of `value`, if it is an `op`.
    pub fn binary(&self, value: Value, op: Op) -> Option<(Value, Value)> {
        let node = &self[value];
        (node.op == op).then(|| (node.arguments[0], node.arguments[1]))
    }

    /// The two arguments of `value`, if it is an `op` with a constant on the right.
    pub fn with_constant(&self, value: Value, op: Op) -> Option<(Value, u32)> {
        let (left, right) = self.binary(value, op)?;
        Some((left, self.constant(right)?))
    }

    pub fn has_effect(&self, value: Value) -> bool {
        match self[value].op {
            Op::Store(_) | Op::Call { .. } | Op::Arguments(_) => true,
            Op::Load(memory) => memory.volatile,
            Op::Assembly(index) => self.assembly[index].volatile,
            _ => false,
        }
    }

    pub fn successors(&self) -> Vec<Vec<BlockId>> {
        self.blocks.iter().map(|block| block.exit.successors()).collect()
    }

    pub fn flow(&self) -> Flow {
        let rare = self.blocks.iter().map(|block| block.unlikely || matches!(block.exit, Exit::Unreachable));
        Flow::new(self.successors(), rare.collect())
    }
}

impl std::ops::Index<Value> for Function {
    type Output = Node;

    fn index(&self, value: Value) -> &Node {
        &self.nodes[value.index()]
    }
}
