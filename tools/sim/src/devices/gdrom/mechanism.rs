//! How long the pickup takes to reach a sector and read it. The figures are estimates for a CD-R.

use crate::devices::clock::{CYCLES_PER_SECOND, microseconds};

const SECTORS_ON_A_DISC: u32 = 360_000;
const INNER_BYTES_PER_SECOND: f64 = 600_000.0;
const OUTER_BYTES_PER_SECOND: f64 = 1_800_000.0;
const SHORTEST_SEEK: u64 = microseconds(100_000);
const LONGEST_SEEK: u64 = microseconds(250_000);

/// The drive reads on into its 128 KiB buffer after a command ends.
const READ_AHEAD: u32 = 48;

pub(super) struct Mechanism {
    /// The sector after the last one that was asked for.
    next: u32,
    /// When the pickup reached that sector.
    reached_at: u64,
    pub seeks: u64,
}

impl Mechanism {
    pub fn new(position: u32) -> Mechanism {
        Mechanism { next: position, reached_at: 0, seeks: 0 }
    }

    pub fn position(&self) -> u32 {
        self.next
    }

    /// Moves to `fad`, and gives the cycle of arrival.
    pub fn seek(&mut self, fad: u32, now: u64) -> u64 {
        let distance = u64::from(fad.abs_diff(self.next).min(SECTORS_ON_A_DISC));
        self.next = fad;
        self.seeks += 1;
        self.reached_at =
            now + SHORTEST_SEEK + (LONGEST_SEEK - SHORTEST_SEEK) * distance / u64::from(SECTORS_ON_A_DISC);
        self.reached_at
    }

    /// Follows CD audio, which is not read ahead.
    pub fn pass(&mut self, fad: u32, now: u64) {
        (self.next, self.reached_at) = (fad, now);
    }

    /// The cycle from which sector `fad` is in the drive's buffer.
    pub fn fetch(&mut self, fad: u32, now: u64) -> u64 {
        if !(self.next..self.next + READ_AHEAD).contains(&fad) {
            self.seek(fad, now);
        }
        let each = cycles_per_sector(fad);
        let resumed_at = self.reached_at.max(now.saturating_sub(u64::from(READ_AHEAD) * each));
        self.reached_at = resumed_at + u64::from(fad - self.next + 1) * each;
        self.next = fad + 1;
        self.reached_at
    }
}

pub(super) fn bytes_per_second(fad: u32) -> u64 {
    2048 * CYCLES_PER_SECOND / cycles_per_sector(fad)
}

/// The disc turns at one speed, so the rate grows with the radius, and the radius with the root of the address.
fn cycles_per_sector(fad: u32) -> u64 {
    let outward = f64::from(fad.min(SECTORS_ON_A_DISC)) / f64::from(SECTORS_ON_A_DISC);
    let (inner, outer) = (INNER_BYTES_PER_SECOND.powi(2), OUTER_BYTES_PER_SECOND.powi(2));
    (2048.0 * CYCLES_PER_SECOND as f64 / (inner + (outer - inner) * outward).sqrt()) as u64
}
