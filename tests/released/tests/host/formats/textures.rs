//! `.dctex`, alone and in a `.raw` file.

use dc_formats::raw::{self, Raw};
use dc_formats::texture::{Arrangement, Image, Layout, PixelFormat, pack_bump, pack_yuv, twiddled_index};

use super::sample;

#[test]
fn every_pixel_format_and_arrangement_opens() {
    use {Arrangement::*, PixelFormat::*};
    // The colour is that of column 2 in row 1, whose texel is 0xF847, or as much of that as fits.
    for (name, format, arrangement, [width, height], levels, color) in [
        ("argb1555", Argb1555, Twiddled, [16, 8], 1, [247, 16, 58, 255]),
        ("rgb565-mipmaps", Rgb565, Mipmapped, [8, 8], 4, [255, 8, 58, 255]),
        ("argb4444-rows", Argb4444, Rows, [96, 2], 1, [136, 68, 119, 255]),
        ("yuv422", Yuv422, Twiddled, [8, 8], 1, [174, 255, 151, 255]),
        ("bump", Bump, Twiddled, [8, 16], 1, [248, 71, 0, 255]),
        ("palette4-mipmaps", Palette4, Mipmapped, [8, 8], 4, [7, 14, 21, 248]),
        ("palette8", Palette8, Twiddled, [8, 8], 1, [0; 4]),
    ] {
        let file = sample(&format!("{name}.dctex"));
        let image = Image::parse(&file).unwrap();
        assert_eq!((image.format(), image.layout().arrangement()), (format, arrangement));
        assert_eq!([image.width(), image.height(), image.layout().levels()], [width, height, levels]);
        assert_eq!((image.source_size(), image.color(0, 2, 1)), ([100, 50], color), "{name}");
        for level in 0..levels {
            for (x, y) in (0..width >> level).flat_map(|x| (0..height >> level).map(move |y| (x, y))) {
                let expected = (0xF801 + 0x101 * level + 3 * x + 0x40 * y) % (1 << format.bits());
                assert_eq!(u32::from(image.texel(level, x, y)), expected, "{name}");
            }
        }
        let colors = (0..format.palette_len().min(20) as u8).map(|n| [n, 2 * n, 3 * n, 255 - n]);
        assert_eq!(image.palette(), Vec::from_iter(colors));
    }
}

#[test]
fn a_compressed_texture_opens_alone_and_in_a_raw_file() {
    let files = ["vq.dctex", "texture.raw"].map(sample);
    let raw = Raw::parse(&files[1]).unwrap();
    assert_eq!((raw.size(), raw.color(0, 7), raw.color(0, 6)), ([8, 8], [255, 0, 0, 255], [0, 255, 0, 255]));
    for image in [Image::parse(&files[0]).unwrap(), raw.image().unwrap()] {
        assert_eq!((image.layout().codes(), image.data().len()), (2, 32));
        for (x, y) in (0..8).flat_map(|x| (0..8).map(move |y| (x, y))) {
            let block = if (x / 2, y / 2) == (0, 1) { [1, 2, 3, 4] } else { [0xF800, 0x07E0, 0x001F, 0xFFFF] };
            assert_eq!(image.texel(0, x, y), block[(x % 2 * 2 + y % 2) as usize]);
        }
    }
}

#[test]
fn textures_are_made() {
    let layout = Layout::twiddled(PixelFormat::Rgb565, 8, 8).unwrap();
    let data = layout.arrange(|_, x, _| PixelFormat::Rgb565.pack([0, 0, 255 * u8::from(x == 1), 255]));
    assert_eq!((data[..6].to_vec(), twiddled_index(1, 0, 8, 8)), (vec![0, 0, 0, 0, 31, 0], 2));
    let image = Image::from_layout(layout, &data, &[]).unwrap();
    assert_eq!(Image::new(PixelFormat::Rgb565, 8, 8, &data), Ok(image));
    assert_eq!(Image::parse(&image.to_bytes()), Ok(image));
    assert_eq!(Raw::parse(&raw::write_texture(&image)).unwrap().image(), Some(image));
    assert!(Layout::mipmapped(PixelFormat::Rgb565, 12).is_err());
    assert!(Layout::rows(PixelFormat::Rgb565, 640, 480).unwrap().compressed(256).is_err());
    assert_eq!((pack_yuv([[255; 3], [0; 3]]), pack_bump(0.0, std::f32::consts::PI)), ([0xFF80, 0x0080], 128));

    let file = raw::write_rgb(1, 2, |_, y| [y as u8, 0, 255]).unwrap();
    assert_eq!(file, [0, 1, 0, 2, 0, 1, 0, 255, 0, 0, 255]);
    assert_eq!(Image::parse(&Raw::parse(&file).unwrap().to_texture()).unwrap().color(0, 0, 0), [0, 0, 255, 255]);
}
