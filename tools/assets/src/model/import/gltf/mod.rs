//! Reads glTF 2.0, as text or GLB.
//!
//! The `gltf` crate refuses quantised meshes, and panics on accessors that overrun their buffers, so this reader is
//! ours.

mod animation;
mod data;
mod material;
mod mesh;
mod schema;

use std::collections::HashMap;

use glam::{DAffine3, DMat4, DVec3};
use serde_json::Value;

use crate::model::scene::{Joint, Scene};
use crate::model::space::{Transform, rotation};
use crate::{Job, Result};
use data::Data;
use schema::{Document, get};

/// Without these the geometry or the pictures cannot be read at all.
const COMPRESSIONS: [&str; 5] = ["draco", "meshopt", "basisu", "webp", "avif"];

pub(super) fn read(job: &Job, file: &[u8]) -> Result<Scene> {
    read_with_image_names(job, file).map(|(scene, _)| scene)
}

/// Also gives the name of each of the scene's pictures.
pub(super) fn read_with_image_names(job: &Job, file: &[u8]) -> Result<(Scene, Vec<String>)> {
    let (json, binary_chunk) = data::split(file).map_err(|cause| job.error(cause))?;
    let document = parse(dc_catalog::text::decode(json).trim_end_matches('\0')).map_err(|error| {
        let problem = if error.is_eof() { "it is cut short" } else { "it is not glTF 2.0" };
        job.error(format!("{problem} ({error}); export it again"))
    })?;
    if !document.asset.version.starts_with("2.") {
        return Err(job.error("it is not glTF 2.0; export it again"));
    }
    for extension in &document.extensions_required {
        if COMPRESSIONS.iter().any(|compression| extension.contains(compression)) {
            return Err(
                job.error(format!("it needs {extension}; export it without compression, with PNG or JPEG pictures"))
            );
        }
    }
    let scene = build(job, &Data::load(job, &document, binary_chunk)?).map_err(|cause| job.error(cause))?;
    Ok((scene, document.images.into_iter().map(|image| image.name).collect()))
}

/// The standard lets a whole number be written as `1.0`, which serde refuses for an index.
fn parse(json: &str) -> serde_json::Result<Document> {
    fn drop_zero_fractions(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(drop_zero_fractions),
            Value::Object(members) => members.values_mut().for_each(drop_zero_fractions),
            _ => {
                if let Some(number) = value.as_f64().filter(|&number| f64::from(number as u32) == number) {
                    *value = (number as u32).into();
                }
            }
        }
    }
    serde_json::from_str(json).or_else(|error_with_line| {
        let mut value = serde_json::from_str(json)?;
        drop_zero_fractions(&mut value);
        serde_json::from_value(value).map_err(|_| error_with_line)
    })
}

fn build(job: &Job, data: &Data) -> Result<Scene, String> {
    let (document, mut scene) = (data.document, Scene::default());
    let uv_sets = material::add_all(job, data, &mut scene)?;
    let (numbers, shown) = add_nodes(document, &mut scene)?;

    let mut meshes = HashMap::new();
    for (node, number) in shown.into_iter().map(|(index, number)| (&document.nodes[index], number)) {
        let Some(index) = node.mesh else { continue };
        let mesh = match meshes.get(&(index, node.skin)) {
            Some(&mesh) => mesh,
            None => {
                let joints = node.skin.map(|skin| joints(data, skin, &numbers)).transpose()?.unwrap_or_default();
                let mesh = mesh::read(job, data, index, joints, &uv_sets, &mut scene)?;
                scene.add_mesh(mesh)?
            }
        };
        meshes.insert((index, node.skin), mesh);
        scene.show(number, mesh)?;
    }
    for animation in &document.animations {
        let clip = animation::read(data, animation, &numbers, &mut scene)?;
        scene.clips.extend(Some(clip).filter(|clip| !clip.tracks.is_empty()));
    }
    let Document { nodes, meshes, skins, animations, .. } = document;
    let counts =
        [("nodes", nodes.len()), ("meshes", meshes.len()), ("skins", skins.len()), ("animations", animations.len())];
    scene.facts.extend(counts.map(|(key, count)| (key, count.into())));
    Ok(scene)
}

/// The scene's number for each of the document's nodes; and both numbers of those that are to be seen.
type Numbering = (Vec<Option<usize>>, Vec<(usize, usize)>);

fn add_nodes(document: &Document, scene: &mut Scene) -> Result<Numbering, String> {
    let mut is_child = vec![false; document.nodes.len()];
    for &child in document.nodes.iter().flat_map(|node| &node.children) {
        if *get(&is_child, child, "node")? {
            return Err(format!("node {child} has two parents; export it again"));
        }
        is_child[child] = true;
    }
    let all_roots: Vec<usize> = (0..is_child.len()).filter(|&node| !is_child[node]).collect();
    let chosen =
        if document.scenes.is_empty() { &all_roots } else { &get(&document.scenes, document.scene, "scene")?.nodes };

    let (mut numbers, mut shown) = (vec![None; document.nodes.len()], Vec::new());
    let mut add_trees = |roots: &[usize], numbers: &mut [Option<usize>], is_shown: bool| {
        let mut pending: Vec<_> = roots.iter().rev().map(|&root| (root, None)).collect();
        while let Some((index, parent)) = pending.pop() {
            let node = get(&document.nodes, index, "node")?;
            if numbers[index].is_none() {
                let number = add_node(node, parent, scene)?;
                numbers[index] = Some(number);
                shown.extend(is_shown.then_some((index, number)));
                pending.extend(node.children.iter().rev().map(|&child| (child, Some(number))));
            }
        }
        Ok::<(), String>(())
    };
    add_trees(chosen, &mut numbers, true)?;
    // Some exporters leave the skeleton out of the scene.
    if document.skins.iter().flat_map(|skin| &skin.joints).any(|&joint| numbers.get(joint) == Some(&None)) {
        add_trees(&all_roots, &mut numbers, false)?;
    }
    Ok((numbers, shown))
}

fn add_node(node: &schema::Node, parent: Option<usize>, scene: &mut Scene) -> Result<usize, String> {
    if let Some(matrix) = node.matrix {
        return scene.add_node_at(&node.name, parent, affine(matrix));
    }
    let scale = node.scale.map_or(DVec3::ONE, DVec3::from);
    scene.add_node(
        &node.name,
        parent,
        Transform { translation: node.translation.into(), rotation: rotation(node.rotation), scale },
    )
}

fn joints(data: &Data, skin: usize, numbers: &[Option<usize>]) -> Result<Vec<Joint>, String> {
    let skin = get(&data.document.skins, skin, "skin")?;
    let matrices = skin.inverse_bind_matrices.map(|accessor| data.accessor(accessor)).transpose()?;
    let identity = DMat4::IDENTITY.to_cols_array();
    let joint = |(n, &node): (usize, &usize)| {
        let node = get(numbers, node, "node")?.ok_or("a joint is its own ancestor; export it again")?;
        let matrix = matrices.as_ref().map_or(Ok(identity), |matrices| matrices.get(n, identity))?;
        Ok(Joint { node, inverse_bind: affine(matrix) })
    };
    skin.joints.iter().enumerate().map(joint).collect()
}

fn affine(columns: [f64; 16]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array(&columns))
}
