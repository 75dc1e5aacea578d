//! The player, who presses A once a second; and the rumble and the picture that answer.

use dc_hal::time::Duration;
use dc_maple::{Bitmap, Buttons, Change, Maple, Place, Port, Slot};

use crate::signs::{Sign, Signs};
use crate::{act, observe};

/// Reads the pad, and tells whether A has been pressed.
pub fn step(maple: &mut Maple, frame: u32, signs: &mut Signs) -> bool {
    match frame % 60 {
        0 => act("+1..+4 A press a"),
        15 if observe("A2 rumble") != "0" => signs.note(Sign::Rumbled),
        _ => {}
    }
    maple.poll();
    for change in maple.changes() {
        match change {
            Change::Unplugged(Place::Port(_)) => signs.note(Sign::PadGone),
            Change::Unplugged(Place::Slot(Slot::A1)) => signs.note(Sign::CardGone),
            Change::Unplugged(Place::Slot(_)) => signs.note(Sign::PackGone),
            Change::Plugged(_) => {}
        }
    }
    let Some(pad) = maple.controller(Port::A) else { return false };
    assert!(Buttons::A.contains(pad.held()), "nobody holds {:?}", pad.held());
    let is_pressed = pad.pressed().contains(Buttons::A);
    if is_pressed {
        signs.note(Sign::Pressed);
        maple.rumble(Port::A).inspect(|pack| pack.play(1.0, Duration::from_millis(300)));
        maple.vmu(Slot::A1).inspect(|card| card.show(&Bitmap::from_bytes([(frame / 60) as u8; 192])));
    }
    is_pressed
}

/// Checks that the motor stops, and that the VMU still takes pictures.
pub fn check_accessories(maple: &Maple, column: usize) {
    let mut picture = Bitmap::CLEAR;
    picture.set(column, 0, true);
    maple.vmu(Slot::A1).unwrap().show(&picture);
    dc_hal::time::delay(Duration::from_millis(400));
    let screen = observe("A1 screen");
    assert_eq!((screen.find('#'), screen.rfind('#')), (Some(column), Some(column)));
    assert_eq!(observe("A2 rumble"), "0");
}
