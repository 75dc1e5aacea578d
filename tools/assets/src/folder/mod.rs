//! Keeps an output folder in step with an assets folder.

mod journal;
mod output;

use std::collections::HashMap;
use std::fmt;
use std::path::Path;
use std::sync::Mutex;

use dc_catalog::classes::archive::ARCHIVE;
use dc_catalog::text::fold;
use dc_catalog::{Catalog, Source};

use crate::kind::{self, Kind};
use crate::{Error, Job, Memory, Options, Result, Settings, Usage, format_size, parallel};
use journal::Record;
use output::Output;
pub(crate) use output::lock_state;

/// More errors than this at once would only hide the first.
const MAX_SHOWN_ERRORS: usize = 20;

/// What [`convert_folder`] did.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// Assets that were converted or copied this time.
    pub converted: usize,
    /// Assets whose outputs were already up to date.
    pub unchanged: usize,
    /// Things to tell the user, each naming its file. They are repeated until their cause has gone.
    pub warnings: Vec<String>,
    /// Every asset, in order of name.
    pub assets: Vec<Asset>,
}

/// What one source became.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Asset {
    /// The source's path from the assets folder.
    pub name: String,
    /// The paths of its outputs, from the output folder.
    pub outputs: Vec<String>,
    /// The memory that it takes while it is loaded.
    pub usage: Usage,
    /// Whether it belongs in the sound pack.
    pub is_sound: bool,
    /// Whether it may go in a pack.
    pub may_pack: bool,
    /// Whether it may be compressed there.
    pub may_compress: bool,
}

/// An asset whose conversion is starting.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// Its path from the assets folder.
    pub name: &'a str,
    /// Its place among those to convert, from one.
    pub number: usize,
    /// How many there are to convert.
    pub total: usize,
}

/// The errors of one run: at least one, and at most one for each asset.
#[derive(Debug)]
pub struct Failure(pub Vec<Error>);

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self(vec![error])
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let [only] = &self.0[..] {
            return only.fmt(f);
        }
        write!(f, "{} assets cannot be converted", self.0.len())?;
        self.0.iter().take(MAX_SHOWN_ERRORS).try_for_each(|error| write!(f, "\n{error}"))
    }
}

impl std::error::Error for Failure {}

struct Task<'a> {
    source: &'a Source,
    output_name: String,
    options: Options,
}

/// Makes `output` hold the console's form of every file in `source`, and nothing else.
///
/// An asset is redone only when its contents, a file that it refers to, its settings or this program have changed; the
/// record of that is kept beside the folder, in `OUTPUT.state`. Because files without a source are deleted, `output`
/// must be new, empty, or filled by an earlier call. A second call for the same output waits for the first. After an
/// error or a kill, each output is either its old self or complete.
pub fn convert_folder(
    source: &Path,
    output: &Path,
    settings: &Settings,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Report, Failure> {
    let catalog = Catalog::scan(source, &settings.kinds)?;
    let warnings = settings.check(&catalog, source)?;
    let task = |(source, output_name)| Task { source, output_name, options: settings.options(source) };
    let tasks: Vec<Task> = catalog.assets().map(task).collect();
    let output = Output::open(output, source)?;

    let current = parallel::map(&tasks, |task| output.current_record(task, &catalog));
    let stale: Vec<&Task> =
        tasks.iter().zip(&current).filter(|(_, record)| record.is_none()).map(|pair| pair.0).collect();
    output.make_room_for(&tasks)?;
    let started = Mutex::new(0);
    let mut fresh = parallel::map(&stale, |task| {
        if let Ok(mut number) = started.lock() {
            *number += 1;
            progress(Progress { name: task.source.name(), number: *number, total: stale.len() });
        }
        let job = Job::new(&catalog, task.source, task.output_name.clone(), task.options.clone()).in_build();
        kind::run(Kind::of(task.source.class()).convert, &job)?;
        output.store(task, &catalog, job.finish())
    })
    .into_iter();

    let mut report = Report { converted: stale.len(), unchanged: tasks.len() - stale.len(), warnings, assets: vec![] };
    let (mut records, mut errors) = (Vec::new(), Vec::new());
    for (task, record) in tasks.iter().zip(current) {
        let record = record.map(Ok).or_else(|| fresh.next()).expect("every stale task was run");
        match record.and_then(|record| report.add(task, &record).map(|()| record)) {
            Ok(record) => records.push(record),
            Err(error) => errors.push(error),
        }
    }
    if !errors.is_empty() {
        return Err(Failure(errors));
    }
    check_names(&report.assets, source)?;
    output.finish(&records)?;
    Ok(report)
}

impl Report {
    fn add(&mut self, task: &Task, record: &Record) -> Result<()> {
        self.warnings.extend(record.warnings.iter().cloned());
        let usage = Usage(record.usage);
        for memory in Memory::ALL.into_iter().filter(|&memory| usage.of(memory) > memory.size()) {
            let [needed, size] = [usage.of(memory), memory.size()].map(format_size);
            let (path, memory) = (task.source.path().display(), memory.name());
            self.warnings.push(format!("{path}: it needs {needed} of {memory}, and the console has {size}"));
        }
        self.assets.push(Asset {
            name: record.name.clone(),
            outputs: record.outputs.iter().map(|(name, _)| name.clone()).collect(),
            usage,
            is_sound: record.is_sound,
            may_pack: task.options.flag("pack")?.unwrap_or(*task.source.class() != ARCHIVE),
            may_compress: task.options.flag("compress")?.unwrap_or(!record.is_streamed),
        });
        Ok(())
    }
}

/// The catalog has checked the main outputs, but further ones are known only now.
fn check_names(assets: &[Asset], root: &Path) -> Result<()> {
    let mut taken = HashMap::new();
    for (asset, name) in assets.iter().flat_map(|asset| asset.outputs.iter().map(move |name| (asset, name))) {
        if let Some(other) = taken.insert(fold(name), &asset.name) {
            return Err(Error::new(&root.join(&asset.name), format!("it and {other} both make {name}; rename one")));
        }
    }
    Ok(())
}
