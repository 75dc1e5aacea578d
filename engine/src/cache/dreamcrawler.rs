//! Turns Dreamcrawler's files into ordinary models, textures and fonts as they are filled.
//!
//! Its pictures start at the bottom, and its meshes expect that. Both are turned over, so either mixes with ours.

use alloc::string::String;
use alloc::vec::Vec;

use dc_formats::atlas::Region;
use dc_formats::binfnt;
use dc_formats::font::{self, Glyph};
use dc_formats::mesh::Mesh;
use dc_formats::model::{Material, Opacity};
use dc_formats::raw::{self, Raw};
use dc_formats::texture::{self, Layout, MAX_SIDE, MIN_SIDE, PixelFormat, twiddled_index};

use super::kinds::about;
use super::{Cache, Handle, Shape, ShapeVertex, TextureData, UvRect};
use crate::Error;
use crate::asset::{Data, Texture};
use crate::files::Buffer;
use crate::math::vec2;

/// Where a `.raw` file of type 1 has its texture.
const TEXTURE_START: usize = 32;

/// A `.dcmesh` file. A `.mesh` names no texture, so it takes the picture that has its name, if there is one.
pub(super) fn model(file: &[u8], path: &str, cache: &Cache) -> Result<Buffer, Error> {
    let mesh = Mesh::parse(file).map_err(about(path))?;
    cache.reserve(path, mesh.vertices().len() * size_of::<ShapeVertex>() + mesh.triangles().len() * 6)?;
    let turn_over = |[u, v]: [f32; 2]| vec2(u, 1.0 - v);
    let vertices: Vec<_> =
        mesh.vertices().map(|it| ShapeVertex::new(it.position.into(), it.normal.into(), turn_over(it.uv))).collect();
    let triangles: Vec<_> = mesh.triangles().collect();
    let pictures = [raw::EXTENSION, texture::EXTENSION].map(|extension| beside(path, extension));
    let picture = pictures.iter().find(|picture| cache.files().open(picture).is_ok());
    let mut material = Material::new("", u32::MAX, picture.map(String::as_str));
    material.opacity = Opacity::OfTexture;
    cache.allocate_copy(path, &Shape { vertices: &vertices, triangles: &triangles, material }.build(path, cache)?)
}

pub(super) fn texture(file: Buffer, path: &str, cache: &Cache) -> Result<TextureData, Error> {
    let raw = Raw::parse(&file).map_err(about(path))?;
    if raw.image().is_none() {
        return convert(&raw, PixelFormat::Rgb565, |color| color, path, cache);
    }
    // It may be compressed, so it is drawn the other way up instead.
    let mut data = TextureData::parse(file, TEXTURE_START, path)?;
    data.info.uv = UvRect { origin: [0.0, 1.0], size: [1.0, -1.0] }.within(data.info.uv);
    Ok(data)
}

/// A `.dcfont` file and its page. This waits for the picture, whose size the glyphs' coordinates depend on.
pub(super) fn font(file: &[u8], path: &str, cache: &Cache) -> Result<(Buffer, Handle<Texture>), Error> {
    let cells = binfnt::parse(file).map_err(about(path))?;
    let picture = beside(path, raw::EXTENSION);
    let bytes = cache.request_path::<Data>(&picture).wait().map_err(|error| error.within(path))?;
    let raw = Raw::parse(&bytes).map_err(|cause| Error::new(&picture, cause).within(path))?;
    // The letters are light on black, with no alpha.
    let ink = |[red, green, blue, alpha]: [u8; 4]| [255, 255, 255, red.max(green).max(blue).min(alpha)];
    let page = cache.add(path, convert(&raw, PixelFormat::Argb4444, ink, path, cache)?);

    // The format keeps no advances, and its fonts have no space.
    let line_height = u16::from(cells.iter().map(|cell| cell.height).max().unwrap_or(0));
    let [width, height] = raw.size().map(|side| side as f32);
    let mut glyphs = Vec::from([Glyph::new(' ', Region::default(), (line_height / 4) as i16)]);
    for cell in cells {
        let character = char::from(cell.id);
        if glyphs.iter().all(|glyph| glyph.character() != character) {
            let [left, top, across, down] = [cell.x, cell.y, cell.width, cell.height].map(f32::from);
            let uv = [[left / width, top / height], [(left + across) / width, (top + down) / height]];
            let region = Region { uv, size: [cell.width.into(), cell.height.into()], ..Region::default() };
            glyphs.push(Glyph::new(character, region, (u16::from(cell.width) + line_height.div_ceil(16)) as i16));
        }
    }
    let file = font::write(line_height, line_height * 13 / 16, &[path], &glyphs, &[]).map_err(about(path))?;
    Ok((cache.allocate_copy(path, &file)?, page))
}

/// An upright, twiddled texture, stretched to a legal size.
fn convert(
    raw: &Raw<'_>,
    format: PixelFormat,
    recolor: fn([u8; 4]) -> [u8; 4],
    path: &str,
    cache: &Cache,
) -> Result<TextureData, Error> {
    let size = raw.size();
    let [width, height] = size.map(|side| side.next_power_of_two().clamp(MIN_SIDE, MAX_SIDE));
    let layout = Layout::twiddled(format, width, height).map_err(about(path))?;
    let mut buffer = cache.allocate(path, layout.data_len())?;
    let texels: &mut [u16] = bytemuck::cast_slice_mut(&mut buffer[..]);
    // A column's bits and a row's never meet in a twiddled index.
    let columns: Vec<_> =
        (0..width).map(|x| ((x * size[0]) >> width.ilog2(), twiddled_index(x, 0, width, height))).collect();
    for y in 0..height {
        let (row, start) = ((y * size[1]) >> height.ilog2(), twiddled_index(0, y, width, height));
        for &(column, offset) in &columns {
            texels[start + offset] = format.pack(recolor(raw.color(column, row)));
        }
        if y % 64 == 63 {
            cache.feed_streams();
        }
    }
    Ok(TextureData::new(buffer, layout, size))
}

fn beside(path: &str, extension: &str) -> String {
    [path.rsplit_once('.').map_or(path, |(stem, _)| stem), extension].join(".")
}
