//! One pad's state, followed from one vertical blank to the next.

use dc_maple::Controller;

use super::Button;

const DOWN_FROM: f32 = 0.5;
/// Well short of `DOWN_FROM`, so that a trembling thumb presses only once.
const UP_BELOW: f32 = 1.0 / 3.0;
/// In vertical blanks.
const REPEAT_DELAY: u8 = 24;
const REPEAT_INTERVAL: u8 = 6;

/// What a pad sent at one vertical blank, less its dead zones.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sample {
    pub digital: Button,
    /// In the order of [`Button`], each from 0 to 1.
    pub analog: [f32; Button::ANALOG_COUNT],
}

impl Sample {
    pub fn new(controller: &Controller, stick_zone: f32, trigger_zone: f32) -> Self {
        let pulled = |trigger: dc_maple::U1F15| {
            let value = f32::from(trigger.to_bits()) * (1.0 / 32768.0);
            if value > trigger_zone { (value - trigger_zone) / (1.0 - trigger_zone) } else { 0.0 }
        };
        let mut analog = [0.0; Button::ANALOG_COUNT];
        (analog[0], analog[1]) = (pulled(controller.left_trigger()), pulled(controller.right_trigger()));
        for (ways, stick) in analog[2..].chunks_exact_mut(4).zip([controller.stick(), controller.second_stick()]) {
            let (x, y) = stick.with_dead_zone(stick_zone);
            // A stick sends one step fewer to the right and down.
            let (right, down) = (x * (1.0 / 0.98), y * (1.0 / 0.98));
            ways.copy_from_slice(&[-right, right, -down, down].map(|way| way.clamp(0.0, 1.0)));
        }
        Self { digital: Button::from_bits_retain(controller.held().bits().into()), analog }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pad {
    sample: Sample,
    pub held: Button,
    /// These three gather until `forget_edges`.
    pub pressed: Button,
    released: Button,
    pub repeated: Button,
    until_repeat: u8,
}

impl Pad {
    pub fn take(&mut self, sample: &Sample) {
        let mut held = sample.digital;
        for (index, &value) in sample.analog.iter().enumerate() {
            let button = Button::from_bits_retain(1 << (Button::FIRST_ANALOG + index));
            held.set(button, value >= if self.held.contains(button) { UP_BELOW } else { DOWN_FROM });
        }
        let pressed = held - self.held;
        self.pressed |= pressed;
        self.released |= self.held - held;
        self.until_repeat = self.until_repeat.saturating_sub(1);
        if !pressed.is_empty() {
            (self.repeated, self.until_repeat) = (self.repeated | pressed, REPEAT_DELAY);
        } else if self.until_repeat == 0 {
            (self.repeated, self.until_repeat) = (self.repeated | held, REPEAT_INTERVAL);
        }
        (self.sample, self.held) = (*sample, held);
    }

    pub fn forget_edges(&mut self) {
        (self.pressed, self.released, self.repeated) = Default::default();
    }

    pub fn was_pressed(&self, buttons: Button) -> bool {
        self.pressed.intersects(buttons) && !self.steady().intersects(buttons)
    }

    pub fn was_released(&self, buttons: Button) -> bool {
        self.released.intersects(buttons) && !self.steady().intersects(buttons)
    }

    /// What has been down throughout, so that an action's other buttons make no difference.
    fn steady(&self) -> Button {
        self.held - self.pressed
    }

    pub fn value(&self, buttons: Button) -> f32 {
        if self.sample.digital.intersects(buttons) {
            return 1.0;
        }
        let (mut wanted, mut most) = (buttons.bits() >> Button::FIRST_ANALOG, 0.0);
        for &value in &self.sample.analog {
            if wanted & 1 != 0 && value > most {
                most = value;
            }
            wanted >>= 1;
        }
        most
    }
}

#[cfg(all(test, not(target_vendor = "sega")))]
mod tests {
    use alloc::string::ToString;
    use alloc::vec::Vec;

    use super::*;

    fn holding(digital: Button) -> Sample {
        Sample { digital, ..Sample::default() }
    }

    #[test]
    fn a_trembling_trigger_is_pressed_once() {
        let mut pad = Pad::default();
        let presses = [0.2, 0.51, 0.49, 0.52, 0.4, 0.9, 0.3, 0.45, 0.5].map(|value| {
            let mut sample = Sample::default();
            sample.analog[1] = value;
            pad.forget_edges();
            pad.take(&sample);
            assert_eq!(pad.value(Button::RIGHT_TRIGGER | Button::LEFT_TRIGGER | Button::A), value);
            u8::from(pad.was_pressed(Button::RIGHT_TRIGGER))
        });
        assert_eq!(presses, [0, 1, 0, 0, 0, 0, 0, 0, 1]);
    }

    #[test]
    fn an_action_is_down_while_any_of_its_buttons_is() {
        let (mut pad, both) = (Pad::default(), Button::A | Button::RIGHT_TRIGGER | Button::X);
        let edges = [Button::A, Button::A | Button::X, Button::X, Button::empty()].map(|held| {
            pad.forget_edges();
            pad.take(&holding(held));
            (pad.was_pressed(both), pad.was_released(both))
        });
        assert_eq!(edges, [(true, false), (false, false), (false, false), (false, true)]);
        assert_eq!(both.to_string(), "A or X or Right trigger");
    }

    #[test]
    fn a_tap_between_two_readings_is_both_pressed_and_released() {
        let mut pad = Pad::default();
        [Button::B, Button::empty()].into_iter().for_each(|held| pad.take(&holding(held)));
        assert!(pad.was_pressed(Button::B) && pad.was_released(Button::B) && pad.held.is_empty());
    }

    #[test]
    fn a_held_button_repeats_after_a_delay() {
        let mut pad = Pad::default();
        let repeats = (0..40).filter(|_| {
            pad.forget_edges();
            pad.take(&holding(Button::DOWN));
            pad.repeated == Button::DOWN
        });
        assert_eq!(repeats.collect::<Vec<_>>(), [0, 24, 30, 36]);
    }
}
