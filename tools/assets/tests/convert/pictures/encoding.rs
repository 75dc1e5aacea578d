//! The settings that choose a texture.

use dc_formats::Buffer;
use dc_formats::texture::{Arrangement, Image, PixelFormat};
use serde_json::{Value, json};

use super::scenery;
use crate::{Project, png};

fn encode(file: Vec<u8>, settings: Value) -> Buffer {
    Project::new().put("a.png", file).set(json!({ "a.png": settings })).result("a.dctex")
}

/// Against the scenery, over red, green and blue.
fn psnr(image: &Image) -> f64 {
    let error = |n: u32| {
        let (shown, wanted) = (image.color(0, n % 64, n / 64), scenery(n % 64, n / 64));
        (0..3).map(|c| f64::from(shown[c].abs_diff(wanted[c])).powi(2)).sum::<f64>()
    };
    10.0 * (255.0 * 255.0 * 3.0 * 4096.0 / (0..4096).map(error).sum::<f64>()).log10()
}

#[test]
fn every_format_looks_like_its_source() {
    use PixelFormat::*;
    for (name, format, plain, compressed) in [
        ("argb1555", Argb1555, 40.0, 34.0),
        ("rgb565", Rgb565, 41.0, 34.0),
        ("argb4444", Argb4444, 34.0, 31.0),
        ("yuv422", Yuv422, 40.0, 34.0),
        ("palette8", Palette8, 36.5, 34.0),
        ("palette4", Palette4, 25.0, 25.0),
    ] {
        for (vq, mipmaps) in [(false, false), (false, true), (true, false), (true, true)] {
            if vq && mipmaps && format.bits() < 16 {
                continue;
            }
            let file = encode(png(64, 64, scenery), json!({ "pixel-format": name, "vq": vq, "mipmaps": mipmaps }));
            let image = Image::parse(&file).unwrap();
            let (layout, case) = (image.layout(), format!("{name}, vq {vq}, mipmaps {mipmaps}"));
            assert_eq!(
                (layout.format(), layout.codes() > 0, layout.levels()),
                (format, vq, if mipmaps { 7 } else { 1 })
            );
            assert!(psnr(&image) > if vq { compressed } else { plain }, "{case}: {} dB", psnr(&image));
            if mipmaps {
                let (smallest, mean) = (image.color(6, 0, 0), [98, 114, 149]);
                assert!((0..3).all(|c| smallest[c].abs_diff(mean[c]) < 32), "{case}: {smallest:?}");
            }
        }
    }
}

#[test]
fn few_blocks_are_compressed_without_loss_and_with_a_short_codebook() {
    let checks = |x: u32, y: u32| if (x / 3 + y / 5).is_multiple_of(2) { [255, 0, 0, 255] } else { [0, 255, 255, 255] };
    let file = encode(png(64, 32, checks), json!({ "vq": true }));
    let image = Image::parse(&file).unwrap();
    assert!(image.layout().codes() <= 8);
    assert!((0..64 * 32).all(|n| image.color(0, n % 64, n / 64) == checks(n % 64, n / 64)));
    let file = encode(png(64, 64, scenery), json!({ "vq": 20 }));
    assert_eq!(Image::parse(&file).unwrap().layout().codes(), 20);
}

#[test]
fn any_pixels_encode_with_any_settings() {
    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..crate::support::fuzz::rounds(60) {
        let colors: Vec<[u8; 4]> = (0..1 << random.u8(..10))
            .map(|_| [random.u8(..), random.u8(..), random.u8(..), [0, 255, random.u8(..)][random.usize(..3)]])
            .collect();
        let (width, height) = (random.u32(1..40), random.u32(1..40));
        let noise: Vec<_> = (0..width * height).map(|_| colors[random.usize(..colors.len())]).collect();
        let format = ["auto", "rgb565", "argb1555", "yuv422", "bump", "palette4", "palette8"][random.usize(..7)];
        let vq = if random.bool() { json!(random.u32(2..40)) } else { json!(false) };
        let mipmaps = random.bool() && (vq == false || !format.starts_with("palette"));
        let settings = json!({ "pixel-format": format, "vq": vq, "mipmaps": mipmaps, "dither": random.bool() });
        let file = encode(png(width, height, |x, y| noise[(y * width + x) as usize]), settings);
        assert_eq!(Image::parse(&file).unwrap().source_size(), [width, height]);
    }
}

#[test]
fn dithering_keeps_the_mean_between_two_levels() {
    for (dither, expected) in [(false, 102.0), (true, 108.0)] {
        let file =
            encode(png(32, 32, |_, _| [108, 0, 0, 255]), json!({ "pixel-format": "argb4444", "dither": dither }));
        let image = Image::parse(&file).unwrap();
        let colors: Vec<_> = (0..1024).map(|n| image.color(0, n % 32, n / 32)).collect();
        assert!((colors.iter().map(|color| f64::from(color[0])).sum::<f64>() / 1024.0 - expected).abs() < 0.5);
        assert!(colors.iter().all(|color| color[1..] == [0, 0, 255]));
    }
}

#[test]
fn an_indexed_picture_keeps_its_palette_in_order() {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 8, 8);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(&[9, 9, 9, 255, 0, 255, 1, 2, 3, 200, 100, 0][..]);
    encoder.write_header().unwrap().write_image_data(&[3, 1, 0, 3].repeat(16)).unwrap();
    let file = encode(file, json!({ "pixel-format": "palette4", "color-key": "#FF00ff" }));
    let image = Image::parse(&file).unwrap();
    assert_eq!([0, 1, 2, 3].map(|x| image.texel(0, x, 0)), [3, 1, 0, 3]);
    assert_eq!((image.palette()[1][3], image.palette()[2]), (0, [1, 2, 3, 255]));
}

#[test]
fn bumps_lean_away_from_high_ground() {
    // A rise of one texel for each texel is 45 degrees, which is 128 256ths of a right angle.
    let slope = |grey: fn(u32, u32) -> u32| {
        let heights = png(16, 16, |x, y| [grey(x, y) as u8, grey(x, y) as u8, grey(x, y) as u8, 255]);
        let file = encode(heights, json!({ "pixel-format": "bump", "bump-height": 17 }));
        Image::parse(&file).unwrap().texel(0, 8, 8).to_be_bytes()
    };
    assert_eq!(slope(|x, _| 255 - 15 * x), [128, 0]);
    assert_eq!(slope(|_, y| 255 - 15 * y), [128, 64]);
    let file = encode(png(8, 8, |_, _| [128, 218, 218, 255]), json!({ "pixel-format": "bump" }));
    assert_eq!(Image::parse(&file).unwrap().texel(0, 0, 0).to_be_bytes(), [128, 192]);
}

#[test]
fn settings_choose_the_size() {
    for (settings, size) in [
        (json!({}), [128, 32]),
        (json!({ "resize": "up" }), [128, 64]),
        (json!({ "resize": "down" }), [64, 32]),
        (json!({ "max-size": 16 }), [16, 16]),
        (json!({ "mipmaps": true }), [128, 128]),
        (json!({ "twiddle": false }), [96, 35]),
    ] {
        let file = encode(png(100, 35, |_, _| [255; 4]), settings);
        let layout = Image::parse(&file).unwrap().layout();
        assert_eq!(
            ([layout.width(), layout.height()], layout.arrangement() == Arrangement::Rows),
            (size, size[0] == 96)
        );
    }
    let file = encode(png(13, 13, |x, _| [255 * (x % 2) as u8, 0, 0, 255]), json!({ "pixel-art": true }));
    assert!((0..16).all(|x| matches!(Image::parse(&file).unwrap().texel(0, x, 0), 0 | 0xF800)));
}

#[test]
fn wrong_settings_are_explained() {
    for (settings, expected) in [
        (json!({ "pixel-format": "rgb556" }), "did you mean `rgb565`"),
        (json!({ "vq": 300 }), "from 2 to 256"),
        (json!({ "max-size": 100 }), "a power of two"),
        (json!({ "color-key": "pink" }), "a colour such as"),
        (json!({ "twiddle": false, "vq": true }), "do not go together: a compressed texture must be twiddled"),
        (json!({ "pixel-format": "palette8", "vq": true, "mipmaps": true }), "do not go together"),
    ] {
        Project::new().put("a.png", crate::white_png()).set(json!({ "a.png": settings })).assert_fails(expected);
    }
}
