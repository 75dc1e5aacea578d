//! What stands in for the FPU's instructions on the host.

use core::cell::Cell;

use super::Matrix;

std::thread_local! {
    static XMTRX: Cell<Matrix> = const { Cell::new(Matrix::IDENTITY) };
}

pub fn sqrt(x: f32) -> f32 {
    x.sqrt()
}

pub fn inverse_sqrt(x: f32) -> f32 {
    x.sqrt().recip()
}

pub fn sin_cos_steps(steps: f32) -> (f32, f32) {
    sin_cos_turns(steps as i32 as u16)
}

pub fn sin_cos_turns(angle: u16) -> (f32, f32) {
    let (sin, cos) = (f64::from(angle) * core::f64::consts::TAU / 65_536.0).sin_cos();
    (sin as f32, cos as f32)
}

pub fn mul_add(a: f32, b: f32, c: f32) -> f32 {
    a.mul_add(b, c)
}

pub fn dot(a: [f32; 4], b: [f32; 4]) -> f32 {
    a.into_iter().zip(b).map(|(a, b)| f64::from(a) * f64::from(b)).sum::<f64>() as f32
}

pub fn length_squared(vector: [f32; 4]) -> f32 {
    dot(vector, vector)
}

pub fn transform(vector: [f32; 4]) -> [f32; 4] {
    XMTRX.get().transform(vector)
}

pub fn load_matrix(matrix: &Matrix) {
    XMTRX.set(*matrix);
}

pub fn store_matrix() -> Matrix {
    XMTRX.get()
}

pub fn multiply_matrix(matrix: &Matrix) {
    XMTRX.set(XMTRX.get() * *matrix);
}
