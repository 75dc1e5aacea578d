//! Tokens of LLVM's syntax, read straight from the text.

use crate::error::{Refusal, Result};
use std::borrow::Cow;

/// A position in IR text. Spaces are skipped; line ends are not, since they end instructions.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    rest: &'a str,
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$' | b'-' | b'+')
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text }
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    /// The next byte that is not a space, or 0 at the end.
    pub fn peek(&mut self) -> u8 {
        self.take(self.rest.bytes().take_while(|&byte| byte == b' ').count());
        self.rest.bytes().next().unwrap_or(0)
    }

    pub fn skip_blank_lines(&mut self) {
        self.rest = self.rest.trim_ascii_start();
    }

    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    pub fn eat(&mut self, text: &str) -> bool {
        self.peek();
        self.rest.strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"))) }
    }

    pub fn unexpected(&self, wanted: &str) -> Refusal {
        let found: String = self.rest.chars().take_while(|&c| c != '\n').take(60).collect();
        Refusal::new(format!("cannot read the IR: expected {wanted} at `{found}`"))
    }

    /// A keyword, number or bare name; empty if none is next.
    pub fn word(&mut self) -> &'a str {
        self.peek();
        self.take(self.rest.bytes().take_while(|&byte| is_word_byte(byte)).count())
    }

    pub fn peek_word(&self) -> &'a str {
        { *self }.word()
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        let found = self.peek_word() == word;
        if found {
            self.word();
        }
        found
    }

    pub fn number<T: std::str::FromStr>(&mut self) -> Result<T> {
        let start = *self;
        self.word().parse().map_err(|_| start.unexpected("a number"))
    }

    /// The inside of a quoted string, escapes and all.
    pub fn quoted(&mut self) -> Result<&'a str> {
        self.expect("\"")?;
        let end = memchr::memchr(b'"', self.rest.as_bytes()).ok_or_else(|| self.unexpected("a closing quote"))?;
        Ok(&self.take(end + 1)[..end])
    }

    /// A bare or quoted name, after its sigil.
    pub fn name(&mut self) -> Result<&'a str> {
        if self.peek() == b'"' {
            return self.quoted();
        }
        match self.word() {
            "" => Err(self.unexpected("a name")),
            name => Ok(name),
        }
    }

    /// Skips a parenthesised group, if one follows without a space.
    pub fn skip_parentheses(&mut self) -> Result<()> {
        if !self.rest.starts_with('(') {
            return Ok(());
        }
        let (mut depth, mut in_string) = (0, false);
        for (index, byte) in self.rest.bytes().enumerate() {
            match byte {
                b'"' => in_string = !in_string,
                b'(' if !in_string => depth += 1,
                b')' if !in_string => depth -= 1,
                _ => {}
            }
            if depth == 0 {
                self.take(index + 1);
                return Ok(());
            }
        }
        Err(self.unexpected("`)`"))
    }

    pub fn peek_line(&self) -> &'a str {
        &self.rest[..memchr::memchr(b'\n', self.rest.as_bytes()).unwrap_or(self.rest.len())]
    }

    /// The rest of the line. Its end is consumed too.
    pub fn line(&mut self) -> &'a str {
        let line = self.peek_line();
        self.take((line.len() + 1).min(self.rest.len()));
        line
    }

    /// Takes everything up to and including `end`.
    pub fn through(&mut self, end: &str) -> Result<&'a str> {
        let found = memchr::memmem::find(self.rest.as_bytes(), end.as_bytes());
        Ok(self.take(found.ok_or_else(|| self.unexpected("the end of this definition"))? + end.len()))
    }
}

/// Decodes the `\XX` and `\\` escapes of a quoted string.
pub fn unescape_bytes(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    let mut index = 0;
    while let Some(&byte) = text.as_bytes().get(index) {
        let escaped = || u8::from_str_radix(text.get(index + 1..index + 3)?, 16).ok();
        let (value, length) = if byte == b'\\' { escaped().map_or((b'\\', 2), |value| (value, 3)) } else { (byte, 1) };
        bytes.push(value);
        index += length;
    }
    bytes
}

pub fn unescape(text: &str) -> Cow<'_, str> {
    if text.contains('\\') { String::from_utf8_lossy(&unescape_bytes(text)).into_owned().into() } else { text.into() }
}

/// The number after the last `key` in `line`, as in `, align 4`.
pub fn number_after(line: &str, key: &str) -> Option<u32> {
    Cursor::new(&line[line.rfind(key)? + key.len()..]).number().ok()
}

/// The string after the first `key` in `line`, as in `section ".text"`.
pub fn string_after<'a>(line: &'a str, key: &str) -> Option<Cow<'a, str>> {
    Cursor::new(&line[line.find(key)? + key.len()..]).quoted().ok().map(unescape)
}
