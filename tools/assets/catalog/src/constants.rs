//! The Rust source that names a game's assets.

use std::collections::BTreeMap;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::{Catalog, Error, Result, Source};

/// Even `r#` cannot make these the name of a module.
const RESERVED: [&str; 3] = ["crate", "self", "super"];

#[derive(Default)]
struct Module<'a> {
    /// Each constant's definition, with what it came from.
    constants: BTreeMap<String, (&'a Source, String)>,
    modules: BTreeMap<String, Module<'a>>,
}

/// The items of a module that has a constant for each asset, and a module for each folder.
///
/// `types` is the path of `dc_formats::asset`, as the game sees it.
pub fn constants(catalog: &Catalog, types: &str) -> Result<String> {
    let mut root = Module::default();
    for (source, output) in catalog.assets() {
        let folders = source.name().rsplit_once('/').into_iter().flat_map(|(folders, _)| folders.split('/'));
        let module = folders.fold(&mut root, Module::child);
        let (name, marker) = (source.name(), source.class().marker);
        let definition = format!("{types}::Asset<{types}::{marker}> = {types}::Asset::new({output:?})");
        module.define(source.file_name(), source, &format!("Made from `{name}`."), &definition)?;
        for (member, number) in (source.class().members)(catalog, source) {
            let about = format!("`{member}` in `{name}`.");
            module.child(source.file_name()).define(&member, source, &about, &format!("u32 = {number}"))?;
        }
    }
    let mut code = String::new();
    root.write(&mut code);
    Ok(code)
}

impl<'a> Module<'a> {
    fn child(&mut self, name: &str) -> &mut Self {
        let name = identifier(&name.to_lowercase());
        let name = if RESERVED.contains(&&*name) { name + "_" } else { name };
        self.modules.entry(name).or_default()
    }

    fn define(&mut self, name: &str, source: &'a Source, about: &str, definition: &str) -> Result<()> {
        let constant = identifier(&name.to_uppercase());
        let item = format!("#[doc = {about:?}] pub const {constant}: {definition};\n");
        let Some((other, _)) = self.constants.insert(constant.clone(), (source, item)) else { return Ok(()) };
        let clash = match other.name() == source.name() {
            true => format!("{name:?} and another name in it"),
            false => format!("it and {}", other.name()),
        };
        Err(Error::new(source.path(), format!("{clash} would both be the constant {constant}; rename one")))
    }

    fn write(&self, code: &mut String) {
        code.extend(self.constants.values().map(|(_, item)| item.as_str()));
        for (name, module) in &self.modules {
            *code += &format!("#[doc = \"What `{name}` holds.\"] pub mod r#{name} {{\n");
            module.write(code);
            *code += "}\n";
        }
    }
}

/// Drops the accents of Latin letters, and puts one `_` for each run of what Rust does not allow in a name.
fn identifier(name: &str) -> String {
    let mut plain = String::new();
    for c in name.nfd() {
        if !(is_combining_mark(c) && plain.ends_with(|last: char| last.is_ascii())) {
            plain.push(c);
        }
    }
    let plain: String = plain.nfc().collect();
    let words = plain.split(|c| c == '_' || !unicode_ident::is_xid_continue(c)).filter(|word| !word.is_empty());
    let joined = words.collect::<Vec<_>>().join("_");
    match joined.chars().next() {
        Some(first) if unicode_ident::is_xid_start(first) => joined,
        Some(_) => format!("_{joined}"),
        None => "__".into(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn any_name_gives_an_identifier() {
        for (name, expected) in [
            ("VIEUX MÉTAL (2).PNG", "VIEUX_METAL_2_PNG"),
            ("1UP.WAV", "_1UP_WAV"),
            ("ガラス.PNG", "ガラス_PNG"),
            ("A\"; }.B", "A_B"),
            ("+", "__"),
        ] {
            assert_eq!(super::identifier(name), expected);
        }
    }
}
