//! Functions that the FPU lacks, from `micromath`. They are small and quick, and as rough as each one says; `libm` has
//! exact ones.

use micromath::F32Ext;

use super::{sin_cos, sqrt};

/// The tangent, from [`sin_cos`].
pub fn tan(radians: f32) -> f32 {
    let (sin, cos) = sin_cos(radians);
    sin / cos
}

/// The angle of the point (`x`, `y`), from −π to π, within 0.003 radians. The origin gives zero.
pub fn atan2(y: f32, x: f32) -> f32 {
    if x == 0.0 && y == 0.0 { 0.0 } else { F32Ext::atan2(y, x) }
}

/// The arcsine, within 0.003 radians.
pub fn asin(x: f32) -> f32 {
    atan2(x, sqrt(1.0 - x * x))
}

/// The arccosine, within 0.003 radians.
pub fn acos(x: f32) -> f32 {
    core::f32::consts::FRAC_PI_2 - asin(x)
}

/// e to the power of `x`, within 0.2%.
pub fn exp(x: f32) -> f32 {
    F32Ext::exp(x)
}

/// The natural logarithm of a positive number, within 0.001.
pub fn ln(x: f32) -> f32 {
    // micromath is accurate only from 1 upwards.
    if x < 1.0 { -F32Ext::ln(1.0 / x) } else { F32Ext::ln(x) }
}

/// `base`, which must not be negative, to the power of `exponent`: within 0.5% for exponents up to ±4.
pub fn powf(base: f32, exponent: f32) -> f32 {
    if base == 0.0 && exponent > 0.0 { 0.0 } else { exp(exponent * ln(base)) }
}

/// Applies `round` unless `x` is too large to have a fraction, because micromath rounds by way of an `i32`.
fn to_whole(x: f32, round: impl Fn(f32) -> f32) -> f32 {
    if x.abs() < 8_388_608.0 { round(x) } else { x }
}

/// The largest whole number that is not above `x`.
pub fn floor(x: f32) -> f32 {
    to_whole(x, F32Ext::floor)
}

/// The smallest whole number that is not below `x`.
pub fn ceil(x: f32) -> f32 {
    to_whole(x, F32Ext::ceil)
}

/// The nearest whole number, with halves rounded away from zero.
pub fn round(x: f32) -> f32 {
    to_whole(x, F32Ext::round)
}

#[cfg(test)]
mod tests {
    fn worst(range: core::ops::RangeInclusive<f32>, error: impl Fn(f32) -> f32) -> f32 {
        let step = (range.end() - range.start()) / 4096.0;
        (0..=4096).map(|index| error(range.start() + step * index as f32).abs()).max_by(f32::total_cmp).unwrap()
    }

    #[test]
    fn errors_are_as_documented() {
        for (name, error, limit) in [
            ("atan2", worst(-3.1..=3.1, |a| super::atan2(a.sin(), a.cos()) - a), 0.003),
            ("asin", worst(-1.0..=1.0, |x| super::asin(x) - x.asin()), 0.003),
            ("acos", worst(-1.0..=1.0, |x| super::acos(x) - x.acos()), 0.003),
            ("tan", worst(-1.0..=1.0, |x| super::tan(x) - x.tan()), 0.001),
            ("exp", worst(-20.0..=20.0, |x| super::exp(x) / x.exp() - 1.0), 0.002),
            ("ln", worst(-20.0..=20.0, |x| super::ln(x.exp()) - x), 0.001),
            ("powf", worst(-4.0..=4.0, |e| worst(0.01..=9.0, |b| super::powf(b, e) / b.powf(e) - 1.0)), 0.005),
        ] {
            assert!(error <= limit, "{name} is off by {error}");
        }
    }

    #[test]
    fn rounding_matches_the_standard_library() {
        for x in [-3e9, -2.5, -2.0, -0.4, 0.0, 0.5, 1.5, 7.9, 3e9, f32::INFINITY] {
            assert_eq!([super::floor(x), super::ceil(x), super::round(x)], [x.floor(), x.ceil(), x.round()]);
        }
    }
}
