//! Turns values into words, hiding the differences between the host and the SH-4 that are allowed.

use core::{cmp::Ordering, fmt};

use crate::Report;

/// A value that can go into a digest.
///
/// All NaNs read alike, a denormal reads as a zero of its sign, and `usize` and `isize` are cut to
/// 32 bits.
pub trait Observe {
    /// Gives each part of the value to `report`.
    fn observe(&self, report: &mut Report);
}

macro_rules! one_word {
    ($($type:ty)*) => {$(
        impl Observe for $type {
            fn observe(&self, report: &mut Report) {
                report.word(*self as u32);
            }
        }
    )*};
}
one_word!(bool char u8 i8 u16 i16 u32 i32 usize isize Ordering);

macro_rules! two_halves {
    ($($type:ty: $half:ty),*) => {$(
        impl Observe for $type {
            fn observe(&self, report: &mut Report) {
                ((*self >> <$half>::BITS) as $half).observe(report);
                (*self as $half).observe(report);
            }
        }
    )*};
}
two_halves!(u64: u32, i64: u32, u128: u64, i128: u64);

macro_rules! float {
    ($($type:ty)*) => {$(
        impl Observe for $type {
            fn observe(&self, report: &mut Report) {
                let sign = (-0.0 as $type).to_bits();
                let bits = self.to_bits();
                let canonical = match bits & !sign {
                    size if size > <$type>::INFINITY.to_bits() => !0,
                    size if size < <$type>::MIN_POSITIVE.to_bits() => bits & sign,
                    _ => bits,
                };
                canonical.observe(report);
            }
        }
    )*};
}
float!(f32 f64);

macro_rules! tuples {
    ($(($($part:ident $index:tt)*))*) => {$(
        impl<$($part: Observe),*> Observe for ($($part,)*) {
            fn observe(&self, report: &mut Report) {
                $(self.$index.observe(report);)*
            }
        }
    )*};
}
tuples! {
    (A 0 B 1)
    (A 0 B 1 C 2)
    (A 0 B 1 C 2 D 3)
    (A 0 B 1 C 2 D 3 E 4)
    (A 0 B 1 C 2 D 3 E 4 F 5)
}

impl<T: Observe + ?Sized> Observe for &T {
    fn observe(&self, report: &mut Report) {
        T::observe(self, report);
    }
}

impl<T: Observe> Observe for [T] {
    fn observe(&self, report: &mut Report) {
        self.len().observe(report);
        for item in self {
            item.observe(report);
        }
    }
}

impl<T: Observe, const N: usize> Observe for [T; N] {
    fn observe(&self, report: &mut Report) {
        self.as_slice().observe(report);
    }
}

impl Observe for str {
    fn observe(&self, report: &mut Report) {
        self.as_bytes().observe(report);
    }
}

impl<T: Observe> Observe for Option<T> {
    fn observe(&self, report: &mut Report) {
        self.is_some().observe(report);
        if let Some(value) = self {
            value.observe(report);
        }
    }
}

impl<T: Observe, E: Observe> Observe for Result<T, E> {
    fn observe(&self, report: &mut Report) {
        self.is_ok().observe(report);
        match self {
            Ok(value) => value.observe(report),
            Err(error) => error.observe(report),
        }
    }
}

/// Formatted text as a result; [`text!`](crate::text) makes one.
pub struct Text<'a>(pub fmt::Arguments<'a>);

/// Formats like `format!`, for [`Report::put`].
#[macro_export]
macro_rules! text {
    ($($format:tt)*) => {
        $crate::Text(format_args!($($format)*))
    };
}

impl Observe for Text<'_> {
    fn observe(&self, report: &mut Report) {
        struct Bytes<'a, 'b>(&'a mut Report<'b>);

        impl fmt::Write for Bytes<'_, '_> {
            fn write_str(&mut self, text: &str) -> fmt::Result {
                text.bytes().for_each(|byte| byte.observe(self.0));
                Ok(())
            }
        }

        let formatted = fmt::write(&mut Bytes(report), self.0);
        formatted.is_ok().observe(report);
    }
}
