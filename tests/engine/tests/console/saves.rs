//! Saved games, on simulated cards.

use alloc::string::String;
use alloc::vec;

use dc_engine::maple::{Icon, Save, Slot};
use dc_engine::prelude::*;
use dc_engine::save::{Outcome, Problem, SaveFile};

use crate::pads::{act, only_in_a_soak, until};

const NAME: &str = "TEST.SAV";

fn start(console: Peripherals) -> Result<Engine, Error> {
    Ok(Engine::new(console)?.with_saves(SaveFile::new(NAME, "Test")))
}

fn outcome(engine: &mut Engine) -> Outcome {
    until(engine, |engine| !engine.saves.is_busy());
    engine.saves.outcome().unwrap()
}

fn save(engine: &mut Engine) -> Outcome {
    engine.start_save("In the cellar").unwrap();
    outcome(engine)
}

fn load(engine: &mut Engine) -> Outcome {
    engine.start_load();
    outcome(engine)
}

fn wait_for_card(engine: &mut Engine, slot: Slot, is_there: bool) {
    until(engine, |engine| engine.input.maple().vmu(slot).is_some() == is_there);
}

dc_engine::saved! {
    struct Hero { place: [f32; 3], gold: u32 }
}

#[dc_engine::test]
fn a_later_version_migrates_a_save_and_runs_its_hooks(console: Peripherals) -> Result<(), Error> {
    let mut engine = start(console)?;
    let hero = engine.world.spawn((Transform::at(vec3(1.0, 2.0, 3.0)),));
    engine.saves.register("hero", move |engine| engine.world.position(hero).unwrap().to_array(), |_, _| Ok(()));
    engine.saves.put("unknown", "kept")?;
    assert_eq!(save(&mut engine), Outcome::Saved);
    engine.saves.clear();

    let mut engine = engine.with_saves(SaveFile::new(NAME, "Test").with_version(3));
    engine.saves.migrate(0, |_| panic!("the save is later than this migration"));
    engine.saves.migrate(2, |sections| sections.put("hero", &Hero { place: sections.get("hero")?.unwrap(), gold: 7 }));
    engine.saves.register(
        "hero",
        |_| Hero { place: [0.0; 3], gold: 0 },
        move |engine, saved| {
            engine.world.teleport(hero, Vec3::from(saved.place) * saved.gold as f32);
            Ok(())
        },
    );
    assert_eq!(load(&mut engine), Outcome::Loaded);
    assert_eq!(engine.world.position(hero), Some(vec3(7.0, 14.0, 21.0)));
    assert_eq!(engine.saves.get::<String>("unknown")?.as_deref(), Some("kept"));
    Ok(())
}

#[dc_engine::test]
fn a_save_that_cannot_be_read_changes_nothing(console: Peripherals) -> Result<(), Error> {
    only_in_a_soak();
    act("A1 answer");
    let mut engine = start(console)?;
    engine.saves.set_name("OTHER.SAV");
    assert_eq!(load(&mut engine), Outcome::Failed(Problem::NoSave));
    engine.saves.set_name(NAME);
    engine.saves.put("gold", "plenty")?;
    assert_eq!(save(&mut engine), Outcome::Saved);
    engine.saves.start_search();
    assert_eq!(outcome(&mut engine), Outcome::Found("In the cellar".into()));

    engine.saves.put("gold", &5_u32)?;
    engine.saves.register("gold", |_| 0_u32, |_, _| panic!("the section has another type"));
    assert_eq!(load(&mut engine), Outcome::Failed(Problem::Damaged));
    let mut engine = engine.with_saves(SaveFile::new(NAME, "Test").with_version(0));
    assert_eq!(load(&mut engine), Outcome::Failed(Problem::Newer));

    let mut file =
        Save::new("Test", "", Icon::new([0; 16], &[[0; 512]]), b"DCSV\x01\0\0\0\0\0\0\0").to_bytes().unwrap();
    file[200] ^= 1;
    engine.input.maple().vmu(Slot::A1).unwrap().start_write(NAME, file).wait().unwrap();
    assert_eq!(load(&mut engine), Outcome::Failed(Problem::Damaged));
    assert_eq!(engine.saves.get("gold")?, Some(5_u32));
    Ok(())
}

#[dc_engine::test]
fn a_full_or_unformatted_card_is_named(console: Peripherals) -> Result<(), Error> {
    act("A1 fill 1");
    let mut engine = start(console)?;
    assert_eq!(save(&mut engine), Outcome::Failed(Problem::Full { needed: 2, free: 1 }));
    act("A1 erase");
    assert_eq!(save(&mut engine), Outcome::Failed(Problem::Unformatted));
    engine.saves.set_card(Some(Slot::B1));
    assert_eq!(save(&mut engine), Outcome::Failed(Problem::NoCard));
    Ok(())
}

#[dc_engine::test]
fn a_card_with_room_is_found_and_a_pulled_one_keeps_the_old_save(console: Peripherals) -> Result<(), Error> {
    only_in_a_soak();
    ["A1 fill", "A2 plug vmu"].into_iter().for_each(act);
    let mut engine = start(console)?;
    wait_for_card(&mut engine, Slot::A2, true);
    engine.saves.put("map", &vec![1_u8; 900])?;
    assert_eq!((save(&mut engine), engine.saves.card()), (Outcome::Saved, Some(Slot::A2)));

    act("A2 unplug after 2");
    engine.saves.put("map", &vec![2_u8; 900])?;
    assert_eq!(save(&mut engine), Outcome::Failed(Problem::Removed));
    wait_for_card(&mut engine, Slot::A2, false);
    act("A2 plug again");
    wait_for_card(&mut engine, Slot::A2, true);
    assert_eq!(load(&mut engine), Outcome::Loaded);
    assert_eq!(engine.saves.get("map")?, Some(vec![1_u8; 900]));
    Ok(())
}
