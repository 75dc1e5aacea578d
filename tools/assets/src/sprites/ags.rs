//! Adventure Game Studio's `acsprset.spr` and `sprindex.dat`.

use crate::picture::decode::{MAX_PIXELS, check_size, ignore_blank_alpha, unmask};
use crate::picture::reader::{CUT_SHORT, Packet, Parsed, Reader, expand_runs, inflate};
use crate::picture::{Picture, Rgba};

const SIGNATURE: &[u8] = b" Sprite File ";
const INDEX_SIGNATURE: &[u8] = b"SPRINDEX";
const MAGENTA: [u8; 3] = [255, 0, 255];

pub(super) struct SpriteFile<'a> {
    pub version: u16,
    pub compression: u8,
    pub topmost: u32,
    /// Only version 4 has the game's palette.
    pub palette: Option<&'a [u8]>,
    pub sprites: Vec<Sprite>,
    id: Option<u32>,
}

pub(super) struct Sprite {
    pub number: u32,
    /// Bytes in a pixel.
    pub depth: usize,
    size: [u16; 2],
    offset: usize,
    /// Decompressed, and with the sprite's own palette applied.
    pub data: Vec<u8>,
}

impl<'a> SpriteFile<'a> {
    pub fn parse(file: &'a [u8]) -> Parsed<Self> {
        let mut reader = Reader(file);
        let version = reader.u16()?;
        if reader.take(SIGNATURE.len())? != SIGNATURE {
            return Err("not a sprite file of Adventure Game Studio; if it is data, give it `kind = \"copy\"`".into());
        }
        let (palette, compression, id) = match version {
            4 => (Some(reader.take(768)?), 0, None),
            5 => (None, 1, None),
            6..=12 => (None, reader.u8()?, Some(reader.u32()?)),
            _ => {
                return Err(format!(
                    "sprite files of version {version} are not read, only 4 to 12; save it with AGS 3"
                ));
            }
        };
        let topmost = if version >= 11 { reader.u32()? } else { reader.u16()?.into() };
        reader.take(if version >= 12 { 4 } else { 0 })?;
        let mut set = Self { version, compression, topmost, palette, sprites: Vec::new(), id };
        let mut pixels_left = MAX_PIXELS;
        // A file with no sprites has a last slot of -1.
        for number in 0..topmost.wrapping_add(1) {
            let offset = file.len() - reader.0.len();
            let sprite =
                set.read_slot(&mut reader, &mut pixels_left).map_err(|cause| format!("sprite {number}: {cause}"))?;
            set.sprites.extend(sprite.map(|sprite| Sprite { number, offset, ..sprite }));
        }
        Ok(set)
    }

    fn read_slot(&self, reader: &mut Reader, pixels_left: &mut u64) -> Parsed<Option<Sprite>> {
        let [depth, format] = reader.array()?;
        let depth = match depth {
            0 => return Ok(None),
            1..=4 => usize::from(depth),
            _ => return Err(CUT_SHORT.into()),
        };
        let [last_color, compression] = if self.version >= 12 { reader.array()? } else { [0, self.compression] };
        let size = [reader.u16()?, reader.u16()?];
        check_size(size[0].into(), size[1].into())?;
        let pixels = usize::from(size[0]) * usize::from(size[1]);
        *pixels_left = pixels_left.checked_sub(pixels as u64).ok_or(super::TOO_LARGE)?;
        let entry = match format {
            0 => 0,
            32 => 3,
            33 => 4,
            34 => 2,
            _ => return Err(format!("its format {format} is unknown")),
        };
        let palette = reader.take((usize::from(last_color) + 1) * entry)?;
        let unit = if entry == 0 { depth } else { 1 };
        let len = pixels * unit;
        let stored_len = if self.version >= 12 || compression != 0 { reader.u32()? as usize } else { len };
        let stored = reader.take(stored_len)?;
        let packet = |byte: u8| match byte {
            ..=128 => Packet::Literal(usize::from(byte % 128) + 1),
            _ => Packet::Repeat(257 - usize::from(byte)),
        };
        let mut data = match compression {
            1 => expand_runs(stored, unit, len, packet)?,
            2 if len >= 16 => lzss(Reader(stored), len)?,
            0 | 2 => Reader(stored).take(len)?.to_vec(),
            3 => inflate(stored, len)?,
            _ => return Err(format!("its compression {compression} is unknown")),
        };
        if entry != 0 {
            let color = |&index: &u8| palette.chunks_exact(entry).nth(index.into());
            data = data.iter().map(color).collect::<Option<Vec<_>>>().ok_or(CUT_SHORT)?.concat();
        }
        Ok(Some(Sprite { number: 0, depth: data.len() / pixels, size, offset: 0, data }))
    }
}

/// What AGS calls LZW.
fn lzss(mut reader: Reader, len: usize) -> Parsed<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut flags = 1u16;
    while bytes.len() < len {
        if flags == 1 {
            flags = 0x100 | u16::from(reader.u8()?);
        }
        if flags & 1 == 0 {
            bytes.push(reader.u8()?);
        } else {
            let code = usize::from(reader.u16()?);
            let from = bytes.len().checked_sub((code & 0xFFF) + 1).ok_or(CUT_SHORT)?;
            (from..from + (code >> 12) + 3).for_each(|at| bytes.push(bytes[at]));
        }
        flags >>= 1;
    }
    bytes.truncate(len);
    Ok(bytes)
}

impl Sprite {
    pub fn picture(&self, game_palette: &[Rgba]) -> Picture {
        let color = |pixel: &[u8]| match *pixel {
            [0] => [0; 4],
            [index] => game_palette.get(usize::from(index)).copied().unwrap_or([0, 0, 0, 255]),
            [_, _] => unmask(pixel, [0xF800, 0x7E0, 0x1F, 0]),
            _ => [pixel[2], pixel[1], pixel[0], pixel.get(3).copied().unwrap_or(255)],
        };
        let pixels = self.data.chunks_exact(self.depth).map(color).collect();
        let mut picture = Picture::new(self.size[0].into(), self.size[1].into(), pixels);
        // Whether a sprite uses its alpha channel is recorded in the game, and not here.
        if self.depth == 4 && picture.pixels.iter().any(|pixel| pixel[..3] != [0; 3]) {
            ignore_blank_alpha(&mut picture.pixels);
        }
        if self.depth > 1 {
            picture.remove_color(MAGENTA);
        }
        picture
    }
}

pub(super) fn is_index(file: &[u8]) -> bool {
    file.starts_with(INDEX_SIGNATURE)
}

pub(super) struct Index<'a> {
    pub version: u32,
    pub slots: usize,
    id: Option<u32>,
    /// The widths, the heights and the offsets.
    columns: [&'a [u8]; 3],
}

impl<'a> Index<'a> {
    pub fn parse(file: &'a [u8]) -> Parsed<Self> {
        let mut reader = Reader(file.strip_prefix(INDEX_SIGNATURE).ok_or(CUT_SHORT)?);
        let version = reader.u32()?;
        if !matches!(version, 1 | 2 | 10 | 11) {
            return Err(format!("sprite indexes of version {version} are not read; save it with AGS 3"));
        }
        let id = if version >= 2 { Some(reader.u32()?) } else { None };
        let (_topmost, slots) = (reader.u32()?, reader.u32()? as usize);
        let mut column = |bytes: usize| reader.take(slots.saturating_mul(bytes));
        Ok(Self { version, slots, id, columns: [column(2)?, column(2)?, column(if version >= 10 { 8 } else { 4 })?] })
    }

    pub fn describes(&self, set: &SpriteFile) -> bool {
        let agrees = |sprite: &Sprite| {
            let listed = self.columns.map(|column| {
                let cell = column.chunks_exact(column.len() / self.slots).nth(sprite.number as usize);
                cell.map(|bytes| bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte)))
            });
            listed == [sprite.size[0].into(), sprite.size[1].into(), sprite.offset as u64].map(Some)
        };
        let has_same_id = self.id.zip(set.id).is_none_or(|(ours, theirs)| ours == theirs);
        has_same_id && self.slots as u64 == u64::from(set.topmost.wrapping_add(1)) && set.sprites.iter().all(agrees)
    }
}
