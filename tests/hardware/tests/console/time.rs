//! The clock, the timer and sleeping.

use core::cell::RefCell;
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

use dc_hal::interrupt::{self, Mutex};
use dc_hal::time::{self, Duration, Instant, TimedOut};
use dc_hal::{Peripherals, Timer};

/// The counter behind the clock.
const TCNT2: *mut u32 = 0xFFD8_0024 as *mut u32;

static CALLS: AtomicU32 = AtomicU32::new(0);

fn count_call() {
    CALLS.fetch_add(1, Relaxed);
}

#[track_caller]
fn assert_took(start: Instant, micros: u128) {
    let elapsed = start.elapsed().as_micros();
    assert!((micros..micros + 100).contains(&elapsed), "took {elapsed} µs, not {micros}");
}

#[dc_boot::test]
fn waits_end_at_their_limit_masked_or_not() {
    let wait_all_ways = || {
        let (start, limit) = (Instant::now(), Duration::from_millis(2));
        assert_eq!(time::wait_until(limit, || false), Err(TimedOut));
        assert_eq!(interrupt::sleep_until(limit, || false), Err(TimedOut));
        time::delay(limit);
        assert_took(start, 6000);
    };
    wait_all_ways();
    interrupt::free(|_| wait_all_ways());
}

#[dc_boot::test]
fn the_timer_keeps_its_period_and_stops(mut console: Peripherals) {
    CALLS.store(0, Relaxed);
    let start = Instant::now();
    console.timer.start(Duration::from_millis(1), count_call).unwrap();
    interrupt::sleep_until(Duration::from_secs(1), || CALLS.load(Relaxed) == 50).unwrap();
    assert_took(start, 50_000);
    console.timer.stop();
    time::delay(Duration::from_millis(5));
    assert_eq!(CALLS.load(Relaxed), 50);
}

#[dc_boot::test]
fn a_sleep_never_misses_its_interrupt(console: Peripherals) {
    static TIMER: Mutex<RefCell<Option<Timer>>> = Mutex::new(RefCell::new(None));
    fn with_timer(action: impl FnOnce(&mut Timer)) {
        interrupt::free(|cs| action(TIMER.borrow_ref_mut(cs).as_mut().unwrap()));
    }

    fn fire_once() {
        count_call();
        with_timer(Timer::stop);
    }

    interrupt::free(|cs| TIMER.replace(cs, Some(console.timer)));
    // The timer fires once, after the condition has been found false and before the processor sleeps.
    let (start, mut is_armed) = (Instant::now(), false);
    CALLS.store(0, Relaxed);
    let woken = interrupt::sleep_until(Duration::from_secs(1), || {
        if !core::mem::replace(&mut is_armed, true) {
            with_timer(|timer| timer.start(Duration::from_micros(100), fire_once).unwrap());
            time::delay(Duration::from_micros(200));
        }
        CALLS.load(Relaxed) > 0
    });
    assert_eq!(woken, Ok(()));
    assert_took(start, 200);
}

#[dc_boot::test]
fn the_clock_runs_on_when_its_counter_wraps_masked_or_not() {
    let cross_the_wrap = || {
        // SAFETY: this only moves the clock forward, to half a millisecond before the wrap.
        unsafe { TCNT2.write_volatile(6000) };
        let start = Instant::now();
        let mut last = start;
        while last.ticks() - start.ticks() < 12_000 {
            let now = Instant::now();
            assert!((last.ticks()..last.ticks() + 1000).contains(&now.ticks()), "{last:?}, then {now:?}");
            last = now;
        }
        assert_eq!(last.ticks() >> 32, (start.ticks() >> 32) + 1);
    };
    cross_the_wrap();
    interrupt::free(|_| cross_the_wrap());
}
