//! Finds the neighbours of a file that was named by hand.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crate::catalog::visible_entries;
use crate::source::{file_name, split_extension};
use crate::text::fold;
use crate::{Source, classes};

/// Beyond this many folders, the file is among things that have nothing to do with it.
const MAX_SEARCHED_FOLDERS: usize = 64;

/// The folders that have been listed. Clones share them, so that a thousand files in one folder list it once.
#[derive(Clone, Debug, Default)]
pub(crate) struct Listings(Arc<Mutex<BTreeMap<PathBuf, Arc<Listing>>>>);

#[derive(Debug, Default)]
struct Listing {
    /// Names and paths, by folded name.
    entries: BTreeMap<String, (String, PathBuf)>,
    /// The folded names of those that are searched.
    folders: OnceLock<Vec<String>>,
}

impl Listings {
    fn of(&self, folder: &Path) -> Arc<Listing> {
        let list = || {
            let mut listing = Listing::default();
            for (name, path) in visible_entries(folder).unwrap_or_default() {
                listing.entries.entry(fold(&name)).or_insert((name, path));
            }
            Arc::new(listing)
        };
        self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(folder.to_owned()).or_insert_with(list).clone()
    }

    /// Follows a folded path from `root`.
    pub fn follow(&self, root: &Path, folded: &str) -> Option<Source> {
        let (mut path, mut names) = (root.to_owned(), Vec::new());
        for part in folded.split('/') {
            let name;
            (name, path) = match part {
                ".." => (part.to_owned(), path.join(part)),
                _ => self.of(&path).entries.get(part)?.clone(),
            };
            names.push(name);
        }
        let name = names.join("/");
        let class = classes::by_extension(split_extension(file_name(&name)).1);
        let is_folder = class.takes_folders && path.is_dir();
        (is_folder || path.is_file()).then_some(Source { path, name, class, is_folder, is_part: false })
    }

    /// Looks in folders such as `textures/`.
    pub fn only_in_a_subfolder(&self, root: &Path, file_name: &str) -> Option<Source> {
        let listing = self.of(root);
        let folders = listing.folders.get_or_init(|| {
            let folders = listing.entries.iter().filter(|(_, (_, path))| path.is_dir());
            folders.take(MAX_SEARCHED_FOLDERS).map(|(folded, _)| folded.clone()).collect()
        });
        let mut found = folders.iter().filter_map(|folder| self.follow(root, &format!("{folder}/{file_name}")));
        found.next().filter(|_| found.next().is_none())
    }
}
