//! Adds the cure to those of rustc's errors whose own advice does not suit the console.

use serde_json::{Value, json};
use std::io::{self, BufRead, Write};

/// What a program needs before it can start.
pub(crate) const NO_ENTRY: &str = "a program for the console depends on dc-boot, begins with `#![no_std]` and \
    `#![no_main]`, and has `#[dc_boot::entry]` on its `fn main`";

/// rustc's words for what start-up code would have brought.
const NO_ENTRY_SIGNS: [&str; 4] = [
    "no global memory allocator",
    "`#[panic_handler]` function required",
    "using `fn main` requires the standard library",
    "`main` function not found",
];

/// The crate that rustc is compiling.
pub(crate) struct Subject {
    pub package: String,
    /// Whether the user asked for it, and not just for something that depends on it.
    pub is_own: bool,
    pub is_binary: bool,
}

impl Subject {
    fn lacks_std(&self) -> String {
        let name = &self.package;
        let cure = if self.is_own {
            "begin each of its crates, tests included, with `#![no_std]`, and use `core` and `alloc`".into()
        } else {
            format!(
                "depend on `{name}` with `default-features = false`, or add `#![no_std]` if it is yours; \
                 `cargo tree -e features -i {name}` shows what switches its features on"
            )
        };
        format!("error: `{name}` needs `std`, which the console does not have\nnote: {cure}\n")
    }
}

/// Passes on rustc's JSON messages as they come, since cargo starts other crates on some of them.
pub(crate) fn relay(subject: &Subject, messages: impl BufRead, output: &mut impl Write) -> io::Result<()> {
    let (mut lacks_std, mut lacks_entry) = (false, false);
    for line in messages.split(b'\n') {
        let mut line = line?;
        let parsed: Value = serde_json::from_slice(&line).unwrap_or_default();
        let message = parsed["message"].as_str().unwrap_or_default();
        lacks_std |= message == "can't find crate for `std`";
        lacks_entry |= subject.is_binary && NO_ENTRY_SIGNS.iter().any(|sign| message.contains(sign));
        // Without the prelude, nearly every line of the crate is an error.
        if !lacks_std {
            line.push(b'\n');
            output.write_all(&line)?;
        }
    }
    let (level, text) = match (lacks_std, lacks_entry) {
        (true, _) => ("error", subject.lacks_std()),
        (false, true) => ("note", format!("note: {NO_ENTRY}\n")),
        (false, false) => return Ok(()),
    };
    let diagnostic = json!({
        "$message_type": "diagnostic", "level": level, "message": text.lines().next(), "rendered": text,
        "code": null, "spans": [], "children": [],
    });
    writeln!(output, "{diagnostic}")
}
