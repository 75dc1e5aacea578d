//! Reads the files that painting programs save.

mod bmp;
mod common;
mod pcx;
mod storage;
mod tga;
mod tiff;

use super::reader::Parsed;
use super::{Picture, Rgba};
use crate::Facts;
use storage::{Model, Storage};

pub(crate) const MAX_PIXELS: u64 = 8192 * 8192;
/// Offsets within a sprite have 16 bits and a sign.
const MAX_SIDE: u32 = i16::MAX as u32;

/// Gives the picture and the facts of its format. It goes by the contents, since the extension is often wrong.
pub(super) fn decode(file: &[u8]) -> Parsed<(Picture, Facts)> {
    let ((picture, storage), format) = match file {
        [0x89, b'P', b'N', b'G', ..] => (common::png(file)?, "png"),
        [0xFF, 0xD8, ..] => (common::jpeg(file)?, "jpeg"),
        [b'B', b'M', ..] => (bmp::decode(file)?, "bmp"),
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => (tiff::decode(file)?, "tiff"),
        // TGA has no signature, and may start like PCX, whose fourth byte is a number of bits.
        [10, 0 | 2..=5, 0 | 1, 1 | 2 | 4 | 8, ..] => (pcx::decode(file)?, "pcx"),
        [_, 0 | 1, 1..=3 | 9..=11, ..] => (tga::decode(file)?, "tga"),
        _ => return Err("not a PNG, JPEG, BMP, TIFF, TGA, PCX or PVR picture; export it again as one".into()),
    };
    Ok((picture, storage.describe(Facts::new("image", format))))
}

pub(crate) fn check_size(width: u32, height: u32) -> Parsed<()> {
    match u64::from(width) * u64::from(height) {
        0 => Err(format!("it is {width}x{height}, which is no picture; export it again")),
        ..=MAX_PIXELS if width.max(height) <= MAX_SIDE => Ok(()),
        _ => Err(format!(
            "it is {width}x{height}, and the limit is as many pixels as 8192x8192, and {MAX_SIDE} along a side; scale it to 1024x1024 or less"
        )),
    }
}

/// Looks up a colour. Programs show an index beyond the palette as black.
fn look_up(palette: &[Rgba], index: usize) -> Rgba {
    palette.get(index).copied().unwrap_or([0, 0, 0, 255])
}

/// Scales the bits under `mask` to a byte.
fn field(pixel: u32, mask: u32) -> Option<u8> {
    let shift = (mask != 0).then(|| mask.trailing_zeros())?;
    let (value, max) = (u64::from((pixel & mask) >> shift), u64::from(mask >> shift));
    Some(((value * 255 + max / 2) / max) as u8)
}

/// Unpacks a little-endian pixel by its red, green, blue and alpha masks. Without the last it is opaque.
pub(crate) fn unmask(bytes: &[u8], masks: [u32; 4]) -> Rgba {
    let pixel = bytes.iter().rev().fold(0, |pixel, &byte| pixel << 8 | u32::from(byte));
    [0, 1, 2, 3].map(|channel| field(pixel, masks[channel]).unwrap_or(if channel == 3 { 255 } else { 0 }))
}

/// Many programs write an alpha channel of zeros when they mean to write none.
pub(crate) fn ignore_blank_alpha(pixels: &mut [Rgba]) {
    if pixels.iter().all(|pixel| pixel[3] == 0) {
        pixels.iter_mut().for_each(|pixel| pixel[3] = 255);
    }
}
