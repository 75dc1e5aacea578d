//! Plays frames with a script's hand on the pads.

use alloc::format;

use dc_engine::prelude::*;
use dc_engine::testing;

/// Whether the tests are to run at their full length.
pub const IS_SOAK: bool = matches!(option_env!("DC_SOAK"), Some(text) if matches!(text.as_bytes(), b"1"));

/// Performs a line of an input script.
pub fn act(line: &str) {
    if !testing::act(line) {
        testing::skip("needs the simulator");
    }
}

/// Skips a test that takes seconds of the console's time, except in a soak.
pub fn only_in_a_soak() {
    if !IS_SOAK {
        testing::skip("slow: set DC_SOAK=1");
    }
}

/// Takes the steps of the next frame. It is not drawn, which spares the simulator.
pub fn frame(engine: &mut Engine) -> Result<(), Error> {
    engine.gpu.wait_for_vblank()?;
    while engine.step()? {}
    Ok(())
}

/// Plays frames until something is so.
#[track_caller]
pub fn until(engine: &mut Engine, mut is_so: impl FnMut(&mut Engine) -> bool) {
    let mut frames = 0..600;
    while !is_so(engine) {
        assert!(frames.next().is_some(), "it did not happen in ten seconds");
        frame(engine).unwrap();
    }
}

/// Presses a button in port A for one frame, and plays until the game has seen that.
#[track_caller]
pub fn tap(engine: &mut Engine, button: Button) {
    until(engine, |engine| !engine.input.held(button));
    act(&format!("+1..+2 A press {button}"));
    until(engine, |engine| engine.input.held(button));
}

/// Draws a frame, and compares it with a reference.
pub fn screenshot(engine: &mut Engine, name: &str) -> Result<(), Error> {
    engine.draw()?;
    engine.gpu.finish()?;
    testing::screenshot(name);
    Ok(())
}
