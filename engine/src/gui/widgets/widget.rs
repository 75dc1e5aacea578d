//! What is drawn in a control.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{Display, Write};
use core::ops::RangeInclusive;

use dc_formats::scene::WidgetKind;
use dc_pvr::Color;

use crate::asset;
use crate::cache::{Handle, Region};
use crate::gui::{Anchor, Rect, TextStyle};

const SLIDER_STEPS: f32 = 20.0;

/// A component: what is drawn in the entity's [`Control`](super::Control). Each kind uses the fields that suit it.
#[derive(Clone, Debug)]
#[must_use]
pub struct Widget {
    /// What it is.
    pub kind: WidgetKind,
    /// Its words, or what has been typed into it.
    pub text: String,
    /// What an empty input shows.
    pub placeholder: String,
    /// Stretched over its box, under its text.
    pub picture: Option<Picture>,
    /// Multiplies the picture.
    pub tint: Color,
    /// What a list offers.
    pub items: Vec<String>,
    /// Which of those is chosen.
    pub selected: usize,
    /// Where a slider or a bar is.
    pub value: f32,
    /// Its two ends.
    pub range: [f32; 2],
    /// How far a slider moves for each press. At first it is a twentieth of the range.
    pub step: f32,
    /// The most characters that an input takes.
    pub max_length: usize,
    /// Whether a box is ticked.
    pub is_checked: bool,
    /// Whether the player can work it. One that they cannot is dimmed, and passed over.
    pub is_interactable: bool,
    /// Whether an input takes several lines.
    pub is_multiline: bool,
    /// Whether an input hides its characters.
    pub is_password: bool,
    /// Whether it grows or shrinks about its control's pivot to fit its text.
    pub fits_text: bool,
    /// Whether it covers the screen, whatever its control says.
    pub is_full_screen: bool,
    /// How its box looks.
    pub box_style: BoxStyle,
    /// How its text looks.
    pub text_style: TextStyle,
    /// How far it has changed to its focused and its pressed look, from 0 to 1.
    pub(super) looks: [f32; 2],
    /// The seconds for which it has been shown.
    pub(super) age: f32,
}

/// A widget's picture.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Picture {
    /// A texture, or part of one.
    Image(Region),
    /// A sheet, and the name of a sprite or an animation in it, as for [`Canvas::sprite`](crate::gui::Canvas::sprite).
    Sprite(Handle<asset::Sprites>, String),
}

/// How a widget's box looks.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BoxStyle {
    /// At rest.
    pub color: Color,
    /// With the focus.
    pub focused_color: Color,
    /// While pressed.
    pub pressed_color: Color,
    /// What it fades to at the bottom.
    pub gradient: Option<Color>,
    /// The filled part of a bar or a slider, a tick's box, and the chosen row of a list.
    pub accent: Color,
    /// Its corners' radius.
    pub rounding: f32,
    /// Its border's width.
    pub border_size: f32,
    /// Its border's colour.
    pub border_color: Color,
    /// The gap between its edge and its contents.
    pub padding: f32,
    /// Its scale with the focus.
    pub focused_scale: f32,
    /// Its scale while pressed.
    pub pressed_scale: f32,
    /// The seconds taken to change between those looks.
    pub transition_time: f32,
}

impl BoxStyle {
    /// Dark blue, with round corners.
    pub const DEFAULT: Self = Self {
        color: Color::rgb(38, 44, 72),
        focused_color: Color::rgb(52, 70, 128),
        pressed_color: Color::rgb(28, 34, 60),
        gradient: None,
        accent: Color::rgb(70, 130, 230),
        rounding: 8.0,
        border_size: 0.0,
        border_color: Color::rgb(120, 135, 175),
        padding: 8.0,
        focused_scale: 1.0,
        pressed_scale: 0.97,
        transition_time: 0.1,
    };
}

impl Default for BoxStyle {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl Widget {
    /// Of any kind, in the default style.
    pub fn new(kind: WidgetKind, text: &str) -> Self {
        let anchor = match kind {
            WidgetKind::Checkbox | WidgetKind::Slider | WidgetKind::List | WidgetKind::TextInput => Anchor::Left,
            _ => Anchor::Center,
        };
        let box_style = match kind {
            WidgetKind::Label | WidgetKind::Image => BoxStyle { color: Color::CLEAR, ..BoxStyle::DEFAULT },
            WidgetKind::ProgressBar => BoxStyle { padding: 2.0, ..BoxStyle::DEFAULT },
            WidgetKind::Panel => {
                BoxStyle { color: Color::rgba(18, 22, 42, 235), rounding: 14.0, border_size: 2.0, ..BoxStyle::DEFAULT }
            }
            _ => BoxStyle::DEFAULT,
        };
        Self {
            kind,
            text: text.into(),
            placeholder: String::new(),
            picture: None,
            tint: Color::WHITE,
            items: Vec::new(),
            selected: 0,
            value: 0.0,
            range: [0.0, 1.0],
            step: 1.0 / SLIDER_STEPS,
            max_length: 256,
            is_checked: false,
            is_interactable: true,
            is_multiline: false,
            is_password: false,
            fits_text: false,
            is_full_screen: false,
            box_style,
            text_style: TextStyle::new().with_anchor(anchor),
            looks: [0.0; 2],
            age: 0.0,
        }
    }

    /// A box for others to sit in.
    pub fn panel() -> Self {
        Self::new(WidgetKind::Panel, "")
    }

    /// Text.
    pub fn label(text: &str) -> Self {
        Self::new(WidgetKind::Label, text)
    }

    /// A picture.
    pub fn image(image: impl Into<Region>) -> Self {
        Self { picture: Some(Picture::Image(image.into())), ..Self::new(WidgetKind::Image, "") }
    }

    /// Text that can be pressed.
    pub fn button(text: &str) -> Self {
        Self::new(WidgetKind::Button, text)
    }

    /// Text with a box that a press ticks or clears.
    pub fn checkbox(text: &str, is_checked: bool) -> Self {
        Self { is_checked, ..Self::new(WidgetKind::Checkbox, text) }
    }

    /// A value that left and right move through a range.
    pub fn slider(text: &str, value: f32, range: RangeInclusive<f32>) -> Self {
        Self::new(WidgetKind::Slider, text).with_value(value, range)
    }

    /// A bar that shows a value in a range.
    pub fn progress_bar(value: f32, range: RangeInclusive<f32>) -> Self {
        Self::new(WidgetKind::ProgressBar, "").with_value(value, range)
    }

    /// A choice. With room for several rows, up and down move through it; with one, left and right.
    pub fn list(text: &str, items: &[&str]) -> Self {
        Self { items: items.iter().map(|&item| item.into()).collect(), ..Self::new(WidgetKind::List, text) }
    }

    /// Text that a press opens for typing, on a keyboard on the screen.
    pub fn text_input(placeholder: &str, max_length: usize) -> Self {
        Self { placeholder: placeholder.into(), max_length, ..Self::new(WidgetKind::TextInput, "") }
    }

    /// Sets [`value`](Self::value), [`range`](Self::range) and [`step`](Self::step).
    pub fn with_value(self, value: f32, range: RangeInclusive<f32>) -> Self {
        let (least, most) = range.into_inner();
        Self { value, range: [least, most], step: (most - least) / SLIDER_STEPS, ..self }
    }

    /// Sets [`box_style`](Self::box_style).
    pub fn with_box_style(self, box_style: BoxStyle) -> Self {
        Self { box_style, ..self }
    }

    /// Sets [`text_style`](Self::text_style).
    pub fn with_text_style(self, text_style: TextStyle) -> Self {
        Self { text_style, ..self }
    }

    /// Replaces its text. This allocates only for text longer than it has had.
    pub fn set_text(&mut self, text: impl Display) {
        self.text.clear();
        // What a failing `Display` wrote before it failed is still shown.
        _ = write!(self.text, "{text}");
    }

    pub(super) fn is_worked(&self) -> bool {
        !matches!(self.kind, WidgetKind::Label | WidgetKind::Panel | WidgetKind::Image | WidgetKind::ProgressBar)
    }

    /// How far along its range it is, from 0 to 1.
    pub(super) fn share(&self) -> f32 {
        let share = (self.value - self.range[0]) / (self.range[1] - self.range[0]);
        if share > 0.0 { share.min(1.0) } else { 0.0 }
    }

    pub(super) fn row_height(&self) -> f32 {
        self.text_style.size * self.text_style.line_height
    }

    /// How many of a list's items show at once, below its text.
    pub(super) fn rows_in(&self, rect: Rect) -> usize {
        let rows = (rect.inset(self.box_style.padding).height / self.row_height() + 0.01) as usize;
        rows.saturating_sub(usize::from(!self.text.is_empty())).max(1)
    }
}
