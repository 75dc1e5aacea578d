//! Writes a mesh file.

use alloc::{vec, vec::Vec};

use bytemuck::{Pod, Zeroable};

use super::layout::{FLOAT_VERTICES, HAS_UVS, Header, MaterialRecord, PartRecord, SIGNATURE, Span};
use super::{Bounds, MAX_PART_VERTICES, Material, Mesh, Vertex};
use crate::{Buffer, Error, buffer::LINE, error::require};

/// Collects materials and parts into a `.dcmesh` file.
///
/// ```
/// use dc_formats::mesh::{Builder, Material, Mesh, Vertex};
///
/// let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
/// let vertices = corners.map(|position| Vertex::new(position, [0.0, 0.0, 1.0], [0.0; 2], !0));
/// let mut builder = Builder::new();
/// let red = builder.add_material(Material::new("red", 0xFFFF_0000, None));
/// builder.add_part(red, &vertices, &[[0, 1, 2]])?;
/// assert_eq!(Mesh::parse(&builder.finish()?)?.triangle_count(), 1);
/// # Ok::<(), dc_formats::Error>(())
/// ```
#[derive(Debug)]
pub struct Builder {
    file: Vec<u8>,
    materials: Vec<MaterialRecord>,
    parts: Vec<PartRecord>,
}

impl Builder {
    /// Starts an empty mesh.
    pub fn new() -> Self {
        Self { file: vec![0; size_of::<Header>()], materials: Vec::new(), parts: Vec::new() }
    }

    /// Adds a material, and returns its number for [`Builder::add_part`].
    pub fn add_material(&mut self, material: Material<'_>) -> usize {
        let name = append(&mut self.file, material.name.as_bytes(), 1);
        let texture = append(&mut self.file, material.texture.unwrap_or_default().as_bytes(), 1);
        self.materials.push(MaterialRecord { name, texture, color: material.color, ..Zeroable::zeroed() });
        self.materials.len() - 1
    }

    /// Adds strips of indices into `vertices`. Neither a strip nor `vertices` may exceed [`MAX_PART_VERTICES`].
    pub fn add_part(
        &mut self,
        material: usize,
        vertices: &[Vertex],
        strips: &[impl AsRef<[u16]>],
    ) -> Result<(), Error> {
        let strips = strips.iter().map(AsRef::as_ref);
        require(material < self.materials.len(), "a part's material does not exist")?;
        require(vertices.len() <= MAX_PART_VERTICES, "a part has more than 65,535 vertices")?;
        require(strips.clone().all(|strip| strip.len() <= MAX_PART_VERTICES), "a strip has more than 65,535 vertices")?;
        let lengths: Vec<u16> = strips.clone().map(|strip| strip.len() as u16).collect();
        let indices: Vec<u16> = strips.flatten().copied().collect();
        let has_uvs = vertices.iter().any(|vertex| vertex.uv != [0.0; 2]);
        self.parts.push(PartRecord {
            bounds: Bounds::around(vertices.iter().map(|vertex| vertex.position)),
            vertices: append(&mut self.file, vertices, LINE),
            strip_lengths: append(&mut self.file, &lengths, LINE),
            indices: append(&mut self.file, &indices, LINE),
            material: material as u32,
            vertex_layout: FLOAT_VERTICES,
            flags: if has_uvs { HAS_UVS } else { 0 },
            ..Zeroable::zeroed()
        });
        Ok(())
    }

    /// Returns the file, or the error that [`Mesh::parse`] would give for it.
    pub fn finish(mut self) -> Result<Buffer, Error> {
        let header = Header {
            signature: SIGNATURE,
            bounds: Bounds::around(self.parts.iter().flat_map(|part| [part.bounds.min, part.bounds.max])),
            materials: append(&mut self.file, &self.materials, LINE),
            parts: append(&mut self.file, &self.parts, LINE),
            ..Zeroable::zeroed()
        };
        require(u32::try_from(self.file.len()).is_ok(), "a mesh must be smaller than 4 GiB")?;
        self.file[..size_of::<Header>()].copy_from_slice(bytemuck::bytes_of(&header));
        let file = Buffer::from(&self.file[..]);
        Mesh::parse(&file)?;
        Ok(file)
    }
}

impl Default for Builder {
    fn default() -> Self {
        Self::new()
    }
}

fn append<T: Pod>(file: &mut Vec<u8>, items: &[T], alignment: usize) -> Span {
    file.resize(file.len().next_multiple_of(alignment), 0);
    let span = Span { offset: file.len() as u32, count: items.len() as u32 };
    file.extend_from_slice(bytemuck::cast_slice(items));
    span
}
