//! Files that survive a killed build, and two builds at once.

use crate::Progress;
use anyhow::{Context, Result};
use std::fs::{self, File, TryLockError};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

/// The folder for what all projects share: `DC_CACHE_DIR`, or `cargo-dc` in the user's cache.
pub(crate) fn cache_folder() -> Result<PathBuf> {
    match std::env::var_os("DC_CACHE_DIR").filter(|folder| !folder.is_empty()) {
        Some(folder) => Ok(std::path::absolute(folder)?),
        None => {
            Ok(dirs::cache_dir().context("this user has no cache folder; name one with DC_CACHE_DIR")?.join("cargo-dc"))
        }
    }
}

/// Creates `folder` and keeps other builds out of it until the result is dropped or the process ends.
pub fn lock_folder(folder: &Path, progress: Progress) -> Result<File> {
    let lock = || -> std::io::Result<File> {
        fs::create_dir_all(folder)?;
        let file = File::create(folder.join(".lock"))?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => {
                progress("Blocking", &format!("waiting for another build in {}", folder.display()));
                file.lock()?;
            }
            // Like cargo, carry on where the file system has no locks.
            Ok(()) | Err(TryLockError::Error(_)) => {}
        }
        Ok(file)
    };
    lock().with_context(|| format!("cannot write in {}", folder.display()))
}

/// Replaces the file at `path` so that a reader sees either the old contents or the new.
pub fn write_atomically(path: &Path, contents: &[u8]) -> Result<()> {
    dc_output::write(path, contents).with_context(|| format!("cannot write {}", path.display()))
}

pub(crate) fn read_text(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

/// Names a cache entry after everything that it was made from.
pub(crate) fn fingerprint(inputs: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    inputs.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}
