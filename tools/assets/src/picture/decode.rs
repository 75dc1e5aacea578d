//! Reads PNG and JPEG files.

use std::io::Cursor;

use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::{colorspace::ColorSpace, options::DecoderOptions};

use super::Picture;

const MAX_PIXELS: u64 = 8192 * 8192;

/// Goes by the contents, since pictures saved from the web often have the wrong extension.
pub(super) fn decode(file: &[u8]) -> Result<Picture, String> {
    match file {
        [0x89, b'P', b'N', b'G', ..] => decode_png(file),
        [0xFF, 0xD8, ..] => decode_jpeg(file),
        _ => Err("not a PNG or JPEG picture; export it again as one".into()),
    }
}

fn decode_png(file: &[u8]) -> Result<Picture, String> {
    let damaged = |cause| format!("the PNG is damaged or cut short ({cause}); export it again");
    let mut decoder = png::Decoder::new(Cursor::new(file));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
    check_size(width, height)?;
    let mut reader = decoder.read_info().map_err(damaged)?;
    let channels = reader.output_color_type().0.samples();
    let mut samples = vec![0; width as usize * height as usize * channels];
    reader.next_frame(&mut samples).map_err(damaged)?;
    Ok(from_samples(width, height, &samples, channels))
}

fn decode_jpeg(file: &[u8]) -> Result<Picture, String> {
    let damaged = |cause| format!("the JPEG is damaged or cut short ({cause}); export it again");
    let options = DecoderOptions::default()
        .jpeg_set_out_colorspace(ColorSpace::RGB)
        .set_strict_mode(true)
        .set_max_width(u16::MAX.into())
        .set_max_height(u16::MAX.into());
    let mut decoder = JpegDecoder::new_with_options(Cursor::new(file), options);
    decoder.decode_headers().map_err(damaged)?;
    let (width, height) = decoder.info().map_or((0, 0), |info| (info.width.into(), info.height.into()));
    check_size(width, height)?;
    let samples = decoder.decode().map_err(damaged)?;
    Ok(from_samples(width, height, &samples, samples.len() / (width * height) as usize))
}

fn check_size(width: u32, height: u32) -> Result<(), String> {
    if (1..=MAX_PIXELS).contains(&(u64::from(width) * u64::from(height))) {
        return Ok(());
    }
    Err(format!("it is {width}x{height}, and the limit is as many pixels as 8192x8192; scale it to 1024x1024 or less"))
}

fn from_samples(width: u32, height: u32, samples: &[u8], channels: usize) -> Picture {
    let pixels = samples.chunks_exact(channels).map(|pixel| match *pixel {
        [grey] => [grey, grey, grey, 255],
        [grey, alpha] => [grey, grey, grey, alpha],
        [r, g, b] => [r, g, b, 255],
        _ => [pixel[0], pixel[1], pixel[2], pixel[3]],
    });
    Picture { width, height, pixels: pixels.collect() }
}

#[cfg(test)]
mod tests {
    use std::{fs, path::Path};

    use sha2::{Digest, Sha256};

    #[test]
    fn pixels_match_independent_readers() {
        let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus");
        let Ok(table) = fs::read_to_string(corpus.join("expected.tsv")) else {
            return eprintln!("skipped: no corpus at {}", corpus.display());
        };
        let mut checked = 0;
        for (name, facts) in table.lines().filter_map(|row| row.split_once('\t')) {
            let Some((_, hash)) = facts.split_once("rgba8_sha=").filter(|_| name.ends_with(".png")) else {
                continue;
            };
            let picture = super::decode(&fs::read(corpus.join(name)).unwrap()).unwrap();
            let ours = format!("{:x}", Sha256::digest(picture.pixels.as_flattened()));
            assert_eq!(ours[..16], hash[..16], "{name}");
            checked += 1;
        }
        assert!(checked > 0);
    }
}
