//! Turns a folder of pictures, or Adventure Game Studio's sprite file, into a sprite sheet.

mod ags;
mod views;

use std::collections::HashMap;

use dc_catalog::classes::sprites::{self, AGS_INDEX, SPRITES};
use dc_formats::Buffer;
use dc_formats::sprites::{Builder, EXTENSION, Sheet, Sprite};

use crate::facts::sha;
use crate::kind::Kind;
use crate::picture::atlas::Atlas;
use crate::picture::decode::MAX_PIXELS;
use crate::picture::{self, Picture, Recipe, Rgba};
use crate::{Error, Facts, Job, Memory, Result};

const OPTIONS: &[&str] = &[
    "pixel-format",
    "mipmaps",
    "vq",
    "dither",
    "color-key",
    "max-size",
    "trim",
    "padding",
    "views",
    "frame-delay",
    "game-palette",
];

pub(crate) static KIND: Kind = Kind { class: &SPRITES, options: OPTIONS, convert, inspect, exports: &[] };

const TOO_LARGE: &str =
    "its sprites have more pixels than 8192x8192 in all; split it, since the console holds far fewer";
const AGS_SPRITES: &str = "acsprset.spr";

struct Entry {
    number: u32,
    name: String,
    picture: Picture,
}

fn convert(job: &Job) -> Result<()> {
    if job.source().extension() == EXTENSION {
        let file = Buffer::from(&job.bytes()?[..]);
        let sheet = Sheet::parse(&file).map_err(|cause| job.error(cause))?;
        picture::atlas::link_pages(job, sheet.pages())?;
        job.uses(Memory::Ram, file.len());
        return job.copy();
    }
    let (options, mut entries) = (job.options(), read(job)?);
    let atlas = Atlas {
        recipe: Recipe::new(options)?,
        label: "sprites",
        trims: options.flag("trim")?.unwrap_or(true),
        padding: options.integer("padding", 0..=16)?.unwrap_or(1),
        has_clear_padding: false,
    };
    let views = views::read(options, &entries)?;
    let sizes: Vec<_> = entries.iter().map(|entry| [entry.picture.width as u16, entry.picture.height as u16]).collect();
    let mut pictures: Vec<Picture> = entries.iter_mut().map(|entry| std::mem::take(&mut entry.picture)).collect();
    if let Some(key) = atlas.recipe.color_key {
        pictures.iter_mut().for_each(|picture| picture.remove_color(key));
    }
    let (pages, regions) = atlas.write(job, pictures)?;
    let mut builder = Builder::new(&pages);
    for ((entry, size), region) in entries.iter().zip(sizes).zip(regions) {
        builder.add_sprite(Sprite { number: entry.number, name: &entry.name, size, region });
    }
    for (name, loops) in &views {
        builder.add_view(name, loops.iter().map(|each| (&*each.name, each.continues, &each.frames[..])));
    }
    let file = builder.finish().map_err(|cause| job.error(cause))?;
    job.write_resident(file);
    Ok(())
}

fn inspect(job: &Job) -> Result<Facts> {
    if job.source().is_folder() {
        let entries = read_folder(job)?;
        let views = views::read(job.options(), &entries)?;
        return Ok(Facts::new("sprites", "folder").with("sprites", entries.len()).with("views", views.len()));
    }
    let file = Buffer::from(&job.bytes()?[..]);
    if job.source().extension() == EXTENSION {
        let sheet = Sheet::parse(&file).map_err(|cause| job.error(cause))?;
        return Ok(Facts::new("sprites", EXTENSION)
            .with("sprites", sheet.sprites().len())
            .with("views", sheet.views().len())
            .with("pages", sheet.pages().len()));
    }
    if ags::is_index(&file) {
        let index = ags::Index::parse(&file).map_err(|cause| job.error(cause))?;
        return Ok(Facts::new("sprite index", "ags").with("version", index.version).with("slots", index.slots));
    }
    let set = ags::SpriteFile::parse(&file).map_err(|cause| job.error(cause))?;
    Ok(Facts::new("sprites", "ags")
        .with("sprites", set.sprites.len())
        .with("version", set.version)
        .with("compression", set.compression)
        .with("topmost", set.topmost)
        .with("pixels_sha", sha(set.sprites.iter().map(|sprite| &sprite.data))))
}

fn read(job: &Job) -> Result<Vec<Entry>> {
    if job.source().is_folder() { read_folder(job) } else { read_ags(job) }
}

fn read_folder(job: &Job) -> Result<Vec<Entry>> {
    let (mut entries, mut pixels) = (Vec::new(), 0);
    let (mut names, mut numbers) = (HashMap::new(), HashMap::new());
    for sprites::Member { name, number, file } in sprites::members(job.source(), job.files()) {
        if let Some(other) = names.insert(name.clone(), file).or(numbers.insert(number, file)) {
            return Err(Error::new(
                file.path(),
                format!("it and {} would be the same sprite; rename one", other.name()),
            ));
        }
        let picture = picture::load(job, file)?;
        pixels += picture.pixels.len() as u64;
        if pixels > MAX_PIXELS {
            return Err(job.error(TOO_LARGE));
        }
        entries.push(Entry { number, name, picture });
    }
    if entries.is_empty() {
        job.warn("this folder of sprites holds no pictures");
    }
    Ok(entries)
}

/// The source is the sprite file, or the index beside it.
fn read_ags(job: &Job) -> Result<Vec<Entry>> {
    let (mut source, mut file) = (job.source().clone(), job.bytes()?);
    if ags::is_index(&file) {
        let missing = || job.error(format!("it is only an index; put {AGS_SPRITES} beside it"));
        source = job.find_beside(AGS_SPRITES).ok_or_else(missing)?;
        file = job.read(&source)?;
    }
    let set = ags::SpriteFile::parse(&file).map_err(|cause| Error::new(source.path(), cause))?;
    if let Some(index) = job.find_beside(AGS_INDEX)
        && !ags::Index::parse(&job.read(&index)?).is_ok_and(|index| index.describes(&set))
    {
        let message = format!("it is damaged or does not match {}, which was read without it", source.name());
        job.warn_of(&Error::new(index.path(), message));
    }
    let palette = game_palette(job)?.or(set.palette.map(vga_palette)).unwrap_or_else(|| {
        if set.sprites.iter().any(|sprite| sprite.depth == 1) {
            job.warn("its 8-bit sprites are shown in grey; name the game's palette with the setting `game-palette`");
        }
        (0..=255).map(|grey| [grey, grey, grey, 255]).collect()
    });
    let entry =
        |sprite: &ags::Sprite| Entry { number: sprite.number, name: String::new(), picture: sprite.picture(&palette) };
    Ok(set.sprites.iter().map(entry).collect())
}

fn game_palette(job: &Job) -> Result<Option<Vec<Rgba>>> {
    let Some(reference) = job.options().text("game-palette")? else { return Ok(None) };
    let source = job.require(reference, "palette")?;
    if *source.class() == dc_catalog::classes::picture::TEXTURE {
        let palette = picture::load(job, &source)?.palette;
        let lacking = || Error::new(source.path(), "it has no palette; save it with indexed colours");
        return if palette.is_empty() { Err(lacking()) } else { Ok(Some(palette)) };
    }
    match job.read(&source)? {
        // Photoshop's colour tables may have four more bytes.
        file if matches!(file.len(), 768 | 772) => Ok(Some(vga_palette(&file[..768]))),
        _ => {
            Err(Error::new(source.path(), "a palette must be 768 bytes of red, green and blue, or an indexed picture"))
        }
    }
}

/// The VGA's colours have six bits a channel, and files may keep them so.
fn vga_palette(rgb: &[u8]) -> Vec<Rgba> {
    let is_six_bit = rgb.iter().all(|&level| level < 64);
    let widen = |level: u8| if is_six_bit { level << 2 | level >> 4 } else { level };
    rgb.as_chunks::<3>().0.iter().map(|&[r, g, b]| [widen(r), widen(g), widen(b), 255]).collect()
}
