//! Plays the quest from `playthrough.input`. `DC_SOAK=1` plays all of it.

use dc_engine::prelude::*;
use wayfare::{Game, Screen};

fn play_until(game: &mut Game, what: &str, is_done: impl Fn(&Game) -> bool) -> Result<(), Error> {
    for _ in 0..1800 {
        game.frame()?;
        if is_done(game) {
            return Ok(());
        }
    }
    panic!("half a minute went by without {what}");
}

fn is_goal(game: &Game, text: &str) -> bool {
    game.engine.story.get("goal") == Some(text.into())
}

fn bag(game: &Game) -> [u32; 3] {
    ["mushroom", "key", "bell"].map(|item| game.engine.adventure.count(item).unwrap())
}

fn open(console: Peripherals) -> Result<Game, Error> {
    let mut game = Game::new(console)?;
    play_until(&mut game, "a new game", |game| game.screen == Screen::Playing)?;
    play_until(&mut game, "the elder speaking", |game| game.engine.story.speaker() == Some("Osric"))?;
    assert_eq!(game.engine.warnings().count(), 0);
    Ok(game)
}

#[dc_engine::test(machine = "input=playthrough.input", timeout = 60)]
fn the_playthrough_opens(console: Peripherals) -> Result<(), Error> {
    open(console).map(drop)
}

#[dc_engine::test(machine = "input=playthrough.input", timeout = 200)]
fn the_playthrough_saves_continues_and_wins(console: Peripherals) -> Result<(), Error> {
    crate::require_soak();
    let game = &mut open(console)?;
    play_until(game, "his request", |game| is_goal(game, "Find Bram in Tollgate, down the road"))?;
    play_until(game, "the smith speaking", |game| game.engine.story.speaker() == Some("Bram"))?;
    play_until(game, "the title", |game| game.screen == Screen::Title)?;
    // Forget all but the card, as switching off would.
    game.engine.story.reset(0)?;
    game.engine.adventure.take("mushroom", 3)?;
    assert_eq!((bag(game), game.engine.land.change_count()), ([0; 3], 0));

    play_until(game, "the saved game", |game| game.screen == Screen::Playing)?;
    assert_eq!((game.engine.story.speaker(), game.engine.story.choices().count()), (Some("Bram"), 2));
    assert_eq!((bag(game), game.engine.land.change_count()), ([3, 0, 0], 3));
    play_until(game, "the key", |game| bag(game) == [0, 1, 0])?;
    play_until(game, "the bell", |game| bag(game) == [0, 0, 1])?;
    play_until(game, "the bell ringing", |game| is_goal(game, ""))?;
    assert_eq!((bag(game), game.engine.warnings().count()), ([0; 3], 0));
    Ok(())
}
