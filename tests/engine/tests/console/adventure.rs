//! Rooms, characters and items.

use alloc::format;
use alloc::rc::Rc;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::cell::RefCell;

use dc_engine::adventure::{Value, Verb};
use dc_engine::asset::Asset;
use dc_engine::audio::ClipType;
use dc_engine::land::{Place, Spot, Terrain};
use dc_engine::prelude::*;
use dc_engine::testing::observe;

use crate::assets::adventure as assets;
use crate::pads::{frame, only_in_a_soak, screenshot, tap, until};

/// The events that have run, since it was last looked at.
#[derive(Clone, Default)]
struct Notes(Rc<RefCell<Vec<String>>>);

impl Notes {
    fn take(&self) -> String {
        self.0.take().join(", ")
    }
}

fn load(console: Peripherals) -> Result<Engine, Error> {
    let engine = Engine::new(console)?.with_sprites().with_animation().with_saves(SaveFile::new("MILL.SAV", "Mill"));
    engine.with_land(16).with_story(assets::MILL_INK)?.with_adventure(assets::MILL_ADVENTURE)
}

fn start(mut engine: Engine) -> Result<(Engine, Notes), Error> {
    let notes = Notes::default();
    let list = notes.0.clone();
    engine.adventure.bind("note", move |_, event| {
        let item = event.item.map(|item| format!(" with {item}")).unwrap_or_default();
        list.borrow_mut().push(format!("{:?} {}{item}", event.verb, event.subject));
        Ok(())
    });
    engine
        .adventure
        .bind("unlock", |engine, _| engine.adventure.take("key", 1).and(engine.enter_room("loft", "ladder")));
    engine.adventure.bind("open_country", |engine, event| {
        engine.enter_land(event.position.map_or(Spot::new(0, 0), |position| engine.land.spot_at(position)), 0.0)
    });
    engine.story.style_mut().letters_per_second = 0.0;
    engine.start_adventure()?;
    settle_in(&mut engine, "yard")?;
    Ok((engine, notes))
}

/// Plays until a room has loaded, passing any lines on the way.
fn settle_in(engine: &mut Engine, room: &str) -> Result<(), Error> {
    until(engine, |engine| {
        engine.advance_story().unwrap();
        engine.adventure.room() == Some(room) && !engine.scenes.is_changing()
    });
    engine.simulate(2)
}

fn stand(engine: &mut Engine, position: Vec3) -> Result<(), Error> {
    engine.world.teleport(engine.world.player().unwrap(), position);
    engine.simulate(2)
}

fn position(engine: &Engine, thing: &str) -> Option<Vec3> {
    engine.world.position(engine.entity_of(thing).unwrap()?)
}

fn save_and_start_again(engine: &mut Engine) -> Result<(), Error> {
    engine.start_save("")?;
    until(engine, |engine| !engine.saves.is_busy());
    assert_eq!(engine.saves.outcome(), Some(Outcome::Saved));
    engine.start_adventure()?;
    settle_in(engine, "yard")
}

fn restore(engine: &mut Engine) {
    engine.start_load();
    until(engine, |engine| !engine.saves.is_busy() && !engine.scenes.is_changing());
    assert_eq!(engine.saves.outcome(), Some(Outcome::Loaded));
}

#[dc_engine::test]
fn a_quest_is_played_with_the_pad(console: Peripherals) -> Result<(), Error> {
    let (mut engine, notes) = start(load(console)?)?;
    assert_eq!(notes.take(), "Load yard, FirstEnter yard, Enter yard");
    assert_eq!((engine.audio.volume(ClipType::Music), engine.adventure.target()), (0.5, None));
    let tam = engine.entity_of("tam")?.unwrap();
    assert_eq!((engine.nearest(Verb::Talk, 5.0), engine.nearest(Verb::Talk, 3.0)), (Some(tam), None));

    stand(&mut engine, vec3(0.0, 0.0, 2.0))?;
    screenshot(&mut engine, "adventure-cursor")?;
    tap(&mut engine, Button::A);
    assert_eq!((engine.story.text(), engine.adventure.partner()), ("Two coins for the key.", Some(tam)));
    assert_eq!(engine.story.style_mut().speaker.color, Color::rgb(128, 255, 128));
    tap(&mut engine, Button::A);
    assert_eq!((engine.adventure.count("coin")?, engine.adventure.get("tam", "trust")?), (1, Value::Int(1)));

    stand(&mut engine, vec3(-5.0, 0.0, 0.0))?;
    tap(&mut engine, Button::A);
    engine.adventure.give("coin", 11)?;
    for button in [Button::Y, Button::RIGHT, Button::RIGHT, Button::X, Button::LEFT] {
        tap(&mut engine, button);
    }
    screenshot(&mut engine, "adventure-inventory")?;
    tap(&mut engine, Button::A);
    assert_eq!(notes.take(), "Enter tam, Leave tam, Take herb, UseItem key with herb");

    stand(&mut engine, vec3(15.0, 0.0, 0.0))?;
    for button in [Button::Y, Button::RIGHT, Button::A] {
        tap(&mut engine, button);
    }
    engine.draw()?;
    assert_eq!((engine.story.text(), engine.adventure.room()), ("The gate creaks.", Some("yard")));
    settle_in(&mut engine, "loft")?;
    assert_eq!((position(&engine, "wren"), position(&engine, "tam")), (Some(vec3(1.0, 0.0, 1.0)), None));
    assert!(!engine.adventure.has("key")? && notes.take() == "Enter loft");

    engine.enter_room("yard", "")?;
    settle_in(&mut engine, "yard")?;
    assert_eq!((position(&engine, "wren"), position(&engine, "herb")), (Some(vec3(15.0, 0.0, 0.0)), None));
    assert_eq!((notes.take().as_str(), engine.warnings().next()), ("Load yard, Enter yard", None));
    Ok(())
}

#[dc_engine::test]
fn a_in_the_inventory_uses_holds_or_combines(console: Peripherals) -> Result<(), Error> {
    let (mut engine, notes) = start(load(console)?)?;
    engine.adventure.give("key", 1).and(engine.adventure.give("herb", 1))?;
    notes.take();
    // The coin has a `Use` and the key has none. Only the key has a `UseItem` for the two.
    let turns = [
        (None, "Use coin", None),
        (Some(Button::RIGHT), "", Some("key")),
        (Some(Button::LEFT), "UseItem key with herb", None),
    ];
    for (way, event, in_hand) in turns {
        engine.open_inventory()?;
        way.into_iter().chain([Button::A]).for_each(|button| tap(&mut engine, button));
        engine.simulate(1)?;
        assert_eq!((notes.take().as_str(), engine.adventure.in_hand()), (event, in_hand));
        assert!(!engine.adventure.is_inventory_open() && !engine.clock.is_paused());
    }
    Ok(())
}

#[dc_engine::test]
fn views_play_and_a_steady_frame_allocates_nothing(console: Peripherals) -> Result<(), Error> {
    let (mut engine, _) = start(load(console)?.with_audio()?)?;
    let hatch = engine.entity_of("hatch")?.unwrap();
    assert!(engine.animator(hatch).unwrap().is_playing("left"));
    engine.play_view(hatch, "right")?;
    engine.simulate(2)?;
    engine.draw()?;
    assert!(engine.animator(hatch).unwrap().is_playing("right") && engine.audio.statistics().voices == 1);
    engine.animator(hatch).unwrap().seek(60.0);
    engine.simulate(3)?;
    assert!(engine.animator(hatch).unwrap().is_playing("left"));

    // Each of Tam's views has a coat of its own colour.
    let (tam, mut coats) = (engine.entity_of("tam")?.unwrap(), Vec::new());
    for change in 0..4 {
        match change {
            1 => engine.world.transform_mut(tam).unwrap().look_at(Vec3::X),
            2 => engine.world.set_position(tam, Vec3::X * 0.05),
            3 => _ = engine.interact(tam, Verb::Talk)?,
            _ => {}
        }
        engine.simulate(1)?;
        engine.clock.pause();
        engine.draw()?;
        engine.clock.resume();
        engine.gpu.finish()?;
        engine.gpu.wait_for_vblank()?;
        coats.extend(observe("screen pixel 320 210"));
    }
    assert!((0..coats.len()).all(|index| !coats[..index].contains(&coats[index])), "{coats:?}");
    engine.story.stop();

    stand(&mut engine, vec3(0.0, 0.0, 2.0))?;
    let mut counts = [0; 2];
    for count in &mut counts {
        *count = dc_engine::boot::allocation_count();
        engine.simulate(20)?;
        engine.draw()?;
        engine.open_inventory()?;
        engine.draw()?;
        engine.close_inventory();
        *count = dc_engine::boot::allocation_count() - *count;
    }
    assert_eq!(counts[1], 0);
    Ok(())
}

#[dc_engine::test]
fn a_save_brings_back_the_room_and_where_everyone_was(console: Peripherals) -> Result<(), Error> {
    let (mut engine, notes) = start(load(console)?)?;
    engine.interact(engine.entity_of("herb")?.unwrap(), Verb::Take)?;
    engine.adventure.set("tam", "trust", 7)?;
    engine.adventure.send("tam", "loft", "ladder")?;
    engine.simulate(1)?;
    assert_eq!(position(&engine, "tam"), None);
    // A change of scene from elsewhere waits for `Leave` too.
    engine.go_to(assets::LOFT_CHSCENE);
    engine.draw()?;
    frame(&mut engine)?;
    assert_eq!(engine.story.text(), "The gate creaks.");
    settle_in(&mut engine, "loft")?;
    assert_eq!(position(&engine, "tam"), Some(vec3(1.0, 0.0, 1.0)));
    engine.world.teleport(engine.entity_of("tam")?.unwrap(), vec3(9.0, 0.0, 0.0));
    stand(&mut engine, vec3(-4.0, 0.0, 0.0))?;

    save_and_start_again(&mut engine)?;
    assert!(!engine.adventure.has("herb")? && position(&engine, "herb").is_some());
    notes.take();
    restore(&mut engine);
    settle_in(&mut engine, "loft")?;
    assert_eq!(["tam", "wren"].map(|name| position(&engine, name).unwrap().x), [9.0, -4.0]);
    assert_eq!((engine.adventure.get("tam", "trust")?, engine.adventure.count("herb")?), (Value::Int(7), 1));
    assert_eq!(notes.take(), "");
    Ok(())
}

#[dc_engine::test]
fn what_waits_for_a_conversation_is_saved_with_it(console: Peripherals) -> Result<(), Error> {
    only_in_a_soak();
    let (mut engine, notes) = start(load(console)?)?;
    engine.enter_room("loft", "ladder")?;
    engine.adventure.use_item("herb", "key")?;
    engine.simulate(1)?;
    save_and_start_again(&mut engine)?;
    notes.take();
    restore(&mut engine);
    engine.simulate(2)?;
    assert_eq!((engine.story.text(), notes.take().as_str()), ("The gate creaks.", "Load yard"));
    settle_in(&mut engine, "loft")?;
    assert_eq!((notes.take().as_str(), engine.story.visits("goodbye")), ("UseItem key with herb, Enter loft", Some(1)));
    assert_eq!(position(&engine, "wren"), Some(vec3(1.0, 0.0, 1.0)));
    Ok(())
}

#[dc_engine::test]
fn the_land_holds_characters_and_items_wherever_its_origin_is(console: Peripherals) -> Result<(), Error> {
    only_in_a_soak();
    let (mut engine, _) = start(load(console)?)?;
    let herb = engine.load_prefab(assets::HERB_CHPREFAB)?;
    engine.land.add(Terrain::new(|_, _| 3.0));
    engine.land.add(Place::new(herb, Spot::new(2, 0)));
    engine.make_land(1)?;
    engine.enter_room("moor", "")?;
    settle_in(&mut engine, "moor")?;
    assert_eq!(position(&engine, "hermit"), Some(vec3(20.0, 3.0, 4.0)));
    let (entity, verb) = engine.adventure.target().unwrap();
    assert!(engine.interact(entity, verb)? && engine.adventure.has("herb")?);

    engine.enter_land(Spot::new(5000, 0), 0.0)?;
    engine.simulate(20)?;
    assert_eq!(position(&engine, "hermit"), None);
    save_and_start_again(&mut engine)?;
    restore(&mut engine);
    settle_in(&mut engine, "moor")?;
    assert_eq!(engine.land.spot_at(position(&engine, "wren").unwrap()), Spot::new(5000, 0));

    engine.enter_land(Spot::new(0, 0), 0.0)?;
    engine.simulate(20)?;
    assert_eq!(engine.land.spot_at(position(&engine, "hermit").unwrap()), Spot::new(20, 4));
    assert_eq!(position(&engine, "herb"), None);
    Ok(())
}

#[dc_engine::test]
fn one_of_a_kind_is_in_one_place_on_the_land(console: Peripherals) -> Result<(), Error> {
    let (mut engine, _) = start(load(console)?)?;
    let herb = engine.load_prefab(assets::HERB_CHPREFAB)?;
    engine.land.add(Terrain::new(|_, _| 0.0));
    engine.land.add(Place::new(herb, Spot::new(4, 4)));
    engine.make_land(1)?;
    engine.enter_room("moor", "")?;
    settle_in(&mut engine, "moor")?;
    // Gives the X of each herb, with the player at `x`.
    let visit = |engine: &mut Engine, x, calls_it: bool| -> Result<Vec<i32>, Error> {
        engine.enter_land(Spot::new(x, 0), 0.0)?;
        if calls_it {
            engine.adventure.send("herb", "moor", "")?;
        }
        engine.simulate(18)?;
        let mut all = engine.world.query::<(Entity, &Placement)>();
        let herbs = all.iter().filter(|it| engine.role_of(it.0).is_some_and(|thing| thing.name == "herb"));
        Ok(herbs.map(|it| (engine.land.spot_at(it.1.position()) - Spot::new(0, 0)).x.round() as i32).collect())
    };
    for (x, calls_it) in [(40, true), (70, false), (30, false)] {
        assert_eq!(visit(&mut engine, x, calls_it)?, [40], "from {x}");
    }
    assert_eq!(visit(&mut engine, 300, true)?, [300]);
    // The hermit is sent to an entity that is not loaded, and waits for it.
    engine.adventure.send("hermit", "moor", "cairn")?;
    assert!(visit(&mut engine, 0, false)?.is_empty() && position(&engine, "hermit").is_none());
    let cairn = engine.world.spawn((Transform::at(Vec3::X),));
    engine.world.set_name(cairn, "cairn");
    engine.simulate(18)?;
    assert_eq!(position(&engine, "hermit"), Some(Vec3::X));
    assert_eq!(visit(&mut engine, 300, false)?, [300]);
    Ok(())
}

#[dc_engine::test]
fn loading_repeats_no_event_and_each_story_has_the_functions(console: Peripherals) -> Result<(), Error> {
    let (mut engine, notes) = start(load(console)?)?;
    stand(&mut engine, vec3(0.0, 0.0, 2.0))?;
    assert!(notes.take().ends_with("Enter tam"));
    save_and_start_again(&mut engine)?;
    notes.take();
    restore(&mut engine);
    settle_in(&mut engine, "yard")?;
    stand(&mut engine, vec3(0.0, 0.0, 9.0))?;
    assert_eq!(notes.take(), "Load yard, Leave tam");

    engine.load_story(assets::MILL_INK)?;
    engine.story.bind("take_item", |_, _| Ok(true.into()));
    engine.start_adventure()?;
    engine.enter_room("loft", "ladder")?;
    settle_in(&mut engine, "loft")?;
    engine.adventure.raise("tam", Verb::Talk)?;
    engine.simulate(1)?;
    engine.advance_story()?;
    assert_eq!((engine.adventure.count("key")?, engine.adventure.count("coin")?), (1, 3));
    Ok(())
}

#[dc_engine::test]
fn mistakes_are_named(console: Peripherals) -> Result<(), Error> {
    let mut engine = Engine::new(console)?;
    let says = |error: Error, expected: &str| assert!(error.to_string().contains(expected), "{error}");
    says(engine.adventure.has("key").unwrap_err(), "call `Engine::with_adventure` first");
    let later = Asset::new(assets::LATER_BIN.path());
    says(engine.load_adventure(later).unwrap_err(), "adventure/later.bin: format version 9 is unknown");
    engine.load_adventure(assets::MILL_ADVENTURE)?;
    says(engine.simulate(1).unwrap_err(), "adventure/mill.dcadv: yard: `note()` is not bound");
    ["note", "unlock", "open_country", "spare"].into_iter().for_each(|name| engine.adventure.bind(name, |_, _| Ok(())));
    says(engine.start_adventure().unwrap_err(), "yard: `goodbye` is a knot; call `Engine::with_story`");
    engine.load_story(assets::MILL_INK)?;
    engine.simulate(1)?;
    assert!(engine.warnings().any(|warning| warning.starts_with("`spare` is bound, but no event")));
    says(engine.adventure.give("tam", 1).unwrap_err(), "there is no item `tam`");
    says(engine.adventure.get("key", "trust").unwrap_err(), "there is no property `trust`");
    engine.start_story("slip")?;
    says(engine.simulate(1).unwrap_err(), "there is no item `kye`");
    engine.story.stop();
    engine.adventure.bind("note", |engine, event| engine.adventure.raise(event.subject, event.verb).map(drop));
    engine.adventure.raise("tam", Verb::Enter)?;
    says(engine.simulate(1).unwrap_err(), "does one raise itself?");
    Ok(())
}
