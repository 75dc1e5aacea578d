//! `.binfnt`: Dreamcrawler's fonts, which are rectangles in the [`.raw`](crate::raw) picture of the same name.

use alloc::vec::Vec;

use bytemuck::{Pod, Zeroable};

use crate::Error;

/// The extension of these fonts.
pub const EXTENSION: &str = "binfnt";

/// Where a character is in the picture, in pixels from its top left corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Glyph {
    /// The character's code.
    pub id: u8,
    /// Its left edge.
    pub x: u8,
    /// Its top edge.
    pub y: u8,
    /// Its height.
    pub height: u8,
    /// Its width.
    pub width: u8,
}

/// The glyphs of a file, where they lie.
pub fn parse(file: &[u8]) -> Result<&[Glyph], Error> {
    let (&count, rest) = file.split_first().ok_or(Error::Truncated)?;
    rest.get(..usize::from(count) * size_of::<Glyph>()).map(bytemuck::cast_slice).ok_or(Error::Truncated)
}

/// Writes a file.
pub fn write(glyphs: &[Glyph]) -> Result<Vec<u8>, Error> {
    let count = u8::try_from(glyphs.len()).map_err(|_| Error::Invalid("a .binfnt font has at most 255 glyphs"))?;
    Ok([&[count][..], bytemuck::cast_slice(glyphs)].concat())
}
