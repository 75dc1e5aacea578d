//! The names that a source declares, and the references to them.

use dc_catalog::text::suggest;
use dc_formats::adventure::MAX_RECORDS;

use crate::Result;
use crate::scene::fields::Fields;
use crate::scene::import::Import;
use crate::scene::values::FromNode;
use crate::scene::yaml::{Body, Node, brief};

const LONGEST_NAME: usize = 64;

/// The entries of one section, whose keys are their names.
pub struct Names<'a> {
    what: &'static str,
    pub nodes: Vec<Node<'a>>,
    /// The index that the first has in the table.
    first: usize,
}

impl<'a> Names<'a> {
    pub fn take(fields: &mut Fields<'a>, key: &'static str, what: &'static str, first: usize) -> Result<Self> {
        let nodes = entries(fields, key)?;
        for (index, &node) in (first..).zip(nodes) {
            let problem = match node.key {
                _ if index >= MAX_RECORDS => format!("this {what} is over the limit of {MAX_RECORDS}"),
                name if !is_name(name) => {
                    format!("`{}` is no name; use 1 to {LONGEST_NAME} letters, figures, `_` and `-`", brief(name))
                }
                _ => continue,
            };
            return Err(fields.import.error(node, problem));
        }
        Ok(Self { what, nodes: nodes.to_vec(), first })
    }

    /// The index after the last.
    pub fn end(&self) -> usize {
        self.first + self.nodes.len()
    }

    pub fn index(&self, name: &str) -> Option<u32> {
        self.nodes.iter().position(|node| node.key == name).map(|index| (self.first + index) as u32)
    }

    /// Looks up a name that was written at a node.
    pub fn find(&self, import: &Import, node: Node, name: &str) -> Result<u32> {
        self.index(name).ok_or_else(|| unknown(import, node, self.what, name, self.nodes.iter().map(|node| node.key)))
    }

    /// Looks up the value of a key, if there is one.
    pub fn get(&self, fields: &mut Fields<'a>, key: &'static str) -> Result<Option<u32>> {
        let (import, node) = (fields.import, fields.take(key));
        node.map(|node| self.find(import, node, <&str>::from_node(import, node)?)).transpose()
    }
}

pub fn is_name(name: &str) -> bool {
    let is_allowed = |letter: char| letter.is_alphanumeric() || "_-".contains(letter);
    (1..=LONGEST_NAME).contains(&name.chars().count()) && name.chars().all(is_allowed)
}

/// Those of a map whose keys are the author's own.
pub fn entries<'a>(fields: &mut Fields<'a>, key: &'static str) -> Result<&'a [Node<'a>]> {
    match fields.take(key) {
        Some(node) if !matches!(node.body, Body::Map(_) | Body::Null) => {
            Err(fields.import.wrong(node, "names with values, indented below it as `name: …`"))
        }
        node => Ok(node.map_or(&[], |node| node.entries())),
    }
}

pub fn unknown<'n>(
    import: &Import,
    node: Node,
    what: &str,
    name: &str,
    choices: impl Iterator<Item = &'n str>,
) -> crate::Error {
    let (name, mut choices) = (brief(name), choices.peekable());
    let hint = if choices.peek().is_some() { brief(&suggest(&name, choices)) } else { "none is declared".into() };
    import.error(node, format!("there is no {what} `{name}`; {hint}"))
}
