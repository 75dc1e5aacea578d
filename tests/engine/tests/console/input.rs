//! Actions, against scripted pads.

use alloc::vec::Vec;

use dc_engine::prelude::*;
use dc_engine::testing::observe;

use crate::pads::{act, frame, tap, until};

/// The steps, counted from the first press, at which A went down; and how many frames saw that.
fn presses(engine: &mut Engine, blanks_a_frame: &[u32]) -> Result<(Vec<u32>, usize), Error> {
    frame(engine)?;
    act("+6..+7 A press a");
    act("+11..+13 A press a");
    act("+17..+18 A press a");
    let (mut steps, mut frames, start) = (Vec::new(), 0, engine.clock.steps());
    for &blanks in blanks_a_frame.iter().cycle() {
        (0..blanks).try_for_each(|_| engine.gpu.wait_for_vblank())?;
        while engine.step()? {
            steps.extend(engine.input.pressed(Action::JUMP).then(|| engine.clock.steps() - start));
        }
        frames += usize::from(engine.input.pressed(Action::JUMP));
        if engine.clock.steps() - start > 20 {
            break;
        }
    }
    Ok((steps, frames))
}

#[dc_engine::test]
fn presses_reach_the_same_steps_at_any_frame_rate(console: Peripherals) -> Result<(), Error> {
    let mut engine = Engine::new(console)?;
    let smooth = presses(&mut engine, &[1])?;
    assert_eq!((smooth.0.len(), smooth.1), (3, 3));
    assert_eq!(presses(&mut engine, &[4, 0, 3, 0, 0, 2])?, smooth);
    Ok(())
}

#[dc_engine::test]
fn sticks_bindings_players_and_rumble(console: Peripherals) -> Result<(), Error> {
    const FIRE: Action = Action::new("fire", Button::RIGHT_TRIGGER);
    let mut engine = Engine::new(console)?;
    ["C plug controller", "C stick 1 -1", "C1 plug rumble", "A stick 0.1 0", "A trigger right 1"]
        .into_iter()
        .for_each(act);
    until(&mut engine, |engine| engine.input.player(1).held(Button::STICK_UP));
    assert_eq!(engine.input.direction(Direction::MOVE), Vec2::ZERO);
    assert!(engine.input.player(1).direction(Direction::MOVE).abs_diff_eq(Vec2::splat(0.707), 0.01));
    assert_eq!((engine.input.value(FIRE), engine.input.player(1).value(FIRE)), (1.0, 0.0));

    engine.input.bind(FIRE, Button::Y);
    assert!(!engine.input.held(FIRE));
    tap(&mut engine, Button::Y);
    assert!(engine.input.pressed(FIRE));

    until(&mut engine, |engine| engine.input.maple().rumble(dc_engine::maple::Port::C).is_some());
    engine.input.player_mut(1).rumble(1.0, 0.05);
    engine.input.player_mut(1).rumble(0.3, 5.0);
    until(&mut engine, |_| observe("C1 rumble").unwrap() == "7");
    until(&mut engine, |_| observe("C1 rumble").unwrap() == "0");
    Ok(())
}
