//! Controls, widgets and their styles.

use dc_formats::scene::{Align, BoxStyle, Component, Control, TextStyle, UiAction, UiActionKind, Widget, WidgetKind};

use super::entity::Draft;
use super::fields::{Choices, Fields, choose};
use super::import::Wanted;
use super::values::whole;
use super::yaml::is_same;
use crate::Result;

const WIDGETS: &Choices<WidgetKind> = &[
    (1, "button", WidgetKind::Button),
    (3, "label", WidgetKind::Label),
    (5, "slider", WidgetKind::Slider),
    (6, "checkbox", WidgetKind::Checkbox),
    (7, "progress-bar", WidgetKind::ProgressBar),
    (8, "panel", WidgetKind::Panel),
    (9, "image", WidgetKind::Image),
    (10, "list", WidgetKind::List),
    (11, "image-button", WidgetKind::Button),
    (12, "text-input", WidgetKind::TextInput),
];
/// The editor's others: colour pickers, trees, tabs, plots and the like.
const DESKTOP_WIDGETS: std::ops::RangeInclusive<i64> = 13..=31;
const ACROSS: &Choices<Align> = &[(0, "left", Align::Start), (1, "center", Align::Center), (2, "right", Align::End)];
const DOWN: &Choices<Align> = &[(0, "top", Align::Start), (1, "center", Align::Center), (2, "bottom", Align::End)];
const ACTIONS: &Choices<UiActionKind> =
    &[(0, "set-parameter", UiActionKind::SetParameter), (1, "trigger-state", UiActionKind::TriggerState)];
/// The editor's default.
const GRADIENT_COLOR: [u8; 4] = [20, 20, 20, 255];

pub fn control<'a>(fields: &mut Fields<'a>, draft: &mut Draft<'a, '_>) -> Result<()> {
    let mut control = Control::default();
    fields.section("Transform", |fields| rectangle(fields, &mut control))?;
    rectangle(fields, &mut control)?;
    fields.set("ZOrder", &mut control.z_order)?;
    fields.set("IsActive", &mut control.is_active)?;
    fields.ignore("HiddenInHierarchy");
    draft.components.push(Component::Control(control));
    Ok(())
}

fn rectangle(fields: &mut Fields, control: &mut Control) -> Result<()> {
    if let Some(anchor) = fields.get("Anchor")? {
        (control.anchor_min, control.anchor_max) = (anchor, anchor);
    }
    fields.set("AnchorMin", &mut control.anchor_min)?;
    fields.set("AnchorMax", &mut control.anchor_max)?;
    fields.set("OffsetMin", &mut control.offset_min)?;
    fields.set("OffsetMax", &mut control.offset_max)?;
    fields.set("Pivot", &mut control.pivot)?;
    control.rotation = fields.get("Rotation")?.map_or(control.rotation, f32::to_radians);
    fields.size("Scale", &mut control.scale)
}

pub fn widget<'a>(fields: &mut Fields<'a>, draft: &mut Draft<'a, '_>) -> Result<()> {
    let (mut widget, import) = (Widget::default(), fields.import);
    if let Some(node) = fields.take("Widget Type|Type") {
        if let Some(code) = node.scalar().and_then(whole).filter(|code| *code == 0 || DESKTOP_WIDGETS.contains(code)) {
            import.drop(node, &format!("Widget Type {code}"));
            fields.ignore_all();
            return Ok(());
        }
        widget.kind = choose(import, node, WIDGETS)?;
    }
    if matches!(widget.kind, WidgetKind::Label | WidgetKind::Image) {
        widget.box_style.color = [0; 4];
    }
    if widget.kind == WidgetKind::TextInput {
        fields.drop("Label");
    }
    fields.set("Text|Label|Overlay Text", &mut widget.text)?;
    fields.set("Placeholder", &mut widget.placeholder)?;
    widget.texture = fields.link("Texture Path", Wanted::PICTURE)?;
    fields.set("View", &mut widget.view)?;
    fields.set("Tint Color|Tint", &mut widget.tint)?;
    widget.items = import.list(&fields.get::<Vec<&str>>("Items")?.unwrap_or_default());
    widget.selected = fields.get::<i32>("Selected Index")?.map_or(0, |index| index.max(0).unsigned_abs());
    fields.set("Value|Progress", &mut widget.value)?;
    fields.set("Min", &mut widget.range[0])?;
    fields.set("Max", &mut widget.range[1])?;
    fields.require(widget.range[0] < widget.range[1], "`Min` must be less than `Max`")?;
    fields.set("Max Length", &mut widget.max_length)?;
    fields.set("Checked", &mut widget.is_checked)?;
    fields.set("Interactable", &mut widget.is_interactable)?;
    widget.is_interactable &= fields.get("Read Only")? != Some(true);
    fields.set("Multiline", &mut widget.is_multiline)?;
    fields.set("Password", &mut widget.is_password)?;
    fields.set("Auto Size", &mut widget.fits_text)?;
    fields.set("Full Screen", &mut widget.is_full_screen)?;
    fields.section("Box Style", |fields| box_style(fields, &mut widget.box_style))?;
    fields.section("Text Style", |fields| text_style(fields, &mut widget.text_style))?;
    // An image has a border of its own, which replaces its box's unless it is clear.
    if let Some(color) = fields.get::<[u8; 4]>("Border Color")?.filter(|color| color[3] > 0) {
        (widget.box_style.border_color, widget.box_style.border_size) = (color, widget.box_style.border_size.max(1.0));
    }
    fields.set("Background Color", &mut widget.box_style.color)?;
    fields.drop("Show Percentage|Frame Padding");
    draft.components.push(Component::Widget(widget));
    Ok(())
}

fn box_style(fields: &mut Fields, style: &mut BoxStyle) -> Result<()> {
    fields.set("BG Color|Color", &mut style.color)?;
    fields.set("Hover Color", &mut style.focused_color)?;
    fields.set("Pressed Color", &mut style.pressed_color)?;
    let color = fields.get("Gradient Color")?;
    style.gradient = fields.get("Gradient")?.unwrap_or(color.is_some()).then(|| color.unwrap_or(GRADIENT_COLOR));
    fields.amount("Rounding", &mut style.rounding)?;
    fields.amount("Border Size", &mut style.border_size)?;
    fields.set("Border Color", &mut style.border_color)?;
    fields.set("Padding", &mut style.padding)?;
    fields.amount("Hover Scale", &mut style.focused_scale)?;
    fields.amount("Pressed Scale", &mut style.pressed_scale)?;
    fields.amount("Transition Speed", &mut style.transition_time)
}

fn text_style<'a>(fields: &mut Fields<'a>, style: &mut TextStyle<'a>) -> Result<()> {
    let font = fields.take("Font Name|Font").filter(|node| !node.scalar().is_some_and(|name| is_same(name, "Default")));
    style.font = font.map_or(Ok(None), |node| fields.import.link(node, Wanted::FONT))?;
    fields.positive("Font Size", &mut style.size)?;
    fields.set("Text Color|Color", &mut style.color)?;
    fields.set("Shadow", &mut style.has_shadow)?;
    fields.set("Shadow Offset", &mut style.shadow_offset)?;
    fields.set("Shadow Color", &mut style.shadow_color)?;
    fields.set("Letter Spacing", &mut style.letter_spacing)?;
    fields.amount("Line Height", &mut style.line_height)?;
    fields.choice("H Align", &mut style.horizontal, ACROSS)?;
    fields.choice("V Align", &mut style.vertical, DOWN)
}

pub fn action<'a>(fields: &mut Fields<'a>, draft: &mut Draft<'a, '_>) -> Result<()> {
    let mut action = UiAction::default();
    fields.choice("Type", &mut action.kind, ACTIONS)?;
    action.target = fields.take("TargetEntityID|Target").map_or(Ok(None), |node| draft.resolve(node))?;
    fields.set("ParameterName", &mut action.parameter)?;
    fields.set("Value", &mut action.value)?;
    draft.components.push(Component::UiAction(action));
    Ok(())
}
