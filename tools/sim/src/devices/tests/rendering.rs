//! What the core draws, how long it takes, and that drawing lazily changes nothing.

use super::Random;
use super::bench::Bench;
use super::steps::*;

pub const WHOLE: [f32; 4] = [0.0, 0.0, 64.0, 64.0];
const LEFT: [f32; 4] = [0.0, 0.0, 32.0, 64.0];
const BLACK: u32 = 0xFF00_0000;
const RED: u32 = 0xFFFF_0000;
const GREEN: u32 = 0xFF00_FF00;
const BLUE: u32 = 0xFF00_00FF;
const WHITE: u32 = 0xFFFF_FFFF;

/// A console with a screen of 64x64 pixels.
pub fn small_screen() -> Bench {
    let mut bench = Bench::new();
    bench.set_up_screen([2, 2]);
    bench
}

impl Bench {
    pub fn draw(&mut self, parts: &[Vec<u32>]) {
        self.send_scene(parts);
        self.render();
        self.assert_clean();
    }

    pub fn pixel(&mut self, x: u32, y: u32) -> u32 {
        self.get(VRAM + FRAMEBUFFER + 4 * (64 * y + x))
    }

    /// The pixels in the middle of the left and right halves.
    fn halves(&mut self) -> [u32; 2] {
        [self.pixel(16, 40), self.pixel(48, 20)]
    }
}

#[track_caller]
pub fn assert_near(found: u32, expected: u32) {
    let near = found.to_le_bytes().iter().zip(expected.to_le_bytes()).all(|(a, b)| a.abs_diff(b) <= 2);
    assert!(near, "found {found:08X}, expected {expected:08X}");
}

#[test]
fn each_depth_test_passes_what_it_names() {
    let mut bench = small_screen();
    // Never, less, equal, less or equal, greater, not equal, greater or equal, always.
    for (mode, passes) in (0..).zip(["---", "+--", "-+-", "++-", "--+", "+-+", "-++", "+++"]) {
        for (depth, passes) in [0.25, 0.5, 0.75].into_iter().zip(passes.chars()) {
            let style = Style { isp: mode << 29, ..PLAIN };
            bench.draw(&[polygon(OPAQUE, PLAIN, WHOLE, 0.5, RED), polygon(OPAQUE, style, WHOLE, depth, GREEN)]);
            assert_eq!(bench.pixel(9, 9), if passes == '+' { GREEN } else { RED }, "mode {mode}, depth {depth}");
        }
    }
    let keeps_depth = Style { isp: NEAREST | 1 << 26, ..PLAIN };
    bench.draw(&[polygon(OPAQUE, keeps_depth, WHOLE, 0.9, RED), polygon(OPAQUE, PLAIN, LEFT, 0.5, GREEN)]);
    assert_eq!(bench.halves(), [GREEN, RED]);
}

#[test]
fn culling_treats_a_whole_strip_alike_however_it_is_cut() {
    let mut bench = small_screen();
    for strip_length in 0..4 {
        for (mode, expected) in [(0, RED), (2, RED), (3, BLACK)] {
            let mut words = Style { isp: NEAREST | mode << 27, ..PLAIN }.header(OPAQUE).to_vec();
            words[0] = words[0] & !0xC_0000 | strip_length << 18;
            let clockwise = |index: u32| {
                vertex(index == 17, [64.0 * (index % 2) as f32, 8.0 * (index / 2) as f32, 1.0], [0.0; 2], [RED, 0])
            };
            words.extend((0..18).flat_map(clockwise));
            bench.draw(&[words]);
            assert_eq!(
                bench.get_words(VRAM + FRAMEBUFFER, 4096),
                [expected; 4096],
                "length {strip_length}, mode {mode}"
            );
        }
    }
}

#[test]
fn triangles_that_share_edges_cover_each_pixel_once() {
    let (mut bench, mut random) = (small_screen(), Random(1));
    for _ in 0..20 {
        let centre = [(); 2].map(|()| random.below(256) as f32 / 4.0);
        let rim = [[-5.0, -9.5], [31.5, -3.0], [70.5, -0.5], [99.0, 32.5], [64.5, 80.0], [-0.5, 64.5], [-5.0, -9.5]];
        let mut words = Style { tsp: 0x2480_0000, ..PLAIN }.header(TRANSLUCENT).to_vec();
        for edge in rim.windows(2) {
            for (index, [x, y]) in [centre, edge[0], edge[1]].into_iter().enumerate() {
                words.extend(vertex(index == 2, [x, y, 1.0], [0.0; 2], [0x10, 0]));
            }
        }
        bench.draw(&[words]);
        assert_eq!(bench.get_words(VRAM + FRAMEBUFFER, 4096), [0xFF00_0010; 4096], "centre {centre:?}");
    }
}

#[test]
fn five_hundred_triangles_in_one_tile_are_all_drawn() {
    let mut bench = small_screen();
    let dot = |index: u32| {
        let [x, y] = [index % 32, index / 32].map(|along| along as f32);
        polygon(OPAQUE, PLAIN, [x, y, x + 1.0, y + 1.0], 1.0, BLACK | index)
    };
    bench.draw(&(0..500).map(dot).collect::<Vec<_>>());
    (0..500).for_each(|index| assert_eq!(bench.pixel(index % 32, index / 32), BLACK | index));
}

#[test]
fn gouraud_shading_is_in_perspective_and_flat_shading_takes_the_last_vertex() {
    let mut bench = small_screen();
    let corners = [([0.5, 0.0, 1.0], BLACK), ([0.5, 640.0, 1.0], BLACK), ([64.5, 0.0, 3.0], BLUE)];
    let vertices: Vec<u32> = corners
        .iter()
        .flat_map(|&(position, colour)| vertex(colour == BLUE, position, [0.0; 2], [colour, 0]))
        .collect();
    for (flags, expected) in [(GOURAUD, 0xFF00_00BF), (0, BLUE)] {
        bench.draw(&[[&Style { flags, ..PLAIN }.header(OPAQUE)[..], &vertices].concat()]);
        assert_near(bench.pixel(32, 4), expected);
    }
}

#[test]
fn translucent_polygons_are_sorted_unless_the_region_says_otherwise() {
    let mut bench = small_screen();
    let glass = Style { tsp: BLENDED, isp: 0xE400_0000, ..PLAIN };
    let panes =
        [polygon(TRANSLUCENT, glass, WHOLE, 0.8, 0x80FF_0000), polygon(TRANSLUCENT, glass, WHOLE, 0.4, 0x8000_00FF)];
    bench.draw(&[polygon(OPAQUE, PLAIN, LEFT, 0.6, GREEN), panes[0].clone(), panes[1].clone()]);
    assert_near(bench.pixel(16, 16) & 0xFF_FFFF, 0x80_7F00);
    assert_near(bench.pixel(48, 16) & 0xFF_FFFF, 0x80_0040);
    bench.put_regions([2, 2], 1 << 29);
    bench.draw(&panes);
    assert_near(bench.pixel(48, 16) & 0xFF_FFFF, 0x40_0080);
}

#[test]
fn the_secondary_buffer_takes_a_colour_and_gives_it_back() {
    let mut bench = small_screen();
    let (into, out_of) = (Style { tsp: SOLID | 1 << 24, ..PLAIN }, Style { tsp: SOLID | 1 << 25, ..PLAIN });
    bench.draw(&[polygon(TRANSLUCENT, into, WHOLE, 0.4, GREEN), polygon(TRANSLUCENT, out_of, LEFT, 0.5, RED)]);
    assert_eq!(bench.halves(), [GREEN, BLACK]);
}

#[test]
fn punch_through_drops_pixels_below_the_reference_alpha() {
    let mut bench = small_screen();
    bench.set_pvr(&[(0x11C, 0x80)]);
    let cut_out = Style { tsp: BLENDED, ..PLAIN };
    bench.draw(&[
        polygon(PUNCH_THROUGH, cut_out, WHOLE, 0.9, 0x7FFF_0000),
        polygon(PUNCH_THROUGH, cut_out, LEFT, 0.5, 0x8000_FF00),
    ]);
    assert_eq!(bench.halves().map(|pixel| pixel | BLACK), [GREEN, BLACK]);
}

#[test]
fn table_fog_follows_depth() {
    let mut bench = small_screen();
    let level = |index: u32| 255u32.saturating_sub(2 * index);
    bench.put_words(PVR + 0x200, &(0..128).map(|index| level(index) << 8 | level(index + 1)).collect::<Vec<_>>());
    // A density of 16, so that 1/w = 1.5 is 24, which is entry 4 * 16 + 8.
    bench.set_pvr(&[(0xB0, 0xFF), (0xB8, 0x8004)]);
    let foggy = Style { tsp: 0x2000_0000, ..PLAIN };
    bench.draw(&[polygon(OPAQUE, foggy, WHOLE, 0.01, RED), polygon(OPAQUE, foggy, LEFT, 1.5, RED)]);
    assert_eq!(bench.halves(), [BLACK | (255 - level(72)) << 16 | level(72), BLUE]);
}

#[test]
fn modifier_volumes_shade_only_what_is_inside_them() {
    let mut bench = small_screen();
    bench.set_pvr(&[(0x74, 0x180)]);
    let (floor, dark) = (Style { flags: SHADOWED, ..PLAIN }, 0xFF80_8080);
    let area = [0.0, 0.0, 40.0, 64.0];
    for (surfaces, volumes) in
        [(OPAQUE, OPAQUE_MODIFIER), (PUNCH_THROUGH, OPAQUE_MODIFIER), (TRANSLUCENT, TRANSLUCENT_MODIFIER)]
    {
        for (style, depths, instruction, expected) in [
            (floor, [0.4, 0.6], 1, [dark, WHITE]),
            (floor, [0.6, 0.8], 1, [WHITE, WHITE]),
            (floor, [0.4, 0.6], 2, [WHITE, dark]),
            (PLAIN, [0.4, 0.6], 1, [WHITE, WHITE]),
        ] {
            bench.draw(&[polygon(surfaces, style, WHOLE, 0.5, WHITE), volume(volumes, area, depths, instruction)]);
            assert_eq!(bench.halves(), expected, "list {surfaces}, {depths:?}, instruction {instruction}");
        }
    }

    bench.set_pvr(&[(0x74, 0)]);
    let mut two_faced = polygon(OPAQUE, Style { flags: 0xC0, ..PLAIN }, WHOLE, 0.5, 0);
    two_faced[4] = SOLID;
    two_faced[8..].chunks_mut(8).for_each(|vertex| vertex[4..6].copy_from_slice(&[RED, BLUE]));
    bench.draw(&[two_faced, volume(OPAQUE_MODIFIER, area, [0.4, 0.6], 1)]);
    assert_eq!(bench.halves(), [BLUE, RED]);
}

#[test]
fn a_tile_clip_keeps_a_polygon_inside_or_outside() {
    let mut bench = small_screen();
    for (mode, expected) in [(2, [RED, BLACK]), (3, [BLACK, RED])] {
        let clipped = polygon(OPAQUE, Style { flags: mode << 16, ..PLAIN }, WHOLE, 1.0, RED);
        bench.draw(&[vec![0x2000_0000, 0, 0, 0, 0, 0, 0, 1], clipped]);
        assert_eq!(bench.halves(), expected);
    }
}

#[test]
fn an_object_list_entry_draws_parameters_that_the_program_wrote() {
    let mut bench = small_screen();
    let corners = [[0.0, 0.0], [200.0, 0.0], [0.0, 200.0]]
        .map(|[x, y]: [f32; 2]| [x.to_bits(), y.to_bits(), 1f32.to_bits(), GREEN]);
    bench.put_words(VRAM + PARAMETERS + 0x4000, &[&[NEAREST, SOLID, 0], corners.as_flattened()].concat());
    bench.draw(&[vec![0x4000_0000, 0x8020_1000, 0, 0, 1, 0, 1, 1]]);
    assert_eq!(bench.halves(), [BLACK, GREEN]);
}

#[test]
fn a_second_pass_draws_over_the_first() {
    let mut bench = Bench::new();
    bench.set_up_screen([2, 2]);
    bench.send_scene(&[polygon(OPAQUE, PLAIN, LEFT, 0.8, RED)]);
    bench.set_pvr(&[(0x124, OBJECT_LISTS + 0x1000), (0x160, 1 << 31)]);
    bench.get(PVR + 0x160);
    bench.send_list(OPAQUE, &polygon(OPAQUE, PLAIN, WHOLE, 0.5, GREEN));
    let pass = |tile: u32, flags: u32, lists: u32| {
        [flags | (tile / 2) << 8 | (tile % 2) << 2, lists + 32 * tile, !0, !0, !0, !0]
    };
    let passes = |tile: u32| {
        [pass(tile, 1 << 28, OBJECT_LISTS), pass(tile, 1 << 30 | u32::from(tile == 3) << 31, OBJECT_LISTS + 0x1000)]
    };
    bench.put_words(VRAM + REGIONS + 24, &(0..4).flat_map(passes).flatten().collect::<Vec<_>>());
    bench.render();
    bench.assert_clean();
    assert_eq!(bench.halves(), [RED, GREEN]);
}

#[test]
fn each_framebuffer_format_packs_and_displays() {
    let mut bench = small_screen();
    bench.put_background(0xFF88_48C8);
    for (control, packed, display) in [
        (0x8000, 0xC539_C539, Some(0)),
        (1, 0x8A59_8A59, Some(1)),
        (2, 0xF84C_F84C, None),
        (0x80_0003, 0xC539_C539, Some(0)),
        (4, 0xC888_48C8, Some(2)),
        (0x1205, 0x1288_48C8, Some(3)),
        (6, 0xFF88_48C8, Some(3)),
    ] {
        bench.set_pvr(&[(0x48, control)]);
        bench.draw(&[]);
        if let Some(depth) = display {
            bench.set_pvr(&[(0x44, 0x80_0001 | depth << 2)]);
            assert_eq!(bench.devices.picture().rgb[..6], [0x88, 0x48, 0xC8, 0x88, 0x48, 0xC8], "{control:#x}");
        }
        assert_eq!(bench.pixel(0, 0), packed, "{control:#x}");
    }
}

#[test]
fn the_scaler_halves_the_picture_and_the_clip_spares_the_rest() {
    let mut bench = small_screen();
    bench.draw(&[polygon(OPAQUE, PLAIN, WHOLE, 1.0, GREEN)]);
    bench.set_pvr(&[(0xF4, 0x1_0800), (0x118, 0x8040), (0x68, 31 << 16 | 2)]);
    bench.draw(&[polygon(OPAQUE, PLAIN, [0.0, 0.0, 33.0, 32.0], 1.0, BLUE)]);
    let pixels = [(1, 4), (15, 4), (16, 4), (17, 4), (8, 16), (8, 32)].map(|(x, y)| bench.pixel(x, y));
    assert_eq!(pixels, [GREEN, BLUE, 0xFF00_0080, BLACK, 0xFF00_0040, GREEN]);
}

#[test]
fn only_the_frame_that_is_looked_at_is_drawn_and_with_the_textures_that_it_had() {
    let mut bench = small_screen();
    let textured = Style { flags: TEXTURED, texture: 1 << 27, ..PLAIN };
    for frame in 0..20 {
        bench.put_words(TEXTURES, &[0x001F_001F; 32]);
        bench.set_pvr(&[(0x60, FRAMEBUFFER + frame % 2 * 0x8000)]);
        bench.draw(&[polygon(OPAQUE, textured, WHOLE, 1.0, WHITE)]);
        bench.put_words(TEXTURES, &[0xF800_F800; 32]);
    }
    assert_eq!(bench.devices.pvr.draws(), 0);
    assert_eq!(bench.devices.picture().rgb[..3], [0, 0, 255]);
    assert_eq!(bench.devices.pvr.draws(), 1);
}

#[test]
fn a_render_can_be_the_texture_of_the_next() {
    let mut bench = small_screen();
    bench.set_pvr(&[(0x60, 1 << 24 | 0x8000), (0x48, 1), (0x4C, 16)]);
    bench.draw(&[polygon(OPAQUE, PLAIN, LEFT, 1.0, GREEN)]);
    bench.set_pvr(&[(0x60, FRAMEBUFFER), (0x48, 6), (0x4C, 32)]);
    let textured = Style { flags: TEXTURED, tsp: SOLID | 0o33, texture: 3 << 26 | 0x1000, ..PLAIN };
    bench.draw(&[polygon(OPAQUE, textured, WHOLE, 1.0, WHITE)]);
    bench.set_pvr(&[(0x60, 1 << 24 | 0x8000), (0x48, 1), (0x4C, 16)]);
    bench.draw(&[polygon(OPAQUE, PLAIN, WHOLE, 1.0, RED)]);
    bench.get(TEXTURES + 0x8000);
    assert_eq!(bench.halves(), [GREEN, BLACK]);
}

/// The readings are those of validation/pvrtime/hardware.txt in Bruceleeto/flycast.
#[test]
fn render_times_are_within_a_tenth_of_a_consoles() {
    for (list, quads, [width, height], milliseconds) in [
        (OPAQUE, 16, [2, 2], 3.166),
        (OPAQUE, 2048, [2, 2], 4.817),
        (OPAQUE, 1, [640, 480], 3.156),
        (OPAQUE, 16, [640, 480], 3.322),
        (OPAQUE, 32, [640, 480], 6.360),
        (OPAQUE, 400, [32, 32], 3.261),
        (TRANSLUCENT, 1, [640, 480], 6.262),
        (TRANSLUCENT, 8, [640, 480], 28.045),
        (TRANSLUCENT, 400, [32, 32], 7.317),
    ] {
        let mut bench = Bench::new();
        bench.set_up_screen([20, 15]);
        let quad = |index: u32| {
            let (x, y) = (index * 37 % (641 - width), index * 53 % (481 - height));
            polygon(list, PLAIN, [x, y, x + width, y + height].map(|edge| edge as f32), 1.0, RED)
        };
        bench.send_scene(&(0..quads).map(quad).collect::<Vec<_>>());
        let modelled = bench.time(Bench::render);
        bench.assert_clean();
        println!("list {list}, {quads} of {width}x{height}: {modelled:.3} ms, console {milliseconds}");
        assert!((modelled / milliseconds - 1.0).abs() < 0.1, "{modelled} ms for {milliseconds}");
    }
}

/// With the rules switched off, a program can feed the PVR anything.
#[test]
fn nonsense_in_lists_and_registers_is_survived() {
    let mut random = Random(2);
    let (mut reports, mut bench) = (0, small_screen());
    for _ in 0..if std::env::var_os("DC_SOAK").is_some_and(|value| value == "1") { 20_000 } else { 150 } {
        bench.set_pvr(&[(0x08, 3), (0xF4, 0x400)]);
        bench.set_up_screen([2, 2]);
        let mut part = |list| {
            let style =
                Style { flags: random.below(256), isp: random.word(), tsp: random.word(), texture: random.word() };
            let mut words = polygon(list, style, WHOLE, 0.5, random.word()).repeat(2);
            for _ in 0..random.below(4) {
                let (index, word) = (random.below(80) as usize, random.word());
                words[index] = random.pick(&[word, 0, 0x7F80_0000, 0xFFC0_0000, 0x7F7F_FFFF, 0xFF7F_FFFF, 1]);
            }
            words
        };
        let lists = [0, 1, 2, 3, 4].map(|list| [part(list), vec![0; 16]].concat());
        bench.begin_lists();
        lists.iter().for_each(|words| bench.burst(TA, words));
        bench.put(PVR + 4 * (8 + random.below(64)), random.word());
        bench.put(VRAM + random.pick(&[REGIONS, OBJECT_LISTS, BACKGROUND]) + 4 * random.below(30), random.word());
        bench.put(PVR + 0x14, 1);
        bench.run_for(4_000_000);
        let picture = bench.devices.picture();
        assert_eq!(picture.rgb.len() as u32, picture.width * picture.height * 3);
        reports += bench.broken().len();
    }
    assert!(reports > 100);
}
