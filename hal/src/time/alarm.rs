//! Closures that run at a chosen time.

use alloc::boxed::Box;

use super::{Duration, Instant, PeriodOutOfRange, timer, wake_up};
use crate::interrupt::callbacks::{Callback, Callbacks, Id};
use crate::{interrupt, shutdown};

static ALARMS: Callbacks<Schedule> = Callbacks::new();

struct Schedule {
    due: Instant,
    repeat: Option<Repeat>,
}

/// Counts in nanoseconds from the start, because adding a period rounded to ticks would drift.
struct Repeat {
    start: Instant,
    period: Duration,
    elapsed: Duration,
}

impl Repeat {
    /// The first multiple of the period that is still to come.
    fn advance(&mut self, now: Instant) -> Instant {
        self.elapsed += self.period;
        while self.start + self.elapsed <= now {
            // Doubling gets past a long gap quickly, and without a division.
            let mut step = self.period;
            while self.start + (self.elapsed + 2 * step) <= now {
                step *= 2;
            }
            self.elapsed += step;
        }
        self.start + self.elapsed
    }
}

/// Runs a closure, as an [interrupt] handler, at a chosen time. There can be any number. Dropping one cancels it.
///
/// ```no_run
/// use core::sync::atomic::{AtomicBool, Ordering};
/// use dc_hal::time::{Alarm, Duration};
///
/// static TIME_IS_UP: AtomicBool = AtomicBool::new(false);
/// let _limit = Alarm::after(Duration::from_secs(90), || TIME_IS_UP.store(true, Ordering::Relaxed));
/// ```
#[derive(Debug)]
#[must_use = "an alarm is cancelled when it is dropped"]
pub struct Alarm(Id);

impl Alarm {
    /// Rings once, at `moment`, or as soon as it can if that has passed.
    pub fn at(moment: Instant, handler: impl FnOnce() + Send + 'static) -> Self {
        let mut handler = Some(handler);
        Self::new(Schedule { due: moment, repeat: None }, Box::new(move || _ = handler.take().map(|ring| ring())))
    }

    /// Rings once, when `delay` has passed.
    pub fn after(delay: Duration, handler: impl FnOnce() + Send + 'static) -> Self {
        Self::at(Instant::now() + delay, handler)
    }

    /// Rings at each multiple of `period` from now, without drift.
    ///
    /// Periods that end while interrupts are masked give one late call between them.
    pub fn every(period: Duration, handler: impl FnMut() + Send + 'static) -> Result<Self, PeriodOutOfRange> {
        timer::check_period(period)?;
        let start = Instant::now();
        let repeat = Some(Repeat { start, period, elapsed: period });
        Ok(Self::new(Schedule { due: start + period, repeat }, Box::new(handler)))
    }

    fn new(schedule: Schedule, handler: Callback) -> Self {
        interrupt::free(|_| {
            shutdown::register_service(shutdown::Service::Alarms, || ALARMS.abandon());
            wake_up::set_alarm_hook(ring);
            wake_up::request(schedule.due);
            Self(ALARMS.add(schedule, handler))
        })
    }

    /// When it next rings, unless it has rung for the last time.
    pub fn due(&self) -> Option<Instant> {
        ALARMS.with_entries(|alarms| alarms.iter().find(|alarm| alarm.id == self.0).map(|alarm| alarm.trigger.due))
    }

    /// Lets it ring without being kept. It can no longer be cancelled.
    pub fn detach(self) {
        core::mem::forget(self);
    }
}

impl Drop for Alarm {
    fn drop(&mut self) {
        ALARMS.remove(self.0);
    }
}

fn ring() {
    // What falls due meanwhile takes another interrupt, so that the devices' interrupts get their turn.
    let (now, newest) = (Instant::now(), ALARMS.newest());
    let earliest = |up_to: Id| {
        ALARMS.with_entries(|alarms| {
            alarms.iter().filter(|alarm| alarm.id <= up_to).map(|alarm| (alarm.trigger.due, alarm.id)).min()
        })
    };
    while let Some((_, id)) = earliest(newest).filter(|&(due, _)| due <= now) {
        ALARMS.call(id);
        let repeats = ALARMS.with_entries(|alarms| {
            let schedule = &mut alarms.iter_mut().find(|alarm| alarm.id == id)?.trigger;
            // Counting from the end of the call leaves the program some time, however slow the closure is.
            schedule.due = schedule.repeat.as_mut()?.advance(Instant::now());
            Some(())
        });
        if repeats.is_none() {
            ALARMS.remove(id);
        }
    }
    if let Some((due, _)) = earliest(ALARMS.newest()) {
        wake_up::request(due);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::time::TICKS_PER_SECOND;

    fn every_millisecond() -> Repeat {
        Repeat { start: Instant(0), period: Duration::from_millis(1), elapsed: Duration::ZERO }
    }

    #[test]
    fn a_period_that_is_no_whole_number_of_ticks_does_not_drift() {
        let mut repeat = every_millisecond();
        let last = (0..60_000).fold(Instant(0), |now, _| repeat.advance(now));
        assert_eq!(last.0, 60 * u64::from(TICKS_PER_SECOND));
    }

    #[test]
    fn missed_periods_are_skipped() {
        for millis in [0, 1, 2, 3, 7, 8, 1000, 86_400_000] {
            let now = Instant(0) + Duration::from_micros(1000 * millis + 500);
            assert_eq!(every_millisecond().advance(now), Instant(0) + Duration::from_millis(millis + 1));
        }
    }
}
