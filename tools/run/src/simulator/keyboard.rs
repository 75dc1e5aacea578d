//! The keyboard as the first controller. The keys are Flycast's, so that one set of habits serves for both.

use dc_sim::{Button, Pad};
use miniquad::KeyCode;

const BUTTONS: [(KeyCode, Button); 9] = [
    (KeyCode::X, Button::A),
    (KeyCode::C, Button::B),
    (KeyCode::S, Button::X),
    (KeyCode::D, Button::Y),
    (KeyCode::Enter, Button::Start),
    (KeyCode::Up, Button::Up),
    (KeyCode::Down, Button::Down),
    (KeyCode::Left, Button::Left),
    (KeyCode::Right, Button::Right),
];

/// The controller that `held` keys stand for.
pub(super) fn pad(held: &[KeyCode]) -> Pad {
    let axis = |low, high| match (held.contains(&low), held.contains(&high)) {
        (true, false) => 0,
        (false, true) => 255,
        _ => 128,
    };
    Pad {
        buttons: BUTTONS.iter().filter(|(key, _)| held.contains(key)).fold(0, |mask, (_, button)| mask | button.mask()),
        stick: [axis(KeyCode::J, KeyCode::L), axis(KeyCode::I, KeyCode::K)],
        triggers: [KeyCode::F, KeyCode::V].map(|key| if held.contains(&key) { 255 } else { 0 }),
    }
}
