//! Windows and OS/2 bitmaps.

use super::{Model, Parsed, Picture, Rgba, Storage, check_size, ignore_blank_alpha, look_up, unmask};
use crate::picture::reader::{CUT_SHORT, Reader, packed_sample};

const FILE_HEADER: usize = 14;
const OS2_HEADER: usize = 12;
const WINDOWS_HEADER: usize = 40;

const PLAIN: u32 = 0;
const RLE8: u32 = 1;
const RLE4: u32 = 2;
const MASKS: u32 = 3;
const MASKS_WITH_ALPHA: u32 = 6;

pub(super) fn decode(file: &[u8]) -> Parsed<(Picture, Storage)> {
    let mut header = Reader::at(file, 10)?;
    let (data_offset, header_len) = (header.u32()? as usize, header.u32()? as usize);
    let (width, height) = match header_len {
        OS2_HEADER => (header.u16()?.into(), header.u16()?.into()),
        _ => (header.u32()?, header.u32()? as i32),
    };
    let (is_bottom_up, height) = (height > 0, height.unsigned_abs());
    check_size(width, height)?;
    let (_planes, bits) = (header.u16()?, usize::from(header.u16()?));
    let [mut compression, mut colors] = [0; 2];
    if header_len >= WINDOWS_HEADER {
        (compression, _, colors, _) = (header.u32()?, header.take(12)?, header.u32()?, header.u32()?);
    }
    let mut palette = Vec::new();
    if bits <= 8 {
        let entry = if header_len == OS2_HEADER { 3 } else { 4 };
        let entries = file.get(FILE_HEADER + header_len..data_offset).ok_or(CUT_SHORT)?.chunks_exact(entry);
        let count = if colors == 0 { 1 << bits } else { (colors as usize).min(1 << bits) };
        palette.extend(entries.take(count).map(|bgr| [bgr[2], bgr[1], bgr[0], 255]));
    }
    let masks = match (compression, bits) {
        (PLAIN, 16) => [0x7C00, 0x3E0, 0x1F, 0],
        (PLAIN, 1 | 2 | 4 | 8 | 24 | 32) | (RLE8, 8) | (RLE4, 4) => [0xFF_0000, 0xFF00, 0xFF, 0],
        (MASKS | MASKS_WITH_ALPHA, 16 | 32) => {
            let has_alpha = compression == MASKS_WITH_ALPHA || header_len >= WINDOWS_HEADER + 16;
            [header.u32()?, header.u32()?, header.u32()?, if has_alpha { header.u32()? } else { 0 }]
        }
        _ => return Err(format!("a BMP with {bits} bits and compression {compression} is not read; save it as PNG")),
    };
    let mut data = Reader::at(file, data_offset)?;
    let [columns, rows] = [width as usize, height as usize];
    let mut pixels: Vec<Rgba> = Vec::new();
    if matches!(compression, RLE8 | RLE4) {
        pixels.extend(expand(data, columns, rows, bits)?.into_iter().map(|index| look_up(&palette, index.into())));
    } else {
        for _ in 0..rows {
            let row = data.take((columns * bits).div_ceil(8))?;
            data.0 = data.0.get(row.len().next_multiple_of(4) - row.len()..).unwrap_or_default();
            match bits {
                ..=8 => pixels.extend((0..columns).map(|x| look_up(&palette, packed_sample(row, x, bits).into()))),
                _ => pixels.extend(row.chunks_exact(bits / 8).map(|pixel| unmask(pixel, masks))),
            }
        }
    }
    ignore_blank_alpha(&mut pixels);
    let storage = Storage { model: Model::of_palette(&palette), has_alpha: masks[3] != 0, bits };
    Ok((Picture { width, height, pixels, palette }.flipped(false, is_bottom_up), storage))
}

/// Run-length coding, in which pixels that are skipped have colour 0.
fn expand(mut data: Reader, width: usize, height: usize, bits: usize) -> Parsed<Vec<u8>> {
    // A row needs at least its two-byte ending, unless the picture is mostly skipped.
    if height > data.0.len() * 4 {
        return Err(CUT_SHORT.into());
    }
    let (mut indices, mut x, mut y) = (vec![0; width * height], 0, 0);
    while y < height {
        let [count, value] = data.array()?;
        let repeated = [value];
        let (count, samples) = match (count, value) {
            (0, 0) => {
                (x, y) = (0, y + 1);
                continue;
            }
            (0, 1) => break,
            (0, 2) => {
                (x, y) = (x + usize::from(data.u8()?), y + usize::from(data.u8()?));
                continue;
            }
            (0, count) => (count, data.take((usize::from(count) * bits).div_ceil(16) * 2)?),
            _ => (count, &repeated[..]),
        };
        for step in 0..usize::from(count).min(width.saturating_sub(x)) {
            indices[y * width + x + step] = packed_sample(samples, step % (samples.len() * 8 / bits), bits);
        }
        x += usize::from(count);
    }
    Ok(indices)
}
