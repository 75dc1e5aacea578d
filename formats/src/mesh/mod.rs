//! `.dcmesh`: indexed triangle strips, grouped into parts that each have one material.
//!
//! [`Mesh`] reads a file and [`Builder`] writes one. Y is up, and a strip's first triangle runs anticlockwise when it
//! is seen from the front.

mod layout;
mod read;
mod write;

use bytemuck::{Pod, Zeroable};

pub use read::{Mesh, Part};
pub use write::Builder;

/// The extension of mesh files.
pub const EXTENSION: &str = "dcmesh";
/// The most vertices that one part can hold, and the most in one strip.
pub const MAX_PART_VERTICES: usize = u16::MAX as usize;

/// A vertex, which fills one cache line.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// Where it is, in the source file's units.
    pub position: [f32; 3],
    /// Texture coordinates, with (0, 0) at the picture's top left.
    pub uv: [f32; 2],
    /// `0xAARRGGBB`, to be multiplied by the material's colour.
    pub color: u32,
    /// The unit normal, times [`Vertex::NORMAL_SCALE`].
    pub normal: [i16; 3],
    reserved: u16,
}

impl Vertex {
    /// The length of a stored normal.
    pub const NORMAL_SCALE: f32 = 32767.0;

    /// Makes a vertex from a normal of length one.
    pub fn new(position: [f32; 3], normal: [f32; 3], uv: [f32; 2], color: u32) -> Self {
        let normal = normal.map(|n| (n * Self::NORMAL_SCALE + 0.5f32.copysign(n)) as i16);
        Self { position, uv, color, normal, reserved: 0 }
    }
}

/// A part's vertices, in the layout that it stores them in.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Vertices<'a> {
    /// Full-precision positions and texture coordinates.
    Float(&'a [Vertex]),
}

/// A box with its edges along the axes.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Bounds {
    /// The least x, y and z.
    pub min: [f32; 3],
    /// The greatest x, y and z.
    pub max: [f32; 3],
}

impl Bounds {
    /// The middle of the box.
    pub fn center(&self) -> [f32; 3] {
        core::array::from_fn(|axis| self.min[axis] * 0.5 + self.max[axis] * 0.5)
    }

    fn is_finite(&self) -> bool {
        self.min.iter().chain(&self.max).all(|value| value.is_finite())
    }

    fn contains(&self, point: [f32; 3]) -> bool {
        (0..3).all(|axis| self.min[axis] <= point[axis] && point[axis] <= self.max[axis])
    }

    fn around(mut points: impl Iterator<Item = [f32; 3]>) -> Self {
        let first = points.next().unwrap_or_default();
        points.fold(Self { min: first, max: first }, |bounds, point| Self {
            min: core::array::from_fn(|axis| bounds.min[axis].min(point[axis])),
            max: core::array::from_fn(|axis| bounds.max[axis].max(point[axis])),
        })
    }
}

/// What a surface looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Material<'a> {
    /// The artist's name for it, which may be empty.
    pub name: &'a str,
    /// The diffuse colour and opacity, as `0xAARRGGBB`.
    pub color: u32,
    /// The path of its texture file from the root of the assets, with `/` between folders.
    pub texture: Option<&'a str>,
}

impl<'a> Material<'a> {
    /// Makes a material from its fields.
    pub const fn new(name: &'a str, color: u32, texture: Option<&'a str>) -> Self {
        Self { name, color, texture }
    }
}
