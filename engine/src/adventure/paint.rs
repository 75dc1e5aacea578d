//! Draws the cursor and the inventory.

use core::fmt::{self, Display, Write};

use dc_formats::adventure::Thing;

use super::{Adventure, Game, Verb, controls};
use crate::cache::Handle;
use crate::gui::{Anchor, Canvas, Rect, TextStyle};
use crate::math::Vec3;
use crate::{Color, Engine, Error, asset};

const GAP: f32 = 8.0;
const PADDING: f32 = 16.0;
/// Of the item that is chosen: its title, and two of its description.
const DETAIL_LINES: f32 = 3.0;

/// How the inventory and the cursor's prompt look. [`Adventure::style_mut`] gives it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct InventoryStyle {
    /// The panel. It shows as many slots as fit, and scrolls through the rest.
    pub rect: Rect,
    /// The side of a slot.
    pub slot_size: f32,
    /// What the panel and the prompt are filled with.
    pub color: Color,
    /// What a slot is filled with.
    pub slot_color: Color,
    /// The heading, and the ring round the chosen slot.
    pub accent: Color,
    /// All the text.
    pub text: TextStyle,
}

impl InventoryStyle {
    pub(super) fn new(font: Option<Handle<asset::Font>>) -> Self {
        let mut text = TextStyle::new().with_size(24.0);
        text.font = font;
        Self {
            rect: Rect::SAFE.place(Anchor::Center, [504.0, 360.0]),
            slot_size: 72.0,
            color: Color::rgba(18, 22, 42, 232),
            slot_color: Color::rgb(44, 52, 86),
            accent: Color::rgb(255, 214, 120),
            text,
        }
    }

    /// The columns and the rows.
    pub(super) fn grid(&self) -> [usize; 2] {
        let inside = self.rect.inset(PADDING);
        let height = inside.height - (DETAIL_LINES + 2.0) * self.text.size - 3.0 * GAP;
        [inside.width, height].map(|room| (((room + GAP) / (self.slot_size + GAP)) as usize).clamp(1, 32))
    }

    fn text(&self, anchor: Anchor, color: Color) -> TextStyle {
        self.text.clone().with_anchor(anchor).with_color(color)
    }

    /// For an arrow or a tick, which few fonts but the built-in one have.
    fn mark(&self, anchor: Anchor) -> TextStyle {
        TextStyle { font: None, ..self.text(anchor, self.accent) }
    }

    fn prompt<'a>(&'a self, text: &'a str, [name, item]: [&'a str; 2]) -> Prompt<'a> {
        Prompt { text, names: [("name}", name), ("item}", item)], font: self.text.font.as_ref() }
    }
}

impl Adventure {
    /// How the inventory and the cursor's prompt look.
    #[track_caller]
    pub fn style_mut(&mut self) -> &mut InventoryStyle {
        &mut self.settings().style
    }
}

/// A thing's colour, unless it has left that white.
pub(super) fn own_color(thing: &Thing<'_>) -> Option<Color> {
    Some(crate::color::from_scene(thing.color)).filter(|&color| color != Color::WHITE)
}

/// A cursor's text, with its names filled in.
struct Prompt<'a> {
    text: &'a str,
    names: [(&'static str, &'a str); 2],
    font: Option<&'a Handle<asset::Font>>,
}

impl Prompt<'_> {
    /// Ⓐ becomes (A) in a font that lacks it.
    fn spell(&self, f: &mut fmt::Formatter<'_>, text: &str) -> fmt::Result {
        let lacks = |letter| self.font.and_then(Handle::get).is_some_and(|data| data.font().glyph(letter).is_none());
        text.chars().try_for_each(|letter| match letter {
            'Ⓐ'..='Ⓩ' if lacks(letter) => write!(f, "({})", char::from(b'A' + (letter as u32 - 'Ⓐ' as u32) as u8)),
            _ => f.write_char(letter),
        })
    }
}

impl Display for Prompt<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = self.text.split('{');
        self.spell(f, parts.next().unwrap_or_default())?;
        parts.try_for_each(|part| {
            let found = self.names.iter().find_map(|&(mark, name)| Some((name, part.strip_prefix(mark)?)));
            let (name, rest) = found.unwrap_or(("{", part));
            f.write_str(name).and_then(|()| self.spell(f, rest))
        })
    }
}

pub(super) fn draw(engine: &mut Engine) -> Result<(), Error> {
    let (is_free, game) = (controls::is_free(engine), engine.adventure.game()?);
    // Icons move in a pause too.
    let seconds = (engine.clock.frames() % (1 << 20)) as f32 / engine.gpu.mode().refresh_rate() as f32;
    if let Some(slot) = game.slot {
        inventory(&mut engine.gui, game, slot, seconds);
    } else if is_free {
        if let Some(item) = game.in_hand {
            let rect = Rect::SAFE.place(Anchor::BottomRight, [game.style.slot_size; 2]);
            slot(&mut engine.gui, game, rect, item, seconds);
        }
        let Some((entity, thing, verb)) = game.target else { return Ok(()) };
        let Some(position) = engine.world.position(entity) else { return Ok(()) };
        let place = |height| engine.renderer.view().to_screen(position + Vec3::Y * height).map(Into::into);
        cursor(&mut engine.gui, game, (thing, verb), &place, seconds);
    }
    Ok(())
}

fn cursor(
    canvas: &mut Canvas,
    game: &Game,
    target: (usize, Verb),
    place: &dyn Fn(f32) -> Option<[f32; 2]>,
    seconds: f32,
) {
    let (lists, style, (thing, verb)) = (game.lists(), &game.style, target);
    let name = match verb {
        Verb::Talk => "talk",
        Verb::Take => "take",
        Verb::UseItem => "item",
        _ => "use",
    };
    let own = lists.things[thing].cursor.filter(|_| verb != Verb::UseItem).map(|cursor| cursor as usize);
    let Some(index) = own.or_else(|| lists.cursors.iter().position(|cursor| cursor.name == name)) else { return };
    let cursor = &lists.cursors[index];
    let held = game.in_hand.and_then(|item| Some((game.pictures.things[item].as_ref()?, lists.things[item].icon)));
    let icon = game.pictures.cursors[index].as_ref().map(|icon| (icon, cursor.icon)).or(held);
    if let Some([x, y]) = place(cursor.height) {
        let ([width, height], [across, down]) = (cursor.size, cursor.hotspot);
        match icon {
            Some((icon, picture)) => {
                icon.draw(canvas, Rect::new(x - across * width, y - down * height, width, height), picture, seconds);
            }
            None => canvas.text_in(Rect::new(x - 32.0, y - 64.0, 64.0, 64.0), &style.mark(Anchor::Bottom), "↓"),
        }
    }
    if !cursor.text.is_empty() {
        let item = game.in_hand.map_or("", |item| lists.things[item].title);
        let prompt = style.prompt(cursor.text, [lists.things[thing].title, item]);
        let text = style.text(Anchor::Center, style.text.color);
        let [width, height] = canvas.measure(&text, Rect::SAFE.width - 2.0 * PADDING, &prompt);
        let plate = Rect::SAFE.place(Anchor::Bottom, [width + 2.0 * PADDING, height + PADDING]);
        canvas.rounded(plate, GAP, style.color);
        canvas.text_in(plate.inset(PADDING - 1.0), &text, prompt);
    }
}

/// An item's icon, or else the start of its title.
fn slot(canvas: &mut Canvas, game: &Game, rect: Rect, item: usize, seconds: f32) {
    let (thing, style) = (&game.lists().things[item], &game.style);
    canvas.rounded(rect, GAP, style.slot_color);
    match &game.pictures.things[item] {
        Some(icon) => icon.draw(canvas, rect.inset(GAP / 2.0), thing.icon, seconds),
        None => {
            let text = style.text(Anchor::Center, own_color(thing).unwrap_or(style.text.color));
            canvas.text_in(
                rect,
                &text,
                &thing.title[..thing.title.char_indices().nth(3).map_or(thing.title.len(), |at| at.0)],
            );
        }
    }
}

fn inventory(canvas: &mut Canvas, game: &Game, chosen: usize, seconds: f32) {
    let (lists, style) = (game.lists(), &game.style);
    let (inside, line, plain) = (style.rect.inset(PADDING), style.text.size, style.text.color);
    let ([columns, rows], pitch) = (style.grid(), style.slot_size + GAP);
    canvas.rounded(style.rect, PADDING, style.color);
    canvas.text_in(inside, &style.text(Anchor::TopLeft, style.accent), lists.options.inventory_title);
    canvas.text_in(
        inside,
        &style.text(Anchor::BottomRight, plain),
        style.prompt(lists.options.inventory_help, [""; 2]),
    );

    let (page, count) = (columns * rows, game.state.held_by(lists.player()).count());
    if count > page {
        let text = style.text(Anchor::TopRight, plain);
        canvas.text_in(inside, &text, format_args!("{}/{}", chosen / page + 1, count.div_ceil(page)));
    }
    let (first, top) = (chosen - chosen % page, inside.y + line + GAP);
    let mut stacks = game.state.held_by(lists.player()).skip(first);
    for index in 0..page {
        let [x, y] = [index % columns, index / columns].map(|along| along as f32 * pitch);
        let rect = Rect::new(inside.x + x, top + y, style.slot_size, style.slot_size);
        let Some(stack) = stacks.next() else {
            canvas.outline(rect.inset(2.0), 2.0, style.slot_color);
            continue;
        };
        if first + index == chosen {
            canvas.rounded(rect.inset(-3.0), GAP + 3.0, style.accent);
            let (thing, y) = (&lists.things[stack.item], top + rows as f32 * pitch);
            let detail = Rect::new(inside.x, y, inside.width, DETAIL_LINES * line);
            canvas.text_in(detail, &style.text(Anchor::TopLeft, own_color(thing).unwrap_or(style.accent)), thing.title);
            canvas.text_in(detail.moved(0.0, line), &style.text(Anchor::TopLeft, plain), thing.description);
        }
        slot(canvas, game, rect, stack.item, seconds);
        if stack.count > 1 {
            let text = style.text(Anchor::BottomRight, plain).with_shadow(true);
            canvas.text_in(
                Rect { x: rect.x - pitch, width: rect.width + pitch, ..rect }.inset(4.0),
                &text,
                stack.count,
            );
        }
        if game.in_hand == Some(stack.item) {
            canvas.text_in(rect.inset(4.0), &style.mark(Anchor::TopLeft).with_shadow(true), "✓");
        }
    }
}

#[cfg(all(test, not(target_vendor = "sega")))]
mod tests {
    use alloc::string::ToString;

    use super::*;
    use crate::cache::Cache;
    use crate::files::Files;

    #[test]
    fn a_prompt_takes_its_names_and_spells_the_buttons_that_its_font_lacks() {
        let cache = Cache::new(Files::from_parts(None, None).unwrap());
        let page = cache.add_texture("page", include_bytes!("../gui/built-in.dctex")).unwrap();
        let font = cache.add_font("font", include_bytes!("../gui/built-in.dcfont"), &[page]).unwrap();
        let (text, names) = ("Ⓒ Use {item} on {name} {now} Ⓐ Ⓩ", [("name}", "Tam"), ("item}", "Key")]);
        assert_eq!(Prompt { text, names, font: Some(&font) }.to_string(), "(C) Use Key on Tam {now} Ⓐ (Z)");
    }
}
