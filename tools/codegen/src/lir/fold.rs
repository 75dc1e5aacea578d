//! Word arithmetic that simplifies as it is built.
//!
//! Splitting wide and narrow integers into words leaves many zeros, masks and extensions that do nothing.

use super::known::low_mask;
use super::{Builder, Class, Known, Op, Test, Value};

fn evaluate(op: Op, a: u32, b: u32) -> Option<u32> {
    Some(match op {
        Op::Add => a.wrapping_add(b),
        Op::Sub => a.wrapping_sub(b),
        Op::Mul => a.wrapping_mul(b),
        Op::And => a & b,
        Op::Or => a | b,
        Op::Xor => a ^ b,
        Op::Shl => a.wrapping_shl(b),
        Op::Shr => a.wrapping_shr(b),
        Op::Sar => (a as i32).wrapping_shr(b) as u32,
        Op::Middle => a >> 16 | b << 16,
        _ => return None,
    })
}

impl Builder {
    pub fn binary(&mut self, op: Op, a: Value, b: Value) -> Value {
        let commutes = matches!(op, Op::Add | Op::Mul | Op::And | Op::Or | Op::Xor);
        match (self.function.constant(a), self.function.constant(b)) {
            (_, Some(constant)) => self.immediate(op, a, constant),
            (Some(constant), _) if commutes => self.immediate(op, b, constant),
            (Some(0), _) if matches!(op, Op::Shl | Op::Shr | Op::Sar) => a,
            _ if a == b && matches!(op, Op::And | Op::Or) => a,
            _ if a == b && matches!(op, Op::Sub | Op::Xor) => self.int(0),
            _ => self.pure(op, &[a, b], Class::Int),
        }
    }

    /// `a op constant`.
    pub fn immediate(&mut self, op: Op, a: Value, constant: u32) -> Value {
        if let Some(result) = self.function.constant(a).and_then(|a| evaluate(op, a, constant)) {
            return self.int(result);
        }
        let constant = if matches!(op, Op::Shl | Op::Shr | Op::Sar) { constant % 32 } else { constant };
        self.simplified(op, a, constant).unwrap_or_else(|| {
            let b = self.int(constant);
            self.pure(op, &[a, b], Class::Int)
        })
    }

    fn simplified(&mut self, op: Op, a: Value, constant: u32) -> Option<Value> {
        let known = self.known(a);
        let inner = self.function.with_constant(a, op);
        Some(match (op, self.function[a].op) {
            (Op::Add | Op::Sub | Op::Or | Op::Xor | Op::Shl | Op::Shr | Op::Sar, _) if constant == 0 => a,
            (Op::Sub, _) => self.immediate(Op::Add, a, constant.wrapping_neg()),
            (Op::Add, Op::Symbol(id, offset)) => self.leaf(Op::Symbol(id, offset.wrapping_add_unsigned(constant))),
            (Op::Add, Op::Stack(area, offset)) => self.leaf(Op::Stack(area, offset.wrapping_add_unsigned(constant))),
            (Op::Mul, _) => self.multiply_by_shifts(a, constant)?,
            (Op::And, _) if known.max() & !constant == 0 => a,
            (Op::And, Op::Extend { bits, .. }) if constant <= low_mask(bits) => {
                self.immediate(op, self.function[a].arguments[0], constant)
            }
            (Op::And, _) if matches!(constant, 0xFF | 0xFFFF) => {
                self.pure(Op::Extend { bits: constant.count_ones(), signed: false }, &[a], Class::Int)
            }
            (Op::Or, _) if known.max() & !constant == 0 => self.int(constant),
            (Op::Or, _) if known.max() & constant == 0 && constant < 128 => self.immediate(Op::Add, a, constant),
            (Op::And | Op::Or | Op::Xor, _) => {
                let (operand, first) = inner?;
                self.immediate(op, operand, evaluate(op, first, constant)?)
            }
            (Op::Sar, _) if known.sign_bits == 32 => a,
            (Op::Sar, _) if known.is_positive() => self.immediate(Op::Shr, a, constant),
            (Op::Shl, Op::Extend { bits, .. }) if bits + constant >= 32 => {
                self.immediate(op, self.function[a].arguments[0], constant)
            }
            (Op::Shl | Op::Shr | Op::Sar, _) => {
                let (operand, first) = inner.filter(|(_, first)| first + constant < 32)?;
                self.immediate(op, operand, first + constant)
            }
            _ => return None,
        })
    }

    /// A multiplication takes about seven cycles to give its result, so two shifts and an addition beat it.
    fn multiply_by_shifts(&mut self, a: Value, factor: u32) -> Option<Value> {
        if factor == 0 {
            return Some(self.int(0));
        }
        let scale = factor.trailing_zeros();
        let odd = (factor as i32 >> scale) as u32;
        let product = if odd == 1 || scale == 31 {
            a
        } else if odd == u32::MAX {
            self.negate(a)
        } else if self.saves_room && factor > 5 {
            return None;
        } else {
            let (op, power) = [(Op::Add, odd - 1), (Op::Sub, odd + 1)].into_iter().find(|it| it.1.is_power_of_two())?;
            let shifted = self.immediate(Op::Shl, a, power.trailing_zeros());
            self.binary(op, shifted, a)
        };
        Some(self.immediate(Op::Shl, product, scale))
    }

    pub fn negate(&mut self, a: Value) -> Value {
        let zero = self.int(0);
        self.binary(Op::Sub, zero, a)
    }

    /// Fills the word from its low `bits`.
    pub fn extend(&mut self, a: Value, bits: u32, signed: bool) -> Value {
        if self.known(a).is_extended(bits, signed) {
            return a;
        }
        if !signed {
            return self.immediate(Op::And, a, low_mask(bits));
        }
        if bits == 1 && self.is_boolean(a) {
            return self.negate(a);
        }
        if matches!(bits, 8 | 16) && self.function.constant(a).is_none() {
            let a = self.without_extension(a, bits);
            let done = self.known(a).is_extended(bits, true);
            return if done { a } else { self.pure(Op::Extend { bits, signed }, &[a], Class::Int) };
        }
        let raised = self.immediate(Op::Shl, a, 32 - bits);
        self.immediate(Op::Sar, raised, 32 - bits)
    }

    /// The simplest value with the same low `bits` as `a`.
    pub fn without_extension(&self, a: Value, bits: u32) -> Value {
        match self.function[a].op {
            Op::Extend { bits: from, .. } if from >= bits => self.function[a].arguments[0],
            _ => a,
        }
    }

    pub fn is_boolean(&self, a: Value) -> bool {
        self.known(a).max() <= 1
    }

    pub fn not(&mut self, condition: Value) -> Value {
        match (self.function[condition].op, &self.function[condition].arguments[..]) {
            (Op::Test(Test::Greater { signed, or_equal }), &[a, b]) => self.greater(b, a, signed, !or_equal),
            _ => self.immediate(Op::Xor, condition, 1),
        }
    }

    pub fn negation_of(&self, condition: Value) -> Option<Value> {
        let (operand, mask) = self.function.with_constant(condition, Op::Xor)?;
        (mask == 1 && self.is_boolean(operand)).then_some(operand)
    }

    pub fn equal(&mut self, a: Value, b: Value) -> Value {
        match (self.function.constant(a), self.function.constant(b)) {
            _ if a == b => self.int(1),
            (Some(_), Some(_)) => self.int(0),
            (Some(_), None) => self.equal(b, a),
            (_, Some(constant)) if constant & self.known(a).zeros != 0 => self.int(0),
            (_, Some(1)) if self.is_boolean(a) => a,
            (_, Some(0)) if self.is_boolean(a) => self.not(a),
            // `tst` takes over the `and`, if that comes last.
            (_, Some(0)) if let Some((extend, left, right)) = self.extended_and(a) => {
                let left = self.pure(extend, &[left], Class::Int);
                let both = self.pure(Op::And, &[left, right], Class::Int);
                self.pure(Op::Test(Test::Equal), &[both, b], Class::Int)
            }
            (_, Some(0)) if self.function[a].op == Op::Xor => {
                self.equal(self.function[a].arguments[0], self.function[a].arguments[1])
            }
            _ => self.pure(Op::Test(Test::Equal), &[a, b], Class::Int),
        }
    }

    /// The extension and the two values, older first, if `a` is their `and` with zeros above.
    fn extended_and(&self, a: Value) -> Option<(Op, Value, Value)> {
        let extend @ Op::Extend { signed: false, .. } = self.function[a].op else { return None };
        let (left, right) = self.function.binary(self.function[a].arguments[0], Op::And)?;
        let (older, newer) = if left.index() < right.index() { (left, right) } else { (right, left) };
        (!self.function[older].op.is_constant() && !self.function[newer].op.is_constant())
            .then_some((extend, older, newer))
    }

    pub fn is_zero(&mut self, a: Value) -> Value {
        let zero = self.int(0);
        self.equal(a, zero)
    }

    pub fn is_negative(&mut self, a: Value) -> Value {
        let zero = self.int(0);
        self.greater(zero, a, true, false)
    }

    pub fn greater(&mut self, a: Value, b: Value, signed: bool, or_equal: bool) -> Value {
        let ((least_a, most_a), (least_b, most_b)) = (self.range(a, signed), self.range(b, signed));
        let slack = i64::from(or_equal);
        if least_a + slack > most_b || most_a + slack <= least_b {
            return self.int((least_a + slack > most_b).into());
        }
        self.pure(Op::Test(Test::Greater { signed, or_equal }), &[a, b], Class::Int)
    }

    fn range(&self, a: Value, signed: bool) -> (i64, i64) {
        let known = self.known(a);
        match self.function.constant(a) {
            Some(bits) if signed => ((bits as i32).into(), (bits as i32).into()),
            Some(bits) => (bits.into(), bits.into()),
            None if signed && !known.is_positive() => (i32::MIN.into(), i32::MAX.into()),
            None => (0, known.max().into()),
        }
    }

    pub fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        if let Some(known) = self.function.constant(condition) {
            return if known != 0 { then } else { otherwise };
        }
        match (self.function.constant(then), self.function.constant(otherwise), self.negation_of(condition)) {
            _ if then == otherwise => then,
            (Some(a), Some(b), _) if a == b.wrapping_add(1) => self.immediate(Op::Add, condition, b),
            (_, Some(0), _) if self.is_boolean(then) => self.binary(Op::And, condition, then),
            (Some(1), _, _) if self.is_boolean(otherwise) => self.binary(Op::Or, condition, otherwise),
            (.., Some(opposite)) => self.select(opposite, otherwise, then),
            _ => self.pure(Op::Select, &[condition, then, otherwise], self.function[then].class),
        }
    }

    /// Gives the low and the high word.
    pub fn multiply_wide(&mut self, a: Value, b: Value, signed: bool) -> [Value; 2] {
        if let (Some(a), Some(b), false) = (self.function.constant(a), self.function.constant(b), signed) {
            let product = u64::from(a) * u64::from(b);
            return [self.int(product as u32), self.int((product >> 32) as u32)];
        }
        if !signed && self.known(a).max().checked_mul(self.known(b).max()).is_some() {
            return [self.binary(Op::Mul, a, b), self.int(0)];
        }
        self.pair(Op::MulWide { signed }, &[a, b], Class::Int)
    }

    /// `op` is `AddCarry` or `SubBorrow`.
    pub fn carrying(&mut self, op: Op, a: Value, b: Value, carry: Value) -> [Value; 2] {
        let zero = self.int(0);
        let most = [a, b, carry].iter().map(|&value| u64::from(self.known(value).max())).sum::<u64>();
        if b == zero && carry == zero {
            return [a, zero];
        }
        if op == Op::AddCarry && most <= u32::MAX.into() {
            let sum = self.binary(Op::Add, a, b);
            return [self.binary(Op::Add, sum, carry), zero];
        }
        let results = self.pair(op, &[a, b, carry], Class::Int);
        self.assume(results[1], Known::BOOLEAN);
        results
    }

    /// The same bits, in a register of `class`.
    pub fn transfer(&mut self, a: Value, class: Class) -> Value {
        match self.function[a].op {
            _ if self.function[a].class == class => a,
            Op::Const(bits) => self.leaf(Op::FloatConst(bits)),
            Op::FloatConst(bits) => self.int(bits),
            Op::Transfer => self.function[a].arguments[0],
            _ => self.pure(Op::Transfer, &[a], class),
        }
    }
}
