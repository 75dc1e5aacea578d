//! Counting, reversing and rotating bits.

use super::{Legaliser, word_count};
use crate::error::Result;
use crate::lir::{Class, Op, Precision, Value, Words};

const F32_BIAS: u32 = 127;

impl Legaliser<'_> {
    pub(super) fn count_ones(&mut self, a: &[Value], bits: u32) -> Words {
        let mut total = self.build.int(0);
        for word in self.extend(a, bits, false) {
            let count = self.ones_in_word(word);
            total = self.build.binary(Op::Add, total, count);
        }
        self.resize(&[total], 32, bits, false)
    }

    fn ones_in_word(&mut self, mut word: Value) -> Value {
        for (width, mask) in [(1, 0x5555_5555), (2, 0x3333_3333), (4, 0x0F0F_0F0F)] {
            let [low, high] = self.split_fields(word, width, mask);
            word = self.build.binary(Op::Add, low, high);
        }
        for width in [8, 16] {
            let high = self.build.immediate(Op::Shr, word, width);
            word = self.build.binary(Op::Add, word, high);
        }
        self.build.immediate(Op::And, word, 63)
    }

    /// The fields under `mask`, and those `width` bits above them, moved down.
    fn split_fields(&mut self, word: Value, width: u32, mask: u32) -> [Value; 2] {
        let moved = self.build.immediate(Op::Shr, word, width);
        [word, moved].map(|word| self.build.immediate(Op::And, word, mask))
    }

    /// The sign and exponent of a word converted to `f32`: the FPU is the only unit that can find a top bit.
    fn exponent(&mut self, word: Value) -> Value {
        let float = self.build.pure(Op::IntToFloat(Precision::Single), &[word], Class::Float);
        let bits = self.build.transfer(float, Class::Int);
        self.build.immediate(Op::Shr, bits, 23)
    }

    /// The answer of the last of `words` that is not zero, or `if_zero`.
    fn last_nonzero(
        &mut self,
        words: impl Iterator<Item = (usize, Value)>,
        if_zero: u32,
        answer: impl Fn(&mut Self, u32, Value) -> Value,
    ) -> Value {
        let mut result = self.build.int(if_zero);
        for (index, word) in words {
            let (here, empty) = (answer(self, 32 * index as u32, word), self.build.is_zero(word));
            result = self.build.select(empty, result, here);
        }
        result
    }

    pub(super) fn leading_zeros(&mut self, a: &[Value], bits: u32) -> Words {
        let words = self.extend(a, bits, false).into_iter().enumerate();
        let count = self.last_nonzero(words, bits, |this, position, word| {
            // With the bit under the top one cleared, rounding cannot reach the next power of two.
            let below = this.build.immediate(Op::Shr, word, 1);
            let keep = this.build.immediate(Op::Xor, below, u32::MAX);
            let thinned = this.build.binary(Op::And, word, keep);
            let (exponent, highest) = (this.exponent(thinned), this.build.int(F32_BIAS + 31));
            let negative = this.build.is_negative(word);
            let exponent = this.build.select(negative, highest, exponent);
            let origin = this.build.int(bits - 1 - position + F32_BIAS);
            this.build.binary(Op::Sub, origin, exponent)
        });
        self.resize(&[count], 32, bits, false)
    }

    pub(super) fn trailing_zeros(&mut self, a: &[Value], bits: u32) -> Words {
        let words = self.extend(a, bits, false).into_iter().enumerate().rev();
        let count = self.last_nonzero(words, bits, |this, position, word| {
            let negated = this.build.negate(word);
            let lowest = this.build.binary(Op::And, word, negated);
            let exponent = this.exponent(lowest);
            let unsigned = this.build.immediate(Op::And, exponent, 0xFF);
            this.build.immediate(Op::Add, unsigned, position.wrapping_sub(F32_BIAS))
        });
        self.resize(&[count], 32, bits, false)
    }

    /// Reverses the order of the bytes, and of the bits within them too if `every_bit`.
    pub(super) fn reverse(&mut self, a: &[Value], bits: u32, every_bit: bool) -> Words {
        let swap = |this: &mut Self, word| this.build.pure(Op::SwapLowBytes, &[word], Class::Int);
        let mut words = Words::new();
        for mut word in a.iter().rev().copied() {
            if every_bit {
                for (width, mask) in [(1, 0x5555_5555), (2, 0x3333_3333), (4, 0x0F0F_0F0F)] {
                    let [low, high] = self.split_fields(word, width, mask);
                    let raised = self.build.immediate(Op::Shl, low, width);
                    word = self.build.binary(Op::Or, raised, high);
                }
            }
            word = swap(self, word);
            if bits != 16 {
                word = self.build.pure(Op::Middle, &[word, word], Class::Int);
                word = swap(self, word);
            }
            words.push(word);
        }
        let spare = self.build.int(if bits == 16 { 0 } else { 32 * a.len() as u32 - bits });
        self.shift_right(&words, spare, false)
    }

    /// Multiplies with exclusive or in place of addition.
    pub(super) fn carryless_multiply(&mut self, a: &[Value], b: &[Value], bits: u32) -> Words {
        let (mut product, mut term, one) = (self.constant(0, bits), Words::from(a), self.build.int(1));
        for bit in 0..bits {
            let raised = self.build.immediate(Op::Shl, b[bit as usize / 32], 31 - bit % 32);
            let mask = Words::from_elem(self.build.immediate(Op::Sar, raised, 31), a.len());
            let share = self.bitwise(Op::And, &term, &mask);
            product = self.bitwise(Op::Xor, &product, &share);
            term = self.shift_left(&term, one);
        }
        product
    }

    /// `llvm.fshl` and `llvm.fshr`: shifts `high` and `low` as one number, and keeps one half.
    pub(super) fn funnel_shift(&mut self, left: bool, [high, low, count]: [&[Value]; 3], bits: u32) -> Result<Words> {
        let count = if bits.is_power_of_two() {
            self.build.immediate(Op::And, count[0], bits - 1)
        } else {
            let width = self.constant(bits.into(), bits);
            self.divide(count, &width, bits, false, true)?[0]
        };
        if bits == 32 {
            let (op, near, far) = if left { (Op::Shl, high, low) } else { (Op::Shr, low, high) };
            return Ok(Words::from_elem(self.funnel(op, near[0], far[0], count), 1));
        }
        let width = self.build.int(bits);
        let (high, low) = (self.resize(high, bits, 2 * bits, false), self.resize(low, bits, 2 * bits, false));
        let raised = self.shift_left(&high, width);
        let mut joined = self.bitwise(Op::Or, &raised, &low);
        if left {
            joined = self.shift_left(&joined, count);
        }
        Ok(self.shift_right(&joined, if left { width } else { count }, false)[..word_count(bits)].into())
    }
}
