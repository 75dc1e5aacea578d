//! Constants, and accesses at any offset.

use super::Expander;
use crate::abi::STACK_POINTER;
use crate::code::{Code, Effect, Item, Literal};
use crate::lir::{self, Class};
use crate::mir::Place;
use crate::registers::PReg;
use dc_sh4::Op;

/// The addressing modes of one kind of access.
struct Forms {
    plain: Op,
    displaced: Option<Op>,
    indexed: Op,
}

fn forms(loads: bool, class: Class, bytes: u32) -> Forms {
    let (plain, displaced, indexed) = match (loads, class, bytes) {
        (true, Class::Int, 1) => (Op::LoadB, Some(Op::LoadBDisp), Op::LoadBR0),
        (true, Class::Int, 2) => (Op::LoadW, Some(Op::LoadWDisp), Op::LoadWR0),
        (true, Class::Int, _) => (Op::LoadL, Some(Op::LoadLDisp), Op::LoadLR0),
        (true, ..) => (Op::Fload, None, Op::FloadR0),
        (false, Class::Int, 1) => (Op::StoreB, Some(Op::StoreBDisp), Op::StoreBR0),
        (false, Class::Int, 2) => (Op::StoreW, Some(Op::StoreWDisp), Op::StoreWR0),
        (false, Class::Int, _) => (Op::StoreL, Some(Op::StoreLDisp), Op::StoreLR0),
        (false, ..) => (Op::Fstore, None, Op::FstoreR0),
    };
    Forms { plain, displaced, indexed }
}

impl Expander<'_> {
    pub(super) fn number(&mut self, register: u8, bits: u32) {
        if Op::MovImm.fits(bits as i32) {
            self.inst(Op::MovImm, register, 0, bits as i32);
        } else {
            self.push(Code::Literal(register, Literal::Number(bits)));
        }
    }

    pub(super) fn constant(&mut self, register: u8, constant: lir::Op) {
        const ONE: u32 = 1f32.to_bits();
        match constant {
            lir::Op::Const(bits) => self.number(register, bits),
            lir::Op::Symbol(symbol, offset) => self.push(Code::Literal(register, Literal::Address(symbol, offset))),
            lir::Op::FloatConst(0) if !self.mode.pr => self.inst(Op::Fldi0, register, 0, 0),
            lir::Op::FloatConst(ONE) if !self.mode.pr => self.inst(Op::Fldi1, register, 0, 0),
            lir::Op::FloatConst(bits) => {
                self.push(Code::LiteralAddress(bits));
                self.inst(Op::Fload, register, 0, 0);
            }
            lir::Op::Stack(area, offset) => match self.frame.offset(area).wrapping_add(offset) {
                0 => self.inst(Op::Mov, register, STACK_POINTER, 0),
                offset => {
                    self.number(register, offset as u32);
                    self.inst(Op::Add, register, STACK_POINTER, 0);
                }
            },
            _ => unreachable!("{constant:?} is not a constant"),
        }
    }

    /// `address` holds the registers that `place` calls operands 1 and 2. Gives the item that touches memory.
    pub(super) fn access(&mut self, loads: bool, bytes: u32, value: PReg, place: Place, address: &[u8]) -> &mut Item {
        let forms = forms(loads, value.class, bytes);
        let value = value.number;
        let (base, offset) = match place {
            Place::Stack(area, offset) => (STACK_POINTER, Some(self.frame.offset(area).wrapping_add(offset))),
            Place::Offset(offset) => (address[0], Some(offset)),
            Place::Indexed => (address[0], None),
        };
        let (n, m) = if loads { (value, base) } else { (base, value) };
        match (offset, forms.displaced) {
            (Some(0), _) => self.inst(forms.plain, n, m, 0),
            (Some(offset), Some(op)) if op.fits(offset) => match (bytes, loads) {
                (4, _) => self.inst(op, n, m, offset),
                // The narrow forms have no field for the value: it is r0.
                (_, true) => {
                    self.inst(op, 0, base, offset);
                    self.inst(Op::Mov, value, 0, 0);
                }
                (_, false) => {
                    self.inst(Op::Mov, 0, value, 0);
                    self.inst(op, base, 0, offset);
                }
            },
            (Some(offset), _) => {
                self.number(0, offset as u32);
                self.inst(forms.indexed, n, m, 0);
            }
            (None, _) => {
                self.inst(Op::Mov, 0, address[1], 0);
                self.inst(forms.indexed, n, m, 0);
            }
        }
        self.items.iter_mut().rfind(|item| item.effect != Effect::None).expect("an access was just pushed")
    }
}
