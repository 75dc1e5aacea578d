//! Conversions between floats of different widths, and between floats and integers.

use super::Legaliser;
use super::float::precision;
use crate::error::{Result, refuse};
use crate::lir::{Class, Op, Precision, Value, Words};
use crate::llvm::{FloatOp, Type};

const TWO_TO_31: f64 = 2_147_483_648.0;

/// A float's width, as the names of `compiler_builtins` spell it.
fn float_mode(bits: u32) -> &'static str {
    match bits {
        16 => "hf",
        32 => "sf",
        64 => "df",
        _ => "tf",
    }
}

/// The narrowest integer that has routines and holds `bits`, and its name.
fn integer_mode(bits: u32) -> Result<(u32, &'static str)> {
    Ok(match bits {
        ..=32 => (32, "si"),
        33..=64 => (64, "di"),
        65..=128 => (128, "ti"),
        _ => refuse!("conversion between floats and {bits}-bit integers is not supported; the limit is 128"),
    })
}

impl Legaliser<'_> {
    pub(super) fn float_to_float(&mut self, a: &[Value], from: u32, to: u32) -> Result<Words> {
        if let (Some(_), Some(precision)) = (precision(from), precision(to)) {
            return Ok(self.fpu(Op::Convert(precision), a, precision));
        }
        let verb = if to > from { "extend" } else { "trunc" };
        self.library_call(&format!("__{verb}{}{}2", float_mode(from), float_mode(to)), a, &Type::Float(to))
    }

    pub(super) fn int_to_float(&mut self, a: &[Value], from: u32, to: u32, signed: bool) -> Result<Words> {
        if to == 16 {
            // Exact for every integer that does not overflow an f16.
            let single = self.int_to_float(a, from, 32, signed)?;
            return self.float_to_float(&single, 32, 16);
        }
        let (width, mode) = integer_mode(from)?;
        let a = self.resize(a, from, width, signed);
        let (Some(precision), &[word]) = (precision(to), &a[..]) else {
            let name = format!("__float{}{mode}{}", if signed { "" } else { "un" }, float_mode(to));
            return self.library_call(&name, &a, &Type::Float(to));
        };
        let as_signed = self.fpu(Op::IntToFloat(precision), &[word], precision);
        if signed || self.build.known(word).is_positive() {
            return Ok(as_signed);
        }
        let large = if precision == Precision::Double {
            let wrap = self.float_constant(2.0 * TWO_TO_31, precision);
            self.float(FloatOp::Add, &as_signed, &wrap, to)?
        } else {
            // Halve it, keeping the lost bit so that it still rounds the same way.
            let (half, odd) = (self.build.immediate(Op::Shr, word, 1), self.build.immediate(Op::And, word, 1));
            let half = self.build.binary(Op::Or, half, odd);
            let half = self.fpu(Op::IntToFloat(precision), &[half], precision);
            self.float(FloatOp::Add, &half, &half, to)?
        };
        let top_bit = self.build.is_negative(word);
        Ok(self.select(top_bit, &large, &as_signed))
    }

    pub(super) fn float_to_int(
        &mut self,
        a: &[Value],
        from: u32,
        to: u32,
        signed: bool,
        saturate: bool,
    ) -> Result<Words> {
        if from == 16 {
            let single = self.float_to_float(a, 16, 32)?;
            return self.float_to_int(&single, 32, to, signed, saturate);
        }
        let (width, mode) = integer_mode(to)?;
        let (wide, wide_signed) = match precision(from) {
            Some(precision) if width == 32 => {
                let signed = signed || to < 32;
                (Words::from_elem(self.float_to_word(a, precision, signed, saturate)?, 1), signed)
            }
            // The routines saturate, and give 0 for a NaN.
            _ => {
                let name = format!("__fix{}{}{mode}", if signed { "" } else { "uns" }, float_mode(from));
                (self.library_call(&name, a, &Type::Int(width))?, signed)
            }
        };
        let clamped = if saturate && to < width {
            let most = (1u128 << (to - u32::from(signed))) - 1;
            let (least, most) = (self.constant(if signed { !most } else { 0 }, width), self.constant(most, width));
            let capped = self.extreme(false, wide_signed, &wide, &most, width);
            self.extreme(true, wide_signed, &capped, &least, width)
        } else {
            wide
        };
        Ok(self.resize(&clamped, width, to, signed))
    }

    fn float_to_word(&mut self, a: &[Value], precision: Precision, signed: bool, saturate: bool) -> Result<Value> {
        let bits = 32 * a.len() as u32;
        let mut word = self.build.pure(Op::FloatToInt(precision), a, Class::Int);
        if !signed {
            let middle = self.float_constant(TWO_TO_31, precision);
            let lowered = self.float(FloatOp::Sub, a, &middle, bits)?;
            let excess = self.build.pure(Op::FloatToInt(precision), &lowered, Class::Int);
            let large = self.build.immediate(Op::Xor, excess, 1 << 31);
            let small = self.ordered(&middle, a, bits, true, false)?;
            word = self.build.select(small, word, large);
        }
        if !saturate {
            return Ok(word);
        }
        let float_zero = self.float_constant(0.0, precision);
        let valid = if signed { self.is_number(a, bits)? } else { self.ordered(a, &float_zero, bits, true, false)? };
        let zero = self.build.int(0);
        Ok(self.build.select(valid, word, zero))
    }
}
