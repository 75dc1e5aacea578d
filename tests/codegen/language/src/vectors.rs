//! The vector instructions, whose operands must sit in aligned groups of registers.
//!
//! `fipr` and `ftrv` round in their own way, so the operands are small whole numbers.

#[cfg(target_vendor = "sega")]
use core::arch::asm;
use core::{array, hint::black_box};

use dc_test_report::{Noise, Report};

use crate::assembly::{either, exchange_pair};

type Vector = [f32; 4];

fn vector(noise: &mut Noise) -> Vector {
    array::from_fn(|_| noise.below(9) as f32 + 1.0)
}

#[inline(always)]
fn dot(a: Vector, b: Vector) -> f32 {
    either!({
        let product: f32;
        asm!("fipr fv({0}, {1}, {2}, {3}), fv({4}, {5}, {6}, {7})",
             in(freg) a[0], in(freg) a[1], in(freg) a[2], in(freg) a[3],
             in(freg) b[0], in(freg) b[1], in(freg) b[2], inout(freg) b[3] => product,
             options(pure, nomem, nostack));
        product
    } else { a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>() })
}

/// More vectors alive than there are FV registers, sharing parts, among f32 and f64 values.
pub fn inner_products(report: &mut Report) {
    let mut noise = Noise::new(20);
    for _ in 0..10 {
        let [a, b, c, d, e] = array::from_fn(|_| vector(&mut noise));
        let (single, double) = (noise.float(), f64::from(noise.float()) / 3.0);
        let first = [dot(a, b), dot(c, d), dot(e, a), dot(b, b)];
        let double = double * f64::from(first[1]);
        let shuffled = dot([a[3], b[0], a[3], c[1]], [d[2], 1.0, e[0], a[3]]);
        report.put((first, shuffled, dot(first, e), single * shuffled, double, [a, b, c, d, e]));
    }
    report.line("fipr");
}

pub fn transforms(report: &mut Report) {
    let mut noise = Noise::new(21);
    let columns: [Vector; 4] = array::from_fn(|_| vector(&mut noise));
    #[cfg(target_vendor = "sega")]
    // SAFETY: reads the 16 floats of `columns` into the back bank, which compiled code never uses.
    unsafe {
        asm!("frchg",
             "fmov.s @{0}+, fr0", "fmov.s @{0}+, fr1", "fmov.s @{0}+, fr2", "fmov.s @{0}+, fr3",
             "fmov.s @{0}+, fr4", "fmov.s @{0}+, fr5", "fmov.s @{0}+, fr6", "fmov.s @{0}+, fr7",
             "fmov.s @{0}+, fr8", "fmov.s @{0}+, fr9", "fmov.s @{0}+, fr10", "fmov.s @{0}+, fr11",
             "fmov.s @{0}+, fr12", "fmov.s @{0}+, fr13", "fmov.s @{0}+, fr14", "fmov.s @{0}+, fr15",
             "frchg", inout(reg) &raw const columns => _, options(nostack));
    }
    let transform = |v: Vector| -> Vector {
        either!({
            let [mut x, mut y, mut z, mut w] = v;
            asm!("ftrv xmtrx, fv({0}, {1}, {2}, {3})", inout(freg) x, inout(freg) y, inout(freg) z,
                 inout(freg) w, options(nomem, nostack));
            [x, y, z, w]
        } else { array::from_fn(|row| dot(columns.map(|column| column[row]), v)) })
    };

    // The matrix must outlive calls and both precisions of arithmetic.
    crate::floats::mixed(report);
    for _ in 0..10 {
        let [a, b, c] = array::from_fn(|_| vector(&mut noise));
        let double = f64::from(noise.float()) / 7.0;
        let (p, q, r) = (transform(a), transform(b), transform([c[0], c[0], a[1], 1.0]));
        let double = double * f64::from(q[2]);
        report.put((p, q, r, transform([p[3], q[2], r[1], p[0]]), dot(p, a), double));
    }
    report.line("ftrv");
}

/// Results are scaled and rounded, to a precision that every implementation reaches.
pub fn approximations(report: &mut Report) {
    let round = |value: f32| (value * 1000.0 + 2000.5) as i32;
    let eighths = [(0, 0.0, 1.0), (1, 0.707, 0.707), (2, 1.0, 0.0), (5, -0.707, -0.707f32)];
    for (eighth, sine, cosine) in black_box(eighths) {
        let angle: u32 = eighth * 0x2000;
        let expected: (f32, f32) = (sine, cosine);
        let (sine, cosine) = either!({
            let (sine, cosine): (f32, f32);
            asm!("lds {2}, fpul", "fsca fpul, dr({0}, {1})", out(freg) sine, out(freg) cosine,
                 in(reg) angle, options(pure, nomem, nostack));
            (sine, cosine)
        } else { expected });
        report.operands((angle, expected));
        report.put((round(sine), round(cosine)));
    }
    report.line("fsca");

    for root in black_box([1.0f32, 2.0, 5.0, 0.25]) {
        report.put(round(either!({
            let mut value = root * root;
            asm!("fsrra {}", inout(freg) value, options(pure, nomem, nostack));
            value
        } else { 1.0 / root })));
    }
    report.line("fsrra");
}

pub fn pairs(report: &mut Report) {
    report.check("order", exchange_pair(black_box([1.0, 2.0]), black_box([3.0, 4.0])));
}
