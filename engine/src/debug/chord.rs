//! Switches the views from the pad.

use super::ColliderStyle;
use crate::gui::{Rect, TextStyle};
use crate::input::Button;
use crate::render::DebugView;
use crate::world::World;
use crate::{Color, Engine, Entity};

pub(super) fn listen(engine: &mut Engine) {
    let Engine { debug, input, world, gui, renderer, .. } = engine;
    if !(debug.chord && input.held(Button::LEFT_TRIGGER) && input.held(Button::RIGHT_TRIGGER)) {
        return;
    }
    // A+B+X+Y+Start is the console's reset, and must not leave views switched on.
    if input.held(Button::START) {
        return;
    }
    if input.pressed(Button::Y) {
        renderer.mode = match renderer.mode {
            DebugView::Full => DebugView::Normals,
            DebugView::Normals => DebugView::Lighting,
            DebugView::Lighting => DebugView::Albedo,
            _ => DebugView::Full,
        };
    }
    if input.pressed(Button::X) {
        debug.colliders = match debug.colliders {
            None => Some(ColliderStyle::Wire),
            Some(ColliderStyle::Wire) => Some(ColliderStyle::Solid),
            Some(ColliderStyle::Solid) => Some(ColliderStyle::Both),
            Some(ColliderStyle::Both) => None,
        };
    }
    if input.repeated(Button::A) {
        debug.selected = next_entity(world, debug.selected.filter(|_| debug.selection));
        debug.selection = debug.selected.is_some();
    }
    debug.bars ^= input.pressed(Button::B);
    debug.hierarchy ^= input.pressed(Button::UP);
    debug.grid ^= input.pressed(Button::DOWN);
    debug.lights ^= input.pressed(Button::LEFT);
    debug.spawn_zones ^= input.pressed(Button::RIGHT);

    let view = match renderer.mode {
        DebugView::Normals => "Y  View: normals",
        DebugView::Lighting => "Y  View: lighting",
        DebugView::Albedo => "Y  View: albedo",
        _ => "Y  View: full",
    };
    let colliders = match debug.colliders {
        None => "X  Colliders",
        Some(ColliderStyle::Wire) => "X  Colliders: wire",
        Some(ColliderStyle::Solid) => "X  Colliders: solid",
        Some(ColliderStyle::Both) => "X  Colliders: both",
    };
    let legend = [
        (view, renderer.mode != DebugView::Full),
        (colliders, debug.colliders.is_some()),
        ("A  Select the next", debug.selection),
        ("B  Bars", debug.bars),
        ("Up  Hierarchy", debug.hierarchy),
        ("Down  Grid", debug.grid),
        ("Left  Lights", debug.lights),
        ("Right  Spawn zones", debug.spawn_zones),
    ];
    gui.rect(Rect::new(436.0, 32.0, 172.0, 152.0), super::bars::PANEL);
    for (row, (text, is_on)) in legend.into_iter().enumerate() {
        let color = if is_on { Color::rgb(255, 230, 90) } else { Color::rgb(190, 190, 190) };
        let style = TextStyle::new().with_size(16.0).with_color(color);
        gui.text_in(Rect::new(442.0, 36.0 + row as f32 * 18.0, 180.0, 18.0), &style, text);
    }
}

/// In order of id, and then none. An entity's id does not change as its components do.
fn next_entity(world: &World, after: Option<Entity>) -> Option<Entity> {
    let mut entities = world.query::<Entity>();
    entities.iter().filter(|entity| after.is_none_or(|after| entity.id() > after.id())).min_by_key(|entity| entity.id())
}
