//! `cargo dc convert` and `cargo dc inspect`.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use dc_catalog::classes::{Output, archive::ARCHIVE, plain};
use dc_catalog::text::fold;
use dc_catalog::{Catalog, Source};

use crate::files::{destination, folder_of, real_path};
use crate::job::Outcome;
use crate::kind::{self, Kind};
use crate::{Error, Facts, Failure, Job, Result, Settings, archive, parallel, products};

/// Describes a source, a file that was converted, an ELF file or a disc image.
pub fn inspect(path: &Path, settings: &Settings) -> Result<Facts> {
    let catalog = lone(path, settings)?;
    let source = &catalog.sources()[0];
    if *source.class() == plain::COPY
        && let Some(facts) = products::inspect(path)
    {
        return facts;
    }
    let job = Job::new(&catalog, source, source.name().to_owned(), settings.options(source));
    kind::run(Kind::of(source.class()).inspect, &job)
}

fn lone(path: &Path, settings: &Settings) -> Result<Catalog> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let catalog = Catalog::lone(path, settings.kinds.covering(&name).last().map(|(_, class)| **class))?;
    let is_library = *catalog.sources()[0].class() == plain::COPY && archive::is_appended(path);
    if is_library { Catalog::lone(path, Some(&ARCHIVE)) } else { Ok(catalog) }
}

/// One source to convert.
struct Step<'a> {
    catalog: &'a Catalog,
    source: Source,
    output_name: String,
    convert: fn(&Job) -> Result<()>,
}

impl<'a> Step<'a> {
    fn for_console(catalog: &'a Catalog, source: &Source) -> Option<Self> {
        let output_name = source.output_name()?.trim_start_matches("../").to_owned();
        Some(Self { catalog, source: source.clone(), output_name, convert: Kind::of(source.class()).convert })
    }

    fn to_named_file(catalog: &'a Catalog, output: &Path) -> Result<Self> {
        let source = catalog.sources()[0].clone();
        let kind = Kind::of(source.class());
        let own = match kind.class.output {
            Output::Extension(extension) => Some((extension, kind.convert)),
            _ => None,
        };
        let choices: Vec<_> = own.into_iter().chain(kind.exports.iter().copied()).collect();
        let wanted = output.extension().unwrap_or_default();
        let Some(&(_, convert)) = choices.iter().find(|(extension, _)| wanted.eq_ignore_ascii_case(extension)) else {
            let names: Vec<_> = choices.iter().map(|(extension, _)| format!(".{extension}")).collect();
            let message = match names.is_empty() {
                true => "not a kind of file that can be converted".to_owned(),
                false => format!("it cannot become .{}; the choices are {}", wanted.display(), names.join(", ")),
            };
            return Err(Error::new(source.path(), message));
        };
        let output_name = output.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { catalog, source, output_name, convert })
    }
}

/// What [`convert`] did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Converted {
    /// The files that were written.
    pub files: Vec<PathBuf>,
    /// Things to tell the user, each naming its file.
    pub warnings: Vec<String>,
}

/// Converts files and folders, and the assets that they refer to.
///
/// If `output` has an extension and is not a folder, it is the one input's result, in the format that the extension
/// names. Otherwise it is a folder, which gets the console's formats and keeps whatever else it holds. Nothing is
/// written unless everything can be converted.
pub fn convert(inputs: &[PathBuf], output: &Path, settings: &Settings) -> Result<Converted, Failure> {
    let ends_in_slash = output.as_os_str().to_string_lossy().ends_with(std::path::is_separator);
    let is_file = output.extension().is_some() && !output.is_dir() && !ends_in_slash;
    let (mut catalogs, mut warnings) = (Vec::new(), Vec::new());
    for input in inputs {
        let mut catalog = lone(input, settings)?;
        let first = &catalog.sources()[0];
        if first.is_folder() && !first.class().takes_folders {
            if is_file {
                return Err(Error::new(input, "a folder's results go in a folder; end -o with a slash").into());
            }
            catalog = Catalog::scan(input, &settings.kinds)?;
        } else if !is_file && (*first.class() == plain::COPY || first.output_name().is_none()) {
            warnings.push(format!("{}: not a kind of file that is converted", input.display()));
        }
        if inputs.len() == 1 {
            warnings.extend(settings.check(&catalog, input)?);
        }
        if let Some(first) = catalogs.first() {
            catalog.share_listings(first);
        }
        catalogs.push(catalog);
    }
    let steps = match &catalogs[..] {
        [catalog] if is_file => vec![Step::to_named_file(catalog, output)?],
        _ if is_file => return Err(Error::new(output, "several inputs need a folder; end -o with a slash").into()),
        _ => catalogs.iter().flat_map(|c| c.sources().iter().filter_map(move |s| Step::for_console(c, s))).collect(),
    };
    let outcomes = run(steps, settings)?;
    let files = write(&outcomes, if is_file { folder_of(output) } else { output })?;
    warnings.extend(outcomes.into_iter().flat_map(|(_, outcome)| outcome.warnings));
    Ok(Converted { files, warnings })
}

/// Runs the steps, and then those for what their outputs link to.
fn run(mut steps: Vec<Step>, settings: &Settings) -> Result<Vec<(PathBuf, Outcome)>, Failure> {
    let (mut outcomes, mut errors, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    while !steps.is_empty() {
        steps.retain(|step| seen.insert((real_path(step.source.path()).ok(), step.output_name.clone())));
        let results = parallel::map(&steps, |step| {
            let is_unlisted = step.source.is_folder() && !step.catalog.lists(&step.source);
            let own = is_unlisted.then(|| step.catalog.of_neighbor(&step.source)).transpose()?;
            let catalog = own.as_ref().unwrap_or(step.catalog);
            let job = Job::new(catalog, &step.source, step.output_name.clone(), settings.options(&step.source));
            kind::run(step.convert, &job).map(|()| job.finish())
        });
        for (step, result) in std::mem::take(&mut steps).into_iter().zip(results) {
            match result {
                Ok(outcome) => {
                    steps.extend(outcome.linked.iter().filter_map(|linked| Step::for_console(step.catalog, linked)));
                    outcomes.push((step.source.path().to_owned(), outcome));
                }
                Err(error) => errors.push(error),
            }
        }
    }
    if errors.is_empty() { Ok(outcomes) } else { Err(Failure(errors)) }
}

fn write(outcomes: &[(PathBuf, Outcome)], folder: &Path) -> Result<Vec<PathBuf>> {
    let sources: HashSet<PathBuf> = outcomes.iter().filter_map(|(source, _)| real_path(source).ok()).collect();
    let (mut files, mut taken) = (Vec::new(), HashMap::new());
    for (source, outcome) in outcomes {
        for (name, contents) in &outcome.outputs {
            let path = folder.join(name);
            if real_path(&destination(&path)?).is_ok_and(|path| sources.contains(&path)) {
                return Err(Error::new(&path, "the output would replace this input; give -o another place"));
            }
            if let Some(other) = taken.insert(fold(name), source) {
                return Err(Error::new(source, format!("it and {} would both become {name}", other.display())));
            }
            files.push((path, contents));
        }
    }
    files.into_iter().map(|(path, contents)| contents.store(folder_of(&path), &path).map(|()| path)).collect()
}
