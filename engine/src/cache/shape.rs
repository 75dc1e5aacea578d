//! Models that are made in code from triangles.

use alloc::vec;
use alloc::vec::Vec;
use core::array::from_fn;

use dc_formats::model::{Batch, Bounds, Builder, Grid, Material, Sphere, Transform, Vertex};
use dc_pvr::Color;

use super::kinds::about;
use super::{Cache, Handle};
use crate::math::{self, Vec2, Vec3};
use crate::{Error, asset};

const MAX_TRIANGLES: usize = 1024;
const MAX_STRIP: usize = u8::MAX as usize;
const NONE: u16 = u16::MAX;
/// At worst a triangle has three vertices of its own, and is in a growing vector and in two copies of that.
const BYTES_PER_TRIANGLE: usize = 4 * (3 * (size_of::<Vertex>() + 4) + 4);

/// A corner of a [`Shape`]'s triangles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShapeVertex {
    /// Where it is.
    pub position: Vec3,
    /// Which way its surface faces. It may have any length.
    pub normal: Vec3,
    /// Texture coordinates, with (0, 0) at the picture's top left.
    pub uv: Vec2,
    /// Multiplies the material's colour.
    pub color: Color,
}

impl ShapeVertex {
    /// A white vertex.
    pub const fn new(position: Vec3, normal: Vec3, uv: Vec2) -> Self {
        Self { position, normal, uv, color: Color::WHITE }
    }
}

/// Triangles with one material, for [`Cache::add_shape`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Shape<'a> {
    /// Equal ones are merged.
    pub vertices: &'a [ShapeVertex],
    /// Places in `vertices`, anticlockwise as seen from the front. Neighbours should come close together.
    pub triangles: &'a [[u16; 3]],
    /// Its texture may be a path, or the name of one that was made in code.
    pub material: Material<'a>,
}

impl Cache {
    /// Makes a model of a shape. It stays in RAM until its last handle goes.
    pub fn add_shape(&self, name: &str, shape: &Shape<'_>) -> Result<Handle<asset::Model>, Error> {
        self.add_model(name, shape.build(name, self)?)
    }
}

impl<'a> Shape<'a> {
    /// A white, lit shape.
    pub const fn new(vertices: &'a [ShapeVertex], triangles: &'a [[u16; 3]]) -> Self {
        Self { vertices, triangles, material: Material::new("", Color::WHITE.0, None) }
    }

    /// Sets [`material`](Self::material).
    #[must_use]
    pub const fn with_material(self, material: Material<'a>) -> Self {
        Self { material, ..self }
    }

    pub(super) fn build(&self, name: &str, cache: &Cache) -> Result<dc_formats::Buffer, Error> {
        if self.triangles.as_flattened().iter().any(|&index| usize::from(index) >= self.vertices.len()) {
            return Err(Error::new(name, "a triangle's vertex does not exist"));
        }
        if !self.vertices.iter().all(|it| it.position.is_finite() && it.normal.is_finite() && it.uv.is_finite()) {
            return Err(Error::new(name, "a vertex has a number that is not finite"));
        }
        cache.reserve(name, self.triangles.len().saturating_mul(BYTES_PER_TRIANGLE))?;
        let bounds = Bounds::around(self.vertices.iter().map(|vertex| vertex.position.into()));
        let uv_bounds = Bounds::around(self.vertices.iter().map(|vertex| vertex.uv.extend(0.0).into()));
        let (grid, uv_grid) = (grid_over::<3>(&bounds), grid_over::<2>(&uv_bounds));

        let (mut finished, mut patch) = (Vec::new(), Patch::new());
        for triangle in self.triangles {
            if patch.vertices.len() + 3 > Batch::MAX_VERTICES || patch.triangles.len() == MAX_TRIANGLES {
                finished.push(core::mem::replace(&mut patch, Patch::new()).finish());
                cache.feed_streams();
            }
            let [a, b, c] = triangle.map(|index| {
                let ShapeVertex { position, normal, uv, color } = self.vertices[usize::from(index)];
                let normal = (math::normalize(normal) * Vertex::NORMAL_SCALE).to_array().map(|part| part as i16);
                let (position, uv) = (quantise(&grid, position.into()), quantise(&uv_grid, uv.into()));
                patch.place_of(Vertex { position, normal, uv }, color.0)
            });
            if a != b && b != c && c != a {
                patch.triangles.push([a, b, c]);
            }
        }
        finished.push(patch.finish());

        let mut builder = Builder::new();
        let material = builder.add_material(self.material);
        let drawn = finished.iter().filter(|stripped| !stripped.strip_bytes.is_empty());
        builder.add_part(material, drawn.map(|stripped| stripped.batch(&grid, uv_grid)));
        let mesh = builder.add_mesh(bounds, grid, &[]);
        builder.add_node("", None, Some(mesh), Transform::IDENTITY);
        builder.finish(bounds).map_err(about(name))
    }
}

fn grid_over<const N: usize>(bounds: &Bounds) -> Grid<N> {
    let step = |axis: usize| (bounds.max[axis] - bounds.min[axis]) / (2.0 * f32::from(i16::MAX));
    Grid { origin: from_fn(|axis| bounds.center()[axis]), step: from_fn(step) }
}

fn quantise<const N: usize>(grid: &Grid<N>, point: [f32; N]) -> [i16; N] {
    let steps = |axis: usize| math::round((point[axis] - grid.origin[axis]) / grid.step[axis]) as i16;
    from_fn(|axis| if grid.step[axis] > 0.0 { steps(axis) } else { 0 })
}

/// The triangles of one batch.
struct Patch {
    vertices: Vec<Vertex>,
    colors: Vec<u32>,
    /// A hash table of places in `vertices`, which is never more than half full.
    places: Vec<u16>,
    triangles: Vec<[u8; 3]>,
}

impl Patch {
    fn new() -> Self {
        let places = vec![NONE; 2 * Batch::MAX_VERTICES];
        Self { vertices: Vec::new(), colors: Vec::new(), places, triangles: Vec::new() }
    }

    fn place_of(&mut self, vertex: Vertex, color: u32) -> u8 {
        let hash = vertex.position.iter().fold(0, |hash: u32, &it| (hash ^ it as u32).wrapping_mul(0x9E37_79B1));
        let mut entry = (hash >> 16) as usize;
        loop {
            entry = (entry + 1) % (2 * Batch::MAX_VERTICES);
            if self.places[entry] == NONE {
                self.places[entry] = self.vertices.len() as u16;
                self.vertices.push(vertex);
                self.colors.push(color);
            }
            let place = usize::from(self.places[entry]);
            if self.vertices[place] == vertex && self.colors[place] == color {
                return place as u8;
            }
        }
    }

    fn finish(mut self) -> Stripped {
        if self.colors.iter().all(|&color| color == Color::WHITE.0) {
            self.colors = Vec::new();
        }
        Stripped { strip_bytes: Stripper::new(&self.triangles).run(), vertices: self.vertices, colors: self.colors }
    }
}

struct Stripped {
    vertices: Vec<Vertex>,
    colors: Vec<u32>,
    strip_bytes: Vec<u8>,
}

impl Stripped {
    fn batch(&self, grid: &Grid<3>, uv_grid: Grid<2>) -> Batch<'_> {
        let points = || self.vertices.iter().map(|vertex| grid.point(vertex.position));
        let center = Bounds::around(points()).center();
        let furthest = points().map(|point| Vec3::from(point).distance_squared(center.into())).fold(0.0, f32::max);
        let bounds = Sphere { center, radius: math::sqrt(furthest) * 1.0001 };
        let Self { vertices, colors, strip_bytes } = self;
        Batch { bounds, uv_grid, vertices, colors, runs: &[], weights: &[], strip_bytes }
    }
}

/// Joins triangles into strips, greedily.
struct Stripper<'a> {
    triangles: &'a [[u8; 3]],
    /// For each vertex, a list of the triangles that have it. An item is a triangle's place times four, plus the corner.
    firsts: [u16; Batch::MAX_VERTICES],
    nexts: Vec<u16>,
    /// The last walk that took each triangle, or `NONE` once it is in a strip.
    marks: Vec<u16>,
}

impl<'a> Stripper<'a> {
    fn new(triangles: &'a [[u8; 3]]) -> Self {
        let (mut firsts, mut nexts) = ([NONE; _], vec![NONE; 4 * triangles.len()]);
        for (place, triangle) in triangles.iter().enumerate().rev() {
            for (item, &vertex) in (4 * place..).zip(triangle) {
                nexts[item] = core::mem::replace(&mut firsts[usize::from(vertex)], item as u16);
            }
        }
        Self { triangles, firsts, nexts, marks: vec![0; triangles.len()] }
    }

    fn run(mut self) -> Vec<u8> {
        let (mut bytes, mut strip) = (Vec::new(), Vec::new());
        for start in 0..self.triangles.len() {
            if self.marks[start] == NONE {
                continue;
            }
            let mut trial = |corner: usize| {
                self.walk(start, corner, (3 * start + corner + 1) as u16, &mut strip);
                strip.len()
            };
            let best = (0..3).max_by_key(|&corner| trial(corner)).unwrap_or(0);
            self.walk(start, best, NONE, &mut strip);
            bytes.push(strip.len() as u8);
            bytes.extend_from_slice(&strip);
        }
        bytes
    }

    fn walk(&mut self, start: usize, corner: usize, mark: u16, strip: &mut Vec<u8>) {
        strip.clear();
        strip.extend((corner..corner + 3).map(|corner| self.triangles[start][corner % 3]));
        self.marks[start] = mark;
        while let [.., before, last] = strip[..]
            && strip.len() < MAX_STRIP
        {
            // Every second triangle of a strip is wound the other way.
            let (from, to) = if strip.len().is_multiple_of(2) { (before, last) } else { (last, before) };
            let Some(vertex) = self.take_with_edge(from, to, mark) else { return };
            strip.push(vertex);
        }
    }

    /// Marks a free triangle that has this edge, and gives its third vertex.
    fn take_with_edge(&mut self, from: u8, to: u8, mark: u16) -> Option<u8> {
        let mut item = self.firsts[usize::from(from)];
        while item != NONE {
            let (place, corner) = (usize::from(item / 4), usize::from(item % 4));
            let [a, b, c] = self.triangles[place];
            let [second, third] = [[b, c], [c, a], [a, b]][corner];
            if second == to && ![mark, NONE].contains(&self.marks[place]) {
                self.marks[place] = mark;
                return Some(third);
            }
            item = self.nexts[usize::from(item)];
        }
        None
    }
}
