//! CD audio: which sector sounds when.

use std::ops::Range;

use super::mechanism::Mechanism;
use crate::devices::clock::{CYCLES_PER_SECOND, NEVER};

const SECTORS_PER_SECOND: u64 = 75;
const ENDLESS: u8 = 15;

/// A range of frames (FAD) that is playing or paused.
pub(super) struct Player {
    frames: Range<u32>,
    next: u32,
    /// How many more times it will start again.
    pub repeats: u8,
    /// When the present run of sound began, and how many sectors it has had. `None` while paused.
    run: Option<(u64, u64)>,
}

impl Player {
    pub fn new(frames: Range<u32>, repeats: u8, starts_at: u64) -> Player {
        Player { next: frames.start, frames, repeats, run: Some((starts_at, 0)) }
    }

    pub fn is_paused(&self) -> bool {
        self.run.is_none()
    }

    pub fn pause(&mut self) {
        self.run = None;
    }

    pub fn resume(&mut self, now: u64) {
        self.run.get_or_insert((now, 0));
    }

    pub fn next_event(&self) -> u64 {
        self.run.map_or(NEVER, |(start, sectors)| start + sectors * CYCLES_PER_SECOND / SECTORS_PER_SECOND)
    }

    /// Whether nothing is left to play.
    pub fn has_ended(&self) -> bool {
        self.next == self.frames.end && self.repeats == 0
    }

    /// The frame that starts to sound at [`Player::next_event`], or none if the pickup goes back to the start instead.
    pub fn step(&mut self, mechanism: &mut Mechanism, now: u64) -> Option<u32> {
        if self.next == self.frames.end {
            self.repeats -= u8::from(self.repeats != ENDLESS);
            self.next = self.frames.start;
            self.run = Some((mechanism.seek(self.next, now), 0));
            return None;
        }
        self.run = self.run.map(|(start, sectors)| (start, sectors + 1));
        mechanism.pass(self.next, now);
        self.next += 1;
        Some(self.next - 1)
    }
}
