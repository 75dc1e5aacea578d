//! Plays the game. `DC_SOAK=1` adds the whole playthrough, and the screens that it does not visit.

#![no_std]

extern crate alloc;

mod meter;
mod on_screen;

use dc_engine::prelude::*;
use dc_engine::testing::{act, observe, screenshot, skip};
use emberdeep::{Game, Health, Progress, Screen};

use meter::Meter;
use on_screen::Snapshot;

/// The step of a scene at which it is photographed: after its fade, and before the script's first move.
const PORTRAIT_STEP: u32 = 30;

fn require_soak() {
    if option_env!("DC_SOAK") != Some("1") {
        skip("set DC_SOAK=1 to run it");
    }
}

fn play_until(game: &mut Game, what: &str, is_done: impl Fn(&Game) -> bool) -> Result<(), Error> {
    for _ in 0..600 {
        game.frame()?;
        if is_done(game) {
            return Ok(());
        }
    }
    panic!("600 frames went by without {what}");
}

fn play_for(game: &mut Game, seconds: f32) -> Result<(), Error> {
    let end = game.engine.gpu.vblanks() + (seconds * 60.0) as u32;
    play_until(game, "time passing", |game| game.engine.gpu.vblanks() >= end)
}

/// Stops at exactly `step`, however long frames take, and compares what `draw` shows.
fn photograph(game: &mut Game, step: u32, name: &str, draw: fn(&mut Game) -> Result<(), Error>) -> Result<(), Error> {
    play_until(game, "steps", |game| game.steps() + 3 >= step)?;
    game.engine.clock.set_speed(0.25);
    play_until(game, "the step", |game| game.steps() == step)?;
    game.engine.clock.set_speed(1.0);
    game.engine.clock.pause();
    draw(game)?;
    compare(game, name)?;
    game.engine.clock.resume();
    recover(game)
}

/// After the game has been held up, the music has to catch up and the frames fall back into step with the television.
fn recover(game: &mut Game) -> Result<(), Error> {
    (0..3).try_for_each(|_| game.frame())
}

fn compare(game: &mut Game, name: &str) -> Result<(), Error> {
    game.engine.gpu.finish()?;
    screenshot(name);
    game.engine.skip_time();
    Ok(())
}

/// Leaves out the HUD, where word of the save comes when the card is ready.
fn draw_world(game: &mut Game) -> Result<(), Error> {
    game.engine.draw()
}

fn press(game: &mut Game, button: &str) -> Result<(), Error> {
    assert!(act(&alloc::format!("+1..+5 A press {button}")));
    play_for(game, 0.2)
}

fn hero(game: &Game) -> Entity {
    game.engine.world.player().expect("a room has a hero")
}

fn hearts(game: &Game) -> u8 {
    game.engine.world.get::<Health>(hero(game)).expect("the hero has health").points
}

fn is_in(game: &Game, room: &str) -> bool {
    game.screen == Screen::Playing && game.progress.room.contains(room)
}

#[dc_engine::test(machine = "input=playthrough.input", timeout = 30)]
fn the_playthrough_opens(console: Peripherals) -> Result<(), Error> {
    let game = &mut Game::new(console)?;
    photograph(game, PORTRAIT_STEP, "title", Game::frame)?;
    play_until(game, "a new game", |game| is_in(game, "gatehouse"))?;
    photograph(game, PORTRAIT_STEP, "gatehouse", Game::frame)?;
    let mut meter = Meter::default();
    while game.progress.gold < 4 {
        assert!(game.steps() < 180, "the hero has not run up the line of coins");
        meter.frame(game)?;
    }
    meter.check(20);
    Ok(())
}

#[dc_engine::test(machine = "input=playthrough.input", timeout = 200)]
fn the_playthrough_wins_at_speed(console: Peripherals) -> Result<(), Error> {
    require_soak();
    let game = &mut Game::new(console)?;
    let mut meter = Meter::default();
    let mut rooms = ["cistern", "crypt", "forge"].into_iter().peekable();
    let mut fight = None;
    // The first frame uploads the title's textures, behind the loading picture.
    recover(game)?;
    while game.screen != Screen::Victory || game.engine.world.find("score").is_none() {
        assert_ne!(game.screen, Screen::Defeat, "the hero died in {}", game.progress.room);
        meter.frame(game)?;
        if let Some(room) = rooms.next_if(|room| is_in(game, room)) {
            photograph(game, PORTRAIT_STEP, room, draw_world)?;
        }
        if fight.is_none() && is_in(game, "forge") && game.engine.world.position(hero(game)).unwrap().z < -9.5 {
            fight = Some(Snapshot::take(&game.engine));
        }
    }
    assert_eq!(rooms.next(), None);
    assert!(game.progress.gold > 200 && game.progress.falls == 0, "{:?}", game.progress);
    assert_eq!(game.engine.audio.statistics().starvations, 0, "the music had a gap");
    let triangles = fight.expect("the hero crossed the forge's bridge").lit_textured_triangles()?;
    println!("{triangles} lit, textured triangles face the camera on screen in the forge");
    meter.check(2000);
    assert!(triangles >= 10_000);
    Ok(())
}

#[dc_engine::test(timeout = 60)]
fn pause_death_and_continue(console: Peripherals) -> Result<(), Error> {
    require_soak();
    if !act("A2 plug rumble") {
        skip("needs the simulator");
    }
    let game = &mut Game::new(console)?;
    play_for(game, 0.5)?;
    press(game, "a")?;
    play_until(game, "a new game", |game| is_in(game, "gatehouse") && game.steps() > 20)?;

    press(game, "start")?;
    let steps = game.steps();
    play_for(game, 0.3)?;
    assert_eq!((game.screen, game.steps()), (Screen::Paused, steps));
    press(game, "a")?;
    assert!(game.screen == Screen::Playing && game.steps() > steps);

    // Between the two turrets, and doing nothing.
    game.engine.world.teleport(hero(game), vec3(0.0, 0.0, -14.0));
    play_until(game, "a hit", |game| hearts(game) < 6)?;
    play_until(game, "rumble", |_| observe("A2 rumble").is_some_and(|strength| strength != "0"))?;
    game.engine.world.get_mut::<Health>(hero(game)).unwrap().points = 1;
    play_until(game, "the menu of defeat", |game| game.engine.world.find("retry").is_some())?;
    press(game, "a")?;
    play_until(game, "another try", |game| is_in(game, "gatehouse"))?;
    assert_eq!((hearts(game), game.progress.falls), (6, 1));

    // Straight into the exit, which saves.
    game.progress.gold = 77;
    play_for(game, 0.4)?;
    game.engine.world.teleport(hero(game), vec3(0.0, 0.0, -20.2));
    play_until(game, "a save", |game| is_in(game, "cistern") && !game.engine.saves.is_busy())?;
    for button in ["start", "down", "down", "down", "a"] {
        press(game, button)?;
    }
    play_until(game, "the title", |game| game.screen == Screen::Title)?;

    // Forget all but the card, as switching off would.
    game.progress = Progress::default();
    game.engine.saves.put("progress", &game.progress)?;
    game.engine.start_load();
    play_until(game, "the card being read", |game| !game.engine.saves.is_busy())?;
    press(game, "a")?;
    play_until(game, "the saved room", |game| is_in(game, "cistern"))?;
    assert_eq!((game.progress.gold, game.progress.falls), (77, 1));
    Ok(())
}
