//! The folder that `dc-tool` runs in, and serves to the program.

use anyhow::{Context, Result, ensure};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;
use tempfile::TempDir;

/// Only a loop of links goes deeper.
const DEEPEST: usize = 32;

#[derive(Clone, PartialEq, Eq)]
struct Stamp {
    source: PathBuf,
    modified: SystemTime,
    size: u64,
}

/// The files in some folders, with enough about each to tell that it has changed.
#[derive(Default, PartialEq, Eq)]
pub struct FolderState(BTreeMap<PathBuf, Stamp>);

impl FolderState {
    /// Looks through `folders`, as if they were one.
    pub fn of(folders: &[PathBuf]) -> Result<Self> {
        let mut state = Self::default();
        folders.iter().try_for_each(|root| state.add(root, Path::new("")))?;
        Ok(state)
    }

    fn add(&mut self, root: &Path, within: &Path) -> Result<()> {
        let folder = root.join(within);
        ensure!(within.iter().count() < DEEPEST, "{} is nested too deeply; look for a link loop", folder.display());
        for entry in fs::read_dir(&folder).with_context(|| format!("cannot read {}", folder.display()))? {
            let name = within.join(entry?.file_name());
            let source = root.join(&name);
            // An editor's temporary file may have gone already.
            let Ok(metadata) = fs::metadata(&source) else { continue };
            if metadata.is_dir() {
                self.add(root, &name)?;
            } else if metadata.is_file() {
                self.0.insert(name, Stamp { source, modified: metadata.modified()?, size: metadata.len() });
            }
        }
        Ok(())
    }
}

/// It holds copies, as `dc-tool` lets a program write too.
pub(super) struct HostFolder {
    folder: TempDir,
    mirrored: FolderState,
}

impl HostFolder {
    pub(super) fn new() -> Result<Self> {
        Ok(Self {
            folder: tempfile::Builder::new().prefix("cargo-dc-files").tempdir()?,
            mirrored: FolderState::default(),
        })
    }

    pub(super) fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Each file is replaced in one step, so a program that has it open goes on reading the old one.
    pub(super) fn mirror(&mut self, folders: &[PathBuf]) -> Result<()> {
        let mut wanted = FolderState::of(folders)?;
        for (name, stamp) in wanted.0.clone() {
            // The engine ignores case, as a disc does, by also trying this name.
            wanted.0.entry(name.as_os_str().to_ascii_lowercase().into()).or_insert(stamp);
        }
        for gone in self.mirrored.0.keys().filter(|name| !wanted.0.contains_key(*name)) {
            let _ = fs::remove_file(self.path().join(gone));
        }
        for (name, stamp) in wanted.0.iter().filter(|(name, stamp)| self.mirrored.0.get(*name) != Some(stamp)) {
            let place = self.make_room(name)?;
            let copy = tempfile::NamedTempFile::new_in(self.path())?.into_temp_path();
            fs::copy(&stamp.source, &copy).with_context(|| format!("cannot read {}", stamp.source.display()))?;
            copy.persist(place).with_context(|| format!("cannot serve {}", stamp.source.display()))?;
        }
        self.mirrored = wanted;
        Ok(())
    }

    pub(super) fn extract(&self, disc: &dc_disc::Image) -> Result<()> {
        disc.files()?
            .iter()
            .try_for_each(|file| Ok(fs::write(self.make_room(Path::new(&file.path))?, disc.read_file(file)?)?))
    }

    fn make_room(&self, name: &Path) -> Result<PathBuf> {
        let is_inside = name.components().all(|part| matches!(part, Component::Normal(_)));
        ensure!(is_inside, "{} is not a path within the disc", name.display());
        let place = self.path().join(name);
        fs::create_dir_all(place.parent().unwrap_or(self.path()))?;
        Ok(place)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edits_additions_and_removals_reach_the_copy() {
        let source = tempfile::tempdir().unwrap();
        let folders = [source.path().to_owned()];
        let mut host = HostFolder::new().unwrap();
        fs::create_dir(source.path().join("levels")).unwrap();
        for (name, text) in [("levels/1", "one"), ("old", "")] {
            fs::write(source.path().join(name), text).unwrap();
        }
        host.mirror(&folders).unwrap();
        assert!(host.path().join("old").exists());

        fs::write(source.path().join("levels/1"), "edited").unwrap();
        fs::rename(source.path().join("old"), source.path().join("New")).unwrap();
        host.mirror(&folders).unwrap();
        assert_eq!(fs::read_to_string(host.path().join("levels/1")).unwrap(), "edited");
        assert_eq!(["old", "new"].map(|name| host.path().join(name).exists()), [false, true]);
        assert!(host.make_room(Path::new("../outside")).is_err());
    }
}
