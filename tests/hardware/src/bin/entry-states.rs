//! Starts itself again in the state that each known loader leaves, and checks that start-up sets everything.

#![no_std]
#![no_main]
extern crate alloc;

use core::hint::black_box;
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

use dc_hal::math::{self, Matrix};
use dc_hal::time::Duration;
use dc_hal::{Peripherals, cache, interrupt, println};
use hardware_tests::{EntryState, enter};

const P1: u32 = 0x8C01_0000;
const P2: u32 = 0xAC01_0000;
const CACHES_OFF: u32 = 0x808;
const CACHES_KEPT: u32 = 0x105;

const fn state(sr: u32, fpscr: u32, entry: u32) -> EntryState {
    EntryState { sr, fpscr, entry, ccr: CACHES_OFF, stack: 0x8C00_F400 }
}

const LOADERS: [(&str, EntryState); 7] = [
    ("LiENUS bootstrap", state(0x6000_00F0, 0x4_0001, P1)),
    ("Sega bootstrap", state(0x7000_00F0, 0x4_0000, P2)),
    ("dcload-serial", state(0x5000_00F0, 0x4_0001, P1)),
    ("dcload-ip", state(0x5000_00F0, 0x4_0000, P2)),
    ("stack in cache RAM", EntryState { ccr: 0x92B, stack: 0x7E00_1000, ..state(0x4000_00F0, 0x4_0001, P1) }),
    ("dirty caches", EntryState { ccr: CACHES_KEPT, ..state(0x4000_00F0, 0x4_0000, P1) }),
    ("FPU off, in double precision, with no stack", EntryState { stack: 1, ..state(0x4000_80F0, 0x28_0001, P2) }),
];

/// Not zero, so that it is in `.data`.
static START_NUMBER: AtomicU32 = AtomicU32::new(1);
static TICKS: AtomicU32 = AtomicU32::new(0);

#[dc_boot::entry]
fn main(mut console: Peripherals) {
    assert_eq!(TICKS.load(Relaxed), 0, "BSS was not cleared");
    assert_eq!(math::store_matrix(), Matrix::IDENTITY);
    assert_eq!((black_box(1.0_f32) / black_box(3.0)).to_bits(), 0x3EAA_AAAB, "wrong rounding or precision");
    assert_eq!(black_box(alloc::vec![3; 100]).iter().sum::<u32>(), 300);
    // SAFETY: reading CCR changes nothing.
    assert_eq!(unsafe { (0xFF00_001C as *const u32).read_volatile() }, CACHES_KEPT);
    // The timer is left running, for the next start to deal with.
    console.timer.start(Duration::from_micros(100), || _ = TICKS.fetch_add(1, Relaxed)).unwrap();
    interrupt::sleep_until(Duration::from_millis(10), || TICKS.load(Relaxed) > 2).unwrap();

    let done = START_NUMBER.load(Relaxed) as usize - 1;
    println!("{}: ok", done.checked_sub(1).map_or("first start", |index| LOADERS[index].0));
    if let Some((_, next)) = LOADERS.get(done) {
        math::load_matrix(&Matrix([[5.0; 4]; 4]));
        cache::write_back(&TICKS);
        START_NUMBER.fetch_add(1, Relaxed);
        if next.ccr != CACHES_KEPT {
            cache::write_back(&START_NUMBER);
        }
        // SAFETY: there is no DMA, and the only state is the start number.
        unsafe { enter(next) }
    }
}
