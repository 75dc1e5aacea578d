//! Keeps an output folder in step with an assets folder.

mod output;

use std::collections::HashMap;
use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Read, Write};
use std::path::Path;

use crate::sources::{Kind, Source, Sources};
use crate::{Error, model, picture};
use output::Output;

/// Raise this when the same input would give a different output, so that old outputs are made again.
const CONVERTER_REVISION: u32 = 1;

/// What [`convert_folder`] did.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// Inputs that were converted or copied this time.
    pub converted: usize,
    /// Inputs whose outputs were already up to date.
    pub unchanged: usize,
    /// Things to tell the user about the inputs converted this time, each naming its file.
    pub warnings: Vec<String>,
}

/// Makes `output` hold the console's form of every file in `source`, and nothing else.
///
/// OBJ models become `.dcmesh` files, PNG and JPEG pictures become `.dctex` files, and other files are copied. A file
/// is redone only when its contents, or the materials that it uses, have changed; the record of that is kept beside the
/// folder, in `OUTPUT.stamps`. Because files without a source are deleted, `output` must be new, empty, or filled by
/// an earlier call. After an error, each output is either its old self or complete.
pub fn convert_folder(source: &Path, output: &Path) -> Result<Report, Error> {
    let sources = Sources::scan(source)?;
    let jobs = name_outputs(&sources)?;
    let mut output = Output::open(output, source)?;
    output.keep_only(jobs.iter().map(|(_, name)| name.as_str()).collect())?;

    let mut report = Report::default();
    let result = jobs.iter().try_for_each(|(source, name)| update(source, name, &sources, &mut output, &mut report));
    // What was converted before a failure need not be converted again after it.
    let saved = output.save_stamps(result.is_ok());
    result.and(saved).map(|()| report)
}

fn name_outputs(sources: &Sources) -> Result<Vec<(&Source, String)>, Error> {
    let jobs: Vec<_> = sources.iter().filter_map(|source| Some((source, source.output_name()?))).collect();
    let mut taken = HashMap::new();
    for (source, name) in &jobs {
        // The console looks files up without regard to case.
        if let Some(other) = taken.insert(name.to_lowercase(), &source.name) {
            return Err(Error::new(&source.path, format!("it and {other} would both become {name}; rename one")));
        }
    }
    Ok(jobs)
}

fn update(
    source: &Source,
    name: &str,
    sources: &Sources,
    output: &mut Output,
    report: &mut Report,
) -> Result<(), Error> {
    let mut hasher = DefaultHasher::new();
    (env!("CARGO_PKG_VERSION"), CONVERTER_REVISION, &source.name).hash(&mut hasher);
    let input = Input::load(source, sources, &mut hasher)?;
    let fingerprint = hasher.finish();
    if output.is_current(name, fingerprint) {
        report.unchanged += 1;
        return Ok(());
    }
    let mut store = |bytes: &[u8]| output.write(name, fingerprint, |file| file.write_all(bytes));
    match input {
        Input::Model(model) => store(&model.convert(&mut report.warnings)?),
        Input::Picture(bytes) => store(&picture::convert(&source.path, &bytes, &mut report.warnings)?),
        Input::Other => {
            output.write(name, fingerprint, |file| io::copy(&mut File::open(&source.path)?, file).map(drop))
        }
    }?;
    report.converted += 1;
    Ok(())
}

enum Input<'a> {
    Model(model::Input<'a>),
    Picture(Vec<u8>),
    Other,
}

impl<'a> Input<'a> {
    /// Reads a source, and gives `hasher` everything that its output depends on.
    fn load(source: &'a Source, sources: &Sources, hasher: &mut DefaultHasher) -> Result<Self, Error> {
        Ok(match source.kind {
            Kind::Model => {
                let model = model::Input::load(source, sources)?;
                model.hash(hasher);
                Self::Model(model)
            }
            Kind::Picture => {
                let bytes = source.read()?;
                bytes.hash(hasher);
                Self::Picture(bytes)
            }
            Kind::MaterialLibrary | Kind::Other => {
                hash_file(&source.path, hasher).map_err(Error::io(&source.path, "read it"))?;
                Self::Other
            }
        })
    }
}

fn hash_file(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    let mut file = File::open(path)?;
    let mut chunk = Vec::new();
    while (&mut file).take(1 << 20).read_to_end(&mut chunk)? > 0 {
        hasher.write(&chunk);
        chunk.clear();
    }
    Ok(())
}
