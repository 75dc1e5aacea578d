//! Conversations, worked by the pad and saved on a simulated card.

use alloc::rc::Rc;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::cell::RefCell;

use dc_engine::boot::allocation_count;
use dc_engine::prelude::*;
use dc_engine::save::{Outcome, Problem, SaveFile};
use dc_engine::story::Value;

use crate::assets::story::TALK_INK;
use crate::pads::{frame, screenshot, tap, until};

type Log = Rc<RefCell<Vec<String>>>;

/// Gives the tags and the gifts, in order.
fn load(engine: &mut Engine) -> Result<Log, Error> {
    engine.load_story(TALK_INK)?;
    let [log, gifts, tags] = core::array::repeat(Log::default());
    engine.story.bind_query("is_hungry", |_, _| true.into());
    engine.story.bind("give", move |engine, arguments| {
        gifts.borrow_mut().extend(arguments[0].as_text().map(String::from));
        Ok(engine.story.get("gold").unwrap())
    });
    engine.story.bind("save", |engine, _| engine.start_save("At the inn").map(Value::from));
    engine.story.on_tag(move |_, tag| {
        tags.borrow_mut().push(tag.into());
        Ok(())
    });
    engine.story.style_mut().letters_per_second = 0.0;
    Ok(log)
}

fn start(console: Peripherals) -> Result<(Engine, Log), Error> {
    let mut engine = Engine::new(console)?.with_saves(SaveFile::new("STORY.SAV", "Story"));
    load(&mut engine).map(|log| (engine, log))
}

fn outcome(engine: &mut Engine) -> Outcome {
    until(engine, |engine| !engine.saves.is_busy());
    engine.saves.outcome().unwrap()
}

fn choices(engine: &Engine) -> Vec<&str> {
    engine.story.choices().map(|choice| choice.text.as_str()).collect()
}

#[dc_engine::test]
fn a_conversation_is_paged_and_a_save_in_the_middle_resumes_there(console: Peripherals) -> Result<(), Error> {
    let (mut engine, log) = start(console)?;
    engine.story.set("gold", 10)?;
    engine.story.style_mut().letters_per_second = 1.0;
    engine.start_story("baker")?;
    assert_eq!((engine.story.speaker(), engine.story.text()), (Some("Old Éda"), "Good morning!"));
    // The first press only finishes the page.
    tap(&mut engine, Button::A);
    assert_eq!(engine.story.tags(), ["smile"]);
    engine.story.style_mut().letters_per_second = 0.0;
    tap(&mut engine, Button::A);
    tap(&mut engine, Button::A);
    assert!(engine.story.text().starts_with("The ovens") && engine.story.speaker().is_none());
    engine.start_save("On the second page")?;
    assert_eq!(outcome(&mut engine), Outcome::Saved);
    engine.story.stop();
    engine.start_load();
    assert_eq!(outcome(&mut engine), Outcome::Loaded);
    screenshot(&mut engine, "story-page")?;
    tap(&mut engine, Button::A);
    tap(&mut engine, Button::DOWN);
    assert_eq!((engine.story.cursor(), &log.borrow()[..]), (Some(1), &["smile".to_string()][..]));
    engine.start_save("At the baker's")?;
    assert_eq!(outcome(&mut engine), Outcome::Saved);

    // Nothing is left of the first game but the card.
    engine.saves.clear();
    let log = load(&mut engine)?;
    assert!(!engine.story.is_active());
    engine.start_load();
    assert_eq!(outcome(&mut engine), Outcome::Loaded);
    assert_eq!(engine.story.text(), "What will it be?");
    assert_eq!(choices(&engine), ["Nothing", "A loaf, for 3 coins", "Gossip"]);
    assert_eq!(engine.story.choices().nth(1).unwrap().tags, ["coin"]);
    screenshot(&mut engine, "story-choices")?;
    tap(&mut engine, Button::A);
    assert_eq!((engine.story.text(), &log.borrow()[..]), ("That makes 7.", &["loaf".to_string()][..]));
    tap(&mut engine, Button::A);
    assert!(!engine.story.is_active() && !engine.input.pressed(Button::A));

    engine.start_story("baker")?;
    assert_eq!((engine.story.text(), engine.story.visits("baker")), ("Back again?", Some(2)));
    engine.advance_story()?;
    assert_eq!(choices(&engine), ["Nothing", "Gossip"]);
    Ok(())
}

#[dc_engine::test]
fn a_function_of_the_story_may_save_and_a_damaged_state_is_not_loaded(console: Peripherals) -> Result<(), Error> {
    let (mut engine, _) = start(console)?;
    engine.story.set_box_enabled(false);
    engine.start_story_with("inn", &[2.into()])?;
    assert!(engine.story.text() == "A bed is 2." && !engine.saves.is_busy());
    engine.advance_story()?;
    assert_eq!(outcome(&mut engine), Outcome::Saved);
    engine.story.reset(0)?;
    engine.start_load();
    assert_eq!(outcome(&mut engine), Outcome::Loaded);
    frame(&mut engine)?;
    assert!(engine.story.text() == "Sleep well, with 3 left." && !engine.saves.is_busy());

    engine.saves.register("story", |_| (b"IS\x01\xFF".to_vec(), None::<u8>), |_, _| Ok(()));
    engine.start_save("Damaged")?;
    assert_eq!(outcome(&mut engine), Outcome::Saved);
    load(&mut engine)?;
    engine.start_load();
    assert_eq!(outcome(&mut engine), Outcome::Failed(Problem::Damaged));
    Ok(())
}

#[dc_engine::test]
fn many_choices_scroll_in_a_restyled_box_and_a_steady_frame_allocates_nothing(
    console: Peripherals,
) -> Result<(), Error> {
    let (mut engine, _) = start(console)?;
    let style = engine.story.style_mut();
    (style.rect, style.color, style.rounding) =
        (Rect::SAFE.place(Anchor::Top, [400.0, 80.0]), Color::rgb(70, 30, 20), 0.0);
    engine.start_story("menu")?;
    screenshot(&mut engine, "story-menu")?;
    tap(&mut engine, Button::UP);
    let before = allocation_count();
    frame(&mut engine)?;
    engine.draw()?;
    assert_eq!(allocation_count(), before);
    tap(&mut engine, Button::A);
    assert_eq!(engine.story.text(), "The last.");
    Ok(())
}

#[dc_engine::test]
fn a_mistake_is_an_error_that_names_the_story(console: Peripherals) -> Result<(), Error> {
    let mut engine = Engine::new(console)?;
    assert_eq!(engine.start_story("baker").unwrap_err().to_string(), "story: call `Engine::with_story` first");
    let mut engine = engine.with_story(TALK_INK)?;
    assert_eq!(engine.start_story("bakery").unwrap_err().to_string(), "story/talk.dcstory: there is no knot `bakery`");
    engine.start_story("spin")?;
    assert_eq!(engine.story.text(), "Before.");
    let error = engine.advance_story().unwrap_err().to_string();
    assert!(error.starts_with("story/talk.dcstory: in `spin`: ") && error.ends_with("endless loop?"), "{error}");
    assert!(!engine.story.is_active());
    Ok(())
}
