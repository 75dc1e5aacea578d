//! Draws each kind of widget.

use core::fmt::{self, Write};

use dc_formats::scene::WidgetKind;
use dc_pvr::Color;

use super::{Picture, Widget};
use crate::color::mix;
use crate::gui::shapes::faded;
use crate::gui::{Anchor, Canvas, Rect, TextStyle};

const RING: f32 = 2.0;
const DIMMED: f32 = 0.4;
const HOLLOW: Color = Color::rgba(0, 0, 0, 140);

pub(super) fn widget(canvas: &mut Canvas, rect: Rect, widget: &Widget, ring: Color) {
    let (look, [focused, pressed]) = (&widget.box_style, widget.looks);
    let top = mix(mix(look.color, look.focused_color, focused), look.pressed_color, pressed);
    canvas.fill(rect, look.rounding, top, look.gradient.unwrap_or(top));
    match &widget.picture {
        Some(Picture::Image(region)) => canvas.image(rect, region.clone(), widget.tint),
        Some(Picture::Sprite(sheet, name)) => canvas.sprite(rect, sheet, name, widget.age, widget.tint),
        None => {}
    }
    canvas.border(rect, look.rounding, look.border_size, look.border_color);
    if focused > 0.0 {
        // It keeps its width on the screen, since a thinner one would flicker.
        let width = RING / canvas.zoom();
        let radius = if look.rounding > 0.0 { look.rounding + width } else { 0.0 };
        canvas.border(rect.inset(-width), radius, width, faded(ring, focused));
    }

    let strength = if widget.is_worked() && !widget.is_interactable { DIMMED } else { 1.0 };
    let style = &widget.text_style.clone().with_color(faded(widget.text_style.color, strength));
    let (inside, accent) = (rect.inset(look.padding), faded(look.accent, strength));
    match widget.kind {
        WidgetKind::Checkbox => {
            let square = inside.place(Anchor::Right, [style.size; 2]);
            canvas.write_str(Rect { width: inside.width - style.size - look.padding, ..inside }, style, &widget.text);
            canvas.rounded(square, 4.0, if widget.is_checked { accent } else { HOLLOW });
            canvas.border(square, 4.0, 2.0, faded(style.color, 0.7));
            if widget.is_checked {
                canvas.write_str(square, &symbol(style), "✓");
            }
        }
        WidgetKind::Slider => {
            let (room, knob) = (beside_text(canvas, inside, style, &widget.text), style.size * 0.7);
            let track = room.place(Anchor::Center, [room.width - knob, knob * 0.4]);
            canvas.bar(track, widget.share(), accent, HOLLOW);
            let [x, y] = track.at([widget.share(), 0.5]);
            canvas.rounded(Rect::new(x, y, 0.0, 0.0).inset(-0.5 * knob), knob, style.color);
        }
        WidgetKind::ProgressBar => {
            canvas.rounded(
                Rect { width: inside.width * widget.share(), ..inside },
                look.rounding - look.padding,
                accent,
            );
            canvas.write_str(inside, style, &widget.text);
        }
        WidgetKind::List if widget.rows_in(rect) == 1 => {
            let room = beside_text(canvas, inside, style, &widget.text);
            for (arrow, side) in [("◀", Anchor::Left), ("▶", Anchor::Right)] {
                canvas.write_str(room, &symbol(style).with_anchor(side), arrow);
            }
            let item = widget.items.get(widget.selected).map_or("", |item| item);
            canvas.write_str(room, &style.clone().with_anchor(Anchor::Center), item);
        }
        WidgetKind::List => column(canvas, inside, style, widget, widget.rows_in(rect), accent),
        WidgetKind::TextInput if widget.text.is_empty() => {
            canvas.write_str(inside, &style.clone().with_color(faded(style.color, 0.5)), &widget.placeholder);
        }
        WidgetKind::TextInput => typed_text(canvas, inside, style, widget, ""),
        _ => canvas.write_str(inside, style, &widget.text),
    }
}

/// A converted font may lack ticks and arrows.
fn symbol(style: &TextStyle) -> TextStyle {
    TextStyle::new().with_size(style.size).with_color(style.color).with_shadow(false).with_anchor(Anchor::Center)
}

/// Writes any text in the left half, and gives the room that remains.
fn beside_text(canvas: &mut Canvas, rect: Rect, style: &TextStyle, text: &str) -> Rect {
    let half = [rect.width * 0.5, rect.height];
    canvas.write_str(rect.place(Anchor::Left, half), style, text);
    if text.is_empty() { rect } else { rect.place(Anchor::Right, half) }
}

fn column(canvas: &mut Canvas, inside: Rect, style: &TextStyle, list: &Widget, rows: usize, accent: Color) {
    let mut row = Rect { height: list.row_height(), ..inside };
    if !list.text.is_empty() {
        canvas.write_str(row, &style.clone().with_color(faded(style.color, 0.7)), &list.text);
        row.y += row.height;
    }
    let count = list.items.len();
    let first = list.selected.saturating_sub(rows / 2).min(count.saturating_sub(rows));
    if count > rows {
        let each = (inside.bottom() - row.y) / count as f32;
        let thumb = Rect::new(inside.right() - 4.0, row.y + each * first as f32, 4.0, each * rows as f32);
        canvas.rect(thumb, faded(style.color, 0.6));
        row.width -= 8.0;
    }
    for (index, item) in list.items.iter().enumerate().skip(first).take(rows) {
        if index == list.selected {
            canvas.rounded(row, 4.0, faded(accent, 0.5 + 0.5 * list.looks[0]));
        }
        canvas.write_str(row.place(Anchor::Center, [row.width - 8.0, row.height]), style, item);
        row.y += row.height;
    }
}

/// As much of an input's end as fits.
pub(super) fn typed_text(canvas: &mut Canvas, rect: Rect, style: &TextStyle, input: &Widget, cursor: &str) {
    let shown = fmt::from_fn(|f| {
        input.text.chars().try_for_each(|typed| f.write_char(if input.is_password { '•' } else { typed }))?;
        f.write_str(cursor)
    });
    canvas.format(&shown, &mut |canvas, mut text| {
        loop {
            let (mut lines, mut first) = (0, 0);
            canvas.each_line(style, rect.width, text, &mut |line, _| {
                (first, lines) = (if lines == 0 { line.len() } else { first }, lines + 1);
            });
            if lines <= 1 || style.height(lines) <= rect.height {
                return canvas.write_str(rect, style, text);
            }
            // Whole lines go while there are many too many, and then letters, so that the last line slides along.
            let is_far_over = lines > 2 && style.height(lines - 2) > rect.height;
            text = &text[text.ceil_char_boundary(if is_far_over { first.max(1) } else { 1 + first / 8 })..];
        }
    });
}
