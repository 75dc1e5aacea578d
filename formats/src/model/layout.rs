//! The records of a model file, shared by the reader and the writer.

use bytemuck::{Pod, Zeroable};

use super::{Bounds, Sphere, Transform};
use crate::{Error, error::require, signature::Signature};

pub(super) const SIGNATURE: Signature = Signature::new(*b"DCMS", 1);
/// Stands for no parent, or no mesh.
pub(super) const NONE: u32 = u32::MAX;
pub(super) const CHECKED: &str = "parse checked every record";

/// An array somewhere in the file.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Span {
    /// Bytes from the start of the file.
    pub offset: u32,
    /// Elements, not bytes.
    pub count: u32,
}

impl Span {
    #[inline]
    pub fn slice<T: Pod>(self, file: &[u8]) -> Result<&[T], Error> {
        let start = self.offset as usize;
        require(start.is_multiple_of(align_of::<T>()), "an array is misaligned within the file")?;
        let len = (self.count as usize).checked_mul(size_of::<T>());
        let bytes = len.and_then(|len| file.get(start..)?.get(..len)).ok_or(Error::Truncated)?;
        bytemuck::try_cast_slice(bytes).map_err(|_| Error::Misaligned)
    }

    pub fn text(self, file: &[u8]) -> Result<&str, Error> {
        str::from_utf8(self.slice(file)?).map_err(|_| Error::Invalid("a name is not UTF-8"))
    }

    /// The array, in a file that has been checked.
    #[inline]
    pub fn of<T: Pod>(self, file: &[u8]) -> &[T] {
        bytemuck::cast_slice(&file[self.offset as usize..][..self.count as usize * size_of::<T>()])
    }
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Header {
    pub signature: Signature,
    pub bounds: Bounds,
    pub materials: Span,
    pub meshes: Span,
    pub nodes: Span,
    pub animations: Span,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct MaterialRecord {
    pub name: Span,
    pub texture: Span,
    pub color: u32,
    pub emission: u32,
    pub opacity: u8,
    pub wrap: [u8; 2],
    pub flags: u8,
    pub reserved: u32,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct NodeRecord {
    pub name: Span,
    pub parent: u32,
    pub mesh: u32,
    pub rest: Transform,
    pub reserved: [u32; 2],
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct MeshRecord {
    pub bounds: Bounds,
    pub origin: [f32; 3],
    pub step: [f32; 3],
    pub parts: Span,
    pub joints: Span,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PartRecord {
    pub batches: Span,
    pub material: u32,
    pub reserved: u32,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct BatchRecord {
    pub bounds: Sphere,
    pub uv_origin: [f32; 2],
    pub uv_step: [f32; 2],
    pub vertices: Span,
    pub strips: Span,
    pub runs: Span,
    /// Offsets of arrays as long as `vertices`, or zero.
    pub colors: u32,
    pub weights: u32,
}

impl BatchRecord {
    #[inline]
    pub fn for_each_vertex(&self, offset: u32) -> Span {
        Span { offset, count: if offset == 0 { 0 } else { self.vertices.count } }
    }
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct AnimationRecord {
    pub name: Span,
    pub tracks: Span,
    pub duration: f32,
    pub reserved: [u32; 3],
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct TrackRecord {
    pub keys: Span,
    pub node: u32,
    pub channel: u32,
}

pub(super) const TRANSLATION: u32 = 0;
pub(super) const ROTATION: u32 = 1;
pub(super) const SCALE: u32 = 2;
