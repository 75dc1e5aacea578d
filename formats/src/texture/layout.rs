//! The shapes of texture that the hardware can draw, and where their texels lie.

use alloc::{vec, vec::Vec};

use super::PixelFormat;
use crate::{Error, buffer::LINE, error::require};

/// The shortest side that the hardware accepts.
pub const MIN_SIDE: u32 = 8;
/// The longest side that the hardware accepts.
pub const MAX_SIDE: u32 = 1024;
/// The size of an entry in a VQ codebook, which is 2×2 texels of 16 bits.
pub const CODE_BYTES: usize = 8;
/// The most entries in a VQ codebook.
pub const MAX_CODES: usize = 256;

/// The unused texels before the smallest mipmap.
const MIPMAP_PADDING: usize = 3;

/// The order of a texture's texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Arrangement {
    /// In the order of [`twiddled_index`], which is the quickest to draw.
    Twiddled = 0,
    /// Every size from 1×1 upwards, each twiddled.
    Mipmapped = 1,
    /// Row by row from the top.
    Rows = 2,
}

/// A texture's format, size and order. Only those that the hardware can draw can be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    format: PixelFormat,
    arrangement: Arrangement,
    size: [u16; 2],
    codes: u16,
}

fn is_legal_side(side: u32) -> bool {
    side.is_power_of_two() && (MIN_SIDE..=MAX_SIDE).contains(&side)
}

impl Layout {
    /// Each side must be a power of two from [`MIN_SIDE`] to [`MAX_SIDE`].
    pub fn twiddled(format: PixelFormat, width: u32, height: u32) -> Result<Self, Error> {
        let is_legal = is_legal_side(width) && is_legal_side(height);
        require(is_legal, "a texture's sides must be powers of two from 8 to 1024")?;
        Ok(Self { format, arrangement: Arrangement::Twiddled, size: [width as u16, height as u16], codes: 0 })
    }

    /// A square with all its mipmaps. The 1×1 mipmap of a YUV texture is RGB565.
    pub fn mipmapped(format: PixelFormat, side: u32) -> Result<Self, Error> {
        Ok(Self { arrangement: Arrangement::Mipmapped, ..Self::twiddled(format, side, side)? })
    }

    /// Rows of 16-bit texels. The width is 8, 16 or a multiple of 32, and the height is any, up to [`MAX_SIDE`].
    ///
    /// A width that is not a power of two makes a *stride* texture.
    pub fn rows(format: PixelFormat, width: u32, height: u32) -> Result<Self, Error> {
        require(format.bits() == 16, "a paletted texture must be twiddled")?;
        let is_legal = is_legal_side(width) || width.is_multiple_of(32) && (1..MAX_SIDE).contains(&width);
        require(is_legal, "an untwiddled texture's width must be 8, 16 or a multiple of 32 up to 1024")?;
        require((1..=MAX_SIDE).contains(&height), "an untwiddled texture's height must be from 1 to 1024")?;
        Ok(Self { format, arrangement: Arrangement::Rows, size: [width as u16, height as u16], codes: 0 })
    }

    /// The same with VQ compression, and a codebook of from 1 to [`MAX_CODES`] entries.
    ///
    /// The data is the codebook, then a byte for each [`CODE_BYTES`] of what [`arrange`](Self::arrange) gives, naming
    /// the entry to use in their place. The *last* entry is number 255, so a short codebook starts at `256 - codes`.
    pub fn compressed(self, codes: usize) -> Result<Self, Error> {
        require((1..=MAX_CODES).contains(&codes), "a codebook must have from 1 to 256 entries")?;
        require(self.arrangement != Arrangement::Rows, "a compressed texture must be twiddled")?;
        require(
            self.format.bits() == 16 || self.levels() == 1,
            "the hardware filters a texture wrongly if it is paletted, compressed and mipmapped",
        )?;
        Ok(Self { codes: codes as u16, ..self })
    }

    /// How each texel stores its colour.
    pub fn format(&self) -> PixelFormat {
        self.format
    }

    /// The order of the texels.
    pub fn arrangement(&self) -> Arrangement {
        self.arrangement
    }

    /// The width in texels.
    pub fn width(&self) -> u32 {
        self.size[0].into()
    }

    /// The height in texels.
    pub fn height(&self) -> u32 {
        self.size[1].into()
    }

    /// The entries in the codebook, or 0 if it is not compressed.
    pub fn codes(&self) -> usize {
        self.codes.into()
    }

    /// How many sizes it holds. Level 0 is the largest, and each after it has half the side.
    pub fn levels(&self) -> u32 {
        if self.arrangement == Arrangement::Mipmapped { self.width().ilog2() + 1 } else { 1 }
    }

    /// The bytes that it takes in video memory, which are padded to a multiple of 32.
    pub fn data_len(&self) -> usize {
        self.unpadded_len().next_multiple_of(LINE)
    }

    /// Puts texels in order, uncompressed and padded to a multiple of 32 bytes. `texel` is given a level, column and row.
    ///
    /// Bits beyond the format's are ignored. The padding before mipmaps repeats the 1×1 texel, so that it compresses.
    pub fn arrange(&self, mut texel: impl FnMut(u32, u32, u32) -> u16) -> Vec<u8> {
        let mut data = vec![0; Self { codes: 0, ..*self }.data_len()];
        let mut put = |index: usize, texel: u16| match self.format.bits() {
            4 => data[index / 2] |= (texel as u8 & 15) << (index % 2 * 4),
            8 => data[index] = texel as u8,
            _ => data[2 * index..][..2].copy_from_slice(&texel.to_le_bytes()),
        };
        for level in 0..self.levels() {
            let width = self.width() >> level;
            for y in 0..self.height() >> level {
                for x in 0..width {
                    let (index, texel) = (self.index(level, x, y), texel(level, x, y));
                    (if width == 1 { 0 } else { index }..=index).for_each(|index| put(index, texel));
                }
            }
        }
        data
    }

    /// For a compressed texture, how many bytes follow the codebook: one for each [`CODE_BYTES`] of texels.
    pub fn blocks(&self) -> usize {
        self.texel_bytes() / CODE_BYTES
    }

    pub(super) fn unpadded_len(&self) -> usize {
        if self.codes == 0 { self.texel_bytes() } else { self.codes() * CODE_BYTES + self.blocks() }
    }

    /// Counts texels, as if they were not compressed.
    pub(super) fn index(&self, level: u32, x: u32, y: u32) -> usize {
        let (width, height) = (self.width() >> level, self.height() >> level);
        match self.arrangement {
            Arrangement::Rows => (y * width + x) as usize,
            _ => self.first_index(level) + twiddled_index(x, y, width, height),
        }
    }

    fn first_index(&self, level: u32) -> usize {
        if self.levels() == 1 { 0 } else { MIPMAP_PADDING + (self.width() >> level).pow(2) as usize / 3 }
    }

    fn texel_bytes(&self) -> usize {
        (self.first_index(0) + (self.width() * self.height()) as usize) * self.format.bits() / 8
    }
}

/// Where the texel in column `x` and row `y` (from the top) is stored in a twiddled texture.
///
/// The bits of the coordinates alternate, `y` lowest. An oblong texture is a row or column of such squares.
pub fn twiddled_index(x: u32, y: u32, width: u32, height: u32) -> usize {
    let side = width.min(height);
    let within = side - 1;
    (((x | y) & !within) * side + (spread_bits(x & within) << 1 | spread_bits(y & within))) as usize
}

/// Moves bit n to bit 2n.
fn spread_bits(value: u32) -> u32 {
    [(8, 0x00FF_00FF), (4, 0x0F0F_0F0F), (2, 0x3333_3333), (1, 0x5555_5555)]
        .into_iter()
        .fold(value, |bits, (shift, mask)| (bits | bits << shift) & mask)
}
