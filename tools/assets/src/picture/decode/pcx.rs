//! ZSoft PCX.

use super::{Model, Parsed, Picture, Rgba, Storage, check_size, look_up};
use crate::picture::reader::{CUT_SHORT, Reader, packed_sample};

const HEADER_BYTES: usize = 128;
const PALETTE_MARK: u8 = 12;
const RUN: u8 = 0xC0;

pub(super) fn decode(file: &[u8]) -> Parsed<(Picture, Storage)> {
    let mut header = Reader::at(file, 2)?;
    let (is_compressed, bits) = (header.u8()? == 1, usize::from(header.u8()?));
    let [left, top, right, bottom] = [header.u16()?, header.u16()?, header.u16()?, header.u16()?].map(u32::from);
    let (width, height) = ((right + 1).saturating_sub(left), (bottom + 1).saturating_sub(top));
    check_size(width, height)?;
    let (_resolution, small_palette, _reserved) = (header.u32()?, header.take(48)?, header.u8()?);
    let (planes, plane_len) = (usize::from(header.u8()?), usize::from(header.u16()?));
    if !matches!((bits, planes), (1, 1..=4) | (2 | 4, 1) | (8, 1 | 3 | 4)) {
        return Err(format!("a PCX with {planes} planes of {bits} bits is not read; save it as PNG"));
    }
    if plane_len * 8 < width as usize * bits {
        return Err(CUT_SHORT.into());
    }

    let (mut data, mut bytes) = (Reader::at(file, HEADER_BYTES)?, Vec::new());
    while bytes.len() < plane_len * planes * height as usize {
        match data.u8()? {
            count @ RUN.. if is_compressed => bytes.extend(std::iter::repeat_n(data.u8()?, (count - RUN).into())),
            byte => bytes.push(byte),
        }
    }
    let colors = |rgb: &[u8]| rgb.as_chunks::<3>().0.iter().map(|&[r, g, b]| [r, g, b, 255]).collect::<Vec<Rgba>>();
    let palette = match (bits, planes, data.0.last_chunk::<769>()) {
        (8, 1, Some([PALETTE_MARK, rgb @ ..])) => colors(rgb),
        (8, 1, _) if data.0.is_empty() => (0..=255).map(|grey| [grey, grey, grey, 255]).collect(),
        (8, 1, _) => return Err(CUT_SHORT.into()),
        (8, ..) => Vec::new(),
        (1, 1, _) if small_palette[..3] == small_palette[3..6] => vec![[0, 0, 0, 255], [255; 4]],
        _ => colors(small_palette),
    };
    let picture = Picture::from_fn(width, height, |x, y| {
        let sample =
            |plane: usize| packed_sample(&bytes[(y as usize * planes + plane) * plane_len..], x as usize, bits);
        match palette.is_empty() {
            true => [sample(0), sample(1), sample(2), if planes == 4 { sample(3) } else { 255 }],
            false => look_up(&palette, (0..planes).map(|plane| usize::from(sample(plane)) << plane).sum()),
        }
    });
    let storage =
        Storage { model: Model::of_palette(&palette), has_alpha: (bits, planes) == (8, 4), bits: bits * planes };
    Ok((Picture { palette, ..picture }, storage))
}
