//! Models, read back as the console reads them.

mod animation;
mod collada;
mod corpus;
mod damage;
mod formats;
mod gltf;
mod obj;
mod settings;

use std::path::Path;
use std::process::Command;

use dc_formats::model::{Affine, Model};

use crate::Project;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Vertex {
    position: [f32; 3],
    /// In its mesh's space.
    normal: [i16; 3],
    uv: [f32; 2],
    color: u32,
}

/// What a model file draws at rest.
fn triangles(file: &[u8]) -> Vec<[Vertex; 3]> {
    triangles_at(file, None)
}

/// What it draws at a time in the animation of some name.
fn triangles_at(file: &[u8], moment: Option<(&str, f32)>) -> Vec<[Vertex; 3]> {
    let model = Model::parse(file).unwrap();
    let mut pose: Vec<_> = model.nodes().map(|node| node.rest()).collect();
    if let Some((name, time)) = moment {
        model.animation_named(name).unwrap_or_else(|| panic!("no {name}")).sample(time, &mut pose);
    }
    let (mut placements, mut triangles) = (vec![Affine::IDENTITY; pose.len()], Vec::new());
    model.place(&pose, &mut placements);
    for (node, mesh) in model.nodes().filter_map(|node| Some((node.index(), model.mesh(node.mesh()?)))) {
        for batch in mesh.parts().flat_map(|part| part.batches()) {
            let positions: Vec<_> = mesh.positions(batch, node, &placements).collect();
            let vertex = |n: usize| Vertex {
                position: positions[n],
                normal: batch.vertices[n].normal,
                uv: batch.uv_grid.point(batch.vertices[n].uv),
                color: batch.colors.get(n).copied().unwrap_or(!0),
            };
            triangles.extend(batch.triangles().map(|triangle| triangle.map(|index| vertex(index.into()))));
        }
    }
    triangles
}

fn points(triangles: &[[Vertex; 3]]) -> Vec<[f32; 3]> {
    triangles.as_flattened().iter().map(|vertex| vertex.position).collect()
}

/// A triangle's area as seen from the positive end of an axis: negative if it shows its back.
fn area(triangle: &[Vertex; 3], axis: usize) -> f32 {
    let [a, b, c] = triangle.map(|vertex| [1, 2].map(|step| vertex.position[(axis + step) % 3]));
    ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2.0
}

fn distance(a: [f32; 3], b: [f32; 3]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f32>().sqrt()
}

/// The furthest that a point of either set is from the other set.
fn mismatch(a: &[[f32; 3]], b: &[[f32; 3]]) -> f32 {
    let gap = |point, others: &[[f32; 3]]| others.iter().map(|&other| distance(point, other)).fold(f32::MAX, f32::min);
    a.iter().map(|&point| gap(point, b)).chain(b.iter().map(|&point| gap(point, a))).fold(0.0, f32::max)
}

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/models").join(name)).unwrap()
}

/// A project with the signpost in one format.
fn sign(extension: &str) -> Project {
    let project = Project::new();
    let companion = [("obj", "sign.mtl"), ("gltf", "sign.bin")].into_iter().filter(|pair| pair.0 == extension);
    for name in [&*format!("sign.{extension}"), "letter.png"].into_iter().chain(companion.map(|pair| pair.1)) {
        project.put(name, fixture(name));
    }
    project
}

/// Times, with where Blender puts the signpost's vertices then.
fn poses() -> Vec<(f32, Vec<[f32; 3]>)> {
    serde_json::from_slice(&fixture("poses.json")).unwrap()
}

fn blender() -> Command {
    Command::new(std::env::var_os("DC_BLENDER").unwrap_or("blender".into()))
}

pub(crate) fn has_blender() -> bool {
    blender().arg("--version").output().inspect_err(|_| eprintln!("skipped: Blender is not installed")).is_ok()
}
