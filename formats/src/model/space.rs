//! Volumes, grids and transforms.

use core::array::from_fn;
use core::ops::Mul;

use bytemuck::{Pod, Zeroable};

/// A box with its edges along the axes.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Bounds {
    /// The least x, y and z.
    pub min: [f32; 3],
    /// The greatest x, y and z.
    pub max: [f32; 3],
}

impl Bounds {
    /// The smallest box that holds the points; without any, the origin.
    pub fn around(points: impl IntoIterator<Item = [f32; 3]>) -> Self {
        let mut points = points.into_iter();
        let first = points.next().unwrap_or_default();
        points.fold(Self { min: first, max: first }, |bounds, point| Self {
            min: from_fn(|axis| bounds.min[axis].min(point[axis])),
            max: from_fn(|axis| bounds.max[axis].max(point[axis])),
        })
    }

    /// The middle of the box.
    pub fn center(&self) -> [f32; 3] {
        from_fn(|axis| self.min[axis] * 0.5 + self.max[axis] * 0.5)
    }
}

/// A ball.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Sphere {
    /// Its middle.
    pub center: [f32; 3],
    /// Its radius.
    pub radius: f32,
}

/// What quantised coordinates stand for: `origin + step * value`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid<const N: usize> {
    /// What zero stands for.
    pub origin: [f32; N],
    /// Zero along an axis on which all values are the same.
    pub step: [f32; N],
}

impl<const N: usize> Grid<N> {
    /// The point that a stored value stands for.
    #[inline]
    pub fn point(&self, value: [i16; N]) -> [f32; N] {
        from_fn(|axis| self.origin[axis] + self.step[axis] * f32::from(value[axis]))
    }
}

impl Grid<3> {
    /// The same as a matrix. Multiplied into a renderer's own, it makes the grid cost nothing for each vertex.
    #[inline]
    pub fn to_affine(&self) -> Affine {
        let [x, y, z] = self.step;
        Affine([[x, 0.0, 0.0], [0.0, y, 0.0], [0.0, 0.0, z], self.origin])
    }
}

/// A matrix by columns: where the x, y and z axes point, and where the origin goes.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Affine(pub [[f32; 3]; 4]);

impl Affine {
    /// Changes nothing.
    pub const IDENTITY: Self = Self([[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [0.0; 3]]);

    /// Turns and scales a direction.
    #[inline]
    pub fn vector(&self, [x, y, z]: [f32; 3]) -> [f32; 3] {
        from_fn(|row| self.0[0][row] * x + self.0[1][row] * y + self.0[2][row] * z)
    }

    /// Moves a point.
    #[inline]
    pub fn point(&self, point: [f32; 3]) -> [f32; 3] {
        let turned = self.vector(point);
        from_fn(|row| turned[row] + self.0[3][row])
    }
}

impl Mul for Affine {
    type Output = Self;

    /// Applies `inner` first.
    #[inline]
    fn mul(self, inner: Self) -> Self {
        let [x, y, z, origin] = inner.0;
        Self([self.vector(x), self.vector(y), self.vector(z), self.point(origin)])
    }
}

/// Where a node is within its parent: it is scaled, then turned, then moved.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Transform {
    /// How far it is moved.
    pub translation: [f32; 3],
    /// A quaternion of length one: x, y, z, w.
    pub rotation: [f32; 4],
    /// The factor along each axis.
    pub scale: [f32; 3],
}

impl Transform {
    /// Changes nothing.
    pub const IDENTITY: Self = Self { translation: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0], scale: [1.0; 3] };

    /// Goes from this transform at a `weight` of 0 to `other` at 1, turning the shorter way.
    #[must_use]
    pub fn blend(&self, other: &Self, weight: f32) -> Self {
        Self {
            translation: mix(self.translation, other.translation, weight),
            rotation: mix_rotations(self.rotation, other.rotation, weight),
            scale: mix(self.scale, other.scale, weight),
        }
    }

    /// The same as a matrix.
    pub fn to_affine(&self) -> Affine {
        let [x, y, z, w] = self.rotation;
        let half_axes = [
            [0.5 - y * y - z * z, x * y + w * z, x * z - w * y],
            [x * y - w * z, 0.5 - x * x - z * z, y * z + w * x],
            [x * z + w * y, y * z - w * x, 0.5 - x * x - y * y],
        ];
        let column = |axis: usize| half_axes[axis].map(|value| value * (2.0 * self.scale[axis]));
        Affine([column(0), column(1), column(2), self.translation])
    }
}

#[inline]
pub(super) fn mix<const N: usize>(from: [f32; N], to: [f32; N], weight: f32) -> [f32; N] {
    from_fn(|n| from[n] + (to[n] - from[n]) * weight)
}

#[inline]
pub(super) fn dot(a: [f32; 4], b: [f32; 4]) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]
}

pub(super) fn mix_rotations(from: [f32; 4], to: [f32; 4], weight: f32) -> [f32; 4] {
    let mixed = mix(from, if dot(from, to) < 0.0 { to.map(|n| -n) } else { to }, weight);
    // `core` has no square root. The square is from a half to one, and nearly one between keys, where a single step
    // of Newton's method is enough.
    let square = dot(mixed, mixed);
    let mut inverse = 1.5 - 0.5 * square;
    if square < 0.998 {
        for _ in 0..3 {
            inverse *= 1.5 - 0.5 * square * inverse * inverse;
        }
    }
    mixed.map(|n| n * inverse)
}
