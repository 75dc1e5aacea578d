//! Operations with a constant operand, for which a code generator has special cases.
//!
//! The constants lie on both sides of the limits of the SH-4's immediates and fixed shifts.

use core::hint::black_box;

use dc_test_report::{Noise, Report};

use crate::table::{samples, unary};

/// One line for each type and constant, with `$k` bound to the constant cut to that type.
macro_rules! each {
    ($report:ident, [$($type:ident)*], $constants:tt, |$a:ident, $k:ident| $result:expr) => {
        $(each!(@one $report, $type, $constants, |$a, $k| $result);)*
    };
    (@one $report:ident, $type:ident, [$($constant:literal),*], |$a:ident, $k:ident| $result:expr) => {
        unary::<$type>($report, samples!($type), &[$((
            concat!(stringify!($type), " with ", stringify!($constant)),
            |report, $a| {
                const $k: $type = { let wide: i128 = $constant; wide as $type };
                report.put($result);
            },
        )),*]);
    };
}

pub fn shifts(report: &mut Report) {
    macro_rules! by {
        ($unsigned:ident $signed:ident $amounts:tt) => {
            each!(report, [$unsigned], $amounts, |a, K| [
                a << K,
                a >> K,
                (a as $signed >> K) as $unsigned,
                a.rotate_left(K as _),
                a << K | !a >> ($unsigned::BITS as $unsigned - K),
            ]);
        };
    }
    by!(u8 i8 [1, 2, 3, 4, 7]);
    by!(u16 i16 [1, 2, 5, 7, 8, 9, 15]);
    by!(u32 i32 [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 15, 16, 17, 18, 20, 23, 24, 25, 28, 30, 31]);
    by!(u64 i64 [1, 2, 8, 13, 16, 31, 32, 33, 40, 48, 56, 62, 63]);
    by!(u128 i128 [1, 8, 31, 32, 33, 63, 64, 65, 95, 96, 97, 127]);
}

pub fn arithmetic(report: &mut Report) {
    each!(
        report,
        [u8 i8 u16 i16 u32 i32 u64 i64],
        [2, 3, 5, 7, 10, 16, 127, 128, 255, 641, 0x8001, 0xFFFF, 1_000_000_007, -2, -7, -128, -129],
        |a, K| [
            a.wrapping_add(K),
            K.wrapping_sub(a),
            a.wrapping_mul(K),
            a.wrapping_div(K),
            a.wrapping_rem(K),
            a & K,
            a | K,
            a ^ K,
            a.saturating_add(K),
            a.saturating_mul(K),
        ]
    );
    each!(
        report,
        [u32 i32 u64 i64 u128 i128],
        [256, 0x1_0000, 0x7FFF_FFFF, 0x8000_0000, 0xFFFF_FFFF, 0x1_0000_0001, -0x7FFF_FFFF_FFFF_FFFD],
        |a, K| [
            a.wrapping_add(K),
            a.wrapping_mul(K),
            a.wrapping_div(K),
            a.wrapping_rem(K),
            a & K,
            a.saturating_sub(K),
        ]
    );
}

#[expect(
    clippy::absurd_extreme_comparisons,
    clippy::bad_bit_mask,
    reason = "a constant cut to a type may be 0 or an end of its range"
)]
pub fn comparisons(report: &mut Report) {
    each!(
        report,
        [u8 i8 u16 i16 u32 i32 u64 i64],
        [0, 1, -1, 127, 128, -128, 255, 0x8000, 0x7FFF_FFFF, 0x1_0000_0000],
        |a, K| [a, a.wrapping_add(K)].map(|a| [a == K, a != K, a < K, a <= K, a > K, a >= K, a & K == 0])
    );
}

/// Divisions that share a quotient, on some ways through and not on others.
pub fn quotients(report: &mut Report) {
    #[inline(never)]
    fn split(n: u32) -> [u32; 4] {
        let minutes = n / 60 % 60;
        let hours = if n & 1 == 0 { black_box(n / 3600 % 24) } else { black_box(n / 600) };
        [minutes, hours, n / 86_400, n / 100_000 % 100_000]
    }
    let mut noise = Noise::new(5);
    for shift in 0..200 {
        report.put(split(noise.word() >> (shift % 32)));
    }
    report.line("clock");
}
