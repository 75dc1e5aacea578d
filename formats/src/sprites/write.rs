//! Makes a sprite sheet.

use alloc::{string::String, vec::Vec};

use bytemuck::{bytes_of, cast_slice};

use super::{CONTINUES, Frame, Header, LoopRecord, SIGNATURE, Sheet, Sprite, SpriteRecord, ViewRecord};
use crate::{Buffer, Error, atlas::Run};

/// Collects what goes in a `.dcspr` file.
#[derive(Debug, Default)]
pub struct Builder {
    pages: Vec<Run>,
    sprites: Vec<SpriteRecord>,
    views: Vec<ViewRecord>,
    loops: Vec<LoopRecord>,
    frames: Vec<Frame>,
    names: String,
}

impl Builder {
    /// Starts with the paths of the textures.
    pub fn new(pages: &[impl AsRef<str>]) -> Self {
        let mut names = String::new();
        let pages = pages.iter().map(|path| Run::add_name(&mut names, path.as_ref())).collect();
        Self { pages, names, ..Self::default() }
    }

    /// Adds a sprite. They may come in any order.
    pub fn add_sprite(&mut self, sprite: Sprite<'_>) {
        let Sprite { number, name, size, region } = sprite;
        self.sprites.push(SpriteRecord { number, name: Run::add_name(&mut self.names, name), size, region });
    }

    /// Adds a view. Each loop is a name, whether it [continues](super::Loop::continues), and frames.
    pub fn add_view<'a>(&mut self, name: &str, loops: impl IntoIterator<Item = (&'a str, bool, &'a [Frame])>) {
        let name = Run::add_name(&mut self.names, name);
        let records = loops.into_iter().map(|(name, continues, frames)| LoopRecord {
            name: Run::add_name(&mut self.names, name),
            frames: Run::add(&mut self.frames, frames.iter().copied()),
            flags: if continues { CONTINUES } else { 0 },
        });
        let loops = Run::add(&mut self.loops, records);
        self.views.push(ViewRecord { name, loops });
    }

    /// Writes the file, or says which of [`Sheet::parse`]'s rules it would break.
    pub fn finish(mut self) -> Result<Vec<u8>, Error> {
        self.sprites.sort_by_key(|sprite| sprite.number);
        let mut by_name: Vec<u32> = (0..self.sprites.len() as u32).collect();
        by_name.sort_by_key(|&index| self.sprites[index as usize].name.name(&self.names));
        let header = Header {
            signature: SIGNATURE,
            pages: self.pages.len() as u32,
            sprites: self.sprites.len() as u32,
            views: self.views.len() as u32,
            loops: self.loops.len() as u32,
            frames: self.frames.len() as u32,
            names: self.names.len() as u32,
        };
        let tables = [
            bytes_of(&header),
            cast_slice(&self.pages),
            cast_slice(&self.sprites),
            cast_slice(&by_name),
            cast_slice(&self.views),
            cast_slice(&self.loops),
            cast_slice(&self.frames),
            self.names.as_bytes(),
        ];
        let file = tables.concat();
        Sheet::parse(&Buffer::from(&file[..]))?;
        Ok(file)
    }
}
