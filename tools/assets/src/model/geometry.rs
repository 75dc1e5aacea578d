//! Polygons as an importer finds them, and how they become triangles with normals.

use std::collections::HashMap;

use earcut::Earcut;

/// The cosine of the sharpest edge that [`Smoothing::ByAngle`] rounds off: 50 degrees.
const CREASE: f64 = 0.643;

type Vector = [f64; 3];

#[derive(Debug, Default)]
pub(super) struct Geometry {
    pub positions: Vec<[f32; 3]>,
    /// One for each position.
    pub colors: Vec<u32>,
    pub faces: Vec<Face>,
    pub material_names: Vec<String>,
}

#[derive(Debug)]
pub(super) struct Face {
    pub corners: Vec<Corner>,
    pub material: usize,
    pub smoothing: Smoothing,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    pub position: usize,
    /// With v = 0 at the picture's bottom.
    pub uv: Option<[f32; 2]>,
    pub normal: Option<[f32; 3]>,
}

/// Which neighbours a face shares its made-up normals with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Smoothing {
    #[default]
    ByAngle,
    Flat,
    Group(u64),
}

/// Faces that share one normal at a position.
struct Fan {
    first: Vector,
    sum: Vector,
}

impl Geometry {
    /// Gives a normal to each corner that lacks one, unless its faces have no area.
    pub fn add_missing_normals(&mut self) {
        let mut fans: Vec<Fan> = Vec::new();
        let mut fans_at: HashMap<_, Vec<usize>> = HashMap::new();
        let mut members = Vec::new();
        for (face_index, face) in self.faces.iter().enumerate() {
            let area = self.area_vector(face);
            let Some(direction) = normalize(area) else {
                continue;
            };
            for (corner_index, corner) in face.corners.iter().enumerate().filter(|(_, corner)| corner.normal.is_none())
            {
                let candidates = fans_at.entry((corner.position, face.smoothing)).or_default();
                let shared = match face.smoothing {
                    Smoothing::Flat => None,
                    Smoothing::Group(_) => candidates.first().copied(),
                    Smoothing::ByAngle => {
                        candidates.iter().copied().find(|&fan| dot(fans[fan].first, direction) > CREASE)
                    }
                };
                let fan = shared.unwrap_or_else(|| {
                    candidates.push(fans.len());
                    fans.push(Fan { first: direction, sum: [0.0; 3] });
                    fans.len() - 1
                });
                fans[fan].sum = add(fans[fan].sum, area);
                members.push((face_index, corner_index, fan));
            }
        }
        for (face, corner, fan) in members {
            let normal = normalize(fans[fan].sum).unwrap_or(fans[fan].first);
            self.faces[face].corners[corner].normal = Some(normal.map(|n| n as f32));
        }
    }

    /// Cuts a face into triangles that turn the way it does, as indices into its corners.
    pub fn triangulate(&self, face: &Face) -> Vec<[usize; 3]> {
        if face.corners.len() == 3 {
            return vec![[0, 1, 2]];
        }
        // Flatten it along the axis that it faces most.
        let area = self.area_vector(face);
        let axis = (0..3).max_by(|&a, &b| area[a].abs().total_cmp(&area[b].abs())).unwrap_or(0);
        let outline: Vec<[f64; 2]> = self
            .points(face)
            .map(|point| [point[(axis + 1) % 3] * area[axis].signum(), point[(axis + 2) % 3]])
            .collect();
        let turn = |triangle: [usize; 3]| {
            let [a, b, c] = triangle.map(|corner| outline[corner]);
            (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
        };
        let fan: Vec<_> = (2..outline.len()).map(|corner| [0, corner - 1, corner]).collect();
        if fan.iter().all(|&triangle| turn(triangle) >= 0.0) {
            return fan;
        }
        let mut indices: Vec<usize> = Vec::new();
        Earcut::new().earcut(outline.iter().copied(), &[], &mut indices);
        let triangles = indices.as_chunks().0.iter();
        triangles.map(|&[a, b, c]| if turn([a, b, c]) < 0.0 { [a, c, b] } else { [a, b, c] }).collect()
    }

    fn points(&self, face: &Face) -> impl Iterator<Item = Vector> + Clone {
        face.corners.iter().map(|corner| self.positions[corner.position].map(f64::from))
    }

    /// Points out of the face's front, and is twice as long as its area.
    fn area_vector(&self, face: &Face) -> Vector {
        let origin = self.points(face).next().unwrap_or_default().map(|n| -n);
        let spokes = self.points(face).map(|point| add(point, origin));
        spokes.clone().zip(spokes.skip(1)).map(|(a, b)| cross(a, b)).fold([0.0; 3], add)
    }
}

pub(super) fn normalize(vector: Vector) -> Option<Vector> {
    let length = dot(vector, vector).sqrt();
    length.is_normal().then(|| vector.map(|n| n / length))
}

fn add(a: Vector, b: Vector) -> Vector {
    std::array::from_fn(|axis| a[axis] + b[axis])
}

fn dot(a: Vector, b: Vector) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn cross(a: Vector, b: Vector) -> Vector {
    [(1, 2), (2, 0), (0, 1)].map(|(i, j)| a[i] * b[j] - a[j] * b[i])
}
