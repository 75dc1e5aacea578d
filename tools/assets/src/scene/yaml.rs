//! YAML as a tree that remembers where each value was written, within limits that a small file cannot multiply.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use bumpalo::Bump;
use saphyr_parser::{Event, Parser, ScalarStyle, ScanError, StrInput, Tag};

use crate::{Error, Result};

const NO_BREAK_SPACE: char = '\u{A0}';
const RETYPE_SPACE: &str = "this line has a no-break space, as text from a web page may; type its spaces again";
const MAX_DEPTH: usize = 24;
/// Weight is bytes of text, and this much for each value.
const VALUE_WEIGHT: usize = 32;
pub const MAX_WEIGHT: usize = 64 << 20;
pub const TOO_HEAVY: &str = "it holds too much, with every alias and prefab written out; split it into several scenes";

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Place {
    /// Counted in the order that files were opened.
    pub file: usize,
    pub line: usize,
}

/// A value, with its key if it has one.
#[derive(Clone, Copy, Default)]
pub struct Node<'a> {
    pub key: &'a str,
    pub place: Place,
    /// Such as `asset` for `!asset`.
    pub tag: &'a str,
    /// It stood behind `? `, as only early editors wrote.
    pub is_legacy: bool,
    pub body: Body<'a>,
}

#[derive(Clone, Copy, Default)]
pub enum Body<'a> {
    #[default]
    Null,
    Plain(&'a str),
    Quoted(&'a str),
    List(&'a [Node<'a>]),
    Map(&'a [Node<'a>]),
}

/// What counts in a key or a name. `Object::get` has the same rule on the console.
fn letters(key: &str) -> impl Iterator<Item = u8> {
    key.bytes().filter(|byte| !b" _-".contains(byte)).map(|byte| byte.to_ascii_lowercase())
}

pub fn is_same(a: &str, b: &str) -> bool {
    letters(a).eq(letters(b))
}

impl<'a> Node<'a> {
    pub fn is(&self, key: &str) -> bool {
        is_same(self.key, key)
    }

    /// Equal for keys that are the same.
    pub fn folded_key(&self) -> Vec<u8> {
        letters(self.key).collect()
    }

    pub fn scalar(&self) -> Option<&'a str> {
        if let Body::Plain(text) | Body::Quoted(text) = self.body { Some(text) } else { None }
    }

    /// Empty unless it is a map.
    pub fn entries(&self) -> &'a [Node<'a>] {
        if let Body::Map(entries) = self.body { entries } else { &[] }
    }

    pub fn get(&self, key: &str) -> Option<Self> {
        self.entries().iter().find(|entry| entry.is(key)).copied()
    }

    /// Whether it is nothing, empty, zero or false.
    pub fn is_blank(&self) -> bool {
        match self.body {
            Body::Null => true,
            Body::Plain(text) | Body::Quoted(text) => matches!(text, "" | "0" | "false"),
            Body::List(nodes) | Body::Map(nodes) => nodes.is_empty(),
        }
    }

    pub fn with(self, body: Body<'a>) -> Self {
        Self { body, ..self }
    }
}

/// Shortens users' text for a message, which it must not be able to steer the terminal from.
pub fn brief(text: &str) -> String {
    const MOST: usize = 120;
    let shown = text.chars().take(MOST).map(|c| if c.is_control() { '\u{FFFD}' } else { c });
    shown.chain(text.chars().nth(MOST).map(|_| '…')).collect()
}

#[derive(Clone, Copy)]
pub struct Document<'a> {
    pub root: Node<'a>,
    pub weight: usize,
}

pub fn parse<'a>(arena: &'a Bump, text: &str, path: &Path, file: usize) -> Result<Document<'a>> {
    // The parser would take one for the end of the file.
    if let Some(at) = text.find('\0') {
        let line = text[..at].matches('\n').count() + 1;
        return Err(Error::at_line(path, line, "it holds a zero byte, so it is damaged or is not YAML text"));
    }
    // The parser holds all of a document in brackets before it gives the first value.
    if text.bytes().filter(|&byte| byte == b',').count() > MAX_WEIGHT / VALUE_WEIGHT {
        return Err(Error::new(path, TOO_HEAVY));
    }
    let events = Parser::new_from_str(text);
    let mut builder = Builder { arena, text, path, file, events, anchors: HashMap::new(), weight: 0, deepest: 0 };
    let mut root = Node { place: Place { file, line: 1 }, ..Node::default() };
    loop {
        match builder.event()? {
            (Event::StreamEnd, _) => return Ok(Document { root, weight: builder.weight }),
            (Event::DocumentStart(_), line) => match builder.node(0)? {
                None | Some(Node { body: Body::Null, .. }) => {}
                Some(node) if matches!(root.body, Body::Null) => root = node,
                _ => return Err(Error::at_line(path, line, "a second document starts here; give it its own file")),
            },
            _ => {}
        }
    }
}

struct Builder<'a, 't> {
    arena: &'a Bump,
    text: &'t str,
    path: &'t Path,
    file: usize,
    events: Parser<'t, StrInput<'t>>,
    /// Each anchored value, with its weight and how many levels it has.
    anchors: HashMap<usize, (Node<'a>, usize, usize)>,
    weight: usize,
    /// The greatest depth within the value that is being read.
    deepest: usize,
}

impl<'a, 't> Builder<'a, 't> {
    fn event(&mut self) -> Result<(Event<'t>, usize)> {
        let event = self.events.next_event().ok_or_else(|| Error::new(self.path, "it ends too soon"))?;
        event.map(|(event, span)| (event, span.start.line())).map_err(|error| self.syntax_error(&error))
    }

    fn syntax_error(&self, error: &ScanError) -> Error {
        let mut near =
            (1..).zip(self.text.lines()).take(error.marker().line()).skip(error.marker().line().saturating_sub(2));
        if let Some((line, _)) = near.find(|(_, text)| text.contains(NO_BREAK_SPACE)) {
            return Error::at_line(self.path, line, RETYPE_SPACE);
        }
        let cure = match error.marker().line() >= self.text.lines().count() {
            true => "if the file is not cut short, check the indentation (spaces, not tabs), quotes and brackets",
            false => "check the indentation (spaces, not tabs), quotes and brackets here and just above",
        };
        Error::at_line(self.path, error.marker().line(), format!("not valid YAML: {}; {cure}", brief(error.info())))
    }

    fn grow(&mut self, weight: usize, depth: usize, line: usize) -> Result<()> {
        (self.weight, self.deepest) = (self.weight + weight, self.deepest.max(depth));
        if depth > MAX_DEPTH {
            return Err(Error::at_line(self.path, line, format!("values are nested more than {MAX_DEPTH} deep")));
        }
        if self.weight > MAX_WEIGHT { Err(Error::at_line(self.path, line, TOO_HEAVY)) } else { Ok(()) }
    }

    /// The next value, or nothing at the end of a list or a map.
    fn node(&mut self, depth: usize) -> Result<Option<Node<'a>>> {
        let (event, line) = self.event()?;
        let (weight_before, deepest_before) = (self.weight, std::mem::replace(&mut self.deepest, 0));
        let place = Place { file: self.file, line };
        let (body, anchor, tag) = match event {
            Event::Scalar(text, style, anchor, tag) => {
                self.grow(VALUE_WEIGHT + text.len(), depth, line)?;
                let body = match (style, &*text) {
                    (ScalarStyle::Plain, "" | "~" | "null" | "Null" | "NULL") => Body::Null,
                    (ScalarStyle::Plain, text) => Body::Plain(self.arena.alloc_str(text)),
                    (_, text) => Body::Quoted(self.arena.alloc_str(text)),
                };
                (body, anchor, tag)
            }
            Event::SequenceStart(anchor, tag) => {
                self.grow(VALUE_WEIGHT, depth, line)?;
                let items: Vec<_> = std::iter::from_fn(|| self.node(depth + 1).transpose()).collect::<Result<_>>()?;
                (Body::List(self.arena.alloc_slice_copy(&items)), anchor, tag)
            }
            Event::MappingStart(anchor, tag) => {
                self.grow(VALUE_WEIGHT, depth, line)?;
                (self.map(depth + 1)?, anchor, tag)
            }
            Event::Alias(anchor) => {
                let inside_itself = || Error::at_line(self.path, line, "this alias is inside the value that it names");
                let &(node, weight, levels) = self.anchors.get(&anchor).ok_or_else(inside_itself)?;
                self.deepest = deepest_before;
                return self.grow(weight, depth + levels, line).map(|()| Some(Node { place, ..node }));
            }
            _ => {
                self.deepest = deepest_before;
                return Ok(None);
            }
        };
        let node = self.tagged(Node { place, body, ..Node::default() }, tag.as_deref());
        if anchor != 0 {
            self.anchors.insert(anchor, (node, self.weight - weight_before, self.deepest - depth));
        }
        self.deepest = self.deepest.max(deepest_before);
        Ok(Some(node))
    }

    fn tagged(&self, node: Node<'a>, tag: Option<&Tag>) -> Node<'a> {
        match (tag, node.body) {
            (Some(tag), _) if !tag.is_yaml_core_schema() => Node { tag: self.arena.alloc_str(&tag.suffix), ..node },
            (Some(tag), Body::Plain(text)) if tag.suffix == "str" => node.with(Body::Quoted(text)),
            _ => node,
        }
    }

    fn map(&mut self, depth: usize) -> Result<Body<'a>> {
        let (mut entries, mut inherited) = (Vec::new(), Vec::new());
        while let Some(key) = self.node(depth)? {
            let value = self.node(depth)?.unwrap_or_default();
            if let Some(slip) = slip(key, value) {
                return Err(Error::at_line(self.path, key.place.line, slip));
            }
            match (key.body, value.body) {
                (Body::Plain("<<"), Body::Map(base)) => inherited.extend(base),
                (Body::Plain("<<"), Body::List(bases)) => inherited.extend(bases.iter().flat_map(Node::entries)),
                (Body::Plain(name) | Body::Quoted(name), _) => {
                    entries.push(Node { key: name, place: key.place, ..value })
                }
                // Early editors wrote a component's whole map as one key.
                (Body::Map(inner), Body::Null) => entries.extend(inner.iter().map(|&n| Node { is_legacy: true, ..n })),
                _ => return Err(Error::at_line(self.path, key.place.line, "a key must be a word, followed by `: `")),
            }
        }
        let mut seen = HashSet::new();
        if let Some(again) = entries.iter().find(|entry| !seen.insert(entry.folded_key())) {
            let message = format!("`{}` is given twice; remove one, or start a new item with `- `", brief(again.key));
            return Err(Error::at_line(self.path, again.place.line, message));
        }
        inherited.retain(|entry: &Node| seen.insert(entry.folded_key()));
        inherited.append(&mut entries);
        Ok(Body::Map(self.arena.alloc_slice_copy(&inherited)))
    }
}

/// Finds what YAML takes for a key, though the writer did not mean one.
fn slip(key: Node, value: Node) -> Option<String> {
    let Body::Plain(text) = key.body else { return None };
    let cure = match value.body {
        _ if text.contains(NO_BREAK_SPACE) => return Some(RETYPE_SPACE.into()),
        Body::Null if text.contains(':') => "put a space after the colon",
        Body::Null if text.bytes().all(|byte| byte.is_ascii_digit()) => {
            "write fractions with a point, and lists in brackets"
        }
        _ => return None,
    };
    Some(format!("`{}` is a key with no value; {cure}", brief(text)))
}
