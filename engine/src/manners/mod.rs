//! What players expect of any game on this console. All of it is on from [`Engine::new`].
//!
//! - A+B+X+Y+Start [resets](OnReset).
//! - Opening the lid, or returning from `main`, goes to the BIOS's menu, but never in the middle of a save.
//! - A PAL console on a television offers 50 or 60 Hz.
//! - The game pauses while a player's pad is out.

mod television;

use dc_gdrom::{Drive, Status};
use dc_pvr::{Color, Config};

use crate::gui::{Anchor, Canvas, Rect, TextStyle};
use crate::input::{Button, Player};
use crate::module::{Module, Order};
use crate::scene::Transition;
use crate::{Engine, Error};

const RESET: Button = Button::A.union(Button::B).union(Button::X).union(Button::Y).union(Button::START);

static MODULE: Module = Module { poll: Some(poll), begin_step: Some(begin_step), ..Module::new(Order::Manners) };
/// This comes after the widgets, to cover them.
static MESSAGE: Module = Module { frame: Some(draw_message), ..Module::new(Order::Debug) };

/// What A+B+X+Y+Start does. By custom it goes to the game's title, and from there to the BIOS's menu.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum OnReset {
    /// [Leaves](Engine::leave) the game.
    Leave,
    /// Resumes the clock, and tells the game through [`Engine::was_reset`].
    Report,
    /// The same, and follows this transition. In the scene that it leads to, it leaves.
    Scene(Transition),
}

/// The settings of the console's manners.
#[derive(Debug)]
pub struct Manners {
    /// At first, [`OnReset::Leave`].
    pub on_reset: OnReset,
    /// Switch this off while asking for another disc.
    pub leaves_when_lid_opens: bool,
    /// Whether the game waits for a pad that has been pulled out.
    pub pauses_without_pad: bool,
    /// What is shown meanwhile, below the pad's port.
    pub pad_message: &'static str,
    /// Added to that when there are other players.
    pub go_on_message: &'static str,
    /// The game's last chance when it is [left](Engine::leave). A save that this starts is finished.
    pub before_leaving: Option<fn(&mut Engine)>,
    /// Under dcload there is none.
    drive: Option<Drive>,
    is_reset_due: bool,
    was_reset_in_step: bool,
    was_reset_in_frame: bool,
}

impl Manners {
    pub(crate) fn new() -> Self {
        Self {
            on_reset: OnReset::Leave,
            leaves_when_lid_opens: true,
            pauses_without_pad: true,
            pad_message: "Please plug the controller back in.",
            go_on_message: "Or press Start to go on without it.",
            before_leaving: None,
            drive: None,
            is_reset_due: false,
            was_reset_in_step: false,
            was_reset_in_frame: false,
        }
    }
}

impl Engine {
    /// Finishes any save and ends the game: to the BIOS's menu, or under dcload to the loader.
    pub fn leave(&mut self) -> ! {
        self.finish_saving();
        if let Some(before_leaving) = self.manners.before_leaving.take() {
            before_leaving(self);
            self.finish_saving();
        }
        dc_boot::exit(0)
    }

    /// Whether the player has [reset](OnReset) the game: in this step or, outside the steps, in this frame.
    pub fn was_reset(&self) -> bool {
        if self.clock.is_stepping() { self.manners.was_reset_in_step } else { self.manners.was_reset_in_frame }
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        // An open lid fails a load before a frame can notice it, and the game then returns that error.
        leave_if_lid_is_open(self);
        self.finish_saving();
    }
}

pub(crate) fn start(engine: &mut Engine, config: Config) -> Result<(), Error> {
    dc_boot::set_exit_to_menu(true);
    engine.manners.drive = engine.cache.files().disc().map(|disc| disc.drive().clone());
    engine.add_module(&MODULE);
    engine.add_module(&MESSAGE);
    television::offer(engine, config)
}

fn leave_if_lid_is_open(engine: &mut Engine) {
    let is_open = || engine.manners.drive.as_ref().is_some_and(|drive| drive.status() == Status::LidOpen);
    if engine.manners.leaves_when_lid_opens && is_open() {
        engine.leave();
    }
}

fn is_resetting(player: &Player) -> bool {
    player.held_buttons().contains(RESET) && player.pressed_buttons().intersects(RESET)
}

/// Watches for a reset while no steps are taken. Unless it leaves the game, it is kept for the next step.
pub(crate) fn notice_reset(engine: &mut Engine) -> bool {
    let is_reset = engine.input.players().any(|(_, player)| is_resetting(player));
    if is_reset && matches!(engine.manners.on_reset, OnReset::Leave) {
        engine.leave();
    }
    engine.manners.is_reset_due |= is_reset;
    is_reset
}

fn poll(engine: &mut Engine) -> Result<(), Error> {
    if !engine.scenes.is_loading() {
        engine.manners.was_reset_in_frame = false;
    }
    leave_if_lid_is_open(engine);
    Ok(())
}

fn begin_step(engine: &mut Engine) -> Result<(), Error> {
    engine.manners.was_reset_in_step = false;
    if engine.input.players().any(|(_, player)| is_resetting(player)) {
        engine.manners.is_reset_due = true;
        engine.input.forget_edges();
    }
    if let Some(missed) = missed_player(engine) {
        if engine.input.players().any(|(_, player)| player.pressed(Button::START)) {
            engine.input.player_mut(missed).leave();
        }
        engine.input.forget_edges();
    }
    engine.clock.hold(missed_player(engine).is_some());
    if engine.manners.is_reset_due && !engine.saves.is_busy() && !engine.scenes.is_changing() {
        reset(engine);
    }
    Ok(())
}

fn reset(engine: &mut Engine) {
    match engine.manners.on_reset.clone() {
        OnReset::Report => {}
        OnReset::Scene(title) if !engine.scenes.path().eq_ignore_ascii_case(title.scene()) => engine.go_to(title),
        _ => engine.leave(),
    }
    engine.clock.resume();
    engine.clock.set_speed(1.0);
    let manners = &mut engine.manners;
    (manners.is_reset_due, manners.was_reset_in_step, manners.was_reset_in_frame) = (false, true, true);
}

fn missed_player(engine: &Engine) -> Option<usize> {
    (0..4).find(|&index| engine.manners.pauses_without_pad && engine.input.player(index).is_missed())
}

fn draw_message(engine: &mut Engine) -> Result<(), Error> {
    if let Some(port) = missed_player(engine).and_then(|index| engine.input.player(index).port()) {
        let has_company = engine.input.players().next().is_some();
        let (first, second) = (engine.manners.pad_message, if has_company { engine.manners.go_on_message } else { "" });
        engine.gui.rect(Rect::SCREEN, Color::rgba(0, 0, 0, 150));
        let panel = draw_panel(&mut engine.gui, [480.0, 190.0]);
        let style = TextStyle::new().with_anchor(Anchor::Center);
        let socket = panel.place(Anchor::Top, [130.0, 44.0]);
        engine.gui.rounded(socket, 10.0, HIGHLIGHT);
        engine.gui.text_in(
            socket,
            &style.clone().with_size(32.0),
            format_args!("Port {}", char::from(b'A' + port as u8)),
        );
        let words = panel.place(Anchor::Bottom, [panel.width, 90.0]);
        engine.gui.text_in(words, &style, format_args!("{first}{}{second}", if has_company { "\n" } else { "" }));
    }
    Ok(())
}

const HIGHLIGHT: Color = Color::rgb(56, 96, 190);

/// Gives the room inside it.
fn draw_panel(canvas: &mut Canvas, size: [f32; 2]) -> Rect {
    let panel = Rect::SAFE.place(Anchor::Center, size);
    canvas.rounded(panel, 14.0, Color::rgb(120, 135, 175));
    canvas.rounded(panel.inset(2.0), 12.0, Color::rgb(18, 22, 42));
    panel.inset(24.0)
}
