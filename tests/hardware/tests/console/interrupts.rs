//! Interrupts must be invisible to the code that they interrupt.

use core::arch::{asm, global_asm};
use core::hint::black_box;
use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicU8, AtomicU32, AtomicU64};

use dc_hal::math::{self, Matrix};
use dc_hal::time::{self, Duration};
use dc_hal::{Peripherals, interrupt};

use crate::Random;

const BRISK: Duration = Duration::from_micros(23);
const RESTING_FPSCR: u32 = 0x0004_0000;

static CALLS: AtomicU32 = AtomicU32::new(0);
static HANDLER_FPSCR_DIFFERENCES: AtomicU32 = AtomicU32::new(0);

#[derive(Clone, Debug, PartialEq)]
#[repr(C, align(8))]
struct Registers {
    float_banks: [u32; 32],
    /// FPUL, MACH, MACL, PR, GBR, and r1 to r14.
    others: [u32; 19],
    fpscr: u32,
    count_left: u32,
}

global_asm!(".if 0", include_str!("hold_registers.s"), ".endif");

unsafe extern "C" {
    safe fn hold_registers(state: &mut Registers, fpscr: u32);
}

fn count_call() {
    CALLS.fetch_add(1, Relaxed);
}

/// A handler that overwrites all that a function may, and the matrix register and GBR too.
fn vandal() {
    let fpscr: u32;
    // SAFETY: this changes only what it declares, and GBR, which compiled code does not use.
    unsafe {
        asm!("sts fpscr, {}", out(reg) fpscr);
        asm!(
            "mov #-1, r0", "lds r0, fpul", "lds r0, mach", "lds r0, macl", "ldc r0, gbr", "sett",
            in("x11") 0, in("x12") 0, in("x13") 0, in("x14") 0, in("x15") 0, in("x16") 0, in("x17") 0,
        );
    }
    HANDLER_FPSCR_DIFFERENCES.fetch_or(fpscr ^ RESTING_FPSCR, Relaxed);
    math::load_matrix(&Matrix([[7.0; 4]; 4]));
    math::multiply_matrix(&Matrix([[3.0; 4]; 4]));
    black_box(black_box(1.0_f64) / black_box(3.0));
    count_call();
}

#[dc_boot::test]
fn every_register_survives_in_every_fpu_mode(mut console: Peripherals) {
    let (double, paired, banks_exchanged, toward_zero, inexact) = (1 << 19, 1 << 20, 1 << 21, 1, 1 << 2);
    let mut random = Random::new();
    console.timer.start(BRISK, vandal).unwrap();
    for mode in [0, double, paired, banks_exchanged | double, toward_zero | inexact] {
        let fpscr = RESTING_FPSCR | mode;
        let (float_banks, others) = (core::array::from_fn(|_| random.word()), core::array::from_fn(|_| random.word()));
        let mut state = Registers { float_banks, others, fpscr: 0, count_left: 1 };
        CALLS.store(0, Relaxed);
        hold_registers(&mut state, fpscr);
        assert!(CALLS.load(Relaxed) > 20);
        assert_eq!(state, Registers { float_banks, others, fpscr, count_left: 0 });
    }
    assert_eq!(HANDLER_FPSCR_DIFFERENCES.load(Relaxed), 0, "a handler inherited FPSCR");
}

/// Any slip in a register, or in the FPU's mode, changes the result.
#[inline(never)]
fn long_sum() -> (f64, f32, u64) {
    let (mut wide, mut narrow, mut whole) = black_box((0.1_f64, 0.0_f32, 1_u64));
    for step in 1..20_000_u32 {
        wide += (wide + 1.0) / f64::from(step) * 0.37;
        narrow += math::transform([wide as f32, 1.0, 2.0, 3.0])[1];
        whole = whole.wrapping_mul(0x5851_F42D_4C95_7F2D).wrapping_add(u64::from(whole as u32 / step));
    }
    (wide, narrow, whole)
}

#[dc_boot::test]
fn double_and_vector_arithmetic_is_undisturbed(mut console: Peripherals) {
    math::load_matrix(&Random::new().matrix());
    let expected = interrupt::free(|_| long_sum());
    CALLS.store(0, Relaxed);
    console.timer.start(BRISK, vandal).unwrap();
    assert_eq!(long_sum(), expected);
    assert!(CALLS.load(Relaxed) > 100);
}

#[dc_boot::test]
fn atomics_lose_nothing_to_a_timer(mut console: Peripherals) {
    const BOTH_HALVES: u64 = 0x1_0000_0001;
    static BYTE: AtomicU8 = AtomicU8::new(0);
    static WORD: AtomicU32 = AtomicU32::new(0);
    static SWAPPED: AtomicU32 = AtomicU32::new(0);
    static LONG: AtomicU64 = AtomicU64::new(0);
    fn step() {
        BYTE.fetch_add(1, Relaxed);
        WORD.fetch_add(1, Relaxed);
        SWAPPED.update(Relaxed, Relaxed, |value| value + 1);
        LONG.fetch_add(BOTH_HALVES, Relaxed);
        assert!(LONG.load(Relaxed).is_multiple_of(BOTH_HALVES), "a 64-bit access was torn");
    }

    CALLS.store(0, Relaxed);
    console
        .timer
        .start(BRISK, || {
            step();
            count_call();
        })
        .unwrap();
    let mut total = 0;
    while CALLS.load(Relaxed) < 2000 {
        step();
        total += 1;
    }
    console.timer.stop();
    total += CALLS.load(Relaxed);
    assert_eq!((BYTE.load(Relaxed), WORD.load(Relaxed), SWAPPED.load(Relaxed)), (total as u8, total, total));
    assert_eq!(LONG.load(Relaxed), u64::from(total) * BOTH_HALVES);
}

#[dc_boot::test]
fn the_heap_can_be_used_from_a_handler(mut console: Peripherals) {
    fn churn() {
        let count = CALLS.load(Relaxed);
        let block = black_box(alloc::vec![count; 1 + count as usize % 50]);
        assert!(block.iter().all(|&word| word == count));
    }

    CALLS.store(0, Relaxed);
    console
        .timer
        .start(BRISK * 2, || {
            churn();
            count_call();
        })
        .unwrap();
    while CALLS.load(Relaxed) < 500 {
        churn();
    }
}

#[dc_boot::test]
fn critical_sections_nest_and_hold_an_interrupt_back(mut console: Peripherals) {
    assert!(!interrupt::are_masked());
    interrupt::free(|_| {
        CALLS.store(0, Relaxed);
        console.timer.start(Duration::from_millis(1), count_call).unwrap();
        interrupt::free(|_| CALLS.fetch_add(0, Relaxed));
        time::delay(Duration::from_micros(3200));
        assert_eq!((interrupt::are_masked(), CALLS.load(Relaxed)), (true, 0));
    });
    time::delay(Duration::from_micros(50));
    assert_eq!((interrupt::are_masked(), CALLS.load(Relaxed)), (false, 1));
}
