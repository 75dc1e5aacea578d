//! The statements that OBJ, MTL and text STL files are made of.

use std::borrow::Cow;

pub(super) struct Statement<'a> {
    /// Counted from one.
    pub line: usize,
    text: Cow<'a, str>,
}

impl Statement<'_> {
    /// Whether it starts with this keyword, in any letter case.
    pub fn is(&self, keyword: &str) -> bool {
        first_word(&self.text).0.eq_ignore_ascii_case(keyword)
    }

    /// All that follows the keyword. Names may hold spaces and `#`, so only a `#` between spaces starts a comment.
    pub fn rest(&self) -> &str {
        let rest = first_word(&self.text).1;
        rest.split_once(" # ").map_or(rest, |(name, _)| name.trim_end())
    }

    /// The words between the keyword and any comment.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.rest().split('#').next().unwrap_or_default().split_whitespace()
    }

    pub fn numbers(&self) -> Result<Vec<f32>, String> {
        self.words().map(number).collect()
    }
}

pub(super) fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim_start())
}

pub(super) fn number(word: &str) -> Result<f32, String> {
    finite(word.parse().ok(), word)
}

pub(super) fn finite(parsed: Option<f32>, word: &str) -> Result<f32, String> {
    let value = parsed.filter(|value| value.is_finite());
    value.ok_or_else(|| format!("{:?} is not a finite number; write it like -1.25", shorten(word)))
}

/// Keeps a binary file's rubbish from filling a message.
pub(super) fn shorten(word: &str) -> &str {
    &word[..word.floor_char_boundary(40)]
}

/// Skips blank lines and comments, and joins a line that ends in a backslash to the next.
pub(super) fn statements(text: &str) -> impl Iterator<Item = Statement<'_>> {
    let mut lines = (1..).zip(text.lines().map(str::trim));
    std::iter::from_fn(move || {
        let (line, first) = lines.find(|(_, text)| !text.is_empty() && !text.starts_with('#'))?;
        let mut text = Cow::Borrowed(first);
        while text.ends_with('\\') {
            let joined = text.to_mut();
            joined.pop();
            joined.push(' ');
            joined.push_str(lines.next().map_or("", |(_, next)| next));
        }
        Some(Statement { line, text })
    })
}
