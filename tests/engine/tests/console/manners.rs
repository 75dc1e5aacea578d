//! Resetting, the lid, 50 or 60 Hz, and a pulled pad. Leaving would end the tests, so it is caught by a panic.

use dc_engine::hal::time::Instant;
use dc_engine::manners::OnReset;
use dc_engine::prelude::*;
use dc_engine::save::{Outcome, SaveFile};
use dc_engine::testing::observe;

use crate::assets::gui as assets;
use crate::pads::{act, frame, only_in_a_soak, screenshot, until};

const RESET: &str = "+1..+3 A press a b x y start";

#[dc_engine::test]
#[should_panic(expected = "left from the title")]
fn reset_goes_to_the_title_and_from_there_leaves(console: Peripherals) {
    let mut engine = Engine::new(console).unwrap().with_gui();
    engine.manners.on_reset = OnReset::Scene(Transition::to(assets::TITLE_CHSCENE));
    engine.clock.pause();
    act(RESET);
    until(&mut engine, |engine| engine.was_reset());
    assert!(!engine.clock.is_paused() && !engine.input.pressed(Button::START));
    until(&mut engine, |engine| engine.scenes.is(assets::TITLE_CHSCENE) && !engine.input.held(Button::A));
    engine.manners.before_leaving = Some(|_| panic!("left from the title"));
    act(RESET);
    until(&mut engine, |_| false);
}

#[dc_engine::test]
#[should_panic(expected = "left after the save")]
fn the_lid_leaves_but_not_during_a_save(console: Peripherals) {
    let mut engine = Engine::new(console).unwrap().with_saves(SaveFile::new("LID.SAV", "Lid"));
    engine.manners.before_leaving = Some(|engine| {
        assert_eq!(engine.saves.outcome(), Some(Outcome::Saved));
        panic!("left after the save");
    });
    engine.start_save("").unwrap();
    act("disc open");
    until(&mut engine, |_| false);
}

#[dc_engine::test]
#[should_panic(expected = "left")]
fn the_lid_leaves_when_it_has_failed_a_load(console: Peripherals) {
    only_in_a_soak();
    let mut engine = Engine::new(console).unwrap();
    engine.manners.before_leaving = Some(|_| panic!("left"));
    act("disc open");
    assert!(engine.cache.load(crate::assets::core::LARGE_PNG).is_err());
}

#[dc_engine::test]
fn dropping_the_engine_finishes_a_save(console: Peripherals) -> Result<(), Error> {
    only_in_a_soak();
    act("A1 fill 10");
    Engine::new(console)?.with_saves(SaveFile::new("END.SAV", "End")).start_save("")?;
    assert_eq!(observe("A1 free").unwrap(), "8");
    Ok(())
}

#[dc_engine::test]
fn a_pulled_pad_pauses_until_it_is_back(console: Peripherals) -> Result<(), Error> {
    let mut engine = Engine::new(console)?;
    act("A unplug");
    until(&mut engine, |engine| engine.clock.is_paused());
    let steps = engine.clock.steps();
    screenshot(&mut engine, "manners-pad")?;
    frame(&mut engine)?;
    assert_eq!(engine.clock.steps(), steps);
    act("D plug controller");
    until(&mut engine, |engine| engine.clock.steps() > steps);
    assert_eq!(engine.input.port(), Some(dc_engine::maple::Port::D));
    Ok(())
}

#[dc_engine::test]
fn the_others_may_go_on_without_a_player(console: Peripherals) -> Result<(), Error> {
    only_in_a_soak();
    let mut engine = Engine::new(console)?;
    ["B plug controller", "+8..+10 B press a", "+12 B unplug"].into_iter().for_each(act);
    until(&mut engine, |engine| engine.clock.is_paused());
    screenshot(&mut engine, "manners-second-pad")?;
    act("A press start");
    until(&mut engine, |engine| !engine.clock.is_paused());
    assert!(!engine.input.pressed(Action::PAUSE) && engine.input.player(1).port().is_none());
    Ok(())
}

#[dc_engine::test(machine = "region=europe cable=rgb")]
fn a_pal_console_offers_60_hz(console: Peripherals) -> Result<(), Error> {
    // The first question comes when the disc is mounted, which takes its own time.
    (4..24).for_each(|turn| act(&alloc::format!("+{}..+{} A press right a", 4 * turn, 4 * turn + 2)));
    assert_eq!(Engine::new(console)?.gpu.mode().refresh_rate(), 60);
    Ok(())
}

#[dc_engine::test(machine = "region=europe cable=composite", timeout = 30)]
fn sixty_hz_that_nobody_confirms_falls_back(console: Peripherals) -> Result<(), Error> {
    only_in_a_soak();
    act("+90..+92 A press right a");
    let start = Instant::now();
    assert_eq!(Engine::new(console)?.gpu.mode().refresh_rate(), 50);
    assert!((17..19).contains(&start.elapsed().as_secs()));
    Ok(())
}
