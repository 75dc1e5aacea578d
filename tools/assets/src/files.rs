//! Writing files whole or not at all, and telling whether one has changed.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

pub(crate) use dc_output::folder_of;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use crate::{Error, Result};

/// File systems round times by as much as this, so a file written twice within it can keep its time.
const CLOCK_GRAIN_NANOS: u64 = 2_000_000_000;

/// Makes `path` either complete or untouched. The new contents wait in `scratch`, which is on the same file system.
pub(crate) fn replace_via<T>(scratch: &Path, path: &Path, fill: impl FnOnce(&mut File) -> Result<T>) -> Result<T> {
    let unwritable = Error::io(path, "write it");
    fs::create_dir_all(folder_of(path)).map_err(&unwritable)?;
    let mut partial = dc_output::Partial::create_in(scratch, path).map_err(&unwritable)?;
    let value = fill(partial.file())?;
    partial.finish().map_err(&unwritable)?;
    Ok(value)
}

/// The file that writing to `path` would replace or create.
pub(crate) fn destination(path: &Path) -> Result<PathBuf> {
    dc_output::destination(path).map_err(Error::io(path, "write it"))
}

/// Like `canonicalize`, for a path whose last parts may not exist yet.
pub(crate) fn real_path(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    match (path.canonicalize(), path.parent(), path.file_name()) {
        (Err(_), Some(parent), Some(name)) => Ok(real_path(parent)?.join(name)),
        (result, ..) => result,
    }
}

/// A file's size and times.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Stamp {
    pub len: u64,
    pub modified: u64,
    /// Unlike `modified`, this moves when another file is renamed or copied into its place. Only Unix has it.
    changed: u64,
}

impl Stamp {
    pub fn of(path: &Path) -> io::Result<Self> {
        let metadata = fs::metadata(path)?;
        Ok(Self { len: metadata.len(), modified: nanos(metadata.modified()?), changed: changed(&metadata) })
    }

    /// The stamp, if a later change to the file is sure to give another.
    pub fn settled(self) -> Option<Self> {
        let latest = self.modified.max(self.changed);
        (latest.saturating_add(CLOCK_GRAIN_NANOS) < nanos(SystemTime::now())).then_some(self)
    }
}

#[cfg(unix)]
fn changed(metadata: &fs::Metadata) -> u64 {
    use std::os::unix::fs::MetadataExt;
    nanos(UNIX_EPOCH + std::time::Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32))
}

#[cfg(not(unix))]
fn changed(_: &fs::Metadata) -> u64 {
    0
}

fn nanos(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_nanos() as u64)
}

pub(crate) fn hash_file(path: &Path) -> io::Result<u64> {
    let (mut file, mut hasher, mut chunk) = (File::open(path)?, Xxh3::new(), Vec::new());
    while (&mut file).take(1 << 20).read_to_end(&mut chunk)? > 0 {
        hasher.update(&chunk);
        chunk.clear();
    }
    Ok(hasher.digest())
}

/// Deletes every file that is not to be kept, and the folders that this empties.
pub(crate) fn sweep(folder: &Path, prefix: &str, keep: &dyn Fn(&str) -> bool) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{prefix}{}", dc_catalog::text::compose(&entry.file_name().to_string_lossy()));
        if entry.file_type()?.is_dir() {
            sweep(&entry.path(), &format!("{name}/"), keep)?;
            if fs::read_dir(entry.path())?.next().is_none() {
                fs::remove_dir(entry.path())?;
            }
        } else if !keep(&name) {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}
