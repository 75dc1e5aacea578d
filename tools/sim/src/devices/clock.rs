//! Time, counted in CPU cycles.

pub(super) const CYCLES_PER_SECOND: u64 = 199_499_520;

/// The time of an event that is not scheduled.
pub(super) const NEVER: u64 = u64::MAX;

pub(super) const fn nanoseconds(count: u64) -> u64 {
    (count as u128 * CYCLES_PER_SECOND as u128 / 1_000_000_000) as u64
}

pub(super) const fn microseconds(count: u64) -> u64 {
    nanoseconds(count * 1000)
}
