//! A glTF mesh.

use super::data::{Accessor, Data};
use super::schema::{Primitive, get};
use crate::Job;
use crate::model::geometry::{Corner, Face, Smoothing, fan_triangle, strip_triangle};
use crate::model::import::{LINES_LEFT_OUT, MORPHS_LEFT_OUT};
use crate::model::material::{pack_color, to_srgb};
use crate::model::scene::{Influence, Joint, Mesh, Scene, limit_triangles};

const TRIANGLES: u32 = 4;
const TRIANGLE_STRIP: u32 = 5;
const TRIANGLE_FAN: u32 = 6;
/// Each holds four joints.
const MAX_JOINT_SETS: usize = 4;

pub(super) fn read(
    job: &Job,
    data: &Data,
    index: usize,
    joints: Vec<Joint>,
    uv_sets: &[usize],
    scene: &mut Scene,
) -> Result<Mesh, String> {
    let primitives = &get(&data.document.meshes, index, "mesh")?.primitives;
    let has_weights = primitives.iter().any(|primitive| primitive.attributes.contains_key("WEIGHTS_0"));
    let mut mesh = Mesh { joints: if has_weights { joints } else { Vec::new() }, ..Mesh::default() };
    for primitive in primitives {
        if primitive.targets.is_some() {
            job.warn(MORPHS_LEFT_OUT);
        }
        let uv_set = primitive.material.map_or(Ok(&0), |material| get(uv_sets, material, "material"))?;
        let Some(attributes) = Attributes::open(data, primitive, *uv_set)? else { continue };
        let indices = primitive.indices.map(|accessor| data.accessor(accessor)).transpose()?;
        let len = indices.as_ref().unwrap_or(&attributes.positions).len;
        let (count, triangle): (_, fn(usize) -> [usize; 3]) = match primitive.mode.unwrap_or(TRIANGLES) {
            TRIANGLES => (len / 3, |n| [3 * n, 3 * n + 1, 3 * n + 2]),
            TRIANGLE_STRIP => (len.saturating_sub(2), strip_triangle),
            TRIANGLE_FAN => (len.saturating_sub(2), fan_triangle),
            _ => {
                job.warn(LINES_LEFT_OUT);
                continue;
            }
        };
        limit_triangles(mesh.geometry.faces.len() + count)?;
        let material = primitive.material.unwrap_or_else(|| scene.plain_material());
        for n in 0..count {
            let corner = |at: usize| {
                let vertex = indices.as_ref().map_or(Ok(at), |indices| indices.get(at, [0.0]).map(|[n]| n as usize))?;
                attributes.add_corner(vertex, &mut mesh)
            };
            let corners = triangle(n).into_iter().map(corner).collect::<Result<_, _>>()?;
            mesh.geometry.faces.push(Face::new(corners, material, Smoothing::Flat)?);
        }
    }
    Ok(mesh)
}

struct Attributes<'a> {
    positions: Accessor<'a>,
    normals: Option<Accessor<'a>>,
    uvs: Option<Accessor<'a>>,
    colors: Option<Accessor<'a>>,
    /// Joints, and their weights.
    skin: Vec<(Accessor<'a>, Accessor<'a>)>,
}

impl<'a> Attributes<'a> {
    fn open(data: &'a Data, primitive: &Primitive, uv_set: usize) -> Result<Option<Self>, String> {
        let open = |name: &str| primitive.attributes.get(name).map(|&accessor| data.accessor(accessor)).transpose();
        let Some(positions) = open("POSITION")? else { return Ok(None) };
        let mut skin = Vec::new();
        for set in 0..MAX_JOINT_SETS {
            skin.extend(open(&format!("JOINTS_{set}"))?.zip(open(&format!("WEIGHTS_{set}"))?));
        }
        let (normals, uvs, colors) = (open("NORMAL")?, open(&format!("TEXCOORD_{uv_set}"))?, open("COLOR_0")?);
        Ok(Some(Self { positions, normals, uvs, colors, skin }))
    }

    fn add_corner(&self, vertex: usize, mesh: &mut Mesh) -> Result<Corner, String> {
        let mut corner = Corner::at(mesh.geometry.positions.len());
        mesh.geometry.positions.push(self.positions.get(vertex, [0.0; 3])?.map(|n| n as f32));
        if let Some(normals) = &self.normals {
            corner.normal = normals.get(vertex, [0.0; 3])?.map(|n| n as f32);
        }
        if let Some(uvs) = &self.uvs {
            let [u, v] = uvs.get(vertex, [0.0; 2])?;
            corner.uv = [u as f32, (1.0 - v) as f32];
        }
        if let Some(colors) = &self.colors {
            let [color @ .., alpha] = colors.get(vertex, [1.0; 4])?.map(|n| n as f32);
            corner.color = pack_color(to_srgb(color), alpha);
        }
        if !mesh.joints.is_empty() {
            let mut weights = Vec::new();
            for (joints, shares) in &self.skin {
                let pairs = joints.get(vertex, [0.0; 4])?.into_iter().zip(shares.get(vertex, [0.0; 4])?);
                for (joint, share) in pairs.filter(|&(_, share)| share > 0.0) {
                    weights.push(get(&mesh.joints, joint as usize, "joint").map(|_| (joint as usize, share))?);
                }
            }
            mesh.influences.push(Influence::strongest(weights, 0));
        }
        Ok(corner)
    }
}
