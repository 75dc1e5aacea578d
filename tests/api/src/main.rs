//! Compares rustdoc's JSON for each crate with its listing in `released/`. `scripts/api` runs this.
//!
//! A listing only grows: `add` puts new signatures in it, and one that has gone is always an error.

use anyhow::{Context, Result, bail, ensure};
use std::collections::BTreeSet;
use std::path::Path;
use std::{env, fs};

/// Markers that a program can rely on. The other automatic traits would only lengthen the listings.
const KEPT_MARKERS: [&str; 2] = [" core::marker::Send for ", " core::marker::Sync for "];

/// Methods that their `impl` line already stands for.
const IMPLIED: [&str; 7] = ["::clone(", "::cmp(", "::drop(", "::eq(", "::fmt(", "::hash<", "::partial_cmp("];

fn signatures(json: &Path) -> Result<BTreeSet<String>> {
    let list = |is_short: bool| -> Result<BTreeSet<String>> {
        let builder = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true);
        Ok(builder.omit_auto_trait_impls(is_short).build()?.items().map(ToString::to_string).collect())
    };
    let mut lines = list(true)?;
    lines.retain(|line| !IMPLIED.iter().any(|method| line.contains(method)));
    lines.extend(list(false)?.into_iter().filter(|line| KEPT_MARKERS.iter().any(|marker| line.contains(marker))));
    Ok(lines)
}

/// The path of the enum that a line declares, unless it is free to grow.
fn closed_enum(line: &str) -> Option<&str> {
    line.split_once("pub enum ").filter(|_| !line.contains("non_exhaustive"))?.1.split(['<', ' ']).next()
}

/// Whether every released signature is still there, and every `match` still complete.
fn compare(json: &Path, is_adding: bool) -> Result<bool> {
    let name = json.file_stem().context("it has no name")?;
    let listing = Path::new(env!("CARGO_MANIFEST_DIR")).join("released").join(name).with_extension("txt");
    let released = match fs::read_to_string(&listing) {
        Err(_) if is_adding => String::new(),
        other => other.with_context(|| format!("cannot read {}", listing.display()))?,
    };
    let present = signatures(json)?;
    let released: BTreeSet<&str> = released.lines().collect();
    let closed: Vec<String> =
        released.iter().filter_map(|line| closed_enum(line)).map(|it| format!("pub {it}::")).collect();
    let gone = released.iter().filter(|line| !present.contains(**line)).map(|line| format!("gone or changed: {line}"));
    let variants =
        present.iter().filter(|line| !released.contains(line.as_str()) && closed.iter().any(|it| line.starts_with(it)));
    let breaks: Vec<String> =
        gone.chain(variants.map(|line| format!("a new variant of a closed enum: {line}"))).collect();
    breaks.iter().for_each(|line| println!("{line}"));
    if is_adding && breaks.is_empty() {
        fs::write(&listing, present.iter().map(|line| format!("{line}\n")).collect::<String>())?;
    }
    Ok(breaks.is_empty())
}

fn main() -> Result<()> {
    let words: Vec<String> = env::args().skip(1).collect();
    let (is_adding, files) = match words.split_first() {
        Some((mode, files)) if ["check", "add"].contains(&mode.as_str()) && !files.is_empty() => (mode == "add", files),
        _ => bail!("usage: dc-api check|add JSON..."),
    };
    let mut is_whole = true;
    for file in files {
        is_whole &= compare(Path::new(file), is_adding).with_context(|| file.clone())?;
    }
    ensure!(is_whole, "programs written against a release may no longer compile");
    Ok(())
}
