//! What is drawn over the world: a [`Canvas`] that is filled afresh for each frame, and widgets that last.
//!
//! ```
//! use dc_engine::prelude::*;
//!
//! fn hud(engine: &mut Engine, gold: u32, health: f32) {
//!     let corner = Rect::SAFE.place(Anchor::TopRight, [160.0, 16.0]);
//!     engine.gui.bar(corner, health, Color::rgb(220, 40, 40), Color::rgba(0, 0, 0, 160));
//!     engine.gui.text(Rect::SAFE.point(Anchor::TopLeft), format_args!("Gold {gold}"));
//! }
//! ```
//!
//! The screen is 640 by 480 at every resolution, and Y runs down.

mod canvas;
mod font;
mod pictures;
mod rect;
mod shapes;
mod text;
mod widgets;
mod wrap;

use core::ops::{Deref, DerefMut};

pub use canvas::Canvas;
pub use dc_formats::scene::WidgetKind;
use dc_pvr::Gpu;
pub use rect::{Anchor, Rect};
pub use text::TextStyle;
pub use widgets::{BoxStyle, Control, Event, Menu, Parameters, Picture, UiAction, Widget};

use self::widgets::Widgets;
use crate::Error;

/// The state of the menus. It also stands for the [`Canvas`], whose methods it has.
pub struct Gui {
    canvas: Canvas,
    widgets: Widgets,
}

crate::describe::debug_with!(Gui {});

impl Gui {
    pub(crate) fn new(gpu: &mut Gpu) -> Result<Self, Error> {
        Ok(Self { canvas: Canvas::new(gpu)?, widgets: Widgets::new() })
    }
}

impl Deref for Gui {
    type Target = Canvas;

    fn deref(&self) -> &Canvas {
        &self.canvas
    }
}

impl DerefMut for Gui {
    fn deref_mut(&mut self) -> &mut Canvas {
        &mut self.canvas
    }
}
