//! Turns a model into a mesh: read, add normals, triangulate, merge equal vertices, strip, and split into parts.

mod geometry;
mod mtl;
mod obj;
mod strips;
mod text;

use std::collections::HashMap;

use dc_catalog::classes::model::MODEL;
use dc_formats::Buffer;
use dc_formats::mesh::{self, Builder, MAX_PART_VERTICES, Mesh, Vertex};

use crate::kind::Kind;
use crate::{Facts, Job, Memory, Result};
use geometry::{Corner, Geometry};
use mtl::{Libraries, Material};

pub(crate) static KIND: Kind = Kind { class: &MODEL, options: &[], convert, inspect, exports: &[] };

fn convert(job: &Job) -> Result<()> {
    let file = load(job)?;
    Mesh::parse(&file).map_err(|cause| job.error(cause))?;
    job.uses(Memory::Ram, file.len());
    job.write(&*file);
    Ok(())
}

fn inspect(job: &Job) -> Result<Facts> {
    let file = load(job)?;
    let mesh = Mesh::parse(&file).map_err(|cause| job.error(cause))?;
    Ok(Facts::new("model", &job.source().extension())
        .with("triangles", mesh.triangle_count())
        .with("bounds", vec![mesh.bounds().min, mesh.bounds().max])
        .with("materials", mesh.materials().len()))
}

fn load(job: &Job) -> Result<Buffer> {
    if job.source().extension() == mesh::EXTENSION { Ok(Buffer::from(&job.bytes()?[..])) } else { from_obj(job) }
}

fn from_obj(job: &Job) -> Result<Buffer> {
    let text = job.text()?;
    let libraries = Libraries::load(job, &text)?;
    let mut geometry = obj::parse(job, &text)?;
    geometry.add_missing_normals();
    warn_of_undefined_material(job, &geometry, &libraries);

    let mut surfaces: Vec<_> = (geometry.material_names.iter())
        .map(|name| Surface::new(libraries.materials.get(name).cloned().unwrap_or_default()))
        .collect();
    for face in &geometry.faces {
        let surface = &mut surfaces[face.material];
        let corners: Vec<u32> = face.corners.iter().map(|corner| surface.add_vertex(&geometry, corner)).collect();
        let triangles = geometry.triangulate(face).into_iter();
        surface.triangles.extend(triangles.map(|triangle| triangle.map(|corner| corners[corner])));
    }

    let mut builder = Builder::new();
    for (name, surface) in geometry.material_names.iter().zip(&surfaces) {
        let picture = surface.material.texture.clone().transpose();
        let picture = picture.map_err(|cause| job.error(format!("material {name:?}: {cause}")))?;
        let texture = picture.and_then(|picture| job.link(&picture));
        let material = builder.add_material(mesh::Material::new(name, surface.material.color(), texture.as_deref()));
        surface.add_parts(&mut builder, material).map_err(|cause| job.error(cause))?;
    }
    builder.finish().map_err(|cause| job.error(cause))
}

fn warn_of_undefined_material(job: &Job, geometry: &Geometry, libraries: &Libraries) {
    let is_undefined = |name: &&String| !name.is_empty() && !libraries.materials.contains_key(*name);
    let Some(name) = geometry.material_names.iter().find(is_undefined) else { return };
    let cure = match libraries.missing.first() {
        Some(library) => format!("put {library} beside the model"),
        None => "define it in the MTL file that the model's mtllib line names".into(),
    };
    job.warn(format!("material {name:?} is not defined, so it is plain white; {cure}"));
}

/// The triangles of one material.
struct Surface {
    material: Material,
    vertices: Vec<Vertex>,
    numbers: HashMap<([u32; 5], u32, [i16; 3]), u32>,
    triangles: Vec<[u32; 3]>,
}

impl Surface {
    fn new(material: Material) -> Self {
        Self { material, vertices: Vec::new(), numbers: HashMap::new(), triangles: Vec::new() }
    }

    fn add_vertex(&mut self, geometry: &Geometry, corner: &Corner) -> u32 {
        let Material { uv_scale: scale, uv_offset: offset, .. } = self.material;
        let [u, v] = corner.uv.map_or([0.0; 2], |[u, v]| [u * scale[0] + offset[0], 1.0 - (v * scale[1] + offset[1])]);
        let [x, y, z] = geometry.positions[corner.position];
        let normal = corner.normal.unwrap_or([0.0, 1.0, 0.0]);
        let vertex = Vertex::new([x, y, z], normal, [u, v], geometry.colors[corner.position]);
        *self.numbers.entry(([x, y, z, u, v].map(f32::to_bits), vertex.color, vertex.normal)).or_insert_with(|| {
            self.vertices.push(vertex);
            self.vertices.len() as u32 - 1
        })
    }

    /// Each part's vertices go in the order that its strips first use them, which suits the cache.
    fn add_parts(&self, builder: &mut Builder, material: usize) -> Result<(), dc_formats::Error> {
        let mut remaining = strips::stripify(&self.triangles).into_iter().peekable();
        while remaining.peek().is_some() {
            let (mut vertices, mut strips, mut renumbered) = (Vec::new(), Vec::new(), HashMap::new());
            while let Some(strip) = remaining.next_if(|strip| vertices.len() + strip.len() <= MAX_PART_VERTICES) {
                let renumber = |index: u32| {
                    *renumbered.entry(index).or_insert_with(|| {
                        vertices.push(self.vertices[index as usize]);
                        (vertices.len() - 1) as u16
                    })
                };
                strips.push(strip.into_iter().map(renumber).collect::<Vec<u16>>());
            }
            builder.add_part(material, &vertices, &strips)?;
        }
        Ok(())
    }
}

fn pack_color([r, g, b]: [f32; 3], alpha: f32) -> u32 {
    u32::from_be_bytes([alpha, r, g, b].map(|channel| (channel * 255.0).round() as u8))
}
