//! `cargo dc pack` and `cargo dc unpack`.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use dc_catalog::classes::{archive::ARCHIVE, plain::COPY};
use dc_catalog::{Catalog, Patterns};

use super::{Archive, Item, PackSettings, PackSummary, safe_name, write};
use crate::files::{destination, folder_of, real_path};
use crate::job::Contents;
use crate::{Error, Job, Options, Result};

/// Packs a folder's files as they are. Hidden files are left out, and so is the pack if it is in the folder.
pub fn pack(folder: &Path, output: &Path, settings: &PackSettings) -> Result<PackSummary> {
    let output = &destination(output)?;
    let mut kinds = Patterns::default();
    kinds.add("**", &COPY).map_err(|cause| Error::new(folder, cause))?;
    let catalog = Catalog::scan(folder, &kinds)?;
    let own_path = real_path(output).ok();
    let is_output = |path: &Path| path.file_name() == output.file_name() && real_path(path).ok() == own_path;
    let mut items = Vec::new();
    for source in catalog.sources().iter().filter(|source| !is_output(source.path())) {
        let name = safe_name(source.name());
        let name = name.ok_or_else(|| Error::new(source.path(), "not every system allows this name; rename it"))?;
        items.push(Item::from_file(name, source.path().to_owned(), true)?);
    }
    if output.exists() && !output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pack")) {
        return Err(Error::new(output, "it exists, and is not named as a pack; give -o a name that ends in .pack"));
    }
    write::write_file(items, settings, folder_of(output), output)
}

/// Writes an archive's files into a folder, and says how many there were.
///
/// Nothing is written if any of them is damaged, or would replace a file that differs from it.
pub fn unpack(archive: &Path, folder: &Path) -> Result<usize> {
    let catalog = Catalog::lone(archive, Some(&ARCHIVE))?;
    let items = Archive::open(&Job::new(&catalog, &catalog.sources()[0], String::new(), Options::default()))?.items;
    let folders: HashSet<&str> =
        items.iter().flat_map(|item| item.name.match_indices('/').map(|(end, _)| &item.name[..end])).collect();
    let mut names = HashSet::new();
    for item in &items {
        if folders.contains(item.name.as_str()) || !names.insert(&item.name) {
            return Err(item.error("the archive uses this name twice"));
        }
        let (path, bytes) = (folder.join(&item.name), item.load()?);
        if path.symlink_metadata().is_ok() && !fs::read(destination(&path)?).is_ok_and(|old| old == bytes) {
            return Err(Error::new(&path, "it differs from the archive's; remove it, or give -o another folder"));
        }
    }
    for item in &items {
        let path = folder.join(&item.name);
        Contents::Bytes(item.load()?).store(folder_of(&path), &path)?;
    }
    Ok(items.len())
}
