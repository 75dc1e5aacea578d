//! The fixed time step.

/// A field at 50 Hz, one at 60 Hz and the usual steps are all whole numbers of ticks.
const TICKS_PER_SECOND: i32 = 600_000;
const SECONDS_PER_TICK: f32 = 1.0 / TICKS_PER_SECOND as f32;
const SIXTIETH: i32 = TICKS_PER_SECOND / 60;
const FIFTIETH: i32 = TICKS_PER_SECOND / 50;
/// A frame that takes longer slows the game down. Catching up would make the next frame longer still.
const LONGEST_FRAME: i32 = 4 * SIXTIETH;

/// Turns the television's vertical blanks into steps of one length, so that a game plays the same at any frame rate.
///
/// The game runs up to one step ahead of the picture, which is drawn between the last two steps.
#[derive(Debug)]
pub struct Clock {
    step: i32,
    delta: f32,
    speed: f32,
    /// How far the game is behind real time.
    owed: i32,
    /// The game's ticks in one field.
    field: i32,
    latest_blank: u32,
    step_blank: u32,
    frame_delta: f32,
    frames: u32,
    steps: u32,
    /// Whole seconds, and the ticks beyond those.
    played: (u32, i32),
    is_paused: bool,
    is_held: bool,
    is_stepping: bool,
    /// The latest step that fell due was not played.
    is_idle: bool,
    /// The next frame has one step, however late it begins.
    is_restarting: bool,
}

impl Clock {
    pub(crate) fn new(blank: u32) -> Self {
        Self {
            step: SIXTIETH,
            delta: 1.0 / 60.0,
            speed: 1.0,
            owed: 0,
            field: SIXTIETH,
            latest_blank: blank,
            step_blank: blank,
            frame_delta: 0.0,
            frames: 0,
            steps: 0,
            played: (0, 0),
            is_paused: false,
            is_held: false,
            is_stepping: false,
            is_idle: true,
            is_restarting: false,
        }
    }

    /// The seconds that one step covers.
    #[inline]
    pub fn delta(&self) -> f32 {
        self.delta
    }

    /// Changes that from a sixtieth. It is kept between 1/240 and 1/15.
    pub fn set_delta(&mut self, seconds: f32) {
        self.step = ((seconds * TICKS_PER_SECOND as f32 + 0.5) as i32).clamp(SIXTIETH / 4, LONGEST_FRAME);
        self.delta = self.step as f32 / TICKS_PER_SECOND as f32;
        self.owed = self.owed.clamp(1 - self.step, self.step);
    }

    /// The real seconds since the previous frame, up to 1/15. It goes on while the game is paused.
    #[inline]
    pub fn frame_delta(&self) -> f32 {
        self.frame_delta
    }

    /// How many steps have been played, counting one that is under way. The count wraps.
    #[inline]
    pub fn steps(&self) -> u32 {
        self.steps
    }

    /// How many frames have begun. The count wraps.
    #[inline]
    pub fn frames(&self) -> u32 {
        self.frames
    }

    /// The seconds that have been played, which leaves out pauses and loading.
    pub fn time(&self) -> f32 {
        self.played.0 as f32 + self.played.1 as f32 * SECONDS_PER_TICK
    }

    /// Where the picture falls between the last step but one, at 0, and the last, at 1. With the usual step and speed,
    /// it is always 1 at 60 Hz.
    #[inline]
    pub fn alpha(&self) -> f32 {
        if self.owed >= 0 || self.is_idle { 1.0 } else { 1.0 + self.owed as f32 / self.step as f32 }
    }

    /// Whether a step is under way.
    #[inline]
    pub fn is_stepping(&self) -> bool {
        self.is_stepping
    }

    /// The count of [`Gpu::vblanks`](dc_pvr::Gpu::vblanks) at which the latest step fell due.
    pub(crate) fn step_blank(&self) -> u32 {
        self.step_blank
    }

    /// Stops the steps, after any that is under way. Input, menus, sound and drawing go on.
    pub fn pause(&mut self) {
        self.is_paused = true;
    }

    /// Starts them again.
    pub fn resume(&mut self) {
        self.is_paused = false;
    }

    /// Pauses or resumes.
    pub fn set_paused(&mut self, is_paused: bool) {
        self.is_paused = is_paused;
    }

    /// Whether the steps are stopped, by the game or for an unplugged controller.
    #[inline]
    pub fn is_paused(&self) -> bool {
        self.is_paused || self.is_held
    }

    /// A pause of the engine's own, which leaves the game's as it is.
    pub(crate) fn hold(&mut self, is_held: bool) {
        self.is_held = is_held;
    }

    /// The seconds that are played in each real one.
    pub fn speed(&self) -> f32 {
        self.speed
    }

    /// Makes steps come more or less often, without changing their length. The factor is kept between 1/16 and 4.
    pub fn set_speed(&mut self, factor: f32) {
        self.speed = if factor.is_nan() { 1.0 } else { factor.clamp(1.0 / 16.0, 4.0) };
    }

    /// Begins a frame, when the count of vertical blanks is `blank`.
    pub(crate) fn advance(&mut self, blank: u32, refresh_rate: u32) {
        let field = if refresh_rate == 50 { FIFTIETH } else { SIXTIETH };
        let is_restarting = core::mem::take(&mut self.is_restarting);
        let fields = if is_restarting { 0 } else { blank.wrapping_sub(self.latest_blank).min(8) as i32 };
        // Slow motion would make a pause menu slow too.
        let speed = if self.is_paused() { 1.0 } else { self.speed };
        self.latest_blank = blank;
        self.frames = self.frames.wrapping_add(1);
        self.frame_delta = (fields * field).min(LONGEST_FRAME) as f32 * SECONDS_PER_TICK;
        self.field = (field as f32 * speed) as i32;
        if fields > 0 {
            self.owed = (self.owed + fields * self.field).min((LONGEST_FRAME as f32 * speed) as i32);
        }
    }

    /// Forgets the time up to `blank`.
    pub(crate) fn skip_to(&mut self, blank: u32) {
        self.latest_blank = blank;
    }

    /// Forgets all time that is owed, and has exactly one step fall due: in this frame if that is still taking steps.
    pub(crate) fn restart(&mut self, blank: u32, is_taking_steps: bool) {
        self.latest_blank = blank;
        self.owed = self.step;
        self.is_restarting = !is_taking_steps;
    }

    /// Takes the next step that has fallen due, if there is one.
    pub(crate) fn take_due(&mut self) -> bool {
        if self.owed <= 0 {
            return false;
        }
        self.step_blank = self.latest_blank;
        let mut late = self.owed;
        while late > self.field {
            late -= self.field;
            self.step_blank = self.step_blank.wrapping_sub(1);
        }
        self.owed -= self.step;
        self.is_idle = true;
        true
    }

    /// Plays a step.
    pub(crate) fn begin_step(&mut self) {
        self.is_stepping = true;
        self.is_idle = false;
        self.steps = self.steps.wrapping_add(1);
        self.played.1 += self.step;
        if self.played.1 >= TICKS_PER_SECOND {
            self.played = (self.played.0 + 1, self.played.1 - TICKS_PER_SECOND);
        }
    }

    pub(crate) fn end_step(&mut self) {
        self.is_stepping = false;
    }
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use super::*;
    use crate::math::Random;

    /// Plays a frame, and gives the blank of each of its steps.
    fn frame(clock: &mut Clock, blank: u32, rate: u32) -> Vec<u32> {
        clock.advance(blank, rate);
        let mut blanks = Vec::new();
        while clock.take_due() {
            clock.begin_step();
            blanks.push(clock.step_blank());
            clock.end_step();
        }
        blanks
    }

    #[test]
    fn uneven_frames_at_either_rate_play_the_same_steps_at_the_same_blanks() {
        for (seed, rate) in (0..100).zip([50, 60].into_iter().cycle()) {
            let mut random = Random::new(seed);
            let start = u32::MAX - random.below(200);
            let (mut clock, mut fields, mut blanks) = (Clock::new(start), 0, Vec::new());
            while fields < 10 * rate {
                fields = (fields + random.below(4)).min(10 * rate);
                blanks.extend(frame(&mut clock, start.wrapping_add(fields), rate));
                let shown = clock.time() - (1.0 - clock.alpha()) * clock.delta();
                assert!((shown - fields as f32 / rate as f32).abs() < 1e-5, "the picture shows real time");
                assert!(rate == 50 || clock.alpha() == 1.0);
            }
            let expected: Vec<u32> = (0..600).map(|step| start.wrapping_add(step * rate / 60 + 1)).collect();
            assert_eq!(blanks, expected, "seed {seed}");
            assert_eq!((clock.steps(), clock.time()), (600, 10.0));
        }
    }

    #[test]
    fn a_long_frame_is_not_caught_up_and_skipped_time_is_not_played() {
        let mut clock = Clock::new(0);
        assert_eq!(frame(&mut clock, 1_000_000, 60).len(), 4);
        assert_eq!(frame(&mut clock, 1_000_001, 60).len(), 1);
        clock.skip_to(2_000_000);
        assert_eq!(frame(&mut clock, 2_000_001, 60).len(), 1);
        clock.restart(3_000_000, false);
        assert_eq!(frame(&mut clock, 4_000_000, 60), [4_000_000]);
    }

    #[test]
    fn speed_and_step_length_change_how_many_steps_a_second_has() {
        for (speed, delta, steps) in [(0.5, 1.0 / 60.0, 30), (2.0, 1.0 / 60.0, 120), (1.0, 0.02, 50), (1.0, 0.0, 240)] {
            let mut clock = Clock::new(0);
            clock.set_speed(speed);
            clock.set_delta(delta);
            assert_eq!((1..=50).map(|blank| frame(&mut clock, blank, 50).len()).sum::<usize>(), steps);
        }
    }
}
