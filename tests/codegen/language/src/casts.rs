//! `as` between every pair of number types.

use alloc::vec::Vec;
use core::hint::black_box;

use dc_test_report::{Noise, Report};

use crate::table::{table, unary};

macro_rules! to_every_type {
    ($report:ident, $type:ident, $samples:expr) => {
        $report.line(concat!("from ", stringify!($type)));
        unary::<$type>(
            $report,
            $samples,
            table!(
                |a| a as u8,
                a as i8,
                a as u16,
                a as i16,
                a as u32,
                a as i32,
                a as u64,
                a as i64,
                a as u128,
                a as i128,
                a as f32,
                a as f64,
                a as i8 as u32,
                a as u16 as i64,
                a as i16 as f32,
                a as u8 as f64,
            ),
        );
    };
}

/// Each power of two and its neighbours, with the ties that rounding to each float type meets.
fn rounding_edges(bits: u32) -> Vec<u128> {
    let mut noise = Noise::new(bits);
    let mut edges = Vec::new();
    for place in 0..bits {
        let power = 1u128 << place;
        edges.extend([power, power - 1, !power, noise.wide() >> (127 - place)]);
        for tie in [power >> 24, power >> 53] {
            edges.extend([power + tie, power + tie + 1, power + 3 * tie]);
            edges.push((power + tie + 1).wrapping_neg());
        }
    }
    edges
}

pub fn from_integers(report: &mut Report) {
    macro_rules! from {
        ($($type:ident)*) => {$(
            let edges = rounding_edges($type::BITS);
            let samples: Vec<$type> = edges.iter().map(|&edge| edge as $type).collect();
            to_every_type!(report, $type, &samples);
        )*};
    }
    from!(u8 i8 u16 i16 u32 i32 u64 i64 u128 i128);
}

pub fn from_floats(report: &mut Report) {
    macro_rules! from {
        ($($type:ident)*) => {$(
            let mut samples = Vec::from([0.0, 0.3, 1e-30, $type::MAX, $type::INFINITY, $type::NAN]);
            let mut power: $type = black_box(0.5);
            for _ in 0..128 {
                power *= 2.0;
                samples.extend([power, power.next_down(), power.next_up(), power - 0.5, power * 1.37]);
            }
            samples.extend(samples.clone().iter().map(|sample| -sample));
            samples.push(black_box::<$type>(0.0) / black_box(0.0));
            to_every_type!(report, $type, &samples);
        )*};
    }
    from!(f32 f64);
}

pub fn others(report: &mut Report) {
    #[derive(Clone, Copy)]
    #[repr(i16)]
    enum Level {
        Low = -300,
        Middle = 0,
        High = 200,
    }

    for level in black_box([Level::Low, Level::Middle, Level::High]) {
        report.put((level as u8, level as i32, level as u64, level as i128));
    }
    report.line("enums");

    let samples = [0, 1, 65, 0xD7FF, 0xD800, 0x10_FFFF, 0x11_0000, 0x4049_0FDB, 0xC2F6_E979];
    unary::<u32>(
        report,
        &samples,
        table!(
            |a| (a > 65) as u8,
            -((a > 65) as i64),
            (a & 1 == 1) as u128,
            f32::from(a > 65),
            f64::from(a > 65),
            char::from_u32(a),
            a as u8 as char,
            char::from_u32(a).map(|c| (c as u16, c as i64)),
            f32::from_bits(a | 1 << 24) * 3.0,
            f64::from_bits(u64::from(a | 1 << 24) << 32 | u64::from(!a)) * 3.0,
            (f64::from(a) / 7.0).to_bits(),
            a as usize as u64,
            a as i32 as isize as i64,
            (a as usize as *const u16).wrapping_add(3) as usize,
            u8::try_from(a).ok(),
            i32::try_from(a).ok(),
            i16::try_from(-i64::from(a)).ok(),
        ),
    );
}
