//! What the pads do to the widget that has the focus.

use dc_formats::scene::WidgetKind;

use super::focus::Way;
use super::keyboard::Keyboard;
use super::{Event, Widget, refresh, scene};
use crate::gui::Rect;
use crate::input::{Action, Direction, Input};
use crate::math::round;
use crate::{Engine, Entity};

/// Every player works the menus.
pub(super) fn is_pressed(input: &Input, action: impl Into<Action> + Copy) -> bool {
    input.players().any(|(_, player)| player.pressed(action))
}

pub(super) fn is_repeated(input: &Input, action: impl Into<Action> + Copy) -> bool {
    input.players().any(|(_, player)| player.repeated(action))
}

pub(super) fn step(engine: &mut Engine) {
    let Direction { left, right, up, down } = Direction::MENU;
    let way = Way::ALL.into_iter().zip([left, right, up, down]).find(|&(_, action)| is_repeated(&engine.input, action));
    let way = way.map(|(way, _)| way);
    let [is_confirmed, is_cancelled] =
        [Action::CONFIRM, Action::CANCEL].map(|action| is_pressed(&engine.input, action));
    let is_idle = way.is_none() && !is_confirmed && !is_cancelled && engine.gui.widgets.keyboard.is_none();
    if is_idle || engine.scenes.is_changing() {
        return;
    }
    // The game may have changed its menus since they were drawn.
    refresh(engine);
    let state = &mut engine.gui.widgets;
    let Some(node) = state.focus.current.and_then(|entity| state.layout.find(entity)).copied() else { return };
    let Some(widget) = engine.world.get_mut::<Widget>(node.entity) else { return };
    if let Some(keyboard) = &mut state.keyboard {
        let typed = keyboard.step(&engine.input, way, widget);
        // Start and the rest belong to the keyboard, and must not also reach the game.
        engine.input.forget_edges();
        if typed.has_changed {
            state.events.push(Event::Changed(node.entity));
        }
        if typed.is_done {
            state.keyboard = None;
            press(engine, node.entity);
        }
    } else if is_confirmed && widget.kind == WidgetKind::TextInput {
        state.keyboard = Some(Keyboard::new(node.entity));
    } else if is_confirmed {
        if widget.kind == WidgetKind::Checkbox {
            widget.is_checked = !widget.is_checked;
            state.events.push(Event::Changed(node.entity));
        }
        press(engine, node.entity);
    } else if let Some(way) = way.filter(|_| !is_cancelled) {
        match adjust(widget, node.rect, way) {
            Some(has_changed) => state.events.extend(has_changed.then_some(Event::Changed(node.entity))),
            None => {
                state.focus.go(&state.layout, way);
                state.events.extend(state.focus.current.filter(|&next| next != node.entity).map(Event::Focused));
            }
        }
    } else {
        state.events.push(Event::Cancelled);
    }
}

fn press(engine: &mut Engine, entity: Entity) {
    engine.gui.widgets.events.push(Event::Pressed(entity));
    scene::act(&mut engine.world, entity);
    crate::scene::activate(engine, entity);
}

/// Says whether the widget changed, or gives `None` if it has no use for that direction.
fn adjust(widget: &mut Widget, rect: Rect, way: Way) -> Option<bool> {
    let (old_value, old_item, count) = (widget.value, widget.selected, widget.items.len());
    match widget.kind {
        WidgetKind::Slider if way.is_across() && widget.step > 0.0 => {
            // Counting steps, instead of adding one, lets no rounding build up.
            let [least, most] = widget.range;
            let steps = round((old_value - least) / widget.step) + way.sign() as f32;
            widget.value = (least + steps * widget.step).max(least).min(most);
            Some(widget.value != old_value)
        }
        WidgetKind::List if count > 0 && way.is_across() == (widget.rows_in(rect) == 1) => {
            let next = old_item.min(count) as isize + way.sign();
            let next = if way.is_across() { next.rem_euclid(count as isize) } else { next };
            widget.selected = usize::try_from(next).ok().filter(|&next| next < count)?;
            Some(widget.selected != old_item)
        }
        _ => None,
    }
}
