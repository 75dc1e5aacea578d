//! Checks a sprite sheet and lends out its contents.

use super::{CONTINUES, EXTENSION, Frame, Header, LoopRecord, SIGNATURE, Sprite, SpriteRecord, ViewRecord};
use crate::atlas::{Run, Tables, position};
use crate::{Error, error::require};

/// A checked sprite sheet.
#[derive(Clone, Copy, Debug)]
pub struct Sheet<'a> {
    pages: &'a [Run],
    sprites: &'a [SpriteRecord],
    /// Positions in `sprites`, in order of name.
    by_name: &'a [u32],
    views: &'a [ViewRecord],
    loops: &'a [LoopRecord],
    frames: &'a [Frame],
    names: &'a str,
}

impl<'a> Sheet<'a> {
    /// Checks a `.dcspr` file, which must be aligned to 4. Afterwards every page and every frame's sprite exists.
    pub fn parse(file: &'a [u8]) -> Result<Self, Error> {
        let header: Header = SIGNATURE.read_header(EXTENSION, file)?;
        let mut tables = Tables(&file[size_of::<Header>()..]);
        let sheet = Self {
            pages: tables.next(header.pages)?,
            sprites: tables.next(header.sprites)?,
            by_name: tables.next(header.sprites)?,
            views: tables.next(header.views)?,
            loops: tables.next(header.loops)?,
            frames: tables.next(header.frames)?,
            names: tables.names(header.names)?,
        };
        sheet.pages.iter().try_for_each(|path| path.check_name(sheet.names))?;
        require(sheet.sprites.is_sorted_by(|a, b| a.number < b.number), "sprites are repeated or out of order")?;
        require(sheet.by_name.iter().all(|&index| index < header.sprites), "a name has no sprite")?;
        for sprite in sheet.sprites {
            sprite.name.check_name(sheet.names)?;
            sprite.region.check(sheet.pages.len())?;
        }
        for view in sheet.views {
            view.name.check_name(sheet.names)?;
            view.loops.check(sheet.loops)?;
        }
        for record in sheet.loops {
            record.name.check_name(sheet.names)?;
            record.frames.check(sheet.frames)?;
            require(record.frames.len > 0, "a loop has no frames")?;
        }
        for frame in sheet.frames {
            require(frame.delay > 0, "a frame takes no time")?;
            require(sheet.get(frame.sprite).is_some(), "a frame's sprite does not exist")?;
        }
        Ok(sheet)
    }

    /// The paths of the textures, in the order that [`Region::page`](crate::atlas::Region::page) counts them.
    pub fn pages(&self) -> impl ExactSizeIterator<Item = &'a str> + use<'a> {
        let names = self.names;
        self.pages.iter().map(move |path| path.name(names))
    }

    /// Every sprite, in order of number.
    pub fn sprites(&self) -> impl ExactSizeIterator<Item = Sprite<'a>> + use<'a> {
        let sheet = *self;
        (0..self.sprites.len()).map(move |index| sheet.at(index))
    }

    /// The sprite with a number.
    pub fn get(&self, number: u32) -> Option<Sprite<'a>> {
        position(self.sprites, number, |sprite| sprite.number).map(|index| self.at(index))
    }

    /// The sprite with a name.
    pub fn named(&self, name: &str) -> Option<Sprite<'a>> {
        let found = self.by_name.binary_search_by(|&index| self.at(index as usize).name.cmp(name)).ok();
        found.filter(|_| !name.is_empty()).map(|rank| self.at(self.by_name[rank] as usize))
    }

    /// Every view.
    pub fn views(&self) -> impl ExactSizeIterator<Item = View<'a>> + use<'a> {
        let Self { loops, frames, names, .. } = *self;
        self.views.iter().map(move |view| View {
            name: view.name.name(names),
            loops: view.loops.of(loops),
            frames,
            names,
        })
    }

    /// The view with a name.
    pub fn view(&self, name: &str) -> Option<View<'a>> {
        self.views().find(|view| view.name == name)
    }

    fn at(&self, index: usize) -> Sprite<'a> {
        let SpriteRecord { number, name, size, region } = self.sprites[index];
        Sprite { number, name: name.name(self.names), size, region }
    }
}

/// The loops of one action.
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    name: &'a str,
    loops: &'a [LoopRecord],
    frames: &'a [Frame],
    names: &'a str,
}

impl<'a> View<'a> {
    /// Its name.
    pub fn name(&self) -> &'a str {
        self.name
    }

    /// Its loops, in order.
    pub fn loops(&self) -> impl ExactSizeIterator<Item = Loop<'a>> + use<'a> {
        let Self { frames, names, .. } = *self;
        self.loops.iter().map(move |record| Loop {
            name: record.name.name(names),
            frames: record.frames.of(frames),
            continues: record.flags & CONTINUES != 0,
        })
    }

    /// The loop with a name.
    pub fn named(&self, name: &str) -> Option<Loop<'a>> {
        self.loops().find(|candidate| candidate.name == name)
    }
}

/// Frames that are shown in turn.
#[derive(Clone, Copy, Debug)]
pub struct Loop<'a> {
    name: &'a str,
    frames: &'a [Frame],
    continues: bool,
}

impl<'a> Loop<'a> {
    /// Its name, which is empty if it has none.
    pub fn name(&self) -> &'a str {
        self.name
    }

    /// Its frames, of which there is at least one.
    pub fn frames(&self) -> &'a [Frame] {
        self.frames
    }

    /// Whether the view's next loop plays after this one.
    pub fn continues(&self) -> bool {
        self.continues
    }

    /// How many milliseconds all its frames last.
    pub fn duration(&self) -> u32 {
        self.frames.iter().fold(0, |total, frame| total.saturating_add(frame.delay.into()))
    }

    /// The frame that shows so many milliseconds after the start, if the loop repeats.
    pub fn frame_at(&self, milliseconds: u32) -> &'a Frame {
        let mut left = milliseconds % self.duration();
        for frame in self.frames {
            let Some(after) = left.checked_sub(frame.delay.into()) else { return frame };
            left = after;
        }
        &self.frames[0]
    }
}
