//! One reader for each format.

pub(super) mod blend;
mod collada;
mod fbx;
mod gltf;
pub(super) mod obj;
mod stl;
mod studio;
mod text;

use super::scene::Scene;
use crate::{Job, Result};

pub(super) fn import(job: &Job) -> Result<Scene> {
    let about_source = |cause: String| job.error(cause);
    let scene = match &*job.source().extension() {
        "obj" => obj::read(job, |word| word.parse().ok())?,
        "gltf" | "glb" => gltf::read(job, &job.bytes()?)?,
        "dae" => collada::read(job)?,
        "stl" => stl::read(job)?,
        "3ds" => studio::read(job, &job.bytes()?).map_err(about_source)?,
        "fbx" => fbx::read(job, &job.bytes()?).map_err(about_source)?,
        "blend" => blend::read(job)?,
        "mesh" => super::dreamcrawler::read(job)?,
        _ => {
            return Err(
                job.error("a model's source must be .obj, .gltf, .glb, .dae, .stl, .3ds, .fbx, .blend or .mesh")
            );
        }
    };
    checked(job, scene)
}

pub(super) fn checked(job: &Job, scene: Scene) -> Result<Scene> {
    scene.check().map_err(|cause| job.error(cause)).map(|()| scene)
}

const LINES_LEFT_OUT: &str = "points, lines and curves are left out; only faces are drawn";
const MORPHS_LEFT_OUT: &str = "shape keys (morph targets) are left out; animate with bones instead";
