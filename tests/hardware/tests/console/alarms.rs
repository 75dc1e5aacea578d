//! Alarms, and the state that they share with the program.

use alloc::sync::Arc;
use alloc::vec::Vec;

use dc_hal::interrupt::{self, Shared};
use dc_hal::time::{self, Alarm, Duration, Instant, PeriodOutOfRange};

use crate::time::assert_took;

const MILLISECOND: Duration = Duration::from_millis(1);

#[dc_boot::test]
fn alarms_ring_in_order_and_on_time_unless_dropped() {
    let (rung, start) = (Arc::new(Shared::new(Vec::new())), Instant::now());
    let mut alarms = Vec::from([5, 2, 4, 1, 3].map(|millis| {
        let rung = rung.clone();
        Alarm::at(start + MILLISECOND * millis, move || {
            assert_took(start, 1000 * u128::from(millis));
            rung.lock(|rung| rung.push(millis));
        })
    }));
    drop(alarms.remove(2));
    assert_eq!(alarms[0].due(), Some(start + 5 * MILLISECOND));
    time::delay(6 * MILLISECOND);
    assert_eq!(rung.replace(Vec::new()), [1, 2, 3, 5]);
    assert_eq!((alarms[0].due(), Arc::strong_count(&rung)), (None, 1));
}

#[dc_boot::test]
fn a_repeating_alarm_keeps_its_phase_through_a_long_mask() {
    static CALLS: Shared<u32> = Shared::new(0);
    let start = Instant::now();
    let _alarm = Alarm::every(MILLISECOND, || CALLS.lock(|calls| *calls += 1)).unwrap();
    interrupt::free(|_| time::delay(Duration::from_micros(10_300)));
    interrupt::sleep_until(Duration::from_secs(1), || CALLS.get() == 91).unwrap();
    assert_took(start, 100_000);
    assert_eq!(Alarm::every(Duration::ZERO, || ()).err(), Some(PeriodOutOfRange));
}

#[dc_boot::test]
fn an_alarm_may_cancel_itself_and_set_others() {
    static REPEATING: Shared<Option<Alarm>> = Shared::new(None);
    static CALLS: Shared<u32> = Shared::new(0);
    let hand_over = || {
        REPEATING.replace(None);
        Alarm::at(Instant::START, || CALLS.lock(|calls| *calls += 1)).detach();
    };
    REPEATING.replace(Alarm::every(MILLISECOND, hand_over).ok());
    time::delay(5 * MILLISECOND);
    assert_eq!(CALLS.get(), 1);
}

#[dc_boot::test]
fn an_alarm_that_is_slower_than_its_period_leaves_the_program_some_time() {
    static CALLS: Shared<u32> = Shared::new(0);
    let slow = || {
        time::delay(Duration::from_micros(1500));
        CALLS.lock(|calls| *calls += 1);
    };
    let _alarm = Alarm::every(MILLISECOND, slow).unwrap();
    time::delay(Duration::from_micros(10_700));
    assert_eq!(CALLS.get(), 5);
}
