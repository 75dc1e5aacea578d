//! Reads a module's metadata: source positions, types and branch weights.

use super::Module;
use super::cursor::{Cursor, number_after, unescape};
use std::borrow::Cow;

/// Bounds every walk up a chain of scopes, in case the metadata is circular.
const MAX_DEPTH: usize = 10_000;

/// The number after `!`.
pub type NodeId = u32;

/// A `DILocation` or `DISubprogram` node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Location(pub NodeId);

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
    pub file: NodeId,
    pub line: u32,
    pub column: u32,
    /// The function whose source this is.
    pub subprogram: NodeId,
    /// The call that was replaced by that function's body, if it was inlined.
    pub inlined_at: Location,
}

/// The text of one node; empty if there is none such. A key is given with its colon.
#[derive(Clone, Copy)]
pub struct Node<'a>(&'a str);

impl<'a> Node<'a> {
    /// Such as `DISubprogram`.
    pub fn kind(self) -> &'a str {
        Cursor::new(self.0.trim_start_matches('!')).word()
    }

    /// The text after `key`. Quoted names are skipped, since they may hold anything.
    fn field(self, key: &str) -> Option<Cursor<'a>> {
        let mut in_string = false;
        let (start, _) = self.0.bytes().enumerate().find(|&(index, byte)| {
            in_string ^= byte == b'"';
            !in_string && matches!(byte, b'(' | b' ') && self.0[index + 1..].starts_with(key)
        })?;
        Some(Cursor::new(&self.0[start + 1 + key.len()..]))
    }

    pub fn word(self, key: &str) -> Option<&'a str> {
        Some(self.field(key)?.word())
    }

    /// A number, with or without a type before it.
    pub fn number<T: std::str::FromStr>(self, key: &str) -> Option<T> {
        let mut field = self.field(key)?;
        field.word().parse().ok().or_else(|| field.number().ok())
    }

    pub fn string(self, key: &str) -> Option<Cow<'a, str>> {
        self.field(key)?.quoted().ok().map(unescape)
    }

    pub fn reference(self, key: &str) -> Option<NodeId> {
        let mut field = self.field(key)?;
        field.eat("!").then(|| field.number().ok())?
    }

    /// The entries of a tuple. `null` is `None`.
    pub fn entries(self) -> impl Iterator<Item = Option<NodeId>> {
        let inside = self.0.strip_prefix("!{").and_then(|rest| rest.strip_suffix('}')).unwrap_or("");
        inside.split_terminator(", ").map(|entry| entry.strip_prefix('!')?.parse().ok())
    }
}

impl<'a> Module<'a> {
    pub fn node(&self, id: NodeId) -> Node<'a> {
        let text = self.metadata.get(id as usize).map_or("", |text| text.trim_ascii());
        Node(text.strip_prefix("distinct ").unwrap_or(text))
    }

    /// The nodes in the tuple that the field `key` refers to.
    pub fn list(&self, node: Node, key: &str) -> impl Iterator<Item = NodeId> + use<'a> {
        node.reference(key).map_or(Node(""), |tuple| self.node(tuple)).entries().flatten()
    }

    /// The node `start`, then each scope around it.
    pub fn scopes(&self, start: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(start), |&scope| self.node(scope).reference("scope:")).take(MAX_DEPTH)
    }

    pub fn position(&self, location: Location) -> Option<Position> {
        let node = self.node(location.0);
        Some(Position {
            subprogram: self.scopes(location.0).find(|&scope| self.node(scope).kind() == "DISubprogram")?,
            file: self.scopes(location.0).find_map(|scope| self.node(scope).reference("file:"))?,
            line: node.number("line:").unwrap_or(0),
            column: node.number("column:").unwrap_or(0),
            inlined_at: node.reference("inlinedAt:").map_or(Location::NONE, Location),
        })
    }

    /// The position of `location`, then of each call that it was inlined at.
    pub fn inlined_positions(&self, location: Location) -> impl Iterator<Item = Position> {
        std::iter::successors(self.position(location), |inner| self.position(inner.inlined_at)).take(MAX_DEPTH)
    }

    /// A file's directory and name.
    pub fn file(&self, file: NodeId) -> (Cow<'a, str>, Cow<'a, str>) {
        let node = self.node(file);
        (node.string("directory:").unwrap_or_default(), node.string("filename:").unwrap_or_default())
    }

    /// The crate whose source `location` is in.
    pub fn crate_name(&self, location: Location) -> Option<Cow<'a, str>> {
        let nodes = self.scopes(location.0).map(|scope| self.node(scope));
        nodes.filter(|node| node.kind() == "DINamespace").last()?.string("name:")
    }

    /// Whether LLVM optimised the function `subprogram`; assumed where nothing says.
    pub(super) fn is_optimised(&self, subprogram: Location) -> bool {
        self.node(subprogram.0).field("spFlags:").is_none_or(|flags| flags.peek_line().contains("DISPFlagOptimized"))
    }

    /// Which way a branch with these weights almost always goes.
    pub(super) fn likely_outcome(&self, weights: NodeId) -> Option<bool> {
        const OVERWHELMING: u32 = 100;
        let (first, second) = self.node(weights).0.rsplit_once(',')?;
        let (taken, not_taken) = (number_after(first, "i32 ")?, number_after(second, "i32 ")?);
        (taken.max(not_taken) / OVERWHELMING > taken.min(not_taken)).then_some(taken > not_taken)
    }
}
