//! What is certain about a word's bits. This is what lets most extensions of narrow integers go.

use super::{Function, Op, Value};

#[derive(Clone, Copy, Debug)]
pub struct Known {
    /// Bits that are certainly zero.
    pub zeros: u32,
    /// How many of the top bits are certainly equal: at least 1.
    pub sign_bits: u32,
}

impl Known {
    pub const NOTHING: Self = Self { zeros: 0, sign_bits: 1 };
    pub const BOOLEAN: Self = Self { zeros: !1, sign_bits: 31 };

    fn new(zeros: u32, sign_bits: u32) -> Self {
        Self { zeros, sign_bits: sign_bits.max(zeros.leading_ones()).clamp(1, 32) }
    }

    /// A word that has been extended from `bits` bits.
    pub fn extended(bits: u32, signed: bool) -> Self {
        if signed { Self::new(0, 33 - bits) } else { Self::new(!low_mask(bits), 1) }
    }

    pub fn is_extended(self, bits: u32, signed: bool) -> bool {
        if signed { self.sign_bits > 32 - bits } else { self.max() <= low_mask(bits) }
    }

    pub fn max(self) -> u32 {
        !self.zeros
    }

    pub fn is_positive(self) -> bool {
        self.max() as i32 >= 0
    }

    /// Zeros above `max`, if it did not overflow, and in the `trailing` lowest bits.
    fn bounded(max: Option<u32>, trailing: u32, sign_bits: u32) -> Self {
        let high = max.map_or(0, |max| !low_mask(32 - max.leading_zeros()));
        Self::new(high | low_mask(trailing), sign_bits)
    }

    pub fn of(function: &Function, op: Op, arguments: &[Value]) -> Self {
        let argument = |index: usize| arguments.get(index).map_or(Self::NOTHING, |&value| function[value].known);
        let (a, b) = (argument(0), argument(1));
        let shift = arguments.get(1).and_then(|&count| function.constant(count)).filter(|&count| count < 32);
        let common_sign_bits = a.sign_bits.min(b.sign_bits);
        let (trailing_a, trailing_b) = (a.zeros.trailing_ones(), b.zeros.trailing_ones());
        match (op, shift) {
            (Op::Const(bits), _) => Self::new(!bits, bits.leading_ones()),
            (Op::Add, _) => {
                Self::bounded(a.max().checked_add(b.max()), trailing_a.min(trailing_b), common_sign_bits - 1)
            }
            (Op::Sub, _) => Self::bounded(None, trailing_a.min(trailing_b), common_sign_bits - 1),
            (Op::Mul, _) => {
                let sign_bits = (a.sign_bits + b.sign_bits).saturating_sub(33);
                Self::bounded(a.max().checked_mul(b.max()), trailing_a + trailing_b, sign_bits)
            }
            (Op::And, _) => Self::new(a.zeros | b.zeros, common_sign_bits),
            (Op::Or | Op::Xor, _) => Self::new(a.zeros & b.zeros, common_sign_bits),
            (Op::Shl, Some(count)) => Self::new(!(a.max() << count), a.sign_bits.saturating_sub(count)),
            (Op::Shr, Some(count)) => Self::new(!(a.max() >> count), 1),
            (Op::Sar, Some(count)) => Self::new((a.zeros as i32 >> count) as u32, a.sign_bits + count),
            (Op::Extend { bits, signed: false }, _) => Self::new(a.zeros | !low_mask(bits), 1),
            (Op::Extend { bits, signed: true }, _) => Self::extended(bits, true),
            (Op::Load(memory), _) => Self::extended(memory.bytes * 8, true),
            (Op::Test(_), _) => Self::BOOLEAN,
            (Op::Select, _) => Self::new(b.zeros & argument(2).zeros, b.sign_bits.min(argument(2).sign_bits)),
            _ => Self::NOTHING,
        }
    }
}

pub fn low_mask(bits: u32) -> u32 {
    1u32.checked_shl(bits).map_or(u32::MAX, |bit| bit - 1)
}
