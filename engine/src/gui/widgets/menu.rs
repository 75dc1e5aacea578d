//! Widgets that a game makes in code.

use alloc::vec::Vec;

use dc_pvr::Color;

use super::{BoxStyle, Control, Widget};
use crate::gui::{Anchor, Gui, Rect};
use crate::{Engine, Entity};

const WIDTH: f32 = 360.0;
const ROW_HEIGHT: f32 = 40.0;
const MARGIN: f32 = 8.0;
const TITLE_HEIGHT: f32 = 48.0;

/// The entities of a menu from [`Engine::add_menu`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Menu {
    /// Dims the screen and holds the rest. Hide or despawn it to close the menu.
    pub root: Entity,
    /// The box in the middle.
    pub panel: Entity,
    /// The heading.
    pub title: Entity,
    /// The rows, from the top.
    pub items: Vec<Entity>,
}

impl Menu {
    /// The row that has just been [pressed](Gui::pressed), if any.
    pub fn pressed(&self, gui: &Gui) -> Option<usize> {
        self.items.iter().position(|&item| gui.pressed(item))
    }
}

impl Engine {
    /// Spawns a widget in another, or in the screen's safe area. This adds [the GUI](Self::with_gui) if it is absent.
    pub fn add_widget(&mut self, parent: Option<Entity>, control: Control, widget: Widget) -> Entity {
        self.add_module(&super::MODULE);
        let entity = self.world.spawn((control, widget));
        // A parent that has gone takes its children with it.
        if self.world.set_parent(entity, parent).is_err() {
            self.world.despawn(entity);
        }
        entity
    }

    /// Spawns a column of widgets under a title, in the middle of the screen. It keeps the focus while it is shown.
    ///
    /// With more than seven rows and a title, it is scaled down to fit.
    pub fn add_menu(&mut self, title: &str, items: impl IntoIterator<Item = Widget>) -> Menu {
        self.add_rows(title, items.into_iter().collect())
    }

    /// Shows or hides an entity's widget and all that are below it. What is shown takes the focus.
    pub fn show_widget(&mut self, entity: Entity, is_shown: bool) {
        if !self.world.has::<Control>(entity) {
            self.world.insert_one(entity, super::scene::screen_control(self.gui.widgets.zoom));
        }
        if let Some(control) = self.world.get_mut::<Control>(entity) {
            if is_shown && !control.is_active {
                self.gui.set_focus(entity);
            }
            control.is_active = is_shown;
        }
    }

    fn add_rows(&mut self, title: &str, items: Vec<Widget>) -> Menu {
        let shade = BoxStyle { color: Color::rgba(0, 0, 0, 110), rounding: 0.0, ..BoxStyle::DEFAULT };
        let cover = Widget { is_full_screen: true, ..Widget::panel().with_box_style(shade) };
        let root = self.add_widget(None, Control { is_modal: true, z_order: 100, ..Control::filling(0.0) }, cover);

        let heading = if title.is_empty() { 0.0 } else { TITLE_HEIGHT };
        let height = heading + Control::rows_height(items.len(), ROW_HEIGHT) + 2.0 * MARGIN;
        let scale = [(Rect::SAFE.height / height).min(1.0); 2];
        let place = Control { scale, ..Control::anchored(Anchor::Center, [WIDTH, height]) };
        let panel = self.add_widget(Some(root), place, Widget::panel());

        let mut label = Widget::label(title);
        label.text_style.size = 32.0;
        let title = self.add_widget(Some(panel), Control::row(0, TITLE_HEIGHT), label);
        let place = Control::new([[0.0; 2], [1.0; 2]], [[MARGIN, heading + MARGIN], [-MARGIN; 2]]);
        let column = self.world.spawn_child(panel, (place,));
        let rows = items.into_iter().enumerate();
        let items =
            rows.map(|(row, item)| self.add_widget(Some(column), Control::row(row, ROW_HEIGHT), item)).collect();
        self.gui.set_focus(root);
        Menu { root, panel, title, items }
    }
}
