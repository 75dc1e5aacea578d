//! Looks up source positions and branch weights in a module's metadata.

use super::Module;
use super::cursor::{Cursor, number_after, unescape};
use std::borrow::Cow;

/// Bounds every walk up a chain of scopes, in case the metadata is circular.
const MAX_DEPTH: usize = 10_000;

/// The number of a `DILocation` or `DISubprogram` node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Location(pub(super) u32);

impl Location {
    pub const NONE: Self = Self(u32::MAX);
}

impl Default for Location {
    fn default() -> Self {
        Self::NONE
    }
}

/// A point in the source.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position {
    /// The number of a `DIFile` node.
    pub file: u32,
    pub line: u32,
    pub column: u32,
    /// The function whose source this is.
    pub subprogram: Location,
    /// The call that was replaced by that function's body, if it was inlined.
    pub inlined_at: Location,
}

/// The text of the field `key`, onwards. Quoted names are skipped, since they may hold anything.
fn field<'a>(node: &'a str, key: &str) -> Option<Cursor<'a>> {
    let mut in_string = false;
    let start = node.bytes().enumerate().find(|&(index, byte)| {
        in_string ^= byte == b'"';
        !in_string && matches!(byte, b'(' | b' ') && node[index + 1..].starts_with(key)
    })?;
    Some(Cursor::new(&node[start.0 + 1 + key.len()..]))
}

fn number(node: &str, key: &str) -> Option<u32> {
    field(node, key)?.number().ok()
}

fn string<'a>(node: &'a str, key: &str) -> Option<Cow<'a, str>> {
    field(node, key)?.quoted().ok().map(unescape)
}

impl<'a> Module<'a> {
    fn node(&self, number: u32) -> &'a str {
        let text = self.metadata.get(number as usize).map_or("", |text| text.trim_ascii_start());
        text.strip_prefix("distinct ").unwrap_or(text)
    }

    /// The node `start`, then each scope around it.
    fn scopes(&self, start: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(start), |&scope| number(self.node(scope), "scope: !")).take(MAX_DEPTH)
    }

    pub fn position(&self, location: Location) -> Option<Position> {
        let node = self.node(location.0);
        let subprogram = self.scopes(location.0).find(|&scope| self.node(scope).starts_with("!DISubprogram"))?;
        Some(Position {
            file: self.scopes(location.0).find_map(|scope| number(self.node(scope), "file: !"))?,
            line: number(node, "line: ").unwrap_or(0),
            column: number(node, "column: ").unwrap_or(0),
            subprogram: Location(subprogram),
            inlined_at: number(node, "inlinedAt: !").map_or(Location::NONE, Location),
        })
    }

    /// The position of `location`, then of each call that it was inlined at.
    pub fn inlined_positions(&self, location: Location) -> impl Iterator<Item = Position> {
        std::iter::successors(self.position(location), |inner| self.position(inner.inlined_at)).take(MAX_DEPTH)
    }

    /// A file's directory and name.
    pub fn file(&self, file: u32) -> (Cow<'a, str>, Cow<'a, str>) {
        let node = self.node(file);
        (string(node, "directory: ").unwrap_or_default(), string(node, "filename: ").unwrap_or_default())
    }

    /// A function's plain name and its symbol.
    pub fn subprogram_names(&self, subprogram: Location) -> (Option<Cow<'a, str>>, Option<Cow<'a, str>>) {
        let node = self.node(subprogram.0);
        (string(node, "name: "), string(node, "linkageName: "))
    }

    /// The crate whose source `location` is in.
    pub fn crate_name(&self, location: Location) -> Option<Cow<'a, str>> {
        let outermost = self.scopes(location.0).filter(|&scope| self.node(scope).starts_with("!DINamespace")).last()?;
        string(self.node(outermost), "name: ")
    }

    /// Which way a branch with these weights almost always goes.
    pub(super) fn likely_outcome(&self, weights: u32) -> Option<bool> {
        const OVERWHELMING: u32 = 100;
        let (first, second) = self.node(weights).rsplit_once(',')?;
        let (taken, not_taken) = (number_after(first, "i32 ")?, number_after(second, "i32 ")?);
        (taken.max(not_taken) / OVERWHELMING > taken.min(not_taken)).then_some(taken > not_taken)
    }
}
