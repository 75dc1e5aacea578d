//! Rumble packs, and a VMU's screen, beeper, clock and buttons.

use dc_hal::Peripherals;
use dc_hal::time::Duration;
use dc_maple::{Bitmap, Buttons, Maple, Port, Slot, Timestamp, VmuButtons};

use crate::{act, observe, pass, start};

#[dc_boot::test]
fn rumble_ends_on_time_and_with_the_driver(console: Peripherals) {
    let mut maple = start(console, &["A2 plug rumble"]);
    for (milliseconds, frames, strength) in [(100, 3, "4"), (100, 9, "0"), (9000, 400, "4")] {
        maple.rumble(Port::A).unwrap().play(0.5, Duration::from_millis(milliseconds));
        pass(&mut maple, frames);
        assert_eq!(observe("A2 rumble"), strength);
    }
    drop(maple);
    assert_eq!(observe("A2 rumble"), "0");
}

#[dc_boot::test]
fn rumbling_every_frame_with_late_replies_keeps_buttons_held(console: Peripherals) {
    let mut maple = start(console, &["A2 plug rumble", "A press a"]);
    ["A2 slow 40", "+40 A press b"].into_iter().for_each(act);
    for frame in 0..120 {
        maple.rumble(Port::A).unwrap().play(0.3 + (frame % 5) as f32 / 7.0, Duration::from_secs(1));
        pass(&mut maple, 1);
        let pad = maple.controller(Port::A).unwrap();
        assert!(pad.held().contains(if frame < 46 { Buttons::A } else { Buttons::A | Buttons::B }), "{frame}");
        assert!(pad.released().is_empty());
    }
    assert_ne!(observe("A2 rumble"), "0");
}

#[dc_boot::test]
fn a_vmu_shows_beeps_and_has_buttons(console: Peripherals) {
    let mut maple = start(console, &["A1 press up a"]);
    let vmu = maple.vmu(Slot::A1).unwrap();
    vmu.show(&Bitmap::from_fn(|x, y| (x, y) == (1, 0) || (x, y) == (46, 31) || (x, y) == (47, 31)));
    vmu.beep(5000, Duration::from_millis(150));
    vmu.watch_buttons(true);
    pass(&mut maple, 4);
    let screen = observe("A1 screen");
    assert!(screen.starts_with(".#.") && screen.ends_with(".##") && screen.matches('#').count() == 3);
    assert_eq!(observe("A1 beep"), "5000");
    assert_eq!(maple.vmu(Slot::A1).unwrap().pressed(), VmuButtons::UP | VmuButtons::A);
    act("+0..+5 A unplug");
    pass(&mut maple, 22);
    assert_eq!((observe("A1 screen"), observe("A1 beep").as_str()), (screen, "0"));
}

#[dc_boot::test]
fn a_vmus_clock_can_be_read(console: Peripherals) {
    let time = Maple::new(console.maple).vmu(Slot::A1).map(|vmu| vmu.start_read_clock().wait()).unwrap().unwrap();
    assert!((1998..2200).contains(&time.year) && (1..=12).contains(&time.month), "{time}");
}

#[dc_boot::test]
fn a_vmus_clock_runs_on_from_where_it_is_set(console: Peripherals) {
    let mut maple = start(console, &["A1 answer"]);
    let time = Timestamp { year: 2023, month: 12, day: 31, hour: 23, minute: 59, second: 59 };
    maple.vmu(Slot::A1).unwrap().start_set_clock(time).wait().unwrap();
    pass(&mut maple, 70);
    let time = maple.vmu(Slot::A1).unwrap().start_read_clock().wait();
    assert_eq!(time, Ok(Timestamp { year: 2024, ..Timestamp::default() }));
}
