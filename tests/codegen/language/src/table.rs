//! Applies tables of small functions to awkward operands.
//!
//! Each function is called through a pointer, so its operands are unknown when it is compiled.

use core::hint::black_box;

use dc_test_report::{Noise, Observe, Report};

pub type Unary<T> = (&'static str, fn(&mut Report, T));
pub type Binary<T> = (&'static str, fn(&mut Report, T, T));

/// A table with one function of the named operands for each expression, labelled by its text.
macro_rules! table {
    (|$a:ident| $($result:expr),* $(,)?) => {
        &[$((stringify!($result), |report, $a| report.put($result))),*]
    };
    (|$a:ident, $b:ident| $($result:expr),* $(,)?) => {
        &[$((stringify!($result), |report, $a, $b| report.put($result))),*]
    };
}
pub(crate) use table;

pub fn unary<T: Copy + Observe>(report: &mut Report, samples: &[T], table: &[Unary<T>]) {
    for (label, function) in black_box(table) {
        for &a in samples {
            report.operands(a);
            function(report, a);
        }
        report.line(label);
    }
}

pub fn binary<T: Copy + Observe>(report: &mut Report, samples: &[T], table: &[Binary<T>]) {
    for (label, function) in black_box(table) {
        for &a in samples {
            for &b in samples {
                report.operands((a, b));
                function(report, a, b);
            }
        }
        report.line(label);
    }
}

/// Values to cut to `bits` wide: the ends of both ranges, carries between halves, and noise.
pub fn integers(bits: u32) -> [u128; 24] {
    let mut noise = Noise::new(bits);
    let top = 1u128 << (bits - 1);
    let half = 1u128 << (bits / 2);
    let edges = [
        0,
        1,
        2,
        3,
        10,
        u128::from(bits) - 1,
        half - 1,
        half,
        half / 2 + 1,
        top - 1,
        top,
        top + 1,
        top / 2,
        !0,
        !1,
        !6,
        !(half - 1),
    ];
    core::array::from_fn(|index| match edges.get(index) {
        Some(&edge) => edge,
        None if index % 2 == 0 => noise.wide(),
        None => noise.wide() >> (128 - bits + noise.word() % bits),
    })
}

/// [`integers`] for one type.
macro_rules! samples {
    ($type:ty) => {
        &$crate::table::integers(<$type>::BITS).map(|wide| wide as $type)
    };
}
pub(crate) use samples;
