//! What generated programs call: a source of arguments, and a way to fold values into a checksum.

use crate::{Noise, Report};

/// Reports the checksums of `count` runs of a program.
#[inline(never)]
pub fn rounds(report: &mut Report, seed: u32, count: u32, round: fn(&mut Noise) -> u32) {
    let mut noise = Noise::new(seed);
    for _ in 0..count {
        report.put(round(&mut noise));
    }
}

/// A scalar type of generated programs.
pub trait Scalar: Copy {
    /// A value that favours zero, small numbers, powers of two and the ends of the type's range.
    fn input(noise: &mut Noise) -> Self;

    /// A word that changes when any one bit of the value does. All NaNs give the same word.
    fn fold(self) -> u32;
}

/// Adds `value` to a checksum.
#[inline]
pub fn mix<T: Scalar>(checksum: u32, value: T) -> u32 {
    checksum.wrapping_mul(33) ^ value.fold()
}

#[inline(never)]
fn awkward(noise: &mut Noise, bits: u32) -> u128 {
    let choice = noise.word();
    let near = u128::from(choice >> 8 & 3).wrapping_sub(2);
    match choice & 7 {
        0 => near,
        1 => near.wrapping_add(1 << (bits - 1)),
        2 => near.wrapping_add(1 << (noise.word() % bits)),
        3 => u128::from(choice >> 25),
        4 => (noise.wide() as i128 >> (128 - bits + noise.word() % bits)) as u128,
        _ => noise.wide(),
    }
}

macro_rules! integers {
    ($($($type:ident)*: |$value:ident| $fold:expr;)*) => {$($(
        impl Scalar for $type {
            #[inline(never)]
            fn input(noise: &mut Noise) -> Self {
                awkward(noise, Self::BITS) as Self
            }

            #[inline]
            fn fold(self) -> u32 {
                let $value = self;
                $fold
            }
        }
    )*)*};
}
integers! {
    u8 i8 u16 i16 u32 i32: |value| value as u32;
    u64 i64: |value| mix(value as u32, (value >> 32) as u32);
    u128 i128: |value| mix((value as u64).fold(), (value >> 64) as u64);
}

impl Scalar for bool {
    fn input(noise: &mut Noise) -> Self {
        noise.word() & 0x100 != 0
    }

    #[inline]
    fn fold(self) -> u32 {
        self.into()
    }
}

macro_rules! floats {
    ($($type:ident $tame:ident),*) => {$(
        impl Scalar for $type {
            #[inline(never)]
            fn input(noise: &mut Noise) -> Self {
                match noise.below(32) {
                    0 => [Self::NAN, Self::INFINITY, Self::MIN, -0.0][noise.below(4)],
                    1..4 => Self::from(noise.word() as i8 >> 5),
                    4..8 => i64::input(noise) as Self,
                    _ => Self::from(noise.float()) * 1.1,
                }
            }

            #[inline]
            fn fold(self) -> u32 {
                if self.is_nan() { 1 } else { self.to_bits().fold() }
            }
        }

        /// Zeroes a tiny result, so that it does not matter whether denormals are flushed. What is
        /// left is a multiple of a normal number, so no sum of such values is denormal either.
        #[inline]
        pub fn $tame(value: $type) -> $type {
            if value.abs() < 1e-20 { 0.0 } else { value }
        }
    )*};
}
floats!(f32 tame_f32, f64 tame_f64);
