//! The types of a random program.

use std::fmt;

use super::dice::Dice;

#[derive(Clone, Copy, PartialEq)]
pub enum Scalar {
    Bool,
    Integer { bits: u32, signed: bool },
    Float { bits: u32 },
}

pub const U8: Scalar = Scalar::Integer { bits: 8, signed: false };
pub const U32: Scalar = Scalar::Integer { bits: 32, signed: false };

impl Scalar {
    pub fn random(dice: &mut Dice) -> Self {
        match dice.below(16) {
            0 => Self::Bool,
            1..=3 => Self::Float { bits: 32 },
            4..=5 => Self::Float { bits: 64 },
            _ => Self::random_integer(dice),
        }
    }

    pub fn random_integer(dice: &mut Dice) -> Self {
        Self::Integer { bits: dice.pick(&[8, 8, 16, 16, 32, 32, 32, 64, 64, 128]), signed: dice.one_in(2) }
    }

    /// A constant, often at the edge of an immediate field or of the type.
    pub fn literal(self, dice: &mut Dice) -> String {
        match self {
            Self::Bool => dice.one_in(2).to_string(),
            Self::Float { .. } => {
                let digits = dice.word("0.0 1.0 -1.0 0.5 2.0 -3.0 0.1 -7.625 255.0 1e-3 65536.5 2147483648.0 -1e19");
                format!("({digits}{self})")
            }
            Self::Integer { bits, signed } => {
                let near = dice.below(3) as i128 - 1;
                let wide = match dice.below(6) {
                    0 => dice.below(20) as i128 - 4,
                    1 => dice.pick(&[127, -128, 255, 0x7FFF, -0x8000, 0xFFFF]) + near,
                    2 => (1i128 << dice.below(bits as usize)).wrapping_add(near),
                    3 => -1 << dice.below(bits as usize),
                    4 => dice.below(2000) as i128 - 500,
                    _ => i128::from(dice.bits()) << 64 | i128::from(dice.bits()),
                };
                let unused = 128 - bits;
                match signed {
                    true => format!("({}{self})", wide << unused >> unused),
                    false => format!("{}{self}", (wide as u128) << unused >> unused),
                }
            }
        }
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Bool => f.write_str("bool"),
            Self::Integer { bits, signed } => write!(f, "{}{bits}", if signed { 'i' } else { 'u' }),
            Self::Float { bits } => write!(f, "f{bits}"),
        }
    }
}

#[derive(Clone, PartialEq)]
pub enum Type {
    Scalar(Scalar),
    Array(Box<Type>, usize),
    /// A tuple if it has no name, and otherwise a tuple struct.
    Record(String, Vec<Type>),
    /// Its variants are `V0`, `V1` and so on.
    Enum(String, Vec<Vec<Scalar>>),
}

impl Type {
    /// How many scalars a value holds at most.
    pub fn weight(&self) -> usize {
        match self {
            Self::Scalar(_) => 1,
            Self::Array(item, length) => item.weight() * length,
            Self::Record(_, fields) => fields.iter().map(Self::weight).sum(),
            Self::Enum(_, variants) => variants.iter().map(Vec::len).sum(),
        }
    }

    /// Whether indexing and field access can reach a `wanted`.
    pub fn holds(&self, wanted: &Self) -> bool {
        self == wanted
            || match self {
                Self::Array(item, _) => item.holds(wanted),
                Self::Record(_, fields) => fields.iter().any(|field| field.holds(wanted)),
                Self::Scalar(_) | Self::Enum(..) => false,
            }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Scalar(scalar) => scalar.fmt(f),
            Self::Array(item, length) => write!(f, "[{item}; {length}]"),
            Self::Record(name, fields) if name.is_empty() => write!(f, "({})", list(fields)),
            Self::Record(name, _) | Self::Enum(name, _) => f.write_str(name),
        }
    }
}

pub fn list(items: impl IntoIterator<Item: ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// The types that one program uses. They are few, so that its values meet each other.
pub struct Palette {
    pub scalars: Vec<Scalar>,
    pub aggregates: Vec<Type>,
    pub declarations: String,
}

impl Palette {
    pub fn new(dice: &mut Dice) -> Self {
        let mut scalars = vec![Scalar::random_integer(dice)];
        scalars.extend((0..dice.between(1, 4)).map(|_| Scalar::random(dice)));
        let mut palette = Self { scalars, aggregates: Vec::new(), declarations: String::new() };
        for index in 0..dice.below(4) {
            let aggregate = palette.declare(dice, format!("T{index}"));
            palette.aggregates.push(aggregate);
        }
        palette
    }

    pub fn any(&self, dice: &mut Dice) -> Type {
        if !self.aggregates.is_empty() && dice.one_in(6) {
            dice.pick(&self.aggregates)
        } else {
            Type::Scalar(dice.pick(&self.scalars))
        }
    }

    fn declare(&mut self, dice: &mut Dice, name: String) -> Type {
        // A packed struct may not hold an aligned one, so the aligned are never parts.
        let part = |dice: &mut Dice| match self.any(dice) {
            small if small.weight() <= 3 && !small.to_string().starts_with("Aligned") => small,
            _ => Type::Scalar(Scalar::random(dice)),
        };
        let derive = "    #[derive(Clone, Copy)]";
        match dice.below(7) {
            0 | 1 => {
                let item = part(dice);
                let length = dice.between(2, 7 / item.weight().max(1));
                Type::Array(item.into(), length)
            }
            2 => Type::Record(String::new(), (0..dice.between(2, 3)).map(|_| part(dice)).collect()),
            3 | 4 => {
                let variants: Vec<Vec<Scalar>> = (0..dice.between(2, 4))
                    .map(|_| (0..dice.below(3)).map(|_| dice.pick(&self.scalars)).collect())
                    .collect();
                let body =
                    list(variants.iter().enumerate().map(|(index, fields)| format!("V{index}({})", list(fields))));
                self.declarations += &format!("{derive} enum {name} {{ {body} }}\n");
                Type::Enum(name, variants)
            }
            _ => {
                let mut fields: Vec<Type> = (0..dice.between(2, 3)).map(|_| part(dice)).collect();
                let layout = dice.word("Rust C C,packed C,packed C,packed(2) packed(4) align(32)");
                if layout.contains("packed") {
                    fields.insert(dice.below(2), Type::Scalar(U8));
                }
                let name = if layout.starts_with("align") { format!("Aligned{name}") } else { name };
                self.declarations += &format!("{derive} #[repr({layout})] struct {name}({});\n", list(&fields));
                Type::Record(name, fields)
            }
        }
    }
}
