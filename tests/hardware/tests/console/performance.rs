//! The performance counters.

use core::hint::black_box;

use dc_hal::dma::Buffer;
use dc_hal::performance::{Counter, Event, Unavailable};
use dc_hal::time::{self, Duration};
use dc_hal::{Peripherals, cache, interrupt};

fn count(counter: &mut Counter, event: Event, work: impl FnOnce()) -> u64 {
    match counter.measure(event, work) {
        Err(Unavailable::NotEmulated) => dc_boot::testing::skip("this emulator has no performance counters"),
        Err(Unavailable::OwnedByLoader) => dc_boot::testing::skip("dcload has this counter"),
        result => result.unwrap().1,
    }
}

#[dc_boot::test]
fn cycles_agree_with_the_clock_and_stop(console: Peripherals) {
    for mut counter in console.counters {
        let cycles = count(&mut counter, Event::Cycles, || interrupt::free(|_| time::delay(Duration::from_millis(1))));
        assert!((199_499..202_000).contains(&cycles), "{cycles}");
        time::delay(Duration::from_micros(100));
        assert_eq!(counter.count(), cycles);
    }
}

#[dc_boot::test]
fn a_walk_through_cold_memory_misses_once_a_line(console: Peripherals) {
    let [mut counter, _] = console.counters;
    let buffer = Buffer::new(100 * cache::LINE).unwrap();
    let walk = || _ = black_box(black_box(buffer.words()).iter().fold(0, |all, word| all | word));
    cache::flush(&*buffer);
    let cold = count(&mut counter, Event::ReadMisses, walk);
    let warm = count(&mut counter, Event::ReadMisses, walk);
    assert!((100..110).contains(&cold) && warm < 10, "{cold}, then {warm}");
}
