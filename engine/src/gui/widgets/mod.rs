//! Widgets: entities with a [`Control`] and a [`Widget`], which last from frame to frame and are worked with the pad.

mod control;
mod focus;
mod keyboard;
mod layout;
mod menu;
mod paint;
mod scene;
mod widget;
mod work;

use alloc::vec::Vec;

pub use control::Control;
use dc_pvr::Color;
pub use menu::Menu;
pub use scene::{Parameters, UiAction};
pub use widget::{BoxStyle, Picture, Widget};

use self::focus::Focus;
use self::keyboard::Keyboard;
use self::layout::{Layout, Node};
use super::{Gui, Rect};
use crate::input::Action;
use crate::module::{Module, Order};
use crate::{Engine, Entity, Error, asset};

static MODULE: Module = Module {
    scene: Some(scene::begin),
    component: Some(scene::add_component),
    spawned: Some(scene::spawned),
    poll: Some(|engine| {
        if !engine.scenes.is_loading() {
            engine.gui.widgets.events.clear();
            engine.gui.widgets.first_event = 0;
        }
        Ok(())
    }),
    begin_step: Some(|engine| {
        engine.gui.widgets.first_event = engine.gui.widgets.events.len();
        work::step(engine);
        Ok(())
    }),
    end_steps: Some(|engine| {
        engine.gui.widgets.first_event = 0;
        Ok(())
    }),
    frame: Some(draw),
    ..Module::new(Order::Gui)
};

/// Something that a player has done to the widgets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// They moved the focus to this widget.
    Focused(Entity),
    /// They pressed it, or finished typing in it.
    Pressed(Entity),
    /// They changed its tick, value, chosen item or text.
    Changed(Entity),
    /// They pressed [`Action::CANCEL`] while a widget had the focus.
    Cancelled,
}

pub(super) struct Widgets {
    layout: Layout,
    focus: Focus,
    keyboard: Option<Keyboard>,
    /// This frame's, of which the running step's are those from `first_event` on.
    events: Vec<Event>,
    first_event: usize,
    ring: Color,
    /// The scale of the scene's canvas.
    zoom: f32,
}

impl Widgets {
    pub fn new() -> Self {
        let (layout, focus, ring) = (Layout::default(), Focus::default(), Color::rgb(235, 235, 235));
        Self { layout, focus, keyboard: None, events: Vec::new(), first_event: 0, ring, zoom: 1.0 }
    }
}

impl Engine {
    /// Adds widgets, and the scene components that make them. The canvas needs no adding.
    #[must_use]
    pub fn with_gui(mut self) -> Self {
        self.cache.register::<asset::Texture>();
        self.cache.register::<asset::Sprites>();
        self.cache.register::<asset::Font>();
        self.gui.widgets.events.reserve(8);
        self.add_module(&MODULE);
        self
    }
}

impl Gui {
    /// What the players have done in this step or, outside the steps, in this frame.
    ///
    /// A paused game has no steps, so read a pause menu after them.
    pub fn events(&self) -> &[Event] {
        &self.widgets.events[self.widgets.first_event..]
    }

    /// Whether those include a press of this widget.
    pub fn pressed(&self, widget: Entity) -> bool {
        self.events().contains(&Event::Pressed(widget))
    }

    /// Whether they include a change to it.
    pub fn changed(&self, widget: Entity) -> bool {
        self.events().contains(&Event::Changed(widget))
    }

    /// Whether they include [`Event::Cancelled`].
    pub fn cancelled(&self) -> bool {
        self.events().contains(&Event::Cancelled)
    }

    /// The widget that the pads work. There is one whenever one that can be worked is shown.
    pub fn focus(&self) -> Option<Entity> {
        self.widgets.focus.current
    }

    /// Gives the focus to a widget, or to the first below an entity, before the next is worked or drawn.
    pub fn set_focus(&mut self, entity: Entity) {
        self.widgets.focus.wanted = Some(entity);
    }

    /// Sets the colour of the ring round the widget that has the focus. A clear one leaves that to the widget's style.
    pub fn set_focus_color(&mut self, color: Color) {
        self.widgets.ring = color;
    }

    /// Where a control was last drawn on the screen, if it was shown.
    pub fn bounds(&self, control: Entity) -> Option<Rect> {
        self.widgets.layout.find(control).map(Node::bounds)
    }
}

fn refresh(engine: &mut Engine) {
    let Gui { canvas, widgets } = &mut *engine.gui;
    widgets.layout.update(&engine.world, &mut |style, width, text| canvas.measure(style, width, text));
    widgets.focus.settle(&widgets.layout, &engine.world);
    widgets.keyboard.take_if(|keyboard| Some(keyboard.entity) != widgets.focus.current);
}

fn draw(engine: &mut Engine) -> Result<(), Error> {
    refresh(engine);
    let Gui { canvas, widgets } = &mut *engine.gui;
    let seconds = engine.clock.frame_delta();
    let is_held = widgets.keyboard.is_none() && engine.input.players().any(|(_, player)| player.held(Action::CONFIRM));
    let outer = canvas.transform;
    for node in widgets.layout.nodes.iter().filter(|node| node.transform.is_finite()) {
        let Some(widget) = engine.world.get_mut::<Widget>(node.entity) else { continue };
        let (is_focused, time) = (widgets.focus.current == Some(node.entity), widget.box_style.transition_time);
        let change = if time > 0.0 { seconds / time } else { 1.0 };
        for (look, is_on) in widget.looks.iter_mut().zip([is_focused, is_focused && is_held]) {
            *look = (*look + if is_on { change } else { -change }).clamp(0.0, 1.0);
        }
        widget.age += seconds;
        canvas.transform = node.transform;
        paint::widget(canvas, node.rect, widget, widgets.ring);
    }
    canvas.transform = outer;
    if let Some(keyboard) = &widgets.keyboard
        && let Some(widget) = engine.world.get_mut::<Widget>(keyboard.entity)
    {
        keyboard.draw(canvas, widget);
    }
    Ok(())
}
