//! Keyboards, mice and light guns.

use alloc::string::String;

use dc_hal::Peripherals;
use dc_maple::{Aim, Key, MouseButtons, Port};

use crate::{act, pass, start};

#[dc_boot::test]
fn a_keyboard_types_and_repeats(console: Peripherals) {
    let mut maple = start(console, &["B plug keyboard"]);
    for (line, frames, text) in [
        ("+1 B type \"Hi, you_2\"", 40, "Hi, you_2"),
        ("+1..+36 B press key x", 40, "xxxx"),
        ("+1..+3 B press key ctrl c", 6, ""),
        ("+1..+3 B press key a b c d e f g", 6, ""),
        ("+1..+3 B press key capslock q 1", 6, "Q1"),
    ] {
        act(line);
        pass(&mut maple, frames);
        assert_eq!(maple.keyboard(Port::B).unwrap().text().collect::<String>(), text);
    }
    act("B press key shift left");
    pass(&mut maple, 3);
    let keyboard = maple.keyboard(Port::B).unwrap();
    assert!(keyboard.held().iter().eq([Key::Left, Key::LeftShift]) && keyboard.pressed() == keyboard.held());
}

#[dc_boot::test]
fn a_mouse_adds_up_its_motion_between_polls(console: Peripherals) {
    let mut maple = start(console, &["B plug mouse"]);
    ["B move 1000 -7", "B scroll -2", "B press mouse left middle"].into_iter().for_each(act);
    for (motion, wheel) in [((1000, -7), -2), ((0, 0), 0)] {
        pass(&mut maple, 4);
        let mouse = maple.mouse(Port::B).unwrap();
        assert_eq!((mouse.motion(), mouse.wheel()), (motion, wheel));
        assert_eq!(mouse.held(), MouseButtons::LEFT | MouseButtons::MIDDLE);
    }
}

#[dc_boot::test]
fn two_light_guns_take_turns(console: Peripherals) {
    let mut maple = start(console, &["B plug gun", "C plug gun", "C aim 630 10"]);
    for (line, aim) in [("B aim 100 400", Aim::At { x: 100, y: 400 }), ("B aim away", Aim::Away)] {
        act(line);
        [Port::B, Port::C].into_iter().for_each(|port| maple.light_gun(port).unwrap().start_aim());
        pass(&mut maple, 6);
        assert_eq!(maple.light_gun(Port::B).unwrap().aim(), Some(aim));
        assert!(matches!(maple.light_gun(Port::C).unwrap().aim(), Some(Aim::At { x: 630 | 631, y: 10 })));
    }
}
