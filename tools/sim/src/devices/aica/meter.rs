//! A summary of the output, with which a test can tell level, pitch, clicks and gaps.

#[derive(Default)]
pub struct Meter {
    frames: u64,
    last: [i16; 2],
    peaks: [u16; 2],
    /// Upward crossings of zero, counted only after a dip deeper than ADPCM's idle noise.
    rises: [u64; 2],
    has_dipped: [bool; 2],
    largest_steps: [u16; 2],
}

const DIP: i16 = -256;

impl Meter {
    pub fn hear(&mut self, frame: [i16; 2]) {
        self.frames += 1;
        for (side, sample) in frame.into_iter().enumerate() {
            self.peaks[side] = self.peaks[side].max(sample.unsigned_abs());
            self.largest_steps[side] = self.largest_steps[side].max(sample.abs_diff(self.last[side]));
            self.rises[side] += u64::from(self.has_dipped[side] && sample >= 0);
            self.has_dipped[side] = sample < DIP || (self.has_dipped[side] && sample < 0);
        }
        self.last = frame;
    }

    pub fn hear_silence(&mut self, frames: u64) {
        self.hear([0; 2]);
        self.frames += frames - 1;
    }

    pub fn take_summary(&mut self) -> String {
        let fresh = Meter { last: self.last, has_dipped: self.has_dipped, ..Meter::default() };
        let Meter { frames, peaks, rises, largest_steps: steps, .. } = std::mem::replace(self, fresh);
        format!("{frames} {} {} {} {} {} {}", peaks[0], peaks[1], rises[0], rises[1], steps[0], steps[1])
    }
}
