//! Text: its style, its size, and its glyphs on the canvas.

use core::fmt::{Display, Write};
use core::mem;

use dc_formats::font::Font;
use dc_pvr::Color;

use super::canvas::{Paint, Quad, Shape};
use super::shapes::{faded, is_clear};
use super::wrap::{Lines, Pen};
use super::{Anchor, Canvas, Rect};
use crate::asset;
use crate::cache::Handle;

/// Lets text fit the very width that measuring it gave, whatever the rounding.
const SLACK: f32 = 0.01;

/// How text looks.
#[derive(Clone, Debug)]
#[must_use]
#[non_exhaustive]
pub struct TextStyle {
    /// A converted font, or `None` for the built-in one.
    pub font: Option<Handle<asset::Font>>,
    /// The height of one line, to which the font is scaled.
    pub size: f32,
    /// Its colour.
    pub color: Color,
    /// The colour of its shadow, which may be clear.
    pub shadow_color: Color,
    /// How far right and down the shadow is.
    pub shadow_offset: f32,
    /// Added between letters.
    pub letter_spacing: f32,
    /// The distance between lines, as a multiple of the size.
    pub line_height: f32,
    /// Where it sits in its rectangle.
    pub anchor: Anchor,
}

impl TextStyle {
    /// The built-in font, 24 high, white with a shadow, at the top left.
    pub const fn new() -> Self {
        Self {
            font: None,
            size: 24.0,
            color: Color::WHITE,
            shadow_color: Color::rgba(0, 0, 0, 192),
            shadow_offset: 2.0,
            letter_spacing: 0.0,
            line_height: 1.2,
            anchor: Anchor::TopLeft,
        }
    }

    /// Sets [`font`](Self::font).
    pub fn with_font(mut self, font: Handle<asset::Font>) -> Self {
        self.font = Some(font);
        self
    }

    /// Sets [`size`](Self::size).
    pub const fn with_size(mut self, size: f32) -> Self {
        self.size = size;
        self
    }

    /// Sets [`color`](Self::color).
    pub const fn with_color(mut self, color: Color) -> Self {
        self.color = color;
        self
    }

    /// Sets whether it has a shadow.
    pub const fn with_shadow(mut self, has_shadow: bool) -> Self {
        self.shadow_color = Color::rgba(0, 0, 0, if has_shadow { 192 } else { 0 });
        self
    }

    /// Sets [`anchor`](Self::anchor).
    pub const fn with_anchor(mut self, anchor: Anchor) -> Self {
        self.anchor = anchor;
        self
    }

    /// The height of so many lines, of which there is at least one.
    pub(super) fn height(&self, lines: usize) -> f32 {
        self.size * (1.0 + (lines - 1) as f32 * self.line_height)
    }

    /// The font's scale, and the lines that fit a width. Those are in the font's own pixels.
    fn wrap<'f, 't>(&self, font: &'f Font<'f>, width: f32, text: &'t str) -> (f32, Lines<'f, 't>) {
        let scale = self.size / font.line_height() as f32;
        (scale, Lines::new(font, self.letter_spacing / scale, (width + SLACK) / scale, text))
    }
}

impl Default for TextStyle {
    fn default() -> Self {
        Self::new()
    }
}

impl Canvas {
    /// Writes in the [default style](TextStyle::new), right and down from a point. Only `\n` ends a line.
    ///
    /// Text is anything that can be displayed. `format_args!` allocates nothing.
    pub fn text(&mut self, [x, y]: [f32; 2], text: impl Display) {
        self.write(Rect::new(x, y, 1e6, 0.0), &TextStyle::new(), &text);
    }

    /// Writes in a rectangle, wrapping at its width. Lines that it has no height for spill out of it.
    pub fn text_in(&mut self, rect: Rect, style: &TextStyle, text: impl Display) {
        self.write(rect, style, &text);
    }

    /// The width and height of text that is wrapped at `width`. They are 0 while its font is loading.
    pub fn measure(&mut self, style: &TextStyle, width: f32, text: impl Display) -> [f32; 2] {
        let mut size = [0.0; 2];
        self.format(&text, &mut |canvas, text| {
            let (mut widest, mut lines) = (0.0, 0);
            canvas.each_line(style, width, text, &mut |_, width| (widest, lines) = (width.max(widest), lines + 1));
            size = [widest, if lines == 0 { 0.0 } else { style.height(lines) }];
        });
        size
    }

    /// Visits each line with its width.
    pub(crate) fn each_line(&self, style: &TextStyle, width: f32, text: &str, visit: &mut dyn FnMut(&str, f32)) {
        let data = style.font.as_ref().map(Handle::get);
        if let Some(font) = data.as_ref().map_or(Some(&self.font), |data| data.as_ref().map(|data| data.font())) {
            let (scale, lines) = style.wrap(font, width, text);
            lines.for_each(|(line, width)| visit(line, width * scale));
        }
    }

    pub(super) fn format(&mut self, text: &dyn Display, work: &mut dyn FnMut(&mut Self, &str)) {
        let mut scratch = mem::take(&mut self.scratch);
        scratch.clear();
        // What a failing `Display` wrote before it failed is still shown.
        _ = write!(scratch, "{text}");
        work(self, &scratch);
        self.scratch = scratch;
    }

    fn write(&mut self, rect: Rect, style: &TextStyle, text: &dyn Display) {
        self.format(text, &mut |canvas, text| canvas.write_str(rect, style, text));
    }

    pub(crate) fn write_str(&mut self, rect: Rect, style: &TextStyle, text: &str) {
        let reach = rect.right() + rect.bottom() + style.size + style.letter_spacing + style.line_height;
        if text.is_empty() || is_clear(style.color) || style.size <= 0.0 || !reach.is_finite() || self.is_full() {
            return;
        }
        let Some(handle) = &style.font else {
            let font = self.font;
            let paint = Paint::BuiltInFont(style.size / font.line_height() as f32);
            let start = self.set_glyphs(rect, style, &font, text, 0);
            return self.add_glyphs(start, paint, style);
        };
        let Some(data) = handle.get().filter(|data| data.font().line_height() > 0) else { return };
        for (index, page) in (0..).zip(data.pages()) {
            let start = self.set_glyphs(rect, style, data.font(), text, index);
            let area = page.region().uv();
            self.quads[start..].iter_mut().for_each(|quad| quad.uv = quad.uv.map(|corner| area.map(corner)));
            self.add_glyphs(start, Paint::Texture(page.clone()), style);
        }
    }

    /// Adds a quad for each glyph that is on one page, and says where they start.
    fn set_glyphs(&mut self, rect: Rect, style: &TextStyle, font: &Font<'_>, text: &str, page: u32) -> usize {
        let (start, [across, down]) = (self.quads.len(), style.anchor.shares());
        let (scale, lines) = style.wrap(font, rect.width, text);
        let mut count = 0;
        for (line, width) in lines {
            let left = rect.x + (rect.width - width * scale) * across;
            let top = rect.y + count as f32 * style.size * style.line_height;
            let mut pen = Pen::new(font, style.letter_spacing / scale);
            for character in line.chars() {
                let Some((x, glyph)) = pen.write(character) else { continue };
                let region = glyph.region();
                if region.page == page && !region.is_empty() {
                    let ([right, below], [width, height]) = (region.offset.map(f32::from), region.size.map(f32::from));
                    let rect =
                        Rect::new(left + (x + right) * scale, top + below * scale, width * scale, height * scale);
                    self.quads.push(Quad { rect, uv: region.uv });
                }
            }
            count += 1;
        }
        if down > 0.0 {
            let drop = (rect.height - style.height(count)) * down;
            self.quads[start..].iter_mut().for_each(|quad| quad.rect.y += drop);
        }
        start
    }

    fn add_glyphs(&mut self, start: usize, paint: Paint, style: &TextStyle) {
        let quads = start..self.quads.len();
        if quads.is_empty() {
            return;
        }
        if !is_clear(style.shadow_color) && style.shadow_offset.is_finite() {
            let color = faded(style.shadow_color, f32::from(style.color.to_rgba()[3]) * (1.0 / 255.0));
            self.add(Shape::Quads { quads: quads.clone(), paint: paint.clone(), color, offset: style.shadow_offset });
        }
        self.add(Shape::Quads { quads, paint, color: style.color, offset: 0.0 });
    }
}
