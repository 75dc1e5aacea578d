//! Stories in ink.

use super::{Class, Output};
use crate::{Catalog, Source, text};

/// Becomes one compiled story, with all that it includes.
pub static STORY: Class = Class {
    name: "story",
    extensions: &["ink", "dcstory"],
    has_signature: |head| head.starts_with(b"DCST") || text::decode(head).contains("\"inkVersion\""),
    output: Output::Extension("dcstory"),
    marker: "Story",
    parts: included,
    ..Class::BASE
};

/// Takes out `//` and `/* */` comments, and keeps each line in its place. It fails with the line of one that is not closed.
#[doc(hidden)]
pub fn without_comments(mut rest: &str) -> Result<String, usize> {
    let mut kept = String::with_capacity(rest.len());
    while let Some(place) = rest.find(['/', '\\']) {
        kept.push_str(&rest[..place]);
        rest = &rest[place..];
        let len = if rest.starts_with("//") {
            rest.find('\n').unwrap_or(rest.len())
        } else if let Some(inside) = rest.strip_prefix("/*") {
            let len = inside.find("*/").ok_or_else(|| kept.matches('\n').count() + 1)?;
            kept.extend(inside[..len].matches('\n'));
            len + 4
        } else {
            let len = if rest.starts_with("\\/") { 2 } else { 1 };
            kept.push_str(&rest[..len]);
            len
        };
        rest = &rest[len..];
    }
    Ok(kept + rest)
}

/// The file that a line includes, if it is an `INCLUDE`.
#[doc(hidden)]
pub fn include(line: &str) -> Option<&str> {
    line.trim().strip_prefix("INCLUDE").filter(|rest| rest.starts_with([' ', '\t'])).map(str::trim)
}

/// Ink's own tools look beside the main file. Looking beside the including one as well forgives a common slip.
fn included(catalog: &Catalog, main: &Source) -> Vec<Source> {
    let (mut files, mut next) = (vec![main.clone()], 0);
    while let Some(file) = files.get(next).cloned() {
        let text = file.read().ok().and_then(|bytes| without_comments(&text::decode(&bytes)).ok()).unwrap_or_default();
        for name in text.lines().filter_map(include) {
            match catalog.find_beside(main.name(), name).or_else(|| catalog.find_beside(file.name(), name)) {
                // Files that include each other stay assets, so that the converter can say what is wrong.
                Some(found) if found.name() == main.name() => return Vec::new(),
                Some(found) if files.iter().all(|known| known.name() != found.name()) => files.push(found),
                _ => {}
            }
        }
        next += 1;
    }
    files.split_off(1)
}
