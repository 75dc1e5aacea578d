//! The triangles of the eight shapes.

use alloc::vec::Vec;
use core::f32::consts::{FRAC_PI_2, PI, TAU};

use super::Shape;
use crate::cache::ShapeVertex;
use crate::math::{Vec2, Vec3, ceil, floor, length, normalize, sin_cos, vec2, vec3};

/// More than a frame draws, and few enough for 16-bit indices.
const MAX_VERTICES: u32 = 32_768;

/// Triangles that run anticlockwise as seen from outside.
#[derive(Default)]
pub(super) struct Surface {
    pub vertices: Vec<ShapeVertex>,
    pub triangles: Vec<[u16; 3]>,
    tiling: Vec2,
    is_too_fine: bool,
}

/// A position and its normal.
type Point = (Vec3, Vec3);

impl Surface {
    /// `None` if it would have too many vertices.
    pub fn new(shape: Shape, divisions: [u8; 2], tiling: Vec2) -> Option<Self> {
        let [slices, stacks] = divisions.map(u32::from);
        let mut surface = Self { tiling, ..Self::default() };
        let around = slices.max(3);
        match shape {
            Shape::Cube { size } => {
                let cells = Vec3::from(
                    [(size.x, slices), (size.y, stacks), (size.z, slices)]
                        .map(|(side, most)| straight(side, most) as f32),
                );
                let sides = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|normal| (normal, Vec3::NEG_Y));
                for (normal, down) in sides.into_iter().chain([(Vec3::Y, Vec3::Z), (Vec3::NEG_Y, Vec3::NEG_Z)]) {
                    let divisions = [normal.cross(down), down].map(|axis| axis.abs().dot(cells) as u32);
                    surface.face(size, normal, down, divisions);
                }
            }
            Shape::Plane { size } => {
                let divisions = [straight(size.x, slices), straight(size.y, stacks)];
                surface.face(vec3(size.x, 0.0, size.y), Vec3::Y, Vec3::Z, divisions);
            }
            Shape::Sphere { radius } => surface.dome(radius, PI, [around, stacks.max(2)]),
            Shape::Hemisphere { radius } => {
                surface.dome(radius, FRAC_PI_2, [around, stacks.div_ceil(2).max(1)]);
                surface.cap(radius, 0.0, -1.0, around);
            }
            Shape::Cylinder { radius, height } => {
                let divisions = [around, straight(height, stacks)];
                surface.lathe(divisions, &|v| (vec2(radius, height * (0.5 - v)), Vec2::X));
                surface.cap(radius, height * 0.5, 1.0, around);
                surface.cap(radius, height * -0.5, -1.0, around);
            }
            Shape::Cone { radius, height } => {
                // With one row, the light would fan out from the tip in streaks.
                let divisions = [around, straight(height.max(3.0), stacks)];
                surface.lathe(divisions, &|v| (vec2(radius * v, height * (0.5 - v)), vec2(height, radius)));
                surface.cap(radius, height * -0.5, -1.0, around);
            }
            Shape::Torus { radius, tube } => surface.lathe([around, stacks.max(3)], &|v| {
                let (sin, cos) = turn(v);
                (vec2(radius + tube * sin, tube * cos), vec2(sin, cos))
            }),
            Shape::Knot { radius, tube } => {
                surface.sheet([around * 4, (stacks / 2).max(3)], &|at| knot(radius, tube, at));
            }
        }
        (!surface.is_too_fine).then_some(surface)
    }

    /// One side of a box, upright when `down` points down.
    fn face(&mut self, size: Vec3, normal: Vec3, down: Vec3, divisions: [u32; 2]) {
        let right = normal.cross(down);
        let point = |at: Vec2| ((normal * 0.5 + right * (at.x - 0.5) + down * (at.y - 0.5)) * size, normal);
        self.sheet(divisions, &point);
    }

    fn dome(&mut self, radius: f32, angle: f32, divisions: [u32; 2]) {
        self.lathe(divisions, &|v| {
            let (sin, cos) = sin_cos(angle * v);
            // The FPU's sine of π is not quite zero, which would leave a pinhole.
            let normal = vec2(if sin < 1e-3 { 0.0 } else { sin }, cos);
            (normal * radius, normal)
        });
    }

    /// A disc that faces up if `facing` is 1 and down if it is −1, and shows a round piece of the texture.
    fn cap(&mut self, radius: f32, y: f32, facing: f32, slices: u32) {
        let first = self.vertices.len();
        self.lathe([slices, 1], &|v| (vec2(radius * if facing > 0.0 { v } else { 1.0 - v }, y), vec2(0.0, facing)));
        for vertex in &mut self.vertices[first..] {
            vertex.uv = (vec2(vertex.position.x, vertex.position.z * facing) * (0.5 / radius) + 0.5) * self.tiling;
        }
    }

    /// Turns an outline about Y. From top to bottom, it gives a distance from the axis with a height, and their normal.
    fn lathe(&mut self, divisions: [u32; 2], outline: &dyn Fn(f32) -> (Vec2, Vec2)) {
        self.sheet(divisions, &|at| {
            // The seam is at −Z, so the texture's middle faces a camera that has not been turned.
            let (sin, cos) = turn(at.x);
            let spin = |flat: Vec2| vec3(-sin * flat.x, flat.y, -cos * flat.x);
            let (position, normal) = outline(at.y);
            (spin(position), normalize(spin(normal)))
        });
    }

    /// A grid over the texture, whose u runs right and v down as seen from outside.
    fn sheet(&mut self, [columns, rows]: [u32; 2], point: &dyn Fn(Vec2) -> Point) {
        let first = self.vertices.len() as u32;
        self.is_too_fine |= first + (columns + 1) * (rows + 1) > MAX_VERTICES;
        if self.is_too_fine {
            return;
        }
        for row in 0..=rows {
            for column in 0..=columns {
                let at = vec2(column as f32 / columns as f32, row as f32 / rows as f32);
                let (position, normal) = point(at);
                self.vertices.push(ShapeVertex::new(position, normal, at * self.tiling));
            }
        }
        for row in 0..rows {
            for column in 0..columns {
                let corner = |right: u32, down: u32| (first + (row + down) * (columns + 1) + column + right) as u16;
                self.triangle([corner(0, 0), corner(0, 1), corner(1, 0)]);
                self.triangle([corner(1, 0), corner(0, 1), corner(1, 1)]);
            }
        }
    }

    /// Leaves out the triangles that poles and tips squeeze into lines.
    fn triangle(&mut self, corners: [u16; 3]) {
        let [a, b, c] = corners.map(|corner| self.vertices[usize::from(corner)].position);
        if a != b && b != c && c != a {
            self.triangles.push(corners);
        }
    }
}

/// A straight side needs vertices only to catch the light, and one in each unit of length is enough for that.
fn straight(side: f32, most: u32) -> u32 {
    (ceil(side) as u32).min(most).max(1)
}

/// The sine and cosine of a share of a turn. A whole turn gives just what none does, so that seams close.
fn turn(share: f32) -> (f32, f32) {
    sin_cos(if share < 1.0 { share * TAU } else { 0.0 })
}

/// A tube round a trefoil that lies flat, like the torus, and whose outermost bends are `radius` from the middle.
fn knot(radius: f32, tube: f32, at: Vec2) -> Point {
    let lap = |laps: f32| turn(at.x * laps - floor(at.x * laps));
    let [(sin1, cos1), (sin2, cos2), (sin3, cos3)] = [lap(1.0), lap(2.0), lap(3.0)];
    let center = vec3(sin1 + 2.0 * sin2, -sin3, cos1 - 2.0 * cos2) * (radius / 3.0);
    let along = vec3(cos1 + 4.0 * cos2, -3.0 * cos3, 4.0 * sin2 - sin1);
    // The curve is never vertical, so this frame has no twist to undo at the seam.
    let side = normalize(along.cross(Vec3::Y));
    let up = side.cross(along) / length(along);
    let (sin, cos) = turn(at.y);
    let normal = up * cos + side * sin;
    (center + normal * tube, normal)
}

#[cfg(all(test, not(target_vendor = "sega")))]
mod tests {
    use alloc::collections::BTreeMap;

    use super::*;

    /// Each solid, and its volume. The knot's is its tube's section times its length, which is 28.83 thirds of its radius.
    const SOLIDS: [(Shape, f32); 7] = [
        (Shape::Cube { size: vec3(1.0, 2.0, 3.0) }, 6.0),
        (Shape::Sphere { radius: 2.0 }, 32.0 / 3.0 * PI),
        (Shape::Hemisphere { radius: 2.0 }, 16.0 / 3.0 * PI),
        (Shape::Cylinder { radius: 2.0, height: 3.0 }, 12.0 * PI),
        (Shape::Cone { radius: 2.0, height: 3.0 }, 4.0 * PI),
        (Shape::Torus { radius: 2.0, tube: 0.5 }, PI * PI),
        (Shape::Knot { radius: 3.0, tube: 0.2 }, 0.04 * PI * 28.83),
    ];

    fn corners(surface: &Surface) -> impl Iterator<Item = [ShapeVertex; 3]> {
        surface.triangles.iter().map(|triangle| triangle.map(|index| surface.vertices[usize::from(index)]))
    }

    #[test]
    fn solids_enclose_their_volumes_and_face_outwards() {
        for (shape, expected) in SOLIDS {
            let mut volume = 0.0;
            for triangle in corners(&Surface::new(shape, [96, 48], Vec2::ONE).unwrap()) {
                let [a, b, c] = triangle.map(|vertex| vertex.position);
                volume += a.dot(b.cross(c)) / 6.0;
                let facing = (b - a).cross(c - a).normalize();
                assert!(triangle.iter().all(|vertex| vertex.normal.dot(facing) > 0.9), "{shape:?} at {a}");
            }
            assert!((volume / expected - 1.0).abs() < 0.02, "{shape:?} holds {volume}, and not {expected}");
        }
    }

    #[test]
    fn solids_are_watertight_with_any_divisions() {
        let mut random = fastrand::Rng::with_seed(3);
        for (shape, _) in SOLIDS.into_iter().cycle().take(70) {
            let (slices, stacks) = (random.u8(0..20), random.u8(0..20));
            let mut edges = BTreeMap::new();
            for triangle in corners(&Surface::new(shape, [slices, stacks], Vec2::ONE).unwrap()) {
                let [a, b, c] = triangle.map(|vertex| (vertex.position * 996.0).round().to_array().map(|n| n as i32));
                for (from, to) in [(a, b), (b, c), (c, a)] {
                    *edges.entry((from.min(to), from.max(to))).or_insert(0) += if from < to { 1 } else { -1 };
                }
            }
            assert!(edges.values().all(|&uses| uses == 0), "{shape:?} leaks at {slices} by {stacks}");
        }
    }

    #[test]
    fn a_plane_faces_up_and_repeats_its_texture() {
        let plane = Surface::new(Shape::Plane { size: vec2(4.0, 2.0) }, [3, 16], vec2(8.0, 4.0)).unwrap();
        let last = plane.vertices[11];
        assert_eq!((last.position, last.normal, last.uv), (vec3(2.0, 0.0, 1.0), Vec3::Y, vec2(8.0, 4.0)));
        assert_eq!(plane.triangles.len(), 12);
    }

    #[test]
    fn too_many_divisions_are_refused() {
        assert!(Surface::new(Shape::Sphere { radius: 1.0 }, [255; 2], Vec2::ONE).is_none());
    }
}
