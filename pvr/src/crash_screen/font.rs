//! Printable ASCII, in five dots by eight. `font.txt` draws it in bands of sixteen characters.

/// Which dot each column of pixels shows. Most strokes are two pixels wide, which composite video needs.
const DOT_OF_COLUMN: [usize; 8] = [0, 0, 1, 2, 2, 3, 4, 4];
pub(super) const WIDTH: usize = DOT_OF_COLUMN.len();
/// Each dot is two lines high, so that it does not flicker when interlaced.
pub(super) const HEIGHT: usize = 16;

/// A byte for each column of dots, with the top one in bit 0.
static GLYPHS: [[u8; 5]; 96] = {
    const LINE: usize = 16 * 6;
    const BAND: usize = 8 * LINE + 1;
    let drawing = include_bytes!("font.txt");
    assert!(drawing.len() == 6 * BAND - 1);
    let mut glyphs = [[0; 5]; 96];
    let mut dot = 0;
    while dot < 96 * 40 {
        let (glyph, x, y) = (dot / 40, dot % 5, dot / 5 % 8);
        glyphs[glyph][x] |= ((drawing[glyph / 16 * BAND + y * LINE + glyph % 16 * 6 + x] == b'#') as u8) << y;
        dot += 1;
    }
    glyphs
};

/// The pixels that have ink, counted from the top left.
pub(super) fn pixels(character: u8) -> impl Iterator<Item = [usize; 2]> {
    let glyph = GLYPHS.get(usize::from(character.wrapping_sub(b' '))).unwrap_or(&GLYPHS[0]);
    let all = (0..WIDTH * HEIGHT).map(|index| [index % WIDTH, index / WIDTH]);
    all.filter(|&[x, y]| glyph[DOT_OF_COLUMN[x]] >> (y / 2) & 1 != 0)
}
