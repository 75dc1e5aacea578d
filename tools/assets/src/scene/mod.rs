//! Scenes, prefabs, environments and projects, from YAML in the layout of Chained Engine's editor.

mod cast;
mod documents;
mod ending;
mod entity;
mod environment;
mod facts;
pub(crate) mod fields;
mod gui;
pub(crate) mod import;
mod own;
mod physics;
mod play;
pub(crate) mod values;
mod visuals;
pub(crate) mod yaml;

use bumpalo::Bump;
use dc_catalog::Class;
use dc_catalog::classes::scene as classes;

use crate::kind::Kind;
use crate::{Facts, Job, Result};
use import::Import;
use yaml::Node;

pub(crate) static SCENE: Kind = kind(&classes::SCENE);
pub(crate) static PREFAB: Kind = kind(&classes::PREFAB);
pub(crate) static ENVIRONMENT: Kind = kind(&classes::ENVIRONMENT);
pub(crate) static PROJECT: Kind = kind(&classes::PROJECT);

const fn kind(class: &'static Class) -> Kind {
    Kind {
        class,
        options: &[],
        convert: |job| load(job).map(|(file, _)| job.write_resident(file)),
        inspect: |job| Ok(load(job)?.1),
        exports: &[],
    }
}

type Compile = for<'a> fn(&'a Import<'a>, Node<'a>) -> Result<Vec<u8>>;

fn steps(class: &Class) -> (Compile, facts::Describe) {
    match class {
        _ if *class == classes::PREFAB => (documents::prefab, facts::SCENE),
        _ if *class == classes::ENVIRONMENT => (documents::environment, facts::ENVIRONMENT),
        _ if *class == classes::PROJECT => (documents::project, facts::PROJECT),
        _ => (documents::scene, facts::SCENE),
    }
}

/// The console's form of the source, checked as the console checks it, and the facts of both.
fn load(job: &Job) -> Result<(Vec<u8>, Facts)> {
    let (class, extension) = (job.source().class(), job.source().extension());
    let (compile, describe) = steps(class);
    let describe =
        |file: &[u8], format| describe(Facts::new(class.name, format), file).map_err(|error| job.error(error));
    if extension.starts_with("dc") {
        let file = job.bytes()?;
        return describe(&file, &extension).map(|facts| (file, facts));
    }
    let arena = Bump::new();
    let import = Import::new(job, &arena);
    let document = import.open(job.source())?;
    let file = compile(&import, document)?;
    import.finish();
    let facts = facts::of_source(describe(&file, "YAML")?, documents::unnest(&import, document));
    Ok((file, facts))
}
