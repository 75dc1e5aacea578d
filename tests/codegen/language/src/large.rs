//! Frames and functions beyond the reach of the SH-4's displacements and branches.

use core::hint::black_box;

use dc_test_report::{Noise, Report};

/// Scalars, spills and stack arguments lie on both sides of two big arrays.
#[inline(never)]
fn frame<const WORDS: usize>(noise: &mut Noise, a: u64, b: f64, c: u64, d: u16, e: u32) -> (u64, f64, u32) {
    let (mut byte, mut single) = (d as u8, b as f32);
    let mut words = [e; WORDS];
    let (mut half, mut double) = (d, b);
    let mut halves = [d; WORDS];
    let kept: [u32; 20] = core::array::from_fn(|_| noise.word());
    for _ in 0..40 {
        let index = noise.below(WORDS);
        words[index] ^= noise.word();
        halves[WORDS - 1 - index] = half;
        black_box((&mut byte, &mut single, &mut words, &mut half, &mut double, &mut halves));
        // The comparison's result must outlive the address arithmetic of the stores.
        let less = words[WORDS - 1] < words[index];
        byte = byte.wrapping_add(less.into());
        half = half.wrapping_mul(3) ^ halves[WORDS - 1];
        words[WORDS - 1] = words[WORDS - 1].rotate_left(3) ^ words[WORDS / 2] ^ u32::from(byte);
        single += if less { 0.5 } else { -1.25 };
        double = double * 0.5 + f64::from(single);
    }
    let sum = |sum: u32, word: u32| sum.rotate_left(1) ^ word;
    let total = words.iter().chain(&kept).copied().fold(0, sum);
    let total = halves.iter().map(|&half| half.into()).fold(total, sum);
    (a ^ c.rotate_left(byte.into()), double, total)
}

pub fn frames(report: &mut Report) {
    let mut noise = Noise::new(12);
    macro_rules! sizes {
        ($($words:literal)*) => {$(
            let call = black_box(frame::<$words> as fn(&mut Noise, u64, f64, u64, u16, u32) -> _);
            report.check(concat!($words, " * 6 bytes"), call(&mut noise, 1 << 50 | 3, 2.5, !0 << 20, 0xABCD, 77));
        )*};
    }
    sizes!(20 180 5500 12_000);
}

/// Expands `$step` 4^N times, where N is the number of dots, with a different number each time.
macro_rules! unroll {
    ([] $step:ident $number:expr) => { $step!($number) };
    ([. $($dots:tt)*] $step:ident $number:expr) => {
        unroll!([$($dots)*] $step 4 * $number + 1);
        unroll!([$($dots)*] $step 4 * $number + 2);
        unroll!([$($dots)*] $step 4 * $number + 3);
        unroll!([$($dots)*] $step 4 * $number + 4);
    };
}

/// The tests check by this name that the function is longer than 64 KiB.
#[unsafe(no_mangle)]
#[inline(never)]
fn longer_than_64_kib(path: &[u8], mut state: u32, mut level: f32, cell: &mut u32) -> (u32, f32) {
    const fn constant(number: u32) -> u32 {
        number.wrapping_mul(0x9E37_79B1)
    }
    // A store to `cell` that LLVM may not merge with its neighbours.
    #[inline(always)]
    fn store(cell: &mut u32, value: u32) {
        // SAFETY: a reference is valid for writes.
        unsafe { (&raw mut *cell).write_volatile(value) }
    }

    macro_rules! straight {
        ($number:expr) => {{
            const K: u32 = constant($number);
            state = (state >> 3 ^ state << 29 ^ K).wrapping_add(K << 7 | 1);
            store(cell, state ^ !K << 3);
            level = level * 0.75 + (K >> 9) as f32;
        }};
    }
    macro_rules! branching {
        ($number:expr) => {{
            const K: u32 = constant($number);
            if state & 1 << (K % 32) != 0 {
                store(cell, state ^ K << 5);
                state = state.wrapping_mul(K | 1) ^ K >> 3;
            }
        }};
    }

    // The arms put the loop's branches, and those of the jump table, at every distance.
    for step in path {
        match step {
            0 => {
                unroll!([.] straight 1);
            }
            1 => {
                unroll!([. .] branching 2);
            }
            2 => {
                unroll!([. . . . .] straight 3);
            }
            3 => {
                unroll!([. . .] straight 4);
            }
            4 => {
                unroll!([. . . . .] branching 5);
            }
            5 => continue,
            6 => return (!state, level),
            _ => state ^= *cell,
        }
        state = state.swap_bytes();
    }
    (state, level)
}

pub fn function(report: &mut Report) {
    let paths: [&[u8]; 4] = [&[], &[0, 1, 2, 3, 4, 5, 7], &[4, 4, 7, 2, 0, 6, 1], &[3, 5, 1, 4, 2]];
    for path in black_box(paths) {
        let mut cell = 0;
        report.put(longer_than_64_kib(path, black_box(0x1234_5678), black_box(1.0), &mut cell));
        report.check("path", cell);
    }
}
