//! LLVM's intrinsics.

use super::Legaliser;
use super::integer::top_bits;
use crate::code::ILLEGAL_OPCODE;
use crate::error::{Result, refuse};
use crate::lir::{Arithmetic, Assembly, Fragment, Op, Value, Words};
use crate::llvm::{Call, Comparison, FloatOp, IntegerOp, Type};
use smallvec::smallvec;

/// These tell the optimiser something, and do nothing.
const HINTS: [&str; 10] =
    ["lifetime", "assume", "experimental", "dbg", "donothing", "sideeffect", "invariant", "prefetch", "fake", "var"];
/// These have a C function of the same name.
const MATHS: [&str; 26] = [
    "floor",
    "ceil",
    "trunc",
    "round",
    "roundeven",
    "rint",
    "fma",
    "sin",
    "cos",
    "tan",
    "asin",
    "acos",
    "atan",
    "atan2",
    "sinh",
    "cosh",
    "tanh",
    "pow",
    "exp",
    "exp2",
    "exp10",
    "log",
    "log2",
    "log10",
    "ldexp",
    "cbrt",
];

/// An intrinsic's name without the types that it ends in.
fn stem(mut name: &str) -> &str {
    while let Some((rest, last)) = name.rsplit_once('.')
        && last.strip_prefix(['i', 'f', 'p']).is_some_and(|digits| digits.parse::<u32>().is_ok())
    {
        name = rest;
    }
    name
}

impl Legaliser<'_> {
    pub(super) fn intrinsic(&mut self, full_name: &str, call: &Call) -> Result<Words> {
        let name = stem(full_name);
        if call.result == Type::Void && name.split('.').next().is_some_and(|family| HINTS.contains(&family)) {
            return Ok(Words::new());
        }
        let arguments = call.arguments.iter().map(|(operand, _)| self.words(operand)).collect::<Result<Vec<_>>>()?;
        let bits = call.arguments.first().map_or(0, |(operand, _)| operand.ty.bits());
        let signed = name.starts_with('s');
        let all_words = || arguments.iter().flatten().copied().collect::<Words>();
        let result = match (name, &arguments[..]) {
            ("memcpy" | "memmove" | "memset" | "memcpy.inline" | "memset.inline", [_, _, _, _]) => {
                self.block_operation(name.trim_end_matches(".inline"), call, &arguments)?
            }
            ("trap" | "debugtrap" | "ubsantrap", _) => self.trap(),
            ("expect" | "expect.with.probability" | "launder.invariant.group" | "ssa.copy", [a, ..]) => a.clone(),
            ("is.constant", _) => smallvec![self.build.int(0)],
            ("ptrmask", [a, b]) => self.bitwise(Op::And, a, b),

            ("smax" | "smin" | "umax" | "umin", [a, b]) => self.extreme(name.ends_with("max"), signed, a, b, bits),
            ("abs", [a, _]) => self.absolute(a, bits),
            ("scmp" | "ucmp", [a, b]) => self.three_way(signed, a, b, bits, call.result.bits()),
            ("sadd.with.overflow" | "uadd.with.overflow", [a, b]) => {
                self.checked(IntegerOp::Add, signed, a, b, bits)?
            }
            ("ssub.with.overflow" | "usub.with.overflow", [a, b]) => {
                self.checked(IntegerOp::Sub, signed, a, b, bits)?
            }
            ("smul.with.overflow" | "umul.with.overflow", [a, b]) => {
                self.checked(IntegerOp::Mul, signed, a, b, bits)?
            }
            ("sadd.sat" | "uadd.sat", [a, b]) => self.saturating(IntegerOp::Add, signed, a, b, bits)?,
            ("ssub.sat" | "usub.sat", [a, b]) => self.saturating(IntegerOp::Sub, signed, a, b, bits)?,
            ("clmul", [a, b]) => self.carryless_multiply(a, b, bits),
            ("ctpop", [a]) => self.count_ones(a, bits),
            ("ctlz", [a, _]) => self.leading_zeros(a, bits),
            ("cttz", [a, _]) => self.trailing_zeros(a, bits),
            ("bswap" | "bitreverse", [a]) => self.reverse(a, bits, name == "bitreverse"),
            ("fshl" | "fshr", [a, b, c]) => self.funnel_shift(name == "fshl", [a, b, c], bits)?,

            ("fabs", [a]) => self.change_sign(Arithmetic::Abs, a.clone(), bits),
            ("copysign", [a, b]) => self.copy_sign(a.clone(), b, bits),
            ("sqrt", [a]) => self.square_root(a, bits)?,
            ("maxnum" | "minnum", [a, b]) => self.float_extreme(name == "maxnum", a, b, bits)?,
            ("maximumnum" | "minimumnum", [a, b]) => self.signed_zero_extreme(name == "maximumnum", a, b, bits)?,
            ("maximum" | "minimum", _) => self.maths_call(&format!("f{name}"), &all_words(), bits)?,
            ("nearbyint", [a]) => self.maths_call("rint", a, bits)?,
            ("fmuladd", [a, b, c]) => {
                let product = self.float(FloatOp::Mul, a, b, bits)?;
                self.float(FloatOp::Add, &product, c, bits)?
            }
            ("powi", [a, power]) => self.integer_power(a, power[0], bits)?,
            ("fptosi.sat" | "fptoui.sat", [a]) => {
                self.float_to_int(a, bits, call.result.bits(), name == "fptosi.sat", true)?
            }
            ("is.fpclass", [a, classes]) => match self.build.function.constant(classes[0]) {
                Some(classes) => smallvec![self.is_in_classes(a, bits, classes)],
                None => refuse!("the IR tests for float classes that are not constant"),
            },
            _ if MATHS.contains(&name) => self.maths_call(name, &all_words(), bits)?,
            _ => refuse!("the intrinsic `llvm.{full_name}` is not supported"),
        };
        Ok(self.tidy(result, call.result.bits()))
    }

    fn trap(&mut self) -> Words {
        let blocks = &mut self.build.function.assembly;
        let text = vec![Fragment::Text(format!(".short {ILLEGAL_OPCODE}"))];
        blocks.push(Assembly { text, volatile: true, ..Assembly::default() });
        let op = Op::Assembly(blocks.len() - 1);
        self.build.effect_with_results(op, &[], &[])
    }

    pub(super) fn extreme(&mut self, larger: bool, signed: bool, a: &[Value], b: &[Value], bits: u32) -> Words {
        let (a, b) = (self.extend(a, bits, signed), self.extend(b, bits, signed));
        let above = self.compare(Comparison::Greater { signed, or_equal: false }, &a, &b, bits.next_multiple_of(32));
        if larger { self.select(above, &a, &b) } else { self.select(above, &b, &a) }
    }

    /// As `float_extreme`, but -0 is below +0.
    fn signed_zero_extreme(&mut self, larger: bool, a: &[Value], b: &[Value], bits: u32) -> Result<Words> {
        let chosen = self.float_extreme(larger, a, b, bits)?;
        let (a_bits, b_bits) = (self.reinterpret(a, &Type::Int(bits)), self.reinterpret(b, &Type::Int(bits)));
        let merged = self.bitwise(if larger { Op::And } else { Op::Or }, &a_bits, &b_bits);
        let merged = self.reinterpret(&merged, &Type::Float(bits));
        let tied = self.ordered(a, b, bits, false, true)?;
        Ok(self.select(tied, &merged, &chosen))
    }

    fn is_negative(&mut self, a: &[Value], bits: u32) -> Value {
        let top = self.build.extend(a[a.len() - 1], top_bits(bits), true);
        self.build.is_negative(top)
    }

    fn absolute(&mut self, a: &[Value], bits: u32) -> Words {
        let zero = self.constant(0, bits);
        let (negated, negative) = (self.subtract(&zero, a), self.is_negative(a, bits));
        self.select(negative, &negated, a)
    }

    fn three_way(&mut self, signed: bool, a: &[Value], b: &[Value], bits: u32, result_bits: u32) -> Words {
        let above = self.compare(Comparison::Greater { signed, or_equal: false }, a, b, bits);
        let below = self.compare(Comparison::Less { signed, or_equal: false }, a, b, bits);
        let order = self.build.binary(Op::Sub, above, below);
        self.resize(&[order], 32, result_bits, true)
    }

    /// The wrapped result's words, then whether it overflowed.
    fn checked(&mut self, op: IntegerOp, signed: bool, a: &[Value], b: &[Value], bits: u32) -> Result<Words> {
        let adds = op == IntegerOp::Add;
        let (result, overflowed) = if op == IntegerOp::Mul || !bits.is_multiple_of(32) {
            let wide = if op == IntegerOp::Mul { 2 * bits } else { bits + 1 }.next_multiple_of(32);
            let (a, b) = (self.resize(a, bits, wide, signed), self.resize(b, bits, wide, signed));
            let exact = self.integer(op, &a, &b, wide)?;
            let result = self.resize(&exact, wide, bits, signed);
            let restored = self.resize(&result, bits, wide, signed);
            (result, self.compare(Comparison::NotEqual, &exact, &restored, wide))
        } else if !signed {
            self.carry_chain(if adds { Op::AddCarry } else { Op::SubBorrow }, a, b)
        } else {
            // The result moves from `a` in the direction that `b`'s sign says, unless it wrapped. `addv` and `subv`
            // would be shorter, but qemu gets them wrong before version 9, so they could not be checked.
            let result = self.integer(op, a, b, bits)?;
            let (above, below) = if adds { (a, &result[..]) } else { (&result[..], a) };
            let backwards = self.compare(Comparison::Greater { signed, or_equal: false }, above, below, bits);
            let negative = self.is_negative(b, bits);
            (result, self.build.binary(Op::Xor, backwards, negative))
        };
        Ok(result.into_iter().chain([overflowed]).collect())
    }

    fn saturating(&mut self, op: IntegerOp, signed: bool, a: &[Value], b: &[Value], bits: u32) -> Result<Words> {
        // Only a left operand with the same sign as the limit can overflow towards it.
        let fill = if signed {
            let negative = self.is_negative(a, bits);
            self.build.immediate(Op::Sub, negative, 1)
        } else {
            self.build.int(if op == IntegerOp::Add { u32::MAX } else { 0 })
        };
        let mut limit = Words::from_elem(fill, a.len());
        limit[a.len() - 1] = self.build.immediate(Op::Xor, fill, u32::from(signed) << (top_bits(bits) - 1));
        let checked = self.checked(op, signed, a, b, bits)?;
        Ok(self.select(checked[a.len()], &limit, &checked[..a.len()]))
    }

    fn integer_power(&mut self, a: &[Value], power: Value, bits: u32) -> Result<Words> {
        let routine = match bits {
            16 => {
                let single = self.float_to_float(a, 16, 32)?;
                let raised = self.integer_power(&single, power, 32)?;
                return self.float_to_float(&raised, 32, 16);
            }
            32 => "__powisf2",
            64 => "__powidf2",
            _ => "__powitf2",
        };
        self.library_call(routine, &[a, &[power]].concat(), &Type::Float(bits))
    }
}
