//! The clock, the timer and sleeping.

use core::cell::RefCell;
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

use dc_boot::testing::{observe, skip};
use dc_hal::interrupt::{self, Mutex};
use dc_hal::time::{self, Duration, Instant, TimedOut};
use dc_hal::{Peripherals, Timer, rtc};
use embedded_hal::delay::DelayNs;

/// The counter behind the clock.
const TCNT2: *mut u32 = 0xFFD8_0024 as *mut u32;

static CALLS: AtomicU32 = AtomicU32::new(0);

fn count_call() {
    CALLS.fetch_add(1, Relaxed);
}

#[track_caller]
pub fn assert_took(start: Instant, micros: u128) {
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

#[dc_boot::test]
fn embedded_hal_delays_and_deadlines_are_kept() {
    let start = Instant::now();
    time::Delay.delay_ms(1);
    time::Delay.delay_us(500);
    time::Delay.delay_ns(500_000);
    assert_took(start, 2000);
    time::delay_until(start + Duration::from_millis(3));
    time::delay_until(start);
    assert_took(start, 3000);
}

/// Taking the peripheral clock for 50 MHz would be out by 25 ms in these ten seconds.
#[dc_boot::test(timeout = 30)]
fn seconds_agree_with_the_real_time_clock() {
    if dc_hal::dcload::link().is_none() && observe("cycles").is_none() {
        skip("Flycast runs its processor at 200 MHz");
    }
    let next_tick = || {
        let before = rtc::now().unwrap();
        while rtc::now().unwrap() == before {
            time::delay(Duration::from_micros(500));
        }
        (before.seconds(), Instant::now())
    };
    let (first, start) = next_tick();
    time::delay(Duration::from_millis(9990));
    let (last, end) = next_tick();
    assert_eq!(last - first, 10);
    assert!((end - start).abs_diff(Duration::from_secs(10)) < Duration::from_millis(1), "{:?}", end - start);
}

#[dc_boot::test]
fn the_timer_owns_its_closure_until_it_stops(mut console: Peripherals) {
    let total = alloc::sync::Arc::new(AtomicU32::new(0));
    let (shared, mut step) = (total.clone(), 0);
    let add_next = move || {
        step += 1;
        shared.fetch_add(step, Relaxed);
    };
    console.timer.start(Duration::from_millis(1), add_next).unwrap();
    time::delay(Duration::from_micros(4500));
    console.timer.stop();
    assert_eq!(alloc::sync::Arc::into_inner(total).unwrap().into_inner(), 1 + 2 + 3 + 4);
}
