//! The subset of GNU linker scripts that we lay programs out by.

mod expression;
mod parse;

pub use expression::{Context, Expression};
pub use parse::parse;

#[derive(Debug)]
pub struct Region<'a> {
    pub name: &'a str,
    pub origin: Expression<'a>,
    pub length: Expression<'a>,
}

/// `*(PATTERN ...)`.
#[derive(Debug)]
pub struct Inputs<'a> {
    pub patterns: Vec<&'a str>,
    pub keep: bool,
    pub sort: bool,
}

impl Inputs<'_> {
    pub fn takes(&self, section: &str) -> bool {
        self.patterns.iter().any(|pattern| matches(pattern.as_bytes(), section.as_bytes()))
    }
}

/// `*` and `?` are the only wildcards.
fn matches(pattern: &[u8], name: &[u8]) -> bool {
    let (mut at, mut seen, mut last_star) = (0, 0, None);
    while seen < name.len() {
        match (pattern.get(at), last_star) {
            (Some(b'*'), _) if at + 1 == pattern.len() => return true,
            (Some(b'*'), _) => (at, last_star) = (at + 1, Some((at + 1, seen))),
            (Some(&byte), _) if byte == b'?' || byte == name[seen] => (at, seen) = (at + 1, seen + 1),
            (_, Some((after, start))) => (at, seen, last_star) = (after, start + 1, Some((after, start + 1))),
            (_, None) => return false,
        }
    }
    pattern[at..].iter().all(|&byte| byte == b'*')
}

#[derive(Debug, Default)]
pub struct Section<'a> {
    pub name: &'a str,
    pub address: Option<Expression<'a>>,
    pub align: Option<Expression<'a>>,
    pub no_load: bool,
    pub region: Option<&'a str>,
    pub body: Vec<Statement<'a>>,
}

pub const DISCARD: &str = "/DISCARD/";

#[derive(Debug)]
pub enum Command<'a> {
    /// The name `.` is the current address.
    Assign {
        name: &'a str,
        value: Expression<'a>,
        provide: bool,
    },
    Assert(Expression<'a>, &'a str),
    Section(Section<'a>),
    /// Indexes [`Script::inputs`].
    Inputs(usize),
}

#[derive(Debug)]
pub struct Statement<'a> {
    pub line: usize,
    pub command: Command<'a>,
}

#[derive(Debug, Default)]
pub struct Script<'a> {
    pub name: &'a str,
    pub entry: Option<&'a str>,
    pub regions: Vec<Region<'a>>,
    pub statements: Vec<Statement<'a>>,
    pub inputs: Vec<Inputs<'a>>,
    /// The symbols that it reads, and those that it assigns to.
    pub names: Vec<&'a str>,
    pub assigned: Vec<&'a str>,
}

impl Script<'_> {
    /// The first of `inputs` that takes a section.
    pub fn home_of(&self, section: &str) -> Option<usize> {
        self.inputs.iter().position(|inputs| inputs.takes(section))
    }
}
