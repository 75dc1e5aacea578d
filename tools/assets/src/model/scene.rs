//! A model as every importer hands it over: Y up, and front faces anticlockwise.

use dc_formats::model::Bounds;
use glam::{DAffine3, DVec4, Vec3};
use serde_json::Value;

use super::geometry::Geometry;
use super::material::{Material, Picture};
use super::space::{Transform, decompose};

/// A small file can name one mesh or branch so often that it stands for billions.
const MAX_NODES: usize = 65_535;
const MAX_TRIANGLES: usize = 2_000_000;
const MAX_KEYS: usize = 4_000_000;
const MAX_JOINTS: usize = 65_535;
/// Squares of coordinates must fit an `f32`.
const MAX_COORDINATE: f32 = 1e15;

#[derive(Default)]
pub(super) struct Scene {
    /// Each comes after its parent.
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub materials: Vec<Material>,
    pub pictures: Vec<Picture>,
    pub clips: Vec<Clip>,
    /// What `inspect` says beyond, or instead of, what it counts here.
    pub facts: Vec<(&'static str, Value)>,
    plain_material: Option<usize>,
    stored_triangles: usize,
    keys: usize,
}

pub(super) struct Node {
    pub name: String,
    pub parent: Option<usize>,
    pub mesh: Option<usize>,
    pub rest: Transform,
}

#[derive(Default)]
pub(super) struct Mesh {
    pub geometry: Geometry,
    /// Empty if it is rigid.
    pub joints: Vec<Joint>,
    /// One for each position, or none if it is rigid.
    pub influences: Vec<Influence>,
}

#[derive(Clone, Copy)]
pub(super) struct Joint {
    pub node: usize,
    pub inverse_bind: DAffine3,
}

/// The two joints that move a vertex, in rising order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Influence {
    pub joints: [u16; 2],
    /// The second joint's share, out of 255.
    pub weight: u8,
}

pub(super) struct Clip {
    pub name: String,
    pub tracks: Vec<Track>,
}

pub(super) struct Track {
    pub node: usize,
    pub channel: Channel,
    /// Seconds and values, in order of time. Values go evenly between keys, and jump where two share a time.
    pub keys: Vec<(f64, DVec4)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Channel {
    Translation,
    Rotation,
    Scale,
}

impl Scene {
    pub fn add_node(&mut self, name: &str, parent: Option<usize>, rest: Transform) -> Result<usize, String> {
        if self.nodes.len() == MAX_NODES {
            return Err(format!("it has more than the limit of {MAX_NODES} nodes; join some objects"));
        }
        self.nodes.push(Node { name: name.to_owned(), parent, mesh: None, rest });
        Ok(self.nodes.len() - 1)
    }

    /// A matrix that shears takes two nodes, of which the inner has the name and is returned.
    pub fn add_node_at(&mut self, name: &str, parent: Option<usize>, matrix: DAffine3) -> Result<usize, String> {
        match decompose(matrix) {
            (whole, None) => self.add_node(name, parent, whole),
            (outer, Some(inner)) => {
                let outer = self.add_node("", parent, outer)?;
                self.add_node(name, Some(outer), inner)
            }
        }
    }

    /// Has a node show a mesh, through a new child if it shows one already.
    pub fn show(&mut self, node: usize, mesh: usize) -> Result<(), String> {
        let is_free = self.nodes[node].mesh.is_none();
        let node = if is_free { node } else { self.add_node("", Some(node), Transform::IDENTITY)? };
        self.nodes[node].mesh = Some(mesh);
        Ok(())
    }

    pub fn add_mesh(&mut self, mesh: Mesh) -> Result<usize, String> {
        // Unused positions take memory too.
        self.stored_triangles += mesh.geometry.triangle_count().max(mesh.geometry.positions.len() / 3);
        limit_triangles(self.stored_triangles)?;
        if mesh.joints.len() > MAX_JOINTS {
            return Err(format!("a skin has more than the limit of {MAX_JOINTS} joints"));
        }
        self.meshes.push(mesh);
        Ok(self.meshes.len() - 1)
    }

    /// Adds geometry with a node of its own at the origin.
    pub fn add_object(&mut self, name: &str, geometry: Geometry) -> Result<(), String> {
        let mesh = self.add_mesh(Mesh::rigid(geometry))?;
        let node = self.add_node(name, None, Transform::IDENTITY)?;
        self.show(node, mesh)
    }

    pub fn add_material(&mut self, material: Material) -> usize {
        self.materials.push(material);
        self.materials.len() - 1
    }

    /// The white material of faces that name none.
    pub fn plain_material(&mut self) -> usize {
        let material = self.plain_material.unwrap_or_else(|| self.add_material(Material::named("")));
        *self.plain_material.insert(material)
    }

    pub fn add_picture(&mut self, picture: Picture) -> usize {
        self.pictures.push(picture);
        self.pictures.len() - 1
    }

    /// Call before making keys.
    pub fn reserve_keys(&mut self, count: usize) -> Result<(), String> {
        self.keys = self.keys.saturating_add(count);
        match self.keys > MAX_KEYS {
            true => Err(format!("its animations have more than the limit of {MAX_KEYS} keys; shorten them")),
            false => Ok(()),
        }
    }

    /// Refuses what cannot be drawn.
    pub fn check(&self) -> Result<(), String> {
        let triangles = self.triangle_count();
        limit_triangles(triangles)?;
        if triangles == 0 && self.clips.is_empty() {
            return Err("it has no faces; export the model as a polygon mesh".into());
        }
        let is_usable = |value: &f32| value.abs() <= MAX_COORDINATE;
        let is_sound = |geometry: &Geometry| {
            let corners = || geometry.faces.iter().flat_map(|face| &face.corners);
            corners().all(|corner| geometry.positions[corner.position].iter().chain(&corner.uv).all(is_usable))
        };
        let is_placed = |matrix: &DAffine3| matrix.to_cols_array().iter().all(|&value| is_usable(&(value as f32)));
        let joints = self.meshes.iter().flat_map(|mesh| &mesh.joints).map(|joint| &joint.inverse_bind);
        let keys = self.clips.iter().flat_map(|clip| &clip.tracks).flat_map(|track| &track.keys);
        let holds = self.meshes.iter().all(|mesh| is_sound(&mesh.geometry))
            && self.placements().iter().chain(joints).all(is_placed)
            && keys.flat_map(|&(time, value)| [time, value.length()]).all(|value| is_usable(&(value as f32)));
        holds.then_some(()).ok_or_else(|| format!("a coordinate is not a number, or is beyond {MAX_COORDINATE:e}"))
    }

    /// A mesh counts once for each node that shows it.
    pub fn triangle_count(&self) -> usize {
        let counts: Vec<_> = self.meshes.iter().map(|mesh| mesh.geometry.triangle_count()).collect();
        self.nodes.iter().filter_map(|node| node.mesh).map(|mesh| counts[mesh]).sum()
    }

    /// Where each node is within the model, at rest.
    pub fn placements(&self) -> Vec<DAffine3> {
        let mut placements: Vec<DAffine3> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            placements.push(node.parent.map_or(DAffine3::IDENTITY, |parent| placements[parent]) * node.rest.matrix());
        }
        placements
    }

    /// Each node that shows a mesh, with the mesh.
    pub fn shown(&self) -> impl Iterator<Item = (usize, &Mesh)> {
        self.nodes.iter().enumerate().filter_map(|(index, node)| Some((index, &self.meshes[node.mesh?])))
    }

    /// The box around the model at rest.
    pub fn bounds(&self) -> Bounds {
        self.bounds_by(Mesh::matrix_at)
    }

    /// The same as other tools give it, with skinned meshes where their own nodes are.
    pub fn unskinned_bounds(&self) -> Bounds {
        self.bounds_by(|_, _, node, placements| placements[node])
    }

    fn bounds_by(&self, matrix: impl Fn(&Mesh, usize, usize, &[DAffine3]) -> DAffine3) -> Bounds {
        let (placements, matrix) = (&self.placements(), &matrix);
        Bounds::around(self.shown().flat_map(|(node, mesh)| {
            mesh.geometry.faces.iter().flat_map(|face| &face.corners).map(move |corner| {
                let point = Vec3::from(mesh.geometry.positions[corner.position]).as_dvec3();
                matrix(mesh, corner.position, node, placements).transform_point3(point).as_vec3().into()
            })
        }))
    }
}

pub(super) fn limit_triangles(count: usize) -> Result<(), String> {
    match count > MAX_TRIANGLES {
        true => Err(format!("it has more than the limit of {MAX_TRIANGLES} triangles; simplify it")),
        false => Ok(()),
    }
}

impl Mesh {
    pub fn rigid(geometry: Geometry) -> Self {
        Self { geometry, ..Self::default() }
    }

    /// What takes one of its positions into the model when `node` shows it.
    pub fn matrix_at(&self, position: usize, node: usize, placements: &[DAffine3]) -> DAffine3 {
        let Some(influence) = self.influences.get(position) else { return placements[node] };
        let joints = influence.joints.map(|joint| self.joints[usize::from(joint)]);
        let [first, second] = joints.map(|joint| (placements[joint.node] * joint.inverse_bind).to_cols_array());
        let share = f64::from(influence.weight) / 255.0;
        DAffine3::from_cols_array(&std::array::from_fn(|n| first[n] + (second[n] - first[n]) * share))
    }
}

impl Influence {
    /// Keeps the two greatest weights, and makes them add up to one. Without any, `otherwise` moves the vertex.
    pub fn strongest(weights: impl IntoIterator<Item = (usize, f64)>, otherwise: usize) -> Self {
        let mut best = [(otherwise, 0.0); 2];
        for (joint, weight) in weights.into_iter().filter(|(_, weight)| weight.is_finite()) {
            if weight > best[0].1 {
                best = [(joint, weight), best[0]];
            } else if weight > best[1].1 {
                best[1] = (joint, weight);
            }
        }
        let [first, second] = best.map(|(joint, _)| joint as u16);
        match (best[1].1 / (best[0].1 + best[1].1) * 255.0).round() as u8 {
            weight if weight == 0 || first == second => Self { joints: [first; 2], weight: 0 },
            weight if first < second => Self { joints: [first, second], weight },
            weight => Self { joints: [second, first], weight: 255 - weight },
        }
    }
}

impl Clip {
    fn times(&self) -> impl Iterator<Item = f64> {
        self.tracks.iter().flat_map(|track| &track.keys).map(|&(time, _)| time)
    }

    /// The time of its first key, which becomes zero on the console.
    pub fn start(&self) -> f64 {
        self.times().reduce(f64::min).unwrap_or(0.0)
    }

    pub fn duration(&self) -> f64 {
        self.times().reduce(f64::max).unwrap_or(0.0) - self.start()
    }
}
