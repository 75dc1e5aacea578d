//! Colliders as a debug view draws them.

use super::geometry::{Convex, Form};
use super::space::Kind;
use super::{Layers, Physics, TriangleMesh};
use crate::Entity;
use crate::math::{Affine3, Mat3, Vec3};

/// A collider as physics sees it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Outline<'a> {
    /// Whose it is.
    pub entity: Entity,
    /// What it is doing.
    pub state: State,
    /// Its shape in the world.
    pub figure: Figure<'a>,
}

/// What a collider is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum State {
    /// It is scenery.
    Static,
    /// It is a kinematic body, or a dynamic one that is awake.
    Moving,
    /// It is a dynamic body at rest.
    Sleeping,
    /// It is a character.
    Character,
    /// It is a trigger.
    Trigger,
}

/// A shape in the world.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Figure<'a> {
    /// A box.
    Cuboid {
        /// Its middle.
        center: Vec3,
        /// The directions of its edges, each of length one.
        axes: Mat3,
        /// How far it reaches along each.
        half_size: Vec3,
    },
    /// A capsule or a sphere.
    Capsule {
        /// The centres of its caps, which are equal for a sphere.
        ends: [Vec3; 2],
        /// From those.
        radius: f32,
    },
    /// Triangles.
    Mesh {
        /// In their own space.
        mesh: &'a TriangleMesh,
        /// From there to the world.
        placement: Affine3,
    },
}

impl Physics {
    /// Every collider that is switched on.
    pub fn outlines(&self) -> impl Iterator<Item = Outline<'_>> {
        self.space.bodies.iter().filter(|body| body.layers != Layers::NONE).filter_map(|body| {
            let state = match body.kind {
                _ if body.is_trigger => State::Trigger,
                _ if body.is_asleep => State::Sleeping,
                Kind::Static => State::Static,
                Kind::Kinematic | Kind::Dynamic => State::Moving,
                Kind::Character => State::Character,
            };
            let figure = match &body.form {
                Form::Convex(Convex::Cuboid(cuboid)) => {
                    Figure::Cuboid { center: cuboid.center, axes: body.pose.axes, half_size: cuboid.half_size }
                }
                Form::Convex(Convex::Capsule(capsule)) => {
                    Figure::Capsule { ends: capsule.ends(), radius: capsule.radius }
                }
                Form::Convex(Convex::Triangle(_)) => return None,
                Form::Mesh(placed) => Figure::Mesh { mesh: &placed.mesh, placement: placed.placement() },
            };
            Some(Outline { entity: body.entity, state, figure })
        })
    }
}
