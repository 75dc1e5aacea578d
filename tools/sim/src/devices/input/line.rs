//! One line of a script, as its target's parser sees it.

use std::path::{Path, PathBuf};

use super::Action;

/// What follows a line's frame.
pub(super) struct Line<'a> {
    pub target: &'a str,
    /// The verb and its arguments. There is always a verb.
    words: &'a [&'a str],
    lowered: Vec<String>,
    folder: &'a Path,
}

impl<'a> Line<'a> {
    pub fn new(target: &'a str, words: &'a [&'a str], folder: &'a Path) -> Line<'a> {
        Line { target, words, lowered: words.iter().map(|word| word.to_ascii_lowercase()).collect(), folder }
    }

    /// The verb and its arguments in lower case, to match on.
    pub fn keywords(&self) -> Vec<&str> {
        self.lowered.iter().map(String::as_str).collect()
    }

    /// A word as it was typed. Word 0 is the verb.
    pub fn word(&self, index: usize) -> &'a str {
        self.words[index]
    }

    /// A word as the name of a file, found from the script's folder.
    pub fn path(&self, index: usize) -> PathBuf {
        self.folder.join(self.word(index))
    }
}

/// An action, and what undoes it at the end of a range of frames.
pub(super) struct Step {
    pub action: Action,
    pub ending: Option<Action>,
    /// How many frames after the line's own it happens.
    pub delay: u64,
}

impl Step {
    /// An action that cannot be given a range.
    pub fn once(action: Action) -> Step {
        Step { action, ending: None, delay: 0 }
    }

    pub fn until(action: Action, ending: Action) -> Step {
        Step { action, ending: Some(ending), delay: 0 }
    }

    pub fn after(self, delay: u64) -> Step {
        Step { delay, ..self }
    }
}

/// The words before any comment. Quotes keep spaces and `#` in a file's name.
pub(super) fn split_words(line: &str) -> Result<Vec<&str>, String> {
    let mut words = Vec::new();
    let mut rest = line.trim_start();
    while !rest.is_empty() && !rest.starts_with('#') {
        let (word, after) = match rest.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"').ok_or("a quotation mark is not closed")?,
            None => rest.split_at(rest.find(|c: char| c.is_whitespace() || c == '#').unwrap_or(rest.len())),
        };
        words.push(word);
        rest = after.trim_start();
    }
    Ok(words)
}

pub(super) fn parse_whole(text: &str, range: std::ops::RangeInclusive<i64>) -> Result<i64, String> {
    let number = text.parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| format!("{} is not a whole number from {} to {}", quote(text), range.start(), range.end()))
}

pub(super) fn parse_amount(text: &str, least: f32) -> Result<f32, String> {
    let amount = text.parse().ok().filter(|amount| (least..=1.0).contains(amount));
    amount.ok_or_else(|| format!("{} is not a number from {least} to 1, like 0.5", quote(text)))
}

/// A user's word, fit for a message: short, and with what cannot be seen spelt out.
pub(super) fn quote(word: &str) -> String {
    format!("`{}`", word.chars().take(40).flat_map(char::escape_debug).collect::<String>())
}
