//! Loads, stores and their addresses.

use super::Selector;
use crate::lir::{Class, Memory, Op, Value};
use crate::mir::{Kind, Place};
use crate::registers::Operand;
use dc_sh4::Op as Sh;

impl Selector<'_> {
    /// Absorbs what it can of an address, and appends the registers that remain to `operands`.
    fn place(&mut self, mut address: Value, memory: Memory, class: Class, operands: &mut Vec<Operand>) -> Place {
        let mut offset = memory.offset;
        while let Some((base, constant)) = self.source.with_constant(address, Op::Add) {
            let total = offset.wrapping_add_unsigned(constant);
            let is_free = class == Class::Int && (0..16 * memory.bytes as i32).contains(&total);
            let usage = self.usage[address.index()];
            // An offset in r0 costs no more than making the sum, unless that was done elsewhere.
            let is_cheap = usage.defined_in == self.block && (Sh::MovImm.fits(total) || usage.count <= 2);
            // Reaching back to the base keeps it alive, which is a loss if the sum has to be made anyway.
            let sum_is_needed = usage.count > usage.as_address;
            if !(self.is_absorbable(address) || ((is_free || is_cheap) && !sum_is_needed)) {
                break;
            }
            (address, offset) = (base, total);
        }
        if let Op::Stack(area, start) = self.source[address].op {
            return Place::Stack(area, start.wrapping_add(offset));
        }
        match self.source.binary(address, Op::Add).filter(|_| offset == 0 && self.is_absorbable(address)) {
            Some((base, index)) => {
                operands.extend([base, index].map(|value| Operand::input(self.register(value))));
                Place::Indexed
            }
            // As an operand, a far offset can leave the loop.
            None if !Sh::MovImm.fits(offset) && self.flow.depth[self.block] > 0 => {
                let registers = [self.register(address), self.constant(Op::Const(offset as u32), Class::Int)];
                operands.extend(registers.map(Operand::input));
                Place::Indexed
            }
            None => {
                operands.push(Operand::input(self.register(address)));
                Place::Offset(offset)
            }
        }
    }

    pub(super) fn load(&mut self, node: Value, memory: Memory) {
        let mut operands = vec![Operand::output(self.result(node))];
        let place = self.place(self.source[node].arguments[0], memory, self.source[node].class, &mut operands);
        self.push(Kind::Load { bytes: memory.bytes, volatile: memory.volatile, place }, &operands);
    }

    pub(super) fn store(&mut self, node: Value, memory: Memory) {
        let (address, value) = (self.source[node].arguments[0], self.source[node].arguments[1]);
        let mut operands = vec![Operand::input(self.register(value))];
        let place = self.place(address, memory, self.source[value].class, &mut operands);
        self.push(Kind::Store { bytes: memory.bytes, volatile: memory.volatile, place }, &operands);
    }
}
