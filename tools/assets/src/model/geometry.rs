//! Polygons as an importer finds them, and how they become triangles with normals.

use std::collections::HashMap;

use earcut::Earcut;
use glam::{DAffine3, DMat3, DVec3, Vec3};

/// The cosine of the sharpest edge that [`Smoothing::ByAngle`] rounds off: 50 degrees.
const CREASE: f64 = 0.643;
/// Cutting a concave face into triangles takes quadratic time at worst.
const MAX_CORNERS: usize = 10_000;
pub(super) const WHITE: u32 = !0;

#[derive(Debug, Default)]
pub(super) struct Geometry {
    pub positions: Vec<[f32; 3]>,
    pub faces: Vec<Face>,
}

#[derive(Clone, Debug)]
pub(super) struct Face {
    /// The outline, and then any holes.
    pub corners: Vec<Corner>,
    /// Where each hole starts among the corners.
    pub holes: Vec<usize>,
    pub material: usize,
    pub smoothing: Smoothing,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    pub position: usize,
    /// With v = 0 at the picture's bottom.
    pub uv: [f32; 2],
    /// Of any length. Exporters write zero or NaN where they have none, and so do importers.
    pub normal: [f32; 3],
    pub color: u32,
}

/// Which neighbours a face shares its made-up normals with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Smoothing {
    #[default]
    ByAngle,
    Flat,
    Group(u64),
    /// Those that have one of these bits too.
    Mask(u32),
}

/// Faces that share one normal at a position.
struct Fan {
    first: DVec3,
    sum: DVec3,
    mask: u32,
}

impl Corner {
    pub fn at(position: usize) -> Self {
        Self { position, uv: [0.0; 2], normal: [0.0; 3], color: WHITE }
    }
}

impl Face {
    pub fn new(corners: Vec<Corner>, material: usize, smoothing: Smoothing) -> Result<Self, String> {
        if !(3..=MAX_CORNERS).contains(&corners.len()) {
            return Err(format!("a face needs from 3 to {MAX_CORNERS} corners, and this has {}", corners.len()));
        }
        Ok(Self { corners, holes: Vec::new(), material, smoothing })
    }

    fn outline(&self) -> &[Corner] {
        &self.corners[..self.holes.first().copied().unwrap_or(self.corners.len())]
    }

    fn reverse(&mut self) {
        let len = self.outline().len();
        self.corners[..len].reverse();
    }
}

impl Geometry {
    pub fn triangle_count(&self) -> usize {
        self.faces.iter().map(|face| face.corners.len() + 2 * face.holes.len() - 2).sum()
    }

    /// Makes corners at the same point share a position, and so their made-up normals.
    pub fn weld(&mut self) {
        let mut first_at = HashMap::new();
        for corner in self.faces.iter_mut().flat_map(|face| &mut face.corners) {
            // Adding zero turns -0 into 0.
            let point = self.positions[corner.position].map(|n| (n + 0.0).to_bits());
            corner.position = *first_at.entry(point).or_insert(corner.position);
        }
    }

    /// Adds another's faces, moved by the matrix that `matrix_at` gives for each of its positions.
    pub fn append(&mut self, other: &Self, matrix_at: impl Fn(usize) -> DAffine3) {
        for face in &other.faces {
            let (mut face, mut is_mirrored) = (face.clone(), false);
            for corner in &mut face.corners {
                let (matrix, mut point) = (matrix_at(corner.position), other.positions[corner.position]);
                // Even the identity would turn -0 into 0, and Dreamcrawler's files keep the sign.
                if matrix != DAffine3::IDENTITY {
                    let DMat3 { x_axis: x, y_axis: y, z_axis: z } = matrix.matrix3;
                    is_mirrored = matrix.matrix3.determinant() < 0.0;
                    let normal = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * widen(corner.normal);
                    corner.normal = narrow(if is_mirrored { -normal } else { normal }.normalize_or_zero());
                    point = narrow(matrix.transform_point3(widen(point)));
                }
                corner.position = self.positions.len();
                self.positions.push(point);
            }
            if is_mirrored {
                face.reverse();
            }
            self.faces.push(face);
        }
    }

    /// Gives a normal to each corner that lacks one.
    pub fn complete_normals(&mut self) {
        let mut fans: Vec<Fan> = Vec::new();
        let mut fans_at: HashMap<_, Vec<usize>> = HashMap::new();
        let mut members = Vec::new();
        for (face_index, face) in self.faces.iter().enumerate() {
            let area = self.area_vector(face);
            let direction = area.try_normalize().unwrap_or(DVec3::Y);
            let (group, mask) = match face.smoothing {
                Smoothing::Mask(0) => (Smoothing::Flat, 0),
                Smoothing::Mask(mask) => (Smoothing::Mask(0), mask),
                other => (other, 0),
            };
            let joins = |fan: &Fan| match group {
                Smoothing::ByAngle => fan.first.dot(direction) > CREASE,
                Smoothing::Mask(_) => fan.mask & mask != 0,
                _ => true,
            };
            for (corner_index, corner) in face.corners.iter().enumerate() {
                if widen(corner.normal).try_normalize().is_some() {
                    continue;
                }
                let mut alone = Vec::new();
                let is_flat = group == Smoothing::Flat;
                let candidates =
                    if is_flat { &mut alone } else { fans_at.entry((corner.position, group)).or_default() };
                let fan = candidates.iter().copied().find(|&fan| joins(&fans[fan])).unwrap_or_else(|| {
                    candidates.push(fans.len());
                    fans.push(Fan { first: direction, sum: DVec3::ZERO, mask });
                    fans.len() - 1
                });
                fans[fan].sum += area;
                fans[fan].mask |= mask;
                members.push((face_index, corner_index, fan));
            }
        }
        for (face, corner, fan) in members {
            self.faces[face].corners[corner].normal = narrow(fans[fan].sum.try_normalize().unwrap_or(fans[fan].first));
        }
    }

    /// Cuts a face into triangles that turn the way it does, as indices into its corners.
    pub fn triangulate(&self, face: &Face) -> Vec<[usize; 3]> {
        if face.corners.len() == 3 {
            return vec![[0, 1, 2]];
        }
        // Flatten it along the axis that it faces most.
        let area = self.area_vector(face);
        let axis = area.abs().max_position();
        let outline: Vec<[f64; 2]> = self
            .points(&face.corners)
            .map(|point| [point[(axis + 1) % 3] * area[axis].signum(), point[(axis + 2) % 3]])
            .collect();
        let turn = |triangle: [usize; 3]| {
            let [a, b, c] = triangle.map(|corner| outline[corner]);
            (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
        };
        let fan: Vec<_> = (2..outline.len()).map(|corner| [0, corner - 1, corner]).collect();
        if face.holes.is_empty() && fan.iter().all(|&triangle| turn(triangle) >= 0.0) {
            return fan;
        }
        let mut indices: Vec<usize> = Vec::new();
        Earcut::new().earcut(outline.iter().copied(), &face.holes, &mut indices);
        let triangles = indices.as_chunks().0.iter();
        triangles.map(|&[a, b, c]| if turn([a, b, c]) < 0.0 { [a, c, b] } else { [a, b, c] }).collect()
    }

    fn points(&self, corners: &[Corner]) -> impl Iterator<Item = DVec3> + Clone {
        corners.iter().map(|corner| widen(self.positions[corner.position]))
    }

    /// Points out of the face's front, and is twice as long as its area.
    fn area_vector(&self, face: &Face) -> DVec3 {
        let origin = self.points(face.outline()).next().unwrap_or_default();
        let spokes = self.points(face.outline()).map(|point| point - origin);
        spokes.clone().zip(spokes.skip(1)).map(|(a, b)| a.cross(b)).sum()
    }
}

/// The corners of the `n`th triangle of a strip.
pub(super) fn strip_triangle(n: usize) -> [usize; 3] {
    if n.is_multiple_of(2) { [n, n + 1, n + 2] } else { [n + 1, n, n + 2] }
}

/// The corners of the `n`th triangle of a fan.
pub(super) fn fan_triangle(n: usize) -> [usize; 3] {
    [0, n + 1, n + 2]
}

pub(super) fn widen(vector: [f32; 3]) -> DVec3 {
    Vec3::from(vector).as_dvec3()
}

pub(super) fn narrow(vector: DVec3) -> [f32; 3] {
    vector.as_vec3().into()
}
