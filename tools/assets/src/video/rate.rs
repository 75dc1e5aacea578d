//! Keeps every second of a video within its data rate.
//!
//! Pictures fill a bucket that drains by the same amount in each frame, and that may never overflow. So any second has
//! at most a second's draining and one bucket, whatever the pictures are.

use dc_formats::video::{Encoder, HEAD_LEN, HEADER_LEN, Header};

/// Anything finer is lost in the dithering of the screen's 16 bits.
const FINEST_STEP: f32 = 6.0;
/// Over how many frames the bucket is meant to empty.
const RECOVERY_FRAMES: usize = 8;

pub struct Bucket {
    capacity: usize,
    drain: usize,
    level: usize,
    step: f32,
}

impl Bucket {
    /// The header's peak rate is the limit.
    pub fn new(header: &Header) -> Self {
        let frames = header.frames_in_second();
        let sound = (header.samples_before(frames) as usize + 8) / 2 * header.channels();
        let for_pictures = header.peak_rate as usize - HEADER_LEN - frames as usize * HEAD_LEN - sound;
        let burst = (for_pictures / 12).max(Encoder::MIN_ROOM);
        let drain = (for_pictures - burst) / frames as usize;
        Self { capacity: burst + drain, drain, level: 0, step: FINEST_STEP }
    }

    /// The most bytes that the next picture may have.
    pub fn room(&self) -> usize {
        self.capacity - self.level
    }

    /// The step to try first.
    pub fn step(&self) -> u8 {
        self.step.round() as u8
    }

    /// Takes a frame's picture, which was coded with `step`.
    pub fn add(&mut self, len: usize, step: u8, is_key: bool) {
        self.level = (self.level + len).saturating_sub(self.drain);
        if !is_key {
            let fair = self.drain.saturating_sub(self.level / RECOVERY_FRAMES).max(self.drain / 3);
            let used = if step == self.step() { self.step } else { step.into() };
            self.step = (used * (len as f32 / fair as f32).sqrt().clamp(0.8, 1.3)).clamp(FINEST_STEP, 254.0);
        }
    }
}
