//! Fonts.

use super::{Class, Output};
use crate::{Catalog, Source, text};

/// Becomes a font and its pages.
pub static FONT: Class = Class {
    name: "font",
    extensions: &["fnt", "ttf", "otf", "ttc", "wfn", "dcfont"],
    has_signature: |head| {
        let is_xml = || text::decode(head).split_once("<font>").is_some_and(|(_, rest)| rest.contains("<info "));
        [&b"BMF\x03"[..], b"info face=", b"WGT Font File", b"OTTO"].iter().any(|start| head.starts_with(start))
            || is_xml()
    },
    output: Output::Extension("dcfont"),
    marker: "Font",
    parts: pages,
    ..Class::BASE
};

/// Becomes a font in the form that Dreamcrawler reads.
pub static BINFNT: Class = Class {
    name: "binfnt",
    extensions: &["binfnt"],
    output: Output::Extension("binfnt"),
    marker: "BinFont",
    ..Class::BASE
};

/// What a font's only page is called if both files were renamed after the export.
#[doc(hidden)]
pub fn renamed_page(font: &Source, reference: &str) -> String {
    format!("{}.{}", font.stem(), reference.rsplit('.').next().unwrap_or_default())
}

fn pages(catalog: &Catalog, font: &Source) -> Vec<Source> {
    let is_outline = matches!(&*font.extension(), "ttf" | "otf" | "ttc");
    let references = if is_outline { Vec::new() } else { page_references(&font.read().unwrap_or_default()) };
    let find = |reference: &String| {
        let renamed = || catalog.find_beside(font.name(), &renamed_page(font, reference));
        catalog.find(font.name(), reference).or_else(|| renamed().filter(|_| references.len() == 1))
    };
    references.iter().filter_map(find).filter(|page| page.name() != font.name()).collect()
}

fn page_references(file: &[u8]) -> Vec<String> {
    const PAGES_BLOCK: u8 = 3;
    if let Some(mut blocks) = file.strip_prefix(b"BMF\x03") {
        while let Some((&[kind, a, b, c, d], rest)) = blocks.split_first_chunk()
            && let Some((block, rest)) = rest.split_at_checked(u32::from_le_bytes([a, b, c, d]) as usize)
        {
            if kind == PAGES_BLOCK {
                return block.split(|&byte| byte == 0).filter(|name| !name.is_empty()).map(text::decode).collect();
            }
            blocks = rest;
        }
        return Vec::new();
    }
    let value = |rest: &str| {
        let rest = rest.trim_start().strip_prefix('=')?.trim_start();
        let name = match rest.chars().next()? {
            quote @ ('"' | '\'') => rest.split(quote).nth(1),
            _ => rest.split_whitespace().next(),
        };
        name.map(|name| name.replace("&apos;", "'").replace("&amp;", "&"))
    };
    let text = text::decode(file);
    let follows_space = |&(at, _): &(usize, &str)| text[..at].ends_with(char::is_whitespace);
    text.match_indices("file").filter(follows_space).filter_map(|(at, key)| value(&text[at + key.len()..])).collect()
}
