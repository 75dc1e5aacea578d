//! A COLLADA document's elements, numbers and references.

use std::collections::HashMap;
use std::fmt::Display;
use std::str::FromStr;

use glam::{DAffine3, DMat4};
use roxmltree::{Document, Node};

use crate::model::import::text::shorten;
use crate::{Error, Job, Result};

/// The parser recurses once for each level.
const MAX_DEPTH: usize = 256;

pub(super) type Element<'a> = Node<'a, 'a>;

pub(super) fn parse<'a>(job: &Job, text: &'a str) -> Result<Document<'a>> {
    let mut depth = 0usize;
    for tag in text.split('<').skip(1) {
        let is_empty = tag.split_once('>').is_some_and(|(inside, _)| inside.ends_with('/'));
        match tag.as_bytes().first() {
            Some(b'/') => depth = depth.saturating_sub(1),
            Some(b'?' | b'!') => {}
            _ => depth += usize::from(!is_empty),
        }
        if depth > MAX_DEPTH {
            return Err(job.error(format!("its elements nest deeper than the limit of {MAX_DEPTH}")));
        }
    }
    Document::parse(text.trim_start().trim_end_matches(['\0', '\x1A']))
        .map_err(|error| job.error(format!("it is cut short or is not XML ({error}); export it again")))
}

pub(super) fn children<'a>(parent: Element<'a>, name: &'a str) -> impl Iterator<Item = Element<'a>> {
    parent.children().filter(move |child| child.tag_name().name() == name)
}

pub(super) fn child<'a>(parent: Element<'a>, name: &'a str) -> Option<Element<'a>> {
    children(parent, name).next()
}

/// The first of this name at any depth.
pub(super) fn descendant<'a>(ancestor: Element<'a>, name: &str) -> Option<Element<'a>> {
    ancestor.descendants().find(|element| element.tag_name().name() == name)
}

pub(super) fn text(element: Element<'_>) -> &str {
    element.text().unwrap_or_default().trim()
}

pub(super) struct Xml<'a> {
    pub job: &'a Job<'a>,
    by_id: HashMap<&'a str, Vec<Element<'a>>>,
}

impl<'a> Xml<'a> {
    pub fn new(job: &'a Job<'a>, root: Element<'a>) -> Self {
        let mut by_id = HashMap::<_, Vec<_>>::new();
        for (element, id) in root.descendants().filter_map(|element| Some((element, element.attribute("id")?))) {
            // Exporters give one id to things of different kinds.
            let namesakes = by_id.entry(id).or_default();
            if namesakes.len() < 8 {
                namesakes.push(element);
            }
        }
        Self { job, by_id }
    }

    pub fn error(&self, element: Element, message: impl Display) -> Error {
        self.job.error_at(element.document().text_pos_at(element.range().start).row as usize, message)
    }

    /// The element that an id or `#id` names, if its name ends in `kind`.
    pub fn find(&self, reference: &str, kind: &str) -> Option<Element<'a>> {
        let namesakes = self.by_id.get(reference.strip_prefix('#').unwrap_or(reference))?;
        namesakes.iter().copied().find(|element| element.tag_name().name().ends_with(kind))
    }

    /// The same for the reference in an attribute, which must lead somewhere.
    pub fn follow(&self, element: Element, attribute: &str, kind: &str) -> Result<Element<'a>> {
        let reference = element.attribute(attribute).unwrap_or_default();
        self.find(reference, kind).ok_or_else(|| {
            self.error(element, format!("the file has no {kind} {:?}; export it again as one file", shorten(reference)))
        })
    }

    pub fn require(&self, parent: Element<'a>, name: &'a str) -> Result<Element<'a>> {
        child(parent, name).ok_or_else(|| self.error(parent, format!("<{name}> is missing here; export it again")))
    }

    pub fn number<T: FromStr>(&self, element: Element, word: &str) -> Result<T> {
        // Some exporters write the decimal comma of their country.
        let parsed = word.parse().or_else(|_| word.replacen(',', ".", 1).parse());
        parsed.map_err(|_| self.error(element, format!("{:?} is not a number that can stand here", shorten(word))))
    }

    pub fn numbers<T: FromStr>(&self, element: Element) -> Result<Vec<T>> {
        let pieces = element.children().filter(Node::is_text).filter_map(|piece| piece.text());
        pieces.flat_map(str::split_whitespace).map(|word| self.number(element, word)).collect()
    }

    pub fn array<const N: usize>(&self, element: Element) -> Result<[f64; N]> {
        let numbers = self.numbers(element)?.first_chunk().copied();
        numbers.ok_or_else(|| self.error(element, format!("<{}> needs {N} numbers", element.tag_name().name())))
    }

    pub fn count(&self, element: Element, attribute: &str, default: usize) -> Result<usize> {
        let count = element.attribute(attribute).map(|word| self.number::<u32>(element, word.trim()));
        Ok(count.transpose()?.map_or(default, |count| count as usize))
    }
}

pub(super) fn matrix(rows: [f64; 16]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array(&rows).transpose())
}
