//! `dc-maple`, as released.

use alloc::vec;
use alloc::vec::Vec;

use dc_boot::testing::{self, skip};
use dc_hal::Peripherals;
use dc_hal::time::{self, Duration};
use dc_maple::{
    Aim, Axes, Bitmap, Buttons, CardImage, Change, Error, FileKind, Functions, I1F15, Icon, Key, Layout, Maple,
    MouseButtons, Operation, Place, Port, Save, Slot, Stick, Timestamp, U1F15, Vmu, VmuButtons,
};

fn act(line: &str) {
    if !testing::act(line) {
        skip("needs the simulator");
    }
}

fn pass(maple: &mut Maple, frames: u32) {
    time::delay(frames * Duration::from_micros(16_683));
    maple.poll();
}

#[dc_boot::test]
fn a_controller_is_found_and_read(console: Peripherals) {
    act("A press a");
    let mut maple = Maple::new(console.maple);
    maple.poll();
    assert_eq!(maple.changes(), [Change::Plugged(Place::Port(Port::A)), Change::Plugged(Slot::A1.into())]);
    assert!(
        maple.device(Port::A).is_some_and(|pad| pad.functions() == Functions::CONTROLLER && !pad.name().is_empty())
    );
    assert!(maple.controllers().map(|(port, _)| port).eq([Port::A]));
    assert!(maple.keyboard(Port::A).is_none() && maple.mouse(Port::B).is_none() && maple.rumble(Port::A).is_none());

    ["A release a", "A press start"].into_iter().for_each(act);
    pass(&mut maple, 4);
    let pad = maple.controller(Port::A).unwrap();
    assert_eq!([pad.held(), pad.pressed(), pad.released()], [Buttons::START, Buttons::START, Buttons::A]);
    assert_eq!([pad.stick(), pad.second_stick()], [Stick::default(); 2]);
    assert_eq!([pad.left_trigger(), pad.right_trigger()], [U1F15::ZERO; 2]);
    assert!(pad.capabilities().axes.contains(Axes::STICK_X) && !pad.capabilities().buttons.contains(Buttons::Z));

    let [remembered, ..] = maple.controllers_at(maple.vblanks()).unwrap();
    assert_eq!(remembered.map(|pad| pad.held()), Some(Buttons::START));
    assert!(maple.controllers_at(maple.vblanks().wrapping_sub(Maple::HISTORY)).is_none());
    let _: dc_hal::token::Maple = maple.free();
}

#[dc_boot::test]
fn a_vmu_does_one_thing_at_a_time(console: Peripherals) -> Result<(), Error> {
    act("A1 answer");
    let maple = Maple::new(console.maple);
    assert!(maple.vmus().map(Vmu::slot).eq([Slot::A1]));
    let vmu = maple.vmu(Slot::A1).unwrap();
    let mut listing = vmu.start_list();
    assert!(!listing.is_done() && listing.poll().is_none());
    assert_eq!(vmu.start_read("ABSENT").wait(), Err(Error::Busy));
    assert_eq!(listing.wait()?.total_blocks, 200);
    assert_eq!(vmu.start_write("", Vec::new()).wait(), Err(Error::BadName));
    Ok(())
}

#[test]
fn a_card_in_memory_keeps_saves() -> Result<(), Error> {
    let time = Timestamp::default();
    let save = Save::new("Game", "Level 3", Icon::new([0xF00F; 16], &[[1; 512]]), b"state");
    let mut card = CardImage::formatted(time);
    card.write("GAME.SAV", save.to_bytes().unwrap(), time)?;
    card.write_minigame("MINI", vec![0; 1024], time)?;

    let mut card = CardImage::from_bytes(card.as_bytes()).unwrap();
    let listing = card.list()?;
    assert_eq!((listing.files.len(), listing.free_blocks), (2, 196));
    assert_eq!(listing.find("MINI").map(|file| (file.kind, file.blocks)), Some((FileKind::Minigame, 2)));
    assert_eq!(Save::parse(&card.read("GAME.SAV")?), Ok(save));
    assert_eq!(card.write("LARGE", vec![0; 197 * 512], time), Err(Error::Full { needed: 197, free: 196 }));
    card.delete("GAME.SAV")?;
    assert_eq!(card.read("GAME.SAV"), Err(Error::NotFound));
    Ok(())
}

#[test]
fn sticks_bitmaps_and_places_are_plain_values() {
    let stick = Stick { x: I1F15::from_num(0.5), y: I1F15::ZERO };
    assert_eq!([stick.to_f32(), stick.with_dead_zone(0.5)], [(0.5, 0.0), (0.0, 0.0)]);
    let (mut dot, mut bytes) = (Bitmap::CLEAR, [0; Bitmap::WIDTH * Bitmap::HEIGHT / 8]);
    dot.set(1, 0, true);
    bytes[0] = 0x40;
    assert!(dot == Bitmap::from_bytes(bytes) && dot == Bitmap::from_fn(|x, y| (x, y) == (1, 0)));
    assert_eq!((Slot::ALL[7].port(), Key::A as u8), (Port::ALL[3], 4));
}

/// These need more devices and many frames, which `input-tests` has.
#[test]
fn the_rest_compiles() {
    fn read_devices(maple: &Maple) -> Option<bool> {
        let (keyboard, mouse, gun) = (maple.keyboard(Port::B)?, maple.mouse(Port::C)?, maple.light_gun(Port::D)?);
        let pack = maple.rumble(Port::A)?;
        pack.play(0.5, Duration::from_secs(1));
        pack.play_at(1.0, 20, Duration::from_secs(1));
        pack.stop();
        gun.start_aim();
        Some(
            keyboard.layout() == Layout::Us
                && (keyboard.held() - keyboard.pressed()).contains(Key::Space)
                && keyboard.released().iter().eq(keyboard.strokes().iter().map(|stroke| stroke.key))
                && keyboard.text().eq("go".chars())
                && (mouse.held() | mouse.pressed() | mouse.released()).contains(MouseButtons::LEFT)
                && (mouse.motion(), mouse.wheel()) == ((0, 0), 0)
                && matches!(gun.aim()?, Aim::At { x: 0, y: 0 } | Aim::Away),
        )
    }

    fn use_a_vmu(vmu: Vmu<'_>) -> Result<Operation<()>, Error> {
        vmu.show(&Bitmap::CLEAR);
        vmu.beep(5000, Duration::from_millis(100));
        vmu.watch_buttons(!(vmu.held() | vmu.pressed() | vmu.released()).contains(VmuButtons::MODE));
        vmu.start_set_clock(vmu.start_read_clock().wait()?).wait()?;
        vmu.start_format().wait()?;
        vmu.start_write_minigame("MINI", Vec::new()).wait()?;
        Ok(vmu.start_delete("MINI"))
    }

    let _: fn(&Maple) -> _ = read_devices;
    let _: fn(Vmu<'_>) -> _ = use_a_vmu;
}
