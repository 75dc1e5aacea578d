//! Scenery that is baked into the fragments' own models.

use alloc::rc::Rc;
use alloc::vec::Vec;
use core::f32::consts::TAU;

use dc_formats::model::{Bounds, Grid, Material, Vertex};

use super::mesher::{Coat, Mesher};
use crate::asset::Model;
use crate::cache::Handle;
use crate::math::{self, Affine3, Mat3, Vec3, to_affine3, vec3};
use crate::physics::{Collider, Shape};
use crate::{Error, Transform};

/// Of its model, and of its collider.
const MOST_VERTICES: usize = 4096;
const POST_SIDES: u16 = 6;

/// A batch of the model, at rest.
struct Part {
    coat: Coat,
    uv_grid: Grid<2>,
    center: Vec3,
    radius: f32,
    vertices: Vec<(Vec3, Vec3, [i16; 2])>,
    colors: Vec<u32>,
    strips: Vec<u8>,
}

struct Data {
    parts: Vec<Part>,
    points: Vec<Vec3>,
    triangles: Vec<[u16; 3]>,
    /// How far any of it is from its origin.
    reach: f32,
}

/// A tree, a rock or other scenery that never changes. Clones are cheap.
///
/// Props are copied into a few models and colliders for each fragment, so they cost no entity each.
#[derive(Clone)]
pub struct Prop(Rc<Data>);

crate::describe::debug_with!(Prop {});

impl Prop {
    /// One that shows a model at rest, and stops nothing. It waits for the model, which may have 4,096 vertices.
    pub fn new(model: &Handle<Model>) -> Result<Self, Error> {
        Self::build(model, None)
    }

    /// One that is as solid as a collider. A capsule or a sphere becomes an upright post with six sides.
    pub fn solid(model: &Handle<Model>, collider: &Collider) -> Result<Self, Error> {
        Self::build(model, Some(collider))
    }

    fn build(handle: &Handle<Model>, collider: Option<&Collider>) -> Result<Self, Error> {
        let too_large = || Error::new(handle.path(), "a prop has at most 4,096 vertices; place it as a prefab");
        let (data, mut parts, mut count) = (handle.wait()?, Vec::new(), 0);
        for node in data.model().nodes() {
            let Some(mesh) = node.mesh().map(|mesh| data.model().mesh(mesh)) else { continue };
            let axes = to_affine3(&data.rest()[node.index()]).matrix3;
            if !mesh.joints().is_empty() || axes.determinant() <= 0.0 {
                return Err(Error::new(
                    handle.path(),
                    "a prop cannot be skinned or mirrored; convert it with `flatten`",
                ));
            }
            let turn = axes.inverse().transpose();
            for (part, batch) in mesh.parts().flat_map(|part| part.batches().map(move |batch| (part, batch))) {
                count += batch.vertices.len();
                if count > MOST_VERTICES {
                    return Err(too_large());
                }
                let positions = mesh.positions(batch, node.index(), data.rest());
                let center = Vec3::from(Bounds::around(positions.clone()).center());
                let unpack = |(position, vertex): ([f32; 3], &Vertex)| {
                    (position.into(), math::normalize(turn * Vec3::from(vertex.normal.map(f32::from))), vertex.uv)
                };
                let vertices: Vec<(Vec3, _, _)> = positions.zip(batch.vertices).map(unpack).collect();
                let material = unnamed(&data.materials()[part.material()]);
                parts.push(Part {
                    coat: Coat { material, texture: data.texture(part.material()).cloned() },
                    uv_grid: batch.uv_grid,
                    center,
                    radius: vertices.iter().map(|vertex| math::length(vertex.0 - center)).fold(0.0, f32::max),
                    vertices,
                    colors: batch.colors.into(),
                    strips: batch.strip_bytes.into(),
                });
            }
        }
        let (points, triangles) = collider.map_or(Some(Default::default()), surface).ok_or_else(too_large)?;
        let reaches = parts.iter().map(|part| math::length(part.center) + part.radius);
        let reach = reaches.chain(points.iter().map(|&point| math::length(point))).fold(0.0, f32::max);
        Ok(Self(Rc::new(Data { parts, points, triangles, reach })))
    }

    /// `pose` is from the corner of a fragment whose side is `size`.
    pub(super) fn add_to(&self, mesher: &mut Mesher, pose: &Transform, size: f32, is_solid: bool) -> Result<(), Error> {
        let (grid, stretch) = (mesher.grid(), pose.scale.max_element());
        let furthest = (pose.translation - Vec3::from(grid.origin)).abs().max_element() + self.0.reach * stretch;
        if !(furthest < 3.99 * size && pose.scale.min_element() > 0.0 && pose.is_sound()) {
            return Err(Error::new("", "a prop reaches over four sides from the corner, or its scale is not above 0"));
        }
        let (placement, turn) = (pose.to_affine(), Mat3::from_quat(pose.rotation));
        let to_grid = Affine3::from_mat3_translation(
            placement.matrix3 * (1.0 / mesher.step),
            (placement.translation - Vec3::from(grid.origin)) * (1.0 / mesher.step),
        );
        for part in &self.0.parts {
            mesher.vertices.extend(part.vertices.iter().map(|&(position, normal, uv)| Vertex {
                position: Mesher::whole(to_grid.transform_point3(position)),
                normal: Mesher::pack(turn * normal),
                uv,
            }));
            mesher.colors.extend_from_slice(&part.colors);
            mesher.strips.extend_from_slice(&part.strips);
            let coat = mesher.coat(&part.coat);
            mesher.close_within(coat, part.uv_grid, placement.transform_point3(part.center), part.radius * stretch);
        }
        if is_solid {
            let first = mesher.points.len() as u16;
            mesher.points.extend(self.0.points.iter().map(|&point| placement.transform_point3(point)));
            mesher.triangles.extend(self.0.triangles.iter().map(|&[a, b, c]| [first + a, first + b, first + c]));
        }
        Ok(())
    }
}

impl Transform {
    pub(super) fn is_sound(&self) -> bool {
        self.translation.is_finite() && self.scale.is_finite() && (self.rotation.length_squared() - 1.0).abs() < 0.002
    }
}

fn unnamed(source: &Material<'_>) -> Material<'static> {
    let mut material = Material::new("", source.color, None);
    (material.emission, material.opacity, material.wrap) = (source.emission, source.opacity, source.wrap);
    (material.is_double_sided, material.is_unlit) = (source.is_double_sided, source.is_unlit);
    material.is_pixelated = source.is_pixelated;
    material
}

/// A collider's points and triangles, unless there are too many.
fn surface(collider: &Collider) -> Option<(Vec<Vec3>, Vec<[u16; 3]>)> {
    let post = |radius: f32, height: f32| {
        let corner = |side: u16| math::sin_cos(f32::from(side) * (TAU / f32::from(POST_SIDES)));
        prism((0..POST_SIDES).map(corner).map(|(sin, cos)| vec3(sin * radius, height * 0.5, cos * radius)))
    };
    let (mut points, triangles) = match *collider.shape() {
        Shape::Cuboid { size } => prism(
            [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)].into_iter().map(|(x, z)| size * vec3(x, 1.0, z) * 0.5),
        ),
        Shape::Sphere { radius } => post(radius, 2.0 * radius),
        Shape::Capsule { radius, height } => post(radius, height),
        Shape::Mesh(ref mesh) if 3 * mesh.triangles().len() > MOST_VERTICES => return None,
        Shape::Mesh(ref mesh) => {
            let triangles = (0..mesh.triangles().len() as u16).map(|n| [3 * n, 3 * n + 1, 3 * n + 2]);
            (mesh.triangles().flatten().collect(), triangles.collect())
        }
    };
    points.iter_mut().for_each(|point| *point += collider.offset());
    Some((points, triangles))
}

/// The top and the sides of what reaches from some corners to as far below zero.
fn prism(top: impl Iterator<Item = Vec3>) -> (Vec<Vec3>, Vec<[u16; 3]>) {
    let points: Vec<_> = top.flat_map(|corner| [corner, corner.with_y(-corner.y)]).collect();
    let count = points.len() as u16;
    let sides = (0..count).map(|n| [n, (n + 1) % count, (n + 2) % count]);
    (points, sides.chain((1..count / 2 - 1).map(|n| [0, 2 * n, 2 * n + 2])).collect())
}
