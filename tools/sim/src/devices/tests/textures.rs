//! Texture formats, layouts and filters.

use super::bench::Bench;
use super::rendering::{WHOLE, assert_near, small_screen};
use super::steps::*;

pub const MIPMAPPED: u32 = 1 << 31;
pub const COMPRESSED: u32 = 1 << 30;
pub const RGB565: u32 = 1 << 27;
pub const UNTWIDDLED: u32 = 1 << 26;
pub const BILINEAR: u32 = 1 << 13;

/// The texels of a `width` by `height` image in twiddled order, by quartering it again and again.
pub fn twiddled([left, top]: [u32; 2], width: u32, height: u32) -> Vec<[u32; 2]> {
    match (width, height) {
        (1, 1) => vec![[left, top]],
        _ if width >= height => [left, left + width / 2].map(|x| twiddled([x, top], width / 2, height)).concat(),
        _ => [top, top + height / 2].map(|y| twiddled([left, y], width, height / 2)).concat(),
    }
}

/// Packs values of `bits` each into words, lowest first.
pub fn pack(values: impl IntoIterator<Item = u32>, bits: usize) -> Vec<u32> {
    let values: Vec<u32> = values.into_iter().collect();
    values
        .chunks(32 / bits)
        .map(|word| word.iter().enumerate().map(|(index, value)| value << (index * bits)).sum())
        .collect()
}

/// Covers the screen with the texture at address 0.
fn show(bench: &mut Bench, tsp: u32, texture: u32, reach: f32) {
    let style = Style { flags: TEXTURED, tsp: SOLID | tsp, texture, ..PLAIN };
    bench.draw(&[[&style.header(OPAQUE)[..], &rectangle(WHOLE, 1.0, reach, [!0, 0])].concat()]);
}

/// Checks that the screen shows an image whose texels have their x in the red bits and their y in the blue.
fn assert_shows_positions(bench: &mut Bench, width: u32, height: u32) {
    for [x, y] in twiddled([0, 0], width, height) {
        let pixel = bench.pixel(x * 64 / width, y * 64 / height);
        assert_eq!([pixel >> 19 & 31, pixel >> 3 & 31], [x, y], "{width}x{height}");
    }
}

fn position([x, y]: [u32; 2]) -> u32 {
    x << 11 | y
}

#[test]
fn texels_are_found_in_every_layout() {
    let mut bench = small_screen();
    for (sizes, width, height) in [(0o00, 8, 8), (0o20, 32, 8), (0o02, 8, 32), (0o22, 32, 32)] {
        let order = twiddled([0, 0], width, height);
        let texels = pack(order.iter().copied().map(position), 16);
        bench.put_words(TEXTURES, &texels);
        show(&mut bench, sizes, RGB565, 1.0);
        assert_shows_positions(&mut bench, width, height);

        // Each block has a code of its own, counting down.
        let mut codebook: Vec<u32> = texels.rchunks(2).flatten().copied().collect();
        codebook.resize(512, 0);
        bench.put_words(TEXTURES, &[codebook, pack((0..width * height / 4).rev(), 8)].concat());
        show(&mut bench, sizes, COMPRESSED | RGB565, 1.0);
        assert_shows_positions(&mut bench, width, height);

        bench.put_words(TEXTURES, &pack((0..width * height).map(|index| position([index % width, index / width])), 16));
        show(&mut bench, sizes, UNTWIDDLED | RGB565, 1.0);
        assert_shows_positions(&mut bench, width, height);
    }
    // The last image again, as the left half of one that claims to be 64 wide.
    bench.set_pvr(&[(0xE4, 1)]);
    show(&mut bench, 0o32, UNTWIDDLED | 1 << 25 | RGB565, 1.0);
    assert_eq!([bench.pixel(5, 6), bench.pixel(31, 0)], [0xFF29_0018, 0xFFFF_0000]);
}

#[test]
fn each_pixel_format_gives_its_colour() {
    let mut bench = small_screen();
    for (format, pair, expected) in [
        (0, 0x7C10_7C10, 0x00FF_0084),
        (0, 0x83E0_83E0, 0xFF00_FF00),
        (1, 0x841F_841F, 0xFF84_82FF),
        (2, 0x8C42_8C42, 0x88CC_4422),
        // Y = 100, U = 128 + 32, V = 128 - 64.
        (3, 0x6440_64A0, 0xFF0C_859B),
    ] {
        bench.put_words(TEXTURES, &[pair; 32]);
        show(&mut bench, 0, format << 27 | UNTWIDDLED, 1.0);
        assert_eq!(bench.pixel(10, 10), expected, "format {format}");
    }
}

#[test]
fn palettes_are_picked_by_bank_and_read_in_their_format() {
    let mut bench = small_screen();
    bench.put_words(PVR + 0x1000, &(0..1024).map(|index| 0xAB00_0000 | index).collect::<Vec<_>>());
    bench.put_words(TEXTURES, &[0x7654_3210; 16]);
    bench.set_pvr(&[(0x108, 3)]);
    show(&mut bench, 0, 5 << 27 | 33 << 21, 1.0);
    assert_eq!([bench.pixel(0, 8), bench.pixel(8, 0)], [0xAB00_0211, 0xAB00_0212]);
    show(&mut bench, 0, 6 << 27 | 3 << 25, 1.0);
    assert_eq!([bench.pixel(0, 8), bench.pixel(8, 0)], [0xAB00_0332, 0xAB00_0354]);
    bench.set_pvr(&[(0x108, 2)]);
    show(&mut bench, 0, 6 << 27 | 3 << 25, 1.0);
    assert_eq!(bench.pixel(0, 8), 0x0033_3322);
}

#[test]
fn edges_repeat_mirror_or_clamp_and_bilinear_mixes_neighbours() {
    let mut bench = small_screen();
    bench.put_words(TEXTURES, &pack((0..64).map(|index| 4 * (index % 8)), 16));
    for (mode, column) in [(0, 1), (1 << 18, 6), (1 << 16, 7)] {
        show(&mut bench, mode, UNTWIDDLED | RGB565, 2.0);
        assert_eq!(bench.pixel(37, 0) >> 5 & 7, column);
    }
    show(&mut bench, BILINEAR, UNTWIDDLED | RGB565, 1.0);
    // Seven sixteenths of the way from the first texel's centre to the second's.
    assert_near(bench.pixel(7, 0), 0xFF00_0000 | (33 * 7 / 16));
}

#[test]
fn the_mipmap_suits_the_scale() {
    let mut bench = small_screen();
    // Each level of a 64x64 texture is one shade, which is its side's logarithm.
    let texels = [0; 3].into_iter().chain((0..=6).flat_map(|log| vec![log * 4; 1 << (2 * log)]));
    bench.put_words(TEXTURES, &pack(texels, 16));
    for (reach, bias, log) in
        [(0.25, 4, 6), (1.0, 4, 6), (2.0, 4, 5), (8.0, 4, 3), (8.0, 8, 2), (8.0, 1, 5), (500.0, 4, 0)]
    {
        show(&mut bench, 0o33 | bias << 8, MIPMAPPED | RGB565, reach);
        assert_eq!(bench.pixel(20, 20) >> 5 & 7, log, "reach {reach}, bias {bias}");
    }
    let pass = |list, tsp: u32| {
        let style = Style { flags: TEXTURED, tsp: tsp | 4 << 8 | 0o33, texture: MIPMAPPED | RGB565, ..PLAIN };
        [&style.header(list)[..], &rectangle(WHOLE, 1.0, 3.0, [!0, 0])].concat()
    };
    bench.draw(&[pass(OPAQUE, SOLID | 2 << 13), pass(TRANSLUCENT, 0x2480_0000 | 3 << 13)]);
    assert_near(bench.pixel(20, 20), 0xFF00_0000 | ((165 + 132) / 2));
}

#[test]
fn texture_vertex_and_offset_colours_combine_as_the_instruction_says() {
    let mut bench = small_screen();
    bench.put_words(TEXTURES, &[0x8F00_8F00; 32]);
    bench.set_pvr(&[(0xB4, 0xFF)]);
    let uses_alpha = SOLID | 1 << 20;
    for (tsp, expected) in [
        (uses_alpha, 0x88FF_0010),
        (uses_alpha | 1 << 6, 0x8880_0010),
        (uses_alpha | 2 << 6, 0x40C4_3C10),
        (uses_alpha | 3 << 6, 0x2280_0010),
        (SOLID | 3 << 6 | 1 << 19, 0xFF80_0010),
        // Fog by the offset colour's alpha.
        (0x2040_0000, 0x887F_0088),
    ] {
        let style = Style { flags: TEXTURED | 4, tsp, texture: 2 << 27, ..PLAIN };
        bench.draw(&[[&style.header(OPAQUE)[..], &rectangle(WHOLE, 1.0, 1.0, [0x4080_8000, 0x8000_0010])].concat()]);
        assert_near(bench.pixel(5, 5), expected);
    }
}

#[test]
fn a_bump_map_is_brightest_where_it_faces_the_light() {
    let mut bench = small_screen();
    bench.put_words(TEXTURES, &pack((0..64).map(|index| index % 8 * 32), 16));
    let style = Style { flags: TEXTURED | 4, tsp: SOLID, texture: 4 << 27 | UNTWIDDLED, ..PLAIN };
    bench.draw(&[[&style.header(OPAQUE)[..], &rectangle(WHOLE, 1.0, 1.0, [!0, 0x8000_7F40])].concat()]);
    assert_eq!([0, 2, 4, 6].map(|texel| bench.pixel(8 * texel, 0) >> 24), [128, 255, 128, 1]);
}

#[test]
fn a_sprite_is_textured_to_its_fourth_corner() {
    let mut bench = small_screen();
    bench.put_words(TEXTURES, &pack(twiddled([0, 0], 8, 8).into_iter().map(position), 16));
    let mut words = vec![0xA000_0009, NEAREST, SOLID, RGB565, !0, 0, 0, 0, 0xF000_0000];
    words.extend([0.0, 0.0, 1.0, 64.0, 0.0, 1.0, 64.0, 64.0, 1.0, 0.0, 64.0, 0.0].map(f32::to_bits));
    words.extend([0, 0x3F80_0000, 0x3F80_3F80]);
    bench.draw(&[words]);
    assert_shows_positions(&mut bench, 8, 8);
}

#[test]
fn the_yuv_converter_weaves_macroblocks_into_rows() {
    let mut bench = Bench::new();
    let input = TA + 0x80_0000;
    bench.burst(input, &[0; 8]);
    assert_eq!(bench.broken(), [crate::Rule::TaInit]);

    bench.set_pvr(&[(0x14C, 1), (0x148, 0x1000)]);
    // Each byte names its block, and the row in that.
    let macroblock: Vec<u32> = (0..96).map(|word| (word / 16 * 16 + word / 2 % 8) * 0x0101_0101).collect();
    bench.burst(input, &macroblock);
    assert_eq!((bench.get(PVR + 0x150), bench.get(EVENTS) & 1 << 6), (1, 0));
    bench.burst(input, &macroblock);
    bench.await_event(1 << 6);
    let pairs = [(0, 0), (8, 3), (16, 8), (30, 15)].map(|(x, y)| bench.get(TEXTURES + 0x1000 + 64 * y + 2 * x));
    assert_eq!(pairs, [0x2010_2000, 0x3311_3301, 0x4014_4004, 0x5717_5707]);
    bench.assert_clean();
}
