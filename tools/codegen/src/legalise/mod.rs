//! Turns LLVM's IR into the low-level IR, splitting every value into 32-bit words.
//!
//! The bits of a top word above its type's width hold anything, and whatever cares extends them first. The exception
//! is `i1`, which is always 0 or 1. An `f64` is two `Float` words; `f16` and `f128` are integers that only library
//! calls understand.

mod assembly;
mod atomic;
mod bits;
mod call;
mod control;
mod convert;
mod divide;
mod float;
mod integer;
mod intrinsic;
mod locals;
mod memory;
mod variable;

use crate::error::{Result, refuse};
use crate::flow;
use crate::lir::{self, BlockId, Builder, Class, Op, Words};
use crate::llvm::{self, Cast, Goal, Operand, Operation, Type};
use crate::symbols::Scope;
use rustc_hash::FxHashMap;
use smallvec::smallvec;

/// rustc keeps large values in memory, so only hostile IR comes near this.
const MAX_VALUE_BYTES: u32 = 4096;

struct Legaliser<'a> {
    source: &'a llvm::Function,
    scope: Scope<'a>,
    build: Builder,
    locals: Vec<Option<Words>>,
    /// The low-level block at which each source block starts.
    starts: Vec<BlockId>,
    /// How many edges lead to each source block.
    ways_in: Vec<usize>,
    /// The local that stands for each one's group, where it shares its bytes.
    groups: FxHashMap<llvm::Local, llvm::Local>,
    /// Each group's address.
    shared: FxHashMap<llvm::Local, lir::Value>,
    /// The latest on the one way to this block.
    quotients: Vec<divide::Quotient>,
    debugger_copies: FxHashMap<variable::CopyKey, lir::Value>,
}

pub fn run<'a>(source: &'a llvm::Function, scope: Scope<'a>) -> Result<Builder> {
    let successors: Vec<_> = source.blocks.iter().map(|block| block.terminator.successors()).collect();
    let order = flow::reverse_postorder(&successors);
    let mut build = Builder::default();
    (build.location, build.saves_room) = (source.location, source.goal == Goal::Size);
    let mut this = Legaliser {
        source,
        scope,
        locals: vec![None; source.local_count],
        starts: source.blocks.iter().map(|_| build.new_block()).collect(),
        ways_in: flow::predecessors(&successors, &order).iter().map(Vec::len).collect(),
        // A debugger shows a local wherever it is in scope.
        groups: if source.goal == Goal::Debugging { FxHashMap::default() } else { locals::groups(source, &order) },
        shared: FxHashMap::default(),
        quotients: Vec::new(),
        debugger_copies: FxHashMap::default(),
        build,
    };
    if this.ways_in[0] != 0 {
        refuse!("the IR branches to its entry block");
    }
    this.receive_arguments()?;
    this.declare_phis(&order)?;
    let mut inherited = vec![Vec::new(); source.blocks.len()];
    for label in order {
        this.quotients = std::mem::take(&mut inherited[label]);
        this.block(label).map_err(|refusal| refusal.at(this.build.location))?;
        for &next in successors[label].iter().filter(|&&next| this.ways_in[next] == 1) {
            inherited[next].clone_from(&this.quotients);
        }
    }
    Ok(this.build)
}

/// The scalars inside a value, with their offsets in memory.
fn scalars(ty: &Type) -> Result<Vec<(u32, &Type)>> {
    if ty.size() > MAX_VALUE_BYTES {
        refuse!("a value of {} bytes is over the limit of {MAX_VALUE_BYTES} for values in registers", ty.size());
    }
    if ty.bits() > 0 {
        return Ok(vec![(0, ty)]);
    }
    let mut found = Vec::new();
    for (start, member) in ty.members().take(MAX_VALUE_BYTES as usize) {
        found.extend(scalars(member)?.into_iter().map(|(offset, scalar)| (start + offset, scalar)));
    }
    Ok(found)
}

fn class_of(scalar: &Type) -> Class {
    if matches!(scalar, Type::Float(32 | 64)) { Class::Float } else { Class::Int }
}

fn word_count(bits: u32) -> usize {
    bits.div_ceil(32) as usize
}

/// The class of each of a value's words.
fn classes(ty: &Type) -> Result<Vec<Class>> {
    let words = |(_, scalar): (u32, &Type)| std::iter::repeat_n(class_of(scalar), word_count(scalar.bits()));
    Ok(scalars(ty)?.into_iter().flat_map(words).collect())
}

/// Which of an aggregate's words belong to the member at `path`.
fn member_words(mut ty: &Type, path: &[u32]) -> Result<std::ops::Range<usize>> {
    let mut start = 0;
    for &index in path {
        for (_, before) in ty.members().take(index as usize) {
            start += classes(before)?.len();
        }
        ty = ty.member(index)?.1;
    }
    Ok(start..start + classes(ty)?.len())
}

impl Legaliser<'_> {
    fn block(&mut self, label: llvm::Label) -> Result<()> {
        let block = &self.source.blocks[label];
        self.build.switch_to(self.starts[label]);
        for instruction in &block.instructions {
            self.move_to(instruction.location);
            let words = match (&instruction.operation, instruction.result.and_then(|it| self.groups.get(&it))) {
                (&Operation::Alloca { size, align }, Some(&group)) => smallvec![self.shared_alloca(group, size, align)],
                (operation, _) => self.operation(operation)?,
            };
            if let Some(result) = instruction.result {
                self.locals[result] = Some(words);
            }
        }
        self.move_to(block.terminator_location);
        self.terminator(label)
    }

    fn move_to(&mut self, location: llvm::Location) {
        if location != llvm::Location::NONE {
            self.build.location = location;
        }
    }

    fn words(&mut self, operand: &Operand) -> Result<Words> {
        self.typed(&operand.ty, &operand.value)
    }

    /// The first word of an operand: all of a pointer or a condition.
    fn word(&mut self, operand: &Operand) -> Result<lir::Value> {
        match self.words(operand)?.first() {
            Some(&word) => Ok(word),
            None => refuse!("the IR uses an empty value as a number"),
        }
    }

    fn typed(&mut self, ty: &Type, value: &llvm::Value) -> Result<Words> {
        Ok(match value {
            llvm::Value::Local(local) => match &self.locals[*local] {
                Some(words) => words.clone(),
                None => refuse!("the IR uses a value before it defines it"),
            },
            llvm::Value::Bits(bits) => {
                let words: Words = bits.iter().map(|&word| self.build.int(word)).collect();
                self.reinterpret(&words, ty)
            }
            llvm::Value::Zero => {
                let zero = self.build.int(0);
                classes(ty)?.into_iter().map(|class| self.build.transfer(zero, class)).collect()
            }
            llvm::Value::Address(symbol, offset) => smallvec![self.build.leaf(Op::Symbol(*symbol, *offset))],
            llvm::Value::Bytes(bytes) => bytes.iter().map(|&byte| self.build.int(byte.into())).collect(),
            llvm::Value::Aggregate(members) => {
                let members = members.iter().map(|member| self.words(member)).collect::<Result<Vec<_>>>()?;
                members.into_iter().flatten().collect()
            }
            llvm::Value::Expression(operation) => self.operation(operation)?,
        })
    }

    /// The same bits, in the registers that a scalar of type `ty` lives in.
    fn reinterpret(&mut self, words: &[lir::Value], ty: &Type) -> Words {
        words.iter().map(|&word| self.build.transfer(word, class_of(ty))).collect()
    }

    fn select(&mut self, condition: lir::Value, then: &[lir::Value], otherwise: &[lir::Value]) -> Words {
        then.iter().zip(otherwise).map(|(&then, &otherwise)| self.build.select(condition, then, otherwise)).collect()
    }

    fn operation(&mut self, operation: &Operation) -> Result<Words> {
        Ok(match operation {
            Operation::Integer(op, left, right) => {
                let (a, b) = (self.words(left)?, self.words(right)?);
                let result = self.integer(*op, &a, &b, left.ty.bits())?;
                self.tidy(result, left.ty.bits())
            }
            Operation::Float(op, left, right) => {
                let (a, b) = (self.words(left)?, self.words(right)?);
                self.float(*op, &a, &b, left.ty.bits())?
            }
            Operation::Negate(operand) => {
                let a = self.words(operand)?;
                self.change_sign(lir::Arithmetic::Negate, a, operand.ty.bits())
            }
            Operation::Compare(comparison, left, right) => {
                let (a, b) = (self.words(left)?, self.words(right)?);
                smallvec![self.compare(*comparison, &a, &b, left.ty.bits())]
            }
            Operation::CompareFloats(outcomes, left, right) => {
                let (a, b) = (self.words(left)?, self.words(right)?);
                smallvec![self.compare_floats(*outcomes, &a, &b, left.ty.bits())?]
            }
            Operation::Cast(cast, operand, ty) => self.cast(*cast, operand, ty)?,
            Operation::Freeze(operand) => self.words(operand)?,
            Operation::Select(condition, then, otherwise) => {
                let (condition, then, otherwise) = (self.word(condition)?, self.words(then)?, self.words(otherwise)?);
                self.select(condition, &then, &otherwise)
            }
            Operation::Offset(base, offset, indices) => smallvec![self.offset(base, *offset, indices)?],
            Operation::Extract(whole, path) => self.words(whole)?[member_words(&whole.ty, path)?].into(),
            Operation::Insert(whole, member, path) => {
                let mut words = self.words(whole)?;
                words[member_words(&whole.ty, path)?].copy_from_slice(&self.words(member)?);
                words
            }
            Operation::Alloca { size, align } => smallvec![self.alloca(*size, *align)],
            Operation::Load(ty, address, access) => {
                let address = self.word(address)?;
                self.indivisibly(ty, *access, |this| this.load(ty, address, *access))?
            }
            Operation::Store { value, address, access } => {
                let (words, address) = (self.words(value)?, self.word(address)?);
                self.indivisibly(&value.ty, *access, |this| this.store(&value.ty, &words, address, *access))?;
                Words::new()
            }
            Operation::AtomicUpdate { operation, address, value } => self.atomic_update(operation, address, value)?,
            Operation::CompareExchange { address, expected, new } => self.compare_exchange(address, expected, new)?,
            Operation::Fence => self.fence(),
            Operation::Describe(value, variable) => self.describe(value, variable)?,
            Operation::Call(call) => self.call(call)?,
        })
    }

    fn cast(&mut self, cast: Cast, operand: &Operand, ty: &Type) -> Result<Words> {
        let (words, from, to) = (self.words(operand)?, operand.ty.bits(), ty.bits());
        if from == 0 || to == 0 {
            refuse!("the IR casts an aggregate");
        }
        Ok(match cast {
            Cast::Resize { signed } => self.resize(&words, from, to, signed),
            Cast::Reinterpret => self.reinterpret(&words, ty),
            Cast::FloatToFloat => self.float_to_float(&words, from, to)?,
            Cast::FloatToInt { signed } => self.float_to_int(&words, from, to, signed, false)?,
            Cast::IntToFloat { signed } => self.int_to_float(&words, from, to, signed)?,
        })
    }
}
