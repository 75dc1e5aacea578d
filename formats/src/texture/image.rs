//! A texture's bytes, and the file that holds them.

use alloc::vec::Vec;

use bytemuck::{Pod, Zeroable};

use super::{Arrangement, CODE_BYTES, EXTENSION, Layout, MAX_CODES, PixelFormat, pixel};
use crate::{Error, error::require, signature::Signature};

const SIGNATURE: Signature = Signature::new(*b"DCTX", 1);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    signature: Signature,
    format: u8,
    arrangement: u8,
    codes: u16,
    size: [u16; 2],
    source_size: [u32; 2],
    data_len: u32,
    palette_len: u16,
    reserved: u16,
}

impl Header {
    fn layout(&self) -> Result<Layout, Error> {
        let format = PixelFormat::from_code(self.format).ok_or(Error::Invalid("unknown pixel format"))?;
        let [width, height] = self.size.map(u32::from);
        let arrangements = [Arrangement::Twiddled, Arrangement::Mipmapped, Arrangement::Rows];
        let layout = match arrangements.get(usize::from(self.arrangement)) {
            Some(Arrangement::Twiddled) => Layout::twiddled(format, width, height),
            Some(Arrangement::Mipmapped) if width == height => Layout::mipmapped(format, width),
            Some(Arrangement::Mipmapped) => Err(Error::Invalid("a mipmapped texture must be square")),
            Some(Arrangement::Rows) => Layout::rows(format, width, height),
            None => Err(Error::Invalid("unknown arrangement of texels")),
        }?;
        if self.codes == 0 { Ok(layout) } else { layout.compressed(self.codes.into()) }
    }
}

/// Texels that the hardware can draw as they are, and their palette.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Image<'a> {
    layout: Layout,
    source_size: [u32; 2],
    data: &'a [u8],
    palette: &'a [[u8; 4]],
}

impl<'a> Image<'a> {
    /// Describes little-endian 16-bit texels that are [twiddled](Layout::twiddled), with no mipmaps.
    pub fn new(format: PixelFormat, width: u32, height: u32, data: &'a [u8]) -> Result<Self, Error> {
        Self::from_layout(Layout::twiddled(format, width, height)?, data, &[])
    }

    /// Describes any texture. `data` has [`Layout::data_len`] bytes, or lacks only their padding.
    ///
    /// `palette` has a red, green, blue and alpha for each colour, and is empty unless the format is paletted. An index
    /// beyond its end means clear black.
    pub fn from_layout(layout: Layout, data: &'a [u8], palette: &'a [[u8; 4]]) -> Result<Self, Error> {
        let lengths = [layout.data_len(), layout.unpadded_len()];
        require(lengths.contains(&data.len()), "a texture's data must have the length that its size and format give")?;
        let most = layout.format().palette_len();
        require(palette.len() <= most, "a texture's palette has more colours than its format can use")?;
        require(most == 0 || !palette.is_empty(), "a paletted texture must have a palette")?;
        if (1..MAX_CODES).contains(&layout.codes()) {
            let mut blocks = data[layout.codes() * CODE_BYTES..layout.unpadded_len()].iter();
            let is_listed = |&code: &u8| usize::from(code) >= MAX_CODES - layout.codes();
            require(blocks.all(is_listed), "a compressed texture names an entry that its codebook lacks")?;
        }
        Ok(Self { layout, source_size: [layout.width(), layout.height()], data, palette })
    }

    /// Checks a `.dctex` file, which may have any alignment.
    pub fn parse(file: &'a [u8]) -> Result<Self, Error> {
        let header: Header = SIGNATURE.read_header(EXTENSION, file)?;
        let layout = header.layout()?;
        let (data, rest) =
            file[size_of::<Header>()..].split_at_checked(header.data_len as usize).ok_or(Error::Truncated)?;
        require(data.len() == layout.data_len(), "a texture's data must have the length that its header gives")?;
        let palette = rest.as_chunks().0.get(..header.palette_len.into()).ok_or(Error::Truncated)?;
        Ok(Self::from_layout(layout, data, palette)?.with_source_size(header.source_size))
    }

    /// Records the width and height of the picture that was stretched to make this one.
    #[must_use]
    pub fn with_source_size(self, source_size: [u32; 2]) -> Self {
        Self { source_size, ..self }
    }

    /// Writes a `.dctex` file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let layout = self.layout;
        let header = Header {
            signature: SIGNATURE,
            format: layout.format() as u8,
            arrangement: layout.arrangement() as u8,
            codes: layout.codes() as u16,
            size: [layout.width() as u16, layout.height() as u16],
            source_size: self.source_size,
            data_len: layout.data_len() as u32,
            palette_len: self.palette.len() as u16,
            reserved: 0,
        };
        let padding = &[0; 32][..layout.data_len() - self.data.len()];
        [bytemuck::bytes_of(&header), self.data, padding, self.palette.as_flattened()].concat()
    }

    /// Its format, size and order.
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// How each texel stores its colour.
    pub fn format(&self) -> PixelFormat {
        self.layout.format()
    }

    /// The width in texels.
    pub fn width(&self) -> u32 {
        self.layout.width()
    }

    /// The height in texels.
    pub fn height(&self) -> u32 {
        self.layout.height()
    }

    /// The width and height of the artist's picture: draw it in this shape to undo any stretching.
    pub fn source_size(&self) -> [u32; 2] {
        self.source_size
    }

    /// What to copy to video memory. In a file, its offset and its length are multiples of 32.
    pub fn data(&self) -> &'a [u8] {
        self.data
    }

    /// The red, green, blue and alpha of each colour, if the format is paletted.
    pub fn palette(&self) -> &'a [[u8; 4]] {
        self.palette
    }

    /// The bits of one texel, decompressed.
    ///
    /// # Panics
    ///
    /// If the texture has no such level, column or row.
    #[track_caller]
    pub fn texel(&self, level: u32, x: u32, y: u32) -> u16 {
        let (layout, bits) = (self.layout, self.format().bits());
        let is_inside = level < layout.levels() && x < layout.width() >> level && y < layout.height() >> level;
        assert!(is_inside, "the texture has no such texel");
        let bit = layout.index(level, x, y) * bits;
        let mut at = bit / 8;
        if layout.codes() != 0 {
            let code = usize::from(self.data[layout.codes() * CODE_BYTES + at / CODE_BYTES]);
            at = (code + layout.codes() - MAX_CODES) * CODE_BYTES + at % CODE_BYTES;
        }
        match bits {
            16 => u16::from_le_bytes([self.data[at], self.data[at + 1]]),
            _ => u16::from(self.data[at]) >> (bit % 8) & ((1 << bits) - 1),
        }
    }

    /// The red, green, blue and alpha of one texel. A bump map has its elevation in red and its bearing in green.
    ///
    /// # Panics
    ///
    /// As for [`texel`](Self::texel).
    #[track_caller]
    pub fn color(&self, level: u32, x: u32, y: u32) -> [u8; 4] {
        let texel = self.texel(level, x, y);
        match self.format() {
            PixelFormat::Palette4 | PixelFormat::Palette8 => *self.palette.get(usize::from(texel)).unwrap_or(&[0; 4]),
            PixelFormat::Yuv422 if self.width() >> level == 1 => PixelFormat::Rgb565.unpack(texel),
            PixelFormat::Yuv422 => pixel::unpack_yuv(texel, [x & !1, x | 1].map(|x| self.texel(level, x, y))),
            PixelFormat::Bump => [(texel >> 8) as u8, texel as u8, 0, 255],
            format => format.unpack(texel),
        }
    }
}
