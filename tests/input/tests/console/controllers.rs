//! Controllers, and plugging.

use dc_hal::Peripherals;
use dc_maple::{Axes, Buttons, Change, Functions, Maple, Port, Slot, Stick};

use crate::{act, pass, start};

#[dc_boot::test]
fn the_pad_and_its_card_are_there_from_the_start(console: Peripherals) {
    let mut maple = Maple::new(Maple::new(console.maple).free());
    assert_eq!(maple.device(Port::A).unwrap().functions(), Functions::CONTROLLER);
    assert!(maple.device(Port::D).is_none() && maple.vmu(Slot::A1).is_some());
    maple.poll();
    assert_eq!(maple.changes(), [Change::Plugged(Port::A.into()), Change::Plugged(Slot::A1.into())]);
    pass(&mut maple, 40);
    let pad = maple.controller(Port::A).unwrap();
    assert!(pad.capabilities().buttons.contains(Buttons::A | Buttons::Y | Buttons::START | Buttons::LEFT));
    assert!(pad.capabilities().axes.contains(Axes::STICK_X | Axes::STICK_Y | Axes::LEFT_TRIGGER));
    assert_eq!((pad.held(), pad.stick(), maple.changes()), (Buttons::empty(), Stick::default(), &[][..]));
}

#[dc_boot::test]
fn a_tap_between_two_polls_is_seen_once(console: Peripherals) {
    let mut maple = start(console, &["D plug controller", "D stick -1 0.5", "D trigger right 1"]);
    act("+1..+3 D press x");
    for edges in [Buttons::X, Buttons::empty()] {
        pass(&mut maple, 6);
        let pad = maple.controller(Port::D).unwrap();
        assert_eq!([pad.held(), pad.pressed(), pad.released()], [Buttons::empty(), edges, edges]);
        assert_eq!((pad.stick().to_f32(), pad.right_trigger().to_num::<f32>()), ((-1.0, 0.5), 1.0));
    }
}

#[dc_boot::test]
fn devices_come_and_go(console: Peripherals) {
    let mut maple = start(console, &[]);
    let [port, slot] = [Port::C.into(), Slot::C2.into()];
    for (line, changes) in [
        ("C plug controller", &[Change::Plugged(port)][..]),
        ("C2 plug rumble", &[Change::Plugged(slot)]),
        ("C2 plug vmu", &[Change::Unplugged(slot), Change::Plugged(slot)]),
        ("C plug mouse", &[Change::Unplugged(port), Change::Plugged(port), Change::Unplugged(slot)]),
        ("C unplug", &[Change::Unplugged(port)]),
    ] {
        act(line);
        pass(&mut maple, 33);
        assert_eq!(maple.changes(), changes, "{line}");
    }
}

#[dc_boot::test]
fn inserting_a_card_or_a_short_silence_does_not_detach_the_pad(console: Peripherals) {
    let mut maple = start(console, &["A press a"]);
    ["A2 plug vmu", "+20..+45 A silent", "+50..+70 A busy"].into_iter().for_each(act);
    for _ in 0..80 {
        pass(&mut maple, 1);
        let pad = maple.controller(Port::A).unwrap();
        assert_eq!((pad.held(), pad.pressed() | pad.released()), (Buttons::A, Buttons::empty()));
    }
    assert_eq!(maple.vmus().count(), 2);
}

#[dc_boot::test]
fn junk_in_unadvertised_inputs_reads_as_neutral(console: Peripherals) {
    let mut maple = start(console, &["A junk", "B plug arcade", "B junk", "B press z"]);
    for _ in 0..20 {
        pass(&mut maple, 1);
        let [pad, arcade] = [Port::A, Port::B].map(|port| maple.controller(port).unwrap());
        assert_eq!((pad.held(), pad.second_stick()), (Buttons::empty(), Stick::default()));
        assert_eq!((arcade.held(), arcade.stick(), arcade.left_trigger().to_bits()), (Buttons::Z, Stick::default(), 0));
    }
}
