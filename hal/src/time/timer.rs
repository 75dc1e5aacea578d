//! A periodic interrupt.

use alloc::boxed::Box;
use core::fmt;

use super::tmu::Channel;
use super::{Duration, to_ticks};
use crate::interrupt::callbacks::Callbacks;
use crate::{interrupt, shutdown};

/// Any shorter, and saving and restoring registers would leave the program no time.
const SHORTEST_PERIOD: Duration = Duration::from_micros(20);
const LONGEST_PERIOD: Duration = Duration::from_hours(24);

/// At most one entry, the newest.
static HANDLER: Callbacks<()> = Callbacks::new();

/// A [`Timer`] or an [`Alarm`](super::Alarm) was asked for a period under 20 µs or over 24 hours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PeriodOutOfRange;

impl fmt::Display for PeriodOutOfRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a timer's period must be from 20 microseconds to 24 hours")
    }
}

impl core::error::Error for PeriodOutOfRange {}

/// Calls a closure at a steady rate, from a counter of its own. This costs less than an [`Alarm`](super::Alarm), but
/// rounds the period to the counter's steps.
#[derive(Debug)]
pub struct Timer(pub(crate) ());

impl Timer {
    /// Has `handler` called, as an [interrupt] handler, every `period` from now until [`stop`](Self::stop).
    ///
    /// Periods that end while interrupts are masked give one late call between them.
    pub fn start(&mut self, period: Duration, handler: impl FnMut() + Send + 'static) -> Result<(), PeriodOutOfRange> {
        let (reload, prescaler) = setting(period).ok_or(PeriodOutOfRange)?;
        let handler = Box::new(handler);
        interrupt::free(|_| {
            self.stop();
            shutdown::register_service(shutdown::Service::Timer, || {
                Channel::Periodic.stop();
                HANDLER.abandon();
            });
            HANDLER.add((), handler);
            Channel::Periodic.start(reload, prescaler, on_underflow);
        });
        Ok(())
    }

    /// Stops the calls, a pending one included, and drops the closure.
    pub fn stop(&mut self) {
        Channel::Periodic.stop();
        HANDLER.remove(HANDLER.newest());
    }
}

pub(super) fn check_period(period: Duration) -> Result<(), PeriodOutOfRange> {
    if (SHORTEST_PERIOD..=LONGEST_PERIOD).contains(&period) { Ok(()) } else { Err(PeriodOutOfRange) }
}

/// The reload value and the finest prescaler that reach `period`.
fn setting(period: Duration) -> Option<(u32, u16)> {
    check_period(period).ok()?;
    let ticks = to_ticks(period);
    (0..=4).find_map(|prescaler| Some((u32::try_from((ticks >> (2 * prescaler)) - 1).ok()?, prescaler)))
}

fn on_underflow() {
    if Channel::Periodic.take_underflow() {
        HANDLER.call(HANDLER.newest());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_periods_take_a_coarser_prescaler() {
        assert_eq!(setting(Duration::from_secs(1)), Some((12_468_719, 0)));
        assert_eq!(setting(Duration::from_secs(400)), Some((1_246_871_999, 1)));
        assert_eq!(setting(LONGEST_PERIOD).map(|(_, prescaler)| prescaler), Some(4));
        assert_eq!(setting(Duration::ZERO), None);
        assert_eq!(setting(Duration::MAX), None);
    }
}
