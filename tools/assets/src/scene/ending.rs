//! Signs that a file was cut short, where what is left is still YAML, which has no end mark.
//!
//! The editor writes no line break after its last line, so the lack of one proves nothing alone. But a person may mean
//! any of these signs, and a final line break is how they say so.

use super::yaml::{Body, Node};

/// The editor gives these to every entity.
const ALWAYS: [&str; 2] = ["TagComponent", "TransformComponent"];

/// The last value in the file.
pub fn last(node: Node) -> Node {
    match node.body {
        Body::List([.., inner]) | Body::Map([.., inner]) => last(*inner),
        _ => node,
    }
}

/// What is unfinished about `line`, the last, which has no line break.
pub fn unfinished(root: Node, line: &str) -> Option<&'static str> {
    let (value, words) = (last(root), line.trim());
    match value.body {
        _ if words.contains('#') => None,
        Body::Null if words.ends_with(':') => Some("its last key has no value"),
        Body::Null if words == "-" => Some("its last item is empty"),
        Body::Plain(text) if text == words && !value.key.is_empty() => Some("its last line is a word with no colon"),
        _ if words.is_empty() && !line.is_empty() && is_editors(root) => Some("its last line is only indentation"),
        _ => None,
    }
}

/// What a file that the editor saved would have, and this one lacks.
pub fn lacking(root: Node) -> Option<String> {
    if !is_editors(root) {
        return None;
    }
    let Some(Node { body: Body::List(entities), .. }) = root.get("Entities") else {
        return Some("it has no list of `Entities`".into());
    };
    let (last, others) = entities.split_last()?;
    let is_lost = |key: &&str| last.get(key).is_none() && others.iter().all(|other| other.get(key).is_some());
    let is_editors = last.entries().iter().all(|entry| entry.is("Entity") || is_editors_component(entry));
    let lost = ALWAYS.into_iter().find(is_lost).filter(|_| is_editors)?;
    Some(format!("its last entity has no `{lost}`"))
}

fn is_editors_component(node: &Node) -> bool {
    node.key.ends_with("Component") || node.is("Hierarchy")
}

/// The editor starts every scene with these, even if they are empty.
fn is_editors(root: Node) -> bool {
    let has_whole_background = |node: Node| ["Mode", "Color", "TexturePath"].iter().all(|key| node.get(key).is_some());
    root.get("Background").is_some_and(has_whole_background) && root.get("EnvironmentPath").is_some()
}
