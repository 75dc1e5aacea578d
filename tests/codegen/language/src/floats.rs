//! Float arithmetic and comparisons.
//!
//! No operand is denormal, and nothing depends on the sign or payload of a computed NaN.

use core::hint::black_box;

use dc_test_report::{Noise, Report};

use crate::table::{binary, table, unary};

macro_rules! types {
    ($($type:ident)*) => {$(
        #[expect(clippy::neg_cmp_op_on_partial_ord, reason = "unordered comparisons are the subject")]
        pub fn $type(report: &mut Report) {
            let samples = &[
                0.0, -0.0, 1.0, -1.0, 0.5, 2.0, 3.0, 0.1, -7.25, 1e-9, 12_345.678, -1e20, 16_777_216.0,
                1.0 + $type::EPSILON, $type::EPSILON / 2.0, core::$type::consts::PI,
                $type::MIN_POSITIVE * 1e10, $type::MAX, $type::MIN,
                $type::INFINITY, $type::NEG_INFINITY, $type::NAN,
            ];
            unary::<$type>(report, samples, table!(|a|
                -a, a.abs(), a.signum(), a.recip(), a.to_degrees(), a.to_radians(),
                a.is_nan(), a.is_infinite(), a.is_finite(), a.is_normal(), a.is_subnormal(),
                a.is_sign_negative(), a.classify() as u8, a.to_bits(), a.to_be_bytes(),
                a.next_up(), a.next_down(), a.clamp(-2.5, 100.0),
                a + 0.0, a + 1.0, 1.0 - a, a * 2.0, a * 0.0, a / 3.0, a / 4.0, a * a,
                a == 0.0, a < 0.0, a >= 1.0,
            ));
            binary::<$type>(report, samples, table!(|a, b|
                a + b, a - b, a * b, a / b, a % b, a.copysign(b), a.midpoint(b),
                a == b, a != b, a < b, a <= b, a > b, a >= b,
                !(a < b), !(a <= b), !(a > b), !(a >= b),
                a.partial_cmp(&b), a.total_cmp(&b), a.is_nan() | b.is_nan(), (a < b) | (b < a),
                // Either zero is a right minimum of 0.0 and -0.0, and adding 0.0 hides which.
                a.min(b) + 0.0, a.max(b) + 0.0, (a - b).min(b) + 0.0, b.max(a - b) + 0.0,
                if a < b { a } else { b }, if a >= b { 7 } else { 9 },
                // These differ if the multiplication and addition are fused.
                a * b + 1.0, a * a - b * b,
                (a / b).is_nan(), (a - b).classify() as u8,
            ));
        }
    )*};
}
types!(f32 f64);

/// Both precisions at once, with more values alive than there are registers.
pub fn mixed(report: &mut Report) {
    let mut noise = Noise::new(1);
    let mut singles: [f32; 12] = core::array::from_fn(|_| noise.float());
    let mut doubles: [f64; 8] = core::array::from_fn(|_| f64::from(noise.float()) / 3.0);
    for round in 0..black_box(50) {
        let [a, b, c, d, e, f, g, h, i, j, k, l] = singles;
        let [m, n, o, p, q, r, s, t] = doubles;
        let pivot = if round % 3 == 0 { m * n } else { f64::from(a * b) };
        let gain = 1.0 / (1.0 + pivot.abs() + m.abs() + o.abs());
        let small = gain as f32;
        singles = [
            b,
            c * small + 1.0,
            d,
            e - q as f32,
            f,
            if g < h { g } else { h + 0.3 },
            h,
            i * 0.5 - a,
            j,
            k / (l.abs() + 2.0) + 0.7,
            l,
            a * small - 2.0,
        ];
        doubles = [
            n,
            o * gain + 0.1,
            p,
            q - f64::from(c),
            r,
            if s > t { s * gain } else { t + 1.0 },
            t,
            m * 0.25 + f64::from(round),
        ];
    }
    report.check("rotation", (singles, doubles));

    let (mut single, mut double) = (0.0f32, 0.0f64);
    for term in 1..black_box(500u16) {
        single += 1.0 / f32::from(term);
        if term % 7 != 0 {
            double += 1.0 / f64::from(term);
        }
    }
    report.check("series", (single, double));
}
