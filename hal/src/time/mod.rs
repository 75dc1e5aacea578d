//! A monotonic clock, waits that have a limit, alarms and a periodic timer.
//!
//! ```
//! use dc_hal::time::{self, Duration, Instant, TimedOut};
//!
//! let start = Instant::now();
//! assert_eq!(time::wait_until(Duration::from_millis(2), || false), Err(TimedOut));
//! assert!(start.elapsed() >= Duration::from_millis(2));
//! ```

mod alarm;
mod timer;
mod tmu;
pub(crate) mod wake_up;

use core::fmt;
use core::ops::{Add, AddAssign, Sub};
use core::sync::atomic::{AtomicU32, Ordering};
pub use core::time::Duration;

pub use self::alarm::Alarm;
pub use self::timer::{PeriodOutOfRange, Timer};
use self::tmu::Channel;
use crate::interrupt;

/// The clock of the timers and the serial port. Taking it for 50 MHz would lose nine seconds an hour.
pub const PERIPHERAL_CLOCK_HZ: u32 = 49_874_880;
/// The processor's clock.
pub const CPU_CLOCK_HZ: u32 = 4 * PERIPHERAL_CLOCK_HZ;
/// The rate of [`Instant::ticks`]: one tick is 16 processor cycles, or 80 ns.
pub const TICKS_PER_SECOND: u32 = PERIPHERAL_CLOCK_HZ / 4;

const NANOS_PER_SECOND: u64 = 1_000_000_000;

/// The upper half of the clock. The counter, which is the lower half, wraps every 344 s.
static WRAPS: AtomicU32 = AtomicU32::new(0);

/// A moment on the monotonic clock, which starts with the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Instant(u64);

impl Instant {
    /// The start of the program.
    pub const START: Self = Self(0);

    /// The present. This also works with interrupts masked.
    #[inline(never)]
    pub fn now() -> Self {
        if let Some(elapsed) = host_uptime() {
            return Self(to_ticks(elapsed));
        }
        interrupt::free(|_| {
            let mut count = Channel::Clock.count();
            if count_wrap() {
                count = Channel::Clock.count();
            }
            Self(u64::from(WRAPS.load(Ordering::Relaxed)) << 32 | u64::from(!count))
        })
    }

    /// The time since the program started, in units of [`TICKS_PER_SECOND`].
    pub const fn ticks(self) -> u64 {
        self.0
    }

    /// The time from `earlier` to this, or zero if that is later.
    pub fn duration_since(self, earlier: Self) -> Duration {
        let ticks = self.0.saturating_sub(earlier.0);
        let rate = u64::from(TICKS_PER_SECOND);
        Duration::new(ticks / rate, (ticks % rate * NANOS_PER_SECOND / rate) as u32)
    }

    /// The time since this.
    pub fn elapsed(self) -> Duration {
        Self::now().duration_since(self)
    }
}

#[cfg(target_vendor = "sega")]
fn host_uptime() -> Option<Duration> {
    None
}

#[cfg(not(target_vendor = "sega"))]
fn host_uptime() -> Option<Duration> {
    static START: std::sync::OnceLock<std::time::Instant> = std::sync::OnceLock::new();
    Some(START.get_or_init(std::time::Instant::now).elapsed())
}

/// Rounds up to a tick, and saturates.
impl Add<Duration> for Instant {
    type Output = Self;

    #[inline]
    fn add(self, duration: Duration) -> Self {
        Self(self.0.saturating_add(to_ticks(duration)))
    }
}

impl AddAssign<Duration> for Instant {
    fn add_assign(&mut self, duration: Duration) {
        *self = *self + duration;
    }
}

impl Sub for Instant {
    type Output = Duration;

    fn sub(self, earlier: Self) -> Duration {
        self.duration_since(earlier)
    }
}

/// Rounds up, and avoids 64-bit division, which is slow and large.
#[inline(always)]
const fn to_ticks(duration: Duration) -> u64 {
    const TICKS_PER_NANO_Q32: u64 = ((TICKS_PER_SECOND as u64) << 32).div_ceil(NANOS_PER_SECOND);
    let fraction = (duration.subsec_nanos() as u64 * TICKS_PER_NANO_Q32).div_ceil(1 << 32);
    duration.as_secs().saturating_mul(TICKS_PER_SECOND as u64).saturating_add(fraction)
}

/// A wait reached its limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimedOut;

impl fmt::Display for TimedOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the hardware did not answer in time")
    }
}

impl core::error::Error for TimedOut {}

/// Polls `condition` until it holds or `limit` has passed. This also works with interrupts masked.
///
/// The condition is checked once more after the limit, so a long interrupt cannot cause a false time-out.
#[inline(always)]
pub fn wait_until(limit: Duration, mut condition: impl FnMut() -> bool) -> Result<(), TimedOut> {
    poll(to_ticks(limit), &mut condition)
}

/// One copy of the loop serves every wait.
#[inline(never)]
fn poll(limit_in_ticks: u64, condition: &mut dyn FnMut() -> bool) -> Result<(), TimedOut> {
    if condition() {
        return Ok(());
    }
    let start = Instant::now();
    loop {
        // The first tick may have been almost over at the start.
        let is_last_chance = Instant::now().0 - start.0 > limit_in_ticks;
        if condition() {
            return Ok(());
        }
        if is_last_chance {
            return Err(TimedOut);
        }
    }
}

/// Lets at least `duration` pass. Interrupts are served meanwhile, unless they are masked.
pub fn delay(duration: Duration) {
    let _ = interrupt::sleep_until(duration, || false);
}

/// Sleeps until `moment`, which paces a loop without drift.
pub fn delay_until(moment: Instant) {
    while Instant::now() < moment {
        delay(moment - Instant::now());
    }
}

/// [`delay`] for drivers that are written for `embedded-hal`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Delay;

impl embedded_hal::delay::DelayNs for Delay {
    fn delay_ns(&mut self, nanos: u32) {
        delay(Duration::from_nanos(nanos.into()));
    }

    fn delay_us(&mut self, micros: u32) {
        delay(Duration::from_micros(micros.into()));
    }

    fn delay_ms(&mut self, millis: u32) {
        delay(Duration::from_millis(millis.into()));
    }
}

pub(crate) fn start() {
    wake_up::start();
    Channel::Clock.start(u32::MAX, 0, || {
        count_wrap();
    });
}

/// Call with interrupts masked.
fn count_wrap() -> bool {
    let has_wrapped = Channel::Clock.take_underflow();
    if has_wrapped {
        WRAPS.store(WRAPS.load(Ordering::Relaxed).wrapping_add(1), Ordering::Relaxed);
    }
    has_wrapped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_is_49_874_880_peripheral_clocks() {
        assert_eq!(4 * to_ticks(Duration::from_secs(1)), 49_874_880);
        assert_eq!(Instant(3600 * 49_874_880 / 4) - Instant(0), Duration::from_hours(1));
    }

    #[test]
    fn durations_round_up_by_less_than_two_ticks() {
        for nanos in (0..3_000_000_000).step_by(999_983) {
            let exact = (nanos * u64::from(TICKS_PER_SECOND)).div_ceil(NANOS_PER_SECOND);
            assert!((exact..=exact + 1).contains(&to_ticks(Duration::from_nanos(nanos))), "{nanos} ns");
        }
    }

    #[test]
    fn arithmetic_saturates() {
        assert_eq!(Instant(5) + Duration::MAX, Instant(u64::MAX));
        assert_eq!(Instant(5) - Instant(6), Duration::ZERO);
    }
}
