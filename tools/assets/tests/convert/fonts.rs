//! Fonts of every format.

use dc_formats::font::Font;
use dc_formats::texture::{Image, PixelFormat};
use serde_json::json;

use crate::pictures::damage;
use crate::sprites::draw;
use crate::support::{corpus, fuzz};
use crate::{Project, png};

const TEXT: &str = "info face=\"A b\" size=8 charset=\"\" unicode=1
common lineHeight=8 base=6 scaleW=8 scaleH=8 pages=1 packed=0
page id=0 file=\"Pages\\Été 0.png\"
chars count=3
char id=65 x=0 y=0 width=3 height=2 xoffset=1 yoffset=2 xadvance=5 page=0 chnl=4
char id=1046 x=4 y=4 width=2 height=3 xoffset=0 yoffset=1 xadvance=3 page=0 chnl=1
char id=-1 x=0 y=0 width=1 height=1 xoffset=0 yoffset=0 xadvance=7 page=0 chnl=15
kernings count=1
kerning first=65 second=1046 amount=-2
";

const OUTLINES: [(&str, &[u8]); 3] = [
    ("a.ttf", include_bytes!("../fixtures/fonts/gpos.ttf")),
    ("a.TTF", include_bytes!("../fixtures/fonts/kern.ttf")),
    ("a.otf", include_bytes!("../fixtures/fonts/cff.otf")),
];

fn xml() -> String {
    let element = |line: &str| {
        let quoted = line.split(' ').map(|word| match word.split_once('=') {
            Some((key, value)) if !value.starts_with('"') => format!("{key}=\"{value}\""),
            _ => word.to_owned(),
        });
        format!("  <{} />\n", quoted.collect::<Vec<_>>().join(" "))
    };
    format!("<?xml version=\"1.0\"?>\n<font>\n{}</font>\n", TEXT.lines().map(element).collect::<String>())
}

fn binary() -> Vec<u8> {
    let words = |words: &[i16]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<u8>>();
    let blocks = [
        vec![8, 0, 0x40, 0],
        words(&[8, 6, 8, 8, 1, 0, 0]),
        "Pages\\Été 0.png\0".into(),
        words(
            &[[65, 0, 0, 0, 3, 2, 1, 2, 5, 0], [1046, 0, 4, 4, 2, 3, 0, 1, 3, 0], [-1, -1, 0, 0, 1, 1, 0, 0, 7, 0]]
                .concat(),
        ),
        words(&[65, 0, 1046, 0, -2]),
    ];
    let blocks = (1..).zip(blocks).flat_map(|(kind, block)| [vec![kind, block.len() as u8, 0, 0, 0], block].concat());
    b"BMF\x03".iter().copied().chain(blocks).collect()
}

/// Slots up to 0x80, which is the euro sign. That and `A` share a glyph nine pixels wide.
fn wfn() -> Vec<u8> {
    let table = (0..=0x80).flat_map(|code| [if code == 65 || code == 0x80 { 17 } else { 0 }, 0]);
    b"WGT Font File  \x19\0\x09\0\x02\0\x80\x80\x7F\0".iter().copied().chain(table).collect()
}

fn is_inked(x: u32, y: u32) -> bool {
    (x, y) != (1, 0) && (x, y) != (5, 6)
}

fn with_page(font: impl AsRef<[u8]>, pixel: fn(u8) -> [u8; 4]) -> Project {
    let project = Project::new();
    project.put("a.fnt", font).put("pages/été 0.PNG", png(8, 8, |x, y| pixel(255 * u8::from(is_inked(x, y)))));
    project
}

fn white(alpha: u8) -> [u8; 4] {
    [255, 255, 255, alpha]
}

/// A glyph from the pen, with `#` for solid white, `+` for anything else that shows, and `/` after each row.
fn look(project: &Project, character: char, size: [u16; 2]) -> String {
    let file = project.read("a.dcfont");
    let font = Font::parse(&file).unwrap();
    let pixels = draw(project, font.pages(), font.glyph(character).unwrap().region(), size);
    let mark = |pixel: &[u8; 4]| match pixel {
        [255, 255, 255, 255] => '#',
        [.., 0] => '.',
        _ => '+',
    };
    pixels.chunks(size[0].into()).flat_map(|row| row.iter().map(mark).chain(['/'])).collect()
}

#[test]
fn text_is_laid_out_with_offsets_kerning_and_stand_ins() {
    let project = with_page(TEXT, white);
    let file = project.result("a.dcfont");
    let font = Font::parse(&file).unwrap();
    let placed: Vec<_> = font.layout("AЖA\r\n\u{A0}z\tЖ").map(|(pen, glyph)| (pen, glyph.character())).collect();
    let second_line = [([0, 8], ' '), ([2, 8], '\u{FFFD}'), ([9, 8], ' '), ([17, 8], 'Ж')];
    assert_eq!(placed, [&[([0, 0], 'A'), ([3, 0], 'Ж'), ([6, 0], 'A')][..], &second_line].concat());
    assert_eq!((font.measure("AЖ\nA"), font.baseline()), ([6, 16], 6));
    assert_eq!(look(&project, 'A', [4, 4]), "..../..../.#.#/.###/");
    assert_eq!(look(&project, 'Ж', [2, 4]), "../##/##/#./");
    assert_eq!(Image::parse(&project.read("a.font0.dctex")).unwrap().format(), PixelFormat::Palette4);
    assert!(!project.output("pages").exists());
}

#[test]
fn every_way_of_saving_a_bmfont_gives_the_same_font() {
    let outputs = |project: Project| {
        let files = [project.result("a.dcfont").to_vec(), project.read("a.font0.dctex").to_vec()];
        assert!(!project.output("pages").exists());
        files
    };
    let expected = outputs(with_page(TEXT, white));
    let mut files =
        vec![binary(), TEXT.replace(" x=", " letter=\"\"\"\tx = ").replace("xadvance=5", "xadvance=5.2").into()];
    for text in [TEXT.to_owned(), xml()] {
        files.push(format!("\u{FEFF}\n{}", text.replace('\n', " \r\n")).into());
        files.push(format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect());
        files.push(text.trim().chars().map(|character| character as u8).collect());
    }
    for file in files {
        assert!(outputs(with_page(&file, white)) == expected, "{}", String::from_utf8_lossy(&file));
    }
    for pixel in [|alpha| [0, 0, 0, alpha], |grey| [grey, grey, grey, 255], |both| [both; 4]] {
        assert!(outputs(with_page(TEXT, pixel)) == expected);
    }
}

#[test]
fn colours_stay_and_packed_channels_come_apart() {
    let project = with_page(TEXT, |alpha| [255, 0, 0, alpha]);
    project.convert().unwrap();
    assert_eq!(look(&project, 'Ж', [2, 4]), "../++/++/+./");
    let project = with_page(TEXT.replace("packed=0", "packed=1"), |ink| [ink, 0, !ink, 0]);
    project.convert().unwrap();
    assert_eq!([look(&project, 'A', [4, 3]), look(&project, 'Ж', [2, 4])], ["..../..../.#.#/", "../../../.#/"]);
}

#[test]
fn a_missing_page_is_named_and_a_renamed_one_is_found() {
    let project = Project::new();
    project.put("a.fnt", TEXT).assert_fails("a.fnt: its page Pages\\Été 0.png is missing");
    let by_hand = dc_assets::convert(&[project.asset("a.fnt")], &Project::new().output(""), &Default::default());
    assert!(by_hand.unwrap().warnings[0].contains("so its glyphs are boxes"));
    assert!(project.put("A.png", png(8, 8, |_, _| white(136))).convert().unwrap().warnings.is_empty());
    assert_eq!(look(&project, 'Ж', [2, 2]), "../++/");
}

#[test]
fn mistakes_in_a_bmfont_are_explained() {
    for (file, expected) in [
        (TEXT.replace("width=2", "width=wide").into_bytes(), "a.fnt:6: `width` is \"wide\""),
        (xml().replace(" base=\"6\"", "").into(), "a.fnt:4: `base` is missing"),
        (TEXT.replace("x=4", "x=7").into(), "character 1046 is outside"),
        (TEXT.replace("width=2", "width=60000").into(), "a glyph of 60000x3"),
        (TEXT[..TEXT.find("char id=1046").unwrap()].into(), "cut short"),
        (xml()[..200].into(), "the XML is damaged or cut short"),
        ("<a>".repeat(100_000).into(), "nested too deeply"),
        (binary()[..70].into(), "a.fnt: the file is damaged or cut short"),
    ] {
        with_page(file, white).assert_fails(expected);
    }
}

#[test]
fn outlines_are_drawn_and_kerned_at_the_size_asked_for() {
    for (name, file) in OUTLINES {
        let project = Project::new();
        project.put(name, file).set(json!({ name: { "font-size": 10 } }));
        assert_eq!(project.inspect(name).unwrap()["glyphs"], 4);
        let converted = project.result("a.dcfont");
        let font = Font::parse(&converted).unwrap();
        assert_eq!((font.line_height(), font.baseline()), (10, 8));
        assert_eq!(["AA", "AV", "VA", "Ж"].map(|text| font.measure(text)[0]), [12, 9, 8, 3], "{name}");
        assert_eq!(look(&project, 'A', [6, 9]), format!("....../{}....../", ".####./".repeat(7)));
        assert_eq!(look(&project, 'V', [3, 10]), format!("{}{}", ".../".repeat(3), "##+/".repeat(7)));

        let settings = json!({ "characters": ["Aq", "U+0400-04FF"], "characters-from": "story.txt" });
        project.put("story.txt", "😀\r\n").set(json!({ name: settings }));
        assert!(project.convert().unwrap().warnings[0].contains("lacks 1 of the characters asked for, such as \"q\""));
        let converted = project.read("a.dcfont");
        let characters: String =
            Font::parse(&converted).unwrap().glyphs().iter().map(|glyph| glyph.character()).collect();
        assert_eq!(characters, " AЖ\u{FFFD}😀");
        project.put(name, &file[..file.len() - 8]).assert_fails("cut short");
    }
}

#[test]
fn a_wfn_is_in_windows_1252() {
    let project = Project::new();
    let file = project.put("a.WFN", wfn()).result("a.dcfont");
    assert_eq!(Font::parse(&file).unwrap().measure("A€"), [18, 2]);
    assert_eq!(look(&project, '€', [9, 2]), "#.......#/.#######./");
    project.put("a.WFN", &wfn()[..24]).assert_fails("a.WFN: the file is damaged or cut short");
}

#[test]
fn the_corpus_keeps_its_letters() {
    for row in corpus::rows(&["fnt", "wfn"]) {
        let project = row.convert();
        let file = project.read(&format!("{}.dcfont", row.path.file_stem().unwrap().display()));
        let font = Font::parse(&file).unwrap();
        assert!(!font.glyph('A').unwrap().region().is_empty(), "{}", row.name);
    }
}

#[test]
fn font_readers_survive_a_soak_in_damage() {
    for file in [TEXT.into(), xml().into(), binary(), wfn()] {
        fuzz::survive(&with_page(file, white), "a.fnt", "a.fnt", 60);
    }
    for (name, file) in OUTLINES {
        fuzz::survive(Project::new().put(name, file), name, name, 10);
    }
    damage(&with_page(TEXT, white).result("a.dcfont"), |file| {
        let Ok(font) = Font::parse(file) else { return false };
        assert!(font.layout("AЖ\tz").all(|(_, glyph)| font.pages().nth(glyph.region().page as usize).is_some()));
        font.measure("AЖ\n")[1] == 2 * font.line_height()
    });
}

#[test]
fn a_binary_bmfonts_unicode_bit_is_counted_from_either_end() {
    for (flags, is_euro) in [(0x40, false), (0x02, false), (0x81, true)] {
        let mut font = binary();
        let first_id = font.iter().position(|&byte| byte == 65).unwrap();
        (font[11], font[first_id]) = (flags, 0x80);
        let file = with_page(font, white).result("a.dcfont");
        assert_eq!(Font::parse(&file).unwrap().glyph('€').is_some(), is_euro, "{flags:#x}");
    }
}
