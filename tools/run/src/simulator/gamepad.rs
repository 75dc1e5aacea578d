//! Reads a gamepad through Linux's event devices, whose codes mean the same on every make.

use dc_sim::{Button, Pad};
use evdev::{AbsoluteAxisCode as Axis, Device, KeyCode as Key};
use std::time::{Duration, Instant};

const SEARCH_INTERVAL: Duration = Duration::from_secs(2);
/// A worn stick rests this far from its centre.
const DEAD_ZONE: u8 = 12;

/// Where each button is on the pad, which is what these codes mean, and not the letter on it.
const BUTTONS: [(Key, Button); 9] = [
    (Key::BTN_SOUTH, Button::A),
    (Key::BTN_EAST, Button::B),
    (Key::BTN_WEST, Button::X),
    (Key::BTN_NORTH, Button::Y),
    (Key::BTN_START, Button::Start),
    (Key::BTN_DPAD_UP, Button::Up),
    (Key::BTN_DPAD_DOWN, Button::Down),
    (Key::BTN_DPAD_LEFT, Button::Left),
    (Key::BTN_DPAD_RIGHT, Button::Right),
];

/// The first gamepad on the host, which may be plugged in at any time.
#[derive(Default)]
pub(super) struct Gamepad {
    device: Option<Device>,
    searched: Option<Instant>,
}

impl Gamepad {
    pub(super) fn read(&mut self) -> Pad {
        if self.device.is_none() && self.searched.is_none_or(|time| time.elapsed() > SEARCH_INTERVAL) {
            let is_gamepad =
                |device: &Device| device.supported_keys().is_some_and(|keys| keys.contains(Key::BTN_SOUTH));
            self.device = evdev::enumerate().map(|(_, device)| device).find(is_gamepad);
            self.searched = Some(Instant::now());
        }
        let pad = self.device.as_ref().and_then(|device| {
            let keys = device.get_key_state().ok()?;
            let axes = device.get_absinfo().ok()?.map(|(axis, at)| (axis, [at.minimum(), at.value(), at.maximum()]));
            Some(translate(&keys.iter().collect::<Vec<_>>(), &axes.collect::<Vec<_>>()))
        });
        if pad.is_none() {
            self.device = None;
        }
        pad.unwrap_or_default()
    }
}

/// Each of `axes` is its minimum, value and maximum.
fn translate(held: &[Key], axes: &[(Axis, [i32; 3])]) -> Pad {
    let level = |wanted: Axis| {
        let [low, value, high] = axes.iter().find(|(axis, _)| *axis == wanted)?.1.map(f64::from);
        (high > low).then(|| ((value - low) / (high - low) * 255.0).round() as u8)
    };
    let hat = [
        (Axis::ABS_HAT0X, 0, Button::Left),
        (Axis::ABS_HAT0X, 255, Button::Right),
        (Axis::ABS_HAT0Y, 0, Button::Up),
        (Axis::ABS_HAT0Y, 255, Button::Down),
    ];
    let on_hat = hat.into_iter().filter(|&(axis, end, _)| level(axis) == Some(end)).map(|(.., button)| button);
    let on_keys = BUTTONS.into_iter().filter(|(key, _)| held.contains(key)).map(|(_, button)| button);
    let trigger = |axis, key| if held.contains(&key) { 255 } else { level(axis).unwrap_or(0) };
    Pad {
        buttons: on_hat.chain(on_keys).fold(0, |mask, button| mask | button.mask()),
        stick: [Axis::ABS_X, Axis::ABS_Y]
            .map(|axis| level(axis).filter(|at| at.abs_diff(128) > DEAD_ZONE).unwrap_or(128)),
        triggers: [trigger(Axis::ABS_Z, Key::BTN_TL), trigger(Axis::ABS_RZ, Key::BTN_TR)],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_axis_is_scaled_by_its_own_range() {
        let axes = [
            (Axis::ABS_X, [-32768, 32767, 32767]),
            (Axis::ABS_Y, [-32768, 900, 32767]),
            (Axis::ABS_Z, [0, 512, 1023]),
            (Axis::ABS_HAT0X, [-1, 0, 1]),
            (Axis::ABS_HAT0Y, [-1, -1, 1]),
        ];
        let expected = Pad { buttons: Button::A.mask() | Button::Up.mask(), stick: [255, 128], triggers: [128, 255] };
        assert_eq!(translate(&[Key::BTN_SOUTH, Key::BTN_TR], &axes), expected);
        assert_eq!(translate(&[], &[]), Pad::default());
    }
}
