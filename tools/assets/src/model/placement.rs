//! Bakes a scale, a rotation and an offset into a scene.

use glam::{DAffine3, DQuat, DVec3, EulerRot, Vec3};

use super::geometry::Geometry;
use super::scene::{Channel, Mesh, Node, Scene};
use super::space::Transform;
use crate::{Job, Result};

/// The settings that say where a model goes.
pub(super) struct Placement {
    transform: Transform,
    flattens: bool,
}

impl Placement {
    pub fn of(job: &Job) -> Result<Self> {
        let options = job.options();
        let vector = |key, default| Ok(options.vector::<3>(key)?.map_or(default, |v| Vec3::from(v).as_dvec3()));
        let (scale, degrees) = (vector("scale", DVec3::ONE)?, vector("rotation", DVec3::ZERO)?);
        if scale.cmpeq(DVec3::ZERO).any() {
            return Err(options.error("scale", "zero would leave nothing to see"));
        }
        if options.value("rotation").is_some_and(|value| !value.is_array()) {
            return Err(options.error("rotation", "give degrees about x, y and z, as in [0, 90, 0]"));
        }
        let [x, y, z] = degrees.to_array().map(f64::to_radians);
        let rotation = DQuat::from_euler(EulerRot::ZYX, z, y, x);
        let transform = Transform { translation: vector("offset", DVec3::ZERO)?, rotation, scale };
        Ok(Self { transform, flattens: options.flag("flatten")?.unwrap_or(false) })
    }

    pub fn changes_anything(&self) -> bool {
        self.flattens || self.transform != Transform::IDENTITY
    }

    pub fn bake(&self, scene: &mut Scene) {
        let Transform { translation, rotation, scale } = self.transform;
        if self.flattens || (scene.nodes.len() == 1 && scene.clips.is_empty()) {
            let name = if let [only] = &scene.nodes[..] { only.name.clone() } else { String::new() };
            scene.meshes = vec![Mesh::rigid(self.flatten(scene))];
            scene.nodes = vec![Node { name, parent: None, mesh: Some(0), rest: Transform::IDENTITY }];
            scene.clips.clear();
        } else if scale.x > 0.0 && scale == DVec3::splat(scale.x) {
            resize(scene, scale.x);
            move_roots(scene, rotation, translation);
        } else {
            // An uneven scale would shear whatever turns beneath it, which only a parent can do.
            add_root(scene, self.transform);
        }
    }

    /// All that the scene shows at rest, as one piece.
    pub fn flatten(&self, scene: &Scene) -> Geometry {
        let (placements, outer, mut whole) = (scene.placements(), self.transform.matrix(), Geometry::default());
        for (node, mesh) in scene.shown() {
            whole.append(&mesh.geometry, |position| outer * mesh.matrix_at(position, node, &placements));
        }
        whole
    }
}

/// Multiplies every length, so that nodes keep their own scales.
pub(super) fn resize(scene: &mut Scene, factor: f64) {
    for mesh in &mut scene.meshes {
        mesh.geometry.positions.as_flattened_mut().iter_mut().for_each(|n| *n = (f64::from(*n) * factor) as f32);
        mesh.joints.iter_mut().for_each(|joint| joint.inverse_bind.translation *= factor);
    }
    scene.nodes.iter_mut().for_each(|node| node.rest.translation *= factor);
    let tracks = scene.clips.iter_mut().flat_map(|clip| &mut clip.tracks);
    for track in tracks.filter(|track| track.channel == Channel::Translation) {
        track.keys.iter_mut().for_each(|(_, value)| *value *= factor);
    }
}

/// Turns and then moves the nodes that have no parent, in their animations too.
pub(super) fn move_roots(scene: &mut Scene, rotation: DQuat, offset: DVec3) {
    let matrix = DAffine3::from_rotation_translation(rotation, offset);
    for Node { rest, .. } in scene.nodes.iter_mut().filter(|node| node.parent.is_none()) {
        (rest.translation, rest.rotation) = (matrix.transform_point3(rest.translation), rotation * rest.rotation);
    }
    let tracks = scene.clips.iter_mut().flat_map(|clip| &mut clip.tracks);
    for track in tracks.filter(|track| scene.nodes[track.node].parent.is_none()) {
        for (_, value) in &mut track.keys {
            *value = match track.channel {
                Channel::Translation => matrix.transform_point3(value.truncate()).extend(0.0),
                Channel::Rotation => (rotation * DQuat::from_vec4(*value)).into(),
                Channel::Scale => *value,
            };
        }
    }
}

fn add_root(scene: &mut Scene, rest: Transform) {
    scene.nodes.iter_mut().for_each(|node| node.parent = Some(node.parent.map_or(0, |parent| parent + 1)));
    scene.nodes.insert(0, Node { name: String::new(), parent: None, mesh: None, rest });
    scene.meshes.iter_mut().flat_map(|mesh| &mut mesh.joints).for_each(|joint| joint.node += 1);
    scene.clips.iter_mut().flat_map(|clip| &mut clip.tracks).for_each(|track| track.node += 1);
}
