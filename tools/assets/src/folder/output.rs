//! The output folder, and the state that is kept beside it.

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use dc_catalog::Catalog;
use xxhash_rust::xxh3::xxh3_64;

use super::Task;
use super::journal::{Journal, Record};
use crate::files::{Stamp, real_path, sweep};
use crate::job::Outcome;
use crate::{Error, Result};

pub(super) struct Output {
    root: PathBuf,
    /// Holds the journal, the lock, and files that are being written.
    state: PathBuf,
    journal: Journal,
    /// Any other build of the converter may convert differently.
    converter: Option<Stamp>,
    _lock: File,
}

impl Output {
    pub fn open(folder: &Path, source: &Path) -> Result<Self> {
        let unusable = Error::io(folder, "make the folder");
        let source = source.canonicalize().map_err(Error::io(source, "list the folder"))?;
        let root = real_path(folder).map_err(&unusable)?;
        if root.starts_with(&source) || source.starts_with(&root) {
            return Err(Error::new(folder, "the output and the assets are inside one another; choose another output"));
        }
        fs::create_dir_all(&root).map_err(&unusable)?;
        // In this order, because another run makes the state before it makes any output.
        if fs::read_dir(&root).map_err(&unusable)?.next().is_some() && !root.with_added_extension("state").is_dir() {
            let message =
                "it holds files that the converter did not make, and would delete; empty it or choose another";
            return Err(Error::new(folder, message));
        }
        let (state, _lock) = lock_state(&root)?;
        let converter = std::env::current_exe().and_then(|program| Stamp::of(&program)).ok();
        Ok(Self { journal: Journal::open(&state.join("journal"))?, root, state, converter, _lock })
    }

    fn recipe(&self, task: &Task) -> u64 {
        let (version, kind) = (env!("CARGO_PKG_VERSION"), task.source.class().name);
        xxh3_64(format!("{version} {:?} {kind} {:?}", self.converter, task.options.values).as_bytes())
    }

    /// The task's record, if its outputs are up to date.
    pub fn current_record(&self, task: &Task, catalog: &Catalog) -> Option<Record> {
        let mut record = self.journal.records.get(task.source.name())?.clone();
        let is_intact =
            |(name, stamp): &(String, Stamp)| Stamp::of(&self.root.join(name)).is_ok_and(|now| now == *stamp);
        let is_current = record.recipe == self.recipe(task)
            && record.outputs.iter().all(is_intact)
            && record.inputs.refresh(catalog, task.source);
        is_current.then_some(record)
    }

    /// Deletes what no task made or will make, since a file may now be wanted where a folder was.
    pub fn make_room_for(&self, tasks: &[Task]) -> Result<()> {
        let records = tasks.iter().filter_map(|task| self.journal.records.get(task.source.name()));
        self.keep_only(output_names(records).chain(tasks.iter().map(|task| task.output_name.as_str())).collect())
    }

    pub fn store(&self, task: &Task, outcome: Outcome) -> Result<Record> {
        let Outcome { inputs, warnings, usage, is_sound, is_streamed, .. } = outcome;
        let mut outputs = Vec::new();
        for (name, contents) in outcome.outputs {
            let path = self.root.join(&name);
            contents.store(&self.state, &path)?;
            outputs.push((name, Stamp::of(&path).map_err(Error::io(&path, "read it back"))?));
        }
        let (name, recipe) = (task.source.name().to_owned(), self.recipe(task));
        let record = Record { name, recipe, inputs, outputs, warnings, usage, is_sound, is_streamed };
        self.journal.append(&record).map(|()| record)
    }

    pub fn finish(self, records: &[Record]) -> Result<()> {
        self.keep_only(output_names(records.iter()).collect())?;
        self.journal.replace(records)
    }

    fn keep_only(&self, names: HashSet<&str>) -> Result<()> {
        sweep(&self.root, "", &|name| names.contains(name)).map_err(Error::io(&self.root, "remove stale files"))
    }
}

fn output_names<'a>(records: impl Iterator<Item = &'a Record>) -> impl Iterator<Item = &'a str> {
    records.flat_map(|record| &record.outputs).map(|(name, _)| name.as_str())
}

/// The folder beside `output` that holds its state, locked until the file is dropped.
pub(crate) fn lock_state(output: &Path) -> Result<(PathBuf, File)> {
    let state = real_path(output).map_err(Error::io(output, "find it"))?.with_added_extension("state");
    let lock = fs::create_dir_all(&state).and_then(|()| File::create(state.join("lock")));
    let lock = lock.and_then(|lock| lock.lock().map(|()| lock)).map_err(Error::io(&state, "lock it"))?;
    // What a killed run was writing.
    for entry in fs::read_dir(&state).map_err(Error::io(&state, "list the folder"))?.flatten() {
        if entry.path().extension().is_some_and(|extension| extension == "partial") {
            fs::remove_file(entry.path()).map_err(Error::io(&entry.path(), "remove it"))?;
        }
    }
    Ok((state, lock))
}
