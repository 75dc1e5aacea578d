//! Vector quantisation: a codebook of blocks of texels, and a byte to choose one for each block.

use std::collections::HashMap;

use dc_formats::texture::{CODE_BYTES, Layout, MAX_CODES, PixelFormat};

use super::{Coder, cluster::cluster, yuv};
use crate::picture::reader::Parsed;
use crate::picture::{Picture, Rgba};

type Code = [u8; CODE_BYTES];

/// Compresses `arranged`, which was made from `levels`. The layout that comes back counts only the codes in use.
pub(super) fn compress(
    layout: Layout,
    arranged: &[u8],
    levels: &[Picture],
    coder: &Coder,
) -> Parsed<(Layout, Vec<u8>)> {
    let exact = &arranged.as_chunks::<CODE_BYTES>().0[..layout.blocks()];
    let (codebook, numbers) = match list(exact, layout.codes()) {
        Some(lossless) => lossless,
        None => {
            let colors = in_order(layout, levels)?;
            // The first block is the 1x1 mipmap, which in a YUV texture has another format and so needs its own code.
            let kept = usize::from(layout.format() == PixelFormat::Yuv422 && layout.levels() > 1);
            let colors = &colors.as_flattened()[16 * kept..];
            let approximate = match layout.format().bits() {
                4 => approximate::<64>,
                8 => approximate::<32>,
                _ => approximate::<16>,
            };
            let mut blocks = exact[..kept].to_vec();
            blocks.extend(approximate(colors, exact.len() - kept, layout.codes() - kept, coder));
            list(&blocks, layout.codes()).ok_or("the codebook overflowed; please report this with the file")?
        }
    };
    let first = MAX_CODES - codebook.len();
    let mut data = codebook.concat();
    data.extend(numbers.into_iter().map(|number| (first + number) as u8));
    Ok((layout.compressed(codebook.len()).map_err(|cause| cause.to_string())?, data))
}

/// The different blocks, and each block's place among them, unless there are more than `most`.
fn list(blocks: &[Code], most: usize) -> Option<(Vec<Code>, Vec<usize>)> {
    let (mut codebook, mut places) = (Vec::new(), HashMap::new());
    let place = |block: &Code| {
        let place = *places.entry(*block).or_insert_with(|| {
            codebook.push(*block);
            codebook.len() - 1
        });
        (place < most).then_some(place)
    };
    let numbers = blocks.iter().map(place).collect::<Option<_>>()?;
    Some((codebook, numbers))
}

/// The colours in the order of the texels.
fn in_order(layout: Layout, levels: &[Picture]) -> Parsed<Vec<Rgba>> {
    let wide = match layout.levels() {
        1 => Layout::twiddled(PixelFormat::Rgb565, layout.width(), layout.height()),
        _ => Layout::mipmapped(PixelFormat::Rgb565, layout.width()),
    };
    let wide = wide.map_err(|cause| cause.to_string())?;
    // Two channels at a time pass for a texel.
    let [low, high] = [0, 2].map(|first| {
        wide.arrange(|level, x, y| {
            let color = levels[level as usize].at(x, y);
            u16::from_le_bytes([color[first], color[first + 1]])
        })
    });
    Ok(low.as_chunks::<2>().0.iter().zip(high.as_chunks::<2>().0).map(|(&[r, g], &[b, a])| [r, g, b, a]).collect())
}

/// Gives each of so many blocks, which have `N` channels in all, one of `codes` codes.
fn approximate<const N: usize>(colors: &[u8], blocks: usize, codes: usize, coder: &Coder) -> Vec<Code> {
    let shown = |mut block: [u8; N]| {
        block.as_chunks_mut::<4>().0.iter_mut().for_each(|color| *color = coder.nearest(*color, 0).1);
        block
    };
    let (centres, numbers) = cluster(&colors.as_chunks::<N>().0[..blocks], codes, shown);
    let codebook: Vec<Code> = centres.iter().map(|centre| pack(centre.as_chunks().0, coder)).collect();
    numbers.into_iter().map(|number| codebook[number]).collect()
}

fn pack(block: &[Rgba], coder: &Coder) -> Code {
    let texels: Vec<u16> = if coder.format == PixelFormat::Yuv422 {
        // A block runs down its left column and then its right one.
        let [top, bottom] = [0, 1].map(|row| yuv([block[row], block[row + 2]]));
        vec![top[0], bottom[0], top[1], bottom[1]]
    } else {
        block.iter().map(|&color| coder.nearest(color, 0).0).collect()
    };
    texels.iter().rev().fold(0u64, |code, &texel| code << coder.format.bits() | u64::from(texel)).to_le_bytes()
}
