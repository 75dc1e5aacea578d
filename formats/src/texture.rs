//! `.dctex`: texels in the order and format that video memory holds them.

use alloc::vec::Vec;

use bytemuck::{Pod, Zeroable};

use crate::{Error, error::require, signature::Signature};

/// The extension of texture files.
pub const EXTENSION: &str = "dctex";
/// The shortest side that the hardware accepts.
pub const MIN_SIDE: u32 = 8;
/// The longest side that the hardware accepts.
pub const MAX_SIDE: u32 = 1024;

const SIGNATURE: Signature = Signature::new(*b"DCTX", 1);
const TWIDDLED: u8 = 0;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    signature: Signature,
    format: u8,
    arrangement: u8,
    reserved: u16,
    size: [u16; 2],
    source_size: [u32; 2],
    data_len: u32,
    padding: u32,
}

/// How a texel stores its colour. The values are the hardware's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PixelFormat {
    /// Five bits a colour, and either opaque or clear.
    Argb1555 = 0,
    /// Opaque, with six bits of green.
    Rgb565 = 1,
    /// Four bits a channel.
    Argb4444 = 2,
}

impl PixelFormat {
    fn from_code(code: u8) -> Option<Self> {
        [Self::Argb1555, Self::Rgb565, Self::Argb4444].into_iter().find(|&format| format as u8 == code)
    }

    /// The texel nearest to a red, green, blue and alpha.
    pub fn pack(self, rgba: [u8; 4]) -> u16 {
        let [r, g, b, a] = rgba;
        let scale = |value: u8, max: u16| (u16::from(value) * max + 127) / 255;
        match self {
            Self::Argb1555 => scale(a, 1) << 15 | scale(r, 31) << 10 | scale(g, 31) << 5 | scale(b, 31),
            Self::Rgb565 => scale(r, 31) << 11 | scale(g, 63) << 5 | scale(b, 31),
            Self::Argb4444 => scale(a, 15) << 12 | scale(r, 15) << 8 | scale(g, 15) << 4 | scale(b, 15),
        }
    }
}

/// Twiddled texels of a size that the hardware accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Image<'a> {
    format: PixelFormat,
    size: [u16; 2],
    source_size: [u32; 2],
    data: &'a [u8],
}

impl<'a> Image<'a> {
    /// Describes little-endian texels that are in the order of [`twiddled_index`].
    ///
    /// Each side must be a power of two from [`MIN_SIDE`] to [`MAX_SIDE`], and `data` must be just the right length.
    pub fn new(format: PixelFormat, width: u32, height: u32, data: &'a [u8]) -> Result<Self, Error> {
        let legal = |side: u32| side.is_power_of_two() && (MIN_SIDE..=MAX_SIDE).contains(&side);
        require(legal(width) && legal(height), "a texture's sides must be powers of two from 8 to 1024")?;
        require(data.len() == (width * height * 2) as usize, "a texture must have two bytes for each texel")?;
        Ok(Self { format, size: [width as u16, height as u16], source_size: [width, height], data })
    }

    /// Checks a `.dctex` file, which may have any alignment.
    pub fn parse(file: &'a [u8]) -> Result<Self, Error> {
        let header: Header = SIGNATURE.read_header(EXTENSION, file)?;
        let format = PixelFormat::from_code(header.format).ok_or(Error::Invalid("unknown pixel format"))?;
        require(header.arrangement == TWIDDLED, "unknown arrangement of texels")?;
        let data = file[size_of::<Header>()..].get(..header.data_len as usize).ok_or(Error::Truncated)?;
        let [width, height] = header.size.map(u32::from);
        Ok(Self::new(format, width, height, data)?.with_source_size(header.source_size))
    }

    /// Records the width and height of the picture that was stretched to make this one.
    #[must_use]
    pub fn with_source_size(self, source_size: [u32; 2]) -> Self {
        Self { source_size, ..self }
    }

    /// Writes a `.dctex` file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let header = Header {
            signature: SIGNATURE,
            format: self.format as u8,
            arrangement: TWIDDLED,
            size: self.size,
            source_size: self.source_size,
            data_len: self.data.len() as u32,
            ..Header::zeroed()
        };
        [bytemuck::bytes_of(&header), self.data].concat()
    }

    /// How each texel stores its colour.
    pub fn format(&self) -> PixelFormat {
        self.format
    }

    /// The width in texels.
    pub fn width(&self) -> u32 {
        self.size[0].into()
    }

    /// The height in texels.
    pub fn height(&self) -> u32 {
        self.size[1].into()
    }

    /// The width and height of the artist's picture: draw it in this shape to undo any stretching.
    pub fn source_size(&self) -> [u32; 2] {
        self.source_size
    }

    /// What to copy to video memory. The length is a multiple of 32.
    pub fn data(&self) -> &'a [u8] {
        self.data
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
