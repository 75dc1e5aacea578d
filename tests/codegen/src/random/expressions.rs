//! Expressions. Each is a single term or is in brackets, and none has a side effect.
//!
//! Programs are built without overflow checks, so `+`, `-` and `*` wrap.

use super::{
    scope::Writer,
    types::{Scalar, Type, U8, U32, list},
};

impl Writer<'_> {
    /// An expression of any type, with operators nested at most `depth` deep.
    pub fn value(&mut self, kind: &Type, depth: usize) -> String {
        if let Type::Scalar(scalar) = kind {
            return self.scalar(*scalar, depth);
        }
        if !self.dice.one_in(3)
            && let Some(place) = self.read(kind)
        {
            return place;
        }
        match kind {
            Type::Array(item, length) => format!("[{}]", list((0..*length).map(|_| self.value(item, 0)))),
            Type::Record(name, fields) => format!("{name}({})", list(fields.iter().map(|field| self.value(field, 0)))),
            Type::Enum(name, variants) => {
                let condition = self.scalar(Scalar::Bool, 1);
                let [first, second] = [(); 2].map(|()| {
                    let index = self.dice.below(variants.len());
                    let fields = list(variants[index].iter().map(|&field| self.scalar(field, 0)));
                    format!("{name}::V{index}({fields})")
                });
                format!("(if {condition} {{ {first} }} else {{ {second} }})")
            }
            Type::Scalar(_) => unreachable!("handled above"),
        }
    }

    pub fn scalar(&mut self, kind: Scalar, depth: usize) -> String {
        let Some(depth) = depth.checked_sub(1) else {
            return self.read(&Type::Scalar(kind)).unwrap_or_else(|| self.plain(kind));
        };
        match (kind, self.dice.below(12)) {
            (Scalar::Bool, _) => self.condition(depth),
            (_, 0 | 1) => {
                let from = match self.dice.one_in(3) {
                    true => Scalar::random(self.dice),
                    false => self.dice.pick(&self.palette.scalars),
                };
                cast(&self.scalar(from, depth), from, kind)
            }
            (_, 2) => {
                let (condition, a, b) = (self.condition(0), self.scalar(kind, depth), self.operand(kind, 0));
                format!("(if {condition} {{ {a} }} else {{ {b} }})")
            }
            (Scalar::Integer { bits, signed }, _) => self.integer(bits, signed, depth),
            (Scalar::Float { bits }, _) => self.float(bits, depth),
        }
    }

    /// A scalar variable, cast to `kind`. Every function has at least one.
    pub fn plain(&mut self, kind: Scalar) -> String {
        let index = self.find(|variable| matches!(variable.kind, Type::Scalar(_))).expect("a scalar parameter");
        let variable = &self.variables[index];
        let Type::Scalar(from) = variable.kind else { unreachable!("a scalar was asked for") };
        cast(&variable.name, from, kind)
    }

    /// A second operand, which may be constant.
    fn operand(&mut self, kind: Scalar, depth: usize) -> String {
        match self.dice.below(4) {
            0 => kind.literal(self.dice),
            1 => self.scalar(kind, 0),
            _ => self.scalar(kind, depth),
        }
    }

    /// Two operands, which are seldom the same, as that would fold.
    fn operands(&mut self, kind: Scalar, depth: usize) -> (String, String) {
        let (a, b) = (self.scalar(kind, depth), self.operand(kind, depth));
        let b = if a == b { self.plain(kind) } else { b };
        (a, b)
    }

    fn condition(&mut self, depth: usize) -> String {
        let kind = self.dice.pick(&self.palette.scalars);
        if depth > 0 && self.dice.one_in(3) {
            let (a, b) = (self.condition(depth - 1), self.condition(depth - 1));
            return format!("({a} {} {b})", self.dice.word("&& || & | ^ &&! =="));
        }
        let (a, b) = self.operands(kind, depth);
        match (kind, self.dice.below(8)) {
            (Scalar::Integer { .. }, 0) => format!("({a} & {b} == 0{kind})"),
            (Scalar::Integer { .. }, 1) => format!("{kind}::overflowing_{}({a}, {b}).1", self.dice.word("add sub mul")),
            (Scalar::Float { .. }, 0) => format!("{kind}::{}({a} - {b})", self.dice.word("is_nan is_finite is_normal")),
            (Scalar::Float { .. }, 1 | 2) => format!("(!({a} {} {b}))", self.dice.word("< <= > >=")),
            _ => format!("({a} {} {b})", self.dice.word("< <= > >= < <= > >= == !=")),
        }
    }

    fn integer(&mut self, bits: u32, signed: bool, depth: usize) -> String {
        let kind = Scalar::Integer { bits, signed };
        match self.dice.below(20) {
            0..=2 => {
                let a = self.scalar(kind, depth);
                let amount = match self.dice.one_in(2) {
                    true => format!("{}u32", self.dice.between(1, bits as usize - 1)),
                    false => format!("({} & {}u32)", self.scalar(U32, 0), bits - 1),
                };
                format!("({a} {} {amount})", self.dice.word("<< >> >>"))
            }
            3 => {
                let (a, amount) = (self.scalar(kind, depth), self.operand(U8, 0));
                let method = self.dice.word("rotate_left rotate_right wrapping_shl wrapping_shr unbounded_shr");
                format!("{kind}::{method}({a}, {amount} as u32)")
            }
            4 => {
                let methods = "count_ones leading_zeros trailing_zeros swap_bytes reverse_bits wrapping_neg";
                let signed_methods = "wrapping_abs saturating_abs saturating_neg signum unsigned_abs";
                let methods = if signed && self.dice.one_in(2) { signed_methods } else { methods };
                format!("({kind}::{}({}) as {kind})", self.dice.word(methods), self.scalar(kind, depth))
            }
            choice => {
                let (a, b) = self.operands(kind, depth);
                self.two_integers(choice, bits, signed, &a, &b)
            }
        }
    }

    fn two_integers(&mut self, choice: usize, bits: u32, signed: bool, a: &str, b: &str) -> String {
        let kind = Scalar::Integer { bits, signed };
        match choice {
            5 => {
                let method = self.dice.word("wrapping_div wrapping_rem wrapping_div_euclid wrapping_rem_euclid");
                let divisor = match self.dice.one_in(2) {
                    true => format!("{b} | 1{kind}"),
                    false => format!("{b} >> {}u32 | 2{kind}", self.dice.below(bits as usize)),
                };
                format!("{kind}::{method}({a}, {divisor})")
            }
            6 | 7 => {
                let (method, fallback) = (self.dice.word("add sub mul div div rem"), self.operand(kind, 0));
                format!("(match {kind}::checked_{method}({a}, {b}) {{ Some(x) => x, None => {fallback} }})")
            }
            8 | 9 => format!("{kind}::saturating_{}({a}, {b})", self.dice.word("add add sub sub mul")),
            10 => format!("({kind}::{}({a}, {b}) as {kind})", self.dice.word("min max min max abs_diff midpoint")),
            11 if bits < 128 => {
                let wide = Scalar::Integer { bits: bits * 2, signed };
                format!("((({a} as {wide}) * ({b} as {wide}) >> {}u32) as {kind})", self.dice.pick(&[bits, bits / 2]))
            }
            12 if self.dice.one_in(2) => format!("({kind}::cmp(&{{ {a} }}, &{{ {b} }}) as {kind})"),
            _ => format!("({a} {} {b})", self.dice.word("+ + + - - - * * & &! | ^ ^")),
        }
    }

    /// Nothing here shows the sign or payload of a NaN, or which of two zeros `min` chose.
    fn float(&mut self, bits: u32, depth: usize) -> String {
        let kind = Scalar::Float { bits };
        let choice = self.dice.below(24);
        if choice == 0 {
            let source = self.scalar(Scalar::Integer { bits, signed: false }, depth);
            // Fixes the top of the exponent, which rules out NaNs and denormals.
            let (high, middle) = (0b111u64 << (bits - 4), 1u64 << (bits - 2));
            return format!("{kind}::from_bits({source} & !{high:#x}u{bits} | {middle:#x}u{bits})");
        }
        let (a, b) = self.operands(kind, depth);
        match choice {
            1 => format!("(-{a} * 3.0{kind} - {b})"),
            2 | 3 => format!("({kind}::abs({a}) - {b})"),
            4 => format!("{kind}::copysign({a}, {kind}::max({b}, -1.0{kind}) + 0.0{kind})"),
            5 | 6 => format!("({kind}::{}({a}, {b}) + 0.0{kind})", self.dice.word("min max")),
            7 => format!("tame_{kind}({a} % {b})"),
            8..=15 => format!("tame_{kind}({a} {} {b})", self.dice.word("* * /")),
            _ => format!("({a} {} {b})", self.dice.word("+ -")),
        }
    }
}

fn cast(value: &str, from: Scalar, to: Scalar) -> String {
    match (from, to) {
        _ if from == to => value.into(),
        (Scalar::Float { .. }, Scalar::Bool) => format!("({value} > 0.5{from})"),
        (_, Scalar::Bool) => format!("({value} & 2{from} != 0{from})"),
        (Scalar::Bool, Scalar::Float { .. }) => format!("({value} as u8 as {to})"),
        (Scalar::Float { bits: 64 }, Scalar::Float { .. }) => format!("tame_f32({value} as f32)"),
        _ => format!("({value} as {to})"),
    }
}
