//! The output folder, and the state that is kept beside it.

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use dc_catalog::Catalog;
use xxhash_rust::xxh3::xxh3_64;

use super::Task;
use super::journal::{Journal, Record};
use crate::files::{Stamp, hash_file, real_path, sweep};
use crate::job::{Contents, Outcome};
use crate::{Error, Result};

pub(super) struct Output {
    root: PathBuf,
    /// Holds the journal, the lock, and files that are being written.
    state: PathBuf,
    journal: Journal,
    /// Any other build of the converter may convert differently.
    converter: Option<[u64; 2]>,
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
        let converter = converter.map(|stamp| [stamp.len, stamp.modified]);
        Ok(Self { journal: Journal::open(&state.join("journal"))?, root, state, converter, _lock })
    }

    fn recipe(&self, task: &Task) -> u64 {
        let (version, kind) = (env!("CARGO_PKG_VERSION"), task.source.class().name);
        xxh3_64(format!("{version} {:?} {kind} {:?}", self.converter, task.options.values).as_bytes())
    }

    /// The task's record, if its outputs are up to date.
    pub fn current_record(&self, task: &Task, catalog: &Catalog) -> Option<Record> {
        let mut record = self.journal.records.get(task.source.name())?.clone();
        // After a power cut, a file may have its size and its time and not its contents.
        let is_intact = |(name, hash): &(String, u64)| hash_file(&self.root.join(name)).is_ok_and(|now| now == *hash);
        let is_current = record.recipe == Some(self.recipe(task))
            && record.outputs.iter().all(is_intact)
            && record.inputs.refresh(catalog, task.source);
        is_current.then_some(record)
    }

    /// Deletes what no task made or will make, since a file may now be wanted where a folder was.
    pub fn make_room_for(&self, tasks: &[Task]) -> Result<()> {
        let records = tasks.iter().filter_map(|task| self.journal.records.get(task.source.name()));
        self.keep_only(output_names(records).chain(tasks.iter().map(|task| task.output_name.as_str())).collect())
    }

    pub fn store(&self, task: &Task, catalog: &Catalog, outcome: Outcome) -> Result<Record> {
        let Outcome { mut inputs, warnings, usage, is_sound, is_streamed, .. } = outcome;
        let mut outputs = Vec::new();
        for (name, contents) in outcome.outputs {
            let path = self.root.join(&name);
            contents.store(&self.state, &path)?;
            let hash = match contents {
                Contents::Bytes(bytes) => xxh3_64(&bytes),
                Contents::CopyOf(_) => hash_file(&path).map_err(Error::io(&path, "read it back"))?,
            };
            outputs.push((name, hash));
        }
        // If a source was saved meanwhile, the outputs may be of either version, and must not be trusted again.
        let recipe = inputs.refresh(catalog, task.source).then(|| self.recipe(task));
        let (name, usage) = (task.source.name().to_owned(), usage.0);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Job, Options};

    #[test]
    fn a_source_that_is_saved_during_its_conversion_is_converted_again() {
        let folder = tempfile::tempdir().unwrap();
        let [assets, converted, file] = ["assets", "out", "assets/a.txt"].map(|name| folder.path().join(name));
        fs::create_dir(&assets).and_then(|()| fs::write(&file, "first")).unwrap();
        let catalog = Catalog::scan(&assets, &Default::default()).unwrap();
        let task = Task { source: &catalog.sources()[0], output_name: "a.txt".into(), options: Options::default() };
        for (saved, is_trusted) in [("other", false), ("first", true)] {
            let job = Job::new(&catalog, task.source, task.output_name.clone(), Options::default());
            job.copy().unwrap();
            fs::write(&file, saved).unwrap();
            Output::open(&converted, &assets).unwrap().store(&task, &catalog, job.finish()).unwrap();
            fs::write(&file, "first").unwrap();
            let record = Output::open(&converted, &assets).unwrap().current_record(&task, &catalog);
            assert_eq!(record.is_some(), is_trusted);
        }
    }
}
