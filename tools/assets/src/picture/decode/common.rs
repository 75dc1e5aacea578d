//! PNG and JPEG, through other crates.

use std::io::Cursor;

use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::{colorspace::ColorSpace, options::DecoderOptions};

use super::{Model, Parsed, Picture, Storage, check_size};

pub(super) fn png(file: &[u8]) -> Parsed<(Picture, Storage)> {
    let damaged = |cause| format!("the PNG is damaged or cut short ({cause}); export it again");
    let mut decoder = png::Decoder::new(Cursor::new(file));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
    check_size(width, height)?;
    let mut reader = decoder.read_info().map_err(damaged)?;
    let channels = reader.output_color_type().0.samples();
    let mut samples = vec![0; width as usize * height as usize * channels];
    reader.next_frame(&mut samples).map_err(damaged)?;
    let (colors, alphas) = (reader.info().palette.as_deref(), reader.info().trns.as_deref().unwrap_or_default());
    let palette = colors.unwrap_or_default().as_chunks::<3>().0.iter().enumerate();
    let palette = palette.map(|(index, &[r, g, b])| [r, g, b, alphas.get(index).copied().unwrap_or(255)]).collect();
    let (model, has_alpha) = match reader.info().color_type {
        png::ColorType::Grayscale => (Model::Grey, false),
        png::ColorType::GrayscaleAlpha => (Model::Grey, true),
        png::ColorType::Indexed => (Model::Palette, false),
        png::ColorType::Rgb => (Model::Rgb, false),
        png::ColorType::Rgba => (Model::Rgb, true),
    };
    let storage = Storage { model, has_alpha, bits: reader.info().bits_per_pixel() };
    Ok((Picture { palette, ..from_samples(width, height, &samples, channels) }, storage))
}

pub(super) fn jpeg(file: &[u8]) -> Parsed<(Picture, Storage)> {
    let damaged = |cause: DecodeErrors| {
        format!("the JPEG is damaged or cut short ({}); export it again", cause.to_string().trim_end())
    };
    let options = DecoderOptions::default()
        .jpeg_set_out_colorspace(ColorSpace::RGB)
        .set_strict_mode(false)
        .set_max_width(u16::MAX.into())
        .set_max_height(u16::MAX.into());
    let mut decoder = JpegDecoder::new_with_options(Cursor::new(file), options);
    decoder.decode_headers().map_err(damaged)?;
    // Stray bytes between headers are common and harmless, but missing pixels must not be filled in with grey.
    decoder.set_options(options.set_strict_mode(true));
    let (width, height) = decoder.info().map_or((0, 0), |info| (info.width.into(), info.height.into()));
    check_size(width, height)?;
    let samples = decoder.decode().map_err(damaged)?;
    let components = decoder.info().map_or(0, |info| usize::from(info.components));
    let model = match components {
        1 => Model::Grey,
        4 => Model::Cmyk,
        _ => Model::Rgb,
    };
    let picture = from_samples(width, height, &samples, samples.len() / (width * height) as usize);
    Ok((picture, Storage { model, has_alpha: false, bits: 8 * components }))
}

fn from_samples(width: u32, height: u32, samples: &[u8], channels: usize) -> Picture {
    let pixels = samples.chunks_exact(channels).map(|pixel| match *pixel {
        [grey] => [grey, grey, grey, 255],
        [grey, alpha] => [grey, grey, grey, alpha],
        [r, g, b] => [r, g, b, 255],
        _ => [pixel[0], pixel[1], pixel[2], pixel[3]],
    });
    Picture::new(width, height, pixels.collect())
}
