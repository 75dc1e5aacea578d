//! Fonts and sprite sheets, which bring their pages.

use alloc::vec::Vec;

use dc_formats::binfnt;
use dc_formats::font::{self, Font};
use dc_formats::sprites::{self, Sheet, Sprite};
use self_cell::self_cell;

use super::{Kind, about};
use crate::Error;
use crate::asset::{self, Texture};
use crate::cache::{Cache, Handle, Region, UvRect, dreamcrawler, has_extension};
use crate::files::Buffer;

self_cell!(
    struct FontFile {
        owner: Buffer,
        #[covariant]
        dependent: Font,
    }
);

self_cell!(
    struct SheetFile {
        owner: Buffer,
        #[covariant]
        dependent: Sheet,
    }
);

/// A font in RAM.
pub struct FontData {
    file: FontFile,
    pages: Vec<Handle<Texture>>,
}

crate::describe::debug_with!(FontData {});

impl FontData {
    fn new(file: Buffer, path: &str, pages: impl FnOnce(&Font<'_>) -> Vec<Handle<Texture>>) -> Result<Self, Error> {
        let file = FontFile::try_new(file, |file| Font::parse(file)).map_err(about(path))?;
        let pages = pages(file.borrow_dependent());
        if pages.len() != file.borrow_dependent().pages().len() {
            return Err(Error::new(path, "give one texture for each of the font's pages"));
        }
        Ok(Self { file, pages })
    }

    /// Its glyphs and their layout.
    #[inline]
    pub fn font(&self) -> &Font<'_> {
        self.file.borrow_dependent()
    }

    /// The textures that its glyphs are on.
    #[inline]
    pub fn pages(&self) -> &[Handle<Texture>] {
        &self.pages
    }
}

impl Kind for asset::Font {
    type Data = FontData;
    type Device = ();
    const EXTENSIONS: &'static [&'static str] = &[font::EXTENSION, binfnt::EXTENSION];

    fn decode(file: Buffer, path: &str, cache: &Cache) -> Result<FontData, Error> {
        if has_extension(path, binfnt::EXTENSION) {
            let (file, page) = dreamcrawler::font(&file, path, cache)?;
            return FontData::new(file, path, |_| Vec::from([page]));
        }
        FontData::new(file, path, |font| font.pages().map(|page| cache.request_path(page)).collect())
    }

    fn size(data: &FontData) -> usize {
        data.file.borrow_owner().len()
    }

    fn textures(data: &FontData) -> &[Handle<Texture>] {
        &data.pages
    }
}

impl Cache {
    /// Adds a copy of a `.dcfont` file, with a texture for each of its pages.
    pub fn add_font(&self, name: &str, file: &[u8], pages: &[Handle<Texture>]) -> Result<Handle<asset::Font>, Error> {
        Ok(self.add(name, FontData::new(self.allocate_copy(name, file)?, name, |_| pages.to_vec())?))
    }
}

/// A sprite sheet in RAM.
pub struct SpritesData {
    file: SheetFile,
    pages: Vec<Handle<Texture>>,
}

crate::describe::debug_with!(SpritesData {});

impl SpritesData {
    /// Its sprites and their animations.
    #[inline]
    pub fn sheet(&self) -> &Sheet<'_> {
        self.file.borrow_dependent()
    }

    /// The textures that its sprites are on.
    #[inline]
    pub fn pages(&self) -> &[Handle<Texture>] {
        &self.pages
    }

    /// The part of a sprite that is drawn, which lacks its clear margins.
    ///
    /// # Panics
    ///
    /// If the sprite is from another sheet, which has more pages.
    #[track_caller]
    pub fn region(&self, sprite: &Sprite<'_>) -> Region {
        self.pages[sprite.region.page as usize].region().part(UvRect::from_corners(sprite.region.uv))
    }

    /// The same for the sprite with a name.
    pub fn named(&self, name: &str) -> Option<Region> {
        self.sheet().named(name).map(|sprite| self.region(&sprite))
    }
}

impl Kind for asset::Sprites {
    type Data = SpritesData;
    type Device = ();
    const EXTENSIONS: &'static [&'static str] = &[sprites::EXTENSION];

    fn decode(file: Buffer, path: &str, cache: &Cache) -> Result<SpritesData, Error> {
        let file = SheetFile::try_new(file, |file| Sheet::parse(file)).map_err(about(path))?;
        let pages = file.borrow_dependent().pages().map(|page| cache.request_path(page)).collect();
        Ok(SpritesData { file, pages })
    }

    fn size(data: &SpritesData) -> usize {
        data.file.borrow_owner().len()
    }

    fn textures(data: &SpritesData) -> &[Handle<Texture>] {
        &data.pages
    }
}
