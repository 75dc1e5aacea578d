//! Floating-point arithmetic and comparison.

use super::Legaliser;
use super::integer::top_bits;
use crate::error::Result;
use crate::lir::{Arithmetic, Class, Op, Precision, Test, Value, Words};
use crate::llvm::{Comparison, FloatOp, Outcomes, Type};
use smallvec::smallvec;

/// `None` for the widths that the FPU lacks.
pub fn precision(bits: u32) -> Option<Precision> {
    match bits {
        32 => Some(Precision::Single),
        64 => Some(Precision::Double),
        _ => None,
    }
}

/// What the names of C's maths functions end in, for this width.
fn suffix(bits: u32) -> &'static str {
    match bits {
        16 => "f16",
        32 => "f",
        64 => "",
        _ => "f128",
    }
}

impl Legaliser<'_> {
    /// An FPU operation whose result has this precision.
    pub(super) fn fpu(&mut self, op: Op, arguments: &[Value], result: Precision) -> Words {
        match result {
            Precision::Single => smallvec![self.build.pure(op, arguments, Class::Float)],
            Precision::Double => self.build.pair(op, arguments, Class::Float)[..].into(),
        }
    }

    pub(super) fn float_constant(&mut self, value: f64, precision: Precision) -> Words {
        let (bits, ty) = match precision {
            Precision::Single => ((value as f32).to_bits().into(), Type::Float(32)),
            Precision::Double => (value.to_bits().into(), Type::Float(64)),
        };
        let words = self.constant(bits, ty.bits());
        self.reinterpret(&words, &ty)
    }

    pub(super) fn float(&mut self, op: FloatOp, a: &[Value], b: &[Value], bits: u32) -> Result<Words> {
        let arguments = [a, b].concat();
        let (arithmetic, routine) = match op {
            FloatOp::Add => (Arithmetic::Add, "__addtf3"),
            FloatOp::Sub => (Arithmetic::Sub, "__subtf3"),
            FloatOp::Mul => (Arithmetic::Mul, "__multf3"),
            FloatOp::Div => (Arithmetic::Div, "__divtf3"),
            FloatOp::Rem => return self.maths_call("fmod", &arguments, bits),
        };
        match precision(bits) {
            Some(precision) => Ok(self.fpu(Op::Float(precision, arithmetic), &arguments, precision)),
            None if bits == 16 => {
                let (a, b) = (self.float_to_float(a, 16, 32)?, self.float_to_float(b, 16, 32)?);
                let single = self.float(op, &a, &b, 32)?;
                self.float_to_float(&single, 32, 16)
            }
            None => self.library_call(routine, &arguments, &Type::Float(bits)),
        }
    }

    /// Calls the C maths function `name`. One that has no `f16` form works in `f64`, which holds any result exactly
    /// enough to round it once.
    pub(super) fn maths_call(&mut self, name: &str, arguments: &[Value], bits: u32) -> Result<Words> {
        let routine = format!("{name}{}", suffix(bits));
        if bits != 16 || self.routine(&routine).is_ok() {
            return self.library_call(&routine, arguments, &Type::Float(bits));
        }
        let doubles = arguments.iter().map(|&half| self.float_to_float(&[half], 16, 64)).collect::<Result<Vec<_>>>()?;
        let double = self.maths_call(name, &doubles.into_iter().flatten().collect::<Words>(), 64)?;
        self.float_to_float(&double, 64, 16)
    }

    pub(super) fn square_root(&mut self, a: &[Value], bits: u32) -> Result<Words> {
        match precision(bits) {
            Some(precision) => Ok(self.fpu(Op::Float(precision, Arithmetic::Sqrt), a, precision)),
            None => self.maths_call("sqrt", a, bits),
        }
    }

    /// `change` is `Negate` or `Abs`. Only the top word has a sign, so a double needs no change of mode.
    pub(super) fn change_sign(&mut self, change: Arithmetic, mut a: Words, bits: u32) -> Words {
        let (top, sign) = (a.len() - 1, 1 << (top_bits(bits) - 1));
        a[top] = match (precision(bits), change) {
            (Some(_), _) => self.build.pure(Op::Float(Precision::Single, change), &[a[top]], Class::Float),
            (None, Arithmetic::Negate) => self.build.immediate(Op::Xor, a[top], sign),
            (None, _) => self.build.immediate(Op::And, a[top], sign - 1),
        };
        a
    }

    fn sign_bit(&mut self, a: &[Value], bits: u32) -> Value {
        let top = self.build.transfer(a[a.len() - 1], Class::Int);
        let extended = self.build.extend(top, top_bits(bits), true);
        self.build.is_negative(extended)
    }

    pub(super) fn copy_sign(&mut self, size: Words, sign: &[Value], bits: u32) -> Words {
        let positive = self.change_sign(Arithmetic::Abs, size, bits);
        let negative = self.change_sign(Arithmetic::Negate, positive.clone(), bits);
        let is_negative = self.sign_bit(sign, bits);
        self.select(is_negative, &negative, &positive)
    }

    /// Whether `a` is greater than or equal to `b`, as asked. False if either is a NaN.
    pub(super) fn ordered(&mut self, a: &[Value], b: &[Value], bits: u32, greater: bool, equal: bool) -> Result<Value> {
        let arguments = [a, b].concat();
        if let Some(precision) = precision(bits) {
            return Ok(self.build.pure(Op::Test(Test::Float { precision, greater, equal }), &arguments, Class::Int));
        }
        if bits == 16 {
            let (a, b) = (self.float_to_float(a, 16, 32)?, self.float_to_float(b, 16, 32)?);
            return self.ordered(&a, &b, 32, greater, equal);
        }
        // This routine gives -1, 0 or 1, and -1 for a NaN.
        let (order, zero) = (self.library_call("__getf2", &arguments, &Type::WORD)?[0], self.build.int(0));
        Ok(if greater { self.build.greater(order, zero, true, equal) } else { self.build.equal(order, zero) })
    }

    pub(super) fn compare_floats(&mut self, wanted: Outcomes, a: &[Value], b: &[Value], bits: u32) -> Result<Value> {
        // The FPU's comparisons are all false for a NaN, so one that is true for it is the opposite's negation.
        let [less, equal, greater] = [wanted.less, wanted.equal, wanted.greater].map(|set| set != wanted.unordered);
        let result = match (less, equal, greater) {
            (false, false, false) => self.build.int(0),
            (false, ..) => self.ordered(a, b, bits, greater, equal)?,
            (true, _, false) => self.ordered(b, a, bits, true, equal)?,
            (true, false, true) => {
                let (above, below) = (self.ordered(a, b, bits, true, false)?, self.ordered(b, a, bits, true, false)?);
                self.build.binary(Op::Or, above, below)
            }
            (true, true, true) => {
                let (first, second) = (self.is_number(a, bits)?, self.is_number(b, bits)?);
                self.build.binary(Op::And, first, second)
            }
        };
        Ok(if wanted.unordered { self.build.not(result) } else { result })
    }

    pub(super) fn is_number(&mut self, a: &[Value], bits: u32) -> Result<Value> {
        let is_zero = a.iter().all(|&word| self.build.function[word].op == Op::FloatConst(0));
        if is_zero { Ok(self.build.int(1)) } else { self.ordered(a, a, bits, false, true) }
    }

    /// The larger or smaller of two floats, ignoring a NaN. Of two zeros it gives either.
    pub(super) fn float_extreme(&mut self, larger: bool, a: &[Value], b: &[Value], bits: u32) -> Result<Words> {
        let a_is_number = self.is_number(a, bits)?;
        let fallback = self.select(a_is_number, a, b);
        let (above, below) = if larger { (b, a) } else { (a, b) };
        let b_wins = self.ordered(above, below, bits, true, false)?;
        Ok(self.select(b_wins, b, &fallback))
    }

    /// `llvm.is.fpclass`. It looks at bits, so it sees the denormals that the FPU would take for zero.
    pub(super) fn is_in_classes(&mut self, a: &[Value], bits: u32, classes: u32) -> Value {
        let fraction_bits = match bits {
            16 => 10,
            32 => 23,
            64 => 52,
            _ => 112,
        };
        let (sign, normal) = (1u128 << (bits - 1), 1u128 << fraction_bits);
        let (infinity, quiet) = (sign - normal, sign - normal / 2);
        let pattern = self.reinterpret(a, &Type::Int(bits));
        let size = self.constant(sign - 1, bits);
        let size = self.bitwise(Op::And, &pattern, &size);
        // From zero upwards: the first and last magnitude, and the class bits for positive and negative.
        let kinds = [
            (0, 0, 0x040, 0x020),
            (1, normal - 1, 0x080, 0x010),
            (normal, infinity - 1, 0x100, 0x008),
            (infinity, infinity, 0x200, 0x004),
            (infinity + 1, quiet - 1, 0x001, 0x001),
            (quiet, sign - 1, 0x002, 0x002),
        ];
        let signs =
            |&(_, _, positive, negative): &(u128, u128, u32, u32)| (classes & positive != 0, classes & negative != 0);
        let mut result = self.build.int(0);
        for run in kinds.chunk_by(|a, b| signs(a) == signs(b)) {
            let (first, last) = (run[0].0, run[run.len() - 1].1);
            let (tested, start) = match signs(&run[0]) {
                (true, true) => (&size, first),
                (true, false) => (&pattern, first),
                (false, true) => (&pattern, first + sign),
                (false, false) => continue,
            };
            let inside = self.is_in_range(tested, bits, start, last - first);
            result = self.build.binary(Op::Or, result, inside);
        }
        result
    }

    /// Whether an integer lies from `start` to `start + span`, wrapping.
    pub(super) fn is_in_range(&mut self, a: &[Value], bits: u32, start: u128, span: u128) -> Value {
        let start = self.constant(start, bits);
        if span == 0 {
            return self.compare(Comparison::Equal, a, &start, bits);
        }
        let (distance, span) = (self.subtract(a, &start), self.constant(span, bits));
        self.compare(Comparison::Less { signed: false, or_equal: true }, &distance, &span, bits)
    }
}
