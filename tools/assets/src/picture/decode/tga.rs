//! Truevision TGA.

use super::{Model, Parsed, Picture, Rgba, Storage, check_size, ignore_blank_alpha, look_up, unmask};
use crate::picture::reader::{Packet, Reader, expand_runs};

const PALETTED: u8 = 1;
const GREY: u8 = 3;
const RUN_LENGTH: u8 = 8;
const ALPHA_BITS: u8 = 0x0F;
const FROM_RIGHT: u8 = 0x10;
const FROM_TOP: u8 = 0x20;

pub(super) fn decode(file: &[u8]) -> Parsed<(Picture, Storage)> {
    let mut reader = Reader(file);
    let [id_len, has_palette, kind] = reader.array()?;
    let (first_color, colors, color_bits) = (reader.u16()?, reader.u16()?, reader.u8()?);
    let (_origin, width, height) = (reader.u32()?, u32::from(reader.u16()?), u32::from(reader.u16()?));
    let [bits, descriptor] = reader.array()?;
    check_size(width, height)?;
    reader.take(id_len.into())?;

    let unknown = |bits: u8| format!("a TGA of type {kind} with {bits} bits is not read; save it as PNG");
    let color_masks = |bits: u8| match bits {
        15 | 16 => Ok([0x7C00, 0x3E0, 0x1F, if bits == 16 && descriptor & ALPHA_BITS == 1 { 0x8000 } else { 0 }]),
        24 => Ok([0xFF_0000, 0xFF00, 0xFF, 0]),
        32 => Ok([0xFF_0000, 0xFF00, 0xFF, 0xFF00_0000]),
        _ => Err(unknown(bits)),
    };
    let mut palette: Vec<Rgba> = Vec::new();
    if has_palette == 1 && colors > 0 {
        let (masks, entry) = (color_masks(color_bits)?, usize::from(color_bits.div_ceil(8)));
        palette.resize(first_color.into(), [0, 0, 0, 255]);
        palette.extend(reader.take(usize::from(colors) * entry)?.chunks_exact(entry).map(|color| unmask(color, masks)));
    }
    let masks = match (kind & !RUN_LENGTH, bits) {
        (PALETTED, 8 | 16) => None,
        (GREY, 8) => Some([0xFF, 0xFF, 0xFF, 0]),
        (GREY, 16) => Some([0xFF, 0xFF, 0xFF, 0xFF00]),
        (PALETTED | GREY, _) => return Err(unknown(bits)),
        _ => Some(color_masks(bits)?),
    };
    let unit = usize::from(bits.div_ceil(8));
    let len = (width * height) as usize * unit;
    let packet = |byte: u8| match usize::from(byte & 0x7F) + 1 {
        count if byte < 0x80 => Packet::Literal(count),
        count => Packet::Repeat(count),
    };
    let bytes =
        if kind & RUN_LENGTH == 0 { reader.take(len)?.to_vec() } else { expand_runs(reader.0, unit, len, packet)? };
    let color = |pixel: &[u8]| match masks {
        Some(masks) => unmask(pixel, masks),
        None => look_up(&palette, pixel.iter().rev().fold(0, |index, &byte| index << 8 | usize::from(byte))),
    };
    let mut pixels: Vec<Rgba> = bytes.chunks_exact(unit).map(color).collect();
    ignore_blank_alpha(&mut pixels);
    let model = match kind & !RUN_LENGTH {
        PALETTED => Model::Palette,
        GREY => Model::Grey,
        _ => Model::Rgb,
    };
    let storage = Storage { model, has_alpha: masks.is_some_and(|masks| masks[3] != 0), bits: bits.into() };
    let picture = Picture { width, height, pixels, palette };
    Ok((picture.flipped(descriptor & FROM_RIGHT != 0, descriptor & FROM_TOP == 0), storage))
}
