//! `.pvr` textures, and the `.pvp` palettes that go beside them.

use dc_formats::texture::{Arrangement, CODE_BYTES, Image, Layout, MAX_CODES, PixelFormat, twiddled_index};

use super::decode::{check_size, unmask};
use super::reader::{CUT_SHORT, Parsed, Reader};
use super::{Picture, Rgba, Texture};
use crate::Facts;

// The data formats. The first four and `SMALL_VQ` are one more with mipmaps.
const TWIDDLED: u8 = 1;
const VQ: u8 = 3;
const PALETTE4: u8 = 5;
const PALETTE8: u8 = 7;
const ROWS: u8 = 9;
const STRIDE: u8 = 11;
const OBLONG: u8 = 13;
const SMALL_VQ: u8 = 16;
/// Mipmaps with all the padding that video memory has.
const PADDED_MIPMAPS: u8 = 18;

/// By their codes.
const PIXEL_FORMATS: [PixelFormat; 5] =
    [PixelFormat::Argb1555, PixelFormat::Rgb565, PixelFormat::Argb4444, PixelFormat::Yuv422, PixelFormat::Bump];
/// The pixel format of a palette with 32 bits a colour.
const ARGB8888: u8 = 6;
/// How much of the padding before 16-bit mipmaps a file leaves out.
const OMITTED_PADDING: usize = 4;

pub(super) fn is_pvr(file: &[u8]) -> bool {
    file.starts_with(b"GBIX") || file.starts_with(b"PVRT")
}

pub(super) struct Pvr<'a> {
    header_offset: usize,
    /// Writers disagree on what it counts, so nothing relies on it.
    length_field: u32,
    pixel_format: u8,
    data_format: u8,
    size: [u32; 2],
    data: &'a [u8],
}

impl<'a> Pvr<'a> {
    pub fn parse(file: &'a [u8]) -> Parsed<Self> {
        let header_offset = if file.starts_with(b"GBIX") { 8 + Reader::at(file, 4)?.u32()? as usize } else { 0 };
        let mut reader = Reader::at(file, header_offset)?;
        if reader.take(4)? != b"PVRT" {
            return Err(CUT_SHORT.into());
        }
        let (length_field, [pixel_format, data_format, _, _]) = (reader.u32()?, reader.array()?);
        let size = [reader.u16()?, reader.u16()?].map(u32::from);
        check_size(size[0], size[1])?;
        Ok(Self { header_offset, length_field, pixel_format, data_format, size, data: reader.0 })
    }

    pub fn needs_palette(&self) -> bool {
        (PALETTE4..=PALETTE8 + 1).contains(&self.data_format)
    }

    pub fn facts(&self) -> Facts {
        Facts::new("image", "pvr")
            .with("pixel_format", self.pixel_format)
            .with("data_format", self.data_format)
            .with("header_offset", self.header_offset)
            .with("length_field", self.length_field)
            .with("data_bytes", self.data.len())
    }

    fn unknown(&self) -> String {
        let Self { pixel_format, data_format, size: [width, height], .. } = self;
        format!(
            "a {width}x{height} PVR with pixel format {pixel_format} and data format {data_format} is not read; export it as PNG"
        )
    }

    /// The pixels of a file whose size the hardware cannot draw, if its texels are plain colours.
    pub fn odd_picture(&self) -> Parsed<Option<Picture>> {
        let ([width, height], is_rows) = (self.size, matches!(self.data_format, ROWS | STRIDE));
        let is_twiddled = matches!(self.data_format, TWIDDLED | OBLONG) && (width * height).is_power_of_two();
        let Some(format) = PIXEL_FORMATS[..3].get(usize::from(self.pixel_format)) else { return Ok(None) };
        if self.layout().is_ok() || !(is_rows || is_twiddled) {
            return Ok(None);
        }
        let texels = Reader(self.data).take((width * height) as usize * 2)?.as_chunks::<2>().0;
        Ok(Some(Picture::from_fn(width, height, |x, y| {
            let index = if is_rows { (y * width + x) as usize } else { twiddled_index(x, y, width, height) };
            format.unpack(u16::from_le_bytes(texels[index]))
        })))
    }

    fn layout(&self) -> Parsed<Layout> {
        let [width, height] = self.size;
        let (base, has_mipmaps) = match self.data_format {
            2 | 4 | 6 | 8 | 17 => (self.data_format - 1, true),
            PADDED_MIPMAPS => (TWIDDLED, true),
            other => (other, false),
        };
        let format = match base {
            PALETTE4 => PixelFormat::Palette4,
            PALETTE8 => PixelFormat::Palette8,
            _ => *PIXEL_FORMATS.get(usize::from(self.pixel_format)).ok_or_else(|| self.unknown())?,
        };
        let layout = match base {
            ROWS | STRIDE => Layout::rows(format, width, height),
            _ if has_mipmaps && width == height => Layout::mipmapped(format, width),
            TWIDDLED | VQ | PALETTE4 | PALETTE8 | OBLONG | SMALL_VQ if !has_mipmaps => {
                Layout::twiddled(format, width, height)
            }
            _ => return Err(self.unknown()),
        };
        let codes = match (base, width, has_mipmaps) {
            (SMALL_VQ, ..=16, _) => 16,
            (SMALL_VQ, 32, false) => 32,
            (SMALL_VQ, 32, true) => 64,
            (SMALL_VQ, 64, false) => 128,
            (SMALL_VQ | VQ, ..) => MAX_CODES,
            _ => return layout.map_err(|_| self.unknown()),
        };
        layout.and_then(|layout| layout.compressed(codes)).map_err(|_| self.unknown())
    }

    pub fn texture(&self, mut palette: Vec<Rgba>) -> Parsed<Texture> {
        let layout = self.layout()?;
        let omitted = if self.data_format == TWIDDLED + 1 { OMITTED_PADDING } else { 0 };
        let mut data = vec![0; omitted];
        data.extend(Reader(self.data).take(unpadded_len(layout) - omitted)?);
        if layout.codes() > 0 {
            // A short codebook is numbered from 0 in the file, and up to 255 in video memory.
            let first = (MAX_CODES - layout.codes()) as u8;
            data[layout.codes() * CODE_BYTES..].iter_mut().for_each(|code| *code = code.wrapping_add(first));
        }
        palette.truncate(layout.format().palette_len());
        Texture::new(layout, data, palette)
    }
}

fn unpadded_len(layout: Layout) -> usize {
    match layout.codes() {
        0 if layout.levels() == 1 => (layout.width() * layout.height()) as usize * layout.format().bits() / 8,
        0 => (3 + (4 * layout.width().pow(2) as usize) / 3) * layout.format().bits() / 8,
        codes => codes * CODE_BYTES + layout.blocks(),
    }
}

pub(super) fn read_palette(file: &[u8]) -> Parsed<Vec<Rgba>> {
    let mut reader = Reader(file.strip_prefix(b"PVPL").ok_or("not a PVP palette; export it again")?);
    let (_length, format, _place, count) = (reader.u32()?, reader.u16()?, reader.u32()?, reader.u16()?);
    let color = |_| match PIXEL_FORMATS[..3].get(usize::from(format)) {
        Some(format) => reader.u16().map(|texel| format.unpack(texel)),
        None => reader.take(4).map(|bytes| unmask(bytes, [0xFF_0000, 0xFF00, 0xFF, 0xFF00_0000])),
    };
    (0..count).map(color).collect()
}

fn chunk(name: &[u8; 4], header: [u16; 4], mut data: Vec<u8>) -> Vec<u8> {
    data.resize(data.len().next_multiple_of(4), 0);
    [&name[..], &(8 + data.len() as u32).to_le_bytes(), header.map(u16::to_le_bytes).as_flattened(), &data].concat()
}

/// The `.pvr` file, and the `.pvp` file if there is a palette.
pub(super) fn write(image: &Image) -> Parsed<(Vec<u8>, Option<Vec<u8>>)> {
    let (layout, format) = (image.layout(), image.format());
    let (has_mipmaps, is_compressed) = (layout.levels() > 1, layout.codes() > 0);
    let base = match format {
        _ if is_compressed && format.bits() < 16 => {
            return Err("a .pvr file cannot be both paletted and compressed; drop one of the settings".into());
        }
        PixelFormat::Palette4 => PALETTE4,
        PixelFormat::Palette8 => PALETTE8,
        _ if is_compressed => VQ,
        _ if layout.arrangement() != Arrangement::Rows => {
            if layout.width() == layout.height() {
                TWIDDLED
            } else {
                OBLONG
            }
        }
        _ if layout.width().is_power_of_two() => ROWS,
        _ => STRIDE,
    };
    // Unused entries at the front make the codebook whole, and leave the numbers of the others as they are.
    let mut data = vec![0; if is_compressed { (MAX_CODES - layout.codes()) * CODE_BYTES } else { 0 }];
    data.extend(&image.data()[if base == TWIDDLED && has_mipmaps { OMITTED_PADDING } else { 0 }..unpadded_len(layout)]);
    let pixel_format = if format.bits() < 16 { ARGB8888 } else { format as u8 };
    let formats = u16::from_le_bytes([pixel_format, base + u8::from(has_mipmaps)]);
    let palette = (format.bits() < 16).then(|| {
        let mut colors: Vec<u8> = image.palette().iter().flat_map(|&[r, g, b, a]| [b, g, r, a]).collect();
        colors.resize(4 * format.palette_len(), 0);
        chunk(b"PVPL", [ARGB8888.into(), 0, 0, format.palette_len() as u16], colors)
    });
    Ok((chunk(b"PVRT", [formats, 0, layout.width() as u16, layout.height() as u16], data), palette))
}
