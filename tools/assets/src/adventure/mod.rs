//! What an adventure starts with, from YAML that is read as scenes are.

mod looks;
mod names;
mod properties;
mod scripts;
mod table;
mod things;

use bumpalo::Bump;
use dc_catalog::classes::adventure::ADVENTURE;
use dc_formats::adventure::{Script, Sort, Table};

use crate::kind::Kind;
use crate::scene::import::Import;
use crate::{Facts, Job, Result};

pub(crate) static KIND: Kind = Kind {
    class: &ADVENTURE,
    options: &[],
    convert: |job| load(job).map(|(file, _)| job.write_resident(file)),
    inspect: |job| Ok(load(job)?.1),
    exports: &[],
};

const MAX_MIB: usize = 1;

/// The console's form of the source, checked as the console checks it, and its facts.
fn load(job: &Job) -> Result<(Vec<u8>, Facts)> {
    let (file, format) = if job.source().extension() == "dcadv" {
        (job.bytes()?, "dcadv")
    } else {
        let arena = Bump::new();
        let import = Import::new(job, &arena);
        (table::read(job, &import, import.open(job.source())?)?.to_bytes(), "YAML")
    };
    if file.len() > MAX_MIB << 20 {
        return Err(job.error(format!("its table is larger than the limit of {MAX_MIB} MiB; put long text in a story")));
    }
    let facts = describe(&Table::parse(&file).map_err(|error| job.error(error))?, format);
    Ok((file, facts))
}

fn describe(table: &Table, format: &str) -> Facts {
    let count = |sort| table.things.iter().filter(|thing| thing.sort == sort).count();
    let scripts = table.things.iter().flat_map(|thing| thing.handlers).map(|handler| handler.script);
    let mut functions: Vec<_> = scripts
        .chain(table.options.unhandled)
        .filter_map(|script| if let Script::Function(name) = script { Some(name) } else { None })
        .collect();
    functions.sort_unstable();
    functions.dedup();
    Facts::new(ADVENTURE.name, format)
        .with("version", table::VERSION)
        .with("title", table.options.title)
        .with("rooms", count(Sort::Room))
        .with("characters", count(Sort::Character))
        .with("items", count(Sort::Item))
        .with("views", table.views.len())
        .with("cursors", table.cursors.len())
        .with("properties", table.properties.len())
        .with("functions", functions)
}
