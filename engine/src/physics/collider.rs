//! What can be touched.

use core::ops::{BitOr, Not};

use super::geometry::TriangleMesh;
use super::sync::Ticket;
use crate::math::Vec3;

/// A set of the 32 layers that colliders are sorted into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layers(u32);

impl Layers {
    /// Layer 0, which a collider starts on.
    pub const DEFAULT: Self = Self(1);
    /// Every layer.
    pub const ALL: Self = Self(u32::MAX);
    /// No layer.
    pub const NONE: Self = Self(0);

    /// One layer.
    ///
    /// # Panics
    ///
    /// If the number is over 31.
    #[track_caller]
    pub const fn number(number: u32) -> Self {
        assert!(number < 32, "layers are numbered from 0 to 31");
        Self(1 << number)
    }

    /// Whether the two sets share a layer.
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Layers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Not for Layers {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0)
    }
}

/// The form of a [`Collider`], before its entity's scale multiplies it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Shape {
    /// A box.
    Cuboid {
        /// The full extent along each axis.
        size: Vec3,
    },
    /// A ball, which takes the greatest of the three scales.
    Sphere {
        /// From the centre.
        radius: f32,
    },
    /// An upright cylinder with round ends.
    Capsule {
        /// From the axis.
        radius: f32,
        /// From end to end.
        height: f32,
    },
    /// Triangles. A trigger, a dynamic body or a character uses the box around them.
    Mesh(TriangleMesh),
}

/// The component that makes an entity solid, or a trigger.
///
/// Alone it is scenery: physics never moves it, but it follows its entity. See also [`RigidBody`](super::RigidBody)
/// and [`Character`](super::Character). To change its shape, give the entity a new one.
#[derive(Clone, Debug)]
pub struct Collider {
    pub(super) ticket: Option<Ticket>,
    pub(super) is_changed: bool,
    pub(super) is_enabled: bool,
    pub(super) is_trigger: bool,
    pub(super) shape: Shape,
    pub(super) offset: Vec3,
    pub(super) friction: f32,
    pub(super) restitution: f32,
    pub(super) layers: Layers,
    pub(super) touches: Layers,
}

impl Collider {
    /// A collider of any shape, centred on the entity.
    pub fn new(shape: Shape) -> Self {
        Self {
            ticket: None,
            is_changed: false,
            is_enabled: true,
            is_trigger: false,
            shape,
            offset: Vec3::ZERO,
            friction: 0.5,
            restitution: 0.0,
            layers: Layers::DEFAULT,
            touches: Layers::ALL,
        }
    }

    /// A box of this full extent.
    pub fn cuboid(size: Vec3) -> Self {
        Self::new(Shape::Cuboid { size })
    }

    /// A ball.
    pub fn sphere(radius: f32) -> Self {
        Self::new(Shape::Sphere { radius })
    }

    /// An upright capsule, of this height from end to end.
    pub fn capsule(radius: f32, height: f32) -> Self {
        Self::new(Shape::Capsule { radius, height })
    }

    /// Triangles.
    pub fn mesh(mesh: TriangleMesh) -> Self {
        Self::new(Shape::Mesh(mesh))
    }

    /// Moves it from the entity's origin. A dynamic body's mass is centred there.
    #[must_use]
    pub fn with_offset(self, offset: Vec3) -> Self {
        Self { offset, ticket: None, ..self }
    }

    /// 0 is ice, and the default is 0.5. Two colliders rub with the square root of the product of theirs.
    #[must_use]
    pub fn with_friction(self, friction: f32) -> Self {
        Self { friction, is_changed: true, ..self }
    }

    /// 0, the default, does not bounce, and 1 loses nothing. Two colliders bounce with the greater of theirs.
    #[must_use]
    pub fn with_restitution(self, restitution: f32) -> Self {
        Self { restitution, is_changed: true, ..self }
    }

    /// Makes it report what overlaps it, and stop nothing.
    #[must_use]
    pub fn trigger(self) -> Self {
        Self { is_trigger: true, ticket: None, ..self }
    }

    /// See [`set_layers`](Self::set_layers).
    #[must_use]
    pub fn with_layers(mut self, member: Layers, touches: Layers) -> Self {
        self.set_layers(member, touches);
        self
    }

    /// Sets the layers that it is on and those that it touches. Two colliders meet if each touches the other's.
    pub fn set_layers(&mut self, member: Layers, touches: Layers) {
        self.is_changed |= (member, touches) != (self.layers, self.touches);
        (self.layers, self.touches) = (member, touches);
    }

    /// Switches it on or off. While it is off, nothing meets it.
    pub fn set_enabled(&mut self, is_enabled: bool) {
        self.is_changed |= is_enabled != self.is_enabled;
        self.is_enabled = is_enabled;
    }

    /// Whether it is switched on.
    pub fn is_enabled(&self) -> bool {
        self.is_enabled
    }

    /// Whether it is a trigger.
    pub fn is_trigger(&self) -> bool {
        self.is_trigger
    }

    /// Its form.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// From the entity's origin to the shape's, in the entity's space.
    pub fn offset(&self) -> Vec3 {
        self.offset
    }
}
