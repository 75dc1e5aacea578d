//! The canvas and the widgets.

use dc_engine::boot::allocation_count;
use dc_engine::gui::{Event, Parameters};
use dc_engine::prelude::*;
use dc_engine::pvr::{Config, Resolution};

use crate::assets::gui as assets;
use crate::pads::{act, frame, only_in_a_soak, screenshot, tap, until};

const STORY: &str = "Déjà vu! The well-lit cellar held 1,024 coins, and AVA took them all.";

fn show_canvas(mut engine: Engine, name: &str) -> Result<(), Error> {
    let (quarters, coin) = (engine.cache.load(assets::QUARTERS_PNG)?, engine.cache.load(assets::COIN_SPRITES)?);
    let blocks = TextStyle::new().with_font(engine.cache.load(assets::BLOCKS_FNT)?).with_size(32.0);
    let gui = &mut engine.gui;
    gui.gradient(Rect::SCREEN, Color::rgb(20, 30, 70), Color::rgb(90, 50, 40));
    gui.outline(Rect::SAFE, 2.0, Color::rgb(255, 192, 0));
    gui.text([40.0, 30.0], format_args!("Gold {:05}  ♥♥♥  Ⓐ Jump  語", 120));
    gui.bar(Rect::SAFE.inset(10.0).place(Anchor::TopRight, [160.0, 16.0]), 0.75, Color::rgb(220, 40, 40), Color::BLACK);
    for (column, anchor) in [Anchor::TopLeft, Anchor::Center, Anchor::BottomRight].into_iter().enumerate() {
        let rect = Rect::new(44.0 + column as f32 * 186.0, 70.0, 180.0, 150.0);
        gui.rounded(rect, 10.0, Color::rgba(0, 0, 0, 128));
        gui.text_in(rect.inset(6.0), &TextStyle::new().with_size(20.0).with_anchor(anchor), STORY);
    }
    let square = Rect::new(44.0, 240.0, 64.0, 64.0);
    gui.image(square, &quarters, Color::WHITE);
    gui.image_part(square.moved(80.0, 0.0), &quarters, [[1.0, 0.0], [0.0, 0.5]], Color::rgba(255, 255, 255, 128));
    gui.sprite(square.moved(160.0, 0.0), &coin, "spin", 0.0, Color::WHITE);
    gui.sprite(square.moved(240.0, 0.0), &coin, "spin", 0.15, Color::WHITE);
    gui.text_in(Rect::new(370.0, 256.0, 200.0, 0.0), &blocks, "AVAA");
    gui.line([520.0, 240.0], [590.0, 300.0], 4.0, Color::rgb(0, 255, 0));
    gui.transformed([60.0, 400.0], -0.15, [1.0; 2], |canvas| {
        canvas.text_in(Rect::new(60.0, 360.0, 500.0, 0.0), &TextStyle::new().with_size(64.0), "Game Over");
    });
    gui.text_in(
        Rect::SAFE.inset(8.0),
        &TextStyle::new().with_size(16.0).with_anchor(Anchor::BottomRight),
        "© Small print",
    );
    gui.rect(Rect::new(f32::NAN, 0.0, 1e9, f32::INFINITY), Color::WHITE);
    assert_eq!(gui.measure(&blocks, 640.0, "AV"), [56.0, 32.0]);
    screenshot(&mut engine, name)?;

    engine.gui.sprite(square, &coin, "roll", 0.0, Color::WHITE);
    let error = alloc::format!("{}", engine.draw().unwrap_err());
    assert!(error.starts_with("gui/coin.dcspr: it has no sprite or view called `roll`"), "{error}");
    Ok(())
}

#[dc_engine::test]
fn the_canvas(console: Peripherals) -> Result<(), Error> {
    show_canvas(Engine::new(console)?, "gui-canvas")
}

#[dc_engine::test]
fn the_canvas_at_320_by_240(console: Peripherals) -> Result<(), Error> {
    only_in_a_soak();
    show_canvas(Engine::with_config(console, Config::new().with_resolution(Resolution::Low))?, "gui-canvas-low")
}

/// Draws until every widget has finished changing its look.
fn settle(engine: &mut Engine) -> Result<(), Error> {
    for _ in 0..2 {
        (0..4).try_for_each(|_| engine.gpu.wait_for_vblank())?;
        engine.draw()?;
    }
    Ok(())
}

#[dc_engine::test]
fn a_scene_has_every_widget(console: Peripherals) -> Result<(), Error> {
    let mut engine = Engine::new(console)?.with_gui();
    engine.load_scene(assets::WIDGETS_CHSCENE)?;
    settle(&mut engine)?;
    screenshot(&mut engine, "gui-widgets")?;
    let [open, heading, leave] = ["open", "heading", "leave"].map(|name| engine.world.find(name).unwrap());
    assert_eq!(engine.gui.bounds(leave), Some(Rect::new(52.0, 204.0, 250.0, 40.0)));
    if dc_engine::testing::observe("frames").is_none() {
        return Ok(());
    }

    tap(&mut engine, Button::A);
    assert_eq!(engine.gui.events(), [Event::Pressed(open)]);
    assert_eq!(engine.world.get::<Parameters>(heading).unwrap().get("open"), Some(2.0));
    tap(&mut engine, Button::DOWN);
    assert_eq!(engine.gui.events(), [Event::Focused(leave)]);

    let pause = engine.load_prefab(assets::PAUSE_CHPREFAB)?;
    let pause = engine.spawn_prefab(&pause, Transform::IDENTITY)?;
    tap(&mut engine, Button::A);
    assert!(engine.gui.pressed(engine.world.find("resume").unwrap()));
    engine.show_widget(pause, false);
    tap(&mut engine, Button::A);
    until(&mut engine, |engine| engine.scenes.is(assets::TITLE_CHSCENE));
    Ok(())
}

fn options(engine: &mut Engine) -> Menu {
    let items = [
        Widget::button("Resume"),
        Widget::checkbox("Rumble", false),
        Widget::slider("Music", 0.5, 0.0..=1.0),
        Widget::list("Difficulty", &["Easy", "Fair", "Hard"]),
        Widget::text_input("Your name", 2),
    ];
    engine.add_menu("Options", items)
}

#[dc_engine::test]
fn a_pause_menu_is_worked_with_the_pad(console: Peripherals) -> Result<(), Error> {
    let mut engine = Engine::new(console)?;
    let behind = engine.add_widget(None, Control::anchored(Anchor::Bottom, [120.0, 40.0]), Widget::button("Behind"));
    let menu = options(&mut engine);
    engine.clock.pause();
    let widget = |engine: &Engine, row: usize| (*engine.world.get::<Widget>(menu.items[row]).unwrap()).clone();
    let play = |engine: &mut Engine, buttons: &[Button]| buttons.iter().for_each(|&button| tap(engine, button));

    play(&mut engine, &[Button::DOWN, Button::A]);
    assert!(menu.pressed(&engine.gui) == Some(1) && engine.gui.changed(menu.items[1]) && widget(&engine, 1).is_checked);
    play(&mut engine, &[Button::DOWN, Button::RIGHT, Button::DOWN, Button::LEFT]);
    assert_eq!((widget(&engine, 2).value, widget(&engine, 3).selected), (0.55, 2));
    settle(&mut engine)?;
    screenshot(&mut engine, "gui-menu")?;

    play(&mut engine, &[Button::DOWN, Button::A, Button::X, Button::B, Button::A, Button::Y, Button::RIGHT, Button::A]);
    play(&mut engine, &[Button::X]);
    assert_eq!(widget(&engine, 4).text, "qW");
    settle(&mut engine)?;
    screenshot(&mut engine, "gui-keyboard")?;
    let allocations = allocation_count();
    engine.draw()?;
    assert_eq!(allocation_count(), allocations);
    play(&mut engine, &[Button::START]);
    assert!(engine.gui.pressed(menu.items[4]) && !engine.input.pressed(Action::PAUSE));

    play(&mut engine, &[Button::DOWN, Button::B]);
    assert!(engine.gui.cancelled() && engine.gui.focus() == Some(menu.items[0]));
    engine.show_widget(menu.root, false);
    play(&mut engine, &[Button::A]);
    assert!(engine.gui.pressed(behind));
    Ok(())
}

#[dc_engine::test]
fn a_held_stick_repeats_and_each_event_reaches_one_step(console: Peripherals) -> Result<(), Error> {
    only_in_a_soak();
    let mut engine = Engine::new(console)?;
    let menu = options(&mut engine);
    frame(&mut engine)?;
    act("+1..+35 A stick 0 1");
    let mut events = alloc::vec::Vec::new();
    for _ in 0..14 {
        (0..3).try_for_each(|_| engine.gpu.wait_for_vblank())?;
        while engine.step()? {
            events.extend_from_slice(engine.gui.events());
        }
    }
    assert_eq!(events, [1, 2, 3].map(|row| Event::Focused(menu.items[row])));
    Ok(())
}
