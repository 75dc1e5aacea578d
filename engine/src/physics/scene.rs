//! Physics as a module of the engine, and the scene components that it reads.

use alloc::string::String;
use alloc::vec::Vec;

use dc_formats::scene::{self, ColliderShape, Component};

use super::geometry::{Bounds, WeakMesh, greater};
use super::{Character, Collider, Phase, Physics, RigidBody, Shape, TriangleMesh};
use crate::asset::Model;
use crate::cache::Handle;
use crate::math::{Vec3, vec3};
use crate::module::{Module, Order};
use crate::render::Visual;
use crate::world::World;
use crate::{Engine, Entity, Error};

/// The component that marks a [`Character`] as the player's, with a scene's settings for it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Player {
    /// Its speed at full tilt of the stick.
    pub movement_speed: f32,
    /// The upward speed of its jump.
    pub jump_force: f32,
    /// Scales how fast it turns to face the way that it walks. At 0 it does not.
    pub look_sensitivity: f32,
}

impl Player {
    /// Sets [`movement_speed`](Self::movement_speed).
    #[must_use]
    pub const fn with_movement_speed(self, movement_speed: f32) -> Self {
        Self { movement_speed, ..self }
    }

    /// Sets [`jump_force`](Self::jump_force).
    #[must_use]
    pub const fn with_jump_force(self, jump_force: f32) -> Self {
        Self { jump_force, ..self }
    }

    /// Sets [`look_sensitivity`](Self::look_sensitivity).
    #[must_use]
    pub const fn with_look_sensitivity(self, look_sensitivity: f32) -> Self {
        Self { look_sensitivity, ..self }
    }

    /// The entity itself if it is a player, or else the nearest player above it.
    pub(crate) fn carrying(world: &World, entity: Entity) -> Option<Entity> {
        core::iter::once(entity).chain(world.ancestors(entity)).find(|&entity| world.has::<Self>(entity))
    }
}

impl Default for Player {
    fn default() -> Self {
        Self::from(&scene::Player::default())
    }
}

impl From<&scene::Player> for Player {
    fn from(&scene::Player { movement_speed, jump_force, look_sensitivity, .. }: &scene::Player) -> Self {
        Self { movement_speed, jump_force, look_sensitivity }
    }
}

/// What colliders take from models.
#[derive(Default)]
pub(super) struct Sources {
    /// By the model's path.
    meshes: Vec<(String, WeakMesh)>,
    /// Entities whose colliders wait for their primitives, which may come later among their components.
    waiting: Vec<(Entity, ColliderShape)>,
}

impl Physics {
    /// A model's triangles, for [`Collider::mesh`]. They are indexed once for all the colliders that have them.
    pub fn mesh(&mut self, model: &Handle<Model>) -> Result<TriangleMesh, Error> {
        let meshes = &mut self.sources.meshes;
        if let Some(mesh) = meshes.iter().filter(|(path, _)| path == model.path()).find_map(|(_, mesh)| mesh.upgrade())
        {
            return Ok(mesh);
        }
        let mesh = TriangleMesh::from_model(model.wait()?.model())
            .map_err(|error| Error::new(model.path(), error.message()))?;
        meshes.retain(|(_, mesh)| mesh.upgrade().is_some());
        meshes.push((model.path().into(), mesh.downgrade()));
        Ok(mesh)
    }

    /// Gives a collider a model's triangles, or a shape that fills its bounds.
    fn fit(&mut self, collider: &mut Collider, shape: ColliderShape, model: &Handle<Model>) -> Result<(), Error> {
        let bounds = model.wait()?.model().bounds();
        let bounds = Bounds { min: bounds.min.into(), max: bounds.max.into() };
        let half = bounds.half_size();
        collider.shape = match shape {
            ColliderShape::Mesh => Shape::Mesh(self.mesh(model)?),
            ColliderShape::Sphere => Shape::Sphere { radius: half.max_element() },
            ColliderShape::Capsule => Shape::Capsule { radius: greater(half.x, half.z), height: half.y * 2.0 },
            _ => Shape::Cuboid { size: half * 2.0 },
        };
        if shape != ColliderShape::Mesh {
            collider.offset = bounds.center();
        }
        Ok(())
    }
}

static MODULE: Module = Module {
    method: "with_physics",
    project: Some(|engine, project| engine.physics.gravity = vec3(0.0, -project.gravity, 0.0)),
    component: Some(component),
    spawned: Some(spawned),
    unload: Some(unload),
    step: Some(step),
    ..Module::new(Order::Physics)
};

impl Engine {
    /// Adds [physics](crate::physics), and the scene components `Collider`, `RigidBody`, `Player` and
    /// `CharacterController`.
    #[must_use]
    pub fn with_physics(mut self) -> Self {
        self.cache.register::<Model>();
        self.add_module(&MODULE);
        self.renderer.avoid_scenery();
        self
    }
}

fn component(engine: &mut Engine, entity: Entity, component: &Component<'_>) -> Result<bool, Error> {
    match component {
        Component::Collider(record) => {
            let collider = collider(engine, entity, record)?;
            engine.world.insert_one(entity, collider)
        }
        Component::RigidBody(record) => engine.world.insert_one(entity, RigidBody::from(record)),
        Component::Player(record) => {
            let character = engine.world.get_mut::<Character>(entity).cloned().unwrap_or_default();
            engine.world.insert(entity, (Player::from(record), character))
        }
        Component::Custom(own) if own.is("CharacterController") => {
            let plain = Character::new();
            let character = Character {
                step_height: own.get_or("StepHeight", plain.step_height)?,
                slope_limit: own.get_or("SlopeLimit", plain.slope_limit.to_degrees())?.to_radians(),
                push_force: own.get_or("PushForce", plain.push_force)?,
                gravity_scale: own.get_or("GravityScale", plain.gravity_scale)?,
                ..plain
            };
            engine.world.insert_one(entity, character)
        }
        _ => return Ok(false),
    };
    Ok(true)
}

fn collider(engine: &mut Engine, entity: Entity, record: &scene::Collider<'_>) -> Result<Collider, Error> {
    let plain = match record.shape {
        ColliderShape::Sphere => Collider::sphere(record.radius),
        ColliderShape::Capsule => Collider::capsule(record.radius, record.height),
        _ => Collider::cuboid(record.size.into()),
    };
    let mut collider = Collider {
        offset: Vec3::from(record.offset),
        friction: record.friction,
        restitution: record.restitution,
        is_trigger: record.is_trigger,
        is_enabled: record.is_enabled,
        ..plain
    };
    if record.fits_model || record.shape == ColliderShape::Mesh {
        match record.model {
            Some(path) => engine.physics.fit(&mut collider, record.shape, &engine.cache.load_path(path)?)?,
            None => engine.physics.sources.waiting.push((entity, record.shape)),
        }
    }
    Ok(collider)
}

fn spawned(engine: &mut Engine, _: &[Entity]) -> Result<(), Error> {
    let Engine { physics, world, .. } = engine;
    while let Some((entity, shape)) = physics.sources.waiting.pop() {
        if let Some((collider, visual)) = world.query_one_mut::<(&mut Collider, &Visual)>(entity) {
            physics.fit(collider, shape, &visual.model)?;
        } else if world.contains(entity) {
            let problem = "has a collider that takes its shape from a model, but shows none; give the collider a \
                           ModelPath, or if it is a primitive, call `with_primitives`";
            return Err(Error::new(world.describe(entity), problem));
        }
    }
    // A step that is under way is about to find them anyway.
    if engine.clock.is_stepping() { Ok(()) } else { engine.physics.refresh(&mut engine.world) }
}

fn unload(engine: &mut Engine) {
    engine.physics.forget_despawned(&engine.world);
    engine.physics.sources.meshes.retain(|(_, mesh)| mesh.upgrade().is_some());
}

fn step(engine: &mut Engine) -> Result<(), Error> {
    engine.physics.step(&mut engine.world, engine.clock.delta())?;
    for index in 0..engine.physics.events().len() {
        let event = engine.physics.events()[index];
        if event.is_trigger && event.phase == Phase::Began {
            crate::scene::entered(engine, event.entities[0], event.entities[1]);
        }
    }
    Ok(())
}
