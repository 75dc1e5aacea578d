//! Checks a mesh file and lends out its contents.

use super::layout::{FLOAT_VERTICES, HAS_UVS, Header, MaterialRecord, PartRecord, SIGNATURE};
use super::{Bounds, EXTENSION, Material, Vertex, Vertices};
use crate::{Error, error::require};

const CHECKED: &str = "parse checked every record";

/// A checked mesh file.
#[derive(Clone, Copy, Debug)]
pub struct Mesh<'a> {
    file: &'a [u8],
    bounds: Bounds,
    materials: &'a [MaterialRecord],
    parts: &'a [PartRecord],
}

impl<'a> Mesh<'a> {
    /// Checks a `.dcmesh` file, in time proportional to its size.
    ///
    /// The bytes must be aligned to 4, and are fastest to draw when aligned to 32, as a [`Buffer`](crate::Buffer) is.
    /// Afterwards every index is in range, every number is finite, and every vertex is inside the bounds.
    pub fn parse(file: &'a [u8]) -> Result<Self, Error> {
        let header: Header = SIGNATURE.read_header(EXTENSION, file)?;
        let mesh = Self {
            file,
            bounds: header.bounds,
            materials: header.materials.slice(file)?,
            parts: header.parts.slice(file)?,
        };
        require(mesh.bounds.is_finite(), "the bounds are not finite")?;

        // Records that all pointed at the same large array would take quadratic time to check.
        let mut unclaimed = file.len();
        let mut claim = |bytes: usize| {
            require(bytes <= unclaimed, "arrays overlap")?;
            unclaimed -= bytes;
            Ok(())
        };
        for record in mesh.materials {
            let material = read_material(file, record)?;
            claim(material.name.len() + material.texture.map_or(0, str::len))?;
        }
        for record in mesh.parts {
            let part = Part::read(file, record)?;
            claim(size_of_val(part.vertices) + size_of_val(part.indices) + size_of_val(part.strip_lengths))?;
            require(part.material() < mesh.materials.len(), "a part's material does not exist")?;
            let Bounds { min, max } = record.bounds;
            require(mesh.bounds.contains(min) && mesh.bounds.contains(max), "a part is outside the mesh's bounds")?;
            part.check()?;
        }
        Ok(mesh)
    }

    /// The box around all the parts.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// The materials, in the order that [`Part::material`] counts them.
    pub fn materials(&self) -> impl ExactSizeIterator<Item = Material<'a>> + use<'a> {
        let file = self.file;
        self.materials.iter().map(move |record| read_material(file, record).expect(CHECKED))
    }

    /// The parts.
    pub fn parts(&self) -> impl ExactSizeIterator<Item = Part<'a>> + use<'a> {
        let file = self.file;
        self.parts.iter().map(move |record| Part::read(file, record).expect(CHECKED))
    }

    /// How many triangles all the parts draw.
    pub fn triangle_count(&self) -> usize {
        self.parts().map(|part| part.indices.len() - 2 * part.strip_lengths.len()).sum()
    }
}

fn read_material<'a>(file: &'a [u8], record: &MaterialRecord) -> Result<Material<'a>, Error> {
    let texture = Some(record.texture.text(file)?).filter(|path| !path.is_empty());
    Ok(Material::new(record.name.text(file)?, record.color, texture))
}

/// Strips that share a material and an array of vertices.
#[derive(Clone, Copy, Debug)]
pub struct Part<'a> {
    record: &'a PartRecord,
    vertices: &'a [Vertex],
    strip_lengths: &'a [u16],
    indices: &'a [u16],
}

impl<'a> Part<'a> {
    fn read(file: &'a [u8], record: &'a PartRecord) -> Result<Self, Error> {
        require(record.vertex_layout == FLOAT_VERTICES, "unknown vertex layout")?;
        Ok(Self {
            record,
            vertices: record.vertices.slice(file)?,
            strip_lengths: record.strip_lengths.slice(file)?,
            indices: record.indices.slice(file)?,
        })
    }

    fn check(&self) -> Result<(), Error> {
        for vertex in self.vertices {
            require(self.record.bounds.contains(vertex.position), "a vertex is outside its part's bounds")?;
            require(vertex.uv.iter().all(|value| value.is_finite()), "a texture coordinate is not finite")?;
        }
        require(self.strip_lengths.iter().all(|&len| len >= 3), "a strip has fewer than three vertices")?;
        let total: u64 = self.strip_lengths.iter().copied().map(u64::from).sum();
        require(total == self.indices.len() as u64, "the strips' lengths do not add up to the number of indices")?;
        require(
            self.indices.iter().all(|&index| usize::from(index) < self.vertices.len()),
            "a strip names a vertex that does not exist",
        )
    }

    /// The box around the part's vertices.
    pub fn bounds(&self) -> Bounds {
        self.record.bounds
    }

    /// Its position in [`Mesh::materials`].
    pub fn material(&self) -> usize {
        self.record.material as usize
    }

    /// Whether any vertex has texture coordinates other than zero.
    pub fn has_uvs(&self) -> bool {
        self.record.flags & HAS_UVS != 0
    }

    /// The vertices that the strips index.
    pub fn vertices(&self) -> Vertices<'a> {
        Vertices::Float(self.vertices)
    }

    /// The strips, each of three indices or more.
    pub fn strips(&self) -> impl ExactSizeIterator<Item = &'a [u16]> + use<'a> {
        let mut rest = self.indices;
        self.strip_lengths.iter().map(move |&len| {
            let strip;
            (strip, rest) = rest.split_at(len.into());
            strip
        })
    }

    /// The length of all the strips together: how many vertices drawing the part sends to the hardware.
    pub fn index_count(&self) -> usize {
        self.indices.len()
    }
}
