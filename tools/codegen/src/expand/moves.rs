//! Moves a value from one home to another, leaving T alone.

use super::Expander;
use crate::abi::{self, STACK_POINTER};
use crate::allocate::Home;
use crate::code::{Base, Span};
use crate::lir::{self, Class};
use crate::mir::Place;
use crate::registers::PReg;
use dc_sh4::Op;

impl Expander<'_> {
    pub(super) fn copy(&mut self, from: PReg, to: PReg) {
        self.inst(if from.class == Class::Int { Op::Mov } else { Op::Fmov }, to.number, from.number, 0);
    }

    pub(super) fn relocate(&mut self, from: Home, to: Home) {
        let r0 = abi::register(Class::Int, 0);
        match (from, to) {
            (Home::Register(from), Home::Register(to)) => self.copy(from, to),
            (Home::Register(from), Home::Slot(slot)) => self.access_slot(false, from, slot),
            (Home::Slot(slot), Home::Register(to)) => self.access_slot(true, to, slot),
            (Home::Constant(constant), Home::Register(to)) => self.constant(to.number, constant),
            (Home::Register(from), Home::Scratch) if from.class == Class::Int => self.copy(from, r0),
            (Home::Scratch, Home::Register(to)) if to.class == Class::Int => self.copy(r0, to),
            (Home::Register(from), Home::Scratch) => self.inst(Op::Flds, 0, from.number, 0),
            (Home::Scratch, Home::Register(to)) => self.inst(Op::Fsts, to.number, 0, 0),
            (_, Home::Slot(slot)) => {
                match from {
                    Home::Slot(source) => self.access_slot(true, r0, source),
                    Home::Constant(lir::Op::FloatConst(bits)) => self.number(0, bits),
                    Home::Constant(constant) => self.constant(0, constant),
                    _ => unreachable!("only registers are exchanged through scratch"),
                }
                self.store_r0(slot);
            }
            _ => unreachable!("{to:?} is no home for {from:?}"),
        }
    }

    fn access_slot(&mut self, loads: bool, register: PReg, slot: usize) {
        let offset = self.frame.spill_offset(slot);
        self.access(loads, 4, register, Place::Offset(offset), &[STACK_POINTER]).span =
            Some(Span { base: Base::Private, offset, bytes: 4 });
    }

    /// A far slot's address needs r0 too, so the value waits in FPUL.
    fn store_r0(&mut self, slot: usize) {
        let offset = self.frame.spill_offset(slot);
        if Op::StoreLDisp.fits(offset) {
            return self.access_slot(false, abi::register(Class::Int, 0), slot);
        }
        self.inst(Op::LdsFpul, 0, 0, 0);
        self.number(0, offset as u32 + 4);
        self.inst(Op::Add, 0, STACK_POINTER, 0);
        self.inst(Op::StsFpulDec, 0, 0, 0);
    }
}
