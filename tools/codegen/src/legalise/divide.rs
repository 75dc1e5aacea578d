//! Division. The SH-4 divides one bit at a time, so constants become multiplications and the rest become calls.

use super::Legaliser;
use crate::abi::Convention;
use crate::error::{Result, refuse};
use crate::lir::{Class, Op, Value, Words};
use crate::llvm::Type;
use smallvec::smallvec;

/// How many quotients are remembered for reuse.
const MOST_QUOTIENTS: usize = 4;

/// The result of an unsigned division by a constant.
#[derive(Clone, Copy)]
pub struct Quotient {
    dividend: Value,
    divisor: u32,
    result: Value,
}

impl Legaliser<'_> {
    pub(super) fn divide(
        &mut self,
        a: &[Value],
        b: &[Value],
        bits: u32,
        signed: bool,
        remainder: bool,
    ) -> Result<Words> {
        let (a, b) = (self.extend(a, bits, signed), self.extend(b, bits, signed));
        let (top, zero) = (a.len() - 1, self.build.int(0));
        if top == 0 {
            let quotient = self.divide_words(a[0], b[0], signed)?;
            let multiple = self.build.binary(Op::Mul, quotient, b[0]);
            return Ok(smallvec![if remainder { self.build.binary(Op::Sub, a[0], multiple) } else { quotient }]);
        }
        if a[top] == zero && b[top] == zero {
            let mut narrower = self.divide(&a[..top], &b[..top], 32 * top as u32, false, remainder)?;
            narrower.push(zero);
            return Ok(narrower);
        }
        let (width, mode) = match bits {
            ..=64 => (64, "di"),
            65..=128 => (128, "ti"),
            _ => refuse!("division of {bits}-bit integers is not supported; the limit is 128"),
        };
        let mut arguments = self.resize(&a, bits, width, signed);
        arguments.extend(self.resize(&b, bits, width, signed));
        let name = format!("__{}{}{mode}3", if signed { "" } else { "u" }, if remainder { "mod" } else { "div" });
        Ok(self.library_call(&name, &arguments, &Type::Int(width))?[..=top].into())
    }

    fn divide_words(&mut self, a: Value, b: Value, signed: bool) -> Result<Value> {
        let signed = signed && !(self.build.known(a).is_positive() && self.build.known(b).is_positive());
        Ok(match self.build.function.constant(b) {
            Some(divisor @ 1..) if signed => self.signed_by_constant(a, divisor as i32),
            Some(divisor @ 2..) if !divisor.is_power_of_two() => self.shared_quotient(a, divisor),
            Some(divisor @ 1..) => self.build.immediate(Op::Shr, a, divisor.trailing_zeros()),
            _ => {
                let routine = self.routine(if signed { "__sh4_sdiv" } else { "__sh4_udiv" })?;
                self.call_words(routine, Convention::Helper, &[a, b], &[Class::Int])[0]
            }
        })
    }

    fn high_product(&mut self, a: Value, factor: u32, signed: bool) -> Value {
        let factor = self.build.int(factor);
        self.build.multiply_wide(a, factor, signed)[1]
    }

    /// LLVM turns `x / a / b` into `x / (a × b)`, but leaves `x / a % b`, which needs the same quotient.
    fn shared_quotient(&mut self, a: Value, divisor: u32) -> Value {
        let inner = self.quotients.iter().find(|it| it.result == a);
        let whole = inner.and_then(|inner| Some((inner.dividend, inner.divisor.checked_mul(divisor)?)));
        let (dividend, total) = whole.unwrap_or((a, divisor));
        if let Some(known) = self.quotients.iter().find(|it| (it.dividend, it.divisor) == (dividend, total)) {
            return known.result;
        }
        let result = self.unsigned_by_constant(a, divisor);
        self.quotients.insert(0, Quotient { dividend, divisor: total, result });
        self.quotients.truncate(MOST_QUOTIENTS);
        result
    }

    fn unsigned_by_constant(&mut self, a: Value, divisor: u32) -> Value {
        let (divisor, last_shift) = (u128::from(divisor), divisor.ilog2());
        let most = u128::from(self.build.known(a).max());
        for shift in 0..=last_shift {
            // A rounded-up reciprocal is exact while its error, times the dividend, stays under one.
            let one = 1u128 << (32 + shift);
            let reciprocal = one.div_ceil(divisor);
            if (reciprocal * divisor - one) * most < one {
                let high = self.high_product(a, reciprocal as u32, false);
                return self.build.immediate(Op::Shr, high, shift);
            }
        }
        // This one needs 33 bits. The top bit's share is `a` itself, added without overflow by halving.
        let high = self.high_product(a, (1u128 << (33 + last_shift)).div_ceil(divisor) as u32, false);
        let gap = self.build.binary(Op::Sub, a, high);
        let half = self.build.immediate(Op::Shr, gap, 1);
        let sum = self.build.binary(Op::Add, half, high);
        self.build.immediate(Op::Shr, sum, last_shift)
    }

    fn signed_by_constant(&mut self, a: Value, divisor: i32) -> Value {
        let size = divisor.unsigned_abs();
        let sign = self.build.immediate(Op::Sar, a, 31);
        let quotient = if matches!(size, 4 | 8 | 16 | 32 | 64 | 128) {
            // A skip over one addition is shorter than masking the sign.
            let (is_negative, biased) = (self.build.is_negative(a), self.build.immediate(Op::Add, a, size - 1));
            let chosen = self.build.select(is_negative, biased, a);
            self.build.immediate(Op::Sar, chosen, size.trailing_zeros())
        } else if size.is_power_of_two() {
            let bias = self.build.immediate(Op::And, sign, size - 1);
            let biased = self.build.binary(Op::Add, a, bias);
            self.build.immediate(Op::Sar, biased, size.trailing_zeros())
        } else {
            let reciprocal = |shift: u32| (1u64 << (32 + shift)).div_ceil(size.into());
            let exact = |&shift: &u32| reciprocal(shift) * u64::from(size) - (1 << (32 + shift)) <= 2 << shift;
            let shift = (0..size.ilog2()).find(exact).unwrap_or(size.ilog2());
            let factor = reciprocal(shift) as u32;
            let mut high = self.high_product(a, factor, true);
            if (factor as i32) < 0 {
                high = self.build.binary(Op::Add, high, a);
            }
            let floor = self.build.immediate(Op::Sar, high, shift);
            self.build.binary(Op::Sub, floor, sign)
        };
        if divisor < 0 { self.build.negate(quotient) } else { quotient }
    }
}
