//! Turns a picture into a texture.

mod decode;
mod resample;

use dc_catalog::classes::picture::TEXTURE;
use dc_formats::texture::{EXTENSION, Image, MAX_SIDE, MIN_SIDE, PixelFormat, twiddled_index};

use crate::kind::Kind;
use crate::{Facts, Job, Memory, Result};

pub(crate) static KIND: Kind = Kind { class: &TEXTURE, options: &[], convert, inspect, exports: &[] };

/// Red, green, blue and alpha, with the top row first.
struct Picture {
    width: u32,
    height: u32,
    pixels: Vec<[u8; 4]>,
}

fn convert(job: &Job) -> Result<()> {
    let file = job.bytes()?;
    if job.source().extension() == EXTENSION {
        job.uses(Memory::Video, Image::parse(&file).map_err(|cause| job.error(cause))?.data().len());
        return job.copy();
    }
    job.write(encode(job, &file)?);
    Ok(())
}

fn inspect(job: &Job) -> Result<Facts> {
    let (file, format) = (job.bytes()?, job.source().extension());
    let [width, height] = if format == EXTENSION {
        Image::parse(&file).map(|image| [image.width(), image.height()]).map_err(|cause| job.error(cause))?
    } else {
        decode::decode(&file).map(|picture| [picture.width, picture.height]).map_err(|cause| job.error(cause))?
    };
    Ok(Facts::new("image", &format).with("width", width).with("height", height))
}

/// Turns a picture file, the job's own or one embedded in it, into a texture file, and counts its video memory.
pub(crate) fn encode(job: &Job, file: &[u8]) -> Result<Vec<u8>> {
    let picture = decode::decode(file).map_err(|cause| job.error(cause))?;
    let source_size = [picture.width, picture.height];
    let [width, height] = source_size.map(nearest_legal_side);
    if source_size.iter().any(|&side| side > MAX_SIDE) {
        let [source_width, source_height] = source_size;
        job.warn(format!(
            "shrunk from {source_width}x{source_height} to {width}x{height}, since a texture's side is at most {MAX_SIDE}"
        ));
    }
    // Resampling softens hard edges in the alpha channel, so judge it first.
    let format = choose_format(&picture);
    let mut picture = resample::resample(picture, width, height);
    if format != PixelFormat::Rgb565 {
        color_clear_edges(&mut picture);
    }
    let texels = twiddle(&picture, format);
    let image = Image::new(format, width, height, &texels).map_err(|cause| job.error(cause))?;
    job.uses(Memory::Video, texels.len());
    Ok(image.with_source_size(source_size).to_bytes())
}

/// The power of two that stretches or shrinks the side by the smaller factor.
fn nearest_legal_side(side: u32) -> u32 {
    let side = side.clamp(MIN_SIDE, MAX_SIDE);
    let above = side.next_power_of_two();
    if side * side * 2 >= above * above { above } else { above / 2 }
}

/// The format with the most colour bits that keeps as much of the alpha channel as four bits would.
fn choose_format(picture: &Picture) -> PixelFormat {
    let mut alphas = picture.pixels.iter().map(|&pixel| PixelFormat::Argb4444.pack(pixel) >> 12);
    if alphas.clone().all(|alpha| alpha == 15) {
        PixelFormat::Rgb565
    } else if alphas.all(|alpha| alpha == 0 || alpha == 15) {
        PixelFormat::Argb1555
    } else {
        PixelFormat::Argb4444
    }
}

/// Gives clear texels the colour of their visible neighbours. Filtering mixes the two, and would show a dark fringe.
fn color_clear_edges(picture: &mut Picture) {
    let (width, height) = (picture.width as usize, picture.height as usize);
    for index in 0..width * height {
        if picture.pixels[index][3] != 0 {
            continue;
        }
        let around = |centre: usize, side: usize| [side - 1, 0, 1].map(|step| (centre + step) % side);
        let mut sum = [0u32; 4];
        for y in around(index / width, height) {
            for x in around(index % width, width) {
                let [r, g, b, a] = picture.pixels[y * width + x].map(u32::from);
                sum = [sum[0] + r * a, sum[1] + g * a, sum[2] + b * a, sum[3] + a];
            }
        }
        for (channel, total) in picture.pixels[index][..3].iter_mut().zip(sum) {
            *channel = total.checked_div(sum[3]).map_or(*channel, |mean| mean as u8);
        }
    }
}

fn twiddle(picture: &Picture, format: PixelFormat) -> Vec<u8> {
    let Picture { width, height, .. } = *picture;
    let mut texels = vec![[0; 2]; picture.pixels.len()];
    for (index, &pixel) in (0..).zip(&picture.pixels) {
        texels[twiddled_index(index % width, index / width, width, height)] = format.pack(pixel).to_le_bytes();
    }
    texels.into_flattened()
}
