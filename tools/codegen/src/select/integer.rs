//! Integer arithmetic.

use super::{IN_A, IN_B, OUT, R0, Selector, step, step_with};
use crate::lir::{Class, Op, Value};
use crate::mir::{Field, Step};
use crate::registers::Operand;
use dc_sh4::Op as Sh;

/// At most two fixed shifts that add up to `count`; more would lose to a count in a register.
fn fixed_shifts(op: Op, count: u32) -> Option<Vec<Step>> {
    let available: &[(u32, Sh)] = match op {
        Op::Shl => &[(16, Sh::Shll16), (8, Sh::Shll8), (2, Sh::Shll2), (1, Sh::Add)],
        Op::Shr => &[(16, Sh::Shlr16), (8, Sh::Shlr8), (2, Sh::Shlr2), (1, Sh::Shlr)],
        _ if count == 31 => return Some(vec![step(Sh::Shll, OUT, R0), step(Sh::Subc, OUT, OUT)]),
        _ => &[(1, Sh::Shar)],
    };
    let (mut left, mut steps) = (count, Vec::new());
    while left > 0 && steps.len() < 2 {
        let &(size, shift) = available.iter().find(|&&(size, _)| size <= left)?;
        steps.push(step(shift, OUT, if shift == Sh::Add { OUT } else { R0 }));
        left -= size;
    }
    (left == 0).then_some(steps)
}

impl Selector<'_> {
    pub(super) fn integer(&mut self, node: Value) {
        let (op, arguments) = (self.source[node].op, &self.source[node].arguments);
        let a = arguments[0];
        let b = arguments.get(1).copied().unwrap_or(a);
        match (op, self.source.constant(b)) {
            (Op::Add, Some(constant)) if Sh::AddImm.fits(constant as i32) => {
                self.modify(node, a, &[step_with(Sh::AddImm, OUT, constant as i32)]);
            }
            (Op::Xor, Some(u32::MAX)) => self.unary(node, a, &[step(Sh::Not, OUT, IN_A)]),
            (Op::And | Op::Or | Op::Xor, Some(constant @ 128..=255)) => {
                let logic = [(Op::And, Sh::AndImm), (Op::Or, Sh::OrImm)].into_iter().find(|it| it.0 == op);
                let logic = step_with(logic.map_or(Sh::XorImm, |it| it.1), R0, constant as i32);
                self.unary(node, a, &[step(Sh::Mov, R0, IN_A), logic, step(Sh::Mov, OUT, R0)]);
            }
            (Op::Add, _) => self.commutative(node, node, Sh::Add),
            (Op::And, _) => self.commutative(node, node, Sh::And),
            (Op::Or, _) => self.commutative(node, node, Sh::Or),
            (Op::Xor, _) => self.commutative(node, node, Sh::Xor),
            (Op::Sub, _) if self.source.constant(a) == Some(0) => self.unary(node, b, &[step(Sh::Neg, OUT, IN_A)]),
            (Op::Sub, _) => self.two_address(node, Sh::Sub, a, b),
            (Op::Mul, _) => {
                let inputs = [self.register(a), self.register(b)];
                self.compute(self.result(node), &inputs, &[step(Sh::MulL, IN_A, IN_B), step(Sh::StsMacl, OUT, R0)]);
            }
            (Op::MulWide { signed }, _) => self.multiply_wide(node, a, b, signed),
            (Op::Shl | Op::Shr | Op::Sar, _) => self.shift(node, op, a, b),
            (Op::RotateLeft1, _) => self.modify(node, a, &[step(Sh::Rotl, OUT, R0)]),
            (Op::RotateRight1, _) => self.modify(node, a, &[step(Sh::Rotr, OUT, R0)]),
            (Op::Extend { bits, signed }, _) => {
                let extend =
                    [[Sh::ExtuB, Sh::ExtsB], [Sh::ExtuW, Sh::ExtsW]][usize::from(bits == 16)][usize::from(signed)];
                self.unary(node, a, &[step(extend, OUT, IN_A)]);
            }
            (Op::SwapLowBytes, _) => self.unary(node, a, &[step(Sh::SwapB, OUT, IN_A)]),
            (Op::Middle, _) if a == b => self.unary(node, a, &[step(Sh::SwapW, OUT, IN_A)]),
            (Op::Middle, _) => self.two_address(node, Sh::Xtrct, a, b),
            _ => self.with_carry(node, a, b),
        }
    }

    pub(super) fn unary(&mut self, node: Value, a: Value, steps: &[Step]) {
        let a = self.register(a);
        self.compute(self.result(node), &[a], steps);
    }

    pub(super) fn modify(&mut self, node: Value, a: Value, steps: &[Step]) {
        let a = self.own_register(a);
        self.in_place(self.result(node), a, &[], steps);
    }

    pub(super) fn commutative(&mut self, node: Value, result: Value, op: Sh) {
        let arguments = &self.source[node].arguments;
        let (a, b) = self.overwritable_first(node, arguments[0], arguments[1]);
        self.two_address(result, op, a, b);
    }

    fn multiply_wide(&mut self, node: Value, a: Value, b: Value, signed: bool) {
        let mut operands = vec![Operand::input(self.register(a)), Operand::input(self.register(b))];
        let mut steps = vec![step(if signed { Sh::Dmuls } else { Sh::Dmulu }, Field::Operand(0), Field::Operand(1))];
        for (half, fetch) in self.source.results(node).into_iter().zip([Sh::StsMacl, Sh::StsMach]) {
            if self.usage[half.index()].count > 0 {
                steps.push(step(fetch, Field::Operand(operands.len() as u8), R0));
                operands.push(Operand::output(self.result(half)));
            }
        }
        self.steps(&operands, &steps);
    }

    fn shift(&mut self, node: Value, op: Op, a: Value, count: Value) {
        let constant = self.source.constant(count);
        if let Some(steps) = constant.and_then(|count| fixed_shifts(op, count)) {
            return self.modify(node, a, &steps);
        }
        // The dynamic shifts go right for a negative count.
        let count = match (op, constant) {
            (Op::Shl, _) => self.register(count),
            (_, Some(count)) => self.constant(Op::Const(count.wrapping_neg()), Class::Int),
            (_, None) => {
                let (count, negated) = (self.register(count), self.temporary(Class::Int));
                self.compute(negated, &[count], &[step(Sh::Neg, OUT, IN_A)]);
                negated
            }
        };
        let a = self.own_register(a);
        self.in_place(
            self.result(node),
            a,
            &[count],
            &[step(if op == Op::Sar { Sh::Shad } else { Sh::Shld }, OUT, IN_B)],
        );
    }

    /// The additions and subtractions that pass a carry through T.
    fn with_carry(&mut self, node: Value, a: Value, b: Value) {
        let results = self.source.results(node);
        self.set_t_upright(self.source[node].arguments[2]);
        match self.source[node].op {
            Op::AddCarry => self.commutative(node, results[0], Sh::Addc),
            Op::SubBorrow if self.source.constant(a) == Some(0) => {
                self.unary(results[0], b, &[step(Sh::Negc, OUT, IN_A)])
            }
            Op::SubBorrow => self.two_address(results[0], Sh::Subc, a, b),
            op => unreachable!("{op:?} is not integer arithmetic"),
        }
        self.save_t(results[1], false);
    }
}
