//! Breaks text into lines. Lengths are in the font's own pixels.

use dc_formats::font::{Font, Glyph};

const SPACES_IN_A_TAB: i32 = 4;

/// Moves along one line.
pub(super) struct Pen<'f> {
    font: &'f Font<'f>,
    spacing: f32,
    previous: Option<&'f Glyph>,
    /// The end of the latest glyph.
    x: f32,
}

impl<'f> Pen<'f> {
    pub fn new(font: &'f Font<'f>, spacing: f32) -> Self {
        Self { font, spacing, previous: None, x: 0.0 }
    }

    /// Gives the glyph for the next character, and where it begins.
    #[inline]
    pub fn write(&mut self, character: char) -> Option<(f32, &'f Glyph)> {
        let glyph = self.font.glyph(character).filter(|_| character >= ' ').or_else(|| self.stand_in(character))?;
        if let Some(previous) = self.previous.replace(glyph) {
            self.x += self.font.kerning(previous, glyph) as f32 + self.spacing;
        }
        let start = self.x;
        self.x += (glyph.advance() * if character == '\t' { SPACES_IN_A_TAB } else { 1 }) as f32;
        Some((start, glyph))
    }

    #[cold]
    fn stand_in(&self, character: char) -> Option<&'f Glyph> {
        self.font.layout(character.encode_utf8(&mut [0; 4])).next().map(|(_, glyph)| glyph)
    }
}

/// Each line, without the spaces at its end, and its width.
///
/// A line ends at `\n`, or else after the last space or hyphen that fits. A word that fits no line is cut.
pub(super) struct Lines<'f, 't> {
    font: &'f Font<'f>,
    spacing: f32,
    width: f32,
    rest: Option<&'t str>,
}

impl<'f, 't> Lines<'f, 't> {
    pub fn new(font: &'f Font<'f>, spacing: f32, width: f32, text: &'t str) -> Self {
        Self { font, spacing, width, rest: Some(text) }
    }
}

impl<'t> Iterator for Lines<'_, 't> {
    type Item = (&'t str, f32);

    fn next(&mut self) -> Option<Self::Item> {
        let text = self.rest.take()?;
        let mut pen = Pen::new(self.font, self.spacing);
        // Where the ink ends, in bytes and in pixels; and the same at the latest place to break, with where to go on.
        let (mut ink, mut gap, mut may_break) = ((0, 0.0), None, false);
        for (place, character) in text.char_indices() {
            if character == '\n' {
                self.rest = Some(&text[place + 1..]);
                break;
            }
            pen.write(character);
            if matches!(character, ' ' | '\t' | '\r') {
                may_break = true;
                continue;
            }
            if may_break && ink.0 > 0 {
                gap = Some((ink, place));
            }
            if pen.x > self.width && ink.0 > 0 {
                let (end, next) = gap.unwrap_or((ink, place));
                (ink, self.rest) = (end, Some(&text[next..]));
                break;
            }
            // A hyphen that begins a word is a minus sign.
            may_break = character == '-' && !may_break && place > 0;
            ink = (place + character.len_utf8(), pen.x);
        }
        Some((&text[..ink.0], ink.1))
    }
}

#[cfg(all(test, not(target_vendor = "sega")))]
mod tests {
    use alloc::string::String;
    use alloc::vec::Vec;

    use super::super::font::glyphs;
    use super::*;

    #[test]
    fn lines_break_at_spaces_and_hyphens_and_cut_long_words() {
        let font = glyphs().unwrap();
        let wrap = |widest: &str, text| {
            Lines::new(&font, 0.0, font.measure(widest)[0] as f32, text).map(|line| line.0).collect::<Vec<_>>()
        };
        assert_eq!(wrap("one two", "one two  three\r\n\n go"), ["one two", "three", "", " go"]);
        assert_eq!(wrap("a well-kn", "a well-known"), ["a well-", "known"]);
        assert_eq!(wrap("hit -1", "hit -100"), ["hit", "-100"]);
        assert_eq!(wrap("000", "1234567"), ["123", "456", "7"]);
        assert_eq!(wrap("", "éa"), ["é", "a"]);
        assert_eq!(wrap("", ""), [""]);
    }

    #[test]
    fn any_text_keeps_its_letters_and_fills_lines_that_fit() {
        let font = glyphs().unwrap();
        let alphabet: Vec<char> = "AVToi.,wé  \t\n語Ⓐ".chars().collect();
        let ink = |text: &str| text.split_whitespace().collect::<String>();
        for seed in 0..500 {
            let mut random = fastrand::Rng::with_seed(seed);
            let text: String = (0..random.usize(..80)).map(|_| alphabet[random.usize(..alphabet.len())]).collect();
            let width = random.i32(-10..400);
            let lines: Vec<_> = Lines::new(&font, 0.0, width as f32, &text).collect();
            assert_eq!(lines.iter().map(|line| ink(line.0)).collect::<String>(), ink(&text), "seed {seed}");
            for &(line, measured) in &lines {
                assert_eq!(measured, font.measure(line)[0] as f32, "seed {seed}");
                assert!(measured <= width as f32 || ink(line).chars().count() <= 1, "seed {seed}");
            }
            let offset = |line: &str| line.as_ptr().addr() - text.as_ptr().addr();
            for pair in lines.windows(2) {
                // The next line may hold only the start of its first word.
                let word = text[offset(pair[1].0)..].split([' ', '\t', '\n']).next().unwrap();
                let longer = &text[offset(pair[0].0)..offset(word) + word.len()];
                assert!(longer.contains('\n') || font.measure(longer)[0] > width, "seed {seed}: a word had room");
            }
        }
    }

    #[test]
    fn the_built_in_font_has_latin_1_with_kerning_and_even_figures() {
        let font = glyphs().unwrap();
        assert!((' '..='~').chain('\u{A0}'..='ÿ').all(|character| font.glyph(character).is_some()));
        assert!(font.measure("AV")[0] < font.measure("A")[0] + font.measure("V")[0]);
        assert_eq!(font.measure("1111"), font.measure("4780"));
    }
}
