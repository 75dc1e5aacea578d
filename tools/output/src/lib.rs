//! Writes the tools' output files whole or not at all.
//!
//! A file is filled under another name and then renamed. A rename replaces whatever has the name, so links are followed
//! first, and anything but a regular file is refused. Errors do not name the path: the caller does.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// Linux's limit.
const MOST_LINKS: usize = 40;

/// How the name of a file that is being filled begins and ends.
const PREFIX: &str = ".tmp";
const SUFFIX: &str = ".partial";

/// The regular file that writing to `path` would replace or create.
pub fn destination(path: &Path) -> io::Result<PathBuf> {
    match fs::metadata(path) {
        Ok(found) if found.is_dir() => return Err(io::Error::other("it is a folder; give the path of a file")),
        Ok(found) if !found.is_file() => {
            return Err(io::Error::other("it is a pipe, socket or device; give the path of a file"));
        }
        Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
        _ => {}
    }
    // `canonicalize` fails on a link whose target is yet to be written.
    let mut path = path.to_owned();
    for _ in 0..=MOST_LINKS {
        match fs::read_link(&path) {
            Ok(target) => path = folder_of(&path).join(target),
            Err(_) => return Ok(path),
        }
    }
    Err(io::Error::other("it is a link that leads back to itself"))
}

/// Whether the two paths lead to one file, which need not exist yet.
pub fn is_same_file(first: &Path, second: &Path) -> bool {
    let real = |path: &Path| {
        let path = destination(path).ok()?;
        path.canonicalize().ok().or_else(|| Some(folder_of(&path).canonicalize().ok()?.join(path.file_name()?)))
    };
    real(first).is_some_and(|first| real(second) == Some(first))
}

/// The folder that holds `path`, which is `.` for a bare name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Replaces the file at `path` so that a reader sees either the old contents or the new.
pub fn write(path: &Path, contents: &[u8]) -> io::Result<()> {
    let mut partial = Partial::create(path)?;
    partial.file().write_all(contents)?;
    partial.finish()
}

/// Removes the unfinished files that killed programs left in `folder`. Nobody else may be writing there.
pub fn remove_leftovers(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(|name| name.starts_with(PREFIX) && name.ends_with(SUFFIX)) {
            // One that stays only takes room.
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// An output that is being filled. Dropping it leaves the destination as it was.
#[derive(Debug)]
pub struct Partial {
    temporary: NamedTempFile,
    destination: PathBuf,
}

impl Partial {
    /// Starts the file that will become `path`.
    pub fn create(path: &Path) -> io::Result<Self> {
        Self::create_in(folder_of(path), path)
    }

    /// The same, but it waits in `scratch`, which is on the file system of `path`.
    pub fn create_in(scratch: &Path, path: &Path) -> io::Result<Self> {
        let destination = destination(path)?;
        // A link may lead to another file system.
        let folder = if destination == path { scratch } else { folder_of(&destination) };
        // `File::create_new` gives the usual permissions, where a temporary file's are private.
        let temporary =
            tempfile::Builder::new().prefix(PREFIX).suffix(SUFFIX).make_in(folder, |path| File::create_new(path))?;
        Ok(Self { temporary, destination })
    }

    /// Where the contents go.
    pub fn file(&mut self) -> &mut File {
        self.temporary.as_file_mut()
    }

    /// Puts the file in its place.
    pub fn finish(self) -> io::Result<()> {
        self.temporary.persist(self.destination)?;
        Ok(())
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use std::os::unix::fs::{FileTypeExt, symlink};

    #[test]
    fn links_are_followed_and_kept() {
        let folder = tempfile::tempdir().unwrap();
        let [link, target, circle] = ["link", "target", "circle"].map(|name| folder.path().join(name));
        symlink("target", &link).unwrap();
        for contents in [b"new", b"old"] {
            assert!(is_same_file(&link, &target) && !is_same_file(&link, &circle));
            write(&link, contents).unwrap();
            assert!(link.is_symlink() && fs::read(&target).unwrap() == contents);
        }
        symlink("circle", &circle).unwrap();
        assert!(write(&circle, b"").is_err() && circle.is_symlink());
    }

    #[test]
    fn a_pipe_is_refused_and_an_unfinished_file_leaves_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let pipe = folder.path().join("pipe");
        assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        assert!(write(&pipe, b"").unwrap_err().to_string().contains("pipe"));
        assert!(fs::metadata(&pipe).unwrap().file_type().is_fifo());
        drop(Partial::create(&folder.path().join("unfinished")).unwrap());
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}
