//! Keeps a page's code on the lines where it stands, and puts what it needs on the lines of its fences.

use std::path::Path;

use crate::assets;
use crate::markdown::fences;

const ASSETS_MACRO: &str = "dc_engine::assets!();";
const GAME: &str = "use dc_engine::prelude::*; fn body() -> Result<(), Error> { given!(engine: Engine);";
const OTHER: &str = "fn body() -> Result<(), crate::blocks::AnyError> {";

/// Every `rust` block of a page.
pub fn from_markdown(name: &Path, text: &str) -> String {
    let lines: Vec<&str> = text.lines().collect();
    let mut code = vec![String::new(); lines.len()];
    for (open, close) in fences(&lines) {
        let language = lines[open].trim_start_matches([' ', '`', '~']).split([',', ' ']).next().unwrap_or("");
        if !matches!(&*language.to_lowercase(), "rust" | "rs") {
            continue;
        }
        let block = &lines[open + 1..close.max(open + 1)];
        let comment = comment_that_ends(&lines[..open]);
        let items = comment.strip_prefix("items:");
        if items.is_some() || block.contains(&"#![no_std]") {
            place_items(&mut code[open..=close], open, items.unwrap_or(""), block);
        } else {
            let function = if name.starts_with("docs/engine") { GAME } else { OTHER };
            let (context, assets) = (comment.strip_prefix("body:").unwrap_or(""), assets::named_in(block));
            let start = format!("use crate::blocks::heap::*; {function} given!(console: dc_hal::Peripherals);");
            place(&mut code[open..=close], open, &format!("{assets} {start} {context}"), block, "Ok(()) }");
        }
    }
    code.join("\n")
}

/// The examples in a source file that show a test. The host's doctests compile the others, but drop any `#[test]` unread.
pub fn from_rustdoc(source: &str) -> String {
    fn documentation(line: &str) -> &str {
        let text = ["///", "//!"].iter().find_map(|mark| line.trim().strip_prefix(mark)).unwrap_or("").trim();
        text.strip_prefix("# ").unwrap_or(text)
    }
    let is_test = |line: &&str| {
        line.starts_with("#[") && line.split(['[', ']', ':', '(']).any(|it| it == "test" || it == "bench")
    };
    let lines: Vec<&str> = source.lines().map(documentation).collect();
    let mut code = vec![String::new(); lines.len()];
    for (open, close) in fences(&lines) {
        let block = &lines[open + 1..close.max(open + 1)];
        if block.iter().any(is_test) {
            place_items(&mut code[open..=close], open, "", block);
        }
    }
    code.join("\n")
}

/// The text of the HTML comment, if any, with which these lines end.
fn comment_that_ends(lines: &[&str]) -> String {
    let text = lines.join(" ");
    let comment = text.trim_end().strip_suffix("-->").and_then(|text| text.rsplit_once("<!--"));
    comment.map_or("", |(_, comment)| comment.trim()).to_owned()
}

fn place_items(code: &mut [String], open: usize, context: &str, block: &[&str]) {
    // A whole file that forgets the macro must not compile.
    let has_assets = block.contains(&ASSETS_MACRO) || !block.contains(&"#![no_std]");
    place(code, open, context, block, &if has_assets { assets::named_in(block) } else { String::new() });
}

fn place(code: &mut [String], open: usize, before: &str, block: &[&str], after: &str) {
    code[0] = format!("mod line_{} {{ {before}", open + 1);
    for (copy, &line) in code[1..].iter_mut().zip(block) {
        *copy = match line {
            "#![no_std]" | "#![no_main]" => String::new(),
            // The macro still has to exist, but this package has no files for it to name.
            ASSETS_MACRO => format!("mod no_files {{ {line} }}"),
            _ => line.into(),
        };
    }
    code[code.len() - 1] = format!("{after} }}");
}
