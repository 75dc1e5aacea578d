//! `.dcfont`: glyphs on [pages](crate::atlas), with advances and kerning in whole pixels.
//!
//! ```
//! use dc_formats::{Buffer, atlas::Region, font::{self, Font, Glyph}};
//!
//! let glyphs = [Glyph::new('A', Region::default(), 10), Glyph::new('V', Region::default(), 9)];
//! let file = Buffer::from(&font::write(16, 12, &["page.dctex"], &glyphs, &[('A', 'V', -2)])?[..]);
//! assert_eq!(Font::parse(&file)?.measure("AV\nA"), [17, 32]);
//! # Ok::<(), dc_formats::Error>(())
//! ```

use alloc::{string::String, vec::Vec};

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice};

use crate::atlas::{Region, Run, Tables, position};
use crate::{Buffer, Error, error::require, signature::Signature};

/// The extension of font files.
pub const EXTENSION: &str = "dcfont";

const SIGNATURE: Signature = Signature::new(*b"DCFN", 1);
/// Spaces in a tab.
const TAB: i32 = 4;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    signature: Signature,
    line_height: u16,
    baseline: u16,
    pages: u32,
    glyphs: u32,
    pairs: u32,
    names: u32,
    reserved: u32,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Pair {
    second: u32,
    amount: i16,
    reserved: u16,
}

/// The picture and width of one character.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Glyph {
    character: u32,
    region: Region,
    advance: i16,
    reserved: u16,
    pairs: Run,
}

impl Glyph {
    /// Describes a glyph for [`write()`].
    pub fn new(character: char, region: Region, advance: i16) -> Self {
        Self { character: character.into(), region, advance, reserved: 0, pairs: Run::default() }
    }

    /// What it shows.
    pub fn character(&self) -> char {
        char::from_u32(self.character).unwrap_or(char::REPLACEMENT_CHARACTER)
    }

    /// Its picture.
    pub fn region(&self) -> &Region {
        &self.region
    }

    /// How far it moves the pen, before kerning.
    pub fn advance(&self) -> i32 {
        self.advance.into()
    }
}

/// A checked font file.
#[derive(Clone, Copy, Debug)]
pub struct Font<'a> {
    line_height: u16,
    baseline: u16,
    pages: &'a [Run],
    glyphs: &'a [Glyph],
    pairs: &'a [Pair],
    names: &'a str,
}

impl<'a> Font<'a> {
    /// Checks a `.dcfont` file, which must be aligned to 4, in time proportional to its size.
    pub fn parse(file: &'a [u8]) -> Result<Self, Error> {
        let header: Header = SIGNATURE.read_header(EXTENSION, file)?;
        let mut tables = Tables(&file[size_of::<Header>()..]);
        let font = Self {
            line_height: header.line_height,
            baseline: header.baseline,
            pages: tables.next(header.pages)?,
            glyphs: tables.next(header.glyphs)?,
            pairs: tables.next(header.pairs)?,
            names: tables.names(header.names)?,
        };
        font.pages.iter().try_for_each(|path| path.check_name(font.names))?;
        require(font.glyphs.is_sorted_by(|a, b| a.character < b.character), "glyphs are repeated or out of order")?;
        for glyph in font.glyphs {
            require(char::from_u32(glyph.character).is_some(), "a glyph's character is not in Unicode")?;
            glyph.region.check(font.pages.len())?;
            glyph.pairs.check(font.pairs)?;
        }
        Ok(font)
    }

    /// Pixels from the top of one line to the top of the next.
    pub fn line_height(&self) -> i32 {
        self.line_height.into()
    }

    /// Pixels from the top of a line to where its letters stand.
    pub fn baseline(&self) -> i32 {
        self.baseline.into()
    }

    /// The paths of the textures, in the order that [`Region::page`] counts them.
    pub fn pages(&self) -> impl ExactSizeIterator<Item = &'a str> + use<'a> {
        let names = self.names;
        self.pages.iter().map(move |path| path.name(names))
    }

    /// Every glyph, in order of character.
    pub fn glyphs(&self) -> &'a [Glyph] {
        self.glyphs
    }

    /// The glyph for a character, if the font has one.
    pub fn glyph(&self, character: char) -> Option<&'a Glyph> {
        position(self.glyphs, character.into(), |glyph| glyph.character).map(|index| &self.glyphs[index])
    }

    /// How many pairs are kerned.
    pub fn kerning_count(&self) -> usize {
        self.pairs.len()
    }

    /// What to add to the pen between two glyphs.
    pub fn kerning(&self, first: &Glyph, second: &Glyph) -> i32 {
        let pairs = first.pairs.of(self.pairs);
        pairs.binary_search_by_key(&second.character, |pair| pair.second).map_or(0, |index| pairs[index].amount.into())
    }

    /// Each glyph of `text`, with the pen's position from the text's top left corner. Add [`Region::offset`] to that.
    ///
    /// `\n` starts a line, a tab is four spaces, and other control characters are skipped. A character that the font
    /// lacks is shown as a space if it is one, and else as U+FFFD or `?`.
    pub fn layout<'t>(&self, text: &'t str) -> impl Iterator<Item = ([i32; 2], &'a Glyph)> + use<'a, 't> {
        let (font, mut pen, mut previous) = (*self, [0i32; 2], None);
        text.chars().filter_map(move |character| {
            if character == '\n' {
                (pen, previous) = ([0, pen[1].saturating_add(font.line_height())], None);
            }
            let (glyph, widths) = match character {
                '\t' => (font.glyph(' ')?, TAB),
                _ if character.is_control() => return None,
                _ => (font.glyph(character).or_else(|| font.stand_in(character))?, 1),
            };
            let x = pen[0].saturating_add(previous.replace(glyph).map_or(0, |first| font.kerning(first, glyph)));
            pen[0] = x.saturating_add(glyph.advance() * widths);
            Some(([x, pen[1]], glyph))
        })
    }

    /// The width and height of `text` as [`layout`](Self::layout) places it.
    pub fn measure(&self, text: &str) -> [i32; 2] {
        let width = self.layout(text).map(|(pen, glyph)| pen[0].saturating_add(glyph.advance())).max();
        let lines = 1 + text.bytes().filter(|&byte| byte == b'\n').count();
        [width.unwrap_or(0), self.line_height().saturating_mul(lines as i32)]
    }

    fn stand_in(&self, character: char) -> Option<&'a Glyph> {
        match character.is_whitespace() {
            true => self.glyph(' '),
            false => self.glyph(char::REPLACEMENT_CHARACTER).or_else(|| self.glyph('?')),
        }
    }
}

/// Writes a `.dcfont` file. Glyphs and kerned pairs may come in any order; a pair that lacks a glyph is dropped.
pub fn write(
    line_height: u16,
    baseline: u16,
    pages: &[impl AsRef<str>],
    glyphs: &[Glyph],
    kerning: &[(char, char, i16)],
) -> Result<Vec<u8>, Error> {
    let (mut glyphs, mut kerning, mut pairs) = (glyphs.to_vec(), kerning.to_vec(), Vec::new());
    glyphs.sort_by_key(|glyph| glyph.character);
    let exists = |character: char| position(&glyphs, character.into(), |glyph| glyph.character).is_some();
    kerning.retain(|&(first, second, amount)| amount != 0 && exists(first) && exists(second));
    kerning.sort_by_key(|pair| (pair.0, pair.1));
    kerning.dedup_by_key(|pair| (pair.0, pair.1));
    for glyph in &mut glyphs {
        let first = glyph.character();
        let own = kerning[pairs.len()..].iter().take_while(|pair| pair.0 == first);
        glyph.pairs = Run::add(&mut pairs, own.map(|pair| Pair { second: pair.1.into(), amount: pair.2, reserved: 0 }));
    }
    let mut names = String::new();
    let pages: Vec<Run> = pages.iter().map(|path| Run::add_name(&mut names, path.as_ref())).collect();
    let header = Header {
        signature: SIGNATURE,
        line_height,
        baseline,
        pages: pages.len() as u32,
        glyphs: glyphs.len() as u32,
        pairs: pairs.len() as u32,
        names: names.len() as u32,
        reserved: 0,
    };
    let file =
        [bytes_of(&header), cast_slice(&pages), cast_slice(&glyphs), cast_slice(&pairs), names.as_bytes()].concat();
    Font::parse(&Buffer::from(&file[..]))?;
    Ok(file)
}
