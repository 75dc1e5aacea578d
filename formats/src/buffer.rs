//! Memory to hold a file in.

use alloc::{collections::TryReserveError, vec::Vec};
use core::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};

pub(crate) const LINE: usize = 32;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(32))]
struct Line([u8; LINE]);

/// Bytes on the heap that start on a 32-byte cache line and share none with other data.
#[derive(Clone, Debug)]
pub struct Buffer {
    lines: Vec<Line>,
    len: usize,
}

impl Buffer {
    /// Allocates `len` zero bytes, or fails if the heap has no room for them.
    pub fn zeroed(len: usize) -> Result<Self, TryReserveError> {
        let count = len.div_ceil(LINE);
        let mut lines = Vec::new();
        lines.try_reserve_exact(count)?;
        lines.resize(count, Line::zeroed());
        Ok(Self { lines, len })
    }
}

impl From<&[u8]> for Buffer {
    fn from(bytes: &[u8]) -> Self {
        let lines = alloc::vec![Line::zeroed(); bytes.len().div_ceil(LINE)];
        let mut buffer = Self { lines, len: bytes.len() };
        buffer.copy_from_slice(bytes);
        buffer
    }
}

impl Deref for Buffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.lines)[..self.len]
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut bytemuck::cast_slice_mut(&mut self.lines)[..self.len]
    }
}
