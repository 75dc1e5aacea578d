//! Parsed functions and data.

use super::{Location, NodeId, Type, Variable};
use crate::symbols::SymbolId;
use smallvec::SmallVec;

/// Numbers a function's `%name`s.
pub type Local = usize;
/// Numbers a function's blocks. The entry is 0.
pub type Label = usize;

#[derive(Clone, Debug)]
pub enum Value {
    Local(Local),
    /// A number's bits, least significant word first.
    Bits(SmallVec<[u32; 4]>),
    /// `zeroinitializer`, `undef` and `poison`.
    Zero,
    Address(SymbolId, i32),
    Bytes(Vec<u8>),
    Aggregate(Vec<Operand>),
    /// A constant expression that does not reduce to an address.
    Expression(Box<Operation>),
}

#[derive(Clone, Debug)]
pub struct Operand {
    pub ty: Type,
    pub value: Value,
}

/// What a narrow integer's spare bits hold when it crosses a call.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Extension {
    #[default]
    None,
    Zero,
    Sign,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Attributes {
    pub extension: Extension,
    /// 0 when the IR does not say.
    pub align: u32,
    /// `fastcc`: every caller is in view, so the convention is ours to choose.
    pub fast: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum IntegerOp {
    Add,
    Sub,
    Mul,
    Div { signed: bool },
    Rem { signed: bool },
    Shl,
    Shr { signed: bool },
    And,
    Or,
    Xor,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FloatOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Greater { signed: bool, or_equal: bool },
    Less { signed: bool, or_equal: bool },
}

/// The outcomes for which a float comparison is true.
#[derive(Clone, Copy, Debug)]
pub struct Outcomes {
    pub less: bool,
    pub equal: bool,
    pub greater: bool,
    pub unordered: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cast {
    /// Truncation or extension, pointers included.
    Resize {
        signed: bool,
    },
    Reinterpret,
    FloatToFloat,
    FloatToInt {
        signed: bool,
    },
    IntToFloat {
        signed: bool,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct Access {
    pub align: u32,
    pub volatile: bool,
    pub atomic: bool,
}

#[derive(Clone, Debug)]
pub enum Callee {
    Function(Value),
    /// The name after `llvm.`.
    Intrinsic(String),
    Assembly {
        template: String,
        constraints: String,
        volatile: bool,
    },
}

#[derive(Clone, Debug)]
pub struct Call {
    pub callee: Callee,
    pub arguments: Vec<(Operand, Attributes)>,
    pub result: Type,
    pub attributes: Attributes,
}

#[derive(Clone, Debug)]
pub enum Operation {
    Integer(IntegerOp, Operand, Operand),
    Float(FloatOp, Operand, Operand),
    Negate(Operand),
    Compare(Comparison, Operand, Operand),
    CompareFloats(Outcomes, Operand, Operand),
    Cast(Cast, Operand, Type),
    Freeze(Operand),
    Select(Operand, Operand, Operand),
    /// `getelementptr`, as a base, a byte offset, and indices with their strides.
    Offset(Operand, i32, Vec<(Operand, u32)>),
    Extract(Operand, Vec<u32>),
    Insert(Operand, Operand, Vec<u32>),
    Alloca {
        size: u32,
        align: u32,
    },
    Load(Type, Operand, Access),
    Store {
        value: Operand,
        address: Operand,
        access: Access,
    },
    AtomicUpdate {
        operation: String,
        address: Operand,
        value: Operand,
    },
    CompareExchange {
        address: Operand,
        expected: Operand,
        new: Operand,
    },
    Fence,
    /// Tells a debugger how to find a variable from this value.
    Describe(Operand, Variable),
    Call(Call),
}

#[derive(Debug)]
pub struct Instruction {
    pub result: Option<Local>,
    pub operation: Operation,
    pub location: Location,
}

#[derive(Debug)]
pub struct Phi {
    pub result: Local,
    pub ty: Type,
    /// Sorted by label.
    pub incoming: Vec<(Label, Value)>,
}

#[derive(Debug, Default)]
pub enum Terminator {
    Return(Option<Operand>),
    Jump(Label),
    /// `likely` is the outcome that the profile weights strongly favour.
    Branch {
        condition: Operand,
        then: Label,
        otherwise: Label,
        likely: Option<bool>,
    },
    Switch {
        value: Operand,
        default: Label,
        cases: Vec<(u128, Label)>,
    },
    #[default]
    Unreachable,
}

impl Terminator {
    pub fn successors(&self) -> Vec<Label> {
        match self {
            Terminator::Return(_) | Terminator::Unreachable => Vec::new(),
            Terminator::Jump(target) => vec![*target],
            Terminator::Branch { then, otherwise, .. } => vec![*then, *otherwise],
            Terminator::Switch { default, cases, .. } => cases.iter().map(|case| case.1).chain([*default]).collect(),
        }
    }
}

#[derive(Debug, Default)]
pub struct Block {
    pub phis: Vec<Phi>,
    pub instructions: Vec<Instruction>,
    pub terminator: Terminator,
    pub terminator_location: Location,
}

/// Where the linker is asked to put a function or static.
#[derive(Debug)]
pub struct Placement {
    pub section: Option<String>,
    pub align: u32,
}

#[derive(Debug)]
pub struct Function {
    pub parameters: Vec<(Local, Type, Attributes)>,
    pub result_attributes: Attributes,
    pub placement: Placement,
    pub local_count: usize,
    pub blocks: Vec<Block>,
    /// The function's own `DISubprogram`.
    pub location: Location,
    pub goal: Goal,
}

/// What the user asked of a function's code.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    Debugging,
    Size,
    Speed,
}

#[derive(Debug)]
pub struct Static {
    /// Its `DIGlobalVariableExpression`.
    pub description: Option<NodeId>,
    pub contents: Operand,
    pub constant: bool,
    pub placement: Placement,
}
