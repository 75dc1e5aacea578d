//! Points of view.

use core::f32::consts::FRAC_PI_3;

use super::Rig;

/// A component that shows the world from its entity, looking along −Z.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Camera {
    /// How it flattens the world.
    pub projection: Projection,
    /// Nothing nearer is drawn. In perspective it is at least 0.001.
    pub near: f32,
    /// What lies wholly beyond this is not drawn.
    pub far: f32,
    /// Whether it is used while [`Renderer::camera`](super::Renderer::camera) names no other.
    pub is_primary: bool,
    /// What moves its entity, unless the game does.
    pub rig: Option<Rig>,
}

/// How a [`Camera`] flattens the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Projection {
    /// Far things look smaller.
    Perspective {
        /// The angle from the top of the picture to the bottom.
        field_of_view: f32,
    },
    /// They do not.
    Orthographic {
        /// How much of the world lies between the top of the picture and the bottom.
        height: f32,
    },
}

impl Camera {
    const fn new(projection: Projection) -> Self {
        Self { projection, near: 0.1, far: 1000.0, is_primary: true, rig: None }
    }

    /// A primary camera that sees from 0.1 to 1,000 units ahead.
    pub const fn perspective(field_of_view: f32) -> Self {
        Self::new(Projection::Perspective { field_of_view })
    }

    /// The same without perspective.
    pub const fn orthographic(height: f32) -> Self {
        Self::new(Projection::Orthographic { height })
    }

    /// Sets [`near`](Self::near) and [`far`](Self::far).
    pub fn with_range(self, near: f32, far: f32) -> Self {
        Self { near, far, ..self }
    }

    /// Sets [`rig`](Self::rig).
    pub fn with_rig(self, rig: Rig) -> Self {
        Self { rig: Some(rig), ..self }
    }
}

/// A perspective of 60°.
impl Default for Camera {
    fn default() -> Self {
        Self::perspective(FRAC_PI_3)
    }
}
