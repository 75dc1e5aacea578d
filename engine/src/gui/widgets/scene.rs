//! Widgets from scenes, and what pressing them does to other entities.

use alloc::string::String;
use alloc::vec::Vec;

use dc_formats::scene::{self as stored, Component, UiActionKind};
use dc_formats::sprites;
use dc_pvr::Color;

use super::{BoxStyle, Control, Picture, Widget};
use crate::animation::Animator;
use crate::cache::Cache;
use crate::color;
use crate::gui::{Anchor, Rect, TextStyle};
use crate::math::powf;
use crate::world::World;
use crate::{Engine, Entity, Error, asset};

/// A component: what pressing the entity's widget does to another entity's [`Parameters`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct UiAction {
    /// That entity.
    pub target: Entity,
    /// The name of a parameter or a state.
    pub name: String,
    /// The parameter's new value; or `None` to enter the state, and play the clip of that name if the target is animated.
    pub value: Option<f32>,
}

impl UiAction {
    /// One that sets a parameter of the target.
    pub fn parameter(target: Entity, name: &str, value: f32) -> Self {
        Self { target, name: name.into(), value: Some(value) }
    }

    /// One that has the target enter a state.
    pub fn state(target: Entity, name: &str) -> Self {
        Self { target, name: name.into(), value: None }
    }
}

/// A component: what [`UiAction`]s have told the entity. It is added by the first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Parameters {
    values: Vec<(String, f32)>,
    state: String,
}

impl Parameters {
    /// A parameter's value, if it has been set.
    pub fn get(&self, name: &str) -> Option<f32> {
        self.values.iter().find(|known| known.0 == name).map(|known| known.1)
    }

    /// The state that was entered last, which is empty at first.
    pub fn state(&self) -> &str {
        &self.state
    }
}

pub(super) fn act(world: &mut World, pressed: Entity) {
    let Some(UiAction { target, name, value }) = world.get_mut::<UiAction>(pressed).cloned() else { return };
    if let (None, Some(animator)) = (value, world.get_mut::<Animator>(target)) {
        animator.play(&name);
    }
    let mut parameters = world.get_mut::<Parameters>(target).map(core::mem::take).unwrap_or_default();
    match value {
        Some(value) => {
            parameters.values.retain(|known| known.0 != name);
            parameters.values.push((name, value));
        }
        None => parameters.state = name,
    }
    world.insert_one(target, parameters);
}

pub(super) fn begin(engine: &mut Engine, scene: &stored::Scene<'_>) -> Result<(), Error> {
    let stored::Canvas { reference_resolution: [width, height], is_scaled, match_height, .. } = scene.canvas;
    let (across, down) = (Rect::SCREEN.width / width, Rect::SCREEN.height / height);
    let zoom = match match_height {
        _ if !is_scaled => 1.0,
        // The power is rough, so it is kept from the cases that need none.
        _ if across == down => across,
        ..=0.0 => across,
        1.0.. => down,
        _ => across * powf(down / across, match_height),
    };
    engine.gui.widgets.zoom = if zoom > 0.0 && zoom.is_finite() { zoom } else { 1.0 };
    Ok(())
}

pub(super) fn add_component(engine: &mut Engine, entity: Entity, component: &Component<'_>) -> Result<bool, Error> {
    match component {
        Component::Control(stored) => _ = engine.world.insert_one(entity, control(stored, engine.gui.widgets.zoom)),
        Component::Widget(stored) => _ = engine.world.insert_one(entity, widget(stored, &engine.cache)),
        Component::UiAction(stored) => {
            let target = stored.target.and_then(|id| engine.scenes.resolve(id)).unwrap_or(entity);
            let value = (stored.kind == UiActionKind::SetParameter).then_some(stored.value);
            engine.world.insert_one(entity, UiAction { target, name: stored.parameter.into(), value });
        }
        _ => return Ok(false),
    }
    Ok(true)
}

/// A prefab that is a menu takes the focus.
pub(super) fn spawned(engine: &mut Engine, entities: &[Entity]) -> Result<(), Error> {
    let is_worked = |entity| engine.world.get::<Widget>(entity).is_some_and(|widget| widget.is_worked());
    if entities.iter().copied().any(is_worked) {
        engine.gui.set_focus(entities[0]);
    }
    Ok(())
}

pub(super) fn screen_control(zoom: f32) -> Control {
    Control { zoom, uses_safe_area: false, ..Control::filling(0.0) }
}

fn control(stored: &stored::Control, zoom: f32) -> Control {
    let stored::Control { anchor_min, anchor_max, offset_min, offset_max, pivot, rotation, scale, .. } = *stored;
    let (z_order, is_active, rest) = (stored.z_order, stored.is_active, screen_control(zoom));
    Control { anchor_min, anchor_max, offset_min, offset_max, pivot, rotation, scale, z_order, is_active, ..rest }
}

fn widget(stored: &stored::Widget<'_>, cache: &Cache) -> Widget {
    let picture = stored.texture.map(|path| match path.ends_with(sprites::EXTENSION) {
        true => Picture::Sprite(cache.request_path(path), stored.view.into()),
        false => Picture::Image(cache.request_path::<asset::Texture>(path).into()),
    });
    let tint = color::from_scene(stored.tint);
    let accent = if picture.is_none() && tint != Color::WHITE { tint } else { BoxStyle::DEFAULT.accent };
    Widget {
        placeholder: stored.placeholder.into(),
        picture,
        tint,
        items: stored.items.into_iter().map(String::from).collect(),
        selected: stored.selected as usize,
        max_length: stored.max_length as usize,
        is_checked: stored.is_checked,
        is_interactable: stored.is_interactable,
        is_multiline: stored.is_multiline,
        is_password: stored.is_password,
        fits_text: stored.fits_text,
        is_full_screen: stored.is_full_screen,
        box_style: box_style(&stored.box_style, accent),
        text_style: text_style(&stored.text_style, cache),
        ..Widget::new(stored.kind, stored.text).with_value(stored.value, stored.range[0]..=stored.range[1])
    }
}

fn box_style(stored: &stored::BoxStyle, accent: Color) -> BoxStyle {
    BoxStyle {
        color: color::from_scene(stored.color),
        focused_color: color::from_scene(stored.focused_color),
        pressed_color: color::from_scene(stored.pressed_color),
        gradient: stored.gradient.map(color::from_scene),
        accent,
        rounding: stored.rounding,
        border_size: stored.border_size,
        border_color: color::from_scene(stored.border_color),
        padding: stored.padding,
        focused_scale: stored.focused_scale,
        pressed_scale: stored.pressed_scale,
        transition_time: stored.transition_time,
    }
}

fn text_style(stored: &stored::TextStyle<'_>, cache: &Cache) -> TextStyle {
    const ANCHORS: [[Anchor; 3]; 3] = [
        [Anchor::TopLeft, Anchor::Top, Anchor::TopRight],
        [Anchor::Left, Anchor::Center, Anchor::Right],
        [Anchor::BottomLeft, Anchor::Bottom, Anchor::BottomRight],
    ];
    TextStyle {
        font: stored.font.map(|path| cache.request_path(path)),
        size: stored.size,
        color: color::from_scene(stored.color),
        shadow_color: if stored.has_shadow { color::from_scene(stored.shadow_color) } else { Color::CLEAR },
        shadow_offset: stored.shadow_offset,
        letter_spacing: stored.letter_spacing,
        line_height: stored.line_height,
        anchor: ANCHORS[stored.vertical as usize][stored.horizontal as usize],
    }
}
