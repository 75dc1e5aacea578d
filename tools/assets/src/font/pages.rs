//! Cuts a BMFont's glyphs out of its pictures.

use dc_catalog::classes::font::renamed_page;

use super::bmfont::{BmFont, Char};
use super::{Face, Shape, characters::from_ansi, ink};
use crate::picture::{self, Alpha, Picture};
use crate::{Job, Result};

pub(super) fn cut(job: &Job, font: &BmFont, color_key: Option<[u8; 3]>) -> Result<Face> {
    if font.is_foreign {
        job.warn("its characters are in a code page, and were taken for Windows-1252; export it as Unicode");
    }
    if let Some(stray) = font.chars.iter().find(|each| !font.pages.contains_key(&each.page)) {
        return Err(job.error(format!("character {} is on page {}, which is not listed", stray.id, stray.page)));
    }
    let character = |id: u32| match id {
        u32::MAX => Some(char::REPLACEMENT_CHARACTER),
        _ if font.is_unicode => char::from_u32(id),
        _ => from_ansi(id),
    };
    let pair = |&(first, second, amount): &(u32, u32, i16)| Some((character(first)?, character(second)?, amount));
    let kerning = font.kernings.iter().filter_map(pair).collect();
    let mut face = Face { line_height: font.line_height, baseline: font.base, kerning, ..Face::default() };
    for (&number, reference) in &font.pages {
        let renamed = || job.find_beside(&renamed_page(job.source(), reference)).filter(|_| font.pages.len() == 1);
        let mut page = job.find(reference).or_else(renamed).map(|source| picture::load(job, &source)).transpose()?;
        match &mut page {
            Some(page) if !font.is_packed => prepare(page, color_key),
            Some(_) => {}
            None if job.is_build() => {
                return Err(job.error(format!("its page {reference} is missing; put that file beside it")));
            }
            None => {
                job.warn(format!("its page {reference} is missing, so its glyphs are boxes; put that file beside it"))
            }
        }
        for glyph in font.chars.iter().filter(|glyph| glyph.page == number) {
            let Some(character) = character(glyph.id) else { continue };
            let (corner, size @ [width, height]) = (glyph.corner.map(u32::from), glyph.size.map(u32::from));
            face.reserve(width, height).map_err(|cause| job.error(cause))?;
            let picture = match &page {
                _ if size.contains(&0) => Picture::default(),
                Some(page) if corner[0] + width > page.width || corner[1] + height > page.height => {
                    let (id, width, height) = (glyph.id, page.width, page.height);
                    return Err(job.error(format!(
                        "character {id} is outside {reference}, which is {width}x{height}; export both again"
                    )));
                }
                Some(page) if font.is_packed => one_channel(page.crop(corner, size), glyph),
                Some(page) => page.crop(corner, size),
                None => Picture::from_fn(width, height, |x, y| {
                    let is_edge = x == 0 || y == 0 || x + 1 == width || y + 1 == height;
                    ink(if is_edge && !character.is_whitespace() { 255 } else { 0 })
                }),
            };
            face.shapes.push(Shape { character, picture, offset: glyph.offset, advance: glyph.advance });
        }
    }
    Ok(face)
}

/// Makes a page that only says where the glyphs are white, so that the game can tint it. Real colours stay.
///
/// This goes by the pixels, since few programs fill in the fields that describe the channels.
fn prepare(page: &mut Picture, color_key: Option<[u8; 3]>) {
    if let Some(key) = color_key {
        page.remove_color(key);
    }
    if page.alpha() == Alpha::Opaque {
        return page.pixels.iter_mut().for_each(|pixel| *pixel = ink(pixel[0].max(pixel[1]).max(pixel[2])));
    }
    let visible = || page.pixels.iter().filter(|pixel| pixel[3] != 0);
    if visible().all(|pixel| pixel[..3] == [0; 3]) || visible().all(|pixel| *pixel == [pixel[3]; 4]) {
        page.pixels.iter_mut().for_each(|pixel| *pixel = ink(pixel[3]));
    }
}

fn one_channel(mut picture: Picture, glyph: &Char) -> Picture {
    if let Some(channel) = [4, 2, 1, 8].iter().position(|&bit| bit == glyph.channels) {
        picture.pixels.iter_mut().for_each(|pixel| *pixel = ink(pixel[channel]));
    }
    picture
}
