//! Reads one map's keys into a record, and accounts for those that are left.
//!
//! Where a method takes `keys`, that is one key or several spellings of it with `|` between. The last to be written
//! wins, so that an instance overrides its prefab in any spelling.

use std::fmt::Display;
use std::ops::RangeInclusive;

use dc_catalog::text::suggest;

use super::import::{Import, Wanted};
use super::values::{Extent, FromNode, whole};
use super::yaml::{Body, Node, brief, is_same};
use crate::Result;

pub struct Fields<'a> {
    pub import: &'a Import<'a>,
    pub node: Node<'a>,
    unread: Vec<Node<'a>>,
    known: Vec<&'static str>,
}

impl<'a> Fields<'a> {
    /// Has `read` take what it knows from a map, and warns of the rest.
    pub fn read<T>(import: &'a Import<'a>, node: Node<'a>, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if !matches!(node.body, Body::Map(_) | Body::Null) {
            return Err(import.wrong(node, "keys with values, indented below it or in braces"));
        }
        let mut fields = Self { import, node, unread: node.entries().to_vec(), known: Vec::new() };
        let result = read(&mut fields)?;
        for &entry in &fields.unread {
            let key = || brief(entry.key);
            let hint = || suggest(&key(), fields.known.iter().copied());
            import.warn(entry, || format!("`{}` is unknown here, and is ignored; {}", key(), hint()));
        }
        Ok(result)
    }

    fn remove(&mut self, keys: &str) -> Option<Node<'a>> {
        self.unread.extract_if(.., |entry| keys.split('|').any(|key| entry.is(key))).last()
    }

    pub fn take(&mut self, keys: &'static str) -> Option<Node<'a>> {
        self.known.extend(keys.split('|').next());
        self.remove(keys)
    }

    /// Passes over the editor's own state.
    pub fn ignore(&mut self, keys: &str) {
        self.remove(keys);
    }

    pub fn ignore_all(&mut self) {
        self.unread.clear();
    }

    /// Passes over features that the console lacks, and notes those that are in use.
    pub fn drop(&mut self, keys: &str) {
        keys.split('|').for_each(|key| self.drop_unless(key, 0.0));
    }

    /// The same for one number, which does nothing while it is `neutral`.
    pub fn drop_unless(&mut self, key: &str, neutral: f32) {
        let number = |node: &Node| node.scalar().and_then(|text| text.parse::<f32>().ok());
        let is_used = |node: &Node| number(node).map_or(!node.is_blank(), |number| number != neutral);
        if let Some(node) = self.remove(key).filter(is_used) {
            self.import.drop(node, key);
        }
    }

    pub fn section(&mut self, keys: &'static str, read: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.take(keys).map_or(Ok(()), |node| Self::read(self.import, node, read))
    }

    pub fn get<T: FromNode<'a>>(&mut self, keys: &'static str) -> Result<Option<T>> {
        self.take(keys).map(|node| T::from_node(self.import, node)).transpose()
    }

    pub fn set<T: FromNode<'a>>(&mut self, keys: &'static str, field: &mut T) -> Result<()> {
        self.checked(keys, field, |_| true, String::new)
    }

    fn checked<T: FromNode<'a>>(
        &mut self,
        keys: &'static str,
        field: &mut T,
        is_valid: impl FnOnce(&T) -> bool,
        expected: impl FnOnce() -> String,
    ) -> Result<()> {
        let Some(node) = self.take(keys) else { return Ok(()) };
        *field = T::from_node(self.import, node)?;
        if is_valid(field) { Ok(()) } else { Err(self.import.wrong(node, expected())) }
    }

    pub fn within<T>(&mut self, keys: &'static str, field: &mut T, range: RangeInclusive<T>) -> Result<()>
    where
        T: FromNode<'a> + PartialOrd + Display,
    {
        self.checked(
            keys,
            field,
            |value| range.contains(value),
            || format!("from {} to {}", range.start(), range.end()),
        )
    }

    pub fn positive(&mut self, keys: &'static str, field: &mut f32) -> Result<()> {
        self.checked(keys, field, |&value| value > 0.0, || "more than 0".into())
    }

    pub fn amount(&mut self, keys: &'static str, field: &mut f32) -> Result<()> {
        self.checked(keys, field, |&value| value >= 0.0, || "0 or more".into())
    }

    pub fn size<const N: usize>(&mut self, keys: &'static str, field: &mut [f32; N]) -> Result<()> {
        let mut size = Extent(*field);
        self.checked(keys, &mut size, |size| size.0.iter().all(|&side| side >= 0.0), || "0 or more each way".into())?;
        *field = size.0;
        Ok(())
    }

    /// Reads degrees into radians.
    pub fn angle(&mut self, keys: &'static str, field: &mut f32, range: RangeInclusive<f32>) -> Result<()> {
        let mut degrees = f32::NAN;
        self.within(keys, &mut degrees, range)?;
        if !degrees.is_nan() {
            *field = degrees.to_radians();
        }
        Ok(())
    }

    pub fn choice<T: Copy>(&mut self, keys: &'static str, field: &mut T, choices: &Choices<T>) -> Result<()> {
        if let Some(node) = self.take(keys) {
            *field = choose(self.import, node, choices)?;
        }
        Ok(())
    }

    pub fn link(&mut self, keys: &'static str, wanted: Wanted) -> Result<Option<&'a str>> {
        self.take(keys).map_or(Ok(None), |node| self.import.link(node, wanted))
    }

    /// The file without which a component is dropped.
    pub fn main_link(&mut self, keys: &'static str, wanted: Wanted) -> Result<Option<&'a str>> {
        let name = self.link(keys, wanted)?;
        if name.is_none() {
            self.import.drop(self.node, &format!("{} with no file", brief(self.node.key)));
        }
        Ok(name)
    }

    /// Checks a rule that holds between keys.
    pub fn require(&self, holds: bool, rule: &str) -> Result<()> {
        if holds { Ok(()) } else { Err(self.import.error(self.node, format!("in `{}`, {rule}", brief(self.node.key)))) }
    }
}

/// The editor's number for each choice, its name, and what it means.
pub type Choices<T> = [(i64, &'static str, T)];

pub fn choose<T: Copy>(import: &Import, node: Node, choices: &Choices<T>) -> Result<T> {
    let word = node.scalar().unwrap_or_default().trim();
    let chosen = choices.iter().find(|(code, name, _)| whole(word) == Some(*code) || is_same(word, name));
    chosen.map(|&(.., choice)| choice).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|(code, name, _)| format!("{name} ({code})")).collect();
        import.wrong(node, format!("one of {}", names.join(", ")))
    })
}
