//! Parses operands, constants and the definitions of statics.

use super::cursor::{number_after, string_after, unescape, unescape_bytes};
use super::{Attributes, Cast, Extension, Operand, Operation, Parser, Placement, Static, Type, Value};
use crate::error::{Result, refuse};
use smallvec::{SmallVec, smallvec};

const EXPRESSIONS: [&str; 10] =
    ["getelementptr", "ptrtoint", "ptrtoaddr", "inttoptr", "bitcast", "trunc", "add", "sub", "mul", "xor"];
const LITERALS: [&str; 7] = ["true", "false", "null", "undef", "poison", "zeroinitializer", "c"];

impl Parser<'_> {
    /// Parses a line that defines a static.
    pub fn parse_static(mut self) -> Result<Static> {
        let constant = loop {
            match self.cursor.word() {
                "constant" => break true,
                "global" => break false,
                "thread_local" => refuse!("thread-local statics are not supported: there is one thread"),
                "" => return Err(self.cursor.unexpected("`global` or `constant`")),
                _ => {}
            }
        };
        let contents = self.operand()?;
        let line = self.cursor.line();
        let description = number_after(line, "!dbg !");
        Ok(Static { placement: placement(line, contents.ty.align())?, description, contents, constant })
    }

    /// Parses a line that defines an alias, giving what it stands for.
    pub fn parse_alias(mut self) -> Result<Value> {
        self.cursor.through("alias ")?;
        self.ty()?;
        self.skip_parameter_types()?;
        self.cursor.expect(",")?;
        Ok(self.operand()?.value)
    }

    pub(super) fn skip_parameter_types(&mut self) -> Result<()> {
        self.cursor.peek();
        self.cursor.skip_parentheses()
    }

    pub(super) fn operand(&mut self) -> Result<Operand> {
        let ty = self.ty()?;
        Ok(Operand { value: self.value(&ty)?, ty })
    }

    pub(super) fn value(&mut self, ty: &Type) -> Result<Value> {
        if self.cursor.eat("%") {
            return Ok(Value::Local(self.locals.index(self.cursor.name()?)));
        }
        if self.cursor.eat("@") {
            let name = unescape(self.cursor.name()?);
            let Some(symbol) = self.scope.find(&name) else { refuse!("the IR does not declare @{name}") };
            return Ok(Value::Address(symbol, 0));
        }
        for (open, close) in [("[", "]"), ("{", "}"), ("<{", "}>")] {
            if self.cursor.eat(open) {
                return Ok(Value::Aggregate(self.list(close, Self::operand)?));
            }
        }
        let start = self.cursor;
        let word = self.cursor.word();
        let bits = match (word, ty) {
            ("undef" | "poison" | "zeroinitializer", _) => return Ok(Value::Zero),
            ("c", _) => return Ok(Value::Bytes(unescape_bytes(self.cursor.quoted()?))),
            ("true", _) => Some(smallvec![1]),
            ("false" | "null", _) => Some(smallvec![0]),
            _ if EXPRESSIONS.contains(&word) => return self.expression(word),
            (_, Type::Int(bits)) => integer(word, *bits),
            (_, Type::Float(bits)) => float(word, *bits),
            _ => None,
        };
        bits.map(Value::Bits).ok_or_else(|| start.unexpected("a value"))
    }

    fn expression(&mut self, opcode: &str) -> Result<Value> {
        while !self.cursor.word().is_empty() {
            self.cursor.skip_parentheses()?;
        }
        self.cursor.expect("(")?;
        let operation = match super::function::integer_op(opcode) {
            Some(op) => Operation::Integer(op, self.operand()?, self.next_operand()?),
            None => self.operation(opcode)?,
        };
        self.cursor.expect(")")?;
        Ok(match operation {
            Operation::Offset(base, offset, indices) if indices.is_empty() => match base.value {
                Value::Address(symbol, start) => Value::Address(symbol, start.wrapping_add(offset)),
                Value::Bits(bits) => Value::Bits(smallvec![bits[0].wrapping_add_signed(offset)]),
                _ => Value::Expression(Box::new(Operation::Offset(base, offset, indices))),
            },
            Operation::Cast(Cast::Resize { .. } | Cast::Reinterpret, operand, ty) if operand.ty == ty => operand.value,
            operation => Value::Expression(Box::new(operation)),
        })
    }

    pub(super) fn next_operand(&mut self) -> Result<Operand> {
        self.cursor.expect(",")?;
        self.operand()
    }

    /// Reads attributes, flags and linkage up to the next type or value.
    pub(super) fn attributes(&mut self) -> Result<Attributes> {
        let mut attributes = Attributes::default();
        loop {
            if self.cursor.peek() == b'"' {
                self.cursor.quoted()?;
                self.cursor.eat("=");
                continue;
            }
            let word = self.cursor.peek_word();
            let is_value = LITERALS.contains(&word) || EXPRESSIONS.contains(&word);
            if !word.starts_with(|c: char| c.is_ascii_alphabetic()) || is_value || self.at_type() {
                return Ok(attributes);
            }
            match self.cursor.word() {
                "zeroext" => attributes.extension = Extension::Zero,
                "signext" => attributes.extension = Extension::Sign,
                "fastcc" => attributes.fast = true,
                "align" => attributes.align = self.cursor.number()?,
                "byval" | "inalloca" => refuse!("`{word}` arguments are not supported"),
                _ => self.cursor.skip_parentheses()?,
            }
        }
    }
}

/// Reads `section` and `align` from the end of a definition's first line.
pub(super) fn placement(line: &str, default_align: u32) -> Result<Placement> {
    let section = string_after(line, " section ").map(Into::into);
    Ok(Placement { section, align: alignment(line, default_align)? })
}

pub(super) fn alignment(line: &str, default: u32) -> Result<u32> {
    let align = number_after(line, " align ").unwrap_or(default);
    if !align.is_power_of_two() {
        refuse!("the IR asks for an alignment of {align}");
    }
    Ok(align)
}

fn integer(text: &str, bits: u32) -> Option<SmallVec<[u32; 4]>> {
    let digits = text.strip_prefix('-').unwrap_or(text);
    let mut words: SmallVec<[u32; 4]> = smallvec![0; bits.div_ceil(32) as usize];
    for digit in digits.chars() {
        let mut carry = u64::from(digit.to_digit(10)?);
        for word in &mut words {
            carry += u64::from(*word) * 10;
            *word = carry as u32;
            carry >>= 32;
        }
    }
    if digits.len() < text.len() {
        let mut carry = true;
        for word in &mut words {
            (*word, carry) = (!*word).overflowing_add(carry.into());
        }
    }
    (!digits.is_empty()).then_some(words)
}

fn float(text: &str, bits: u32) -> Option<SmallVec<[u32; 4]>> {
    let hex = |prefix: &str| u128::from_str_radix(text.strip_prefix(prefix)?, 16).ok();
    let double = || hex("0x").map(|bits| bits as u64).or_else(|| Some(text.parse::<f64>().ok()?.to_bits()));
    let value = match bits {
        16 => hex("0xH")?,
        32 => narrow(double()?).into(),
        64 => double()?.into(),
        // The low half is written first.
        _ => hex("0xL")?.rotate_left(64),
    };
    Some((0..bits.div_ceil(32)).map(|index| (value >> (32 * index)) as u32).collect())
}

/// The IR writes an `f32` as the `f64` of equal value. A cast would not keep a NaN's payload.
fn narrow(double: u64) -> u32 {
    let value = f64::from_bits(double);
    if value.is_nan() {
        (double >> 32) as u32 & 0x8000_0000 | 0x7F80_0000 | (double >> 29) as u32 & 0x007F_FFFF
    } else {
        (value as f32).to_bits()
    }
}
