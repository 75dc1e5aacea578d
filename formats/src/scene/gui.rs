//! What an entity on the screen can have. Lengths are in the canvas's pixels, and Y runs down.

use super::codec::{choices, records};
use super::{BLACK, Color, Id, List, WHITE};

choices! {
    /// What a [`Widget`] is.
    #[non_exhaustive]
    pub enum WidgetKind {
        /// Text or a picture that can be pressed.
        Button = 1,
        /// Text.
        Label = 3,
        /// A value that can be moved through a range.
        Slider = 5,
        /// Text with a box that can be ticked.
        Checkbox = 6,
        /// A bar that shows a value in a range.
        ProgressBar = 7,
        /// A box for others to sit in.
        Panel = 8,
        /// A picture.
        Image = 9,
        /// A choice of items.
        List = 10,
        /// Text that can be edited.
        TextInput = 12,
    }

    /// Where text sits along an axis.
    pub enum Align {
        /// At the left or the top.
        Start = 0,
        /// In the middle.
        Center = 1,
        /// At the right or the bottom.
        End = 2,
    }

    /// What a [`UiAction`] does to its target.
    #[non_exhaustive]
    pub enum UiActionKind {
        /// Gives a parameter a value.
        SetParameter = 0,
        /// Enters the state, or plays the clip, that the parameter names.
        TriggerState = 1,
    }
}

records! {
    /// The space in which controls are laid out.
    pub struct Canvas {
        /// The screen that they were laid out for.
        reference_resolution: [f32; 2] = [640.0, 480.0],
        /// Whether they are scaled from that screen to the real one.
        is_scaled: bool,
        /// 0 scales by the width, 1 by the height, and others by a mixture.
        match_height: f32 = 0.5,
    }

    /// A rectangle in the parent's rectangle, or in the screen. Each corner is an anchor plus an offset.
    pub struct Control {
        /// For the top left corner, from 0 to 1 across the parent.
        anchor_min: [f32; 2] = [0.5; 2],
        /// For the bottom right corner.
        anchor_max: [f32; 2] = [0.5; 2],
        /// For the top left corner.
        offset_min: [f32; 2] = [-50.0, -20.0],
        /// For the bottom right corner.
        offset_max: [f32; 2] = [50.0, 20.0],
        /// What it turns and scales about, from 0 to 1 across itself.
        pivot: [f32; 2] = [0.5; 2],
        /// Its turn.
        rotation: f32,
        /// Its scale.
        scale: [f32; 2] = [1.0; 2],
        /// Higher is in front.
        z_order: i32,
        /// Whether it starts shown.
        is_active: bool = true,
    }

    /// What is drawn in a [`Control`]. Each kind uses the fields that suit it.
    pub struct Widget<'a> {
        /// What it is.
        kind: WidgetKind = WidgetKind::Label,
        /// Its words, or what an input starts with.
        text: &'a str,
        /// What an empty input shows.
        placeholder: &'a str,
        /// A texture or an atlas.
        texture: Option<&'a str>,
        /// The name of a sprite or a view in the atlas; may be empty.
        view: &'a str,
        /// Multiplies the texture.
        tint: Color = WHITE,
        /// What a list offers.
        items: List<'a, &'a str>,
        /// Which of those is chosen at first. It may be past the end of a list that the game fills.
        selected: u32,
        /// Where a slider or a bar starts.
        value: f32,
        /// The two ends of a slider or a bar.
        range: [f32; 2] = [0.0, 1.0],
        /// The most characters that an input takes.
        max_length: u32 = 256,
        /// Whether a box starts ticked.
        is_checked: bool,
        /// Whether the player can work it.
        is_interactable: bool = true,
        /// Whether an input takes several lines.
        is_multiline: bool,
        /// Whether an input hides its characters.
        is_password: bool,
        /// Whether its rectangle is fitted to its text.
        fits_text: bool,
        /// Whether it covers the screen.
        is_full_screen: bool,
        /// How its box looks.
        box_style: BoxStyle,
        /// How its text looks.
        text_style: TextStyle<'a>,
    }

    /// How a widget's box looks.
    pub struct BoxStyle {
        /// At rest.
        color: Color = [40, 40, 40, 255],
        /// With the focus.
        focused_color: Color = [60, 60, 60, 255],
        /// While pressed.
        pressed_color: Color = [30, 30, 30, 255],
        /// What it fades to at the bottom.
        gradient: Option<Color>,
        /// Its corners' radius.
        rounding: f32,
        /// Its border's width.
        border_size: f32,
        /// Its border's colour.
        border_color: Color = WHITE,
        /// The gap between its edge and its contents.
        padding: f32 = 4.0,
        /// Its scale with the focus.
        focused_scale: f32 = 1.0,
        /// Its scale while pressed.
        pressed_scale: f32 = 1.0,
        /// The time taken to change between those looks.
        transition_time: f32 = 0.1,
    }

    /// How a widget's text looks.
    pub struct TextStyle<'a> {
        /// Its font, or nothing for the built-in one.
        font: Option<&'a str>,
        /// Its height.
        size: f32 = 18.0,
        /// Its colour.
        color: Color = WHITE,
        /// Whether it has a shadow.
        has_shadow: bool,
        /// How far right and down that is.
        shadow_offset: f32 = 2.0,
        /// The shadow's colour.
        shadow_color: Color = BLACK,
        /// Added between letters.
        letter_spacing: f32,
        /// The distance between lines, as a multiple of the size.
        line_height: f32 = 1.2,
        /// Where it sits across the box.
        horizontal: Align = Align::Center,
        /// Where it sits down the box.
        vertical: Align = Align::Center,
    }

    /// What pressing a widget does to another entity.
    pub struct UiAction<'a> {
        /// What it does.
        kind: UiActionKind = UiActionKind::SetParameter,
        /// That entity.
        target: Option<Id>,
        /// The name of a parameter or a state.
        parameter: &'a str,
        /// The parameter's new value.
        value: f32,
    }
}
