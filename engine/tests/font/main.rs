//! Makes the built-in font from its strokes, so that no game's build has to. `DC_BLESS=1` rewrites its two files.

#![cfg(not(target_vendor = "sega"))]

mod pen;

use std::path::Path;

use dc_formats::atlas::Region;
use dc_formats::font::{self, Glyph};
use dc_formats::texture::{Image, Layout, PixelFormat};

const PAGE: [usize; 2] = [512, 256];
const LINE: u16 = 32;
const BASELINE: u16 = 25;
/// From the pen's centre to the edge of the letter's own space.
const SIDE: f32 = 3.0;
const SPACE: i16 = 8;
const TIGHTEST: i32 = -3;
/// Other characters are made from these.
const PARTS: &str = "ıˆ˜˚○◯";

/// Ink from 0 to 15, by pixels from the pen at the top of the line.
struct Letter {
    character: char,
    advance: i16,
    ink: Vec<([i32; 2], u8)>,
}

impl Letter {
    fn new(character: char, shape: &pen::Shape) -> Self {
        let [left, right] = shape.extent(0);
        // Figures have one width, so that a score does not jiggle. A narrow letter's accent may overhang.
        let (left, right) = match character {
            '0'..='9' => (0.0, 10.0),
            'ì'..='ï' => (-1.0, 1.0),
            _ => (left, right),
        };
        let advance = (right - left + 2.0 * SIDE).round() as i16;
        let pixels = (-4..34).flat_map(|y| (-4..i32::from(advance) + 4).map(move |x| [x, y]));
        let ink = pixels.map(|[x, y]| {
            let center = [x as f32 + left - (SIDE - 1.0), f32::from(BASELINE) - 2.0 - y as f32];
            ([x, y], (shape.coverage(center) * 15.0).round() as u8)
        });
        Self { character, advance, ink: ink.filter(|&(_, ink)| ink > 0).collect() }
    }

    /// The corner and size of its ink, with a clear texel all round for the filter to fade into.
    fn bounds(&self) -> [[i32; 2]; 2] {
        let along = |axis: usize| self.ink.iter().map(move |(place, _)| place[axis]);
        let corner = [0, 1].map(|axis| along(axis).min().unwrap() - 1);
        [corner, [0, 1].map(|axis| along(axis).max().unwrap() + 2 - corner[axis])]
    }

    /// For each row, the first and last columns with ink in it or near it.
    fn profile(&self) -> Vec<Option<[i32; 2]>> {
        let row = |y: i32| {
            let near = self.ink.iter().filter(|(place, ink)| *ink > 7 && (place[1] - y).abs() <= 1);
            Some([near.clone().map(|(place, _)| place[0]).min()?, near.map(|(place, _)| place[0]).max()?])
        };
        (0..LINE.into()).map(row).collect()
    }
}

/// Closes half of the room that two letters leave between them, beyond what two upright stems do.
fn kerning(letters: &[Letter]) -> Vec<(char, char, i16)> {
    let kerned =
        letters.iter().filter(|letter| letter.character.is_ascii_alphabetic() || ".,".contains(letter.character));
    let profiles: Vec<_> = kerned.map(|letter| (letter, letter.profile())).collect();
    let mut pairs = Vec::new();
    for (first, first_rows) in profiles.iter().filter(|(letter, _)| letter.character.is_alphabetic()) {
        for (second, second_rows) in &profiles {
            let rows = first_rows.iter().zip(second_rows);
            let gaps = rows.filter_map(|(a, b)| Some(i32::from(first.advance) - (*a)?[1] + (*b)?[0] - 4));
            let amount = gaps.min().map_or(0, |gap| (-(gap + 1) / 2).clamp(TIGHTEST, 0));
            pairs.push((first.character, second.character, amount as i16));
        }
    }
    pairs
}

/// The `.dcfont` and the `.dctex`.
fn make() -> [Vec<u8>; 2] {
    let shapes = pen::read(include_str!("strokes.txt"));
    let shapes = shapes.iter().filter(|(character, _)| !PARTS.contains(**character));
    let mut letters: Vec<_> = shapes.map(|(&character, shape)| Letter::new(character, shape)).collect();
    letters.sort_by_key(|letter| -letter.bounds()[1][1]);

    let mut glyphs = [' ', '\u{A0}'].map(|space| Glyph::new(space, Region::default(), SPACE)).to_vec();
    glyphs.push(Glyph::new('\u{AD}', Region::default(), 0));
    let mut page = vec![[0; PAGE[0]]; PAGE[1]];
    let (mut at, mut next_shelf) = ([0, 0], 0);
    for letter in &letters {
        let [corner, size] = letter.bounds();
        if at[0] + size[0] > PAGE[0] as i32 {
            at = [0, next_shelf];
        }
        next_shelf = next_shelf.max(at[1] + size[1] + 1);
        assert!(next_shelf <= PAGE[1] as i32, "the page is full at {}", letter.character);
        for &([x, y], ink) in &letter.ink {
            page[(at[1] + y - corner[1]) as usize][(at[0] + x - corner[0]) as usize] = ink;
        }
        let uv = [0, 1].map(|end| [0, 1].map(|axis| (at[axis] + end * size[axis]) as f32 / PAGE[axis] as f32));
        let region = Region { uv, offset: corner.map(|n| n as i16), size: size.map(|n| n as u16), page: 0 };
        glyphs.push(Glyph::new(letter.character, region, letter.advance));
        at[0] += size[0] + 1;
    }

    let layout = Layout::twiddled(PixelFormat::Palette4, PAGE[0] as u32, PAGE[1] as u32).unwrap();
    let texels = layout.arrange(|_, x, y| page[y as usize][x as usize].into());
    let palette: [_; 16] = std::array::from_fn(|ink| [255, 255, 255, ink as u8 * 17]);
    [
        font::write(LINE, BASELINE, &["built-in.dctex"], &glyphs, &kerning(&letters)).unwrap(),
        Image::from_layout(layout, &texels, &palette).unwrap().to_bytes(),
    ]
}

#[test]
fn the_built_in_font_is_what_its_strokes_draw() {
    for (name, made) in ["built-in.dcfont", "built-in.dctex"].into_iter().zip(make()) {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/gui").join(name);
        if std::env::var_os("DC_BLESS").is_some() {
            std::fs::write(&path, &made).unwrap();
        }
        assert!(std::fs::read(&path).unwrap() == made, "{name} is out of date: run this test with DC_BLESS=1");
    }
}
