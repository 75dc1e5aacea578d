//! A glTF file's materials and pictures.

use dc_formats::model::{Opacity, Wrap};
use glam::{Affine2, Vec2};

use super::data::{Data, embedded};
use super::schema::{self, TextureTransform, get};
use crate::Job;
use crate::model::material::{Material, Picture, to_srgb};
use crate::model::scene::Scene;

const NEAREST: u32 = 9728;
const CLAMP_TO_EDGE: u32 = 33071;
const MIRRORED_REPEAT: u32 = 33648;
/// Any number of images can name one large buffer view.
const MAX_PICTURE_BYTES: usize = 256 << 20;

/// Adds them under the document's own numbers, and returns the set of texture coordinates that each material uses.
pub(super) fn add_all(job: &Job, data: &Data, scene: &mut Scene) -> Result<Vec<usize>, String> {
    let mut embedded_bytes = 0;
    for image in &data.document.images {
        let picture = match (&image.uri, image.buffer_view) {
            (Some(uri), _) => embedded(uri).transpose()?.map_or_else(|| Picture::named(job, uri), Picture::Embedded),
            (None, Some(view)) => {
                embedded_bytes += data.view(view)?.len();
                if embedded_bytes > MAX_PICTURE_BYTES {
                    return Err(format!("its pictures are over the limit of {} MiB", MAX_PICTURE_BYTES >> 20));
                }
                Picture::Embedded(data.view(view)?.to_vec())
            }
            (None, None) => return Err("an image has no data; export it again".into()),
        };
        scene.add_picture(picture);
    }
    data.document.materials.iter().map(|material| add(data, material, scene)).collect()
}

fn add(data: &Data, source: &schema::Material, scene: &mut Scene) -> Result<usize, String> {
    let surface = source.extensions.specular_glossiness.as_ref().unwrap_or(&source.pbr_metallic_roughness);
    let [color @ .., alpha] = surface.color.unwrap_or([1.0; 4]);
    let opacity = match &*source.alpha_mode {
        "BLEND" => Opacity::Translucent,
        "MASK" => Opacity::CutOut,
        _ => Opacity::Opaque,
    };
    let mut material = Material {
        color: to_srgb(color),
        alpha: if opacity == Opacity::Opaque { 1.0 } else { alpha },
        // Beside a map the factor is usually white, and would light up the whole surface.
        emission: if source.emissive_texture.is_some() { [0.0; 3] } else { to_srgb(source.emissive_factor) },
        opacity: Some(opacity),
        is_double_sided: source.double_sided,
        is_unlit: source.extensions.unlit.is_some(),
        ..Material::named(&source.name)
    };
    let mut uv_set = 0;
    if let Some(used) = &surface.texture {
        let texture = get(&data.document.textures, used.index, "texture")?;
        let sampler = texture.sampler.map(|index| get(&data.document.samplers, index, "sampler").copied());
        let sampler = sampler.transpose()?.unwrap_or_default();
        material.picture =
            texture.source.map(|index| get(&scene.pictures, index, "image").map(|_| index)).transpose()?;
        material.is_pixelated = sampler.mag_filter == NEAREST;
        material.wrap = [sampler.wrap_s, sampler.wrap_t].map(|wrap| match wrap {
            CLAMP_TO_EDGE => Wrap::Clamp,
            MIRRORED_REPEAT => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        material.uv_transform = uv_transform(&used.extensions.transform);
        uv_set = used.extensions.transform.tex_coord.unwrap_or(used.tex_coord);
    }
    scene.add_material(material);
    Ok(uv_set)
}

/// glTF counts v from the picture's top, and a scene from its bottom.
fn uv_transform(transform: &TextureTransform) -> Affine2 {
    let flip = Affine2::from_scale_angle_translation(Vec2::new(1.0, -1.0), 0.0, Vec2::Y);
    let scale = transform.scale.map_or(Vec2::ONE, Vec2::from);
    flip * Affine2::from_scale_angle_translation(scale, -transform.rotation, transform.offset.into()) * flip
}
