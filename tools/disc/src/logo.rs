//! The picture on the licence screen, in the run-length coded MR format.

use std::collections::HashMap;
use std::io::Cursor;
use std::path::Path;

use crate::error::{Error, Result};
use crate::files;

pub(crate) const MAX_BYTES: usize = 8192;
const MAX_WIDTH: u32 = 320;
const MAX_HEIGHT: u32 = 90;
const MAX_COLORS: usize = 128;
/// Palette sizes to try in turn: fewer colours make longer runs.
const PALETTE_SIZES: [usize; 8] = [MAX_COLORS, 64, 32, 16, 12, 8, 6, 4];
/// The licence screen's grey. MR has no transparency.
const BACKGROUND: Rgb = [0xC0; 3];
const HEADER_BYTES: usize = 30;
const LONGEST_RUN: usize = 0x17F;

type Rgb = [u8; 3];

/// A picture for the lower right of the licence screen. The default says that the game is homebrew.
#[derive(Clone, Debug)]
pub struct Logo {
    mr: Vec<u8>,
}

impl Default for Logo {
    fn default() -> Self {
        Self::convert(include_bytes!("../logo.png")).expect("the built-in logo converts")
    }
}

impl Logo {
    /// Converts a PNG of at most 320×90 pixels. Transparency shows the screen's grey.
    ///
    /// Colours are merged only as far as needed to fit 128 of them, and 8,192 bytes.
    pub fn from_png(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::convert(&files::read(path, 16)?).map_err(|cause| Error::at(path, cause))
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.mr
    }

    fn convert(png: &[u8]) -> std::result::Result<Self, String> {
        let (width, pixels) = decode(png)?;
        let mut attempts = PALETTE_SIZES.iter().map(|&colours| encode(width, &reduce(&pixels, colours)));
        attempts.find(|mr| mr.len() <= MAX_BYTES).map(|mr| Self { mr }).ok_or_else(|| {
            format!(
                "is too detailed for a logo's {MAX_BYTES} bytes, even in 4 colours; use flat colours without dithering"
            )
        })
    }
}

/// The limit that the logo in `bytes` is over, if there is one there.
pub(crate) fn excess(bytes: &[u8]) -> Option<String> {
    let fields: &[[u8; 4]; 7] = bytes.strip_prefix(b"MR")?.as_chunks().0.first_chunk()?;
    let [size, _, _, width, height, _, colors] = fields.map(u32::from_le_bytes);
    if width > MAX_WIDTH || height > MAX_HEIGHT {
        Some(format!("is {width}×{height} pixels, and the limit is {MAX_WIDTH}×{MAX_HEIGHT}"))
    } else if colors as usize > MAX_COLORS {
        Some(format!("has {colors} colours, and the limit is {MAX_COLORS}"))
    } else {
        (size as usize > MAX_BYTES).then(|| format!("has {size} bytes, and the limit is {MAX_BYTES}"))
    }
}

/// Gives the width and the pixels, laid over the background.
fn decode(png: &[u8]) -> std::result::Result<(usize, Vec<Rgb>), String> {
    let unreadable = |cause| format!("is not a readable PNG ({cause}); export the logo as PNG");
    let mut decoder = png::Decoder::new(Cursor::new(png));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let (width, height) = decoder.read_header_info().map_err(unreadable)?.size();
    if width > MAX_WIDTH || height > MAX_HEIGHT {
        return Err(format!("is {width}×{height} pixels; scale the logo down to {MAX_WIDTH}×{MAX_HEIGHT} or less"));
    }
    let mut samples = vec![0; (width * height * 4) as usize];
    let frame = decoder.read_info().and_then(|mut reader| reader.next_frame(&mut samples)).map_err(unreadable)?;

    let pixels = samples[..frame.buffer_size()].chunks(frame.color_type.samples()).map(|pixel| {
        let colour = if pixel.len() < 3 { [pixel[0]; 3] } else { [pixel[0], pixel[1], pixel[2]] };
        let alpha = if pixel.len().is_multiple_of(2) { u32::from(pixel[pixel.len() - 1]) } else { 255 };
        std::array::from_fn(|channel| {
            let mixed = u32::from(colour[channel]) * alpha + u32::from(BACKGROUND[channel]) * (255 - alpha);
            ((mixed + 127) / 255) as u8
        })
    });
    Ok((frame.width as usize, pixels.collect()))
}

/// The range of the channel in which a group of colours differs most, that channel, and its middle.
fn widest_channel(group: &[Rgb]) -> (u8, usize, u8) {
    let ranges = (0..3).map(|channel| {
        let (low, high) =
            group.iter().fold((255, 0), |(low, high), colour| (colour[channel].min(low), colour[channel].max(high)));
        (high.saturating_sub(low), channel, low.midpoint(high))
    });
    ranges.max().unwrap_or_default()
}

/// Limits the picture to `colours`, by halving the widest group of colours again and again.
/// The background stays exact, or the logo would show as a box.
fn reduce(pixels: &[Rgb], colours: usize) -> Vec<Rgb> {
    let foreground: Vec<Rgb> = pixels.iter().copied().filter(|&pixel| pixel != BACKGROUND).collect();
    let wanted = colours - usize::from(foreground.len() < pixels.len());
    let mut groups = vec![(widest_channel(&foreground), foreground)];
    while groups.len() < wanted {
        groups.sort_by_key(|(widest, _)| *widest);
        let Some(((_, channel, middle), group)) = groups.pop_if(|((range, ..), _)| *range > 0) else {
            break;
        };
        let (low, high): (Vec<Rgb>, Vec<Rgb>) = group.iter().partition(|colour| colour[channel] <= middle);
        groups.extend([low, high].map(|half| (widest_channel(&half), half)));
    }

    let mut replacements = HashMap::new();
    for (_, group) in groups.iter().filter(|(_, group)| !group.is_empty()) {
        let sum = |channel: usize| group.iter().map(|colour| usize::from(colour[channel])).sum::<usize>();
        let mean: Rgb = std::array::from_fn(|channel| (sum(channel) / group.len()) as u8);
        replacements.extend(group.iter().map(|&colour| (colour, mean)));
    }
    pixels.iter().map(|pixel| *replacements.get(pixel).unwrap_or(pixel)).collect()
}

/// Encodes a picture of at most 128 colours. Runs carry on from one row to the next.
fn encode(width: usize, pixels: &[Rgb]) -> Vec<u8> {
    let mut palette: Vec<Rgb> = Vec::new();
    let mut runs = Vec::new();
    for run in pixels.chunk_by(|a, b| a == b).flat_map(|run| run.chunks(LONGEST_RUN)) {
        match run.len() {
            1 => {}
            length @ ..0x80 => runs.push(0x80 | length as u8),
            length @ ..0x100 => runs.extend([0x81, length as u8]),
            length => runs.extend([0x82, 0x80 | length as u8]),
        }
        let index = palette.iter().position(|&colour| colour == run[0]).unwrap_or_else(|| {
            palette.push(run[0]);
            palette.len() - 1
        });
        runs.push(index as u8);
    }

    let runs_at = HEADER_BYTES + 4 * palette.len();
    let fields = [runs_at + runs.len(), 0, runs_at, width, pixels.len() / width, 0, palette.len()];
    let mut mr = b"MR".to_vec();
    mr.extend(fields.iter().flat_map(|&field| (field as u32).to_le_bytes()));
    mr.extend(palette.iter().flat_map(|&[red, green, blue]| [blue, green, red, 0]));
    mr.extend(runs);
    mr
}

#[cfg(test)]
mod tests {
    use super::*;

    fn png(width: u32, height: u32, colour: png::ColorType, samples: &[u8]) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, width, height);
        encoder.set_color(colour);
        encoder.write_header().unwrap().write_image_data(samples).unwrap();
        bytes
    }

    fn pixels_of(mr: &[u8]) -> Vec<Rgb> {
        let mut rest = &mr[HEADER_BYTES + 4 * usize::from(mr[26])..];
        let mut pixels = Vec::new();
        while !rest.is_empty() {
            let (length, used) = match *rest {
                [0x81, length, ..] => (usize::from(length), 2),
                [0x82, length @ 0x80..=0xFF, ..] => (usize::from(length) + 0x80, 2),
                [length @ 0x80..=0xFF, ..] => (usize::from(length) - 0x80, 1),
                _ => (1, 0),
            };
            let entry = &mr[HEADER_BYTES + 4 * usize::from(rest[used])..];
            pixels.extend(vec![[entry[2], entry[1], entry[0]]; length]);
            rest = &rest[used + 1..];
        }
        pixels
    }

    #[test]
    fn pictures_within_the_limits_are_kept_exactly() {
        for seed in 0..20 {
            let mut random = fastrand::Rng::with_seed(seed);
            let palette: Vec<Rgb> = (0..128).map(|_| [random.u8(..), random.u8(..), random.u8(..)]).collect();
            let mut pixels = palette.clone();
            while pixels.len() < 320 * 90 {
                let length = random.choice([1, 2, 3, 127, 128, 255, 256, 383, 384, 385]).unwrap();
                pixels.extend(vec![palette[random.usize(..128)]; length]);
            }
            pixels.truncate(320 * 90);
            let logo = Logo::convert(&png(320, 90, png::ColorType::Rgb, pixels.as_flattened())).unwrap();
            assert!(pixels_of(logo.bytes()) == pixels, "seed {seed}");
        }
    }

    #[test]
    fn a_gradient_is_reduced_to_fit_and_transparency_stays_the_screens_grey() {
        let pixel = |at: u32| [(at % 320 * 255 / 320) as u8, (at / 320 * 2) as u8, 90, if at < 640 { 0 } else { 255 }];
        let samples: Vec<u8> = (0..320 * 90).flat_map(pixel).collect();
        let shown = pixels_of(Logo::convert(&png(320, 90, png::ColorType::Rgba, &samples)).unwrap().bytes());
        assert_eq!(shown[..640], [BACKGROUND; 640]);
        for (shown, given) in shown.iter().zip(samples.chunks(4)).skip(640) {
            assert!((0..3).all(|channel| shown[channel].abs_diff(given[channel]) <= 16), "{shown:?} for {given:?}");
        }
    }

    #[test]
    fn grey_and_empty_pictures_convert() {
        let grey = Logo::convert(&png(2, 1, png::ColorType::GrayscaleAlpha, &[7, 255, 7, 0])).unwrap();
        assert_eq!(pixels_of(grey.bytes()), [[7; 3], BACKGROUND]);
        let empty = Logo::convert(&png(1, 1, png::ColorType::GrayscaleAlpha, &[0, 0])).unwrap();
        assert_eq!(pixels_of(empty.bytes()), [BACKGROUND]);
    }

    #[test]
    fn what_cannot_be_a_logo_is_refused() {
        let mut noise = vec![0; 320 * 90];
        fastrand::Rng::with_seed(1).fill(&mut noise);
        let noise = png(320, 90, png::ColorType::Grayscale, &noise);
        for (bytes, cause) in [
            (&noise[..], "too detailed"),
            (&noise[..500], "not a readable PNG"),
            (b"GIF89a", "not a readable PNG"),
            (&png(321, 1, png::ColorType::Grayscale, &[0; 321]), "321×1"),
        ] {
            assert!(Logo::convert(bytes).unwrap_err().contains(cause), "{cause}");
        }
    }
}
