//! Indexes the top level of a module without parsing what is inside its items.

use super::cursor::{Cursor, string_after, unescape};
use crate::error::{Result, refuse};
use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ItemKind {
    Function,
    Static,
    Alias,
    Declaration,
}

/// Something with an `@name`.
pub struct Item<'a> {
    pub name: Cow<'a, str>,
    pub kind: ItemKind,
    /// Not visible to other modules.
    pub local: bool,
    /// What the [`Parser`](super::Parser) for its kind takes.
    pub text: &'a str,
}

impl<'a> Item<'a> {
    /// The section that `#[link_section]` gave it.
    pub fn section(&self) -> Option<Cow<'a, str>> {
        let line = Cursor::new(self.text).line();
        // Quotes inside string data are escaped, so the last quoted string of the line is the only candidate.
        let open = line[..line.rfind('"')?].rfind('"')?;
        string_after(line.get(open.checked_sub(" section ".len())?..)?, " section ")
    }
}

#[derive(Default)]
pub struct Module<'a> {
    pub items: Vec<Item<'a>>,
    /// All `global_asm!` text.
    pub assembly: String,
    types: FxHashMap<&'a str, &'a str>,
    /// The attribute groups of functions that are rare, or were optimised for size.
    small_code: FxHashSet<u32>,
    /// The text of each numbered node.
    pub(super) metadata: Vec<&'a str>,
}

impl<'a> Module<'a> {
    pub fn index(text: &'a str) -> Result<Self> {
        let mut module = Self::default();
        let mut cursor = Cursor::new(text);
        while !cursor.is_empty() {
            if cursor.eat("define ") {
                module.add_function(cursor.through("\n}")?, ItemKind::Function)?;
                continue;
            }
            let mut line = Cursor::new(cursor.line());
            if line.eat("!") {
                // Every node takes a line, so a valid number is below the length of the text.
                if let Some(number) = line.word().parse::<usize>().ok().filter(|&number| number < text.len()) {
                    line.expect("=")?;
                    module.metadata.resize(module.metadata.len().max(number + 1), "");
                    module.metadata[number] = line.line();
                }
            } else if line.eat("@") {
                module.add_global(line)?;
            } else if line.eat("%") {
                let name = line.name()?;
                line.expect("= type")?;
                module.types.insert(name, line.line());
            } else if line.eat("declare ") {
                module.add_function(line.line(), ItemKind::Declaration)?;
            } else if line.eat("attributes #") {
                let group = line.number()?;
                if line.line().split(' ').any(|word| matches!(word, "optsize" | "minsize" | "cold")) {
                    module.small_code.insert(group);
                }
            } else if line.eat("module asm") {
                module.assembly += &unescape(line.quoted()?);
                module.assembly.push('\n');
            } else if line.eat("target datalayout =") {
                let layout = line.quoted()?;
                if layout != "e-m:e-p:32:32-i64:64-n32-S128" {
                    refuse!("the IR is for another target (data layout {layout}); build it with sh4-target.json");
                }
            } else if !matches!(line.peek(), 0 | b';' | b'$')
                && !["source_filename", "target"].contains(&line.peek_word())
            {
                return Err(line.unexpected("a definition"));
            }
        }
        Ok(module)
    }

    fn add_function(&mut self, text: &'a str, kind: ItemKind) -> Result<()> {
        let mut cursor = Cursor::new(text);
        let local = matches!(cursor.peek_word(), "internal" | "private");
        cursor.through(" @")?;
        self.items.push(Item { name: unescape(cursor.name()?), kind, local, text });
        Ok(())
    }

    fn add_global(&mut self, mut line: Cursor<'a>) -> Result<()> {
        let name = unescape(line.name()?);
        line.expect("=")?;
        let text = line.peek_line();
        let local = matches!(line.peek_word(), "internal" | "private");
        let kind = loop {
            match line.word() {
                "appending" => return Ok(()),
                "external" | "extern_weak" => break ItemKind::Declaration,
                "alias" => break ItemKind::Alias,
                "global" | "constant" | "" => break ItemKind::Static,
                _ => {}
            }
        };
        self.items.push(Item { name, kind, local, text });
        Ok(())
    }

    pub(super) fn wants_small_code(&self, attribute_group: u32) -> bool {
        self.small_code.contains(&attribute_group)
    }

    pub(super) fn named_type(&self, name: &str) -> Option<&'a str> {
        self.types.get(name).copied()
    }
}
