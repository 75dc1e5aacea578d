//! Stories in ink, from their source or from the JSON that ink's own tools make.

mod assemble;
mod compile;
mod generate;
mod json;
mod parse;
mod tree;

use std::path::Path;
use std::rc::Rc;

use dc_catalog::classes::story::STORY;
use dc_catalog::{Catalog, Source, text};
use dc_formats::story::{EXTENSION, Program, Runner};

use crate::kind::Kind;
use crate::{Error, Facts, Job, Result, Settings};

pub(crate) static KIND: Kind = Kind { class: &STORY, options: &[], convert, inspect, exports: &[] };

/// Of a story, with all that it includes.
const MOST_BYTES: usize = 4 << 20;

/// A story, the form that it was in, and what was doubtful in it.
struct Loaded {
    program: Rc<Program>,
    format: &'static str,
    warnings: Vec<Error>,
}

/// The knots and stitches that a game can start at, as `knot` and `knot.stitch`. `job` then depends on the story's files.
pub(crate) fn knots(job: &Job, story: &Source) -> Result<Vec<String>> {
    Ok(load(job, story)?.program.knots().map(str::to_owned).collect())
}

/// Compiles a story in any form, to be played here. It also gives the warnings.
pub fn open_story(path: &Path, seed: u32) -> Result<(Runner, Vec<String>)> {
    if path.is_dir() {
        return Err(Error::new(path, "this is a folder; name the story's main .ink file"));
    }
    let catalog = Catalog::lone(path, Some(&STORY))?;
    let source = &catalog.sources()[0];
    let job = Job::new(&catalog, source, String::new(), Settings::default().options(source));
    let Loaded { program, warnings, .. } = load(&job, source)?;
    let runner = Runner::new(program, seed).map_err(|fault| job.error(fault))?;
    Ok((runner, warnings.iter().map(Error::to_string).collect()))
}

fn read(job: &Job, source: &Source) -> Result<Vec<u8>> {
    // What has been compiled may be larger than its source.
    let most = if source.extension() == "ink" { MOST_BYTES } else { 2 * MOST_BYTES };
    if source.path().metadata().is_ok_and(|metadata| metadata.len() > most as u64) {
        return Err(Error::new(
            source.path(),
            format!("larger than the limit of {} MiB for a story; split it", most >> 20),
        ));
    }
    job.read(source)
}

fn load(job: &Job, source: &Source) -> Result<Loaded> {
    let (bytes, path) = (read(job, source)?, source.path());
    let (format, file, warnings) = if source.extension() == EXTENSION || bytes.starts_with(b"DCST\x01\0") {
        (EXTENSION, bytes, Vec::new())
    } else {
        let text = text::decode(&bytes);
        if source.extension() == "json" || json::is_json(&text) {
            let story = serde_json::from_str(&text).map_err(|cause| Error::new(path, format!("not JSON: {cause}")))?;
            ("ink JSON", json::link(&story).map_err(|cause| Error::new(path, cause))?.to_bytes(), Vec::new())
        } else {
            let (program, warnings) = compile::compile(job, source, &text)?;
            ("ink", program.to_bytes(), warnings)
        }
    };
    // The console does just this, so what would fail there fails here.
    let program = Rc::new(Program::parse(&file).map_err(|cause| Error::new(path, cause))?);
    Runner::new(program.clone(), 0)
        .map_err(|fault| Error::new(path, format!("its variables cannot be set up: {fault}")))?;
    Ok(Loaded { program, format, warnings })
}

fn convert(job: &Job) -> Result<()> {
    let Loaded { program, warnings, .. } = load(job, job.source())?;
    warnings.iter().for_each(|warning| job.warn_of(warning));
    let file = program.to_bytes();
    job.write_resident(file);
    Ok(())
}

fn inspect(job: &Job) -> Result<Facts> {
    let Loaded { program, format, .. } = load(job, job.source())?;
    Ok(Facts::new("story", format)
        .with("size", program.to_bytes().len())
        .with("instructions", program.ops.len())
        .with("counters", program.counters.len())
        .with("knots", program.knots().collect::<Vec<_>>())
        .with("variables", program.variables().collect::<Vec<_>>())
        .with("externals", program.externals().map(|(name, _)| name).collect::<Vec<_>>()))
}
