//! Turns each page into a Rust module with the same name and line numbers. src/lib.rs has the rules.

mod assets;
#[path = "../src/markdown.rs"]
mod markdown;
mod page;

use std::path::{Path, PathBuf};
use std::{env, fs};

use markdown::{files, read};

/// The crates whose rustdoc may show a test.
const CRATES: [&str; 7] = ["aica", "boot", "engine", "gdrom", "hal", "maple", "pvr"];

fn main() {
    let root = markdown::root();
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo names the output folder"));
    let watched = |path: &str| {
        println!("cargo::rerun-if-changed=../../{path}");
        root.join(path)
    };
    if env::var("CARGO_CFG_TARGET_VENDOR").is_ok_and(|vendor| vendor != "sega") {
        return println!("cargo::rerun-if-changed=build");
    }

    let mut index = String::new();
    let mut add = |path: &Path, convert: fn(&Path, &str) -> String| {
        let name = path.strip_prefix(&root).expect("it was found in the repository");
        let (code, copy) = (convert(name, &read(path)), out.join(name));
        if !code.trim().is_empty() {
            let written = fs::create_dir_all(copy.with_file_name("")).and_then(|()| fs::write(&copy, code));
            written.unwrap_or_else(|cause| panic!("cannot write {}: {cause}", copy.display()));
            let module = name.to_string_lossy().to_lowercase().replace(|c: char| !c.is_alphanumeric(), "_");
            index += &format!("#[path = {copy:?}] mod {module};\n");
        }
    };
    for path in [vec![watched("README.md")], files(&watched("docs"), "md")].concat() {
        add(&path, page::from_markdown);
    }
    for path in CRATES.iter().flat_map(|name| files(&watched(&format!("{name}/src")), "rs")) {
        add(&path, |_, source| page::from_rustdoc(source));
    }
    fs::write(out.join("pages.rs"), index).expect("cannot write the list of pages");
}
