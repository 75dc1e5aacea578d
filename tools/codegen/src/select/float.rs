//! Floating-point arithmetic.
//!
//! The allocator cannot express pairs and vectors, so each operation on one is given fixed registers here.

use super::condition::skip;
use super::{IN_A, OUT, R0, Selector, step};
use crate::abi::register;
use crate::lir::{Arithmetic, Class, Op, Precision, Value};
use crate::mir::{Field, Kind, Step};
use crate::registers::Operand;
use dc_sh4::{Mode, Op as Sh};

/// Groups are taken from the registers that need no saving, unless nothing else is free.
const UNSAVED_REGISTERS: u8 = 12;

impl Selector<'_> {
    /// The first register of a free pair or vector: where `leader`, its first member, was made if possible.
    /// `taken` has a bit for each register that is spoken for, and gains the group's.
    pub(super) fn choose_group(&mut self, size: u8, leader: Option<Value>, taken: &mut u16) -> Option<u8> {
        let span = |first: u8| ((1 << size) - 1) << first;
        let home = leader.and_then(|value| self.homes.get(&value).copied()).filter(|home| home % size == 0);
        let start = self.next_group.next_multiple_of(size);
        let rotation =
            (0..UNSAVED_REGISTERS).step_by(size.into()).map(|distance| (start + distance) % UNSAVED_REGISTERS);
        let mut candidates = home.into_iter().chain(rotation).chain((UNSAVED_REGISTERS..16).step_by(size.into()));
        let first = candidates.find(|&first| *taken & span(first) == 0)?;
        *taken |= span(first);
        self.next_group = (first + size) % UNSAVED_REGISTERS;
        Some(first)
    }

    /// Puts each double of `words` in a pair, and gives the pairs' numbers.
    fn pair_uses(&mut self, words: &[Value], operands: &mut Vec<Operand>) -> [u8; 2] {
        let (mut pairs, mut taken) = ([0; 2], 0);
        for (index, double) in words.chunks(2).enumerate() {
            if index == 1 && *double == words[..2] {
                return [pairs[0]; 2];
            }
            pairs[index] =
                self.choose_group(2, Some(double[1]), &mut taken).expect("two pairs fit in sixteen registers");
            for (&word, number) in double.iter().zip([pairs[index] + 1, pairs[index]]) {
                operands.push(Operand::input(self.own_register(word)).pinned(register(Class::Float, number)));
            }
        }
        pairs
    }

    fn pair_results(&mut self, node: Value, pair: u8, operands: &mut Vec<Operand>) {
        for (word, number) in self.source.results(node).into_iter().zip([pair + 1, pair]) {
            operands.push(Operand::output(self.result(word)).pinned(register(Class::Float, number)));
            self.homes.insert(word, number);
        }
    }

    fn in_double_mode(&mut self, operands: &[Operand], steps: &[Step]) {
        self.push(Kind::Steps(steps.into(), Mode::DOUBLE), operands);
    }

    pub(super) fn float(&mut self, node: Value) {
        let (op, arguments) = (self.source[node].op, &self.source[node].arguments[..]);
        let a = arguments[0];
        let through_fpul = |to_fpul, from_fpul| [step(to_fpul, R0, IN_A), step(from_fpul, OUT, R0)];
        match op {
            Op::Float(Precision::Single, arithmetic) => match (arithmetic, arguments.get(1)) {
                (Arithmetic::Add | Arithmetic::Mul, _) => self.commutative(node, node, arithmetic.instruction()),
                (_, Some(&b)) => self.two_address(node, arithmetic.instruction(), a, b),
                (_, None) => self.modify(node, a, &[step(arithmetic.instruction(), OUT, R0)]),
            },
            Op::IntToFloat(Precision::Single) => self.unary(node, a, &through_fpul(Sh::LdsFpul, Sh::Float)),
            Op::FloatToInt(Precision::Single) => self.unary(node, a, &through_fpul(Sh::Ftrc, Sh::StsFpul)),
            Op::Transfer if self.source[a].class == Class::Int => {
                self.unary(node, a, &through_fpul(Sh::LdsFpul, Sh::Fsts))
            }
            Op::Transfer => self.unary(node, a, &through_fpul(Sh::Flds, Sh::StsFpul)),
            Op::Float(Precision::Double, arithmetic) => {
                let mut operands = Vec::new();
                let [left, right] = self.pair_uses(arguments, &mut operands);
                self.pair_results(node, left, &mut operands);
                self.in_double_mode(
                    &operands,
                    &[step(arithmetic.instruction(), Field::Fixed(left), Field::Fixed(right))],
                );
            }
            Op::IntToFloat(Precision::Double) => self.make_double(node, a, Sh::LdsFpul, Sh::Float),
            Op::Convert(Precision::Double) => self.make_double(node, a, Sh::Flds, Sh::Fcnvsd),
            Op::FloatToInt(Precision::Double) => self.narrow_double(node, Sh::Ftrc, Sh::StsFpul),
            Op::Convert(Precision::Single) => self.narrow_double(node, Sh::Fcnvds, Sh::Fsts),
            _ => unreachable!("{op:?} is not floating-point arithmetic"),
        }
    }

    fn make_double(&mut self, node: Value, a: Value, to_fpul: Sh, from_fpul: Sh) {
        let mut operands = vec![Operand::input(self.register(a))];
        let pair = self.choose_group(2, None, &mut 0).expect("nothing is taken");
        self.pair_results(node, pair, &mut operands);
        self.in_double_mode(
            &operands,
            &[step(to_fpul, R0, Field::Operand(0)), step(from_fpul, Field::Fixed(pair), R0)],
        );
    }

    fn narrow_double(&mut self, node: Value, to_fpul: Sh, from_fpul: Sh) {
        let mut operands = vec![Operand::output(self.result(node))];
        let [pair, _] = self.pair_uses(&self.source[node].arguments, &mut operands);
        self.in_double_mode(&operands, &[step(to_fpul, R0, Field::Fixed(pair)), step(from_fpul, OUT, R0)]);
    }

    pub(super) fn test_floats(&mut self, arguments: &[Value], precision: Precision, greater: bool, equal: bool) {
        let steps = |a, b| match (greater, equal) {
            (true, true) => vec![step(Sh::FcmpGt, a, b), skip(Sh::Bt, 1), step(Sh::FcmpEq, a, b)],
            (true, false) => vec![step(Sh::FcmpGt, a, b)],
            (false, _) => vec![step(Sh::FcmpEq, a, b)],
        };
        if precision == Precision::Single {
            return self.check(arguments, &steps(Field::Operand(0), Field::Operand(1)));
        }
        let mut operands = Vec::new();
        let [left, right] = self.pair_uses(arguments, &mut operands);
        self.in_double_mode(&operands, &steps(Field::Fixed(left), Field::Fixed(right)));
    }
}
