//! Textures: what their control words mean, which are legal, and where each texel lies.

use std::ops::Range;

use super::control::Material;
use super::vram::{SIZE, Vram, from_texture_view};
use crate::devices::bus::{bit, bits};

const CODEBOOK_BYTES: u32 = 2048;
const CODE_BITS: u32 = 64;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Argb1555,
    Rgb565,
    Argb4444,
    Yuv422,
    Bump,
    Palette4,
    Palette8,
    Reserved,
}

impl Format {
    pub fn from_code(code: u32) -> Format {
        use Format::*;
        [Argb1555, Rgb565, Argb4444, Yuv422, Bump, Palette4, Palette8, Reserved][code as usize]
    }

    /// Widens a 16-bit colour to ARGB8888.
    pub fn widen(self, texel: u32) -> u32 {
        let five = |at: u32| (bits(texel, at + 4, at) * 0x21) >> 2;
        match self {
            Format::Rgb565 => 0xFF << 24 | five(11) << 16 | ((bits(texel, 10, 5) * 0x41) >> 4) << 8 | five(0),
            Format::Argb4444 => {
                ((texel & 0xF000) << 12 | (texel & 0xF00) << 8 | (texel & 0xF0) << 4 | texel & 0xF) * 0x11
            }
            _ => (bits(texel, 15, 15) * 0xFF) << 24 | five(10) << 16 | five(5) << 8 | five(0),
        }
    }
}

/// Each number with a zero put above each of its bits.
static SPREAD: [u32; 1024] = {
    let mut table = [0; 1024];
    let mut number = 1;
    while number < table.len() {
        table[number] = table[number / 2] << 2 | number as u32 & 1;
        number += 1;
    }
    table
};

#[derive(Clone, Copy)]
pub(super) struct Texture {
    pub format: Format,
    /// The offset in the 64-bit view.
    pub offset: u32,
    pub width: u32,
    pub height: u32,
    pub mipmapped: bool,
    compressed: bool,
    twiddled: bool,
    /// The texels from one row to the next, if that is not the width.
    stride: Option<u32>,
    texel_bits: u32,
    first_colour: u32,
    filtered: bool,
}

impl Texture {
    /// `stride` is the width that TEXT_CONTROL gives stride textures.
    pub fn new(Material { tsp, texture }: Material, stride: u32) -> Texture {
        let format = Format::from_code(bits(texture, 29, 27));
        // A paletted texture has its palette's number where others have their scan order.
        let (texel_bits, first_colour) = match format {
            Format::Palette4 => (4, bits(texture, 26, 21) * 16),
            Format::Palette8 => (8, bits(texture, 26, 25) * 256),
            _ => (16, 0),
        };
        Texture {
            format,
            offset: bits(texture, 20, 0) * 8,
            width: 8 << bits(tsp, 5, 3),
            height: 8 << bits(tsp, 2, 0),
            mipmapped: bit(texture, 31),
            compressed: bit(texture, 30),
            twiddled: texel_bits < 16 || !bit(texture, 26),
            stride: (texel_bits == 16 && bit(texture, 25)).then_some(stride),
            texel_bits,
            first_colour,
            filtered: bits(tsp, 14, 13) != 0,
        }
    }

    /// What is wrong with the control words themselves.
    pub fn problem(&self) -> Option<String> {
        let problem = match () {
            _ if self.format == Format::Reserved => "has the reserved pixel format 7",
            _ if self.mipmapped && self.width != self.height => "is mipmapped, and not square",
            _ if self.mipmapped && !self.twiddled => "is mipmapped, and not twiddled",
            _ if self.stride.is_some() && self.twiddled => "has a stride, and is twiddled",
            _ if self.mipmapped && self.compressed && self.texel_bits < 16 && self.filtered => {
                "is paletted, VQ-compressed and mipmapped, which the hardware filters wrongly"
            }
            _ if self.extent(0.0).end > SIZE => "runs past the end of video memory",
            _ => return None,
        };
        Some(format!("the {}x{} texture at {:#010x} {problem}", self.width, self.height, 0x0400_0000 + self.offset))
    }

    /// What is wrong with the stride, which only a render knows.
    pub fn stride_problem(&self) -> Option<String> {
        let stride = self.stride.filter(|&stride| stride == 0 || stride > self.width)?;
        Some(format!("TEXT_CONTROL gives a stride of {stride} texels to a texture whose width is {}", self.width))
    }

    /// A bit for every 16 palette entries that it can use.
    pub fn palette_banks(&self) -> u64 {
        let banks = match self.format {
            Format::Palette4 => 1,
            Format::Palette8 => 0xFFFF,
            _ => 0,
        };
        banks << (self.first_colour / 16)
    }

    /// The bytes of the 64-bit view that are surely this texture's, if it is drawn down to `bottom` of its height.
    ///
    /// Untwiddled images are often shorter than they say, and codebooks often start inside something else.
    pub fn extent(&self, bottom: f32) -> Range<u32> {
        let rows = if self.twiddled {
            self.height
        } else {
            ((bottom * self.height as f32).ceil() as u32).clamp(1, self.height)
        };
        let texels = self.first_texel(0) + self.stride.unwrap_or(self.width) * rows;
        match self.compressed {
            true => {
                self.offset + CODEBOOK_BYTES - 8..self.offset + CODEBOOK_BYTES + texels * self.texel_bits / CODE_BITS
            }
            false => self.offset + u32::from(self.mipmapped) * 8..self.offset + texels * self.texel_bits / 8,
        }
    }

    /// Mipmaps run smallest first, after three texels of padding.
    fn first_texel(&self, level: u32) -> u32 {
        if self.mipmapped { 3 + ((self.width >> level).pow(2) - 1) / 3 } else { 0 }
    }

    /// One level's layout, for fetching many texels.
    pub fn level(&self, level: u32) -> Level<'_> {
        let (width, height) = (self.width >> level, (self.height >> level).max(1));
        Level { texture: self, width, height, first_texel: self.first_texel(level) }
    }
}

pub(super) struct Level<'a> {
    texture: &'a Texture,
    pub width: u32,
    pub height: u32,
    first_texel: u32,
}

impl Level<'_> {
    fn raw(&self, vram: &Vram, x: u32, y: u32) -> u32 {
        let texture = self.texture;
        let position = if texture.twiddled {
            // An oblong is a row of twiddled squares.
            let side = self.width.min(self.height);
            let spread = |along: u32| SPREAD[(along & (side - 1)) as usize % SPREAD.len()];
            ((x | y) & !(side - 1)) * side + (spread(x) << 1 | spread(y))
        } else {
            y * texture.stride.unwrap_or(self.width) + x
        };
        let mut at = (self.first_texel + position) * texture.texel_bits;
        if texture.compressed {
            let code = vram.byte(from_texture_view(texture.offset + CODEBOOK_BYTES + at / CODE_BITS));
            at = u32::from(code) * CODE_BITS + at % CODE_BITS;
        }
        vram.word(from_texture_view(texture.offset + at / 8)) >> (at % 32) & ((1 << texture.texel_bits) - 1)
    }

    /// A texel as ARGB8888. A bump map's two angles come in the low bytes.
    pub fn texel(&self, vram: &Vram, palette: &[u32; 1024], x: u32, y: u32) -> u32 {
        let raw = self.raw(vram, x, y);
        match self.texture.format {
            Format::Palette4 | Format::Palette8 => palette[(self.texture.first_colour + raw) as usize],
            Format::Bump => raw,
            // The smallest mipmap has no neighbour to share its colour with.
            Format::Yuv422 if self.width == 1 => Format::Rgb565.widen(raw),
            Format::Yuv422 => {
                let [u, v] = [x & !1, x | 1].map(|x| (self.raw(vram, x, y) & 0xFF) as i32 - 128);
                let channel = |offset: i32| ((raw >> 8) as i32 + offset / 32).clamp(0, 255) as u8;
                u32::from_be_bytes([0xFF, channel(44 * v), channel(-11 * u - 22 * v), channel(55 * u)])
            }
            format => format.widen(raw),
        }
    }
}
