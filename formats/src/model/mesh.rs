//! Geometry: a mesh has a part for each material, and a part is cut into batches that fit the cache.

use core::iter;

use bytemuck::{Pod, Zeroable};

use super::layout::{BatchRecord, MeshRecord, PartRecord};
use super::space::mix;
use super::{Affine, Bounds, Grid, Sphere};

/// A vertex. Two fill a cache line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// On [`Mesh::grid`].
    pub position: [i16; 3],
    /// The unit normal, times [`Vertex::NORMAL_SCALE`]. The grid does not apply to it.
    pub normal: [i16; 3],
    /// On [`Batch::uv_grid`], with (0, 0) at the picture's top left.
    pub uv: [i16; 2],
}

impl Vertex {
    /// The length of a stored normal.
    pub const NORMAL_SCALE: f32 = 32767.0;
}

/// Consecutive vertices that follow the same two joints, so that each matrix is loaded once for them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Run {
    /// Positions in [`Mesh::joints`]. They are equal where one joint moves the vertices alone.
    pub joints: [u16; 2],
    /// How many vertices it has.
    pub len: u16,
}

/// A node that moves some of a skinned mesh's vertices.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Joint {
    /// Takes a point of the mesh into the node's space.
    pub inverse_bind: Affine,
    /// Around the vertices that it moves, in the mesh's space. In any pose, a box that holds the moved spheres of
    /// all the joints holds the mesh.
    pub bounds: Sphere,
    /// Its position in [`Model::nodes`](super::Model::nodes).
    pub node: u32,
}

impl Joint {
    /// Takes a point of the mesh to where this joint puts it, given the results of [`Model::place`](super::Model::place).
    #[inline]
    pub fn matrix(&self, placements: &[Affine]) -> Affine {
        placements[self.node as usize] * self.inverse_bind
    }
}

/// Geometry that any number of nodes show.
#[derive(Clone, Copy, Debug)]
pub struct Mesh<'a> {
    pub(super) file: &'a [u8],
    pub(super) record: &'a MeshRecord,
}

impl<'a> Mesh<'a> {
    /// The box around its vertices, in its own space.
    pub fn bounds(&self) -> Bounds {
        self.record.bounds
    }

    /// What its vertices' positions stand for.
    #[inline]
    pub fn grid(&self) -> Grid<3> {
        Grid { origin: self.record.origin, step: self.record.step }
    }

    /// Its skin, which is empty if it is rigid. A skinned mesh goes where its joints put it, wherever its node is.
    #[inline]
    pub fn joints(&self) -> &'a [Joint] {
        self.record.joints.of(self.file)
    }

    /// One part for each material.
    #[inline]
    pub fn parts(&self) -> impl ExactSizeIterator<Item = Part<'a>> + Clone + use<'a> {
        let file = self.file;
        self.record.parts.of(file).iter().map(move |record| Part { file, record })
    }

    /// How many triangles it draws.
    pub fn triangle_count(&self) -> usize {
        let strips = self.parts().flat_map(|part| part.batches()).flat_map(|batch| batch.strips());
        strips.map(|strip| strip.len() - 2).sum()
    }

    /// Where the vertices of one of its batches are when `node` shows it, given the results of
    /// [`Model::place`](super::Model::place). This is the plain way, for colliders and for checking faster loops.
    pub fn positions(
        &self,
        batch: Batch<'a>,
        node: usize,
        placements: &'a [Affine],
    ) -> impl Iterator<Item = [f32; 3]> + Clone + use<'a> {
        let (grid, joints) = (self.grid(), self.joints());
        let rigid = batch.runs.is_empty().then(|| iter::repeat_n([placements[node]; 2], batch.vertices.len()));
        let skinned = batch.runs.iter().map(move |run| {
            iter::repeat_n(run.joints.map(|joint| joints[usize::from(joint)].matrix(placements)), run.len.into())
        });
        let matrices = rigid.into_iter().chain(skinned).flatten();
        batch.vertices.iter().zip(matrices).enumerate().map(move |(n, (vertex, [first, second]))| {
            let point = grid.point(vertex.position);
            match batch.weights.get(n) {
                Some(&weight) => mix(first.point(point), second.point(point), f32::from(weight) / 255.0),
                None => first.point(point),
            }
        })
    }
}

/// The triangles of a mesh that have one material.
#[derive(Clone, Copy, Debug)]
pub struct Part<'a> {
    file: &'a [u8],
    record: &'a PartRecord,
}

impl<'a> Part<'a> {
    /// Its position in [`Model::materials`](super::Model::materials).
    #[inline]
    pub fn material(&self) -> usize {
        self.record.material as usize
    }

    /// Its batches.
    #[inline]
    pub fn batches(&self) -> impl ExactSizeIterator<Item = Batch<'a>> + Clone + use<'a> {
        let file = self.file;
        self.record.batches.of(file).iter().map(move |record| Batch::read(file, record))
    }

    /// One of them. Unlike the iterator, this never costs a call.
    ///
    /// # Panics
    ///
    /// If there is none at `index`.
    #[inline(always)]
    pub fn batch(&self, index: usize) -> Batch<'a> {
        Batch::read(self.file, &self.record.batches.of(self.file)[index])
    }
}

/// Neighbouring triangles with so few vertices that all of them, once projected and lit, stay in the cache while the
/// strips are sent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Batch<'a> {
    /// Around its vertices, in the mesh's space.
    pub bounds: Sphere,
    /// What its vertices' texture coordinates stand for.
    pub uv_grid: Grid<2>,
    /// At most [`Batch::MAX_VERTICES`].
    pub vertices: &'a [Vertex],
    /// `0xAARRGGBB` for each vertex, to be multiplied by the material's colour; empty if all are white.
    pub colors: &'a [u32],
    /// They cover the vertices in order; empty in a rigid mesh.
    pub runs: &'a [Run],
    /// For each vertex, the share of its run's second joint, out of 255; empty in a rigid mesh.
    pub weights: &'a [u8],
    /// For each strip, its length and then that many indices into `vertices`.
    pub strip_bytes: &'a [u8],
}

impl<'a> Batch<'a> {
    /// The most vertices in a batch. At 32 bytes each when projected, they fill half the operand cache.
    pub const MAX_VERTICES: usize = 256;

    #[inline(always)]
    pub(super) fn read(file: &'a [u8], record: &BatchRecord) -> Self {
        Self {
            bounds: record.bounds,
            uv_grid: Grid { origin: record.uv_origin, step: record.uv_step },
            vertices: record.vertices.of(file),
            colors: record.for_each_vertex(record.colors).of(file),
            runs: record.runs.of(file),
            weights: record.for_each_vertex(record.weights).of(file),
            strip_bytes: record.strips.of(file),
        }
    }

    /// The strips, each of three indices or more.
    #[inline]
    pub fn strips(&self) -> impl Iterator<Item = &'a [u8]> + Clone + use<'a> {
        let mut rest = self.strip_bytes;
        iter::from_fn(move || {
            let len = *rest.split_off_first()?;
            rest.split_off(..usize::from(len))
        })
    }

    /// The strips' triangles, each anticlockwise.
    pub fn triangles(&self) -> impl Iterator<Item = [u8; 3]> + Clone + use<'a> {
        let windows = self.strips().flat_map(|strip| strip.array_windows().enumerate());
        windows.map(|(n, &[a, b, c])| if n % 2 == 0 { [a, b, c] } else { [b, a, c] })
    }
}
