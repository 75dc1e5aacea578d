//! Where an entity is: within its parent, and in the world.

use dc_formats::{model, scene};

use crate::math::{self, Affine3, Mat3, Quat, Vec3};

/// Where an entity is within its parent: it is scaled, then turned, then moved. Every entity has one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Transform {
    /// How far it is moved.
    pub translation: Vec3,
    /// How it is turned. The length must be one.
    pub rotation: Quat,
    /// The factor along each axis.
    pub scale: Vec3,
}

impl Transform {
    /// At the origin, facing along −Z.
    pub const IDENTITY: Self = Self::at(Vec3::ZERO);

    /// At a place, facing along −Z.
    pub const fn at(translation: Vec3) -> Self {
        Self { translation, rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }

    /// With another rotation.
    pub const fn with_rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// With another scale.
    pub const fn with_scale(self, scale: Vec3) -> Self {
        Self { scale, ..self }
    }

    /// Turned by [`look_at`](Self::look_at).
    pub fn looking_at(mut self, target: Vec3) -> Self {
        self.look_at(target);
        self
    }

    /// Faces a point in the parent's space, staying upright. Facing its own position changes nothing.
    pub fn look_at(&mut self, target: Vec3) {
        let back = math::normalize(self.translation - target);
        if back != Vec3::ZERO {
            let right = math::normalize(Vec3::Y.cross(back));
            let right = if right == Vec3::ZERO { Vec3::X } else { right };
            self.rotation = rotation_of(Mat3::from_cols(right, back.cross(right), back));
        }
    }

    /// Turns about an axis of the parent's, of length one.
    pub fn rotate(&mut self, axis: Vec3, radians: f32) {
        self.rotation = unit(math::rotation(axis, radians) * self.rotation);
    }

    /// The way that it faces.
    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// The way to its right.
    pub fn right(&self) -> Vec3 {
        self.rotation * Vec3::X
    }

    /// The way that is up for it.
    pub fn up(&self) -> Vec3 {
        self.rotation * Vec3::Y
    }

    /// The same as a matrix.
    pub fn to_affine(&self) -> Affine3 {
        Affine3::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    /// Takes a matrix apart. Any shear is lost, and a mirror becomes a negative scale along X.
    pub fn from_affine(matrix: &Affine3) -> Self {
        let Mat3 { x_axis, y_axis, z_axis } = matrix.matrix3;
        let mirror = if matrix.matrix3.determinant() < 0.0 { -1.0 } else { 1.0 };
        let [x, y, z] = [x_axis * mirror, y_axis, z_axis].map(math::normalize);
        Self {
            translation: matrix.translation,
            rotation: rotation_of(Mat3::from_cols(x, y, z)),
            scale: Vec3::new(math::length(x_axis) * mirror, math::length(y_axis), math::length(z_axis)),
        }
    }

    /// Compares bits, which takes no branches and holds for a NaN too.
    #[inline(always)]
    pub(super) fn is_same(&self, other: &Self) -> bool {
        let bits = |a: f32, b: f32| a.to_bits() ^ b.to_bits();
        let vector = |a: Vec3, b: Vec3| bits(a.x, b.x) | bits(a.y, b.y) | bits(a.z, b.z);
        let rotation = vector(self.rotation.xyz(), other.rotation.xyz()) | bits(self.rotation.w, other.rotation.w);
        vector(self.translation, other.translation) | rotation | vector(self.scale, other.scale) == 0
    }
}

/// Rounding would otherwise build up into a change of size.
fn unit(rotation: Quat) -> Quat {
    rotation * math::inverse_sqrt(rotation.length_squared())
}

fn rotation_of(axes: Mat3) -> Quat {
    unit(Quat::from_mat3(&axes))
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl From<scene::Transform> for Transform {
    fn from(scene::Transform { translation, rotation, scale, .. }: scene::Transform) -> Self {
        model::Transform { translation, rotation, scale }.into()
    }
}

impl From<model::Transform> for Transform {
    #[inline]
    fn from(model::Transform { translation, rotation, scale }: model::Transform) -> Self {
        Self { translation: translation.into(), rotation: Quat::from_array(rotation), scale: scale.into() }
    }
}

/// Where an entity is in the world, as of the last [`World::update`](super::World::update). Every entity has one.
#[derive(Clone, Copy, Debug)]
// What is read of a still entity comes first, and shares cache lines.
#[repr(C)]
pub struct Placement {
    pub(super) revision: u32,
    pub(super) is_moving: bool,
    pub(super) matrix: Affine3,
    /// The matrix before the latest step, if it is moving.
    pub(super) previous: Affine3,
}

impl Placement {
    pub(super) const ORIGIN: Self =
        Self { revision: 0, is_moving: false, matrix: Affine3::IDENTITY, previous: Affine3::IDENTITY };

    /// Takes points from the entity's space to the world's.
    #[inline]
    pub fn matrix(&self) -> &Affine3 {
        &self.matrix
    }

    /// Where the entity's origin is.
    #[inline]
    pub fn position(&self) -> Vec3 {
        self.matrix.translation
    }

    /// The way that the entity faces, with a length of one.
    #[inline]
    pub fn forward(&self) -> Vec3 {
        math::normalize(-self.matrix.matrix3.z_axis)
    }

    /// A count that changes whenever the matrix is recomputed.
    #[inline]
    pub fn revision(&self) -> u32 {
        self.revision
    }

    /// Whether the entity moved in the latest step, other than by a jump.
    #[inline]
    pub fn is_moving(&self) -> bool {
        self.is_moving
    }

    /// The matrix to draw with, at [`Clock::alpha`](crate::Clock::alpha).
    #[inline]
    pub fn drawn(&self, alpha: f32) -> Affine3 {
        if self.is_moving && alpha < 1.0 { self.blend(alpha) } else { self.matrix }
    }

    /// The position to draw at.
    #[inline]
    pub fn drawn_position(&self, alpha: f32) -> Vec3 {
        if self.is_moving { self.previous.translation.lerp(self.position(), alpha) } else { self.position() }
    }

    #[inline(never)]
    fn blend(&self, alpha: f32) -> Affine3 {
        let (from, to) = (&self.previous.matrix3, &self.matrix.matrix3);
        // Mixing axes shortens them, by up to 3% for a turn of 28°. A sharper turn is shown at once.
        let is_near = |a: Vec3, b: Vec3| a.distance_squared(b) <= 0.234 * b.length_squared();
        let is_gentle = is_near(from.x_axis, to.x_axis) && is_near(from.z_axis, to.z_axis);
        let matrix3 = if is_gentle { *from + (*to - *from) * alpha } else { *to };
        Affine3 { matrix3, translation: self.drawn_position(alpha) }
    }
}
