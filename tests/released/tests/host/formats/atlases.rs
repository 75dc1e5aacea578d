//! `.dcspr` and `.dcfont`.

use dc_formats::Buffer;
use dc_formats::atlas::Region;
use dc_formats::font::{self, Font, Glyph};
use dc_formats::sprites::{Builder, Frame, Sheet, Sprite};

use super::sample;

fn region(page: u32, offset: [i16; 2], size: [u16; 2]) -> Region {
    Region { uv: [[0.25, 0.5], [0.75, 1.0]], offset, size, page }
}

#[test]
fn a_sprite_sheet_opens() {
    let file = sample("sheet.dcspr");
    let sheet = Sheet::parse(&file).unwrap();
    let sprites = [
        Sprite { number: 2, name: "zèbre", size: [8, 4], region: region(0, [0, 0], [8, 4]) },
        Sprite { number: 5, name: "", size: [1, 1], region: Region::default() },
        Sprite { number: 9, name: "ant", size: [16, 20], region: region(1, [1, -2], [12, 14]) },
    ];
    assert_eq!(Vec::from_iter(sheet.pages()), ["a.dctex", "ui/b.dctex"]);
    assert_eq!(Vec::from_iter(sheet.sprites()), sprites);
    assert_eq!([sheet.named("zèbre"), sheet.get(5), sheet.named("ant")], sprites.map(Some));
    assert_eq!((sprites[0].region.map_uv([0.5, 0.5]), sprites[1].region.is_empty()), ([0.5, 0.75], true));

    let walk = sheet.view("walk").unwrap();
    let loops = walk.loops().map(|it| (it.name(), it.continues(), it.frames().len(), it.duration()));
    assert_eq!(Vec::from_iter(loops), [("left", true, 2, 150), ("right", false, 1, 1)]);
    let frames = [99, 100].map(|time| walk.named("left").unwrap().frame_at(time));
    let frames = frames.map(|it| (it.sprite, it.delay, it.is_flipped(), it.offset, it.event));
    assert_eq!(frames, [(9, 100, false, [0, 0], 0), (2, 50, true, [-3, 4], 77)]);
}

#[test]
fn a_font_opens() {
    let file = sample("font.dcfont");
    let font = Font::parse(&file).unwrap();
    assert_eq!((font.line_height(), font.baseline(), font.kerning_count()), (16, 12, 3));
    assert_eq!(Vec::from_iter(font.pages()), ["a.dctex", "b.dctex"]);
    assert_eq!(
        Vec::from_iter(font.glyphs().iter().map(|glyph| (glyph.character(), *glyph.region(), glyph.advance()))),
        [
            (' ', Region::default(), 4),
            ('A', region(0, [1, 2], [9, 10]), 10),
            ('V', region(0, [-1, 2], [9, 10]), 9),
            ('\u{FFFD}', region(1, [0, 0], [6, 6]), 7),
            ('🎲', region(1, [0, 1], [14, 14]), 15),
        ]
    );
    assert_eq!(
        Vec::from_iter(font.layout("AVA🎲\nx").map(|(pen, glyph)| (pen, glyph.character()))),
        [([0, 0], 'A'), ([8, 0], 'V'), ([16, 0], 'A'), ([29, 0], '🎲'), ([0, 16], '\u{FFFD}')]
    );
}

#[test]
fn sheets_and_fonts_are_made() {
    let mut builder = Builder::new(&["page.dctex"]);
    builder.add_sprite(Sprite { number: 7, name: "coin", size: [4, 4], region: Region::default() });
    builder.add_view("spin", [("", false, &[Frame::new(7, 100).with_flip(true)][..])]);
    let file = Buffer::from(&builder.finish().unwrap()[..]);
    assert_eq!(Vec::from_iter(Sheet::parse(&file).unwrap().views().map(|view| view.name())), ["spin"]);

    let glyphs = [Glyph::new('A', Region::default(), 10)];
    let file = Buffer::from(&font::write(16, 12, &["page.dctex"], &glyphs, &[('A', 'A', -2)]).unwrap()[..]);
    let font = Font::parse(&file).unwrap();
    let glyph = font.glyph('A').unwrap();
    assert_eq!((font.measure("AA\n"), font.kerning(glyph, glyph)), ([18, 32], -2));
}
