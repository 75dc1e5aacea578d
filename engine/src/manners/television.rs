//! The choice between 50 and 60 Hz, which not every PAL television can show.

use dc_pvr::{Color, Config, Television};

use super::{HIGHLIGHT, draw_panel, is_resetting, leave_if_lid_is_open};
use crate::gui::{Anchor, Canvas, TextStyle};
use crate::input::{Action, Button, Direction};
use crate::{Engine, Error};

/// Long enough for a television to settle on a new signal, and for the question to be read.
const SECONDS_TO_ANSWER: u32 = 8;

struct Question {
    text: &'static str,
    /// The first is taken if nobody answers.
    answers: [&'static str; 2],
}

const WHICH: Question = Question { text: "60 Hz is smoother and fills the screen.", answers: ["50 Hz", "60 Hz"] };
const KEEP: Question = Question { text: "This is 60 Hz. Is the picture steady?", answers: ["No", "Yes"] };

pub(super) fn offer(engine: &mut Engine, config: Config) -> Result<(), Error> {
    let has_game_chosen = config == config.with_television(Television::Pal);
    if engine.gpu.mode().television() != Some(Television::Pal) || has_game_chosen {
        return Ok(());
    }
    while ask(engine, &WHICH, false)? {
        engine.gpu.set_television(Television::Pal60)?;
        if ask(engine, &KEEP, true)? {
            break;
        }
        engine.gpu.set_television(Television::Pal)?;
    }
    Ok(())
}

/// Says whether the second answer was chosen. `is_second` is where the highlight starts.
fn ask(engine: &mut Engine, question: &Question, mut is_second: bool) -> Result<bool, Error> {
    let (start, limit) = (engine.gpu.vblanks(), SECONDS_TO_ANSWER * engine.gpu.mode().refresh_rate());
    engine.input.skip(&engine.gpu);
    loop {
        let waited = engine.gpu.vblanks().wrapping_sub(start);
        engine.input.begin_step(engine.gpu.vblanks());
        leave_if_lid_is_open(engine);
        if engine.input.players().any(|(_, player)| is_resetting(player)) {
            engine.leave();
        }
        let pressed = |action: Action| engine.input.players().any(|(_, player)| player.pressed(action));
        is_second = pressed(Direction::MENU.right) || is_second && !pressed(Direction::MENU.left);
        if pressed((Button::A | Button::START).into()) {
            return Ok(is_second);
        }
        if pressed(Button::B.into()) || waited >= limit {
            return Ok(false);
        }
        draw(&mut engine.gui, question, is_second, 1.0 - waited as f32 / limit as f32);
        let mut frame = engine.gpu.frame().translucent();
        engine.gui.draw(&mut frame)?;
        frame.commit()?;
    }
}

fn draw(canvas: &mut Canvas, question: &Question, is_second: bool, time_left: f32) {
    let dim = Color::rgb(38, 44, 72);
    let panel = draw_panel(canvas, [480.0, 210.0]);
    canvas.text_in(panel, &TextStyle::new().with_anchor(Anchor::Top), question.text);
    let row = panel.place(Anchor::Center, [340.0, 56.0]);
    for (answer, side) in question.answers.into_iter().zip([Anchor::Left, Anchor::Right]) {
        let (button, is_chosen) = (row.place(side, [160.0, row.height]), is_second == (side == Anchor::Right));
        if is_chosen {
            canvas.rounded(button.inset(-3.0), 13.0, Color::rgb(235, 235, 235));
        }
        canvas.rounded(button, 10.0, if is_chosen { HIGHLIGHT } else { dim });
        canvas.text_in(button, &TextStyle::new().with_size(32.0).with_anchor(Anchor::Center), answer);
    }
    canvas.bar(panel.place(Anchor::Bottom, [row.width, 8.0]), time_left, HIGHLIGHT, dim);
}
