//! Picks SH-4 instructions for the low-level IR.
//!
//! Nodes are visited in order, and each looks through its arguments for what it can absorb. A node that all its
//! users absorbed is emitted anyway, and [`sweep`](crate::sweep) removes it.

mod assembly;
mod call;
mod condition;
mod float;
mod integer;
mod memory;

use crate::error::Result;
use crate::flow::Flow;
use crate::lir::{self, BlockId, Exit, Op, Value};
use crate::llvm::Location;
use crate::mir::{self, Field, Inst, Kind, Step};
use crate::registers::{Operand, Role, VReg};
use dc_sh4::{Mode, Op as Sh};
use rustc_hash::FxHashMap;

/// A constant stays in its register only while its uses come this close together; making it again is cheap.
const CONSTANT_REUSE_DISTANCE: usize = 8;

/// By convention the result, then the first and the second input.
const OUT: Field = Field::Operand(0);
const IN_A: Field = Field::Operand(1);
const IN_B: Field = Field::Operand(2);
const R0: Field = Field::Fixed(0);

fn step(op: Sh, n: Field, m: Field) -> Step {
    Step { op, n, m, imm: 0 }
}

fn step_with(op: Sh, n: Field, imm: i32) -> Step {
    Step { op, n, m: R0, imm }
}

#[derive(Clone, Copy, Default)]
struct Usage {
    count: u32,
    /// Uses that need it in a register, rather than in the T bit.
    as_word: u32,
    /// Uses as the address of a load or store.
    as_address: u32,
    /// The last user, if that is a node.
    last: Option<Value>,
    defined_in: BlockId,
}

struct Selector<'a> {
    source: &'a lir::Function,
    flow: &'a Flow,
    usage: Vec<Usage>,
    register_count: usize,
    block: BlockId,
    insts: Vec<Inst>,
    location: Location,
    /// Each constant's register in this block, and where it was last used.
    constants: FxHashMap<Value, (VReg, usize)>,
    /// The condition that T holds, and whether it holds it inverted.
    t_bit: Option<(Value, bool)>,
    /// The FPU register in which a value was made, where that was fixed.
    homes: FxHashMap<Value, u8>,
    /// Rotates through the pairs and vectors, so that neighbouring operations can overlap.
    next_group: u8,
}

pub fn run(source: &lir::Function, flow: &Flow) -> Result<mir::Function> {
    let mut this = Selector {
        source,
        flow,
        usage: usage(source, &flow.order),
        register_count: source.nodes.len(),
        block: 0,
        insts: Vec::new(),
        location: Location::NONE,
        constants: FxHashMap::default(),
        t_bit: None,
        homes: FxHashMap::default(),
        next_group: 0,
    };
    let mut blocks: Vec<mir::Block> = source.blocks.iter().map(|_| mir::Block::default()).collect();
    for &id in &flow.order {
        blocks[id] = this.block(id).map_err(|refusal| refusal.at(this.location))?;
    }
    Ok(mir::Function { blocks, register_count: this.register_count })
}

fn usage(source: &lir::Function, order: &[BlockId]) -> Vec<Usage> {
    let mut usage = vec![Usage::default(); source.nodes.len()];
    let note = |usage: &mut [Usage], value: Value, user: Option<Value>, as_word: bool| {
        let entry = &mut usage[value.index()];
        *entry = Usage { count: entry.count + 1, as_word: entry.as_word + u32::from(as_word), last: user, ..*entry };
    };
    for &id in order {
        let block = &source.blocks[id];
        for &node in &block.nodes {
            for value in source.results(node).into_iter().chain([node]) {
                usage[value.index()].defined_in = id;
            }
            for (index, &argument) in source[node].arguments.iter().enumerate() {
                let is_flag = matches!((source[node].op, index), (Op::Select, 0) | (Op::AddCarry | Op::SubBorrow, 2));
                note(&mut usage, argument, Some(node), !is_flag);
                let is_address = matches!((source[node].op, index), (Op::Load(_) | Op::Store(_), 0));
                usage[argument.index()].as_address += u32::from(is_address);
            }
        }
        for &value in block.exit.values() {
            note(&mut usage, value, None, !matches!(block.exit, Exit::Branch { .. }));
        }
    }
    usage
}

impl Selector<'_> {
    fn block(&mut self, id: BlockId) -> Result<mir::Block> {
        let source = &self.source.blocks[id];
        (self.block, self.t_bit) = (id, None);
        self.constants.clear();
        for &node in &source.nodes {
            self.location = self.source[node].location;
            self.node(node)?;
        }
        self.location = source.exit_location;
        let mut arguments = Vec::new();
        match &source.exit {
            Exit::Jump(_, values) => {
                arguments = values.iter().map(|&value| self.own_register(value)).collect();
                self.push(Kind::Jump, &[]);
            }
            Exit::Branch { condition, .. } => {
                let inverted = self.set_t(*condition);
                self.push(Kind::Branch(!inverted), &[]);
            }
            Exit::Table(index, targets) => {
                let (index, doubled) = (self.register(*index), self.temporary(lir::Class::Int));
                self.in_place(doubled, index, &[], &[step(Sh::Add, OUT, OUT)]);
                self.push(Kind::Table(targets.clone()), &[Operand::input(doubled)]);
            }
            Exit::Return(values) => self.give_results(values),
            Exit::Unreachable => self.push(Kind::Unreachable, &[]),
        }
        Ok(mir::Block {
            parameters: source.parameters.iter().map(|&value| self.result(value)).collect(),
            insts: std::mem::take(&mut self.insts),
            successors: source.exit.successors(),
            arguments,
        })
    }

    fn node(&mut self, node: Value) -> Result<()> {
        match self.source[node].op {
            Op::Load(memory) => self.load(node, memory),
            Op::Store(memory) => self.store(node, memory),
            Op::Arguments(convention) => self.take_arguments(node, convention),
            Op::Call { convention, returns } => self.call(node, convention, returns),
            Op::Assembly(index) => self.assembly(node, index)?,
            Op::Test(_) if self.usage[node.index()].as_word == 0 => {
                if self.only_steps_follow(node) {
                    self.set_t(node);
                }
            }
            Op::Test(test) => {
                let inverted = self.test(node, test);
                self.save_t(node, inverted);
            }
            Op::Select => self.select(node),
            Op::Float(..) | Op::IntToFloat(_) | Op::FloatToInt(_) | Op::Convert(_) | Op::Transfer => self.float(node),
            _ => self.integer(node),
        }
        Ok(())
    }

    /// Whether `test` ends the block but for additions, which leave T alone and may want its inputs' registers.
    fn only_steps_follow(&self, test: Value) -> bool {
        let block = &self.source.blocks[self.block];
        block.exit.operands() == [test]
            && block.nodes.iter().rev().find(|&&it| self.source[it].op != Op::Add) == Some(&test)
    }

    /// The register that a value which is not a constant is defined in.
    fn result(&self, value: Value) -> VReg {
        VReg::new(value.index(), self.source[value].class)
    }

    fn temporary(&mut self, class: lir::Class) -> VReg {
        self.register_count += 1;
        VReg::new(self.register_count - 1, class)
    }

    fn constant(&mut self, op: Op, class: lir::Class) -> VReg {
        let register = self.temporary(class);
        self.push(Kind::Constant(op), &[Operand::output(register)]);
        register
    }

    /// A register that holds `value`.
    fn register(&mut self, value: Value) -> VReg {
        if !self.source[value].op.is_constant() {
            return self.result(value);
        }
        let register = match self.constants.get(&value) {
            Some(&(register, used)) if self.insts.len() - used <= CONSTANT_REUSE_DISTANCE => register,
            _ => self.own_register(value),
        };
        self.constants.insert(value, (register, self.insts.len()));
        register
    }

    /// As `register`, but a constant gets one of its own, for a use that would otherwise have to copy it.
    fn own_register(&mut self, value: Value) -> VReg {
        let node = &self.source[value];
        if node.op.is_constant() { self.constant(node.op, node.class) } else { self.result(value) }
    }

    /// Whether `user` can probably overwrite `value`'s register without a copy.
    fn dies_at(&self, value: Value, user: Value) -> bool {
        let (usage, op) = (self.usage[value.index()], self.source[value].op);
        usage.last == Some(user) && !op.is_constant() && (usage.defined_in == self.block || op == Op::Parameter)
    }

    /// Orders two interchangeable inputs so that the first is the better one to overwrite.
    fn overwritable_first(&self, user: Value, a: Value, b: Value) -> (Value, Value) {
        let merit = |value| (self.dies_at(value, user), self.source[value].op.is_constant());
        if merit(b) > merit(a) { (b, a) } else { (a, b) }
    }

    /// Whether absorbing `value` into its user removes it, without moving work into a loop.
    fn is_absorbable(&self, value: Value) -> bool {
        let usage = self.usage[value.index()];
        usage.count == 1 && usage.defined_in == self.block
    }

    fn push(&mut self, kind: Kind, operands: &[Operand]) {
        self.push_clobbering(kind, operands, 0);
    }

    fn push_clobbering(&mut self, kind: Kind, operands: &[Operand], clobbers: u64) {
        let inst = Inst { kind, operands: operands.into(), clobbers, location: self.location };
        if inst.t_bit().1 {
            self.t_bit = None;
        }
        self.insts.push(inst);
    }

    fn steps(&mut self, operands: &[Operand], steps: &[Step]) {
        self.push(Kind::Steps(steps.into(), Mode::SINGLE), operands);
    }

    /// Steps that write `OUT` only once they have read their inputs.
    fn compute(&mut self, result: VReg, inputs: &[VReg], steps: &[Step]) {
        let uses = inputs.iter().map(|&input| Operand::input(input));
        self.steps(&[Operand::output(result)].into_iter().chain(uses).collect::<Vec<_>>(), steps);
    }

    /// Steps that find `start` in `OUT`, and change it there. `other` is `IN_B`.
    fn in_place(&mut self, result: VReg, start: VReg, other: &[VReg], steps: &[Step]) {
        let uses = std::iter::once(&start).chain(other).map(|&input| Operand::input(input));
        self.steps(
            &[Operand { role: Role::InPlace, ..Operand::output(result) }].into_iter().chain(uses).collect::<Vec<_>>(),
            steps,
        );
    }

    /// `result = a op b`, where `op` overwrites its left operand.
    fn two_address(&mut self, result: Value, op: Sh, a: Value, b: Value) {
        let (a, b) = (self.own_register(a), self.register(b));
        self.in_place(self.result(result), a, &[b], &[step(op, OUT, IN_B)]);
    }
}
