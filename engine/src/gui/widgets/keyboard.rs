//! The keyboard on the screen, with which a pad types into a text input.

use dc_pvr::Color;

use super::focus::Way;
use super::work::{is_pressed, is_repeated};
use super::{BoxStyle, Widget, paint};
use crate::Entity;
use crate::gui::{Anchor, Canvas, Rect, TextStyle};
use crate::input::{Button, Input};

const COLUMNS: usize = 12;
const ROWS: usize = 4;
/// Y turns the page.
const PAGES: [&str; 3] = [
    "1234567890-+qwertyuiop@/asdfghjkl:'\"zxcvbnm,.!?_",
    "1234567890*=QWERTYUIOP#&ASDFGHJKL;()ZXCVBNM<>$%~",
    "àáâäãåæçèéêëìíîïñòóôöõøßùúûüýÿœ¡¿£€¥ÀÁÄÅÇÈÉÑÓÖØÜ",
];
const KEY: [f32; 2] = [42.0, 36.0];

pub(super) struct Keyboard {
    pub entity: Entity,
    column: usize,
    row: usize,
    page: usize,
}

pub(super) struct Typed {
    pub has_changed: bool,
    pub is_done: bool,
}

impl Keyboard {
    pub fn new(entity: Entity) -> Self {
        Self { entity, column: 0, row: 1, page: 0 }
    }

    pub fn step(&mut self, input: &Input, way: Option<Way>, widget: &mut Widget) -> Typed {
        if let Some(way) = way {
            let (place, count) = if way.is_across() { (&mut self.column, COLUMNS) } else { (&mut self.row, ROWS) };
            *place = (*place + count).wrapping_add_signed(way.sign()) % count;
        }
        if is_pressed(input, Button::Y) {
            self.page = (self.page + 1) % PAGES.len();
        }
        let keys = [
            (Button::A, PAGES[self.page].chars().nth(self.row * COLUMNS + self.column)),
            (Button::X, Some(' ')),
            (Button::RIGHT_TRIGGER, widget.is_multiline.then_some('\n')),
        ];
        let length = widget.text.len();
        if let Some((_, typed)) = keys.into_iter().find(|&(button, _)| is_pressed(input, button)) {
            widget.text.extend(typed.filter(|_| widget.text.chars().count() < widget.max_length));
        } else if is_repeated(input, Button::B) {
            widget.text.pop();
        }
        Typed { has_changed: widget.text.len() != length, is_done: is_pressed(input, Button::START) }
    }

    pub fn draw(&self, canvas: &mut Canvas, widget: &Widget) {
        let look = BoxStyle::DEFAULT;
        let panel = Rect::SAFE.place(Anchor::Bottom, [KEY[0] * COLUMNS as f32 + 24.0, KEY[1] * ROWS as f32 + 100.0]);
        canvas.rect(Rect::SCREEN, Color::rgba(0, 0, 0, 110));
        canvas.rounded(panel, 14.0, look.border_color);
        canvas.rounded(panel.inset(2.0), 12.0, Color::rgb(18, 22, 42));
        let inside = panel.inset(12.0);
        // The keyboard may cover the input itself.
        let line = inside.place(Anchor::Top, [inside.width, 36.0]);
        canvas.rounded(line, 6.0, Color::BLACK);
        paint::typed_text(canvas, line.inset(6.0), &TextStyle::new().with_anchor(Anchor::Left), widget, "_");
        let corner = Rect::new(inside.x, line.bottom() + 8.0, KEY[0], KEY[1]);
        let key = |column: usize, row: usize| corner.moved(column as f32 * KEY[0], row as f32 * KEY[1]);
        canvas.rounded(key(self.column, self.row), 6.0, look.accent);
        let style = TextStyle::new().with_anchor(Anchor::Center).with_shadow(false);
        for (index, character) in PAGES[self.page].chars().enumerate() {
            canvas.text_in(key(index % COLUMNS, index / COLUMNS), &style, character);
        }
        let enter = if widget.is_multiline { "   R Line" } else { "" };
        let hint = style.with_size(20.0).with_anchor(Anchor::Bottom).with_color(Color::rgb(180, 190, 220));
        canvas.text_in(inside, &hint, format_args!("Ⓐ Type   Ⓑ Delete   Ⓧ Space   Ⓨ More{enter}   Start Done"));
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_page_fills_the_grid() {
        assert_eq!(super::PAGES.map(|page| page.chars().count()), [super::COLUMNS * super::ROWS; 3]);
    }
}
