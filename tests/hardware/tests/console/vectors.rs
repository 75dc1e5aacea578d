//! Each vector instruction against scalar arithmetic.

use core::f64::consts::TAU;
use core::hint::black_box;

use dc_hal::math::{self, Matrix};

use crate::Random;

/// Terms reach 64, and the instructions keep about 21 bits of the largest.
const PRODUCT_TOLERANCE: f64 = 2e-4;

#[track_caller]
fn assert_near(actual: f32, expected: f64, tolerance: f64) {
    assert!((f64::from(actual) - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

#[track_caller]
fn assert_vectors_near(actual: [f32; 4], expected: [f32; 4]) {
    actual.into_iter().zip(expected).for_each(|(a, e)| assert_near(a, e.into(), PRODUCT_TOLERANCE));
}

fn exact_dot(a: [f32; 4], b: [f32; 4]) -> f64 {
    a.into_iter().zip(b).map(|(a, b)| f64::from(a) * f64::from(b)).sum()
}

/// By Taylor's series, for angles of up to a few turns.
fn exact_sin_cos(angle: f64) -> (f64, f64) {
    let (mut sums, mut term) = ([0.0; 4], 1.0);
    for power in 0..60 {
        sums[power % 4] += term;
        term *= angle / (power + 1) as f64;
    }
    (sums[1] - sums[3], sums[0] - sums[2])
}

#[dc_boot::test]
fn arithmetic_rounds_to_nearest_and_flushes_denormals() {
    assert_eq!((black_box(1.0_f32) / black_box(3.0)).to_bits(), 0x3EAA_AAAB);
    assert_eq!((black_box(1.0_f64) / black_box(10.0)).to_bits(), 0x3FB9_9999_9999_999A);
    assert_eq!((black_box(f32::MIN_POSITIVE) * black_box(0.25)).to_bits(), 0);
}

#[dc_boot::test]
fn fsqrt_and_fsrra() {
    let mut random = Random::new();
    assert_eq!(math::sqrt(black_box(144.0)), 12.0);
    for _ in 0..200 {
        let root = f64::from(random.float().abs() + 0.001);
        let square = (root * root) as f32;
        assert_near(math::sqrt(square), root, root * 1.2e-7);
        assert_near(math::inverse_sqrt(square), 1.0 / root, 6e-7 / root);
    }
}

#[dc_boot::test]
fn fsca() {
    let mut random = Random::new();
    for _ in 0..200 {
        let steps = random.word() as u16;
        let (actual, expected) = (math::sin_cos_turns(steps), exact_sin_cos(f64::from(steps) * TAU / 65_536.0));
        assert_near(actual.0, expected.0, 1e-6);
        assert_near(actual.1, expected.1, 1e-6);

        let radians = random.float();
        let (actual, expected) = (math::sin_cos(radians), exact_sin_cos(radians.into()));
        assert_near(actual.0, expected.0, 1e-4);
        assert_near(actual.1, expected.1, 1e-4);
    }
}

#[dc_boot::test]
fn fmac() {
    let mut random = Random::new();
    for _ in 0..200 {
        let [a, b, c, _] = random.vector();
        assert_near(math::mul_add(a, b, c), f64::from(a) * f64::from(b) + f64::from(c), 1e-5);
        assert_near(math::mul_add(a, a, a), f64::from(a) * f64::from(a) + f64::from(a), 1e-5);
    }
}

#[dc_boot::test]
fn fipr() {
    let mut random = Random::new();
    for _ in 0..200 {
        let (a, b) = (random.vector(), random.vector());
        let shuffled = [a[3], b[0], a[3], 1.0];
        assert_near(math::dot(a, b), exact_dot(a, b), PRODUCT_TOLERANCE);
        assert_near(math::dot(a, a), exact_dot(a, a), PRODUCT_TOLERANCE);
        assert_near(math::dot(shuffled, a), exact_dot(shuffled, a), PRODUCT_TOLERANCE);
        assert_near(math::length_squared(b), exact_dot(b, b), PRODUCT_TOLERANCE);
    }
}

#[dc_boot::test]
fn ftrv_uses_the_matrix_loaded_last() {
    let mut random = Random::new();
    for _ in 0..100 {
        let (first, second, vector) = (random.matrix(), random.matrix(), random.vector());
        math::load_matrix(&first);
        let by_first = math::transform(vector);
        math::load_matrix(&second);
        let by_second = math::transform(vector);
        assert_vectors_near(by_first, first.transform(vector));
        assert_vectors_near(by_second, second.transform(vector));
    }
}

#[dc_boot::test]
fn paired_moves_keep_every_element_in_place() {
    let mut random = Random::new();
    let (left, right) = (random.matrix(), random.matrix());
    math::load_matrix(&left);
    assert_eq!(math::store_matrix(), left);
    math::multiply_matrix(&Matrix::IDENTITY);
    math::multiply_matrix(&right);
    math::store_matrix().0.into_iter().zip((left * right).0).for_each(|(a, e)| assert_vectors_near(a, e));
}

/// Keeps five vectors, three floats and two doubles alive at once, which is more than the registers hold. On small whole
/// numbers the approximate instructions are exact.
#[inline(always)]
fn crowd(
    input: &[[f32; 4]; 5],
    transform: impl Fn([f32; 4]) -> [f32; 4],
    dot: impl Fn([f32; 4], [f32; 4]) -> f32,
) -> ([[f32; 4]; 5], [f32; 3], [f64; 2]) {
    let [a, b, c, d, e] = *input;
    let wide = f64::from(a[0]) / 3.0;
    let (first, second) = (transform(a), transform(b));
    let along = dot(first, c);
    let third = transform([second[3], along, first[0], second[3]]);
    let wider = wide * f64::from(third[1]) + f64::from(d[2]);
    let across = dot(d, second) + black_box(e[1]);
    let fourth = transform(c);
    let mixed = dot(fourth, first) - (wider - wide) as f32;
    ([first, second, third, fourth, transform(e)], [along, across, mixed], [wide, wider * f64::from(a[1] + b[2])])
}

#[dc_boot::test]
fn several_vectors_live_among_floats_and_doubles() {
    let mut random = Random::new();
    let mut whole = || random.vector().map(|x| (x as i32) as f32);
    for _ in 0..50 {
        let (matrix, input) = (Matrix(core::array::from_fn(|_| whole())), core::array::from_fn(|_| whole()));
        math::load_matrix(&matrix);
        let expected = crowd(&input, |vector| black_box(matrix).transform(vector), |a, b| exact_dot(a, b) as f32);
        assert_eq!(crowd(&input, math::transform, math::dot), expected);
    }
}
