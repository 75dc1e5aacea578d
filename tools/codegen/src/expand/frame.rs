//! Lays out the stack frame, and builds and removes it.
//!
//! Upwards from the stack pointer: outgoing arguments, spill slots, locals from small to large, saved registers,
//! incoming arguments. What is used most is thus within reach of the short displacements.

use super::Expander;
use crate::abi::{self, STACK_ALIGN, STACK_POINTER};
use crate::allocate::{Action, Allocated, Home};
use crate::atom::MAX_BYTES;
use crate::code::{Base, Effect, Span, Unwind};
use crate::error::{Result, refuse};
use crate::flow::Flow;
use crate::lir::{self, Area, Class};
use crate::llvm::Goal;
use crate::mir::Kind;
use crate::registers::{PReg, registers_in, resources};
use dc_sh4::Op;

pub const DWARF_PR: u16 = 17;
const DWARF_FR0: u16 = 25;
/// A prologue writes a word each time the stack has grown by this much. What is left of one frame and of the next is
/// then less than the stack's guard of 4 KiB, so nothing can jump it.
const PROBE_STEP: u32 = 2048;

#[derive(Clone, Copy)]
enum Saved {
    Register(PReg),
    ReturnAddress,
}

pub struct Frame {
    saved: Vec<Saved>,
    /// The bytes below the saved registers.
    size: u32,
    spills: u32,
    locals: Vec<u32>,
}

impl Frame {
    pub fn new(source: &lir::Function, allocated: &Allocated, flow: &Flow, goal: Goal) -> Result<Self> {
        let mut panics = 0;
        let (mut touched, mut calls) = (0, source.outgoing_bytes > 0);
        for action in allocated.blocks.iter().flatten() {
            match action {
                Action::Move { to: Home::Register(register), .. } => touched |= register.resource(),
                Action::Move { .. } => {}
                Action::Run(inst, registers) => {
                    touched |= resources(registers.iter().copied()) | inst.clobbers;
                    calls |= match inst.kind {
                        Kind::Call { returns, .. } => {
                            panics += u32::from(!returns);
                            returns
                        }
                        Kind::Assembly(index, _) => source.assembly[index].calls,
                        _ => false,
                    };
                }
            }
        }
        // Saving PR once takes less room than at each panic, and a loop dwarfs the time.
        calls |= panics > 1 && (goal == Goal::Size || !flow.loops.is_empty());
        let saved: Vec<Saved> = registers_in(touched & abi::CALLEE_SAVED)
            .map(Saved::Register)
            .chain(calls.then_some(Saved::ReturnAddress))
            .collect();

        let spills = source.outgoing_bytes;
        let mut end = u64::from(spills) + 4 * allocated.spill_slots as u64;
        let mut locals = vec![0; source.locals.len()];
        let mut by_size: Vec<usize> = (0..locals.len()).collect();
        by_size.sort_by_key(|&index| source.locals[index].size);
        for index in by_size {
            let start = end.next_multiple_of(source.locals[index].align.into());
            (locals[index], end) = (start as u32, start + u64::from(source.locals[index].size));
        }
        if end > MAX_BYTES.into() {
            refuse!("its locals take {end} bytes of stack, far more than the console has");
        }
        let pushed = 4 * saved.len() as u32;
        Ok(Self { saved, size: (end as u32 + pushed).next_multiple_of(STACK_ALIGN) - pushed, spills, locals })
    }

    pub fn offset(&self, area: Area) -> i32 {
        match area {
            Area::Outgoing => 0,
            Area::Local(index) => self.locals[index] as i32,
            Area::Incoming => (self.size + 4 * self.saved.len() as u32) as i32,
        }
    }

    pub fn spill_offset(&self, slot: usize) -> i32 {
        self.spills as i32 + 4 * slot as i32
    }
}

impl Expander<'_> {
    /// Marks the last item as a change to the frame. An interrupt may overwrite what is below the stack pointer, so
    /// no access moves across it.
    fn note(&mut self, growth: i32, register: Option<u16>, lasts: bool) {
        let item = self.last();
        (item.unwind, item.effect) = (Some(Unwind { growth, register, lasts }), Effect::Ordered);
    }

    /// Lets the program's accesses overtake the last item of the prologue. Those to the frame wait for r15.
    fn keep_apart(&mut self) {
        self.last().span = Some(Span { base: Base::Private, offset: -4, bytes: 4 });
    }

    fn grow(&mut self, bytes: i32, lasts: bool) {
        if bytes != 0 {
            if Op::AddImm.fits(-bytes) {
                self.inst(Op::AddImm, STACK_POINTER, 0, -bytes);
            } else {
                self.number(0, -bytes as u32);
                self.inst(Op::Add, STACK_POINTER, 0, 0);
            }
            self.note(bytes, None, lasts);
        }
    }

    fn push_or_pop(&mut self, saved: Saved, pushes: bool, lasts: bool) {
        let (ops, number, dwarf_base) = match saved {
            Saved::ReturnAddress => ([Op::StsPrDec, Op::LdsPrInc], 0, DWARF_PR),
            Saved::Register(it) if it.class == Class::Int => ([Op::StoreLDec, Op::LoadLInc], it.number, 0),
            Saved::Register(it) => ([Op::FstoreDec, Op::FloadInc], it.number, DWARF_FR0),
        };
        if pushes {
            self.inst(ops[0], STACK_POINTER, number, 0);
        } else {
            self.inst(ops[1], number, STACK_POINTER, 0);
        }
        self.note(if pushes { 4 } else { -4 }, Some(dwarf_base + u16::from(number)), lasts);
        if lasts {
            self.keep_apart();
        }
    }

    pub(super) fn prologue(&mut self) {
        for saved in self.frame.saved.clone() {
            self.push_or_pop(saved, true, true);
        }
        let probes = self.frame.size / PROBE_STEP;
        if probes > 0 {
            self.number(0, PROBE_STEP.wrapping_neg());
        }
        for _ in 0..probes {
            self.inst(Op::Add, STACK_POINTER, 0, 0);
            self.note(PROBE_STEP as i32, None, true);
            self.inst(Op::StoreL, STACK_POINTER, 0, 0);
            self.last().effect = Effect::Ordered;
        }
        if !self.frame.size.is_multiple_of(PROBE_STEP) {
            self.grow((self.frame.size % PROBE_STEP) as i32, true);
            self.keep_apart();
        }
    }

    pub(super) fn epilogue(&mut self, result: Option<u8>) {
        self.grow(-(self.frame.size as i32), false);
        if let Some(result) = result {
            self.inst(Op::Mov, 0, result, 0);
        }
        for saved in self.frame.saved.clone().into_iter().rev() {
            self.push_or_pop(saved, false, false);
        }
    }

    /// A function whose only calls never return saves PR at each, for the backtrace's sake, and not on its fast path.
    pub(super) fn save_return_address_late(&mut self) {
        if !matches!(self.frame.saved.last(), Some(Saved::ReturnAddress)) {
            self.push_or_pop(Saved::ReturnAddress, true, false);
            self.grow(STACK_ALIGN as i32 - 4, false);
        }
    }
}
