//! A data file: the header, icon and picture that the console's menu shows, then the game's own bytes.

use alloc::vec::Vec;

use super::{BLOCK_BYTES, half, set_half, unpadded};
use crate::error::{Error, require};

const HEADER_BYTES: usize = 0x80;
const CRC: usize = 0x46;
const MOST_FRAMES: usize = 3;
/// The most that any card's files can hold.
const MOST_BYTES: usize = 241 * BLOCK_BYTES;

/// 32×32 palette indices, two to a byte with the left one high.
pub type IconFrame = [u8; 512];

/// The icon by which the menu shows a save.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Icon<'a> {
    /// ARGB4444.
    pub palette: [u16; 16],
    /// One, or up to three to animate.
    pub frames: &'a [IconFrame],
    /// How long the menu shows each frame, in about thirtieths of a second.
    pub frame_time: u16,
}

impl<'a> Icon<'a> {
    /// An icon that shows its frames in turn, three a second.
    pub const fn new(palette: [u16; 16], frames: &'a [IconFrame]) -> Self {
        Self { palette, frames, frame_time: 10 }
    }

    /// Makes a frame from the palette index of each (x, y).
    pub fn frame(mut index_at: impl FnMut(usize, usize) -> u8) -> IconFrame {
        core::array::from_fn(|at| index_at(at % 16 * 2, at / 16) << 4 | index_at(at % 16 * 2 + 1, at / 16) & 15)
    }
}

/// The 72×56 picture that the menu shows for the chosen file. Colours are little-endian ARGB4444.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Eyecatch<'a> {
    /// There is none.
    None,
    /// A colour for each pixel.
    Direct(&'a [u8; 8064]),
    /// 256 colours, then a byte for each pixel.
    Palette256(&'a [u8; 4544]),
    /// 16 colours, then half a byte for each pixel.
    Palette16(&'a [u8; 2048]),
}

impl<'a> Eyecatch<'a> {
    fn parts(self) -> (u16, &'a [u8]) {
        match self {
            Self::None => (0, &[]),
            Self::Direct(bytes) => (1, bytes),
            Self::Palette256(bytes) => (2, bytes),
            Self::Palette16(bytes) => (3, bytes),
        }
    }

    fn parse(kind: u16, bytes: &'a [u8]) -> Option<Self> {
        match kind {
            0 => Some(Self::None),
            1 => bytes.first_chunk().map(Self::Direct),
            2 => bytes.first_chunk().map(Self::Palette256),
            3 => bytes.first_chunk().map(Self::Palette16),
            _ => None,
        }
    }
}

/// A saved game. Its text is ASCII or Shift JIS.
///
/// ```
/// use dc_formats::vmu::{Icon, Save};
///
/// let frames = [Icon::frame(|x, y| ((x ^ y) / 8) as u8)];
/// let file = Save::new("Crawler", "Level 3", Icon::new([0xF80F; 16], &frames), b"gold=7").to_bytes()?;
/// assert_eq!(Save::parse(&file)?.data, b"gold=7");
/// # Ok::<(), dc_formats::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Save<'a> {
    /// What the VMU's own screen shows: up to 16 bytes.
    pub label: &'a [u8],
    /// What the console's menu shows: up to 32 bytes.
    pub description: &'a [u8],
    /// The game that wrote it: up to 16 bytes. The menu groups files by this.
    pub application: &'a [u8],
    /// Its icon.
    pub icon: Icon<'a>,
    /// Its larger picture.
    pub eyecatch: Eyecatch<'a>,
    /// The game's own bytes.
    pub data: &'a [u8],
}

impl<'a> Save<'a> {
    /// A save with no eyecatch, whose `label` also names the application.
    pub fn new(label: &'a str, description: &'a str, icon: Icon<'a>, data: &'a [u8]) -> Self {
        let (label, description) = (label.as_bytes(), description.as_bytes());
        Self { label, description, application: label, icon, eyecatch: Eyecatch::None, data }
    }

    /// How many of a card's blocks it takes.
    pub fn blocks(&self) -> usize {
        self.length().div_ceil(BLOCK_BYTES)
    }

    fn length(&self) -> usize {
        HEADER_BYTES + size_of_val(self.icon.frames) + self.eyecatch.parts().1.len() + self.data.len()
    }

    /// The file, with its CRC, padded to whole blocks.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        require(self.label.len() <= 16 && self.application.len() <= 16, "a save's label has at most 16 bytes")?;
        require(self.description.len() <= 32, "a save's description has at most 32 bytes")?;
        require((1..=MOST_FRAMES).contains(&self.icon.frames.len()), "a save's icon has 1 to 3 frames")?;
        require(self.length() <= MOST_BYTES, "a save must fit a card")?;
        let (eyecatch_kind, eyecatch) = self.eyecatch.parts();
        let mut header = [0; HEADER_BYTES];
        header[..0x30].fill(b' ');
        for (offset, text) in [(0, self.label), (0x10, self.description), (0x30, self.application)] {
            header[offset..][..text.len()].copy_from_slice(text);
        }
        set_half(&mut header, 0x40, self.icon.frames.len() as u16);
        set_half(&mut header, 0x42, self.icon.frame_time);
        set_half(&mut header, 0x44, eyecatch_kind);
        header[0x48..0x4C].copy_from_slice(&(self.data.len() as u32).to_le_bytes());
        header[0x60..].copy_from_slice(self.icon.palette.map(u16::to_le_bytes).as_flattened());
        let mut file = [&header, self.icon.frames.as_flattened(), eyecatch, self.data].concat();
        let crc = crc(&file);
        set_half(&mut file, CRC, crc);
        file.resize(self.blocks() * BLOCK_BYTES, 0);
        Ok(file)
    }

    /// Reads a data file, and checks its CRC.
    pub fn parse(file: &'a [u8]) -> Result<Self, Error> {
        let save = Self::split(file).ok_or(Error::Invalid("a save's header describes more than the file holds"))?;
        require(crc(&file[..save.length()]) == half(file, CRC), "the save is damaged: its CRC is wrong")?;
        Ok(save)
    }

    fn split(file: &'a [u8]) -> Option<Self> {
        let (header, rest) = file.split_first_chunk::<HEADER_BYTES>()?;
        let frames = rest.as_chunks().0.get(..half(header, 0x40).into())?;
        let rest = &rest[size_of_val(frames)..];
        let eyecatch = Eyecatch::parse(half(header, 0x44), rest)?;
        let length = u32::from_le_bytes(*header[0x48..].first_chunk()?);
        let palette = core::array::from_fn(|index| half(header, 0x60 + 2 * index));
        Some(Self {
            label: unpadded(&header[..0x10]),
            description: unpadded(&header[0x10..0x30]),
            application: unpadded(&header[0x30..0x40]),
            icon: Icon { palette, frames, frame_time: half(header, 0x42) },
            eyecatch,
            data: rest[eyecatch.parts().1.len()..].get(..length as usize)?,
        })
    }
}

/// CRC-16/XMODEM, with the CRC's own place taken as zero.
fn crc(file: &[u8]) -> u16 {
    let step = |crc: u16, &byte: &u8| {
        // The polynomial's three terms, applied to a whole byte at once.
        let top = crc >> 8 ^ u16::from(byte);
        let top = top ^ top >> 4;
        crc << 8 ^ top << 12 ^ top << 5 ^ top
    };
    [&file[..CRC], &[0, 0], &file[CRC + 2..]].iter().fold(0, |crc, part| part.iter().fold(crc, step))
}
