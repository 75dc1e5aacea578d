//! Pads, read through actions that can be bound afresh.
//!
//! ```
//! use dc_engine::input::{Action, Button, Direction, Input};
//!
//! const FIRE: Action = Action::new("fire", Button::X.union(Button::RIGHT_TRIGGER));
//!
//! fn step(input: &mut Input) {
//!     let way = input.direction(Direction::MOVE);
//!     if input.pressed(FIRE) {
//!         input.rumble(0.5, 0.2);
//!     }
//! }
//! ```
//!
//! Each step reads the pads as they were at its own vertical blank, so a press reaches the same step at any frame rate.
//! After the steps, the presses are those of the whole frame.

mod action;
mod pad;
mod player;
mod seats;

use core::ops::{Deref, DerefMut};

pub use action::{Action, Button, Direction};
use dc_hal::time::Duration;
use dc_hal::{interrupt, token};
use dc_maple::Maple;
use dc_pvr::Gpu;
pub use player::Player;

use self::player::Reader;
use self::seats::Socket;
use crate::module::{Module, Order};

pub(crate) static MODULE: Module = Module {
    poll: Some(|engine| {
        engine.input.begin_frame();
        Ok(())
    }),
    begin_step: Some(|engine| {
        engine.input.begin_step(engine.clock.step_blank());
        Ok(())
    }),
    end_steps: Some(|engine| {
        engine.input.end_steps();
        Ok(())
    }),
    ..Module::new(Order::Input)
};

/// The four players. It stands for the first of them, whose [methods](Player) it has.
///
/// Pads become players in the order in which they are plugged in, and from port A on at the start.
#[derive(Debug)]
pub struct Input {
    maple: Maple,
    players: [Player; 4],
    /// What turns the graphics driver's count of vertical blanks into the bus's.
    offset: u32,
    /// The latest blank that has been read, as the bus counts.
    read: u32,
    /// Presses up to this blank were made at a loading picture, and are not for the game.
    stale_until: Option<u32>,
}

impl Input {
    pub(crate) fn new(token: token::Maple, gpu: &Gpu) -> Self {
        let (maple, players) = (Maple::new(token), core::array::from_fn(|_| Player::new()));
        let mut input = Self { read: maple.vblanks().wrapping_sub(1), maple, players, offset: 0, stale_until: None };
        input.skip(gpu);
        input.drop_stale();
        input
    }

    /// A player, counted from 0.
    ///
    /// # Panics
    ///
    /// Beyond 3.
    #[track_caller]
    pub fn player(&self, index: usize) -> &Player {
        &self.players[index]
    }

    /// The same, for rumble and settings.
    #[track_caller]
    pub fn player_mut(&mut self, index: usize) -> &mut Player {
        &mut self.players[index]
    }

    /// Those whose pads are plugged in, with their numbers.
    pub fn players(&self) -> impl Iterator<Item = (usize, &Player)> {
        self.players.iter().enumerate().filter(|(_, player)| player.is_connected)
    }

    /// The driver, for keyboards, mice, guns and the VMU's screen. It is polled once a frame.
    pub fn maple(&self) -> &Maple {
        &self.maple
    }

    pub(crate) fn poll_devices(&mut self) {
        self.maple.poll();
    }

    fn begin_frame(&mut self) {
        self.poll_devices();
        for player in &mut self.players {
            player.pads[Reader::Frame as usize].forget_edges();
            if let Some((strength, seconds)) = player.rumble.take()
                && let Some(pack) = player.port.and_then(|port| self.maple.rumble(port))
            {
                pack.play(strength, Duration::from_millis(((seconds * 1000.0) as u32).into()));
            }
        }
    }

    /// `blank` is the graphics driver's.
    pub(crate) fn begin_step(&mut self, blank: u32) {
        self.drop_stale();
        for player in &mut self.players {
            player.reader = Reader::Step;
            player.pads[Reader::Step as usize].forget_edges();
        }
        self.read_until(blank.wrapping_add(self.offset));
    }

    fn end_steps(&mut self) {
        self.players.iter_mut().for_each(|player| player.reader = Reader::Frame);
    }

    /// Keeps what has been pressed since the latest step from the next.
    pub(crate) fn skip(&mut self, gpu: &Gpu) {
        let (bus, video) = interrupt::free(|_| (self.maple.vblanks(), gpu.vblanks()));
        (self.offset, self.stale_until) = (bus.wrapping_sub(video), Some(bus));
    }

    pub(crate) fn forget_edges(&mut self) {
        self.players.iter_mut().flat_map(|player| &mut player.pads).for_each(pad::Pad::forget_edges);
    }

    fn drop_stale(&mut self) {
        if let Some(blank) = self.stale_until.take() {
            self.read_until(blank);
            self.forget_edges();
        }
    }

    fn read_until(&mut self, blank: u32) {
        let unread = (blank.wrapping_sub(self.read) as i32).clamp(0, Maple::HISTORY as i32) as u32;
        for age in (0..unread).rev() {
            self.read = blank.wrapping_sub(age);
            let Some(controllers) = self.maple.controllers_at(self.read) else { continue };
            let sockets = controllers.each_ref().map(|controller| match controller {
                None => Socket::Empty,
                Some(controller) if controller.held().is_empty() => Socket::Idle,
                Some(_) => Socket::InUse,
            });
            seats::assign(&mut self.players, sockets);
            self.players.iter_mut().for_each(|player| player.take(&controllers));
        }
    }
}

impl Deref for Input {
    type Target = Player;

    fn deref(&self) -> &Player {
        &self.players[0]
    }
}

impl DerefMut for Input {
    fn deref_mut(&mut self) -> &mut Player {
        &mut self.players[0]
    }
}
