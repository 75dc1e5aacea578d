//! The wire that carries CD audio from the drive to the mixer.

use std::collections::VecDeque;

use super::{SOUND_RATE, frame_at};

/// A sector that comes within this many frames of the last one's end follows it without a gap.
const SLACK: u64 = SOUND_RATE as u64 / 500;

#[derive(Default)]
pub(in crate::devices) struct CdAudio {
    /// Each sector's first frame, and its samples.
    sectors: VecDeque<(u64, Vec<[i16; 2]>)>,
    end: u64,
}

impl CdAudio {
    /// Takes a sector that starts to sound at cycle `now`.
    pub fn play(&mut self, now: u64, sector: &[u8]) {
        let frame = |&[a, b, c, d]: &[u8; 4]| [i16::from_le_bytes([a, b]), i16::from_le_bytes([c, d])];
        let frames: Vec<_> = sector.as_chunks().0.iter().map(frame).collect();
        // Sound starts a little late, so that a sector which is late too has not been missed by the mixer.
        let start = if frame_at(now) <= self.end && self.end > 0 { self.end } else { frame_at(now) + SLACK };
        self.end = start + frames.len() as u64;
        self.sectors.push_back((start, frames));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.sectors.is_empty()
    }

    pub(super) fn next_frame(&self) -> Option<u64> {
        self.sectors.front().map(|&(start, _)| start)
    }

    /// Adds to the frames from `first` on. `gains` has a left and a right gain for each side of the disc.
    pub(super) fn mix(&mut self, first: u64, mix: &mut [[f32; 2]], gains: [[f32; 2]; 2]) {
        for (start, frames) in &self.sectors {
            let outputs = mix.iter_mut().skip(start.saturating_sub(first) as usize);
            for (output, input) in outputs.zip(frames.iter().skip(first.saturating_sub(*start) as usize)) {
                for (side, output) in output.iter_mut().enumerate() {
                    *output += f32::from(input[0]) * gains[0][side] + f32::from(input[1]) * gains[1][side];
                }
            }
        }
        self.sectors.retain(|(start, frames)| start + frames.len() as u64 > first + mix.len() as u64);
    }
}
