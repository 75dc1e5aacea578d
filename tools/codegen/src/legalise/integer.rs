//! Integer arithmetic, shifts and comparisons at any width.

use super::{Legaliser, word_count};
use crate::error::Result;
use crate::lir::{Class, Op, Test, Value, Words};
use crate::llvm::{Comparison, IntegerOp};
use smallvec::smallvec;

/// How many bits of a number's top word belong to it.
pub fn top_bits(bits: u32) -> u32 {
    (bits - 1) % 32 + 1
}

impl Legaliser<'_> {
    pub(super) fn constant(&mut self, value: u128, bits: u32) -> Words {
        (0..word_count(bits) as u32).map(|index| self.build.int(value.unbounded_shr(32 * index) as u32)).collect()
    }

    /// Restores the rule that an `i1` is 0 or 1.
    pub(super) fn tidy(&mut self, words: Words, bits: u32) -> Words {
        if bits == 1 { self.extend(&words, 1, false) } else { words }
    }

    /// Fills the spare bits of the top word.
    pub(super) fn extend(&mut self, words: &[Value], bits: u32, signed: bool) -> Words {
        let mut words = Words::from(words);
        if let Some(top) = words.last_mut() {
            *top = self.build.extend(*top, top_bits(bits), signed);
        }
        words
    }

    /// The word that continues an extended number upwards.
    fn filler(&mut self, extended: &[Value], signed: bool) -> Value {
        if signed { self.build.immediate(Op::Sar, extended[extended.len() - 1], 31) } else { self.build.int(0) }
    }

    pub(super) fn resize(&mut self, words: &[Value], from: u32, to: u32, signed: bool) -> Words {
        if to <= from {
            return self.tidy(words[..word_count(to)].into(), to);
        }
        let mut words = self.extend(words, from, signed);
        let filler = self.filler(&words, signed);
        words.resize(word_count(to), filler);
        words
    }

    pub(super) fn integer(&mut self, op: IntegerOp, a: &[Value], b: &[Value], bits: u32) -> Result<Words> {
        Ok(match op {
            IntegerOp::Add => self.add(a, b),
            IntegerOp::Sub => self.subtract(a, b),
            IntegerOp::Mul => self.multiply(a, b),
            IntegerOp::And => self.bitwise(Op::And, a, b),
            IntegerOp::Or => self.bitwise(Op::Or, a, b),
            IntegerOp::Xor => self.bitwise(Op::Xor, a, b),
            IntegerOp::Div { signed } => self.divide(a, b, bits, signed, false)?,
            IntegerOp::Rem { signed } => self.divide(a, b, bits, signed, true)?,
            IntegerOp::Shl => {
                let count = self.build.extend(b[0], bits.min(32), false);
                self.shift_left(a, count)
            }
            IntegerOp::Shr { signed } => {
                let count = self.build.extend(b[0], bits.min(32), false);
                let a = self.extend(a, bits, signed);
                self.shift_right(&a, count, signed)
            }
        })
    }

    pub(super) fn bitwise(&mut self, op: Op, a: &[Value], b: &[Value]) -> Words {
        a.iter().zip(b).map(|(&a, &b)| self.build.binary(op, a, b)).collect()
    }

    pub(super) fn add(&mut self, a: &[Value], b: &[Value]) -> Words {
        self.chain(Op::AddCarry, Op::Add, a, b)
    }

    pub(super) fn subtract(&mut self, a: &[Value], b: &[Value]) -> Words {
        self.chain(Op::SubBorrow, Op::Sub, a, b)
    }

    fn chain(&mut self, carrying: Op, plain: Op, a: &[Value], b: &[Value]) -> Words {
        let top = a.len() - 1;
        let (mut words, carry) = self.carry_chain(carrying, &a[..top], &b[..top]);
        words.push(match self.build.function.constant(carry) {
            Some(0) => self.build.binary(plain, a[top], b[top]),
            _ => self.build.carrying(carrying, a[top], b[top], carry)[0],
        });
        words
    }

    /// Adds or subtracts whole words, and gives the last carry too.
    pub(super) fn carry_chain(&mut self, op: Op, a: &[Value], b: &[Value]) -> (Words, Value) {
        let mut carry = self.build.int(0);
        let mut words = Words::new();
        for (&a, &b) in a.iter().zip(b) {
            let sum;
            [sum, carry] = self.build.carrying(op, a, b, carry);
            words.push(sum);
        }
        (words, carry)
    }

    pub(super) fn multiply(&mut self, a: &[Value], b: &[Value]) -> Words {
        if self.is_widened_word(a) && self.is_widened_word(b) {
            return self.build.multiply_wide(a[0], b[0], true)[..].into();
        }
        let (count, zero) = (a.len(), self.build.int(0));
        let mut product: Words = smallvec![zero; count];
        for (i, &a) in a.iter().enumerate() {
            for (j, &b) in b[..count - i].iter().enumerate() {
                let mut partial: Words = match count - i - j {
                    1 => smallvec![self.build.binary(Op::Mul, a, b)],
                    _ => self.build.multiply_wide(a, b, false)[..].into(),
                };
                partial.resize(count - i - j, zero);
                let sum = self.add(&partial, &product[i + j..]);
                product[i + j..].copy_from_slice(&sum);
            }
        }
        product
    }

    /// Whether two words are one signed word, extended.
    fn is_widened_word(&self, words: &[Value]) -> bool {
        let function = &self.build.function;
        let &[low, high] = words else { return false };
        match function.constant(low) {
            Some(low) => function.constant(high) == Some((low as i32 >> 31) as u32),
            None => function.with_constant(high, Op::Sar) == Some((low, 31)),
        }
    }

    /// Moves words by the whole-word part of `count`: towards the top if `upwards`.
    fn shift_words(&mut self, words: &[Value], count: Value, filler: Value, upwards: bool) -> Words {
        let mut words = Words::from(words);
        for step in (0..).map(|power| 1usize << power).take_while({
            let length = words.len();
            move |&step| step < length
        }) {
            let source = |index: usize| if upwards { index.wrapping_sub(step) } else { index + step };
            let moved: Words = (0..words.len()).map(|index| *words.get(source(index)).unwrap_or(&filler)).collect();
            let bit = self.build.immediate(Op::And, count, 32 * step as u32);
            let stays = self.build.is_zero(bit);
            words = self.select(stays, &words, &moved);
        }
        words
    }

    /// `near`, shifted by `count` (0 to 31) with `op` (`Shl` or `Shr`), taking in bits from its neighbour `far`.
    pub(super) fn funnel(&mut self, op: Op, near: Value, far: Value, count: Value) -> Value {
        let opposite = if op == Op::Shl { Op::Shr } else { Op::Shl };
        let both_vary = [near, far].iter().all(|&word| self.build.function.constant(word).is_none());
        let entering = match (self.build.function.constant(count), op) {
            (Some(0), _) => return near,
            (Some(16), Op::Shl) if both_vary => return self.build.pure(Op::Middle, &[far, near], Class::Int),
            (Some(16), _) if both_vary => return self.build.pure(Op::Middle, &[near, far], Class::Int),
            (Some(1), Op::Shl) | (Some(31), Op::Shr) if near == far => {
                return self.build.pure(Op::RotateLeft1, &[near], Class::Int);
            }
            (Some(1), Op::Shr) | (Some(31), Op::Shl) if near == far => {
                return self.build.pure(Op::RotateRight1, &[near], Class::Int);
            }
            (Some(count), _) => self.build.immediate(opposite, far, 32 - count),
            // In two steps, since one shift cannot go by 32.
            (None, _) => {
                let (once, rest) = (self.build.immediate(opposite, far, 1), self.build.immediate(Op::Xor, count, 31));
                self.build.binary(opposite, once, rest)
            }
        };
        let shifted = self.build.binary(op, near, count);
        self.build.binary(Op::Or, shifted, entering)
    }

    pub(super) fn shift_left(&mut self, a: &[Value], count: Value) -> Words {
        let zero = self.build.int(0);
        let words = self.shift_words(a, count, zero, true);
        let count = if a.len() > 1 { self.build.immediate(Op::And, count, 31) } else { count };
        let mut result: Words = smallvec![self.build.binary(Op::Shl, words[0], count)];
        result.extend(words.windows(2).map(|pair| self.funnel(Op::Shl, pair[1], pair[0], count)));
        result
    }

    /// `a` is already extended.
    pub(super) fn shift_right(&mut self, a: &[Value], count: Value, signed: bool) -> Words {
        let filler = self.filler(a, signed);
        let words = self.shift_words(a, count, filler, false);
        let count = if a.len() > 1 { self.build.immediate(Op::And, count, 31) } else { count };
        let op = if signed { Op::Sar } else { Op::Shr };
        let lower = |pair: &[Value]| match pair[1] == filler && pair[0] == a[a.len() - 1] {
            true => self.build.binary(op, pair[0], count),
            false => self.funnel(Op::Shr, pair[0], pair[1], count),
        };
        let mut result: Words = words.windows(2).map(lower).collect();
        result.push(self.build.binary(op, words[words.len() - 1], count));
        result
    }

    pub(super) fn compare(&mut self, comparison: Comparison, a: &[Value], b: &[Value], bits: u32) -> Value {
        // Either extension keeps equality and unsigned order, so take the one that is nearer to being done.
        let pending = |signed| {
            let tops = [a[a.len() - 1], b[b.len() - 1]].map(|top| &self.build.function[top]);
            tops.iter().filter(|top| !top.op.is_constant() && !top.known.is_extended(top_bits(bits), signed)).count()
        };
        let extend_sign = match comparison {
            Comparison::Greater { signed: true, .. } | Comparison::Less { signed: true, .. } => true,
            _ => matches!(top_bits(bits), 8 | 16) && pending(true) < pending(false),
        };
        let (a, b) = (self.extend(a, bits, extend_sign), self.extend(b, bits, extend_sign));
        match comparison {
            Comparison::Equal => self.equal(&a, &b),
            Comparison::NotEqual => {
                let equal = self.equal(&a, &b);
                self.build.not(equal)
            }
            Comparison::Greater { signed, or_equal } => self.greater(&a, &b, signed, or_equal),
            Comparison::Less { signed, or_equal } => self.greater(&b, &a, signed, or_equal),
        }
    }

    fn equal(&mut self, a: &[Value], b: &[Value]) -> Value {
        if let (&[a], &[b]) = (a, b) {
            return self.build.equal(a, b);
        }
        let differences = self.bitwise(Op::Xor, a, b);
        let any = differences[1..].iter().fold(differences[0], |any, &word| self.build.binary(Op::Or, any, word));
        self.build.is_zero(any)
    }

    fn greater(&mut self, a: &[Value], b: &[Value], signed: bool, or_equal: bool) -> Value {
        let top = a.len() - 1;
        let all = |words: &[Value], bits| words.iter().all(|&word| self.build.function.constant(word) == Some(bits));
        let (low_a, low_b) = (&a[..top], &b[..top]);
        let lower_words_agree =
            if or_equal { all(low_a, u32::MAX) || all(low_b, 0) } else { all(low_a, 0) || all(low_b, u32::MAX) };
        if lower_words_agree {
            return self.build.greater(a[top], b[top], signed, or_equal);
        }
        if a[top] == b[top] {
            return self.greater(low_a, low_b, false, or_equal);
        }
        if top == 1 {
            let test = Test::WideGreater { signed, or_equal };
            return self.build.pure(Op::Test(test), &[a[0], a[1], b[0], b[1]], Class::Int);
        }
        let lower = self.greater(low_a, low_b, false, or_equal);
        let upper = self.build.greater(a[top], b[top], signed, false);
        let tied = self.build.equal(a[top], b[top]);
        self.build.select(tied, lower, upper)
    }
}
