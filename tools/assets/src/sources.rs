//! The files in an assets folder: what each becomes, and how one finds another.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::Error;

/// Models and pictures are converted in memory. Copied files have no limit.
const MAX_CONVERTED_MIB: u64 = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Model,
    /// Goes into the models that name it, and not onto the disc.
    MaterialLibrary,
    Picture,
    Other,
}

#[derive(Debug)]
pub(crate) struct Source {
    pub path: PathBuf,
    /// The path from the assets folder, with `/` between its parts.
    pub name: String,
    pub kind: Kind,
}

impl Source {
    fn new(path: PathBuf, name: String) -> Self {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let kind = match extension.to_str() {
            Some("obj") => Kind::Model,
            Some("mtl") => Kind::MaterialLibrary,
            Some("png" | "jpg" | "jpeg") => Kind::Picture,
            _ => Kind::Other,
        };
        Self { path, name, kind }
    }

    /// Its result's path from the output folder, if it has one.
    pub fn output_name(&self) -> Option<String> {
        let extension = match self.kind {
            Kind::Model => dc_formats::mesh::EXTENSION,
            Kind::Picture => dc_formats::texture::EXTENSION,
            Kind::MaterialLibrary => return None,
            Kind::Other => return Some(self.name.clone()),
        };
        let (stem, _) = self.name.rsplit_once('.')?;
        Some(format!("{stem}.{extension}"))
    }

    pub fn read(&self) -> Result<Vec<u8>, Error> {
        let unreadable = Error::io(&self.path, "read it");
        if fs::metadata(&self.path).map_err(&unreadable)?.len() > MAX_CONVERTED_MIB << 20 {
            let message =
                format!("larger than the limit of {MAX_CONVERTED_MIB} MiB; the console has 16, so simplify it");
            return Err(Error::new(&self.path, message));
        }
        fs::read(&self.path).map_err(unreadable)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Sources {
    files: Vec<Source>,
    /// Indices into `files`, by the lower-case last part of the name.
    by_file_name: HashMap<String, Vec<usize>>,
}

impl Sources {
    /// Lists a folder and those below it, in order of name.
    pub fn scan(root: &Path) -> Result<Self, Error> {
        let mut sources = Self::default();
        sources.add_folder(root, "", &mut Vec::new())?;
        Ok(sources)
    }

    fn add_folder(&mut self, folder: &Path, prefix: &str, ancestors: &mut Vec<PathBuf>) -> Result<(), Error> {
        let unreadable = Error::io(folder, "list the folder");
        let real = folder.canonicalize().map_err(&unreadable)?;
        if ancestors.contains(&real) {
            return Err(Error::new(folder, "this link leads to a folder that contains it; remove the link"));
        }
        ancestors.push(real);
        let mut entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>).map_err(unreadable)?;
        entries.sort_by_key(fs::DirEntry::file_name);
        for entry in entries {
            let path = entry.path();
            let file_name = entry.file_name().into_string();
            let file_name = file_name.map_err(|_| Error::new(&path, "the name is not valid Unicode; rename it"))?;
            let lower_case = file_name.to_lowercase();
            if lower_case.starts_with('.') || matches!(&*lower_case, "thumbs.db" | "desktop.ini") {
                continue;
            }
            let name = format!("{prefix}{file_name}");
            let metadata = fs::metadata(&path).map_err(Error::io(&path, "read it"))?;
            if metadata.is_dir() {
                self.add_folder(&path, &format!("{name}/"), ancestors)?;
            } else if metadata.is_file() {
                self.by_file_name.entry(lower_case).or_default().push(self.files.len());
                self.files.push(Source::new(path, name));
            } else {
                return Err(Error::new(&path, "neither a file nor a folder; move it out of the assets"));
            }
        }
        ancestors.pop();
        Ok(())
    }

    pub fn iter(&self) -> impl Iterator<Item = &Source> {
        self.files.iter()
    }

    /// Finds the file that `from` calls `reference`, in any letter case and with either kind of slash.
    ///
    /// Exporters often write paths that were true only on the artist's machine, so a file of the same name will do:
    /// one beside `from`, or else the only one in the assets.
    pub fn resolve(&self, from: &Source, reference: &str) -> Option<&Source> {
        let reference = reference.trim_matches('"').replace('\\', "/").to_lowercase();
        let file_name = reference.rsplit('/').next()?;
        let candidates = self.by_file_name.get(file_name)?;
        let from = from.name.to_lowercase();
        let at = |relative: &str| {
            let wanted = beside(&from, relative)?;
            candidates.iter().find(|&&index| self.files[index].name.to_lowercase() == wanted)
        };
        let only = candidates.first().filter(|_| candidates.len() == 1);
        at(&reference).or_else(|| at(file_name)).or(only).map(|&index| &self.files[index])
    }
}

/// Follows `relative` from the folder that holds `file`, unless it leaves the assets.
fn beside(file: &str, relative: &str) -> Option<String> {
    let mut parts: Vec<&str> = file.split('/').collect();
    parts.pop();
    for part in relative.split('/') {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}
