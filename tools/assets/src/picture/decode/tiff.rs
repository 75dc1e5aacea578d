//! The first picture of a TIFF or BigTIFF file, in strips or tiles.

use std::collections::HashMap;

use weezl::{BitOrder, LzwStatus};

use super::{MAX_PIXELS, Model, Parsed, Picture, Rgba, Storage, check_size, common, look_up};
use crate::picture::reader::{CUT_SHORT, Packet, Reader, expand_runs, inflate, packed_sample};

const WIDTH: u64 = 256;
const HEIGHT: u64 = 257;
const BITS: u64 = 258;
const COMPRESSION: u64 = 259;
const PHOTOMETRIC: u64 = 262;
const FILL_ORDER: u64 = 266;
const STRIP_OFFSETS: u64 = 273;
const ORIENTATION: u64 = 274;
const SAMPLES: u64 = 277;
const STRIP_HEIGHT: u64 = 278;
const STRIP_LENGTHS: u64 = 279;
const PLANAR: u64 = 284;
const PREDICTOR: u64 = 317;
const COLOR_MAP: u64 = 320;
const TILE_WIDTH: u64 = 322;
const TILE_HEIGHT: u64 = 323;
const TILE_OFFSETS: u64 = 324;
const TILE_LENGTHS: u64 = 325;
const EXTRA_SAMPLES: u64 = 338;
const SAMPLE_FORMAT: u64 = 339;
const JPEG_TABLES: u64 = 347;

const JPEG: u32 = 7;
const MAX_SAMPLES: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum Colors {
    WhiteIsZero,
    Grey,
    Rgb,
    Palette,
    Cmyk,
}

/// The tags of the first directory, each with the size of its values and their bytes.
struct Directory<'a> {
    is_big_endian: bool,
    tags: HashMap<u64, (usize, &'a [u8])>,
}

impl<'a> Directory<'a> {
    fn read(file: &'a [u8]) -> Parsed<Self> {
        let mut directory = Self { is_big_endian: file[0] == b'M', tags: HashMap::new() };
        let (word, count_len) = if file[2..4].contains(&43) { (8, 8) } else { (4, 2) };
        let mut entries = Reader::at(file, directory.number(Reader::at(file, word)?.take(word)?) as usize)?;
        for _ in 0..directory.number(entries.take(count_len)?) {
            let [tag, kind, count] =
                [entries.take(2)?, entries.take(2)?, entries.take(word)?].map(|bytes| directory.number(bytes));
            let inline = entries.take(word)?;
            let size = match kind {
                1 | 7 => 1,
                3 => 2,
                4 => 4,
                16 => 8,
                _ => continue,
            };
            let len = (count as usize).saturating_mul(size);
            let mut values =
                if len <= word { Reader(inline) } else { Reader::at(file, directory.number(inline) as usize)? };
            directory.tags.insert(tag, (size, values.take(len)?));
        }
        Ok(directory)
    }

    fn number(&self, bytes: &[u8]) -> u64 {
        let add = |number: u64, &byte: &u8| number << 8 | u64::from(byte);
        if self.is_big_endian { bytes.iter().fold(0, add) } else { bytes.iter().rev().fold(0, add) }
    }

    fn list(&self, tag: u64) -> impl Iterator<Item = u64> {
        let (size, bytes) = self.tags.get(&tag).copied().unwrap_or((1, &[]));
        bytes.chunks_exact(size).map(|value| self.number(value))
    }

    fn get(&self, tag: u64, default: u32) -> u32 {
        self.list(tag).next().map_or(default, |value| value.try_into().unwrap_or(u32::MAX))
    }
}

fn unsupported(what: impl std::fmt::Display) -> String {
    format!("a TIFF with {what} is not read; save it as PNG")
}

pub(super) fn decode(file: &[u8]) -> Parsed<(Picture, Storage)> {
    let tags = Directory::read(file)?;
    let (width, height) = (tags.get(WIDTH, 0), tags.get(HEIGHT, 0));
    check_size(width, height)?;
    let (bits, samples) = (tags.get(BITS, 1), tags.get(SAMPLES, 1) as usize);
    let (colors, color_samples) = match tags.get(PHOTOMETRIC, 1) {
        0 => (Colors::WhiteIsZero, 1),
        1 => (Colors::Grey, 1),
        2 => (Colors::Rgb, 3),
        3 if bits <= 8 => (Colors::Palette, 1),
        5 => (Colors::Cmyk, 4),
        6 if tags.get(COMPRESSION, 1) == JPEG => (Colors::Rgb, 3),
        other => return Err(unsupported(format!("colour space {other}"))),
    };
    let is_uniform = tags.list(BITS).all(|each| each == u64::from(bits));
    if !matches!(bits, 1 | 2 | 4 | 8 | 16) || !is_uniform || tags.get(SAMPLE_FORMAT, 1) == 3 {
        return Err(unsupported(format!("these {bits}-bit samples")));
    }
    if !(color_samples..=MAX_SAMPLES).contains(&samples) {
        return Err(unsupported(format!("{samples} samples in a pixel")));
    }
    let map: Vec<u8> = tags.list(COLOR_MAP).take(3 << 8).map(|value| (value >> 8) as u8).collect();
    let entries = map.len() / 3;
    let palette: Vec<Rgba> = (0..entries).map(|n| [map[n], map[entries + n], map[2 * entries + n], 255]).collect();
    // The first extra sample is alpha unless it is marked as something else. 1 means that it multiplied the colours.
    let alpha_kind = if samples > color_samples { tags.get(EXTRA_SAMPLES, 2) } else { 0 };
    let gain = 255 / (0xFFu8 >> (8 - bits.min(8)));
    let color = |pixel: &[u8]| {
        let level = |sample: usize| pixel[sample] * gain;
        let ink = |sample| (u32::from(!level(sample)) * u32::from(!level(3)) / 255) as u8;
        let alpha = if alpha_kind == 0 { 255 } else { level(color_samples) };
        let [r, g, b] = [0, 1, 2].map(|channel| {
            let value = match colors {
                Colors::WhiteIsZero => !level(0),
                Colors::Grey => level(0),
                Colors::Rgb => level(channel),
                Colors::Palette => look_up(&palette, pixel[0].into())[channel],
                Colors::Cmyk => ink(channel),
            };
            if alpha_kind == 1 { (u32::from(value) * 255 / u32::from(alpha.max(1))).min(255) as u8 } else { value }
        });
        [r, g, b, alpha]
    };
    let pixels = read_samples(file, &tags, [width, height], samples)?.chunks_exact(samples).map(color).collect();
    let mut picture = Picture::new(width, height, pixels);
    let orientation = tags.get(ORIENTATION, 1);
    if matches!(orientation, 5..=8) {
        picture = Picture::from_fn(height, width, |x, y| picture.at(y, x));
    }
    picture = picture.flipped(matches!(orientation, 2 | 3 | 6 | 7), matches!(orientation, 3 | 4 | 7 | 8));
    let model = match colors {
        Colors::WhiteIsZero | Colors::Grey => Model::Grey,
        Colors::Rgb => Model::Rgb,
        Colors::Palette => Model::Palette,
        Colors::Cmyk => Model::Cmyk,
    };
    Ok((Picture { palette, ..picture }, Storage { model, has_alpha: alpha_kind != 0, bits: bits as usize * samples }))
}

/// Every sample of every pixel, each in a byte. One of 16 bits loses the lower eight.
fn read_samples(file: &[u8], tags: &Directory, [width, height]: [u32; 2], samples: usize) -> Parsed<Vec<u8>> {
    let is_tiled = tags.tags.contains_key(&TILE_OFFSETS);
    let (offsets, lengths, size) = match is_tiled {
        true => (TILE_OFFSETS, TILE_LENGTHS, [tags.get(TILE_WIDTH, 0), tags.get(TILE_HEIGHT, 0)]),
        false => (STRIP_OFFSETS, STRIP_LENGTHS, [width, tags.get(STRIP_HEIGHT, height).min(height)]),
    };
    check_size(size[0], size[1]).map_err(|_| CUT_SHORT)?;
    if u64::from(width.next_multiple_of(size[0])) * u64::from(height.next_multiple_of(size[1])) > 2 * MAX_PIXELS {
        return Err(CUT_SHORT.into());
    }
    let ([width, height], [tile_width, tile_height]) =
        ([width as usize, height as usize], size.map(|side| side as usize));
    let together = if tags.get(PLANAR, 1) == 2 { 1 } else { samples };
    let (mut offsets, mut lengths) = (tags.list(offsets), tags.list(lengths));
    let mut all = vec![0; width * height * samples];
    for first in (0..samples).step_by(together) {
        for top in (0..height).step_by(tile_height) {
            for left in (0..width).step_by(tile_width) {
                let mut data = Reader::at(file, offsets.next().ok_or(CUT_SHORT)? as usize)?;
                let data = data.take(lengths.next().map_or(data.0.len(), |len| len as usize))?;
                let tile = read_tile(data, tags, [tile_width, tile_height.min(height - top)], together)?;
                for (y, row) in (top..).zip(tile.chunks_exact(tile_width * together)) {
                    for (x, pixel) in (left..width).zip(row.chunks_exact(together)) {
                        all[(y * width + x) * samples + first..][..together].copy_from_slice(pixel);
                    }
                }
            }
        }
    }
    Ok(all)
}

fn read_tile(data: &[u8], tags: &Directory, [width, height]: [usize; 2], samples: usize) -> Parsed<Vec<u8>> {
    let bits = tags.get(BITS, 1) as usize;
    let row_len = (width * samples * bits).div_ceil(8);
    let len = row_len * height;
    let packet = |byte: u8| match byte {
        ..128 => Packet::Literal(usize::from(byte) + 1),
        128 => Packet::Literal(0),
        _ => Packet::Repeat(257 - usize::from(byte)),
    };
    let is_reversed = tags.get(FILL_ORDER, 1) == 2;
    let reversed: Vec<u8> =
        if is_reversed { data.iter().map(|byte| byte.reverse_bits()).collect() } else { Vec::new() };
    let data = if is_reversed { &reversed } else { data };
    let bytes = match tags.get(COMPRESSION, 1) {
        1 => Reader(data).take(len)?.to_vec(),
        5 => lzw(data, len)?,
        8 | 32946 => inflate(data, len)?,
        32773 => expand_runs(data, 1, len, packet)?,
        JPEG if bits == 8 && samples <= 3 => return jpeg(data, tags, [width, height], samples),
        2..=4 => return Err(unsupported("fax compression")),
        other => return Err(unsupported(format!("compression {other}"))),
    };
    let is_predicted = tags.get(PREDICTOR, 1) == 2;
    let sign = if tags.get(SAMPLE_FORMAT, 1) == 2 { 1 << (bits - 1) } else { 0 };
    let (mut tile, mask) = (Vec::new(), u16::MAX >> (16 - bits));
    for row in bytes.chunks_exact(row_len) {
        let mut previous = [0u16; MAX_SAMPLES];
        for index in 0..width * samples {
            let stored = match bits {
                16 => tags.number(&row[2 * index..][..2]) as u16,
                _ => packed_sample(row, index, bits).into(),
            };
            let value = &mut previous[index % samples];
            *value = if is_predicted { value.wrapping_add(stored) & mask } else { stored };
            tile.push(((*value ^ sign) >> bits.saturating_sub(8)) as u8);
        }
    }
    Ok(tile)
}

fn lzw(mut data: &[u8], len: usize) -> Parsed<Vec<u8>> {
    let mut decoder = weezl::decode::Decoder::with_tiff_size_switch(BitOrder::Msb, 8);
    let (mut bytes, mut done) = (vec![0; len], 0);
    while done < len {
        let step = decoder.decode_bytes(data, &mut bytes[done..]);
        (data, done) = (&data[step.consumed_in..], done + step.consumed_out);
        let may_go_on = matches!(step.status, Ok(LzwStatus::Ok)) || step.status.is_ok() && step.consumed_out > 0;
        if done < len && !may_go_on {
            return Err(CUT_SHORT.into());
        }
    }
    Ok(bytes)
}

fn jpeg(data: &[u8], tags: &Directory, [width, height]: [usize; 2], samples: usize) -> Parsed<Vec<u8>> {
    // The shared tables are a JPEG file of their own, whose end gives way to the tile's start.
    let file = match (tags.tags.get(&JPEG_TABLES), data) {
        (Some((_, [tables @ .., 0xFF, 0xD9])), [0xFF, 0xD8, rest @ ..]) => [tables, rest].concat(),
        _ => data.to_vec(),
    };
    let (picture, _) = common::jpeg(&file)?;
    if picture.width as usize != width || !(height..height + 1024).contains(&(picture.height as usize)) {
        return Err(CUT_SHORT.into());
    }
    Ok(picture.pixels[..width * height].iter().flat_map(|pixel| &pixel[..samples]).copied().collect())
}
