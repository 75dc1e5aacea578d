//! One picture with a cell for each thing that the core can draw, for comparing renderers.

use super::program::Program;
use super::steps::*;
use super::textures::{BILINEAR, COMPRESSED, MIPMAPPED, RGB565, UNTWIDDLED, pack, twiddled};

const SIDE: u32 = 32;
const SIZES: u32 = 0o22;
const MODULATE: u32 = 3 << 6;
const COLOURS: [u32; 4] = [0xFFFF_4020, 0xC020_FF40, 0x8040_20FF, 0x40FF_FFFF];

/// The cells are 64 pixels square, ten to a row.
pub struct Gallery {
    pub names: Vec<&'static str>,
    program: Program,
    parts: Vec<Vec<u32>>,
    free: u32,
}

/// A ramp each way, and a chequer, as alpha, red, green and blue.
fn pattern([x, y]: [u32; 2]) -> [u32; 4] {
    [255 - 4 * (x + y), 8 * x, 8 * y, (x / 8 + y / 8) % 2 * 255]
}

fn rgb565(texel: [u32; 2]) -> u32 {
    let [_, red, green, blue] = pattern(texel);
    red >> 3 << 11 | green >> 2 << 5 | blue >> 3
}

fn texels(encode: impl Fn([u32; 2]) -> u32, bits: usize) -> Vec<u32> {
    pack(twiddled([0, 0], SIDE, SIDE).into_iter().map(encode), bits)
}

impl Gallery {
    /// The cells' names, and a program that draws them every frame.
    pub fn build() -> (Vec<&'static str>, Vec<u8>) {
        let mut gallery = Gallery { names: Vec::new(), program: Program::default(), parts: Vec::new(), free: 0 };
        let program = &mut gallery.program;
        program.set_up_screen([20, 15]);
        program.put_background(0xFF30_4050);
        program.set_pvr(&[
            (0x108, 3),
            (0xE4, 1),
            (0x11C, 0x90),
            (0x74, 0x160),
            (0xB0, 0xE0E0),
            (0xB4, 0xFF_00FF),
            (0xB8, 0x8005),
        ]);
        program.set_pvr(&[(0xBC, 0xFFC0_C0C0), (0xC0, 0x0040_4040)]);
        program.put_words(
            PVR + 0x200,
            &(0..128).map(|index| (255 - 2 * index) << 8 | 253u32.saturating_sub(2 * index)).collect::<Vec<_>>(),
        );
        program.put_words(
            PVR + 0x1000,
            &(0..1024).map(|index| 0xFF00_0000 | (index % 16) << 20 | (index / 16) << 10 | 0x40).collect::<Vec<_>>(),
        );
        gallery.add_formats();
        gallery.add_shading();
        gallery.add_lists();
        let Gallery { names, mut program, parts, .. } = gallery;
        program.forever(|program| {
            program.send_scene(&parts);
            program.render();
            program.await_frames(1);
            program.put(PVR + 0x50, FRAMEBUFFER);
        });
        (names, program.assemble())
    }

    /// Gives the texture's address, as its control word holds it.
    fn upload(&mut self, words: &[u32]) -> u32 {
        let address = self.free;
        self.program.put_words(TEXTURES + address, words);
        self.free += (4 * words.len() as u32).next_multiple_of(4096);
        address / 8
    }

    /// The latest cell, less a margin.
    fn area(&self) -> [f32; 4] {
        let cell = self.names.len() - 1;
        let (left, top) = ((cell % 10 * 64) as f32, (cell / 10 * 64) as f32);
        [left + 2.0, top + 2.0, left + 62.0, top + 62.0]
    }

    /// Adds a cell with a square whose right side is the nearer.
    fn add(&mut self, name: &'static str, list: u32, style: Style, reach: f32) {
        self.names.push(name);
        let mut vertices = rectangle(self.area(), 0.25, reach, [0; 2]);
        for (index, vertex) in vertices.chunks_mut(8).enumerate() {
            (vertex[3], vertex[6], vertex[7]) =
                ([0.25f32, 0.5][index % 2].to_bits(), COLOURS[index], COLOURS[3 - index] & 0xFF3F_3F3F);
        }
        self.parts.push([&style.header(list)[..], &vertices].concat());
    }

    fn add_texture(&mut self, name: &'static str, tsp: u32, texture: u32, words: &[u32]) -> Style {
        let style =
            Style { flags: TEXTURED | GOURAUD, tsp: BLENDED | tsp, texture: texture | self.upload(words), ..PLAIN };
        self.add(name, TRANSLUCENT, style, 1.0);
        style
    }

    fn add_formats(&mut self) {
        let usual = SIZES | BILINEAR;
        let argb1555 = |texel| {
            pattern(texel)
                .into_iter()
                .zip([1, 5, 5, 5])
                .fold(0, |packed, (level, bits)| packed << bits | level >> (8 - bits))
        };
        let rows = |encode: &dyn Fn([u32; 2]) -> u32| {
            pack((0..SIDE * SIDE).map(|index| encode([index % SIDE, index / SIDE])), 16)
        };
        let yuv =
            |[x, y]: [u32; 2]| (64 + pattern([x, y])[3] / 2) << 8 | if x % 2 == 0 { 64 + 4 * x } else { 64 + 4 * y };
        self.add_texture("ARGB1555", usual, 0, &texels(argb1555, 16));
        self.add_texture("untwiddled", usual, RGB565 | UNTWIDDLED, &rows(&rgb565));
        self.add_texture(
            "oblong",
            0o31 | BILINEAR,
            RGB565,
            &pack(twiddled([0, 0], 64, 16).into_iter().map(|[x, y]| rgb565([x / 2, 2 * y])), 16),
        );
        self.add_texture("YUV422", usual, 3 << 27 | UNTWIDDLED, &rows(&yuv));
        self.add_texture("twiddled YUV422", usual, 3 << 27, &texels(yuv, 16));
        self.add_texture("4-bit palette", SIZES, 5 << 27 | 40 << 21, &texels(|[x, y]| x / 8 + y / 8 * 4, 4));
        self.add_texture("8-bit palette", SIZES, 6 << 27 | 2 << 25, &texels(|[x, y]| x / 2 + y / 2 * 16, 8));
        let codebook = texels(rgb565, 16);
        self.add_texture(
            "VQ",
            usual,
            COMPRESSED | RGB565,
            &[&codebook[..], &pack((0..256).map(|code| code ^ 0xC0), 8)].concat(),
        );
        let stride = Style {
            flags: TEXTURED,
            tsp: SOLID | 0o32,
            texture: RGB565 | UNTWIDDLED | 1 << 25 | self.upload(&rows(&rgb565)),
            ..PLAIN
        };
        self.add("stride", OPAQUE, stride, 0.49);
        let bumps = self.upload(&texels(|[x, y]| (8 * y) << 8 | (8 * x), 16));
        self.add(
            "bump map",
            TRANSLUCENT,
            Style { flags: TEXTURED | 4, tsp: BLENDED | SIZES, texture: 4 << 27 | bumps, ..PLAIN },
            1.0,
        );

        // The large levels are red, and the small ones blue.
        let level = |log: u32| vec![(6 * log) << 11 | (31 - 6 * log); 1 << (2 * log)];
        let mipmaps = MIPMAPPED | RGB565 | self.upload(&pack([0; 3].into_iter().chain((0..=5).flat_map(level)), 16));
        let indices = pack([0].into_iter().chain((1..=5).flat_map(|log| vec![50 * log; 1 << (2 * log - 2)])), 8);
        let flat_codes: Vec<u32> = (0..512).map(|word| 0x0020_0020 * (word / 8)).collect();
        let compressed = MIPMAPPED | COMPRESSED | RGB565 | self.upload(&[flat_codes, indices].concat());
        for (name, texture, reach) in
            [("largest mipmap", mipmaps, 1.0), ("third mipmap", mipmaps, 7.5), ("VQ mipmap", compressed, 7.5)]
        {
            self.names.push(name);
            let style = Style { flags: TEXTURED, tsp: SOLID | usual | 4 << 8, texture, ..PLAIN };
            self.parts.push([&style.header(OPAQUE)[..], &rectangle(self.area(), 0.5, reach, [!0, 0])].concat());
        }
    }

    fn add_shading(&mut self) {
        let smooth = Style { flags: GOURAUD, ..PLAIN };
        self.add("flat", OPAQUE, PLAIN, 1.0);
        self.add("Gouraud", OPAQUE, smooth, 1.0);
        self.add("culled", OPAQUE, Style { isp: NEAREST | 3 << 27, ..smooth }, 1.0);
        self.add("not culled", OPAQUE, Style { isp: NEAREST | 2 << 27, ..smooth }, 1.0);
        self.add("table fog", OPAQUE, Style { tsp: 0x2000_0000, ..smooth }, 1.0);
        self.add("colour clamp", OPAQUE, Style { tsp: SOLID | 1 << 21, ..smooth }, 1.0);

        let argb4444 = |texel| pattern(texel).into_iter().fold(0, |packed, level| packed << 4 | level >> 4);
        let decal = self.add_texture("ARGB4444", SIZES | BILINEAR, 2 << 27, &texels(argb4444, 16));
        for (name, tsp, reach) in [
            ("modulate", 1 << 6, 1.0),
            ("decal alpha", 2 << 6, 1.0),
            ("modulate alpha", MODULATE, 1.0),
            ("texture alpha ignored", 1 << 19, 1.0),
            ("repeat", 0, 2.0),
            ("mirror u, clamp v", 1 << 18 | 1 << 15, 2.0),
            ("clamp u, mirror v", 1 << 16 | 1 << 17, 2.0),
        ] {
            self.add(name, TRANSLUCENT, Style { tsp: decal.tsp | tsp, ..decal }, reach);
        }
        let glossy = Style { flags: decal.flags | 4, tsp: SOLID | SIZES | MODULATE, ..decal };
        self.add("offset colour", OPAQUE, glossy, 1.0);
        self.add("vertex fog", OPAQUE, Style { tsp: glossy.tsp ^ 3 << 22, ..glossy }, 1.0);
        self.add("punch-through", PUNCH_THROUGH, decal, 1.0);

        self.names.push("sprite");
        let [left, top, right, bottom] = self.area();
        let mut sprite =
            vec![0xA000_0009, NEAREST, SOLID | SIZES | MODULATE, decal.texture, 0xFFFF_C080, 0, 0, 0, 0xF000_0000];
        sprite.extend([left, top, 1.0, right, top, 1.0, right, bottom, 1.0, left, bottom, 0.0].map(f32::to_bits));
        sprite.extend([0, 0x3F80_0000, 0x3F80_3F80]);
        self.parts.push(sprite);
    }

    fn add_lists(&mut self) {
        let smooth = Style { flags: GOURAUD, ..PLAIN };
        for (name, factors) in [("add", 0o11), ("multiply", 0o20), ("invert", 0o30), ("screen", 0o13)] {
            self.add(name, TRANSLUCENT, Style { tsp: factors << 26 | 0x90_0000, ..smooth }, 1.0);
        }
        self.add("sorted", TRANSLUCENT, Style { tsp: BLENDED, ..smooth }, 1.0);
        self.parts.push(polygon(TRANSLUCENT, Style { tsp: BLENDED, ..PLAIN }, self.area(), 0.1, 0xC0FF_FF00));
        self.add("intersecting", OPAQUE, smooth, 1.0);
        self.parts.push(polygon(OPAQUE, PLAIN, self.area(), 0.375, 0xFF80_8080));
        self.add("shadow volume", OPAQUE, Style { flags: GOURAUD | SHADOWED, ..PLAIN }, 1.0);
        self.parts.push(volume(OPAQUE_MODIFIER, self.area(), [0.3125, 0.4375], 1));
    }
}
