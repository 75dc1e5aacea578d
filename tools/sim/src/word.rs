//! A 32-bit value that knows which of its bits were never written.
//!
//! Garbage may be copied and computed with, as compiled code does with padding. Each operation
//! works out which bits of its result the garbage could change.

use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Sub};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(8))]
pub(crate) struct Word {
    pub(crate) value: u32,
    /// Set where the bit of `value` is garbage.
    pub(crate) undefined: u32,
}

/// Repeatable noise, different for each seed and index.
pub(crate) fn noise(seed: u32, index: u32) -> u32 {
    let mixed = (index ^ seed.wrapping_mul(0x85EB_CA6B) ^ 0x5BD1_E995).wrapping_mul(0x9E37_79B1);
    (mixed ^ mixed >> 15).wrapping_mul(0x2C1B_3C6D).rotate_right(13)
}

impl Word {
    pub(crate) const fn new(value: u32) -> Word {
        Word { value, undefined: 0 }
    }

    pub(crate) fn garbage(seed: u32, index: u32) -> Word {
        Word { value: noise(seed, index), undefined: !0 }
    }

    /// A result that any undefined bit of its inputs spoils entirely.
    pub(crate) fn derived(value: u32, undefined_inputs: u32) -> Word {
        Word { value, undefined: if undefined_inputs == 0 { 0 } else { !0 } }
    }

    /// A result that an undefined bit spoils from there upwards, as through a carry.
    pub(crate) fn carried(value: u32, undefined_inputs: u32) -> Word {
        Word { value, undefined: undefined_inputs | undefined_inputs.wrapping_neg() }
    }

    pub(crate) fn flag(value: bool, undefined: bool) -> Word {
        Word { value: value.into(), undefined: undefined.into() }
    }

    /// Applies a function that only moves, copies or clears bits.
    pub(crate) fn map(self, move_bits: impl Fn(u32) -> u32) -> Word {
        Word { value: move_bits(self.value), undefined: move_bits(self.undefined) }
    }

    /// Like [`Word::map`], for two words.
    pub(crate) fn zip(self, other: Word, move_bits: impl Fn(u32, u32) -> u32) -> Word {
        Word { value: move_bits(self.value, other.value), undefined: move_bits(self.undefined, other.undefined) }
    }

    fn undefined_in_either(self, other: Word) -> u32 {
        self.undefined | other.undefined
    }

    pub(crate) fn offset(self, bytes: i32) -> Word {
        Word::carried(self.value.wrapping_add_signed(bytes), self.undefined)
    }

    pub(crate) fn is_zero(self) -> Word {
        let has_known_one = self.value & !self.undefined != 0;
        Word::flag(self.value == 0, self.undefined != 0 && !has_known_one)
    }

    /// Unsigned `>`, which is defined if it comes out the same whatever the garbage is.
    pub(crate) fn is_above(self, other: Word) -> Word {
        let can_be = self.value | self.undefined > other.value & !other.undefined;
        let must_be = self.value & !self.undefined > other.value | other.undefined;
        Word::flag(self.value > other.value, can_be != must_be)
    }

    /// Signed `>`.
    pub(crate) fn is_greater(self, other: Word) -> Word {
        let bias = Word::new(1 << 31);
        (self ^ bias).is_above(other ^ bias)
    }

    pub(crate) fn inverted_flag(self) -> Word {
        self ^ Word::new(1)
    }

    /// The `size` bytes at `address` within this aligned word, zero-extended.
    pub(crate) fn part(self, address: u32, size: u32) -> Word {
        self.map(|bits| if size == 4 { bits } else { bits >> (address % 4 * 8) & low_bytes(size) })
    }

    /// This aligned word with the `size` bytes at `address` replaced.
    pub(crate) fn with_part(self, address: u32, size: u32, part: Word) -> Word {
        let shift = if size == 4 { 0 } else { address % 4 * 8 };
        let mask = low_bytes(size) << shift;
        self.zip(part, |old, new| old & !mask | new << shift & mask)
    }

    pub(crate) fn sign_extended(self, size: u32) -> Word {
        let unused = 32 - 8 * size;
        self.map(|bits| ((bits << unused) as i32 >> unused) as u32)
    }
}

pub(crate) fn low_bytes(size: u32) -> u32 {
    !0 >> (32 - 8 * size)
}

impl Add for Word {
    type Output = Word;
    fn add(self, other: Word) -> Word {
        Word::carried(self.value.wrapping_add(other.value), self.undefined_in_either(other))
    }
}

impl Sub for Word {
    type Output = Word;
    fn sub(self, other: Word) -> Word {
        Word::carried(self.value.wrapping_sub(other.value), self.undefined_in_either(other))
    }
}

impl BitAnd for Word {
    type Output = Word;
    fn bitand(self, other: Word) -> Word {
        let may_be_one = (self.value | self.undefined) & (other.value | other.undefined);
        let undefined = (self.undefined | other.undefined) & may_be_one;
        Word { value: self.value & other.value, undefined }
    }
}

impl BitOr for Word {
    type Output = Word;
    fn bitor(self, other: Word) -> Word {
        !(!self & !other)
    }
}

impl BitXor for Word {
    type Output = Word;
    fn bitxor(self, other: Word) -> Word {
        Word { value: self.value ^ other.value, undefined: self.undefined | other.undefined }
    }
}

impl Not for Word {
    type Output = Word;
    fn not(self) -> Word {
        Word { value: !self.value, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bits_called_defined_do_not_depend_on_the_garbage() {
        let operations: [fn(Word, Word) -> Word; 8] = [
            Word::add,
            Word::sub,
            Word::bitand,
            Word::bitor,
            Word::bitxor,
            Word::is_above,
            Word::is_greater,
            |a, b| (a ^ b).is_zero(),
        ];
        let mut random = fastrand::Rng::with_seed(3);
        let mut defined_bits = 0;
        for _ in 0..20_000 {
            let mut word = || Word {
                value: random.u32(..) & 0x8000_000F,
                undefined: random.u32(..) & random.u32(..) & 0x8000_000F,
            };
            let (a, b) = (word(), word());
            let mut reroll = |w: Word| Word::new(w.value ^ random.u32(..) & w.undefined);
            for operation in operations {
                let result = operation(a, b);
                let other = operation(reroll(a), reroll(b));
                assert_eq!((result.value ^ other.value) & !result.undefined, 0, "{a:?} {b:?}");
                assert_eq!(other.undefined, 0);
                defined_bits += !result.undefined & 1;
            }
        }
        assert!(defined_bits > 80_000);
    }
}
