//! Transforms, and how matrices become them.

use std::f64::consts::FRAC_PI_2;

use glam::{DAffine3, DMat3, DQuat, DVec3};

/// Axes whose cosine is less than this are square to each other, as far as a file's six digits can say.
const SHEAR_TOLERANCE: f64 = 1e-4;
const JACOBI_SWEEPS: usize = 12;

/// Scales, then turns, then moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Transform {
    pub translation: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
}

impl Transform {
    pub const IDENTITY: Self = Self { translation: DVec3::ZERO, rotation: DQuat::IDENTITY, scale: DVec3::ONE };

    pub fn matrix(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

/// Stands up what was modelled with Z up.
pub(super) fn z_up_to_y_up() -> DQuat {
    DQuat::from_rotation_x(-FRAC_PI_2)
}

/// A quaternion as a file gives it, which may be rounded or even zero.
pub(super) fn rotation(xyzw: impl Into<glam::DVec4>) -> DQuat {
    xyzw.into().try_normalize().map_or(DQuat::IDENTITY, DQuat::from_vec4)
}

/// A turn about an axis of any length.
pub(super) fn turn(axis: DVec3, radians: f64) -> DQuat {
    axis.try_normalize().map_or(DQuat::IDENTITY, |axis| DQuat::from_axis_angle(axis, radians))
}

/// Gives a transform, and where the matrix shears, a second that is applied before it.
pub(super) fn decompose(matrix: DAffine3) -> (Transform, Option<Transform>) {
    let pairs = [(0, 1), (1, 2), (2, 0)];
    let (mut axes, mut unturn) = (matrix.matrix3, DQuat::IDENTITY);
    let is_sheared = pairs.iter().any(|&(i, j)| {
        let (a, b) = (axes.col(i), axes.col(j));
        a.dot(b).abs() > SHEAR_TOLERANCE * a.length() * b.length()
    });
    if is_sheared {
        // Jacobi's method: turn each pair of axes in its plane until they are square.
        for (i, j) in std::iter::repeat_n(pairs, JACOBI_SWEEPS).flatten() {
            let (a, b) = (axes.col(i), axes.col(j));
            // The lesser of the two turns. The greater swaps the axes, and then two of them may never meet.
            let difference = a.length_squared() - b.length_squared();
            let angle = 0.5 * (2.0 * a.dot(b) * difference.signum()).atan2(difference.abs());
            let step = DQuat::from_axis_angle(DVec3::AXES[3 - i - j], angle);
            (axes, unturn) = (axes * DMat3::from_quat(step), unturn * step);
        }
    }
    let basis = basis_along(axes);
    let scale = DVec3::from(std::array::from_fn(|axis| axes.col(axis).dot(basis.col(axis))));
    let outer = Transform { translation: matrix.translation, rotation: rotation(DQuat::from_mat3(&basis)), scale };
    (outer, is_sheared.then(|| Transform { rotation: unturn.conjugate(), ..Transform::IDENTITY }))
}

/// Right-handed unit axes along square ones, some of which may have no length.
fn basis_along(axes: DMat3) -> DMat3 {
    let mut order = [0, 1, 2];
    order.sort_by(|&a, &b| axes.col(b).length_squared().total_cmp(&axes.col(a).length_squared()));
    let [longest, middle, shortest] = order;
    let first = axes.col(longest).try_normalize().unwrap_or(DVec3::AXES[longest]);
    let across = axes.col(middle).reject_from_normalized(first);
    let is_usable = across.length() > axes.col(longest).length() * 1e-12;
    let mut basis = [first; 3];
    basis[middle] = across.try_normalize().filter(|_| is_usable).unwrap_or_else(|| first.any_orthonormal_vector());
    basis[shortest] = basis[(shortest + 1) % 3].cross(basis[(shortest + 2) % 3]);
    DMat3::from_cols(basis[0], basis[1], basis[2])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_matrix_survives_even_if_it_shears_mirrors_or_flattens() {
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..3000 {
            let numbers = [(); 12].map(|()| if random.bool() { 0.0 } else { f64::from(random.i8(-3..=3)) });
            let matrix = DAffine3::from_cols_array(&numbers);
            let (outer, inner) = decompose(matrix);
            let again = outer.matrix() * inner.unwrap_or(Transform::IDENTITY).matrix();
            assert!(again.abs_diff_eq(matrix, 1e-6), "{matrix} became {again}");
        }
    }
}
