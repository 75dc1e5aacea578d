//! When a stream's channels start and stop. The game and a periodic interrupt both come here.

use dc_hal::time::{Duration, Instant, TICKS_PER_SECOND, TimedOut};

use super::ring::Ring;
use crate::track::Track;
use crate::{Error, Settings};

/// How often [`Player::watch`] must be called. At most 441 frames pass in between.
pub const PERIOD: Duration = Duration::from_millis(5);
/// With fewer frames than this in hand, the ending is queued while there is still time.
const LOW_WATER: u32 = 1024;
/// Long enough for a late call to find the channels still in it.
const ENDING_FRAMES: u32 = 1536;
/// The writer keeps this far behind the reader, whose position is never exact.
const GUARD_FRAMES: u32 = 128;
/// For a sound that resumes in the middle of a wave.
const RESUMING_ATTACK: Duration = Duration::from_millis(6);
/// A channel's monitor is not trusted until its key has had time to act.
const KEY_TICKS: u64 = TICKS_PER_SECOND as u64 / 1000;

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    /// Silent, and nothing has been written since.
    Empty,
    /// Silent, and waiting for enough to start.
    Filling,
    Playing,
    /// Playing the last samples, and then the ending.
    Draining,
    /// The keys are up, but the channels may still read the ring.
    Releasing,
    /// The chip did not answer, and is left alone.
    Failed,
}

pub struct Player {
    track: Track,
    ring: Ring,
    phase: Phase,
    is_finished: bool,
    /// Frames ahead of the channels: all of them, and those at the end that the game did not write.
    queued: u32,
    ending: u32,
    /// The frames that the game has written, and those that it had at the last rewind.
    written: u64,
    written_before: u64,
    position: u32,
    position_tick: u64,
    pub starvations: u32,
}

impl Player {
    pub fn new(track: Track, ring: Ring) -> Self {
        Self {
            track,
            ring,
            phase: Phase::Empty,
            is_finished: false,
            queued: 0,
            ending: 0,
            written: 0,
            written_before: 0,
            position: 0,
            position_tick: 0,
            starvations: 0,
        }
    }

    pub fn room(&self) -> usize {
        let frames = match self.phase {
            Phase::Empty => self.ring.frames - GUARD_FRAMES - super::lead_in::FRAMES as u32,
            Phase::Filling | Phase::Playing => (self.ring.frames - GUARD_FRAMES).saturating_sub(self.queued),
            Phase::Draining | Phase::Releasing | Phase::Failed => 0,
        };
        self.track.format.encoding.bytes(frames & !1)
    }

    pub fn is_done(&self) -> bool {
        self.is_finished && matches!(self.phase, Phase::Empty | Phase::Failed)
    }

    pub fn frames_played(&self) -> u64 {
        self.written.saturating_sub(self.queued.saturating_sub(self.ending).into()).max(self.written_before)
    }

    pub fn settings(&self) -> Settings {
        self.track.settings
    }

    pub fn set_settings(&mut self, settings: Settings) -> Result<(), Error> {
        self.attempt(|player| {
            player.track.settings = settings;
            if player.phase == Phase::Releasing { Ok(()) } else { player.track.apply_settings() }
        })
    }

    pub fn write(&mut self, samples: [&[u8]; 2]) -> Result<usize, Error> {
        self.attempt(|player| {
            let encoding = player.track.format.encoding;
            let frames = encoding.frames(samples[0].len().min(player.room()));
            if frames == 0 {
                return Ok(0);
            }
            if player.phase == Phase::Empty {
                (player.queued, player.phase) = (player.ring.rewind()?, Phase::Filling);
            }
            let len = encoding.bytes(frames);
            player.ring.push(samples.map(|side| &side[..len]))?;
            player.queued += frames;
            player.written += u64::from(frames);
            player.is_finished = false;
            player.start_if_ready().map(|()| len)
        })
    }

    pub fn finish(&mut self) -> Result<(), Error> {
        self.is_finished = true;
        self.attempt(Self::start_if_ready)
    }

    pub fn reset(&mut self) -> Result<(), Error> {
        let is_silent = matches!(self.phase, Phase::Empty | Phase::Filling);
        self.ring.forget_history();
        let in_hand = core::mem::take(&mut self.queued);
        (self.written, self.written_before, self.is_finished) = (0, 0, false);
        self.phase = Phase::Empty;
        if is_silent { Ok(()) } else { self.attempt(|player| player.release(in_hand)) }
    }

    /// Follows the channels, and stops them before they reach what has been played already.
    pub fn watch(&mut self) {
        // The game hears of an error at its next call.
        let _ = self.attempt(|player| match player.phase {
            Phase::Playing | Phase::Draining => player.follow(),
            Phase::Releasing if player.track.is_silent()? => {
                player.phase = Phase::Empty;
                Ok(())
            }
            _ => Ok(()),
        });
    }

    fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, TimedOut>) -> Result<T, Error> {
        let result = if self.phase == Phase::Failed { Err(TimedOut) } else { work(self) };
        Ok(result.inspect_err(|_| self.phase = Phase::Failed)?)
    }

    fn start_if_ready(&mut self) -> Result<(), TimedOut> {
        if self.phase != Phase::Filling || (self.queued < self.ring.frames / 2 && !self.is_finished) {
            return Ok(());
        }
        (self.phase, self.position, self.ending) = (Phase::Playing, 0, 0);
        self.end_if_low()?;
        let settings = self.track.settings;
        if self.written_before > 0 {
            self.track.settings.attack = RESUMING_ATTACK;
        }
        let result = self.track.key_on(&self.ring.source());
        (self.track.settings, self.position_tick) = (settings, Instant::now().ticks());
        result
    }

    fn follow(&mut self) -> Result<(), TimedOut> {
        let now = Instant::now().ticks();
        let ticks = now - self.position_tick;
        if ticks < KEY_TICKS {
            return Ok(());
        }
        let position = self.track.position()?.min(self.ring.frames - 1);
        let passed = position.checked_sub(self.position).unwrap_or_else(|| position + self.ring.frames - self.position);
        (self.position, self.position_tick) = (position, now);
        // After a long time with interrupts masked, the position cannot tell one lap from the next.
        let seconds = ticks.min(u32::MAX.into()) as u32 as f32 / TICKS_PER_SECOND as f32;
        let has_lapped = seconds * self.track.speed().frames_per_second() > (passed + self.ring.frames / 2) as f32;
        self.queued = if has_lapped { 0 } else { self.queued.saturating_sub(passed) };
        if self.phase == Phase::Playing && self.queued == 0 {
            self.starvations += u32::from(!self.is_finished);
            self.release(0)
        } else if self.phase == Phase::Draining && self.queued + super::ring::FADE_FRAMES <= self.ending {
            self.release(0)
        } else {
            self.end_if_low()
        }
    }

    fn end_if_low(&mut self) -> Result<(), TimedOut> {
        if self.phase == Phase::Playing && self.queued < LOW_WATER {
            self.ring.push_ending(ENDING_FRAMES)?;
            (self.phase, self.queued, self.ending) = (Phase::Draining, self.queued + ENDING_FRAMES, ENDING_FRAMES);
            self.starvations += u32::from(!self.is_finished);
        }
        Ok(())
    }

    /// Lifts the keys. The release is cut to what is `in_hand`, or it would play on into old samples.
    fn release(&mut self, in_hand: u32) -> Result<(), TimedOut> {
        let mut track = self.track;
        let milliseconds = 1000.0 * in_hand as f32 / track.speed().frames_per_second();
        // The nearest rate may be a fifth slower than the one asked for.
        track.settings.release =
            track.settings.release.min(Duration::from_millis(((0.8 * milliseconds) as u32).into()));
        (self.phase, self.queued, self.ending, self.written_before) = (Phase::Releasing, 0, 0, self.written);
        track.apply_settings()?;
        track.key_off()
    }
}
