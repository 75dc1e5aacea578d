//! The records of a mesh file, shared by the reader and the writer.

use bytemuck::{Pod, Zeroable};

use super::Bounds;
use crate::{Error, error::require, signature::Signature};

pub(super) const SIGNATURE: Signature = Signature::new(*b"DCMS", 1);
pub(super) const FLOAT_VERTICES: u8 = 0;
pub(super) const HAS_UVS: u8 = 1;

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
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Header {
    pub signature: Signature,
    pub bounds: Bounds,
    pub materials: Span,
    pub parts: Span,
    pub reserved: [u32; 4],
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct MaterialRecord {
    pub name: Span,
    pub texture: Span,
    pub color: u32,
    pub reserved: [u32; 3],
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PartRecord {
    pub bounds: Bounds,
    pub vertices: Span,
    pub strip_lengths: Span,
    pub indices: Span,
    pub material: u32,
    pub vertex_layout: u8,
    pub flags: u8,
    pub reserved: [u16; 5],
}
