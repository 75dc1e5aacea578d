//! The output folder, and the stamps that say what each file in it was made from.

use std::collections::{BTreeSet, HashSet};
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::Error;

/// Stamps are a cache: those of another version are forgotten, not refused.
const STAMPS_HEADER: &str = "dc-assets stamps 1";

pub(super) struct Output {
    root: PathBuf,
    old_stamps: HashSet<u64>,
    /// Stamps of the files that have been checked or written in this run.
    stamps: Vec<u64>,
}

impl Output {
    pub fn open(folder: &Path, source: &Path) -> Result<Self, Error> {
        let source = source.canonicalize().map_err(Error::io(source, "list the folder"))?;
        let root = real_path(folder).map_err(Error::io(folder, "make the folder"))?;
        if root.starts_with(&source) || source.starts_with(&root) {
            return Err(Error::new(folder, "the output and the assets are inside one another; choose another output"));
        }
        fs::create_dir_all(&root).map_err(Error::io(folder, "make the folder"))?;
        let mut output = Self { root, old_stamps: HashSet::new(), stamps: Vec::new() };
        let stamps_path = output.sibling("stamps");
        match fs::read(&stamps_path) {
            Ok(bytes) => output.old_stamps = parse_stamps(&String::from_utf8_lossy(&bytes)),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                if fs::read_dir(folder).map_err(Error::io(folder, "list the folder"))?.next().is_some() {
                    let message =
                        "it holds files that the converter did not make, and would delete; empty it or choose another";
                    return Err(Error::new(folder, message));
                }
                // Claim the folder now, in case this run is interrupted.
                output.save_stamps(true)?;
            }
            Err(cause) => return Err(Error::io(&stamps_path, "read it")(cause)),
        }
        Ok(output)
    }

    /// Deletes every file but those named, and the folders that this empties.
    pub fn keep_only(&self, names: HashSet<&str>) -> Result<(), Error> {
        sweep(&self.root, "", &names).map_err(Error::io(&self.root, "remove stale files"))
    }

    pub fn is_current(&mut self, name: &str, fingerprint: u64) -> bool {
        let stamp = self.stamp(name, fingerprint).ok().filter(|stamp| self.old_stamps.contains(stamp));
        self.stamps.extend(stamp);
        stamp.is_some()
    }

    pub fn write(
        &mut self,
        name: &str,
        fingerprint: u64,
        fill: impl FnOnce(&mut File) -> io::Result<()>,
    ) -> Result<(), Error> {
        let path = self.root.join(name);
        self.replace(&path, fill)?;
        let stamp = self.stamp(name, fingerprint).map_err(Error::io(&path, "read it back"))?;
        self.stamps.push(stamp);
        Ok(())
    }

    /// Keeps the stamps of files that a failed run did not reach, and drops the rest after a complete one.
    pub fn save_stamps(&self, complete: bool) -> Result<(), Error> {
        let unvisited = self.old_stamps.iter().filter(|_| !complete);
        let stamps: BTreeSet<_> = self.stamps.iter().chain(unvisited).collect();
        let lines: String = stamps.iter().map(|stamp| format!("{stamp:016x}\n")).collect();
        self.replace(&self.sibling("stamps"), |file| write!(file, "{STAMPS_HEADER}\n{lines}"))
    }

    /// Covers the output file's size and time as well as its input, so that one changed by hand is made again.
    fn stamp(&self, name: &str, fingerprint: u64) -> io::Result<u64> {
        let metadata = fs::metadata(self.root.join(name))?;
        let mut hasher = DefaultHasher::new();
        (name, fingerprint, metadata.len(), metadata.modified()?).hash(&mut hasher);
        Ok(hasher.finish())
    }

    fn replace(&self, path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> Result<(), Error> {
        let temporary = self.sibling(&format!("{}.partial", std::process::id()));
        let result = path
            .parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fill(&mut File::create(&temporary)?))
            .and_then(|()| fs::rename(&temporary, path));
        if result.is_err() {
            _ = fs::remove_file(&temporary);
        }
        result.map_err(Error::io(path, "write it"))
    }

    fn sibling(&self, extension: &str) -> PathBuf {
        self.root.with_added_extension(extension)
    }
}

/// Like `canonicalize`, for a path whose last parts may not exist yet.
fn real_path(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    match (path.canonicalize(), path.parent(), path.file_name()) {
        (Err(_), Some(parent), Some(name)) => Ok(real_path(parent)?.join(name)),
        (result, ..) => result,
    }
}

fn parse_stamps(text: &str) -> HashSet<u64> {
    let mut lines = text.lines();
    if lines.next() != Some(STAMPS_HEADER) {
        return HashSet::new();
    }
    lines.filter_map(|line| u64::from_str_radix(line, 16).ok()).collect()
}

fn sweep(folder: &Path, prefix: &str, keep: &HashSet<&str>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
        if entry.file_type()?.is_dir() {
            sweep(&entry.path(), &format!("{name}/"), keep)?;
            if fs::read_dir(entry.path())?.next().is_none() {
                fs::remove_dir(entry.path())?;
            }
        } else if !keep.contains(name.as_str()) {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}
