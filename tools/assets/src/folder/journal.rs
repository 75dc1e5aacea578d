//! What each output was made from. A line is added as each asset is finished, so a killed build loses no work.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::files;
use crate::job::Inputs;
use crate::{Error, Result};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Record {
    pub name: String,
    /// Covers the converter, the kind and the settings.
    pub recipe: Option<u64>,
    pub inputs: Inputs,
    /// With their hashes, so that one that is damaged, or changed by hand, is made again.
    pub outputs: Vec<(String, u64)>,
    pub warnings: Vec<String>,
    pub usage: [u64; 3],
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
    /// This is a cache: lines that are torn, damaged or of another version, are forgotten and not refused.
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::options().create(true).append(true).open(path).map_err(Error::io(path, "write it"))?;
        let bytes = fs::read(path).map_err(Error::io(path, "read it"))?;
        let records = bytes.split(|&byte| byte == b'\n').filter_map(parse);
        Ok(Self { path: path.to_owned(), file, records: records.map(|record| (record.name.clone(), record)).collect() })
    }

    pub fn append(&self, record: &Record) -> Result<()> {
        (&self.file).write_all(line(record).as_bytes()).map_err(Error::io(&self.path, "write it"))
    }

    /// Leaves only these records.
    pub fn replace(self, records: &[Record]) -> Result<()> {
        let text: String = records.iter().map(line).collect();
        if fs::read(&self.path).is_ok_and(|bytes| bytes == text.as_bytes()) {
            return Ok(());
        }
        drop(self.file);
        files::replace_via(files::folder_of(&self.path), &self.path, |file| {
            file.write_all(text.as_bytes()).map_err(Error::io(&self.path, "write it"))
        })
    }
}

/// The line break comes first, to part this record from a torn one.
fn line(record: &Record) -> String {
    let json = serde_json::to_string(record).expect("a record is plain data");
    format!("\n{:016x} {json}", xxh3_64(json.as_bytes()))
}

fn parse(line: &[u8]) -> Option<Record> {
    let (checksum, json) = str::from_utf8(line).ok()?.split_once(' ')?;
    (u64::from_str_radix(checksum, 16) == Ok(xxh3_64(json.as_bytes()))).then(|| serde_json::from_str(json).ok())?
}
