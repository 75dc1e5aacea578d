//! A triangle or sprite from parameter memory, and the pixels that it covers.

use std::ops::Range;

use crate::devices::pvr::control::{Isp, Material, TILE};
use crate::devices::pvr::vram::Vram;

/// What a vertex holds for one side of a modifier volume.
#[derive(Clone, Copy, Default)]
pub struct Paint {
    pub uv: [f32; 2],
    pub base: u32,
    pub offset: u32,
}

#[derive(Clone, Copy)]
pub struct Vertex {
    pub x: f32,
    pub y: f32,
    /// 1/w: greater is nearer.
    pub z: f32,
    /// Outside and inside a modifier volume.
    pub paints: [Paint; 2],
}

/// How one object lies in parameter memory.
#[derive(Clone, Copy)]
pub struct Layout {
    /// The words that follow a vertex's position, for each volume.
    pub skip: u32,
    pub shadowed: bool,
    pub two_volumes: bool,
}

impl Layout {
    pub fn header_bytes(self) -> u32 {
        if self.two_volumes { 20 } else { 12 }
    }

    pub fn vertex_bytes(self) -> u32 {
        4 * (3 + (self.skip << u32::from(self.two_volumes)))
    }
}

pub struct Triangle {
    pub isp: Isp,
    /// Outside and inside a modifier volume.
    pub materials: [Material; 2],
    /// Whether modifier volumes affect it.
    pub shadowed: bool,
    pub vertices: [Vertex; 3],
    /// A sprite's last corner, which lies in the plane of the others.
    pub fourth: Option<[f32; 2]>,
}

impl Triangle {
    /// Reads the object at `header`, from its vertex number `first`.
    pub fn read(vram: &Vram, header: u32, first: u32, layout: Layout, is_sprite: bool) -> Triangle {
        let isp = Isp(vram.word(header));
        let float = |offset| f32::from_bits(vram.word(offset));
        let vertex_at = |index| header + layout.header_bytes() + (first + index) * layout.vertex_bytes();
        let volumes = [0, u32::from(layout.two_volumes)];
        let paint = |at: u32| {
            let (uv, colours) = match (isp.textured(), isp.short_uv()) {
                (false, _) => ([0.0; 2], at),
                (true, true) => ([vram.word(at) & !0xFFFF, vram.word(at) << 16].map(f32::from_bits), at + 4),
                (true, false) => ([float(at), float(at + 4)], at + 8),
            };
            Paint { uv, base: vram.word(colours), offset: if isp.has_offset() { vram.word(colours + 4) } else { 0 } }
        };
        // Every second triangle of a strip is turned round, so that all face the same way.
        let order = if first.is_multiple_of(2) { [0, 1, 2] } else { [1, 0, 2] };
        Triangle {
            isp,
            materials: volumes.map(|volume| Material {
                tsp: vram.word(header + 4 + 8 * volume),
                texture: vram.word(header + 8 + 8 * volume),
            }),
            shadowed: layout.shadowed,
            vertices: order.map(vertex_at).map(|at| Vertex {
                x: float(at),
                y: float(at + 4),
                z: float(at + 8),
                paints: volumes.map(|volume| paint(at + 12 + 4 * layout.skip * volume)),
            }),
            fourth: is_sprite.then(|| [float(vertex_at(3)), float(vertex_at(3) + 4)]),
        }
    }

    /// Twice the area: positive if the vertices run clockwise on the screen.
    pub fn determinant(&self) -> f64 {
        let [a, b, c] = self.vertices.map(|vertex| [f64::from(vertex.x), f64::from(vertex.y)]);
        (b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1])
    }

    /// Whether it has no area to draw, or its culling mode drops it.
    pub fn is_culled(&self, smallest: f32) -> bool {
        let (area, smallest) = (self.determinant(), f64::from(smallest));
        !area.is_normal()
            || match self.isp.culling() {
                0 => false,
                1 => area.abs() < smallest,
                2 => area < smallest,
                _ => -area < smallest,
            }
    }

    /// Calls `span` with each row of the tile at `origin` that it covers, and the columns there.
    ///
    /// A pixel is covered if its point `sample` in from the top left is inside, or on a top or left edge. Edges are
    /// always followed downwards, so two triangles agree exactly on the one that they share.
    pub fn for_each_span(&self, origin: [u32; 2], sample: f32, mut span: impl FnMut(usize, Range<usize>)) {
        let [a, b, c] = self.vertices.map(|vertex| [vertex.x, vertex.y]);
        let local =
            |point: [f32; 2]| [0, 1].map(|axis| f64::from(point[axis]) - f64::from(origin[axis]) - f64::from(sample));
        let corners = [a, b, c, self.fourth.unwrap_or(c)].map(local);
        let pixel = |position: f64| {
            let position = position.clamp(0.0, TILE as f64);
            position as usize + usize::from((position as usize as f64) < position)
        };
        let mut spans = [(TILE as u8, 0); TILE];
        let mut rows = (TILE, 0);
        for (index, from) in corners.iter().enumerate() {
            let to = &corners[(index + 1) % 4];
            let ([x, top], [end_x, bottom]) = if from[1] < to[1] { (*from, *to) } else { (*to, *from) };
            let (first, end) = (pixel(top), pixel(bottom));
            if first < end {
                let slope = (end_x - x) / (bottom - top);
                for (row, (left, right)) in (first..).zip(&mut spans[first..end]) {
                    let column = pixel(x + (row as f64 - top) * slope) as u8;
                    (*left, *right) = (column.min(*left), column.max(*right));
                }
                rows = (rows.0.min(first), rows.1.max(end));
            }
        }
        for (row, &(left, right)) in spans.iter().enumerate().take(rows.1).skip(rows.0) {
            if left < right {
                span(row, left.into()..right.into());
            }
        }
    }
}
