//! Pictures of every shape and kind of alpha.

mod dreamcrawler;
mod encoding;
mod formats;
mod pvr;

use std::io::Cursor;

use dc_formats::Buffer;
use dc_formats::texture::{Image, PixelFormat, twiddled_index};

use crate::support::fuzz;
use crate::{Project, png, white_png};

/// The pixels of a PNG file that the converter wrote.
fn pixels(file: &[u8]) -> Vec<[u8; 4]> {
    let mut reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut bytes).unwrap();
    bytes.as_chunks().0.to_vec()
}

/// Smooth, with some grain, and different in every direction.
fn scenery(x: u32, y: u32) -> [u8; 4] {
    let grain = (x * 7 + y * 13 + x * y) % 9;
    [x * 3 + grain, y * 3 + 20, 240 - (x + 2 * y) + grain, 255].map(|channel| channel as u8)
}

/// Hands a console's reader damaged copies of a file. `read` says whether it took one, having used all of it.
pub fn damage(sample: &[u8], read: impl Fn(&[u8]) -> bool) {
    assert!(read(&Buffer::from(sample)));
    let (mut random, rounds) = (fastrand::Rng::with_seed(sample.len() as u64), fuzz::rounds(3000));
    let taken = (0..rounds).filter(|_| read(&Buffer::from(&fuzz::mutate(sample, &mut random)[..]))).count();
    assert!(0 < taken && taken < rounds, "{taken} of {rounds} were taken");
}

fn convert(file: Vec<u8>) -> Buffer {
    Project::new().put("a.png", file).result("a.dctex")
}

fn texel(image: &Image, x: u32, y: u32) -> u16 {
    u16::from_le_bytes(image.data().as_chunks().0[twiddled_index(x, y, image.width(), image.height())])
}

#[test]
fn texels_are_exact_and_the_right_way_up() {
    let file = convert(png(32, 8, |x, y| [(x * 255 / 31) as u8, (y * 255 / 63) as u8, 0, 255]));
    let image = Image::parse(&file).unwrap();
    for n in 0..32 * 8 {
        assert_eq!(u32::from(texel(&image, n % 32, n / 32)), ((n % 32) << 11) | ((n / 32) << 5));
    }
}

#[test]
fn the_alpha_channel_chooses_the_format() {
    use PixelFormat::*;
    for (alpha, format) in [(255, Rgb565), (252, Rgb565), (0, Argb1555), (128, Argb4444)] {
        let file = convert(png(20, 20, |x, _| [1, 2, 3, if x < 5 { alpha } else { 255 }]));
        assert_eq!(Image::parse(&file).unwrap().format(), format);
    }
}

#[test]
fn any_size_is_stretched_to_a_legal_one() {
    for (source, expected) in [([1, 1], [8, 8]), ([640, 33], [512, 32]), ([3000, 3], [1024, 8]), ([46, 45], [64, 32])] {
        let file =
            convert(png(
                source[0],
                source[1],
                |x, _| {
                    if x * 2 < source[0] { [255, 0, 0, 255] } else { [0, 0, 255, 255] }
                },
            ));
        let image = Image::parse(&file).unwrap();
        assert_eq!(([image.width(), image.height()], image.source_size()), (expected, source));
        assert_eq!(texel(&image, 0, 0), 0xF800);
        assert_eq!(texel(&image, expected[0] - 1, expected[1] - 1), if source[0] > 1 { 0x001F } else { 0xF800 });
    }
}

#[test]
fn shrinking_averages_and_warns() {
    let project = Project::new();
    project.put("a.png", png(4096, 8, |x, _| if x % 4 == 0 { [255; 4] } else { [0, 0, 0, 255] }));
    assert!(project.convert().unwrap().warnings[0].contains("shrunk from 4096x8 to 1024x8"));
    assert_eq!(texel(&Image::parse(&project.read("a.dctex")).unwrap(), 500, 4), PixelFormat::Rgb565.pack([64; 4]));
}

#[test]
fn hidden_colours_do_not_leak() {
    for side in [16, 20] {
        let file = convert(png(side, side, |x, _| if x < side / 2 { [255, 0, 0, 255] } else { [0, 255, 0, 0] }));
        let image = Image::parse(&file).unwrap();
        assert_eq!([7, 8].map(|x| texel(&image, x, 3)), [0xFC00, 0x7C00]);
    }
}

#[test]
fn refuses_damaged_and_enormous_pictures() {
    let project = Project::new();
    let whole = white_png();
    project.put("a.png", &whole[..whole.len() - 25]).assert_fails("a.png: the PNG is damaged");
    project.put("a.png", [0xFF, 0xD8, 0xFF]).assert_fails("a.png: the JPEG is damaged");
    let mut claim = Vec::new();
    png::Encoder::new(&mut claim, 90_000, 90_000).write_header().unwrap();
    project.put("a.png", claim).assert_fails("it is 90000x90000");
}
