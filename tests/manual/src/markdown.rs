//! As much of Markdown as the checks need. The build script shares this file.

use std::fs;
use std::path::{Path, PathBuf};

/// The repository's folder.
pub fn root() -> PathBuf {
    let package = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").expect("cargo names the package's folder"));
    package.ancestors().nth(2).expect("the package is tests/manual").to_owned()
}

/// The files with this extension in and below `folder`, in order of name.
pub fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap_or_else(|cause| panic!("cannot list {}: {cause}", folder.display()));
    let mut found = Vec::new();
    for path in entries.flatten().map(|entry| entry.path()) {
        if path.is_dir() {
            found.extend(files(&path, extension));
        } else if path.extension().is_some_and(|it| it == extension) {
            found.push(path);
        }
    }
    found.sort();
    found
}

/// A file's text.
pub fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_else(|cause| panic!("cannot read {}: {cause}", path.display()))
}

/// The lines of each block's opening and closing fence, counted from 0. One that is never closed ends at the last line.
pub fn fences(lines: &[&str]) -> Vec<(usize, usize)> {
    let mut blocks = Vec::new();
    let mut rest = lines.iter().map(|line| line.trim()).enumerate();
    while let Some((open, line)) = rest.find(|(_, line)| line.starts_with("```") || line.starts_with("~~~")) {
        let fence = &line[..line.len() - line.trim_start_matches(['`', '~']).len()];
        blocks.push((open, rest.find(|&(_, line)| line == fence).map_or(lines.len() - 1, |(close, _)| close)));
    }
    blocks
}
