//! Big numbers, float formatting and maths.

use core::hint::black_box;

use dc_test_report::{Noise, Report, text};

pub fn glam(report: &mut Report) {
    use glam::{DMat4, DQuat, DVec3, EulerRot, IVec3, Mat3, Mat4, Quat, Vec3};

    let mut noise = Noise::new(10);
    let mut vector = || Vec3::new(noise.float(), noise.float(), noise.float());
    for _ in 0..30 {
        let (a, b, c) = (vector(), vector(), vector());
        report.put(
            [a.cross(b).normalize(), a.lerp(b, 0.3), a.reflect(c.normalize()), a.min(b).floor()].map(|v| v.to_array()),
        );
        let matrix = Mat3::from_cols(a, b, c);
        report.put(((matrix.inverse() * matrix.transpose()).to_cols_array(), matrix.determinant()));
        let turn = DQuat::from_rotation_arc(a.as_dvec3().normalize(), b.as_dvec3().normalize());
        let placement = DMat4::from_scale_rotation_translation(DVec3::splat(1.5), turn, c.as_dvec3());
        report.put((placement * placement.inverse()).to_cols_array());
        report.put(a.as_ivec3().cross(b.as_ivec3()).rem_euclid(IVec3::splat(7)).to_array());
    }
    report.line("exact");

    // The host computes these with vector instructions and its own sine, so they are rounded.
    let coarse = |value: f32| (value * 64.0 + 0.37) as i32;
    for _ in 0..10 {
        let (angles, eye) = (vector() / 11.0, vector());
        let turn = Quat::from_euler(EulerRot::YXZ, angles.x, angles.y, angles.z);
        let model = Mat4::from_rotation_translation(turn.slerp(Quat::IDENTITY, 0.25), angles);
        let camera = Mat4::perspective_rh(1.0, 4.0 / 3.0, 1.0, 100.0) * Mat4::look_at_rh(eye, Vec3::ZERO, Vec3::Y);
        report.put((camera * model.inverse()).to_cols_array().map(coarse));
        report.put((turn * eye).to_array().map(coarse));
    }
    report.line("rounded");
}

pub fn libm(report: &mut Report) {
    use libm::*;

    let mut noise = Noise::new(11);
    let mut samples: [f32; 40] = core::array::from_fn(|_| noise.float());
    samples[..8].copy_from_slice(black_box(&[0.0, -0.0, 1.0, 0.5, -1e-5, 3e9, f32::INFINITY, f32::NAN]));
    samples[8..20].iter_mut().for_each(|sample| *sample /= 31.0);
    macro_rules! functions {
        ($arguments:tt: $($single:ident $double:ident),*) => {$(
            for (index, &x) in samples.iter().enumerate() {
                let y = samples[(index * 7 + 3) % samples.len()];
                report.operands((x, y));
                report.put(functions!(@call $arguments $single, x, y));
                report.put(functions!(@call $arguments $double, f64::from(x) / 1.1, f64::from(y)));
            }
            report.line(stringify!($double));
        )*};
        (@call 1 $function:ident, $x:expr, $y:expr) => { $function($x) };
        (@call 2 $function:ident, $x:expr, $y:expr) => { $function($x, $y) };
        (@call 3 $function:ident, $x:expr, $y:expr) => { $function($x, $y, -($x * $y)) };
    }
    functions!(1: sinf sin, cosf cos, tanf tan, asinf asin, acosf acos, atanf atan, sinhf sinh, tanhf tanh);
    functions!(1: expf exp, exp2f exp2, expm1f expm1, logf log, log10f log10, log1pf log1p, sqrtf sqrt, cbrtf cbrt);
    functions!(1: floorf floor, ceilf ceil, roundf round, truncf trunc, rintf rint, erff erf, lgammaf lgamma, j0f j0);
    functions!(2: powf pow, atan2f atan2, hypotf hypot, fmodf fmod, remainderf remainder);
    functions!(3: fmaf fma);
}

pub fn num_bigint(report: &mut Report) {
    use num_bigint::{BigInt, BigUint};

    let factorial: BigUint = (1..=black_box(300u32)).product();
    report.check("factorial", text!("{factorial}"));

    let mut noise = Noise::new(12);
    let mut number =
        |parts| (0..parts).fold(BigInt::from(1), |sum, _| (sum << 120) * (noise.word() as i8 | 1) + noise.wide());
    for parts in [1, 2, 5, 20] {
        let (a, b) = (number(parts * 2), number(parts));
        for result in [&a * &b, &a / &b, &a % &b, &a - &b, &a ^ &b, &a >> 77, (&b * &b + 5u8).sqrt()] {
            report.put(result.to_signed_bytes_le().as_slice());
        }
        report.put(BigInt::parse_bytes(a.to_str_radix(36).as_bytes(), 36) == Some(a));
    }
    report.line("arithmetic");

    let prime = (BigUint::from(1u8) << black_box(255u32)) - 19u8;
    report.check("modpow", text!("{:x}", factorial.modpow(&(&prime - 2u8), &prime)));
}

pub fn ryu(report: &mut Report) {
    let mut noise = Noise::new(13);
    let mut buffer = ryu::Buffer::new();
    for _ in 0..300 {
        report.put(buffer.format(f32::from_bits(noise.word())));
        report.put(buffer.format(f64::from_bits(noise.wide() as u64)));
        report.put(buffer.format(noise.float()));
    }
    report.line("shortest");
}
