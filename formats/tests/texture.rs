//! The texture format: its frozen bytes, twiddling and colour packing.

use dc_formats::Error;
use dc_formats::texture::{Image, PixelFormat, twiddled_index};

fn version_1() -> Vec<u8> {
    let header: [u32; 8] = [u32::from_le_bytes(*b"DCTX"), 1, 2, 0x0008_0010, 20, 5, 256, 0];
    header.into_iter().flat_map(u32::to_le_bytes).chain(0..=255).collect()
}

#[test]
fn reads_and_writes_version_1() {
    let texels: Vec<u8> = (0..=255).collect();
    let image = Image::new(PixelFormat::Argb4444, 16, 8, &texels).unwrap().with_source_size([20, 5]);
    assert_eq!(image.to_bytes(), version_1());
    assert_eq!(Image::parse(&version_1()), Ok(image));
}

#[test]
fn refuses_what_the_hardware_cannot_draw() {
    for (width, height) in [(4, 8), (8, 2048), (24, 8), (0, 0)] {
        let texels = vec![0; (width * height * 2) as usize];
        assert!(Image::new(PixelFormat::Rgb565, width, height, &texels).is_err());
    }
    let file = version_1();
    for len in 4..file.len() {
        assert_eq!(Image::parse(&file[..len]), Err(Error::Truncated));
    }
    for field in [0, 4, 8, 9, 12, 14, 24, 27] {
        let mut file = version_1();
        file[field] ^= 0x40;
        assert!(Image::parse(&file).is_err(), "byte {field}");
    }
}

#[test]
fn twiddling_runs_down_before_across() {
    let rows = [0, 1, 2, 3].map(|y| [0, 1, 2, 3].map(|x| twiddled_index(x, y, 8, 8)));
    assert_eq!(rows, [[0, 2, 8, 10], [1, 3, 9, 11], [4, 6, 12, 14], [5, 7, 13, 15]]);
    assert_eq!(twiddled_index(17, 0, 32, 8), 130);
    assert_eq!(twiddled_index(0, 17, 8, 32), 129);
}

#[test]
fn twiddling_uses_every_place_once() {
    for (width, height) in [(8, 8), (1024, 8), (16, 1024), (1024, 1024)] {
        let mut used = vec![false; (width * height) as usize];
        for texel in 0..width * height {
            used[twiddled_index(texel % width, texel / width, width, height)] = true;
        }
        assert!(!used.contains(&false));
    }
}

#[test]
fn packs_to_the_nearest_colour() {
    let color = [255, 130, 7, 136];
    assert_eq!(PixelFormat::Rgb565.pack(color), 31 << 11 | 32 << 5 | 1);
    assert_eq!(PixelFormat::Argb1555.pack(color), 1 << 15 | 31 << 10 | 16 << 5 | 1);
    assert_eq!(PixelFormat::Argb4444.pack(color), 0x8F80);
}
