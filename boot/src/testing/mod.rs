//! Tests and benchmarks that run on the console, with `cargo dc test` and `cargo dc bench`.
//!
//! A plain `#[test]` works there, with `#[should_panic]` and `#[ignore]`. [`#[dc_boot::test]`](crate::test) is for one that
//! needs the hardware, or a time limit or machine of its own; the host's `cargo test` lists it as ignored.
//!
//! ```
//! use dc_boot::testing::Bencher;
//! use dc_hal::{Peripherals, math};
//!
//! #[dc_boot::test(timeout = 5)]
//! fn the_timer_starts(mut console: Peripherals) {
//!     assert_eq!(console.timer.start(core::time::Duration::from_millis(1), || ()), Ok(()));
//! }
//!
//! #[dc_boot::test(machine = "cable=rgb")]
//! fn the_card_can_be_pulled_out() {
//!     if !dc_boot::testing::act("A1 unplug") {
//!         dc_boot::testing::skip("needs the simulator");
//!     }
//! }
//!
//! #[dc_boot::bench]
//! fn square_root(bencher: &mut Bencher) {
//!     bencher.iter(|| math::sqrt(core::hint::black_box(2.0)));
//! }
//! ```

pub(crate) mod harness;
mod requests;

use core::hint::black_box;

use dc_hal::time::{self, CPU_CLOCK_HZ, Duration, Instant, TICKS_PER_SECOND};

use crate::send_control;
pub use requests::{act, observe};

/// How long a runner is given to take its picture.
const SCREENSHOT_PAUSE: Duration = Duration::from_millis(250);

const CYCLES_PER_TICK: u64 = (CPU_CLOCK_HZ / TICKS_PER_SECOND) as u64;
const SAMPLES: usize = 5;
/// Long enough for the clock's step, and the cost of reading it, to be about a thousandth of a sample.
const SHORTEST_SAMPLE_CYCLES: u64 = 100_000;

/// Has `cargo dc test` compare the screen with `tests/screenshots/NAME.png`. The test fails if they differ.
///
/// # Panics
///
/// Unless `name` is made of ASCII letters, digits, `-` and `_`.
#[track_caller]
pub fn screenshot(name: &str) {
    assert!(
        !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte)),
        "a screenshot's name must be made of ASCII letters, digits, '-' and '_', unlike {name:?}"
    );
    if dc_hal::system::has_loader() {
        time::delay(SCREENSHOT_PAUSE);
        dc_hal::system::send_screen();
    }
    send_control("screenshot", name);
    dc_hal::console::flush();
    time::delay(SCREENSHOT_PAUSE);
}

/// Ends the running test, which is reported as ignored for `reason`.
pub fn skip(reason: &str) -> ! {
    send_control("skip", reason);
    crate::exit(0)
}

/// Skips the running test where dcload loaded it: the drive then holds the loader's disc, and not the package's.
pub fn require_disc() {
    if dc_hal::dcload::link().is_some() {
        skip("needs its own disc in the drive");
    }
}

/// Times the code of a [`#[dc_boot::bench]`](crate::bench).
#[derive(Debug)]
pub struct Bencher {
    measurement: Option<Measurement>,
}

/// In processor cycles for one iteration.
#[derive(Debug, PartialEq)]
struct Measurement {
    median: u64,
    spread: u64,
}

impl Measurement {
    fn of(mut samples: [u64; SAMPLES]) -> Self {
        samples.sort_unstable();
        Self { median: samples[SAMPLES / 2], spread: samples[SAMPLES - 1] - samples[0] }
    }
}

impl Bencher {
    /// Runs `work` repeatedly, with warm caches, and reports the median of five samples. That includes the few cycles of
    /// the loop itself, and any interrupts.
    pub fn iter<T>(&mut self, mut work: impl FnMut() -> T) {
        self.measurement = Some(measure(&mut |iterations| {
            let start = Instant::now();
            for _ in 0..iterations {
                black_box(work());
            }
            (Instant::now().ticks() - start.ticks()) * CYCLES_PER_TICK
        }));
    }

    /// Reports the median of five figures from `cycles`, after one that does not count. This is for work that times
    /// itself, to leave out a wait or to divide by a count.
    pub fn sample(&mut self, mut cycles: impl FnMut() -> u64) {
        cycles();
        self.measurement = Some(Measurement::of([(); SAMPLES].map(|()| cycles())));
    }
}

/// `sample` gives the cycles that a number of iterations take.
fn measure(sample: &mut dyn FnMut(u32) -> u64) -> Measurement {
    // The first run fills the caches, and may be slow enough to mislead the search.
    sample(1);
    let mut iterations = 1;
    while sample(iterations) < SHORTEST_SAMPLE_CYCLES && u64::from(iterations) < SHORTEST_SAMPLE_CYCLES {
        iterations *= 2;
    }
    let count = u64::from(iterations);
    Measurement::of([(); SAMPLES].map(|()| (sample(iterations) + count / 2) / count))
}

#[cfg(test)]
mod tests {
    use super::{Measurement, measure, screenshot};

    #[test]
    fn a_cold_start_and_the_cost_of_reading_the_clock_do_not_count() {
        let mut overhead = 1_000_000;
        let measured = measure(&mut |iterations| 7 * u64::from(iterations) + core::mem::replace(&mut overhead, 80));
        assert_eq!(measured, Measurement { median: 7, spread: 0 });
    }

    #[test]
    fn work_that_takes_no_time_still_ends() {
        assert_eq!(measure(&mut |_| 0).median, 0);
    }

    #[test]
    #[should_panic(expected = "a screenshot's name")]
    fn a_screenshot_name_is_not_a_path() {
        screenshot("../title");
    }
}
