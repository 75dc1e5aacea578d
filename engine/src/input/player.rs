//! One player's pad, as a game reads it.

use alloc::vec::Vec;

use dc_maple::{Controller, Port};

use super::pad::{Pad, Sample};
use super::{Action, Button, Direction};
use crate::math::{Vec2, inverse_sqrt, vec2};

/// Whose turn it is to read the pads. Each sees every press once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reader {
    Frame,
    Step,
}

/// One player's pad and settings. A player with no pad presses nothing.
///
/// Wherever an [`Action`] is asked for, a plain [`Button`] will do.
#[derive(Debug)]
pub struct Player {
    /// It is kept while the pad is out.
    pub(super) port: Option<Port>,
    pub(super) is_connected: bool,
    /// Until it has, the pad is a spare that another player may take.
    pub(super) has_played: bool,
    pub(super) pads: [Pad; 2],
    pub(super) reader: Reader,
    /// A strength and a time, which the next frame sends.
    pub(super) rumble: Option<(f32, f32)>,
    rumble_scale: f32,
    stick_zone: f32,
    trigger_zone: f32,
    bindings: Vec<Action>,
}

impl Player {
    pub(super) fn new() -> Self {
        Self {
            port: None,
            is_connected: false,
            has_played: false,
            pads: Default::default(),
            reader: Reader::Frame,
            rumble: None,
            rumble_scale: 1.0,
            stick_zone: 0.15,
            trigger_zone: 0.05,
            bindings: Vec::new(),
        }
    }

    /// Whether the action has just begun: in this step or, outside the steps, in this frame.
    pub fn pressed(&self, action: impl Into<Action>) -> bool {
        self.pad().was_pressed(self.binding(action.into()))
    }

    /// Whether it has just ended.
    pub fn released(&self, action: impl Into<Action>) -> bool {
        self.pad().was_released(self.binding(action.into()))
    }

    /// Whether any of its buttons is down.
    pub fn held(&self, action: impl Into<Action>) -> bool {
        self.pad().held.intersects(self.binding(action.into()))
    }

    /// Whether it has just begun, or repeats as a held key does: after 24 vertical blanks, and then every 6.
    pub fn repeated(&self, action: impl Into<Action>) -> bool {
        self.pad().repeated.intersects(self.binding(action.into()))
    }

    /// How far its furthest button is down, from 0 to 1.
    pub fn value(&self, action: impl Into<Action>) -> f32 {
        self.pad().value(self.binding(action.into()))
    }

    /// One action's value less another's, from −1 to 1.
    pub fn axis(&self, negative: impl Into<Action>, positive: impl Into<Action>) -> f32 {
        self.value(positive) - self.value(negative)
    }

    /// Where the player steers, with X right and Y up. Its length is at most 1.
    pub fn direction(&self, direction: Direction) -> Vec2 {
        let way = vec2(self.axis(direction.left, direction.right), self.axis(direction.down, direction.up));
        let squared = way.length_squared();
        if squared > 1.0 { way * inverse_sqrt(squared) } else { way }
    }

    /// Everything that has just gone down, for a screen that binds actions.
    pub fn pressed_buttons(&self) -> Button {
        self.pad().pressed
    }

    /// The buttons that do an action for this player.
    pub fn binding(&self, action: Action) -> Button {
        self.bindings.iter().find(|bound| bound.name == action.name).unwrap_or(&action).buttons
    }

    /// Has `buttons` do an action, in place of any others.
    pub fn bind(&mut self, action: Action, buttons: Button) {
        self.bindings.retain(|bound| bound.name != action.name);
        if !action.name.is_empty() {
            self.bindings.push(Action { buttons, ..action });
        }
    }

    /// Gives every action the buttons that it was declared with.
    pub fn reset_bindings(&mut self) {
        self.bindings.clear();
    }

    /// Sets how far, from 0 to 1, a stick may be from its centre and count as at rest. At first it is 0.15.
    pub fn set_dead_zone(&mut self, radius: f32) {
        self.stick_zone = radius;
    }

    /// The same for the triggers. At first it is 0.05.
    pub fn set_trigger_dead_zone(&mut self, depth: f32) {
        self.trigger_zone = depth.max(0.0);
    }

    /// Shakes the pad, if it has a rumble pack, at a strength from 0 to 1. Of one frame's calls, the strongest counts.
    pub fn rumble(&mut self, strength: f32, seconds: f32) {
        let strength = strength * self.rumble_scale;
        if strength > self.rumble.map_or(0.0, |(earlier, _)| earlier) {
            self.rumble = Some((strength, seconds));
        }
    }

    /// Stops the shaking.
    pub fn stop_rumble(&mut self) {
        self.rumble = Some((0.0, 0.0));
    }

    /// Scales every rumble from now on. Zero switches it off.
    pub fn set_rumble_scale(&mut self, scale: f32) {
        self.rumble_scale = scale;
    }

    /// Whether the player's pad is plugged in. One that is pulled out is missed after half a second.
    pub fn is_connected(&self) -> bool {
        self.is_connected
    }

    /// Where the pad is, or last was.
    pub fn port(&self) -> Option<Port> {
        self.port
    }

    pub(super) fn take(&mut self, controllers: &[Option<Controller>; 4]) {
        let Some(port) = self.port else { return };
        let sample =
            controllers[port as usize].as_ref().map(|pad| Sample::new(pad, self.stick_zone, self.trigger_zone));
        self.pads.iter_mut().for_each(|pad| pad.take(&sample.unwrap_or_default()));
    }

    /// Everything that is down.
    pub fn held_buttons(&self) -> Button {
        self.pad().held
    }

    /// Whether someone who has been playing has lost their pad.
    pub fn is_missed(&self) -> bool {
        self.has_played && !self.is_connected
    }

    /// Frees the player's place, for the next pad that is plugged in.
    pub fn leave(&mut self) {
        (self.port, self.is_connected, self.has_played, self.pads) = (None, false, false, Default::default());
    }

    fn pad(&self) -> &Pad {
        &self.pads[self.reader as usize]
    }
}
