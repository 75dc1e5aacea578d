//! The texture format: its frozen bytes, twiddling and colour packing.

use dc_formats::Error;
use dc_formats::texture::{Image, Layout, PixelFormat, pack_bump, pack_yuv, twiddled_index};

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
    for field in [0, 4, 8, 9, 10, 11, 12, 14, 24, 27, 28] {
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

#[test]
fn reads_a_frozen_compressed_and_paletted_file() {
    let header: [u32; 8] = [u32::from_le_bytes(*b"DCTX"), 1, 0x0002_0005, 0x0008_0008, 8, 8, 32, 2];
    let data = [[0x10; 8], [0x11; 8], [254, 255, 255, 255, 0, 0, 0, 0], [0; 8]].concat();
    let mut file: Vec<u8> = header.into_iter().flat_map(u32::to_le_bytes).chain(data).chain(1..=8).collect();
    let image = Image::parse(&file).unwrap();
    assert_eq!([(0, 0), (0, 1), (4, 0)].map(|(x, y)| image.color(0, x, y)), [[1, 2, 3, 4], [5, 6, 7, 8], [5, 6, 7, 8]]);
    assert_eq!(image.to_bytes(), file);
    file[48] = 253;
    assert!(Image::parse(&file).is_err());
}

#[test]
fn mipmaps_run_smallest_first_after_three_texels() {
    let layout = Layout::mipmapped(PixelFormat::Palette8, 64).unwrap();
    let data = layout.arrange(|level, _, _| level as u16 + 1);
    let starts = [6, 5, 4, 3, 2, 1].map(|texel| data.iter().position(|&other| other == texel).unwrap());
    assert_eq!(starts, [0x4, 0x8, 0x18, 0x58, 0x158, 0x558]);
    assert_eq!(data[..4], [7; 4]);
    assert_eq!(Layout::mipmapped(PixelFormat::Rgb565, 1024).unwrap().compressed(256).unwrap().blocks(), 0x55556);
}

#[test]
fn refuses_layouts_that_the_hardware_lacks() {
    use PixelFormat::*;
    for layout in [
        Layout::rows(Palette8, 32, 32),
        Layout::rows(Rgb565, 48, 8),
        Layout::rows(Rgb565, 0, 8),
        Layout::rows(Rgb565, 1056, 8),
        Layout::rows(Rgb565, 32, 0),
        Layout::rows(Rgb565, 32, 32).unwrap().compressed(256),
        Layout::mipmapped(Palette4, 32).unwrap().compressed(256),
        Layout::twiddled(Rgb565, 8, 8).unwrap().compressed(257),
    ] {
        assert!(layout.is_err(), "{layout:?}");
    }
}

#[test]
fn every_layout_gives_its_texels_back_and_survives_damage() {
    use PixelFormat::*;
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..400 {
        let format = random.choice([Argb1555, Rgb565, Argb4444, Yuv422, Bump, Palette4, Palette8]).unwrap();
        let [width, height] = [(); 2].map(|()| 8 << random.u32(..3));
        let Ok(plain) = (match random.u8(..3) {
            0 => Layout::twiddled(format, width, height),
            1 => Layout::mipmapped(format, width),
            _ => Layout::rows(format, random.choice([8, 96]).unwrap(), random.u32(1..20)),
        }) else {
            continue;
        };
        let mask = (u32::MAX >> (32 - format.bits())) as u16;
        let texel = |level: u32, x: u32, y: u32| (level * 7919 + x % 16 * 257 + y % 16 * 4099) as u16;
        let (mut layout, mut data) = (plain, plain.arrange(texel));
        let blocks = &data.as_chunks::<8>().0[..plain.blocks()];
        let codebook = Vec::from_iter(std::collections::BTreeSet::from_iter(blocks.iter().copied()));
        if let (true, Ok(compressed)) = (random.bool(), plain.compressed(codebook.len())) {
            let code = |block| (256 - codebook.len() + codebook.binary_search(block).unwrap()) as u8;
            (layout, data) = (compressed, codebook.concat().into_iter().chain(blocks.iter().map(code)).collect());
        }
        let palette = vec![[1, 2, 3, 4]; format.palette_len() / 2];
        let mut file = Image::from_layout(layout, &data, &palette).unwrap().to_bytes();
        let image = Image::parse(&file).unwrap();
        assert_eq!((image.layout(), image.palette()), (layout, &palette[..]));
        for_each_texel(layout, |level, x, y| assert_eq!(image.texel(level, x, y), texel(level, x, y) & mask));

        let reach = if random.bool() { 32 } else { file.len() };
        file[random.usize(..reach)] ^= 1 << random.u8(..8);
        if let Ok(image) = Image::parse(&file) {
            for_each_texel(image.layout(), |level, x, y| _ = image.color(level, x, y));
        }
    }
}

fn for_each_texel(layout: Layout, mut visit: impl FnMut(u32, u32, u32)) {
    for level in 0..layout.levels() {
        for y in 0..layout.height() >> level {
            (0..layout.width() >> level).for_each(|x| visit(level, x, y));
        }
    }
}

#[test]
fn yuv_and_bump_texels_mean_what_was_packed() {
    let mut random = fastrand::Rng::with_seed(5);
    let layout = Layout::rows(PixelFormat::Yuv422, 8, 1).unwrap();
    for _ in 0..2000 {
        let color = [(); 3].map(|()| random.u8(4..252));
        let data = layout.arrange(|_, x, _| pack_yuv([color; 2])[x as usize % 2]);
        let shown = Image::from_layout(layout, &data, &[]).unwrap().color(0, 1, 0);
        assert!(color.iter().zip(shown).all(|(a, b)| a.abs_diff(b) <= 3), "{color:?} became {shown:?}");
    }
    let quarter = std::f32::consts::FRAC_PI_2;
    assert_eq!([pack_bump(quarter, 0.0), pack_bump(quarter / 2.0, -quarter)], [0xFF00, 0x80C0]);
}
