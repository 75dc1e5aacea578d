//! A mesh at a place in the world, for one frame.

use alloc::rc::Rc;
use core::ops::Range;

use dc_formats::model::{Bounds, Grid, Sphere};
use dc_hal::math::{self as fpu, Matrix};

use super::view::Sight;
use crate::cache::ModelData;
use crate::math::{self, Affine3, Mat3, Vec3};

pub(super) struct Instance {
    pub data: Rc<ModelData>,
    pub mesh: usize,
    /// Takes the mesh to the world; or for a skinned mesh, the posed model.
    pub placement: Affine3,
    /// The most that the placement lengthens anything.
    pub stretch: f32,
    /// What positions stand for, after any skinning.
    pub grid: Grid<3>,
    /// Around it, in the world.
    pub ball: Ball,
    pub sight: Sight,
    /// Its part of the frame's bones.
    pub bones: Range<usize>,
}

impl Instance {
    /// Takes stored positions to the screen.
    #[inline(always)]
    pub fn matrix(&self, view: &Matrix) -> Matrix {
        fpu::load_matrix(view);
        let axes = &self.placement.matrix3;
        let [x, y, z] = self.grid.step;
        let column = |vector: Vec3, w: f32| fpu::transform(vector.extend(w).into());
        let origin = self.placement.transform_point3(self.grid.origin.into());
        Matrix([
            column(axes.x_axis * x, 0.0),
            column(axes.y_axis * y, 0.0),
            column(axes.z_axis * z, 0.0),
            column(origin, 1.0),
        ])
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Ball {
    pub center: Vec3,
    pub radius: f32,
}

impl Ball {
    #[inline]
    pub fn around(bounds: Bounds) -> Self {
        let (min, max) = (Vec3::from(bounds.min), Vec3::from(bounds.max));
        Self { center: (min + max) * 0.5, radius: math::length(max - min) * 0.5 }
    }

    #[inline(always)]
    pub fn touches(&self, other: &Self) -> bool {
        let both = self.radius + other.radius;
        self.center.distance_squared(other.center) < both * both
    }

    /// `stretch` is that of the placement.
    #[inline]
    pub fn placed(self, placement: &Affine3, stretch: f32) -> Self {
        Self { center: placement.transform_point3(self.center), radius: self.radius * stretch }
    }
}

impl From<Sphere> for Ball {
    #[inline]
    fn from(Sphere { center, radius }: Sphere) -> Self {
        Self { center: center.into(), radius }
    }
}

/// The most that a matrix lengthens anything, or a little more if it shears. It is NaN if any of the matrix is.
#[inline(always)]
pub(super) fn stretch(Mat3 { x_axis: x, y_axis: y, z_axis: z }: &Mat3) -> f32 {
    // Gershgorin's bound on the eigenvalues of the matrix times its transpose.
    let (xy, yz, zx) = (x.dot(*y).abs(), y.dot(*z).abs(), z.dot(*x).abs());
    let larger = |a: f32, b: f32| if a > b { a } else { b };
    math::sqrt(larger(larger(x.dot(*x) + xy + zx, y.dot(*y) + xy + yz), z.dot(*z) + yz + zx))
}
