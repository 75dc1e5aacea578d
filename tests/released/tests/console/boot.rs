//! `dc-boot`, as released.

use alloc::boxed::Box;
use core::hint::black_box;

use dc_boot::Termination;
use dc_boot::testing::{self, Bencher};
use dc_hal::Peripherals;

#[dc_boot::test]
fn the_heap_is_counted() {
    let (free, count) = (dc_boot::free_heap_memory(), dc_boot::allocation_count());
    let block = black_box(Box::new([0_u8; 1000]));
    assert_eq!(dc_boot::allocation_count().wrapping_sub(count), 1);
    assert!(dc_boot::free_heap_memory() <= free - 1000);
    drop(block);
    assert_eq!(dc_boot::free_heap_memory(), free);
}

#[test]
fn an_error_from_main_is_exit_code_1() {
    assert_eq!([().report(), Ok::<_, ()>(()).report(), Err::<(), _>("on purpose").report()], [0, 0, 1]);
}

#[dc_boot::test(timeout = 5, machine = "cable=vga")]
fn a_test_takes_options_and_talks_to_the_simulator(_console: Peripherals) -> Result<(), core::num::ParseIntError> {
    if !testing::act("A1 answer") {
        testing::skip("needs the simulator");
    }
    testing::observe("frames").unwrap().parse::<u32>().map(drop)
}

#[dc_boot::bench]
fn a_benchmark_is_timed(bencher: &mut Bencher) {
    bencher.iter(|| black_box(2) + 2);
}

#[dc_boot::bench(timeout = 5)]
fn a_benchmark_times_itself(bencher: &mut Bencher, _console: Peripherals) {
    bencher.sample(|| 100);
}

/// These end the test, or need a picture to compare.
#[test]
fn the_rest_compiles() {
    let _: fn(u8) -> ! = dc_boot::exit;
    let _: fn(bool) = dc_boot::set_exit_to_menu;
    let _: fn(&str) = testing::screenshot;
    let _: fn() = testing::require_disc;
}
