//! What moves by itself.

pub use dc_formats::scene::BodyKind;

use crate::math::Vec3;

/// The component that sets an entity in motion. Any field may be changed at any time, which wakes the body.
///
/// Set the entity's transform to put a dynamic body somewhere else.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RigidBody {
    /// What moves it: forces and contacts if it is dynamic; its velocities and the game if it is kinematic.
    pub kind: BodyKind,
    /// Above zero.
    pub mass: f32,
    /// In units a second.
    pub velocity: Vec3,
    /// Along the axis that it spins about, in radians a second.
    pub angular_velocity: Vec3,
    /// The rate at which it loses speed, as a share of that speed in a second.
    pub linear_damping: f32,
    /// The same for its spin.
    pub angular_damping: f32,
    /// Multiplies gravity.
    pub gravity_scale: f32,
    /// Whether contacts and impulses never turn it.
    pub has_fixed_rotation: bool,
    pub(super) is_sleeping: bool,
    /// What has been applied since the last step: forces, impulses off the centre, and the moment of those about the
    /// world's origin.
    pub(super) force: Vec3,
    pub(super) impulse: Vec3,
    pub(super) moment: Vec3,
}

impl RigidBody {
    /// A body that falls, slides, rolls and bounces.
    pub const fn dynamic(mass: f32) -> Self {
        Self {
            kind: BodyKind::Dynamic,
            mass,
            velocity: Vec3::ZERO,
            angular_velocity: Vec3::ZERO,
            linear_damping: 0.01,
            angular_damping: 0.05,
            gravity_scale: 1.0,
            has_fixed_rotation: false,
            is_sleeping: false,
            force: Vec3::ZERO,
            impulse: Vec3::ZERO,
            moment: Vec3::ZERO,
        }
    }

    /// A body that nothing stops or pushes. It keeps to its velocities, and sets off triggers.
    pub const fn kinematic() -> Self {
        Self { kind: BodyKind::Kinematic, ..Self::dynamic(1.0) }
    }

    /// Sets its velocity.
    #[must_use]
    pub const fn with_velocity(self, velocity: Vec3) -> Self {
        Self { velocity, ..self }
    }

    /// Sets its spin.
    #[must_use]
    pub const fn with_angular_velocity(self, angular_velocity: Vec3) -> Self {
        Self { angular_velocity, ..self }
    }

    /// Sets the rates at which it loses speed and spin.
    #[must_use]
    pub const fn with_damping(self, linear_damping: f32, angular_damping: f32) -> Self {
        Self { linear_damping, angular_damping, ..self }
    }

    /// Keeps it from turning.
    #[must_use]
    pub const fn with_fixed_rotation(self) -> Self {
        Self { has_fixed_rotation: true, ..self }
    }

    /// Keeps it from falling.
    #[must_use]
    pub const fn without_gravity(self) -> Self {
        Self { gravity_scale: 0.0, ..self }
    }

    /// Pushes its centre throughout the next step.
    pub fn apply_force(&mut self, force: Vec3) {
        if self.kind == BodyKind::Dynamic {
            self.force += force;
        }
    }

    /// Strikes its centre.
    pub fn apply_impulse(&mut self, impulse: Vec3) {
        if self.kind == BodyKind::Dynamic {
            self.velocity += impulse / self.mass;
        }
    }

    /// Strikes it at a point in the world, which also turns it.
    pub fn apply_impulse_at(&mut self, impulse: Vec3, point: Vec3) {
        if self.kind == BodyKind::Dynamic {
            self.apply_impulse(impulse);
            self.impulse += impulse;
            self.moment += point.cross(impulse);
        }
    }

    /// Whether it has come to rest, and costs nothing until something disturbs it.
    pub fn is_sleeping(&self) -> bool {
        self.is_sleeping
    }

    /// Wakes it, and all that rest against it.
    pub fn wake(&mut self) {
        self.is_sleeping = false;
    }
}

impl From<&dc_formats::scene::RigidBody> for RigidBody {
    fn from(body: &dc_formats::scene::RigidBody) -> Self {
        Self {
            kind: body.kind,
            gravity_scale: if body.uses_gravity { 1.0 } else { 0.0 },
            has_fixed_rotation: body.has_fixed_rotation,
            ..Self::dynamic(body.mass).with_damping(body.linear_damping, body.angular_damping)
        }
    }
}
