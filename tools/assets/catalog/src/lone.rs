//! Finds the neighbours of a file that was named by hand.

use std::path::Path;

use crate::catalog::visible_entries;
use crate::source::{file_name, split_extension};
use crate::text::fold;
use crate::{Source, classes};

/// Beyond this many folders, the file is among things that have nothing to do with it.
const MAX_SEARCHED_FOLDERS: usize = 64;

/// Follows a folded path from `root`.
pub(crate) fn follow(root: &Path, folded: &str) -> Option<Source> {
    let (mut path, mut names) = (root.to_owned(), Vec::new());
    for part in folded.split('/') {
        let name;
        (name, path) = match part {
            ".." => (part.to_owned(), path.join(part)),
            _ => visible_entries(&path).ok()?.into_iter().find(|(name, _)| fold(name) == part)?,
        };
        names.push(name);
    }
    let name = names.join("/");
    let class = classes::by_extension(split_extension(file_name(&name)).1);
    path.is_file().then_some(Source { path, name, class, is_folder: false, is_part: false })
}

/// Looks in folders such as `textures/`.
pub(crate) fn only_in_a_subfolder(root: &Path, file_name: &str) -> Option<Source> {
    let folders = visible_entries(root).ok()?.into_iter().filter(|(_, path)| path.is_dir()).take(MAX_SEARCHED_FOLDERS);
    let mut found = folders.filter_map(|(folder, _)| follow(root, &format!("{}/{file_name}", fold(&folder))));
    found.next().filter(|_| found.next().is_none())
}
