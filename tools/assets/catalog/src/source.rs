//! One file, or one folder that is converted as a whole.

use std::fs;
use std::path::{Path, PathBuf};

use crate::classes::{Class, Output};
use crate::{Error, Result};

/// Files are converted in memory. Those that are only copied have no limit.
const MAX_CONVERTED_MIB: u64 = 256;

/// A file, or a folder that is converted as a whole.
#[derive(Clone, Debug)]
pub struct Source {
    pub(crate) path: PathBuf,
    pub(crate) name: String,
    pub(crate) class: &'static Class,
    pub(crate) is_folder: bool,
    /// It goes into another asset, and not onto the disc.
    pub(crate) is_part: bool,
}

impl Source {
    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its path from the assets folder, with `/` between folders.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The last part of its name.
    pub fn file_name(&self) -> &str {
        file_name(&self.name)
    }

    /// Its file name without the extension.
    pub fn stem(&self) -> &str {
        split_extension(self.file_name()).0
    }

    /// Its extension in lower case, which may be empty.
    pub fn extension(&self) -> String {
        split_extension(self.file_name()).1.to_lowercase()
    }

    /// What it is taken for.
    pub fn class(&self) -> &'static Class {
        self.class
    }

    /// Whether it is a folder.
    pub fn is_folder(&self) -> bool {
        self.is_folder
    }

    /// The path by which the console opens what it becomes, if it becomes anything.
    pub fn output_name(&self) -> Option<String> {
        match self.class.output {
            _ if self.is_part => None,
            Output::Nothing => None,
            Output::SameName => Some(self.name.clone()),
            Output::Extension(extension) => {
                let folder = &self.name[..self.name.len() - self.file_name().len()];
                Some(format!("{folder}{}.{extension}", self.stem()))
            }
        }
    }

    /// Reads the file, unless it is too large to convert.
    pub fn read(&self) -> Result<Vec<u8>> {
        let unreadable = Error::io(&self.path, "read it");
        if fs::metadata(&self.path).map_err(&unreadable)?.len() > MAX_CONVERTED_MIB << 20 {
            let message =
                format!("larger than the limit of {MAX_CONVERTED_MIB} MiB; the console has 16, so simplify it");
            return Err(Error::new(&self.path, message));
        }
        let bytes = fs::read(&self.path).map_err(unreadable)?;
        if bytes.starts_with(b"version https://git-lfs.") {
            return Err(Error::new(&self.path, "it is only Git LFS's pointer to the file; run `git lfs pull`"));
        }
        Ok(bytes)
    }
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

pub(crate) fn split_extension(file_name: &str) -> (&str, &str) {
    file_name.rsplit_once('.').unwrap_or((file_name, ""))
}
