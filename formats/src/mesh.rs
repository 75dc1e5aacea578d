//! `.mesh`: Dreamcrawler's models, which are one list of triangles with no material.
//!
//! Its numbers are misaligned, so each vertex is copied as it is read. A [`model`](crate::model) is much faster to draw.

use alloc::vec::Vec;

use bytemuck::{Pod, bytes_of, pod_read_unaligned};

use crate::{Error, error::require};

/// The extension of these files.
pub const EXTENSION: &str = "mesh";
/// The most vertices in a file.
pub const MAX_VERTICES: usize = u16::MAX as usize;

/// A vertex.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    /// Where it is.
    pub position: [f32; 3],
    /// Texture coordinates, with v = 0 at the picture's bottom.
    pub uv: [f32; 2],
    /// As the source gave it, so only roughly of length one.
    pub normal: [f32; 3],
}

/// A checked `.mesh` file.
#[derive(Clone, Copy, Debug)]
pub struct Mesh<'a> {
    positions: &'a [[u8; 12]],
    uvs: &'a [[u8; 8]],
    normals: &'a [[u8; 12]],
    triangles: &'a [[u8; 6]],
}

impl<'a> Mesh<'a> {
    /// Checks a file, at any alignment. Afterwards every index is in range and every number is finite.
    ///
    /// The indices are taken to fill the rest of the file: for a source with quads, there are more than vertices.
    pub fn parse(file: &'a [u8]) -> Result<Self, Error> {
        let (&count, rest) = file.split_first_chunk().ok_or(Error::Truncated)?;
        let count = usize::from(u16::from_le_bytes(count));
        let (numbers, indices) = rest.split_at_checked(32 * count).ok_or(Error::Truncated)?;
        let (triangles, stray) = indices.as_chunks();
        if indices.len() < 2 * count || !stray.is_empty() {
            return Err(Error::Truncated);
        }
        let mut values = numbers.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
        require(values.all(f32::is_finite), "a number is not finite")?;
        let mesh = Self {
            positions: numbers[..12 * count].as_chunks().0,
            uvs: numbers[12 * count..20 * count].as_chunks().0,
            normals: numbers[20 * count..].as_chunks().0,
            triangles,
        };
        require(
            mesh.triangles().flatten().all(|index| usize::from(index) < count),
            "a triangle's vertex does not exist",
        )?;
        Ok(mesh)
    }

    /// The vertices.
    pub fn vertices(&self) -> impl ExactSizeIterator<Item = Vertex> + use<'a> {
        self.positions.iter().zip(self.uvs).zip(self.normals).map(|((position, uv), normal)| Vertex {
            position: pod_read_unaligned(position),
            uv: pod_read_unaligned(uv),
            normal: pod_read_unaligned(normal),
        })
    }

    /// The triangles, as indices into the vertices.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [u16; 3]> + use<'a> {
        self.triangles.iter().map(|bytes| pod_read_unaligned(bytes))
    }
}

/// Makes a file from the corners of triangles, three after three. Dreamcrawler cannot load shared vertices.
pub fn write(corners: &[Vertex]) -> Result<Vec<u8>, Error> {
    fn append<T: Pod>(file: &mut Vec<u8>, items: impl Iterator<Item = T>) {
        items.for_each(|item| file.extend_from_slice(bytes_of(&item)));
    }
    let count = u16::try_from(corners.len()).map_err(|_| Error::Invalid("a mesh has more than 65,535 vertices"))?;
    require(count.is_multiple_of(3), "the corners do not make whole triangles")?;
    let mut file = Vec::from(count.to_le_bytes());
    append(&mut file, corners.iter().map(|corner| corner.position));
    append(&mut file, corners.iter().map(|corner| corner.uv));
    append(&mut file, corners.iter().map(|corner| corner.normal));
    append(&mut file, 0..count);
    Mesh::parse(&file)?;
    Ok(file)
}
