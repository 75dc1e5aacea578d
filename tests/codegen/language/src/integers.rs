//! Every operator and method of every integer type.

use core::num::NonZero;

use dc_test_report::Report;

use crate::table::{binary, samples, table, unary};

macro_rules! common {
    ($report:ident, $type:ident, $samples:ident) => {
        unary::<$type>(
            $report,
            $samples,
            table!(
                |a| !a,
                a.count_ones(),
                a.count_zeros(),
                a.leading_zeros(),
                a.trailing_zeros(),
                a.leading_ones(),
                a.trailing_ones(),
                a.swap_bytes(),
                a.reverse_bits(),
                a.to_be_bytes(),
                $type::from_be_bytes(a.to_le_bytes()),
                a.wrapping_neg(),
                a.checked_neg(),
                a.overflowing_neg(),
                a.checked_ilog2(),
                a.checked_ilog10(),
                a.max(0).isqrt(),
                NonZero::new(a).map(|n| (n.leading_zeros(), n.trailing_zeros())),
            ),
        );
        binary::<$type>(
            $report,
            $samples,
            table!(
                |a, b| a & b,
                a | b,
                a ^ b,
                a & !b,
                a == b,
                a != b,
                a < b,
                a <= b,
                a > b,
                a >= b,
                a.cmp(&b),
                a.min(b),
                a.max(b),
                a.clamp(b.min(9), b.max(9)),
                a.abs_diff(b),
                a.midpoint(b),
                if a & b == 0 { a } else { !b },
                a.wrapping_add(b),
                a.checked_add(b),
                a.overflowing_add(b),
                a.saturating_add(b),
                a.wrapping_sub(b),
                a.checked_sub(b),
                a.overflowing_sub(b),
                a.saturating_sub(b),
                a.wrapping_mul(b),
                a.checked_mul(b),
                a.overflowing_mul(b),
                a.saturating_mul(b),
                a.checked_div(b),
                a.checked_rem(b),
                a.checked_div_euclid(b),
                a.checked_rem_euclid(b),
                (b != 0).then(|| (a.wrapping_div(b), a.wrapping_rem(b))),
                (b != 0).then(|| (a.overflowing_div(b), a.overflowing_rem(b), a.saturating_div(b))),
                a.wrapping_shl(b as u32),
                a.checked_shl(b as u32),
                a.overflowing_shl(b as u32),
                a.wrapping_shr(b as u32),
                a.checked_shr(b as u32),
                a.overflowing_shr(b as u32),
                a.unbounded_shl(b as u32),
                a.unbounded_shr(b as u32),
                a.rotate_left(b as u32),
                a.rotate_right(b as u32),
                a.wrapping_pow(b as u32 % 9),
                a.checked_pow(b as u32 % 9),
                a.overflowing_pow(b as u32 % 9),
                a.saturating_pow(b as u32 % 9),
                a.checked_ilog(b),
            ),
        );
    };
}

macro_rules! pairs {
    ($($unsigned:ident $signed:ident),*) => {$(
        pub fn $unsigned(report: &mut Report) {
            let samples = samples!($unsigned);
            common!(report, $unsigned, samples);
            unary::<$unsigned>(report, samples, table!(|a|
                a.is_power_of_two(), a.checked_next_power_of_two(),
            ));
            binary::<$unsigned>(report, samples, table!(|a, b|
                a.checked_add_signed(b as _), a.overflowing_add_signed(b as _),
                a.saturating_add_signed(b as _), a.checked_sub_signed(b as _),
                a.saturating_sub_signed(b as _), a.checked_signed_diff(b),
                a.checked_next_multiple_of(b), a.is_multiple_of(b), a.div_ceil(b.max(1)),
                a.carrying_add(b, a & 2 != 0), a.borrowing_sub(b, a & 2 != 0),
                a.carrying_mul(b, !a), a.carrying_mul_add(b, !a, b),
            ));
        }

        pub fn $signed(report: &mut Report) {
            let samples = samples!($signed);
            common!(report, $signed, samples);
            unary::<$signed>(report, samples, table!(|a|
                a.signum(), a.is_negative(), a.is_positive(), a.unsigned_abs(), a.wrapping_abs(),
                a.checked_abs(), a.overflowing_abs(), a.saturating_abs(), a.saturating_neg(),
                a.checked_isqrt(),
            ));
            binary::<$signed>(report, samples, table!(|a, b|
                a.checked_add_unsigned(b as _), a.overflowing_add_unsigned(b as _),
                a.saturating_add_unsigned(b as _), a.checked_sub_unsigned(b as _),
                a.overflowing_sub_unsigned(b as _), a.saturating_sub_unsigned(b as _),
            ));
        }
    )*};
}
pairs!(u8 i8, u16 i16, u32 i32, u64 i64, u128 i128);
