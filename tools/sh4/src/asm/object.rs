//! What the assembler produces.

use std::fmt;

/// Assembled code and data, ready to link.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Object {
    /// The sections in the order of their first use.
    pub sections: Vec<Section>,
    /// Every symbol that the text defines, local labels included. A name that a relocation uses and
    /// this list lacks belongs to another object.
    pub symbols: Vec<Symbol>,
}

impl Object {
    /// The symbol called `name`, if this object defines it.
    pub fn symbol(&self, name: &str) -> Option<&Symbol> {
        self.symbols.iter().find(|symbol| symbol.name == name)
    }
}

/// Bytes that the linker places as a unit.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Section {
    /// Its name, such as `.text`.
    pub name: String,
    /// The power of two that its address must be a multiple of.
    pub alignment: u32,
    /// Whether it holds code.
    pub executable: bool,
    /// Its contents, with zeros where a relocation applies.
    pub bytes: Vec<u8>,
    /// The places that wait for an address.
    pub relocations: Vec<Relocation>,
}

/// A place that refers to the address `symbol + addend`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Relocation {
    /// Where it is in the section.
    pub offset: u32,
    /// How the address is stored.
    pub kind: RelocationKind,
    /// A symbol of this object if it has one by that name, otherwise of another.
    pub symbol: String,
    /// Bytes to add to the symbol's address.
    pub addend: i32,
}

/// How a relocation stores its address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RelocationKind {
    /// As a little-endian word.
    Absolute32,
    /// As the displacement of a `bra` or `bsr`.
    Branch12,
}

/// A name for a place or a number.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Symbol {
    /// Its name, without quotes. Those that the assembler makes up start with `.L`.
    pub name: String,
    /// An index into [`Object::sections`], or `None` for a plain number.
    pub section: Option<usize>,
    /// Its offset in the section, or the number.
    pub offset: u32,
    /// What `.size` gave it, or zero.
    pub size: u32,
    /// Who can see it.
    pub binding: Binding,
}

/// A symbol's visibility.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Binding {
    /// Only its own object sees it.
    #[default]
    Local,
    /// Every object sees it.
    Global,
    /// Every object sees it, unless one has a global of the same name.
    Weak,
}

/// Why a text could not be assembled.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// The line, counted from 1.
    pub line: usize,
    /// The statement on it.
    pub text: String,
    /// What is wrong.
    pub message: String,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: `{:.120}`: {}", self.line, self.text, self.message)
    }
}

impl std::error::Error for Error {}
