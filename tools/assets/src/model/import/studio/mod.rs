//! Reads 3D Studio's 3DS. Objects hold vertices where they last stood in the world; the keyframer's nodes arrange them.

mod chunk;
mod material;

use std::collections::HashMap;

use glam::{DAffine3, DQuat, DVec3};

use crate::Job;
use crate::model::geometry::{Corner, Face, Geometry, Smoothing, narrow, widen};
use crate::model::placement::move_roots;
use crate::model::scene::{Mesh, Scene};
use crate::model::space::{Transform, turn, z_up_to_y_up};
use chunk::Chunk;

const MAIN: u16 = 0x4D4D;
const EDITOR: u16 = 0x3D3D;
const OBJECT: u16 = 0x4000;
const TRIANGLE_MESH: u16 = 0x4100;
const POINTS: u16 = 0x4110;
const FACES: u16 = 0x4120;
const MATERIAL_GROUP: u16 = 0x4130;
const UVS: u16 = 0x4140;
const SMOOTHING: u16 = 0x4150;
const MATRIX: u16 = 0x4160;
const MATERIAL: u16 = 0xAFFF;
const KEYFRAMER: u16 = 0xB000;
const FIRST_NODE_KIND: u16 = 0xB001;
const OBJECT_NODE: u16 = 0xB002;
const LAST_NODE_KIND: u16 = 0xB007;
const NODE_HEADER: u16 = 0xB010;
const INSTANCE_NAME: u16 = 0xB011;
const PIVOT: u16 = 0xB013;
const POSITION_TRACK: u16 = 0xB020;
const ROTATION_TRACK: u16 = 0xB021;
const SCALE_TRACK: u16 = 0xB022;
const ROLL_TRACK: u16 = 0xB024;
const NODE_ID: u16 = 0xB030;
const NO_PARENT: u16 = 0xFFFF;

struct Object {
    name: String,
    geometry: Geometry,
    /// Where it stood.
    matrix: DAffine3,
    /// The meshes made of it, by the bits of their pivots.
    meshes: HashMap<[u32; 3], usize>,
}

#[derive(Default)]
struct Reader {
    scene: Scene,
    materials: HashMap<String, usize>,
    objects: Vec<Object>,
    objects_by_name: HashMap<String, usize>,
    nodes_by_id: HashMap<u16, usize>,
    is_animated: bool,
}

pub(super) fn read(job: &Job, file: &[u8]) -> Result<Scene, String> {
    if !file.starts_with(&MAIN.to_le_bytes()) {
        return Err("not a 3DS file; export it again".into());
    }
    let sections = Chunk(file).child()?.1.children()?;
    let section = |wanted| sections.iter().find(|(id, _)| *id == wanted).map_or(Ok(Vec::new()), |(_, c)| c.children());
    let (editor, mut reader) = (section(EDITOR)?, Reader::default());
    for &(_, chunk) in editor.iter().filter(|(id, _)| *id == MATERIAL) {
        let material = material::read(job, chunk, &mut reader.scene)?;
        reader.materials.insert(material.name.clone(), reader.scene.add_material(material));
    }
    editor.iter().filter(|(id, _)| *id == OBJECT).try_for_each(|&(_, chunk)| reader.read_object(chunk))?;
    for (kind, chunk) in
        section(KEYFRAMER)?.into_iter().filter(|(id, _)| (FIRST_NODE_KIND..=LAST_NODE_KIND).contains(id))
    {
        reader.read_node(kind, chunk)?;
    }
    let Reader { mut scene, objects, is_animated, .. } = reader;
    for object in objects.into_iter().filter(|object| object.meshes.is_empty()) {
        scene.add_object(&object.name, object.geometry)?;
    }
    if is_animated {
        job.warn("its animation is left out, and it stands as at its first keys; export glTF or FBX to keep it");
    }
    move_roots(&mut scene, z_up_to_y_up(), DVec3::ZERO);
    Ok(scene)
}

impl Reader {
    fn read_object(&mut self, mut chunk: Chunk) -> Result<(), String> {
        let name = chunk.text()?;
        let Some((_, mesh)) = chunk.children()?.into_iter().find(|(id, _)| *id == TRIANGLE_MESH) else { return Ok(()) };
        let (mut geometry, mut uvs, mut matrix) = (Geometry::default(), Vec::new(), DAffine3::IDENTITY);
        for (id, mut chunk) in mesh.children()? {
            match id {
                POINTS => geometry.positions = chunk.list(Chunk::floats)?,
                UVS => uvs = chunk.list(Chunk::floats)?,
                MATRIX => matrix = DAffine3::from_cols_array(&chunk.floats()?.map(f64::from)),
                FACES => geometry.faces = self.read_faces(chunk)?,
                _ => {}
            }
        }
        for corner in geometry.faces.iter_mut().flat_map(|face| &mut face.corners) {
            if corner.position >= geometry.positions.len() {
                return Err(format!("a face of {name:?} uses a vertex that does not exist; export it again"));
            }
            corner.uv = uvs.get(corner.position).copied().unwrap_or_default();
        }
        // Vertices are repeated along texture seams, which smoothing groups cross.
        geometry.weld();
        self.objects_by_name.entry(name.clone()).or_insert(self.objects.len());
        self.objects.push(Object { name, geometry, matrix, meshes: HashMap::new() });
        Ok(())
    }

    fn read_faces(&mut self, mut chunk: Chunk) -> Result<Vec<Face>, String> {
        const UNASSIGNED: usize = usize::MAX;
        let mut faces = chunk.list(|chunk| {
            let [a, b, c, _visible_edges] = [chunk.u16()?, chunk.u16()?, chunk.u16()?, chunk.u16()?];
            Face::new([a, b, c].map(|index| Corner::at(index.into())).into(), UNASSIGNED, Smoothing::ByAngle)
        })?;
        for (id, mut chunk) in chunk.children()? {
            if id == SMOOTHING {
                faces.iter_mut().try_for_each(|face| chunk.u32().map(|mask| face.smoothing = Smoothing::Mask(mask)))?;
            } else if id == MATERIAL_GROUP {
                let material = self.materials.get(&chunk.text()?).copied().unwrap_or(UNASSIGNED);
                for index in chunk.list(Chunk::u16)? {
                    faces.get_mut(usize::from(index)).ok_or("a material names a face that does not exist")?.material =
                        material;
                }
            }
        }
        for face in faces.iter_mut().filter(|face| face.material == UNASSIGNED) {
            face.material = self.scene.plain_material();
        }
        Ok(faces)
    }

    fn read_node(&mut self, kind: u16, chunk: Chunk) -> Result<(), String> {
        let (mut id, mut object, mut instance) = (self.scene.nodes.len() as u16, String::new(), String::new());
        let (mut parent, mut pivot, mut rest) = (NO_PARENT, [0.0; 3], Transform::IDENTITY);
        for (tag, mut chunk) in chunk.children()? {
            match tag {
                NODE_ID => id = chunk.u16()?,
                NODE_HEADER => (object, _, parent) = (chunk.text()?, chunk.u32()?, chunk.u16()?),
                INSTANCE_NAME => instance = chunk.text()?,
                PIVOT => pivot = chunk.floats()?,
                POSITION_TRACK => rest.translation = self.first_key(chunk)?.map_or(DVec3::ZERO, widen),
                SCALE_TRACK => rest.scale = self.first_key(chunk)?.map_or(DVec3::ONE, widen),
                // Both kinds of turn run clockwise.
                ROTATION_TRACK => {
                    let [radians, axis @ ..] = self.first_key::<4>(chunk)?.unwrap_or_default();
                    rest.rotation = turn(widen(axis), -f64::from(radians));
                }
                ROLL_TRACK => {
                    let [degrees] = self.first_key(chunk)?.unwrap_or_default();
                    rest.rotation = DQuat::from_rotation_z(-f64::from(degrees).to_radians());
                }
                _ => {}
            }
        }
        let name = if instance.is_empty() { &object } else { &instance };
        let node = self.scene.add_node(name, self.nodes_by_id.get(&parent).copied(), rest)?;
        self.nodes_by_id.insert(id, node);
        match self.objects_by_name.get(&object).filter(|_| kind == OBJECT_NODE) {
            Some(&object) => {
                self.objects[object].mesh(pivot, &mut self.scene).and_then(|mesh| self.scene.show(node, mesh))
            }
            None => Ok(()),
        }
    }

    fn first_key<const N: usize>(&mut self, mut track: Chunk) -> Result<Option<[f32; N]>, String> {
        const SPLINE_SETTINGS: u16 = 0x1F;
        let (_flags, _unused, count) = (track.u16()?, track.floats::<2>()?, track.u32()?);
        self.is_animated |= count > 1;
        if count == 0 {
            return Ok(None);
        }
        let (_frame, settings) = (track.u32()?, track.u16()?);
        (0..(settings & SPLINE_SETTINGS).count_ones()).try_for_each(|_| track.u32().map(drop))?;
        track.floats().map(Some)
    }
}

impl Object {
    /// Its geometry in its own space, around a pivot.
    fn mesh(&mut self, pivot: [f32; 3], scene: &mut Scene) -> Result<usize, String> {
        let key = pivot.map(f32::to_bits);
        if let Some(&mesh) = self.meshes.get(&key) {
            return Ok(mesh);
        }
        let determinant = self.matrix.matrix3.determinant();
        let to_local = if determinant.is_normal() { self.matrix.inverse() } else { DAffine3::IDENTITY };
        // The keyframer never mirrors, so a mirrored object stays so in its vertices.
        let mirror = DVec3::new(if determinant < 0.0 { -1.0 } else { 1.0 }, 1.0, 1.0);
        let local = |&point| narrow(to_local.transform_point3(widen(point)) * mirror - widen(pivot));
        let positions = self.geometry.positions.iter().map(local).collect();
        let mesh = scene.add_mesh(Mesh::rigid(Geometry { positions, faces: self.geometry.faces.clone() }))?;
        self.meshes.insert(key, mesh);
        Ok(mesh)
    }
}
