//! LLVM's types, and their layout on the stand-in target.

use super::{Parser, cursor::Cursor};
use crate::error::{Result, refuse};
use std::sync::Arc;

/// Far beyond what Rust produces; keeps the expansion of wide arithmetic bounded.
const MAX_INTEGER_BITS: u32 = 4096;
const MAX_NESTING: u32 = 200;

/// Pointers are read as `Int(32)`: nothing in the back end tells them apart.
#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Void,
    Int(u32),
    /// An IEEE float of 16, 32, 64 or 128 bits.
    Float(u32),
    Array(u32, Arc<Type>),
    Struct {
        fields: Arc<[Type]>,
        packed: bool,
    },
}

impl Type {
    pub const WORD: Type = Type::Int(32);

    /// The width of a scalar; 0 for anything else.
    pub fn bits(&self) -> u32 {
        match *self {
            Type::Int(bits) | Type::Float(bits) => bits,
            _ => 0,
        }
    }

    pub fn align(&self) -> u32 {
        match self {
            Type::Void | Type::Struct { packed: true, .. } => 1,
            Type::Int(bits) => bits.div_ceil(8).next_power_of_two().min(8),
            Type::Float(bits) => bits / 8,
            Type::Array(_, element) => element.align(),
            Type::Struct { fields, .. } => fields.iter().map(Type::align).max().unwrap_or(1),
        }
    }

    /// The distance between array elements. It saturates, and such a size is refused where memory is allocated.
    pub fn size(&self) -> u32 {
        let unpadded = match self {
            Type::Void => 0,
            Type::Int(bits) | Type::Float(bits) => bits.div_ceil(8),
            Type::Array(count, element) => count.saturating_mul(element.size()),
            Type::Struct { .. } => self.members().last().map_or(0, |(offset, ty)| offset.saturating_add(ty.size())),
        };
        round_up(unpadded, self.align())
    }

    /// The fields or elements of an aggregate, with their offsets.
    pub fn members(&self) -> impl Iterator<Item = (u32, &Type)> {
        let (types, count, packed): (&[Type], usize, bool) = match self {
            Type::Array(count, element) => (std::slice::from_ref(&**element), *count as usize, true),
            Type::Struct { fields, packed } => (fields, fields.len(), *packed),
            _ => (&[], 0, true),
        };
        types.iter().cycle().take(count).scan(0, move |end, ty| {
            let offset = if packed { *end } else { round_up(*end, ty.align()) };
            *end = offset.saturating_add(ty.size());
            Some((offset, ty))
        })
    }

    pub fn member(&self, index: u32) -> Result<(u32, &Type)> {
        match self.members().nth(index as usize) {
            Some(member) => Ok(member),
            None => refuse!("the IR asks for member {index} of a type that has none such"),
        }
    }
}

fn round_up(value: u32, align: u32) -> u32 {
    value.checked_next_multiple_of(align).unwrap_or(u32::MAX)
}

fn scalar(word: &str) -> Option<Type> {
    Some(match word {
        "ptr" => Type::WORD,
        "void" | "metadata" | "label" => Type::Void,
        "half" => Type::Float(16),
        "float" => Type::Float(32),
        "double" => Type::Float(64),
        "fp128" => Type::Float(128),
        _ => Type::Int(word.strip_prefix('i')?.parse().ok().filter(|&bits| bits > 0)?),
    })
}

impl Parser<'_> {
    pub(super) fn at_type(&mut self) -> bool {
        matches!(self.cursor.peek(), b'%' | b'[' | b'{' | b'<') || scalar(self.cursor.peek_word()).is_some()
    }

    pub(super) fn ty(&mut self) -> Result<Type> {
        self.nested_type(0)
    }

    fn nested_type(&mut self, depth: u32) -> Result<Type> {
        if depth > MAX_NESTING {
            refuse!("a type is nested more than {MAX_NESTING} deep");
        }
        if self.cursor.eat("%") {
            let name = self.cursor.name()?;
            let Some(definition) = self.module.named_type(name) else { refuse!("the IR does not define type %{name}") };
            let after_name = std::mem::replace(&mut self.cursor, Cursor::new(definition));
            let ty = self.nested_type(depth + 1);
            self.cursor = after_name;
            return ty;
        }
        if self.cursor.eat("[") {
            let count = self.cursor.number()?;
            self.cursor.expect("x")?;
            let element = self.nested_type(depth + 1)?;
            self.cursor.expect("]")?;
            return Ok(Type::Array(count, Arc::new(element)));
        }
        let packed = self.cursor.eat("<{");
        if packed || self.cursor.eat("{") {
            let fields = self.list(if packed { "}>" } else { "}" }, |parser| parser.nested_type(depth + 1))?;
            return Ok(Type::Struct { fields: fields.into(), packed });
        }
        if self.cursor.peek() == b'<' {
            refuse!("SIMD types are not supported; use the vector maths of dc-hal");
        }
        let start = self.cursor;
        match scalar(self.cursor.word()) {
            Some(Type::Int(bits)) if bits > MAX_INTEGER_BITS => {
                refuse!("i{bits} is wider than the limit of {MAX_INTEGER_BITS} bits")
            }
            Some(ty) => Ok(ty),
            None => Err(start.unexpected("a type")),
        }
    }

    /// Comma-separated items, through `close`.
    pub(super) fn list<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.cursor.eat(close) {
            if !items.is_empty() {
                self.cursor.expect(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }
}
