//! What each output was made from. A line is added as each asset is finished, so a killed build loses no work.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::files::{self, Stamp};
use crate::job::Inputs;
use crate::{Error, Result, Usage};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Record {
    pub name: String,
    /// Covers the converter, the kind and the settings.
    pub recipe: u64,
    pub inputs: Inputs,
    /// With their stamps, so that one changed by hand is made again.
    pub outputs: Vec<(String, Stamp)>,
    pub warnings: Vec<String>,
    pub usage: Usage,
    pub is_sound: bool,
    pub is_streamed: bool,
}

pub(super) struct Journal {
    path: PathBuf,
    file: File,
    /// The latest of each name, from before this run.
    pub records: HashMap<String, Record>,
}

impl Journal {
    /// This is a cache: lines that are torn, or of another version, are forgotten and not refused.
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::options().create(true).append(true).open(path).map_err(Error::io(path, "write it"))?;
        let bytes = fs::read(path).map_err(Error::io(path, "read it"))?;
        let records = bytes.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice::<Record>(line).ok());
        Ok(Self { path: path.to_owned(), file, records: records.map(|record| (record.name.clone(), record)).collect() })
    }

    pub fn append(&self, record: &Record) -> Result<()> {
        (&self.file).write_all(line(record).as_bytes()).map_err(Error::io(&self.path, "write it"))
    }

    /// Leaves only these records.
    pub fn replace(self, records: &[Record]) -> Result<()> {
        let is_known = |record: &Record| self.records.get(&record.name) == Some(record);
        if records.len() == self.records.len() && records.iter().all(is_known) {
            return Ok(());
        }
        drop(self.file);
        let text: String = records.iter().map(line).collect();
        files::replace_via(files::folder_of(&self.path), &self.path, |file| {
            file.write_all(text.as_bytes()).map_err(Error::io(&self.path, "write it"))
        })
    }
}

/// The line break comes first, to part this record from a torn one.
fn line(record: &Record) -> String {
    format!("\n{}", serde_json::to_string(record).expect("a record is plain data"))
}
