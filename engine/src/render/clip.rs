//! Cuts polygons down to what the hardware can take: in front of the near plane, and not absurdly far off the screen.

use core::array::from_fn;

use dc_pvr::{Color, Vertex};

/// How far a vertex may be from the screen's corner, in pixels. The hardware clips to the screen itself, but works out
/// edges and textures in floats, which lose their accuracy with larger numbers.
pub(super) const GUARD: f32 = 16_384.0;
/// The least depth that is drawn.
pub(super) const DEEPEST: f32 = Vertex::BACKGROUND_DEPTH;
/// The most corners that a polygon may start with.
pub(super) const MOST_CORNERS: usize = 8;
const PLANES: usize = 6;

/// Where a polygon must be cut.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Limits {
    /// The depth of the near plane.
    pub nearest: f32,
    /// In pixels.
    pub screen: [f32; 2],
    pub is_flat: bool,
}

/// A corner before the division by w.
#[derive(Clone, Copy, Debug)]
pub(super) struct Unclipped {
    pub position: [f32; 4],
    pub uv: [f32; 2],
    pub color: Color,
}

/// What is left of a polygon.
#[derive(Debug, Default)]
pub(super) struct Outline(heapless::Vec<Vertex, { MOST_CORNERS + PLANES }>);

type Polygon = heapless::Vec<Unclipped, { MOST_CORNERS + PLANES }>;

impl Outline {
    pub fn new() -> Self {
        Self::default()
    }

    /// Its corners, in order round it. There are none, or at least three.
    pub fn vertices(&self) -> &[Vertex] {
        &self.0
    }

    /// Sends it as one strip, which faces the way that it does.
    pub(super) fn send(&self, batch: &mut dc_pvr::Batch<'_>, highlight: Color) {
        const PLACES: [u8; MOST_CORNERS + PLANES] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13];
        let vertices = self.vertices();
        batch.strip_with(&PLACES[..vertices.len()], |&place| {
            vertices[zigzag(place.into(), vertices.len())].with_highlight(highlight)
        });
    }
}

/// The corner of a convex polygon that comes at a place in its strip: 0, 1, the last, 2, the last but one…
pub(super) fn zigzag(place: usize, corners: usize) -> usize {
    if place % 2 == 1 || place == 0 { place.div_ceil(2) } else { corners - place / 2 }
}

impl Limits {
    /// Whether the hardware can take a projected vertex. Positive floats are in the order of their bits, and every
    /// negative one, infinity and NaN comes after them.
    #[inline(always)]
    pub fn hold(&self, [x, y, depth]: &[f32; 3]) -> bool {
        let is_near_screen = |n: &f32| n.to_bits() << 1 <= GUARD.to_bits() << 1;
        depth.to_bits().wrapping_sub(DEEPEST.to_bits()) <= self.nearest.to_bits() - DEEPEST.to_bits()
            && is_near_screen(x)
            && is_near_screen(y)
    }

    /// Whether a projected vertex is on the wrong side of the near plane. A negative depth is behind a perspective
    /// camera, but a very long way ahead of an orthographic one.
    #[inline(always)]
    pub fn is_behind(&self, depth: f32) -> bool {
        depth.to_bits() > self.nearest.to_bits() && !(self.is_flat && depth.is_sign_negative())
    }

    /// How far a point is inside each plane.
    #[inline(always)]
    fn clearances(&self, [x, y, z, w]: [f32; 4]) -> [f32; PLANES] {
        let guard = GUARD * w;
        [self.nearest * w - z, z - DEEPEST * w, guard - x, guard + x, guard - y, guard + y]
    }

    /// A bit for each plane that a point is outside, and above those for each edge of the screen.
    #[inline(always)]
    fn outside(&self, position: [f32; 4]) -> u32 {
        let [x, y, _, w] = position;
        let edges = [x, y, self.screen[0] * w - x, self.screen[1] * w - y];
        let add_sign = |bits: u32, clearance: &f32| bits << 1 | clearance.to_bits() >> 31;
        self.clearances(position).iter().rfold(edges.iter().fold(0, add_sign), add_sign)
    }

    /// Clips and projects a convex polygon. Nothing is left of one that is off the screen, or is not finite.
    #[inline(never)]
    pub fn clip(&self, corners: &[Unclipped], outline: &mut Outline) {
        outline.0.clear();
        let codes = corners.iter().map(|corner| self.outside(corner.position));
        let (any, all) = codes.fold((0, u32::MAX), |(any, all), code| (any | code, all & code));
        if all == 0 {
            self.cut_and_project(corners, any, outline);
        }
    }

    #[inline(never)]
    fn cut_and_project(&self, corners: &[Unclipped], planes: u32, outline: &mut Outline) {
        let (mut from, mut to) = (&mut Polygon::new(), &mut Polygon::new());
        from.extend(corners.iter().copied().take(MOST_CORNERS));
        for plane in (0..PLANES).filter(|plane| planes >> plane & 1 != 0) {
            self.cut(plane, from, to);
            core::mem::swap(&mut from, &mut to);
        }
        for corner in from.iter().filter(|_| from.len() >= 3) {
            let [x, y, z, w] = corner.position;
            if !(x + y + z + w).is_finite() {
                return outline.0.clear();
            }
            // Rounding can leave a new corner a little outside, or with huge numbers a long way.
            let scale = 1.0 / within(w, z / self.nearest, f32::MAX).max(f32::MIN_POSITIVE);
            let [x, y] = [x, y].map(|n| within(n * scale, -GUARD, GUARD));
            let vertex = Vertex::new(x, y, within(z * scale, DEEPEST, self.nearest));
            _ = outline.0.push(vertex.with_uv(corner.uv).with_color(corner.color));
        }
    }

    fn cut(&self, plane: usize, polygon: &Polygon, inside: &mut Polygon) {
        inside.clear();
        let measure = |corner: &Unclipped| self.clearances(corner.position)[plane];
        let Some(mut previous) = polygon.last().map(|last| (last, measure(last))) else { return };
        // Only a polygon that is not convex can gain more than one corner, and it loses those that do not fit.
        for corner in polygon {
            let current = (corner, measure(corner));
            if (previous.1 >= 0.0) != (current.1 >= 0.0) {
                // Always from the inside, so that the neighbour across this edge gets the very same point.
                let (kept, lost) = if current.1 >= 0.0 { (current, previous) } else { (previous, current) };
                _ = inside.push(kept.0.towards(lost.0, kept.1 / (kept.1 - lost.1)));
            }
            if current.1 >= 0.0 {
                _ = inside.push(*corner);
            }
            previous = current;
        }
    }
}

/// Unlike `clamp`, this never panics, and turns NaN into `least`.
#[inline(always)]
pub(super) fn within(value: f32, least: f32, most: f32) -> f32 {
    if value > most {
        most
    } else if value > least {
        value
    } else {
        least
    }
}

impl Unclipped {
    fn towards(&self, other: &Self, share: f32) -> Self {
        let mix = |from: f32, to: f32| from + (to - from) * share;
        let weight = (share * 256.0 + 0.5) as u32;
        let weight = weight.min(256);
        // Two channels at a time, each with eight bits to spare.
        let mix_pair = |shift: u32| {
            let [from, to] = [self.color, other.color].map(|color| color.0 >> shift & 0x00FF_00FF);
            ((from * (256 - weight) + to * weight + 0x0080_0080) >> 8 & 0x00FF_00FF) << shift
        };
        Self {
            position: from_fn(|n| mix(self.position[n], other.position[n])),
            uv: from_fn(|n| mix(self.uv[n], other.uv[n])),
            color: Color(mix_pair(0) | mix_pair(8)),
        }
    }
}
