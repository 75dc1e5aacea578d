//! Writes a scene as a model file: triangulate, cut into batches, strip, quantise, and thin out the keys.

mod batch;
mod keys;
mod quantise;
mod split;
mod strips;

use std::collections::{BTreeMap, HashMap};

use dc_formats::Buffer;
use dc_formats::model::{self, Affine, Bounds, Builder, Grid, Transform};
use glam::Vec2;

use super::geometry::{narrow, widen};
use super::material::Textures;
use super::scene::{Influence, Mesh, Scene};
use crate::{Job, Result};
use batch::OwnedBatch;

/// A vertex before it joins a batch, which quantises its texture coordinates.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Point {
    position: [i16; 3],
    normal: [i16; 3],
    /// The bits of two `f32`.
    uv: [u32; 2],
    color: u32,
    influence: Influence,
}

/// The triangles of one mesh that have one material.
#[derive(Default)]
struct Surface {
    points: Vec<Point>,
    numbers: HashMap<Point, u32>,
    triangles: Vec<[u32; 3]>,
}

impl Surface {
    fn number(&mut self, point: Point) -> u32 {
        *self.numbers.entry(point).or_insert_with(|| {
            self.points.push(point);
            self.points.len() as u32 - 1
        })
    }
}

/// Numbers things in the order of their first use, which leaves out the unused.
#[derive(Default)]
struct Used {
    order: Vec<usize>,
    numbers: HashMap<usize, usize>,
}

impl Used {
    fn number(&mut self, index: usize) -> usize {
        *self.numbers.entry(index).or_insert_with(|| {
            self.order.push(index);
            self.order.len() - 1
        })
    }
}

pub(super) fn encode(job: &Job, scene: &Scene) -> Result<Buffer> {
    let (mut builder, mut meshes, mut materials) = (Builder::new(), Used::default(), Used::default());
    for node in &scene.nodes {
        let rest = Transform {
            translation: narrow(node.rest.translation),
            rotation: node.rest.rotation.normalize().as_quat().into(),
            scale: narrow(node.rest.scale),
        };
        builder.add_node(&node.name, node.parent, node.mesh.map(|mesh| meshes.number(mesh)), rest);
    }

    // Textures come before the slow work, so that a missing one is reported at once.
    let mut has_clear_vertices = vec![false; scene.materials.len()];
    for face in meshes.order.iter().flat_map(|&mesh| &scene.meshes[mesh].geometry.faces) {
        materials.number(face.material);
        has_clear_vertices[face.material] |= face.corners.iter().any(|corner| corner.color >> 24 != 255);
    }
    let mut textures = Textures::new(job, scene)?;
    for &index in &materials.order {
        let material = &scene.materials[index];
        builder.add_material(material.for_console(textures.path(material)?, has_clear_vertices[index]));
    }

    for &mesh in &meshes.order {
        add_mesh(&mut builder, scene, &scene.meshes[mesh], &materials);
    }
    for clip in &scene.clips {
        keys::add_animation(&mut builder, clip, &scene.nodes);
    }
    builder.finish(scene.bounds()).map_err(|cause| job.error(cause))
}

fn add_mesh(builder: &mut Builder, scene: &Scene, mesh: &Mesh, materials: &Used) {
    let geometry = &mesh.geometry;
    let used = || geometry.faces.iter().flat_map(|face| &face.corners).map(|corner| corner.position);
    // One grid for the whole mesh, so that no crack opens between its batches.
    let grid = quantise::grid(used().map(|position| geometry.positions[position]));

    let (mut surfaces, mut joints) = (BTreeMap::<usize, Surface>::new(), Used::default());
    for face in &geometry.faces {
        let uv_transform = scene.materials[face.material].uv_transform;
        let points = face.corners.iter().map(|corner| {
            let uv = uv_transform.transform_point2(Vec2::from(corner.uv));
            let normal = widen(corner.normal).try_normalize().unwrap_or(glam::DVec3::Y);
            let renumber = |influence: &Influence| Influence {
                joints: influence.joints.map(|joint| joints.number(joint.into()) as u16),
                ..*influence
            };
            Point {
                position: quantise::snap(&grid, geometry.positions[corner.position]),
                normal: narrow(normal).map(|n| (n * model::Vertex::NORMAL_SCALE).round() as i16),
                uv: [uv.x + 0.0, 1.0 - uv.y].map(f32::to_bits),
                color: corner.color,
                influence: mesh.influences.get(corner.position).map(renumber).unwrap_or_default(),
            }
        });
        let points: Vec<Point> = points.collect();
        let surface = surfaces.entry(materials.numbers[&face.material]).or_default();
        for triangle in geometry.triangulate(face) {
            let corners = triangle.map(|corner| points[corner]);
            let [a, b, c] = corners.map(|point| (point.position, point.influence));
            if a != b && b != c && c != a {
                let numbers = corners.map(|point| surface.number(point));
                surface.triangles.push(numbers);
            }
        }
    }

    for (&material, surface) in surfaces.iter().filter(|(_, surface)| !surface.triangles.is_empty()) {
        let groups = split::split(&surface.points, &surface.triangles, &grid);
        let batch = |triangles: &Vec<_>| OwnedBatch::new(&surface.points, triangles, &grid, !mesh.joints.is_empty());
        let batches = crate::parallel::map(&groups, batch);
        builder.add_part(material, batches.iter().map(OwnedBatch::borrow));
    }
    let points: Vec<&Point> = surfaces.values().flat_map(|surface| &surface.points).collect();
    let bounds = Bounds::around(points.iter().map(|point| grid.point(point.position)));
    builder.add_mesh(bounds, grid, &skin(mesh, &joints, &points, &grid));
}

fn skin(mesh: &Mesh, joints: &Used, points: &[&Point], grid: &Grid<3>) -> Vec<model::Joint> {
    let mut moved = vec![Vec::new(); joints.order.len()];
    for point in points.iter().filter(|_| !mesh.joints.is_empty()) {
        point.influence.joints.iter().for_each(|&joint| moved[usize::from(joint)].push(grid.point(point.position)));
    }
    let joints = joints.order.iter().map(|&joint| mesh.joints[joint]).zip(moved);
    joints
        .map(|(joint, moved)| model::Joint {
            inverse_bind: Affine(joint.inverse_bind.to_cols_array_2d().map(|column| column.map(|n| n as f32))),
            bounds: quantise::sphere(&moved),
            node: joint.node as u32,
        })
        .collect()
}
