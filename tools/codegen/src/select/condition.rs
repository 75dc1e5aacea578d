//! Comparisons, and the T bit that they all share.

use super::{IN_B, OUT, R0, Selector, step, step_with};
use crate::code::displacement_over;
use crate::lir::{Class, Op, Test, Value};
use crate::mir::{Field, Step};
use crate::registers::Operand;
use dc_sh4::Op as Sh;

const FIRST: Field = Field::Operand(0);
const SECOND: Field = Field::Operand(1);

fn comparison(signed: bool, or_equal: bool) -> Sh {
    [[Sh::CmpHi, Sh::CmpHs], [Sh::CmpGt, Sh::CmpGe]][usize::from(signed)][usize::from(or_equal)]
}

/// A branch over the next `count` instructions.
pub fn skip(branch: Sh, count: usize) -> Step {
    step_with(branch, R0, displacement_over(count))
}

impl Selector<'_> {
    /// Puts `condition` in T, or its opposite: then the answer is true.
    pub(super) fn set_t(&mut self, condition: Value) -> bool {
        let inverted = match (self.t_bit, self.source[condition].op) {
            (Some((held, inverted)), _) if held == condition => inverted,
            (_, Op::Test(test)) if self.usage[condition.index()].as_word == 0 => self.test(condition, test),
            (_, Op::Const(bit)) => {
                self.steps(&[], &[step(if bit == 0 { Sh::Clrt } else { Sh::Sett }, R0, R0)]);
                false
            }
            _ => {
                self.test_equal_to(condition, 0);
                true
            }
        };
        self.t_bit = Some((condition, inverted));
        inverted
    }

    pub(super) fn set_t_upright(&mut self, condition: Value) {
        let is_result = self.source[condition].op == Op::Result;
        if is_result && self.t_bit != Some((condition, false)) {
            self.check(&[condition], &[step(Sh::CmpPl, FIRST, R0)]);
        } else if self.set_t(condition) {
            self.steps(&[], &[step(Sh::Movt, R0, R0), step(Sh::Tst, R0, R0)]);
        }
        self.t_bit = Some((condition, false));
    }

    /// Defines `condition` from T, which holds it now.
    pub(super) fn save_t(&mut self, condition: Value, inverted: bool) {
        let result = self.result(condition);
        if inverted {
            self.compute(result, &[], &[step(Sh::Movt, R0, R0), step_with(Sh::XorImm, R0, 1), step(Sh::Mov, OUT, R0)]);
        } else {
            self.compute(result, &[], &[step(Sh::Movt, OUT, R0)]);
        }
        self.t_bit = Some((condition, inverted));
    }

    /// Steps whose only result is T.
    pub(super) fn check(&mut self, inputs: &[Value], steps: &[Step]) {
        let operands: Vec<Operand> = inputs.iter().map(|&input| Operand::input(self.register(input))).collect();
        self.steps(&operands, steps);
    }

    /// Emits the comparison `node`, and says whether T ends up inverted.
    pub(super) fn test(&mut self, node: Value, test: Test) -> bool {
        let arguments = &self.source[node].arguments[..];
        match (test, self.source.constant(arguments[1])) {
            (Test::Equal, Some(constant)) if Sh::CmpEqImm.fits(constant as i32) => {
                self.test_equal_to(arguments[0], constant as i32);
            }
            (Test::Equal, _) => self.check(arguments, &[step(Sh::CmpEq, FIRST, SECOND)]),
            (Test::Greater { signed, or_equal }, _) => match self.sign_test(arguments, or_equal).filter(|_| signed) {
                Some((value, op, inverted)) => {
                    self.check(&[value], &[step(op, FIRST, R0)]);
                    return inverted;
                }
                None => self.check(arguments, &[step(comparison(signed, or_equal), FIRST, SECOND)]),
            },
            (Test::WideGreater { signed, or_equal }, _) => {
                let [a_low, a_high, b_low, b_high] = [0, 1, 2, 3].map(Field::Operand);
                let steps = [
                    step(Sh::CmpEq, a_high, b_high),
                    skip(Sh::BfS, 2),
                    step(comparison(signed, false), a_high, b_high),
                    step(comparison(false, or_equal), a_low, b_low),
                ];
                self.check(arguments, &steps);
            }
            (Test::Float { precision, greater, equal }, _) => self.test_floats(arguments, precision, greater, equal),
        }
        false
    }

    /// A signed comparison with a number near zero, as a test of one register's sign.
    fn sign_test(&self, arguments: &[Value], or_equal: bool) -> Option<(Value, Sh, bool)> {
        let constant = |index: usize| self.source.constant(arguments[index]).map(|bits| i64::from(bits as i32));
        let (value, least, inverted) = match (constant(0), constant(1)) {
            (_, Some(limit)) => (arguments[0], limit + i64::from(!or_equal), false),
            (Some(limit), _) => (arguments[1], limit + i64::from(or_equal), true),
            _ => return None,
        };
        Some((value, *[Sh::CmpPz, Sh::CmpPl].get(usize::try_from(least).ok()?)?, inverted))
    }

    fn test_equal_to(&mut self, a: Value, constant: i32) {
        let through_r0 = |op, imm| [step(Sh::Mov, R0, FIRST), step_with(op, R0, imm)];
        let (op, arguments) = (self.source[a].op, &self.source[a].arguments[..]);
        let absorbs = constant == 0 && self.is_absorbable(a);
        match (op, self.source.with_constant(a, Op::And)) {
            (_, Some((masked, mask @ ..=255))) if absorbs => {
                self.check(&[masked], &through_r0(Sh::TstImm, mask as i32))
            }
            (Op::And, _) if absorbs => self.check(arguments, &[step(Sh::Tst, FIRST, SECOND)]),
            _ if constant == 0 => self.check(&[a], &[step(Sh::Tst, FIRST, FIRST)]),
            _ => self.check(&[a], &through_r0(Sh::CmpEqImm, constant)),
        }
    }

    /// There is no conditional move, but a branch over one instruction is cheap.
    pub(super) fn select(&mut self, node: Value) {
        let arguments = &self.source[node].arguments;
        let (kept, moved) = self.overwritable_first(node, arguments[1], arguments[2]);
        let keeps_when_true = kept == arguments[1];
        let (kept, moved) = (self.own_register(kept), self.register(moved));
        let branch = if self.set_t(arguments[0]) == keeps_when_true { Sh::Bf } else { Sh::Bt };
        let copy = if self.source[node].class == Class::Int { Sh::Mov } else { Sh::Fmov };
        self.in_place(self.result(node), kept, &[moved], &[skip(branch, 1), step(copy, OUT, IN_B)]);
    }
}
