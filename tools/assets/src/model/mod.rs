//! Turns a model into the console's form: import a scene, bake the settings in, and encode it.

pub(crate) mod dreamcrawler;
mod encode;
mod geometry;
mod import;
mod material;
mod placement;
mod scene;
mod space;

pub use import::blend::blender;

use dc_catalog::classes::model::MODEL;
use dc_formats::Buffer;
use dc_formats::model::{Bounds, EXTENSION, Model};
use serde_json::{Value, json};

use crate::kind::Kind;
use crate::{Facts, Job, Memory, Result, picture};
use import::blend::{self, Opened};
use placement::Placement;
use scene::Scene;

const OWN_OPTIONS: [&str; 5] = ["scale", "rotation", "offset", "flatten", "missing-textures"];

/// Embedded pictures take a texture's settings from their model.
static OPTIONS: [&str; OWN_OPTIONS.len() + picture::OPTIONS.len()] = {
    let mut all = [""; _];
    let (own, for_pictures) = all.split_at_mut(OWN_OPTIONS.len());
    own.copy_from_slice(&OWN_OPTIONS);
    for_pictures.copy_from_slice(picture::OPTIONS);
    all
};

pub(crate) static KIND: Kind =
    Kind { class: &MODEL, options: &OPTIONS, convert, inspect, exports: &[("mesh", dreamcrawler::convert)] };

fn convert(job: &Job) -> Result<()> {
    if job.source().extension() != EXTENSION {
        return convert_source(job);
    }
    let file = Buffer::from(&job.bytes()?[..]);
    Model::parse(&file).map_err(|cause| job.error(cause))?;
    if Placement::of(job)?.changes_anything() {
        job.warn("it is converted already, so it is not scaled, turned or moved; use the file that it was made from");
    }
    job.uses(Memory::Ram, file.len());
    job.copy()
}

fn convert_source(job: &Job) -> Result<()> {
    let placement = Placement::of(job)?;
    let mut scene = import::import(job)?;
    scene.meshes.iter_mut().for_each(|mesh| mesh.geometry.complete_normals());
    placement.bake(&mut scene);
    scene.check().map_err(|cause| job.error(cause))?;
    let file = encode::encode(job, &scene)?;
    job.uses(Memory::Ram, file.len());
    job.write(&*file);
    Ok(())
}

fn inspect(job: &Job) -> Result<Facts> {
    let facts = Facts::new("model", &job.source().extension());
    if job.source().extension() == EXTENSION {
        let file = Buffer::from(&job.bytes()?[..]);
        return Ok(describe(facts, Model::parse(&file).map_err(|cause| job.error(cause))?));
    }
    if job.source().extension() != "blend" {
        return Ok(describe_source(facts, &import::import(job)?));
    }
    match (blend::open(job)?, blend::describe(job, facts)) {
        (Opened::Read(scene), facts) => Ok(describe_source(facts?, &scene)),
        (Opened::TooNew(cause), Ok(facts)) => Ok(facts.with("unconvertible", cause)),
        (Opened::TooNew(cause), Err(_)) => Err(job.error(cause)),
    }
}

fn describe_source(facts: Facts, scene: &Scene) -> Facts {
    let facts = facts
        .with("triangles", scene.triangle_count())
        .with("bounds", corners(scene.unskinned_bounds()))
        .with("nodes", scene.nodes.len())
        .with("meshes", scene.meshes.len())
        .with("materials", scene.materials.len())
        .with("images", scene.pictures.len())
        .with("skins", scene.meshes.iter().filter(|mesh| !mesh.joints.is_empty()).count())
        .with("animations", scene.clips.len())
        .with("clips", clips(scene.clips.iter().map(|clip| (&*clip.name, clip.duration() as f32))));
    scene.facts.iter().fold(facts, |facts, (key, value)| facts.with(key, value.clone()))
}

fn describe(facts: Facts, model: Model<'_>) -> Facts {
    let batches = || model.meshes().flat_map(|mesh| mesh.parts()).flat_map(|part| part.batches());
    facts
        .with("triangles", model.triangle_count())
        .with("bounds", corners(model.bounds()))
        .with("nodes", model.nodes().len())
        .with("meshes", model.meshes().len())
        .with("materials", model.materials().len())
        .with("batches", batches().count())
        .with("vertices", batches().map(|batch| batch.vertices.len()).sum::<usize>())
        .with("strip_vertices", batches().flat_map(|batch| batch.strips()).map(<[u8]>::len).sum::<usize>())
        .with("skins", model.meshes().filter(|mesh| !mesh.joints().is_empty()).count())
        .with("animations", model.animations().len())
        .with("clips", clips(model.animations().map(|animation| (animation.name(), animation.duration()))))
}

fn corners(bounds: Bounds) -> Value {
    json!([bounds.min, bounds.max])
}

fn clips<'a>(clips: impl Iterator<Item = (&'a str, f32)>) -> Option<Vec<Value>> {
    let rows: Vec<_> = clips.map(|(name, seconds)| json!({ "name": name, "seconds": seconds })).collect();
    Some(rows).filter(|rows| !rows.is_empty())
}
