//! The files in an assets folder: what each is taken for, and how one finds another.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::classes::{self, Class};
use crate::lone::Listings;
use crate::source::{file_name, split_extension};
use crate::text::{compose, fold, unescape_url};
use crate::{Error, Patterns, Result, Source};

/// The files in an assets folder, in order of name; or one file named by hand, among its neighbours.
#[derive(Debug, Default)]
pub struct Catalog {
    sources: Vec<Source>,
    /// Indices into `sources`, by folded name.
    by_name: HashMap<String, usize>,
    /// The same by the name's last part, or nothing where several share it.
    by_file_name: HashMap<String, Option<usize>>,
    /// The folder around a file named by hand. It could be a whole home folder, so it is searched and not listed.
    lone_root: Option<PathBuf>,
    listings: Listings,
}

impl Catalog {
    /// Lists a folder and those below it. `kinds` holds the user's `kind` settings.
    pub fn scan(root: &Path, kinds: &Patterns<&'static Class>) -> Result<Self> {
        let mut catalog = Self::default();
        catalog.add_folder(root, "", false, kinds, &mut Vec::new())?;
        let assets = catalog.sources.iter().filter(|source| !source.is_part);
        let parts: Vec<Source> = assets.flat_map(|source| (source.class.parts)(&catalog, source)).collect();
        for part in parts.iter().filter(|part| kinds.matching(&part.name).is_empty()) {
            catalog.sources[catalog.by_name[&fold(&part.name)]].is_part = true;
        }
        catalog.check_outputs()?;
        Ok(catalog)
    }

    /// Lists one file, or one folder that is converted as a whole. It comes first among [`sources`](Self::sources).
    pub fn lone(path: &Path, class: Option<&'static Class>) -> Result<Self> {
        let metadata = fs::metadata(path).map_err(Error::io(path, "read it"))?;
        let name = compose(&path.file_name().unwrap_or_default().to_string_lossy());
        let class = match class {
            Some(class) => class,
            None if metadata.is_dir() => classes::by_extension(split_extension(&name).1),
            None if metadata.is_file() => {
                classes::video::if_theora(classes::of_lone_file(path, split_extension(&name).1)?, path)
            }
            None => return Err(Error::new(path, "neither a file nor a folder")),
        };
        let mut catalog = Self { lone_root: Some(path.parent().unwrap_or(path).to_owned()), ..Self::default() };
        let is_folder = metadata.is_dir();
        catalog.add(Source { path: path.to_owned(), name: name.clone(), class, is_folder, is_part: false });
        if is_folder && class.takes_folders {
            catalog.add_folder(path, &format!("{name}/"), true, &Patterns::default(), &mut Vec::new())?;
        }
        Ok(catalog)
    }

    /// Spares this catalog of a lone file from listing the folders that `other` lists too.
    #[doc(hidden)]
    pub fn share_listings(&mut self, other: &Self) {
        self.listings = other.listings.clone();
    }

    /// A catalog of one folder that this one has found, in which [`files_in`](Self::files_in) knows its files. A lone
    /// file's neighbours are not listed otherwise.
    #[doc(hidden)]
    pub fn of_neighbor(&self, folder: &Source) -> Result<Self> {
        let mut catalog =
            Self { lone_root: self.lone_root.clone(), listings: self.listings.clone(), ..Self::default() };
        catalog.add(folder.clone());
        catalog.add_folder(&folder.path, &format!("{}/", folder.name), true, &Patterns::default(), &mut Vec::new())?;
        Ok(catalog)
    }

    /// Whether `source` is among [`sources`](Self::sources), and was not only found beside a lone file.
    #[doc(hidden)]
    pub fn lists(&self, source: &Source) -> bool {
        self.by_name.contains_key(&fold(&source.name))
    }

    fn add_folder(
        &mut self,
        folder: &Path,
        prefix: &str,
        is_part: bool,
        kinds: &Patterns<&'static Class>,
        ancestors: &mut Vec<PathBuf>,
    ) -> Result<()> {
        let real = folder.canonicalize().map_err(Error::io(folder, "list the folder"))?;
        if ancestors.contains(&real) {
            return Err(Error::new(folder, "this link leads to a folder that contains it; remove the link"));
        }
        ancestors.push(real);
        for (file_name, path) in visible_entries(folder)? {
            let name = format!("{prefix}{file_name}");
            let metadata = fs::metadata(&path).map_err(Error::io(&path, "read it"))?;
            let is_folder = metadata.is_dir();
            let chosen = if is_folder { kinds.matching(&name) } else { kinds.covering(&name) };
            let class = chosen.last().map_or_else(|| classes::by_extension(split_extension(&file_name).1), |c| *c.1);
            if is_folder {
                let is_whole = class.takes_folders && !is_part;
                if is_whole {
                    self.add(Source { path: path.clone(), name: name.clone(), class, is_folder, is_part });
                }
                self.add_folder(&path, &format!("{name}/"), is_part || is_whole, kinds, ancestors)?;
            } else if metadata.is_file() {
                // What a whole folder holds keeps its own class, so that the folder's converter can tell.
                let inherited = is_part && class.takes_folders;
                let class = if inherited { classes::by_extension(split_extension(&file_name).1) } else { class };
                let class = if chosen.is_empty() { classes::video::if_theora(class, &path) } else { class };
                self.add(Source { path, name, class, is_folder, is_part });
            } else {
                return Err(Error::new(&path, "neither a file nor a folder; move it out of the assets"));
            }
        }
        ancestors.pop();
        Ok(())
    }

    fn add(&mut self, source: Source) {
        let (name, index) = (fold(&source.name), self.sources.len());
        self.by_file_name.entry(file_name(&name).to_owned()).and_modify(|only| *only = None).or_insert(Some(index));
        self.by_name.entry(name).or_insert(index);
        self.sources.push(source);
    }

    fn check_outputs(&self) -> Result<()> {
        let mut taken = HashMap::new();
        for (source, name) in self.assets() {
            // The console looks files up without regard to case.
            if let Some(other) = taken.insert(fold(&name), &source.name) {
                return Err(Error::new(&source.path, format!("it and {other} would both become {name}; rename one")));
            }
        }
        Ok(())
    }

    /// Everything listed.
    pub fn sources(&self) -> &[Source] {
        &self.sources
    }

    /// The sources that become something, each with its output's name.
    pub fn assets(&self) -> impl Iterator<Item = (&Source, String)> {
        self.sources.iter().filter_map(|source| Some((source, source.output_name()?)))
    }

    /// The files in and below a folder that is converted as a whole, in order of name.
    pub fn files_in(&self, folder: &Source) -> &[Source] {
        let after = self.by_name.get(&fold(&folder.name)).map_or(&[][..], |index| &self.sources[index + 1..]);
        let prefix = format!("{}/", folder.name);
        &after[..after.partition_point(|source| source.name.starts_with(&prefix))]
    }

    /// Finds the file that the file named `from` calls `reference`: in any letter case, with either kind of slash, as a
    /// path or a URL, from beside `from` or else from the assets folder.
    ///
    /// Exporters often write paths that were true only on the artist's machine, so a file of the same name will do:
    /// one beside `from`, or else the only one in the assets.
    pub fn find(&self, from: &str, reference: &str) -> Option<Source> {
        let reference = reference.trim().trim_matches('"');
        let find = |reference: &str| {
            let reference = fold(reference);
            let bare = file_name(&reference);
            let exact = [(from, &*reference), ("", &*reference), (from, bare)];
            exact.into_iter().find_map(|(from, relative)| self.find_beside(from, relative)).or_else(|| self.only(bare))
        };
        find(reference).or_else(|| find(&unescape_url(reference)?))
    }

    /// Like [`find`](Self::find), without its guesses: `relative` must lead to the file from beside `from`.
    pub fn find_beside(&self, from: &str, relative: &str) -> Option<Source> {
        let path = join(&fold(from), &fold(relative));
        match (self.by_name.get(&path), &self.lone_root) {
            (Some(&index), _) => Some(self.sources[index].clone()),
            (None, root) => self.listings.follow(root.as_ref()?, &path),
        }
    }

    fn only(&self, file_name: &str) -> Option<Source> {
        match &self.lone_root {
            Some(root) => self.listings.only_in_a_subfolder(root, file_name),
            None => Some(self.sources[(*self.by_file_name.get(file_name)?)?].clone()),
        }
    }
}

/// A folder's names and paths in order, less what systems and editors leave about.
pub(crate) fn visible_entries(folder: &Path) -> Result<Vec<(String, PathBuf)>> {
    let unreadable = Error::io(folder, "list the folder");
    let mut entries = Vec::new();
    let listed = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    for entry in fs::read_dir(listed).map_err(&unreadable)? {
        let name = entry.map_err(&unreadable)?.file_name();
        let path = folder.join(&name);
        let name = name.to_str().ok_or_else(|| Error::new(&path, "the name is not valid Unicode; rename it"))?;
        let lower_case = name.to_lowercase();
        let is_backup = name.ends_with('~') || lower_case.ends_with(".blend1");
        if !(name.starts_with('.') || is_backup || matches!(&*lower_case, "thumbs.db" | "desktop.ini" | "__macosx")) {
            entries.push((compose(name), path));
        }
    }
    entries.sort_unstable();
    Ok(entries)
}

/// Follows `relative` from the folder that holds `file`. The result starts with `..` if that leaves the root.
fn join(file: &str, relative: &str) -> String {
    let mut parts: Vec<&str> = file.split('/').collect();
    parts.pop();
    for part in relative.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
