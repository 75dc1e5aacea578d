//! Fits any model into a ball of radius one, and looks at that ball from outside.
//!
//! The camera never moves closer, so nothing can cross the near plane and nothing needs clipping.

use dc_formats::model::{Affine, Bounds};
use dc_hal::math::{self, Matrix};

/// From the eye to the middle of the ball.
const DISTANCE: f32 = 3.6;
/// How much of the screen's height the ball fills. Televisions hide the rest.
const FILL: f32 = 0.92;

/// Moves and scales a model into the ball.
#[derive(Clone, Copy)]
pub struct Fit {
    center: [f32; 3],
    scale: f32,
}

impl Fit {
    pub fn new(bounds: Bounds, positions: impl Iterator<Item = [f32; 3]>) -> Self {
        // Fitting the box first keeps the squares below from overflowing, whatever the model's units.
        let center = bounds.center();
        let reach = (0..3).map(|axis| (bounds.max[axis] - center[axis]).max(center[axis] - bounds.min[axis]));
        let rough = Self { center, scale: 1.0 / reach.fold(1e-30, f32::max) };
        let radius_squared =
            positions.map(|position| rough.apply(position).iter().map(|n| n * n).sum()).fold(1.0, f32::max);
        Self { center, scale: rough.scale / math::sqrt(radius_squared) }
    }

    /// Follows a placement with the fit. The middle is subtracted first, or rounding would ruin a model that is far
    /// from its origin.
    pub fn place(&self, Affine([x, y, z, origin]): Affine) -> Affine {
        let [x, y, z] = [x, y, z].map(|axis| axis.map(|n| n * self.scale));
        Affine([x, y, z, self.apply(origin)])
    }

    #[inline]
    fn apply(&self, position: [f32; 3]) -> [f32; 3] {
        core::array::from_fn(|axis| (position[axis] - self.center[axis]) * self.scale)
    }
}

pub struct Camera {
    yaw: f32,
    pitch: f32,
    zoom: f32,
}

impl Camera {
    /// A little above the model, and to one side.
    pub fn new() -> Self {
        Self { yaw: 0.35, pitch: 0.36, zoom: 1.0 }
    }

    /// Turns the model's front to the right and downwards, in radians.
    pub fn turn(&mut self, right: f32, down: f32) {
        use core::f32::consts::{FRAC_PI_2, TAU};
        let yaw = self.yaw + right;
        self.yaw = yaw - TAU * math::round(yaw / TAU);
        self.pitch = (self.pitch + down).clamp(-FRAC_PI_2, FRAC_PI_2);
    }

    /// Magnifies the picture, like a zoom lens.
    pub fn zoom(&mut self, factor: f32) {
        self.zoom = (self.zoom * factor).clamp(0.5, 3.0);
    }

    /// The directions in the model that point right, up and at the eye.
    pub fn axes(&self) -> [[f32; 3]; 3] {
        let (sin_yaw, cos_yaw) = math::sin_cos(self.yaw);
        let (sin_pitch, cos_pitch) = math::sin_cos(self.pitch);
        [
            [cos_yaw, 0.0, sin_yaw],
            [sin_pitch * sin_yaw, cos_pitch, -sin_pitch * cos_yaw],
            [-cos_pitch * sin_yaw, sin_pitch, cos_pitch * cos_yaw],
        ]
    }

    /// Takes a point in the ball to (x, y, 0, w), where x/w and y/w are pixels and w is its distance ahead.
    pub fn matrix(&self, [width, height]: [f32; 2]) -> Matrix {
        let (middle_x, middle_y) = (width / 2.0, height / 2.0);
        let focal_length = self.zoom * FILL * middle_y * math::sqrt(DISTANCE * DISTANCE - 1.0);
        let project = |right: f32, up: f32, ahead: f32| {
            [middle_x * ahead + focal_length * right, middle_y * ahead - focal_length * up, 0.0, ahead]
        };
        let [right, up, back] = self.axes();
        let column = |axis: usize| project(right[axis], up[axis], -back[axis]);
        Matrix([column(0), column(1), column(2), project(0.0, 0.0, DISTANCE)])
    }
}
