//! Copies the console's crates into a new package, where cargo would have nowhere to get them.

use super::VERSION;
use anyhow::{Context, Result};
use std::fs;
use std::path::{Path, PathBuf};

/// Where the copies go in the new package.
pub const COPY_FOLDER: &str = "reverie";

const CRATE_FOLDERS: [&str; 9] =
    ["aica", "boot", "engine", "formats", "gdrom", "hal", "maple", "pvr", "tools/assets/catalog"];

/// What a dependency has no use for.
const LEFT_OUT: [&str; 4] = ["target", "Cargo.lock", "Cargo.toml.orig", ".cargo_vcs_info.json"];

/// A crate's folder, as `tar` or `cargo vendor` names it.
pub fn find_package(folder: &Path, name: &str) -> Option<PathBuf> {
    [folder.join(format!("{name}-{VERSION}")), folder.join(name)].into_iter().find(|at| at.join("Cargo.toml").is_file())
}

/// The files of the engine and of all our crates beneath it, by their paths in the new package.
pub fn of_checkout(root: &Path) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let read = || {
        // The crates take their version and each other's paths from this.
        let mut files = vec![(Path::new(COPY_FOLDER).join("Cargo.toml"), fs::read(root.join("Cargo.toml"))?)];
        for folder in CRATE_FOLDERS {
            read_folder(&root.join(folder), &Path::new(COPY_FOLDER).join(folder), &mut files)?;
        }
        std::io::Result::Ok(files)
    };
    read().with_context(|| format!("cannot read {}", root.display()))
}

/// The same from unpacked `.crate` files. Those name each other by version alone, so the copies get their paths back.
pub fn of_packages(folder: &Path) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let mut names = vec!["dc-engine".to_owned()];
    let mut files = Vec::new();
    let mut next = 0;
    while let Some(name) = names.get(next) {
        next += 1;
        let source = find_package(folder, name)
            .with_context(|| format!("{} has no {name}-{VERSION}; unpack every package there", folder.display()))?;
        let first = files.len();
        let copy = Path::new(COPY_FOLDER).join(name);
        read_folder(&source, &copy, &mut files).with_context(|| format!("cannot read {}", source.display()))?;
        for (_, manifest) in files[first..].iter_mut().filter(|(path, _)| *path == copy.join("Cargo.toml")) {
            *manifest = link(&String::from_utf8_lossy(manifest), &mut names).into();
        }
    }
    Ok(files)
}

fn read_folder(source: &Path, copy: &Path, files: &mut Vec<(PathBuf, Vec<u8>)>) -> std::io::Result<()> {
    for entry in fs::read_dir(source)? {
        let entry = entry?;
        let name = entry.file_name();
        if LEFT_OUT.iter().any(|unwanted| name == *unwanted) {
            continue;
        }
        match entry.file_type()?.is_dir() {
            true => read_folder(&entry.path(), &copy.join(name), files)?,
            false => files.push((copy.join(name), fs::read(entry.path())?)),
        }
    }
    Ok(())
}

/// Gives each of our dependencies its path, and adds it to `names`. Cargo writes each as a table of its own.
fn link(manifest: &str, names: &mut Vec<String>) -> String {
    let mut linked = String::new();
    for line in manifest.lines() {
        linked += &format!("{line}\n");
        if let Some((table, name)) = line.strip_suffix(']').and_then(|heading| heading.rsplit_once('.'))
            && (table == "[dependencies" || table.ends_with(".dependencies"))
            && name.starts_with("dc-")
        {
            linked += &format!("path = \"../{name}\"\n");
            if !names.iter().any(|known| known == name) {
                names.push(name.into());
            }
        }
    }
    linked
}
