//! Turns bitmap and outline fonts into glyphs on pages.

mod bmfont;
mod characters;
mod dreamcrawler;
mod outline;
mod pages;
mod wfn;

use dc_catalog::classes::font::{BINFNT, FONT};
use dc_formats::Buffer;
use dc_formats::font::{self, EXTENSION, Font, Glyph};
use dc_formats::texture::PixelFormat;

use crate::kind::Kind;
use crate::picture::atlas::{self, Atlas};
use crate::picture::reader::Parsed;
use crate::picture::{Picture, Recipe, Rgba};
use crate::{Facts, Job, Memory, Result};
use bmfont::BmFont;
use characters::Characters;

pub(crate) static KIND: Kind = Kind {
    class: &FONT,
    options: &["font-size", "characters", "characters-from", "pixel-format", "color-key", "max-size"],
    convert,
    inspect,
    exports: &[("binfnt", dreamcrawler::convert)],
};

pub(crate) static BINFNT_KIND: Kind =
    Kind { class: &BINFNT, options: &[], convert: dreamcrawler::convert, inspect: dreamcrawler::inspect, exports: &[] };

/// Sixteen pages of the largest size.
const MAX_PIXELS: u64 = 16 << 20;

/// A font, whatever it was read from.
#[derive(Default)]
struct Face {
    line_height: u16,
    baseline: u16,
    shapes: Vec<Shape>,
    kerning: Vec<(char, char, i16)>,
    pixels: u64,
}

struct Shape {
    character: char,
    picture: Picture,
    /// From the pen at the top of the line to the picture's corner.
    offset: [i16; 2],
    advance: i16,
}

impl Face {
    /// Counts a glyph's pixels before they are allocated.
    fn reserve(&mut self, width: u32, height: u32) -> Parsed<()> {
        self.pixels += u64::from(width) * u64::from(height);
        match (width.max(height), self.pixels) {
            (..=1024, ..=MAX_PIXELS) => Ok(()),
            (..=1024, _) => Err("its glyphs have more pixels than 4096x4096 in all; choose fewer `characters`".into()),
            _ => Err(format!("it has a glyph of {width}x{height}, and the limit is 1024x1024")),
        }
    }
}

/// White, which the game tints.
fn ink(coverage: u8) -> Rgba {
    [255, 255, 255, coverage]
}

fn convert(job: &Job) -> Result<()> {
    let file = job.bytes()?;
    if job.source().extension() == EXTENSION {
        let file = Buffer::from(&file[..]);
        atlas::link_pages(job, Font::parse(&file).map_err(|cause| job.error(cause))?.pages())?;
        job.uses(Memory::Ram, file.len());
        return job.copy();
    }
    let (characters, mut recipe) = (Characters::new(job)?, Recipe::new(job.options())?);
    let size = job.options().number("font-size", 4.0..=256.0)?;
    let mut face = if outline::is_outline(&file) {
        outline::draw(&file, size.unwrap_or(24.0), &characters).map_err(|cause| job.error(cause))?
    } else if wfn::is_wfn(&file) {
        wfn::read(&file).map_err(|cause| job.error(cause))?.0
    } else {
        pages::cut(job, &BmFont::parse(job, &file)?, recipe.color_key)?
    };
    face.shapes.retain(|shape| characters.keeps(shape.character));
    face.shapes.sort_by_key(|shape| shape.character);
    face.shapes.dedup_by_key(|shape| shape.character);
    characters
        .warn_of_missing(job, |wanted| face.shapes.binary_search_by_key(&wanted, |shape| shape.character).is_ok());
    if !face.shapes.iter().any(|shape| shape.character == ' ') {
        let advance = (face.line_height / 4).max(1) as i16;
        face.shapes.push(Shape { character: ' ', picture: Picture::default(), offset: [0; 2], advance });
    }

    let mut pictures: Vec<Picture> = face.shapes.iter_mut().map(|shape| std::mem::take(&mut shape.picture)).collect();
    let is_ink = |picture: &Picture| picture.pixels.iter().all(|&pixel| pixel[3] == 0 || pixel == ink(pixel[3]));
    if recipe.format.is_none() && pictures.iter().all(is_ink) {
        // Sixteen levels of white look the same as ARGB4444, in a quarter of the memory.
        recipe.format = Some(PixelFormat::Palette4);
        let pixels = pictures.iter_mut().flat_map(|picture| &mut picture.pixels);
        pixels.for_each(|pixel| *pixel = ink(((u16::from(pixel[3]) + 8) / 17 * 17) as u8));
    }
    let atlas = Atlas { recipe, label: "font", trims: true, padding: 1, has_clear_padding: true };
    let (pages, regions) = atlas.write(job, pictures)?;
    let mut glyphs = Vec::new();
    for (shape, mut region) in face.shapes.iter().zip(regions) {
        region.offset = [0, 1].map(|axis| region.offset[axis].saturating_add(shape.offset[axis]));
        glyphs.push(Glyph::new(shape.character, region, shape.advance));
    }
    let file = font::write(face.line_height, face.baseline, &pages, &glyphs, &face.kerning)
        .map_err(|cause| job.error(cause))?;
    job.write_resident(file);
    Ok(())
}

fn inspect(job: &Job) -> Result<Facts> {
    let file = Buffer::from(&job.bytes()?[..]);
    if job.source().extension() == EXTENSION {
        let font = Font::parse(&file).map_err(|cause| job.error(cause))?;
        Ok(Facts::new("font", EXTENSION)
            .with("glyphs", font.glyphs().len())
            .with("kernings", font.kerning_count())
            .with("pages", font.pages().len())
            .with("line_height", font.line_height())
            .with("base", font.baseline()))
    } else if outline::is_outline(&file) {
        outline::facts(&file).map_err(|cause| job.error(cause))
    } else if wfn::is_wfn(&file) {
        let (face, slots) = wfn::read(&file).map_err(|cause| job.error(cause))?;
        let a = face.shapes.iter().find(|shape| shape.character == 'A');
        Ok(Facts::new("font", "wfn")
            .with("glyphs", face.shapes.len())
            .with("slots", slots)
            .with("line_height", face.line_height)
            .with("letter_a", a.map(|shape| vec![shape.picture.width, shape.picture.height])))
    } else {
        Ok(BmFont::parse(job, &file)?.facts())
    }
}
