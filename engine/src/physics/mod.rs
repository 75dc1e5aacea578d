//! Rigid bodies, characters, triggers and casts. [`Engine::with_physics`](crate::Engine::with_physics) switches them on.
//!
//! An entity takes part through its components: a [`Collider`], and a [`RigidBody`] or a [`Character`] if it is to
//! move. They may be added, changed and removed at any time, and the next step takes that in.
//!
//! ```
//! use dc_engine::physics::{Collider, Filter, Physics, RigidBody};
//! use dc_engine::prelude::*;
//!
//! let (mut world, mut physics) = (World::new(), Physics::default());
//! let floor = world.spawn((Transform::at(vec3(0.0, -0.5, 0.0)), Collider::cuboid(vec3(20.0, 1.0, 20.0))));
//! let ball = world.spawn((Transform::at(vec3(0.0, 3.0, 0.0)), Collider::sphere(0.5), RigidBody::dynamic(1.0)));
//! for _ in 0..120 {
//!     // An engine does these three in each of its steps.
//!     world.update();
//!     physics.step(&mut world, 1.0 / 60.0)?;
//!     world.update();
//! }
//! assert!(physics.touching(ball).eq([floor]));
//! let hit = physics.ray_cast(vec3(0.0, 5.0, 0.0), Vec3::NEG_Y, 10.0, Filter::SOLID).unwrap();
//! assert!(hit.entity == ball && (hit.distance - 4.0).abs() < 0.01);
//! # Ok::<(), Error>(())
//! ```

mod character;
mod collider;
mod controls;
mod event;
mod geometry;
mod outline;
mod query;
mod rigid_body;
mod scene;
mod space;
mod sync;
#[cfg(all(test, not(target_vendor = "sega")))]
mod tests;

use alloc::vec::Vec;

pub use self::character::Character;
pub use self::collider::{Collider, Layers, Shape};
pub use self::event::{Event, Phase};
pub use self::geometry::{MeshError, TriangleMesh};
pub use self::outline::{Figure, Outline, State};
pub use self::query::{Filter, Hit};
pub use self::rigid_body::{BodyKind, RigidBody};
pub use self::scene::Player;
use self::space::Space;
use crate::math::{Vec3, vec3};
use crate::world::World;
use crate::{Entity, Error};

/// The simulation of a world's colliders, and the questions that it answers.
pub struct Physics {
    /// The acceleration of falling things. Changing it wakes them.
    pub gravity: Vec3,
    last_gravity: Vec3,
    space: Space,
    links: sync::Links,
    sources: scene::Sources,
    /// A list that a step reuses.
    entities: Vec<Entity>,
}

crate::describe::debug_with!(Physics { gravity });

/// How much there is to simulate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// Colliders of every kind.
    pub colliders: usize,
    /// Dynamic bodies that are not asleep.
    pub awake: usize,
    /// The surfaces at which those touch things.
    pub contacts: usize,
}

impl Default for Physics {
    fn default() -> Self {
        let gravity = vec3(0.0, -9.81, 0.0);
        let (space, links, sources) = Default::default();
        Self { gravity, last_gravity: gravity, space, links, sources, entities: Vec::new() }
    }
}

impl Physics {
    /// Advances a world, whose placements are up to date, by `delta` seconds. An engine with physics calls this itself.
    ///
    /// It fails, naming the entity, if a size, a mass, a position or a velocity makes no sense.
    pub fn step(&mut self, world: &mut World, delta: f32) -> Result<(), Error> {
        if !(delta > 0.0 && delta.is_finite() && self.gravity.is_finite()) {
            return Err(Error::new("physics", "the step must be above zero, and gravity must be a number"));
        }
        self.space.events.clear();
        if core::mem::replace(&mut self.last_gravity, self.gravity) != self.gravity {
            self.space.wake_all();
        }
        self.read_world(world, Some(delta))?;
        self.space.simulate(self.gravity, delta);
        self.move_characters(world, delta);
        self.space.finish(delta);
        self.write_bodies(world);
        self.space.retire();
        Ok(())
    }

    /// Takes in the colliders that have been added since the last step, so that casts see them before the next.
    pub fn refresh(&mut self, world: &mut World) -> Result<(), Error> {
        world.update();
        self.read_world(world, None)
    }

    /// Follows [`World::shift`], between steps. Nothing wakes, and no touch ends.
    pub(crate) fn shift(&mut self, by: Vec3) {
        self.space.shift(by);
    }

    /// How much there was to simulate in the last step.
    pub fn statistics(&self) -> Statistics {
        let awake = self.space.active.iter().filter(|&&id| self.space.bodies[id].kind == space::Kind::Dynamic).count();
        Statistics { colliders: self.space.len(), awake, contacts: self.space.contact_count() }
    }
}
