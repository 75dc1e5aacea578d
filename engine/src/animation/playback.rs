//! A clip's clock.

use crate::math::floor;

/// How far one clip has played.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Playback {
    /// Its place among the model's animations; none for the rest pose.
    pub clip: Option<usize>,
    pub duration: f32,
    pub loops: bool,
    pub time: f32,
    /// How far the last step moved `time`, before it wrapped.
    stride: f32,
    /// Whether `time` had been set, rather than reached, when the last step began.
    was_set: bool,
    has_run: bool,
    is_finished: bool,
}

impl Playback {
    pub fn new(loops: bool) -> Self {
        Self { loops, ..Self::default() }
    }

    pub fn seek(&mut self, seconds: f32) {
        let time = if seconds.is_finite() { self.confine(seconds) } else { 0.0 };
        *self = Self { time, stride: 0.0, has_run: false, is_finished: false, ..*self };
    }

    pub fn advance(&mut self, seconds: f32) {
        let seconds = if seconds.is_finite() { seconds } else { 0.0 };
        let (before, wanted) = (self.time, self.time + seconds);
        self.time = self.confine(wanted);
        self.stride = if self.loops { seconds } else { self.time - before };
        self.was_set = !self.has_run;
        if seconds != 0.0 {
            self.has_run = true;
            self.is_finished = !self.loops && if seconds > 0.0 { wanted >= self.duration } else { wanted <= 0.0 };
        }
    }

    pub fn is_finished(&self) -> bool {
        self.is_finished
    }

    pub fn is_moving(&self) -> bool {
        self.stride != 0.0 && self.duration > 0.0
    }

    /// The time to show, `blend` of the way through the last step.
    pub fn time_at(&self, blend: f32) -> f32 {
        self.confine(self.time - self.stride * (1.0 - blend))
    }

    /// Whether the last step reached `moment`, or was the first and began at it.
    pub fn passed(&self, moment: f32) -> bool {
        if !self.is_moving() {
            return false;
        }
        let since = if self.stride > 0.0 { self.time - moment } else { moment - self.time };
        let since = if self.loops { self.confine(since) } else { since };
        // Rounding must not let two steps both claim a moment that lies on their border, or neither.
        const SLACK: f32 = 1e-5;
        let since = if self.loops && since > self.duration - SLACK { since - self.duration } else { since };
        since >= -SLACK && since < self.stride.abs() + if self.was_set { SLACK } else { -SLACK }
    }

    fn confine(&self, time: f32) -> f32 {
        let is_outside = !(0.0..self.duration).contains(&time);
        let wraps = self.loops && is_outside && self.duration > 0.0;
        let time = if wraps { time - floor(time / self.duration) * self.duration } else { time };
        time.max(0.0).min(self.duration)
    }
}

#[cfg(all(test, not(target_vendor = "sega")))]
mod tests {
    use super::*;

    fn clip(duration: f32, loops: bool) -> Playback {
        Playback { duration, ..Playback::new(loops) }
    }

    #[test]
    fn a_loop_wraps_both_ways_and_never_finishes() {
        let mut walk = clip(1.0, true);
        walk.advance(2.25);
        assert_eq!((walk.time, walk.is_finished()), (0.25, false));
        walk.advance(-0.5);
        assert_eq!((walk.time, walk.time_at(0.25)), (0.75, 0.125));
    }

    #[test]
    fn a_single_play_holds_its_end() {
        let mut swing = clip(1.0, false);
        swing.advance(0.75);
        assert!(!swing.is_finished());
        swing.advance(0.75);
        assert_eq!((swing.time, swing.time_at(0.5), swing.is_finished()), (1.0, 0.875, true));
        swing.advance(0.75);
        assert!(swing.is_finished() && !swing.is_moving() && !swing.passed(1.0));
    }

    #[test]
    fn still_poses_and_bad_numbers_give_a_time() {
        for (duration, loops) in [(0.0, true), (0.0, false), (1.0, true), (1.0, false)] {
            for seconds in [f32::NAN, f32::INFINITY, -1e30, 1e30, 0.1] {
                let mut pose = clip(duration, loops);
                pose.seek(seconds);
                pose.advance(seconds);
                assert!((0.0..=duration).contains(&pose.time_at(0.5)));
            }
        }
    }

    #[test]
    fn each_lap_passes_a_moment_once() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..300 {
            // Whole numbers of steps put moments on the borders between them, which is the hard case.
            let steps = random.u32(2..120);
            let (mut walk, moment) = (clip(steps as f32 / 60.0, true), random.u32(1..steps) as f32 / 60.0);
            let stride = if random.bool() { 1.0 / 60.0 } else { -1.0 / 60.0 };
            let passes = (0..steps * 5).filter(|_| {
                walk.advance(stride);
                walk.passed(moment)
            });
            assert_eq!(passes.count(), 5, "{steps} steps, at {moment}");
        }
    }

    #[test]
    fn the_first_step_passes_the_start() {
        let mut swing = clip(1.0, false);
        swing.advance(0.1);
        assert!(swing.passed(0.0));
        swing.advance(0.1);
        assert!(!swing.passed(0.0) && !swing.passed(0.1) && swing.passed(0.2));
    }
}
