//! The FPU's arithmetic on bit patterns: IEEE 754 with the SH-4's two rounding modes, its flushing
//! of denormals and its inverted quiet bit.
//!
//! Each operation is done on the host in double precision, along with the sign of what that
//! rounding lost. From the two follow the result in either precision and mode, and the flags.

use super::registers::fpscr;

/// Exception causes, in FPSCR's order.
pub(super) mod cause {
    pub(crate) const INEXACT: u32 = 1;
    pub(crate) const UNDERFLOW: u32 = 2;
    pub(crate) const OVERFLOW: u32 = 4;
    pub(crate) const DIVISION_BY_ZERO: u32 = 8;
    pub(crate) const INVALID: u32 = 16;
    /// A denormal input that the FPU was asked not to flush. It cannot be masked.
    pub(crate) const ERROR: u32 = 32;
}

/// 2 to the 300th, which lifts the error of a tiny double clear of underflow.
const SCALE: f64 = f64::from_bits((1023 + 300) << 52);

/// A result before rounding.
#[derive(Clone, Copy)]
pub(super) struct Unrounded {
    nearest: f64,
    /// Has the sign of the exact result minus `nearest`.
    error: f64,
}

impl From<f64> for Unrounded {
    fn from(nearest: f64) -> Unrounded {
        Unrounded { nearest, error: 0.0 }
    }
}

/// The FPU during one instruction, in single or double precision.
pub(super) struct Unit<const DOUBLE: bool> {
    fpscr: u32,
    pub(super) causes: u32,
    has_nan_input: bool,
    /// Whether an infinite or zero result can be exact.
    has_infinite_input: bool,
}

impl<const DOUBLE: bool> Unit<DOUBLE> {
    const QUIET_NAN: u64 = if DOUBLE { 0x7FF7_FFFF_FFFF_FFFF } else { 0x7FBF_FFFF };
    const SIGNALLING: u64 = if DOUBLE { 1 << 51 } else { 1 << 22 };
    const SMALLEST: f64 = if DOUBLE { f64::MIN_POSITIVE } else { f32::MIN_POSITIVE as f64 };
    const LARGEST: f64 = if DOUBLE { f64::MAX } else { f32::MAX as f64 };

    pub(super) fn new(fpscr: u32) -> Self {
        Unit { fpscr, causes: 0, has_nan_input: false, has_infinite_input: false }
    }

    /// Carries on with the same instruction in the other precision.
    pub(super) fn convert<const OTHER: bool>(self) -> Unit<OTHER> {
        let Unit { fpscr, causes, has_nan_input, has_infinite_input } = self;
        Unit { fpscr, causes, has_nan_input, has_infinite_input }
    }

    fn value(bits: u64) -> f64 {
        if DOUBLE { f64::from_bits(bits) } else { f32::from_bits(bits as u32).into() }
    }

    fn bits(value: f64) -> u64 {
        if DOUBLE { value.to_bits() } else { (value as f32).to_bits().into() }
    }

    fn is_normal(value: f64) -> bool {
        (Self::SMALLEST..=Self::LARGEST).contains(&value.abs())
    }

    /// Reads an operand that is only compared or truncated, which a denormal does not upset.
    #[inline(always)]
    pub(super) fn tolerant_input(&mut self, bits: u64) -> f64 {
        let value = self.input(bits);
        self.causes &= !cause::ERROR;
        value
    }

    #[inline(always)]
    pub(super) fn input(&mut self, bits: u64) -> f64 {
        let value = Self::value(bits);
        if Self::is_normal(value) || value == 0.0 { value } else { self.unusual_input(bits, value) }
    }

    #[cold]
    fn unusual_input(&mut self, bits: u64, value: f64) -> f64 {
        if value.is_nan() {
            self.has_nan_input = true;
            self.causes |= if bits & Self::SIGNALLING != 0 { cause::INVALID } else { 0 };
        } else if value.is_infinite() {
            self.has_infinite_input = true;
        } else if self.fpscr & fpscr::DN != 0 {
            return 0_f64.copysign(value);
        } else {
            self.causes |= cause::ERROR;
        }
        value
    }

    #[inline(always)]
    pub(super) fn sum(&self, a: f64, b: f64) -> Unrounded {
        let nearest = a + b;
        let b_part = nearest - a;
        Unrounded { nearest, error: (a - (nearest - b_part)) + (b - b_part) }
    }

    #[inline(always)]
    pub(super) fn product(&mut self, a: f64, b: f64) -> Unrounded {
        let nearest = a * b;
        if !DOUBLE {
            return nearest.into();
        }
        self.note_vanishing(nearest, a != 0.0 && b != 0.0);
        let scale = if nearest.abs() < 1e-200 && a.abs() < 1e200 { SCALE } else { 1.0 };
        Unrounded { nearest, error: (a * scale).mul_add(b, -nearest * scale) }
    }

    #[inline(always)]
    pub(super) fn quotient(&mut self, a: f64, b: f64) -> Unrounded {
        let nearest = a / b;
        if b == 0.0 && a != 0.0 && a.is_finite() {
            self.causes |= cause::DIVISION_BY_ZERO;
            self.has_infinite_input = true;
        }
        if !DOUBLE {
            // A quotient of singles that is not exact is too far from any single to round to one here.
            return nearest.into();
        }
        self.note_vanishing(nearest, a != 0.0 && b.is_finite());
        let scale = if a.abs() < 1e-200 { SCALE } else { 1.0 };
        Unrounded { nearest, error: (-nearest * scale).mul_add(b, a * scale) * b.signum() }
    }

    pub(super) fn root(&self, a: f64) -> Unrounded {
        let nearest = a.sqrt();
        let scale = if a < 1e-200 { SCALE } else { 1.0 };
        Unrounded { nearest, error: if DOUBLE { (-nearest * scale).mul_add(nearest, a * scale) } else { 0.0 } }
    }

    fn note_vanishing(&mut self, nearest: f64, is_really_nonzero: bool) {
        if nearest == 0.0 && is_really_nonzero {
            self.causes |= cause::UNDERFLOW | cause::INEXACT;
        }
    }

    #[inline(always)]
    pub(super) fn round(&mut self, result: Unrounded) -> u64 {
        let mut bits = Self::bits(result.nearest);
        let rounded = Self::value(bits);
        let lost = if rounded == result.nearest { result.error } else { result.nearest - rounded };
        let is_inexact = lost.abs() > 0.0;
        if !DOUBLE && result.error != 0.0 {
            bits = Self::settle_tie(result, bits);
        }
        if self.fpscr & fpscr::ROUND_TO_ZERO != 0 && is_inexact && rounded != 0.0 {
            bits = Self::bits(rounded) - u64::from((lost < 0.0) == (rounded > 0.0));
        }
        if !Self::is_normal(rounded) || !Self::is_normal(Self::value(bits)) {
            return self.unusual_result(result.nearest, bits, is_inexact);
        }
        self.causes |= u32::from(is_inexact) * cause::INEXACT;
        bits
    }

    /// Rounding to double can land exactly between two singles; what it lost picks the right one.
    fn settle_tie(result: Unrounded, bits: u64) -> u64 {
        const BELOW_SINGLE: u64 = (1 << 29) - 1;
        if result.nearest.to_bits() & BELOW_SINGLE != 1 << 28 {
            return bits;
        }
        Self::bits(if result.error > 0.0 { result.nearest.next_up() } else { result.nearest.next_down() })
    }

    #[cold]
    fn unusual_result(&mut self, nearest: f64, bits: u64, is_inexact: bool) -> u64 {
        if nearest.is_nan() {
            self.causes |= if self.has_nan_input { 0 } else { cause::INVALID };
            Self::QUIET_NAN
        } else if nearest == 0.0 || nearest.is_infinite() && self.has_infinite_input {
            Self::bits(nearest)
        } else if nearest.abs() > 1.0 {
            self.causes |= cause::OVERFLOW | cause::INEXACT;
            let truncates = self.fpscr & fpscr::ROUND_TO_ZERO != 0;
            Self::bits(if truncates { Self::LARGEST } else { f64::INFINITY }.copysign(nearest))
        } else if self.fpscr & fpscr::DN != 0 {
            self.causes |= cause::UNDERFLOW | cause::INEXACT;
            Self::bits(0_f64.copysign(nearest))
        } else {
            self.causes |= u32::from(is_inexact) * (cause::UNDERFLOW | cause::INEXACT);
            bits
        }
    }

    /// `ftrc`, which saturates, and takes a NaN for the most negative number.
    pub(super) fn truncate(&mut self, value: f64) -> u32 {
        if !(value > -2_147_483_649.0 && value < 2_147_483_648.0) {
            self.causes |= cause::INVALID;
        }
        if value.is_nan() { 1 << 31 } else { value as i32 as u32 }
    }
}
