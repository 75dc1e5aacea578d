//! The typed names that `dc_engine::assets!` gives a game.

use core::fmt;
use core::marker::PhantomData;

/// The path of a converted file, with what the file holds as its type.
pub struct Asset<Kind> {
    path: &'static str,
    kind: PhantomData<fn() -> Kind>,
}

impl<Kind> Asset<Kind> {
    /// Names a file by its path from the root of the assets. Nothing checks that it exists, so prefer the constants.
    pub const fn new(path: &'static str) -> Self {
        Self { path, kind: PhantomData }
    }

    /// The path by which the console opens it.
    pub const fn path(self) -> &'static str {
        self.path
    }
}

// Deriving these would demand the same of `Kind`.
impl<Kind> Copy for Asset<Kind> {}

impl<Kind> Clone for Asset<Kind> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Kind> Eq for Asset<Kind> {}

impl<Kind> PartialEq for Asset<Kind> {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path
    }
}

impl<Kind> AsRef<str> for Asset<Kind> {
    fn as_ref(&self) -> &str {
        self.path
    }
}

impl<Kind> fmt::Debug for Asset<Kind> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.fmt(f)
    }
}

impl<Kind> fmt::Display for Asset<Kind> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.path)
    }
}

/// What an adventure starts with.
#[derive(Debug)]
pub enum Adventure {}

/// A font in the form that Dreamcrawler reads.
#[derive(Debug)]
pub enum BinFont {}

/// A file that was copied as it is.
#[derive(Debug)]
pub enum Data {}

/// Light, sky and fog.
#[derive(Debug)]
pub enum Environment {}

/// A font.
#[derive(Debug)]
pub enum Font {}

/// A model in the form that Dreamcrawler reads.
#[derive(Debug)]
pub enum Mesh {}

/// A model.
#[derive(Debug)]
pub enum Model {}

/// A pack of other files.
#[derive(Debug)]
pub enum Pack {}

/// Entities to put in scenes.
#[derive(Debug)]
pub enum Prefab {}

/// What holds for a whole game.
#[derive(Debug)]
pub enum Project {}

/// A picture in the form that Dreamcrawler reads.
#[derive(Debug)]
pub enum Raw {}

/// A scene.
#[derive(Debug)]
pub enum Scene {}

/// A sound.
#[derive(Debug)]
pub enum Sound {}

/// An atlas of sprites.
#[derive(Debug)]
pub enum Sprites {}

/// An ink story.
#[derive(Debug)]
pub enum Story {}

/// A texture.
#[derive(Debug)]
pub enum Texture {}

/// A video with its sound.
#[derive(Debug)]
pub enum Video {}
