//! The FPU's vector instructions, and the scalar functions that `core` lacks.
//!
//! The vector instructions are approximate, so the compiler never uses them unasked. On the host the same functions are
//! ordinary arithmetic, and each thread has a matrix register of its own.
//!
//! ```
//! use dc_hal::math::{self, Matrix};
//!
//! let mut move_right = Matrix::IDENTITY;
//! move_right.0[3][0] = 10.0;
//! math::load_matrix(&move_right);
//! assert_eq!(math::transform([1.0, 2.0, 3.0, 1.0]), [11.0, 2.0, 3.0, 1.0]);
//! ```

#[cfg_attr(not(target_vendor = "sega"), path = "host.rs")]
mod fpu;
mod scalar;

use core::ops::Mul;

pub use self::scalar::{acos, asin, atan2, ceil, exp, floor, ln, powf, round, tan};

/// `fsca` divides the circle into 65,536 steps.
const STEPS_PER_RADIAN: f32 = 65_536.0 / core::f32::consts::TAU;

/// A 4×4 matrix as four columns, aligned for paired moves. The layout is that of glam's `Mat4::to_cols_array_2d`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, align(8))]
pub struct Matrix(pub [[f32; 4]; 4]);

impl Matrix {
    /// The matrix that changes nothing.
    pub const IDENTITY: Self =
        Self([[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0]]);

    /// This matrix times a column vector, in ordinary arithmetic. The matrix register is left alone.
    pub fn transform(&self, [x, y, z, w]: [f32; 4]) -> [f32; 4] {
        let [a, b, c, d] = &self.0;
        core::array::from_fn(|row| a[row] * x + b[row] * y + c[row] * z + d[row] * w)
    }
}

/// The product in ordinary arithmetic: `a * b` applies `b` first.
impl Mul for Matrix {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self(other.0.map(|column| self.transform(column)))
    }
}

/// The square root, correctly rounded (`fsqrt`).
#[inline(always)]
pub fn sqrt(x: f32) -> f32 {
    fpu::sqrt(x)
}

/// `1 / sqrt(x)`, to about 21 bits (`fsrra`).
#[inline(always)]
pub fn inverse_sqrt(x: f32) -> f32 {
    fpu::inverse_sqrt(x)
}

/// The sine and cosine (`fsca`). The angle is cut to a 65,536th of a turn, which is 0.0001 radians, and must be within
/// ±200,000.
#[inline(always)]
pub fn sin_cos(radians: f32) -> (f32, f32) {
    fpu::sin_cos_steps(radians * STEPS_PER_RADIAN)
}

/// The sine and cosine of an angle in 65,536ths of a turn (`fsca`).
#[inline(always)]
pub fn sin_cos_turns(angle: u16) -> (f32, f32) {
    fpu::sin_cos_turns(angle)
}

/// `a * b + c` in one instruction (`fmac`), whose last bit may differ from that of the two operations.
#[inline(always)]
pub fn mul_add(a: f32, b: f32, c: f32) -> f32 {
    fpu::mul_add(a, b, c)
}

/// The dot product, to about 21 bits of its largest term (`fipr`).
#[inline(always)]
pub fn dot(a: [f32; 4], b: [f32; 4]) -> f32 {
    fpu::dot(a, b)
}

/// The dot product of a vector with itself (`fipr`).
#[inline(always)]
pub fn length_squared(vector: [f32; 4]) -> f32 {
    fpu::length_squared(vector)
}

/// Loads the matrix register, XMTRX. It starts as the identity; compiled code and interrupts leave it alone.
#[inline(always)]
pub fn load_matrix(matrix: &Matrix) {
    fpu::load_matrix(matrix);
}

/// What the matrix register holds.
#[inline(always)]
pub fn store_matrix() -> Matrix {
    fpu::store_matrix()
}

/// Multiplies the matrix register by `matrix` on the right, so that `matrix` applies first (four `ftrv`).
#[inline]
pub fn multiply_matrix(matrix: &Matrix) {
    fpu::multiply_matrix(matrix);
}

/// The matrix register times a column vector, with each element as accurate as [`dot`] (`ftrv`).
#[inline(always)]
pub fn transform(vector: [f32; 4]) -> [f32; 4] {
    fpu::transform(vector)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_right_hand_matrix_applies_first() {
        let (mut double, mut step) = (Matrix::IDENTITY, Matrix::IDENTITY);
        double.0[0][0] = 2.0;
        step.0[3][0] = 1.0;
        load_matrix(&double);
        multiply_matrix(&step);
        assert_eq!(transform([3.0, 0.0, 0.0, 1.0]), [8.0, 0.0, 0.0, 1.0]);
        assert_eq!(store_matrix(), double * step);
    }

    #[test]
    fn negative_angles_wrap_round() {
        let (sin, cos) = sin_cos(-1.0);
        assert!((sin - (-1.0_f32).sin()).abs() < 1e-4 && (cos - 1.0_f32.cos()).abs() < 1e-4);
    }
}
