//! Dreamcrawler's `.mesh`: one list of triangles that share no vertices.

use dc_catalog::classes::model::MESH;
use dc_formats::mesh::{EXTENSION, MAX_VERTICES, Mesh, Vertex, write};

use super::geometry::{Corner, Face, Geometry, Smoothing};
use super::import::{self, obj};
use super::placement::Placement;
use super::scene::Scene;
use crate::kind::Kind;
use crate::{Job, Memory, Result};

pub(crate) static KIND: Kind = Kind {
    class: &MESH,
    options: &["scale", "rotation", "offset"],
    convert,
    inspect: super::inspect,
    exports: &[(dc_formats::model::EXTENSION, super::convert_source)],
};

pub(super) fn convert(job: &Job) -> Result<()> {
    let (placement, extension) = (Placement::of(job)?, job.source().extension());
    let mut scene = match &*extension {
        "obj" => obj::read(job, number_as_assimp_3).and_then(|scene| import::checked(job, scene))?,
        _ => import::import(job)?,
    };
    if extension == EXTENSION && !placement.changes_anything() {
        job.uses(Memory::Ram, job.bytes()?.len());
        return job.copy();
    }
    let triangles = scene.triangle_count();
    if !(1..=MAX_VERTICES / 3).contains(&triangles) {
        return Err(job.error(format!("a .mesh holds from 1 to {} triangles, not {triangles}", MAX_VERTICES / 3)));
    }
    scene.meshes.iter_mut().for_each(|mesh| mesh.geometry.complete_normals());
    let geometry = placement.flatten(&scene);
    let corners = geometry
        .faces
        .iter()
        .flat_map(|face| geometry.triangulate(face).into_iter().flatten().map(|corner| face.corners[corner]));
    let vertex = |Corner { position, uv, normal, .. }| Vertex { position: geometry.positions[position], uv, normal };
    let file = write(&corners.map(vertex).collect::<Vec<_>>()).map_err(|cause| job.error(cause))?;
    job.write_resident(file);
    Ok(())
}

pub(super) fn read(job: &Job) -> Result<Scene> {
    let file = job.bytes()?;
    let mesh = Mesh::parse(&file).map_err(|cause| job.error(cause))?;
    let vertices: Vec<Vertex> = mesh.vertices().collect();
    let corner = |index: u16| {
        let Vertex { uv, normal, .. } = vertices[usize::from(index)];
        Corner { uv, normal, ..Corner::at(index.into()) }
    };
    let mut scene = Scene::default();
    let material = scene.plain_material();
    let faces = mesh.triangles().map(|triangle| Face::new(triangle.map(corner).into(), material, Smoothing::Flat));
    let positions = vertices.iter().map(|vertex| vertex.position).collect();
    let added = faces.collect::<Result<_, _>>().and_then(|faces| scene.add_object("", Geometry { positions, faces }));
    added.map_err(|cause| job.error(cause))?;
    scene.facts.push(("vertices", vertices.len().into()));
    Ok(scene)
}

/// Dreamcrawler's converter rounds a number's whole part, its fraction's digits and their place value to `f32` before
/// it combines them, which often misses the nearest `f32` by a step.
fn number_as_assimp_3(word: &str) -> Option<f32> {
    let nearest: f32 = word.parse().ok()?;
    let plain = || {
        let (whole, digits) = word.trim_start_matches(['-', '+']).split_once('.')?;
        let place: f32 = format!("1e-{}", digits.len()).parse().ok()?;
        let fraction = digits.parse::<u64>().ok()? as f64 * f64::from(place);
        Some((whole.parse::<u64>().ok()? as f32 + fraction as f32).copysign(nearest))
    };
    Some(plain().unwrap_or(nearest))
}
