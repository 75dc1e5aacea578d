//! Cutting text into statements, and statements into names, strings and operands.

use std::rc::Rc;

use super::{Error, Outcome};

/// What lies between separators, without comments.
#[derive(Clone, Debug)]
pub(super) struct Statement {
    pub(super) line: usize,
    pub(super) text: Rc<str>,
}

impl Statement {
    pub(super) fn error(&self, message: impl Into<String>) -> Error {
        Error { line: self.line, text: self.text.to_string(), message: message.into() }
    }
}

/// Splits `text` into statements. Each label becomes a statement of its own, ending in its colon.
pub(super) fn statements(text: &str) -> Result<Vec<Statement>, Error> {
    let mut statements = Vec::new();
    let mut current = String::new();
    let mut line = 1;
    let mut rest = text.strip_prefix('\u{feff}').unwrap_or(text);
    let error = |line, text: &str, message| {
        let text = text.lines().next().unwrap_or_default().into();
        Statement { line, text }.error(message)
    };
    loop {
        let mut length = rest.chars().next().map_or(0, char::len_utf8);
        match rest.as_bytes() {
            [] | [b'\n' | b'\r' | b';', ..] => {
                push_with_labels(&mut statements, line, &current);
                current.clear();
                if rest.is_empty() {
                    return Ok(statements);
                }
                line += usize::from(rest.starts_with('\n'));
            }
            [first @ (b'!' | b'#'), ..] if *first == b'!' || current.is_empty() => {
                length = rest.find(['\n', '\r']).unwrap_or(rest.len());
            }
            [b'/', b'*', ..] => {
                let end = rest[2..].find("*/");
                length = 4 + end.ok_or_else(|| error(line, rest, "the comment has no `*/`"))?;
                line += rest[..length].matches('\n').count();
                if !current.is_empty() {
                    current.push(' ');
                }
            }
            [b'"' | b'\'', ..] => {
                length = quoted_length(rest).ok_or_else(|| error(line, rest, "the closing quote is missing"))?;
                current.push_str(&rest[..length]);
            }
            [b' ' | b'\t', ..] if current.is_empty() => {}
            _ => current.push_str(&rest[..length]),
        }
        rest = &rest[length..];
    }
}

fn push_with_labels(statements: &mut Vec<Statement>, line: usize, text: &str) {
    let mut text = text.trim();
    while let Some((_, after)) = take_name(text)
        && let Some(after) = after.trim_start().strip_prefix(':')
    {
        statements.push(Statement { line, text: text[..text.len() - after.len()].into() });
        text = after.trim_start();
    }
    if !text.is_empty() {
        statements.push(Statement { line, text: text.into() });
    }
}

/// The length of the string or character constant that starts `text`. The closing quote of a
/// character is optional.
pub(super) fn quoted_length(text: &str) -> Option<usize> {
    let mut characters = text.char_indices().skip(1).take_while(|(_, c)| *c != '\n');
    loop {
        let (mut index, mut character) = characters.next()?;
        let escaped = character == '\\';
        if escaped {
            (index, character) = characters.next()?;
        }
        let end = index + character.len_utf8();
        if text.starts_with('\'') {
            return Some(end + usize::from(text[end..].starts_with('\'')));
        } else if character == '"' && !escaped {
            return Some(end);
        }
    }
}

pub(super) fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '.' | '$')
}

/// The plain or quoted name that starts `text`, and what follows it.
pub(super) fn take_name(text: &str) -> Option<(String, &str)> {
    if text.starts_with('"') {
        let (quoted, rest) = text.split_at(quoted_length(text)?);
        return Some((String::from_utf8(string(quoted).ok()?).ok()?, rest));
    }
    let (name, rest) = text.split_at(text.find(|c| !is_name_character(c)).unwrap_or(text.len()));
    (!name.is_empty()).then(|| (name.to_owned(), rest))
}

pub(super) fn name(text: &str) -> Outcome<String> {
    match take_name(text) {
        Some((name, "")) => Ok(name),
        _ => Err(format!("`{text}` is not a symbol's name")),
    }
}

/// A statement's first word, and the rest.
pub(super) fn keyword(text: &str) -> (&str, &str) {
    let end = text.find(|c| !is_name_character(c) && c != '/').unwrap_or(text.len());
    (&text[..end], text[end..].trim_start())
}

/// Splits at the commas outside parentheses and quotes.
pub(super) fn operands(text: &str) -> Vec<&str> {
    let mut operands = Vec::new();
    let (mut start, mut index, mut depth) = (0, 0, 0_usize);
    while let Some(byte) = text.as_bytes().get(index) {
        match byte {
            b'(' => depth += 1,
            b')' => depth = depth.saturating_sub(1),
            b'"' | b'\'' => index += quoted_length(&text[index..]).unwrap_or(1) - 1,
            b',' if depth == 0 => {
                operands.push(text[start..index].trim());
                start = index + 1;
            }
            _ => {}
        }
        index += 1;
    }
    if !text.trim().is_empty() {
        operands.push(text[start..].trim());
    }
    operands
}

/// The bytes of a string in double quotes.
pub(super) fn string(text: &str) -> Outcome<Vec<u8>> {
    if !text.starts_with('"') || quoted_length(text) != Some(text.len()) {
        return Err(format!("`{text}` is not a string in double quotes"));
    }
    Ok(unescape(&text[1..text.len() - 1]))
}

pub(super) fn unescape(text: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut input = text.bytes().peekable();
    while let Some(byte) = input.next() {
        let Some(escape) = input.next_if(|_| byte == b'\\') else {
            bytes.push(byte);
            continue;
        };
        let mut digits = |mut value: u8, radix: u8, most: usize| {
            for _ in 0..most {
                let digit = input.peek().and_then(|&c| char::from(c).to_digit(radix.into()));
                let Some(digit) = digit else { break };
                value = value.wrapping_mul(radix).wrapping_add(digit as u8);
                input.next();
            }
            value
        };
        bytes.push(match escape {
            b'n' => b'\n',
            b'r' => b'\r',
            b't' => b'\t',
            b'b' => 8,
            b'v' => 11,
            b'f' => 12,
            b'x' | b'X' => digits(0, 16, usize::MAX),
            b'0'..=b'7' => digits(escape - b'0', 8, 2),
            other => other,
        });
    }
    bytes
}
