//! Turns allocated machine instructions into real ones: spills, the frame, and the FPU's changes of mode.
//!
//! r0 is free between any two machine instructions, so all of these may use it.

mod assembly;
mod frame;
mod memory;
mod moves;

pub use frame::DWARF_PR;

use crate::abi::{self, STACK_POINTER};
use crate::allocate::{Action, Allocated};
use crate::code::{self, Base, Code, Effect, Item, Span, Transfer};
use crate::error::Result;
use crate::flow::Flow;
use crate::lir::{self, BlockId};
use crate::llvm::{Goal, Location};
use crate::mir::{self, Field, Kind, Place, Step};
use crate::registers::{PReg, resources};
use crate::symbols::Scope;
use dc_sh4::resources::{BACK_BANK, PR, general};
use dc_sh4::{Inst, Mode, Op};
use frame::Frame;

/// FPSCR's top half in the resting mode: denormals flush to zero. The bottom half, rounding to nearest, is zero.
const FPSCR_HIGH: i32 = 0x04;
const FPSCR_HIGH_DOUBLE: i32 = 0x08;

struct Expander<'a> {
    source: &'a lir::Function,
    scope: Scope<'a>,
    frame: Frame,
    items: Vec<Item>,
    location: Location,
    /// Every block starts and ends in single precision.
    mode: Mode,
}

pub fn run<'a>(
    source: &'a lir::Function,
    allocated: &Allocated,
    flow: &Flow,
    goal: Goal,
    scope: Scope<'a>,
) -> Result<code::Function> {
    let frame = Frame::new(source, allocated, flow, goal)?;
    let mut this = Expander { source, scope, frame, items: Vec::new(), location: Location::NONE, mode: Mode::SINGLE };
    let mut blocks: Vec<code::Block> = source.blocks.iter().map(|_| code::Block::default()).collect();
    for &id in &flow.order {
        let successors = source.blocks[id].exit.successors();
        if id == 0 {
            this.location = allocated.blocks[0][0].location();
            this.prologue();
        }
        for action in &allocated.blocks[id] {
            this.location = action.location();
            match action {
                Action::Move { from, to, .. } => this.relocate(*from, *to),
                Action::Run(inst, registers) => {
                    this.run(inst, registers, &successors).map_err(|refusal| refusal.at(inst.location))?;
                }
            }
        }
        let items = std::mem::take(&mut this.items);
        blocks[id] = code::Block { items, cold: flow.cold[id], depth: flow.depth[id], falls_through: false };
    }
    let from_caller = |area, offset| this.frame.offset(area) + offset - this.frame.offset(lir::Area::Incoming);
    let variables =
        source.variables.iter().map(|(variable, area, offset)| (variable.clone(), from_caller(*area, *offset)));
    Ok(code::Function { blocks, order: flow.order.clone(), goal, variables: variables.collect() })
}

impl Expander<'_> {
    fn push(&mut self, code: Code) {
        self.items.push(Item::new(code, self.location));
    }

    fn inst(&mut self, op: Op, n: u8, m: u8, imm: i32) {
        self.push(Code::Inst(Inst::new(op, n, m, imm), Mode::SINGLE));
    }

    fn last(&mut self) -> &mut Item {
        self.items.last_mut().expect("an item was just pushed")
    }

    fn set_mode(&mut self, mode: Mode) {
        if std::mem::replace(&mut self.mode, mode) != mode {
            self.inst(Op::MovImm, 0, 0, FPSCR_HIGH | if mode.pr { FPSCR_HIGH_DOUBLE } else { 0 });
            self.inst(Op::Shll16, 0, 0, 0);
            self.inst(Op::LdsFpscr, 0, 0, 0);
        }
    }

    fn steps(&mut self, steps: &[Step], mode: Mode, numbers: &[u8]) {
        if steps.iter().any(|step| step.op.depends_on_pr()) {
            self.set_mode(mode);
        }
        let field = |field| match field {
            Field::Operand(index) => numbers[usize::from(index)],
            Field::Fixed(number) => number,
        };
        let insts = steps.iter().map(|step| Inst::new(step.op, field(step.n), field(step.m), step.imm));
        if steps.iter().any(|step| step.op.is_branch()) {
            self.push(Code::Bundle(insts.collect(), mode));
        } else {
            insts.for_each(|inst| {
                self.push(Code::Inst(inst, if inst.op.depends_on_pr() { mode } else { Mode::SINGLE }))
            });
        }
    }

    fn transfer(&mut self, transfer: Transfer) {
        self.push(Code::Transfer(transfer, None));
    }

    fn run(&mut self, inst: &mir::Inst, registers: &[PReg], successors: &[BlockId]) -> Result<()> {
        let numbers: Vec<u8> = registers.iter().map(|register| register.number).collect();
        let touched = |inputs| {
            resources(inst.operands.iter().zip(registers).filter(|(it, _)| it.is_input() == inputs).map(|it| *it.1))
        };
        if !matches!(
            inst.kind,
            Kind::Steps(..) | Kind::Constant(_) | Kind::Load { .. } | Kind::Store { .. } | Kind::Define
        ) {
            self.set_mode(Mode::SINGLE);
        }
        match &inst.kind {
            Kind::Steps(steps, mode) => self.steps(steps, *mode, &numbers),
            Kind::Constant(constant) => self.constant(numbers[0], *constant),
            &(Kind::Load { bytes, volatile, place } | Kind::Store { bytes, volatile, place }) => {
                let (base, offset) = match place {
                    Place::Offset(offset) => (Base::Pointer(inst.operands[1].register.index()), offset),
                    Place::Stack(area, offset) => (Base::Frame, self.frame.offset(area).wrapping_add(offset)),
                    Place::Indexed => (Base::Unknown, 0),
                };
                let item =
                    self.access(matches!(inst.kind, Kind::Load { .. }), bytes, registers[0], place, &numbers[1..]);
                match volatile {
                    true => item.effect = Effect::Ordered,
                    false => item.span = Some(Span { base, offset, bytes }),
                }
            }
            Kind::Define | Kind::Copy => {}
            Kind::Call { callee, returns, result_in_r0 } => {
                if !returns {
                    self.save_return_address_late();
                }
                self.transfer(callee.map_or_else(|| Transfer::CallThrough(numbers[0]), Transfer::Call));
                let item = self.last();
                item.reads |= touched(true) | general(STACK_POINTER);
                item.writes = touched(false) | inst.clobbers;
                item.writes |= assembly::SCRATCH | PR | BACK_BANK;
                if *result_in_r0 {
                    self.inst(Op::Mov, abi::RESULT_STAND_IN, 0, 0);
                }
            }
            Kind::Assembly(index, cells) => self.assembly(inst, &self.source.assembly[*index], cells, registers)?,
            Kind::Jump => self.transfer(Transfer::Jump(successors[0])),
            Kind::Branch(when) => {
                self.transfer(Transfer::Branch(*when, successors[0]));
                self.transfer(Transfer::Jump(successors[1]));
            }
            Kind::Table(targets) => self.transfer(Transfer::Table(numbers[0], targets.clone())),
            Kind::Return { result_in_r0 } => {
                self.epilogue(result_in_r0.then(|| numbers[0]));
                self.transfer(Transfer::Return);
                let in_place = registers[usize::from(*result_in_r0)..].iter().copied();
                self.last().reads |=
                    resources(in_place) | abi::CALLEE_SAVED | if *result_in_r0 { general(0) } else { 0 };
            }
            // After a call that never returns, a trap would only take room.
            Kind::Unreachable if self.items.iter().rev().take(2).any(|item| item.effect == Effect::Barrier) => {}
            Kind::Unreachable => self.push(Code::Blob(Box::new(code::Blob::trap()))),
        }
        Ok(())
    }
}
