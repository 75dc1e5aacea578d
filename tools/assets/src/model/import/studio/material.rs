//! A 3DS material.

use dc_formats::model::Wrap;
use glam::{Affine2, Vec2};

use super::chunk::Chunk;
use crate::Job;
use crate::model::material::{Material, Picture};
use crate::model::scene::Scene;

const FLOAT_COLOR: u16 = 0x0010;
const BYTE_COLOR: u16 = 0x0011;
const LINEAR_BYTE_COLOR: u16 = 0x0012;
const LINEAR_FLOAT_COLOR: u16 = 0x0013;
const PERCENT: u16 = 0x0030;
const FRACTION: u16 = 0x0031;
const NAME: u16 = 0xA000;
const DIFFUSE: u16 = 0xA020;
const TRANSPARENCY: u16 = 0xA050;
const TWO_SIDED: u16 = 0xA081;
const TEXTURE: u16 = 0xA200;
const FILE_NAME: u16 = 0xA300;
const TILING: u16 = 0xA351;
const U_SCALE: u16 = 0xA354;
const V_SCALE: u16 = 0xA356;
const U_OFFSET: u16 = 0xA358;
const V_OFFSET: u16 = 0xA35A;

const MIRRORS: u16 = 0x02;
const DOES_NOT_TILE: u16 = 0x10;

pub(super) fn read(job: &Job, chunk: Chunk, scene: &mut Scene) -> Result<Material, String> {
    let mut material = Material::named("");
    for (id, mut chunk) in chunk.children()? {
        match id {
            NAME => material.name = chunk.text()?,
            DIFFUSE => match chunk.child()? {
                (FLOAT_COLOR | LINEAR_FLOAT_COLOR, mut color) => material.color = color.floats()?,
                (BYTE_COLOR | LINEAR_BYTE_COLOR, mut color) => {
                    material.color = color.bytes()?.map(|n| f32::from(n) / 255.0)
                }
                _ => {}
            },
            TRANSPARENCY => match chunk.child()? {
                (PERCENT, mut amount) => material.alpha = 1.0 - f32::from(amount.u16()?) / 100.0,
                (FRACTION, mut amount) => material.alpha = 1.0 - amount.floats::<1>()?[0],
                _ => {}
            },
            TWO_SIDED => material.is_double_sided = true,
            TEXTURE => read_texture(job, chunk, &mut material, scene)?,
            _ => {}
        }
    }
    // A diffuse map takes the colour's place.
    Ok(if material.picture.is_some() { Material { color: [1.0; 3], ..material } } else { material })
}

fn read_texture(job: &Job, chunk: Chunk, material: &mut Material, scene: &mut Scene) -> Result<(), String> {
    let (mut scale, mut offset) = (Vec2::ONE, Vec2::ZERO);
    for (id, mut chunk) in chunk.children()? {
        match id {
            FILE_NAME => {
                let name = Some(chunk.text()?).filter(|name| !name.is_empty());
                material.picture = name.map(|name| scene.add_picture(Picture::named(job, &name)));
            }
            TILING => match chunk.u16()? {
                flags if flags & MIRRORS != 0 => material.wrap = [Wrap::Mirror; 2],
                flags if flags & DOES_NOT_TILE != 0 => material.wrap = [Wrap::Clamp; 2],
                _ => {}
            },
            U_SCALE => [scale.x] = chunk.floats()?,
            V_SCALE => [scale.y] = chunk.floats()?,
            U_OFFSET => [offset.x] = chunk.floats()?,
            V_OFFSET => [offset.y] = chunk.floats()?,
            _ => {}
        }
    }
    // Tiling spreads from the picture's middle.
    let scale = Vec2::select(scale.cmpeq(Vec2::ZERO), Vec2::ONE, scale);
    material.uv_transform = Affine2::from_scale_angle_translation(scale, 0.0, 0.5 - (offset + 0.5) * scale);
    Ok(())
}
