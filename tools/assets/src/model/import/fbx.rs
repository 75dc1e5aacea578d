//! Reads FBX, binary or text, through ufbx.

use std::collections::HashMap;

use dc_formats::model::Wrap;
use glam::{Affine2, DAffine3, DVec3, DVec4, Vec2};

use crate::Job;
use crate::model::geometry::{Corner, Face, Smoothing, narrow};
use crate::model::material::{Material, Picture, pack_color};
use crate::model::scene::{Channel, Clip, Influence, Joint, Mesh, Scene, Track, limit_triangles};
use crate::model::space::{Transform, rotation};

const MEMORY_LIMIT: usize = 1 << 30;
const MAX_DEPTH: u32 = 500;
const SAMPLES_A_SECOND: f64 = 60.0;

struct Reader<'a> {
    job: &'a Job<'a>,
    scene: Scene,
    is_from_blender: bool,
    /// The scene's numbers, by the file's own.
    nodes: HashMap<u32, usize>,
    materials: HashMap<u32, usize>,
    pictures: HashMap<u32, usize>,
}

pub(super) fn read(job: &Job, file: &[u8]) -> Result<Scene, String> {
    let source = load(file)?;
    let (nodes, materials, pictures) = Default::default();
    let is_from_blender = source.metadata.exporter == ufbx::Exporter::BlenderBinary;
    let mut reader = Reader { job, scene: Scene::default(), is_from_blender, nodes, materials, pictures };
    // Parents come first, and the root does nothing.
    for node in source.nodes.iter().filter(|node| !node.is_root) {
        let parent = node.parent.as_ref().and_then(|parent| reader.number(parent));
        let ufbx::Transform { translation, rotation: turn, scale } = node.local_transform;
        let rest =
            Transform { translation: vector(translation), rotation: rotation(quaternion(turn)), scale: vector(scale) };
        reader.nodes.insert(node.element.typed_id, reader.scene.add_node(&node.element.name, parent, rest)?);
    }
    let mut meshes = HashMap::new();
    for node in &source.nodes {
        let (Some(mesh), Some(number)) = (&node.mesh, reader.number(node)) else { continue };
        let materials: Vec<usize> = node.materials.iter().map(|material| reader.material(material)).collect();
        let key = (mesh.element.typed_id, materials, (!mesh.skin_deformers.is_empty()).then_some(number));
        let mesh = meshes.get(&key).copied().map_or_else(|| reader.add_mesh(mesh, &key.1, number), Ok)?;
        meshes.insert(key, mesh);
        reader.scene.show(number, mesh)?;
    }
    source.anim_stacks.iter().try_for_each(|stack| reader.add_clip(&source, stack))?;
    shorten_names(&mut reader.scene.clips);
    Ok(reader.scene)
}

fn limited() -> ufbx::AllocatorOpts {
    ufbx::AllocatorOpts { memory_limit: MEMORY_LIMIT, ..Default::default() }
}

fn load(file: &[u8]) -> Result<ufbx::SceneRoot, String> {
    let text = (!file.starts_with(b"Kaydara FBX Binary")).then(|| dc_catalog::text::decode(file));
    let options = ufbx::LoadOpts {
        temp_allocator: limited(),
        result_allocator: limited(),
        file_format: ufbx::FileFormat::Fbx,
        node_depth_limit: MAX_DEPTH,
        index_error_handling: ufbx::IndexErrorHandling::Clamp,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        space_conversion: ufbx::SpaceConversion::AdjustTransforms,
        geometry_transform_handling: ufbx::GeometryTransformHandling::HelperNodes,
        inherit_mode_handling: ufbx::InheritModeHandling::HelperNodes,
        use_blender_pbr_material: true,
        ..Default::default()
    };
    ufbx::load_memory(text.as_ref().map_or(file, String::as_bytes), options).map_err(explain)
}

fn explain(error: ufbx::Error) -> String {
    match error.type_ {
        ufbx::ErrorType::TruncatedFile | ufbx::ErrorType::EmptyFile => "it is cut short; export it again".into(),
        ufbx::ErrorType::MemoryLimit => {
            format!("it claims more than the limit of {} MiB; simplify it", MEMORY_LIMIT >> 20)
        }
        _ => format!("it is damaged, cut short or not FBX ({}); export it again", error.description),
    }
}

impl Reader<'_> {
    fn number(&self, node: &ufbx::Node) -> Option<usize> {
        self.nodes.get(&node.element.typed_id).copied()
    }

    fn material(&mut self, source: &ufbx::Material) -> usize {
        if let Some(&number) = self.materials.get(&source.element.typed_id) {
            return number;
        }
        let maps = &source.pbr;
        let factor = |map: &ufbx::MaterialMap| if map.has_value { map.value_vec4.x as f32 } else { 1.0 };
        let color = |map: &ufbx::MaterialMap| [map.value_vec4.x, map.value_vec4.y, map.value_vec4.z].map(|n| n as f32);
        let stated_opacity = source.element.props.props.iter().find(|property| property.name == "Opacity");
        let mut material = Material {
            alpha: stated_opacity.map_or(factor(&maps.opacity), |property| property.value_vec4.x as f32),
            ..Material::named(&source.element.name)
        };
        if maps.emission_color.texture.is_none() {
            material.emission = color(&maps.emission_color).map(|n| n * factor(&maps.emission_factor));
        }
        let texture = maps.base_color.texture.as_ref().or(source.fbx.diffuse_color.texture.as_ref());
        // A texture takes the colour's place. A layered one lists its files.
        if let Some(texture) = texture.and_then(|texture| texture.file_textures.first()) {
            material.picture = self.picture(texture);
            if texture.has_uv_transform && self.is_from_blender {
                material.uv_transform = blender_mapping(&texture.uv_transform);
            } else if texture.has_uv_transform {
                let ufbx::Matrix { m00, m10, m01, m11, m03, m13, .. } = texture.texture_to_uv;
                material.uv_transform = Affine2::from_cols_array(&[m00, m10, m01, m11, m03, m13].map(|n| n as f32));
            }
            material.wrap = [texture.wrap_u, texture.wrap_v].map(|wrap| match wrap {
                ufbx::WrapMode::Repeat => Wrap::Repeat,
                ufbx::WrapMode::Clamp => Wrap::Clamp,
            });
        } else if maps.base_color.has_value {
            material.color = color(&maps.base_color);
        }
        if self.is_from_blender {
            material.convert_linear_colors();
        }
        let number = self.scene.add_material(material);
        self.materials.insert(source.element.typed_id, number);
        number
    }

    fn picture(&mut self, texture: &ufbx::Texture) -> Option<usize> {
        let names = [&texture.relative_filename, &texture.absolute_filename, &texture.filename];
        if !self.pictures.contains_key(&texture.file_index) {
            let picture = match texture.content.is_empty() {
                true => Picture::named(self.job, names.into_iter().find(|name| !name.is_empty())?),
                false => Picture::Embedded(texture.content.to_vec()),
            };
            self.pictures.insert(texture.file_index, self.scene.add_picture(picture));
        }
        self.pictures.get(&texture.file_index).copied()
    }

    fn add_mesh(&mut self, source: &ufbx::Mesh, materials: &[usize], node: usize) -> Result<usize, String> {
        limit_triangles(source.num_triangles)?;
        if !source.blend_deformers.is_empty() {
            self.job.warn(super::MORPHS_LEFT_OUT);
        }
        let mut mesh = Mesh::default();
        mesh.geometry.positions = source.vertices.iter().map(|&point| narrow(vector(point))).collect();
        for (n, face) in source.faces.iter().enumerate() {
            if face.num_indices < 3 {
                self.job.warn(super::LINES_LEFT_OUT);
                continue;
            }
            let slot = source.face_material.get(n).map_or(0, |&slot| slot as usize);
            let material = materials.get(slot).copied().unwrap_or_else(|| self.scene.plain_material());
            let indices = (face.index_begin as usize..).take(face.num_indices as usize);
            let corners = indices.map(|index| corner(source, index)).collect::<Option<_>>();
            let corners = corners.ok_or("a face uses a vertex that does not exist; export it again")?;
            mesh.geometry.faces.push(Face::new(corners, material, Smoothing::ByAngle)?);
        }
        if let Some(skin) = source.skin_deformers.first() {
            // The last joint is the mesh's own node, for the vertices that no bone moves.
            let unmoved = Joint { node, inverse_bind: DAffine3::IDENTITY };
            let joint = |cluster: &ufbx::SkinCluster| {
                Some(Joint {
                    node: self.number(cluster.bone_node.as_ref()?)?,
                    inverse_bind: affine(&cluster.geometry_to_bone),
                })
            };
            mesh.joints =
                skin.clusters.iter().map(|cluster| joint(cluster).unwrap_or(unmoved)).chain([unmoved]).collect();
            let influence = |position: usize| {
                let vertex = skin.vertices.get(position);
                let weights =
                    vertex.and_then(|v| skin.weights.get(v.weight_begin as usize..)?.get(..v.num_weights as usize));
                let weights = weights.unwrap_or_default().iter().map(|w| (w.cluster_index as usize, w.weight));
                Influence::strongest(weights, skin.clusters.len())
            };
            mesh.influences = (0..source.vertices.len()).map(influence).collect();
        }
        self.scene.add_mesh(mesh)
    }

    fn add_clip(&mut self, source: &ufbx::Scene, stack: &ufbx::AnimStack) -> Result<(), String> {
        let options = ufbx::BakeOpts {
            temp_allocator: limited(),
            result_allocator: limited(),
            resample_rate: SAMPLES_A_SECOND,
            ..Default::default()
        };
        let (baked, mut tracks) = (ufbx::bake_anim(source, &stack.anim, options).map_err(explain)?, Vec::new());
        for moved in &baked.nodes {
            let Some(&node) = self.nodes.get(&moved.typed_id) else { continue };
            let vectors =
                |keys: &[ufbx::BakedVec3]| keys.iter().map(|key| (key.time, vector(key.value).extend(0.0))).collect();
            let turns = moved.rotation_keys.iter().map(|key| (key.time, quaternion(key.value))).collect();
            let channels: [(_, Vec<_>); 3] = [
                (Channel::Translation, vectors(&moved.translation_keys)),
                (Channel::Rotation, turns),
                (Channel::Scale, vectors(&moved.scale_keys)),
            ];
            for (channel, keys) in channels.into_iter().filter(|(_, keys)| !keys.is_empty()) {
                self.scene.reserve_keys(keys.len())?;
                tracks.push(Track { node, channel, keys });
            }
        }
        self.scene.clips.extend((!tracks.is_empty()).then(|| Clip { name: stack.element.name.to_string(), tracks }));
        Ok(())
    }
}

/// Blender writes the inverse of a texture's scale, and its angle backwards and in radians where FBX has degrees.
fn blender_mapping(written: &ufbx::Transform) -> Affine2 {
    let plane = |v: ufbx::Vec3| Vec2::new(v.x as f32, v.y as f32);
    let angle = -(2.0 * written.rotation.z.atan2(written.rotation.w)).to_degrees();
    let scale = plane(written.scale).map(|n| if n == 0.0 { 1.0 } else { n.recip() });
    Affine2::from_scale_angle_translation(scale, angle as f32, plane(written.translation))
}

fn corner(mesh: &ufbx::Mesh, index: usize) -> Option<Corner> {
    fn at<'a, T>(values: &'a [T], indices: &[u32], index: usize) -> Option<&'a T> {
        values.get(*indices.get(index)? as usize)
    }
    at(&mesh.vertices, &mesh.vertex_indices, index)?;
    let mut corner = Corner::at(mesh.vertex_indices[index] as usize);
    if let Some(&normal) = at(&mesh.vertex_normal.values, &mesh.vertex_normal.indices, index) {
        corner.normal = narrow(vector(normal));
    }
    if let Some(uv) = at(&mesh.vertex_uv.values, &mesh.vertex_uv.indices, index) {
        corner.uv = [uv.x as f32, uv.y as f32];
    }
    if let Some(color) = at(&mesh.vertex_color.values, &mesh.vertex_color.indices, index) {
        corner.color = pack_color([color.x, color.y, color.z].map(|n| n as f32), color.w as f32);
    }
    Some(corner)
}

/// Blender calls a take `Armature|Walk`. Drops the first half wherever the second is enough.
fn shorten_names(clips: &mut [Clip]) {
    let short = |clip: &Clip| clip.name.rsplit('|').next().unwrap_or_default().to_owned();
    let mut counts = HashMap::<String, usize>::new();
    clips.iter().for_each(|clip| *counts.entry(short(clip)).or_default() += 1);
    for clip in clips.iter_mut().filter(|clip| counts[&short(clip)] == 1) {
        clip.name = short(clip);
    }
}

fn vector(ufbx::Vec3 { x, y, z }: ufbx::Vec3) -> DVec3 {
    DVec3::new(x, y, z)
}

fn quaternion(ufbx::Quat { x, y, z, w }: ufbx::Quat) -> DVec4 {
    DVec4::new(x, y, z, w)
}

fn affine(m: &ufbx::Matrix) -> DAffine3 {
    DAffine3::from_cols_array(&[m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23])
}
