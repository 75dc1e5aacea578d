//! Entities and their components, names and hierarchy.
//!
//! Any type that is `Send + Sync + 'static` can be a component. [`hecs`] stores them, and its documentation describes
//! queries.
//!
//! ```
//! use dc_engine::math::{Vec3, vec3};
//! use dc_engine::world::{Transform, World};
//!
//! struct Velocity(Vec3);
//!
//! let mut world = World::new();
//! let ship = world.spawn((Transform::at(vec3(0.0, 5.0, 0.0)), Velocity(Vec3::X)));
//! let lamp = world.spawn_child(ship, (Transform::at(Vec3::Y),));
//! world.set_name(lamp, "lamp");
//!
//! for (transform, velocity) in world.query_mut::<(&mut Transform, &Velocity)>() {
//!     transform.translation += velocity.0;
//! }
//! assert_eq!(world.find("lamp").and_then(|lamp| world.position(lamp)), Some(vec3(1.0, 6.0, 0.0)));
//! ```

mod hierarchy;
mod names;
mod placing;
mod routine;
#[cfg(test)]
mod tests;
mod transform;

use alloc::vec::Vec;
use core::any::TypeId;

pub use dc_formats::scene::Id;
pub use hecs::{self, Entity, With, Without};
use hecs::{Component, DynamicBundle, EntityBuilder, Query, QueryBorrow, QueryMut, Ref};

use hierarchy::Node;
use names::Names;
use placing::Placing;
use routine::Routines;
pub use transform::{Placement, Transform};

/// A component that carries an entity through scene changes, with all that is below it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Persistent;

/// All the entities. A method that is given one that has been despawned does nothing, or gives `None`.
#[derive(Default)]
pub struct World {
    ecs: hecs::World,
    /// Indexed by [`Entity::id`].
    nodes: Vec<Node>,
    names: Names,
    placing: Placing,
    routines: Routines,
    builder: EntityBuilder,
    player: Option<Entity>,
    revision: u32,
}

crate::describe::debug_with!(World {});

impl World {
    /// One with no entities.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes an entity from a tuple of components. It gets a [`Placement`], and a [`Transform`] if it lacks one.
    pub fn spawn(&mut self, components: impl DynamicBundle) -> Entity {
        self.builder.add_bundle(components);
        self.spawn_built(None)
    }

    /// Makes an entity below another, or by itself if that has gone.
    pub fn spawn_child(&mut self, parent: Entity, components: impl DynamicBundle) -> Entity {
        self.builder.add_bundle(components);
        self.spawn_built(self.contains(parent).then_some(parent))
    }

    #[inline(never)]
    fn spawn_built(&mut self, parent: Option<Entity>) -> Entity {
        let transform = self.builder.get::<&Transform>().copied().unwrap_or_default();
        let entity = self.ecs.spawn(self.builder.add_bundle((transform, Placement::ORIGIN)).build());
        let slots = self.nodes.len().max(slot(entity) + 1);
        self.nodes.resize(slots, Node::default());
        self.names.make_room(slots);
        self.placing.make_room(slots, transform);
        self.link(entity, parent);
        self.jump(entity);
        self.touch();
        entity
    }

    /// Removes an entity and all that are below it, and says whether it was there.
    pub fn despawn(&mut self, root: Entity) -> bool {
        if !self.contains(root) {
            return false;
        }
        let mut next = Some(root);
        while let Some(mut entity) = next {
            while let Some(child) = self.nodes[slot(entity)].first_child {
                entity = child;
            }
            next = self.nodes[slot(entity)].parent.filter(|_| entity != root);
            self.unlink(entity);
            self.nodes[slot(entity)] = Node::default();
            self.names.forget(entity);
            _ = self.ecs.despawn(entity);
        }
        self.touch();
        true
    }

    /// Despawns everything that is not [`Persistent`] or below something that is.
    pub fn clear(&mut self) {
        let keepers: Vec<Entity> = self.query_mut::<With<Entity, &Persistent>>().into_iter().collect();
        for entity in keepers {
            if !self.ancestors(entity).any(|above| self.has::<Persistent>(above)) {
                // Having no parent cannot make a ring.
                _ = self.reparent(entity, None);
            }
        }
        let mut others: Vec<Entity> = self.query_mut::<Without<Entity, &Persistent>>().into_iter().collect();
        others.retain(|&entity| self.parent(entity).is_none());
        for entity in others {
            self.despawn(entity);
        }
        self.names.sweep();
    }

    /// Whether an entity has not been despawned.
    #[inline]
    pub fn contains(&self, entity: Entity) -> bool {
        self.ecs.contains(entity)
    }

    /// How many entities there are.
    pub fn len(&self) -> usize {
        self.ecs.len() as usize
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.ecs.is_empty()
    }

    /// A count that changes whenever an entity or a component comes or goes, or an entity's parent changes.
    #[inline]
    pub fn revision(&self) -> u32 {
        self.revision
    }

    fn touch(&mut self) {
        self.revision = self.revision.wrapping_add(1);
    }

    /// Adds a tuple of components in place of any of the same types, and says whether the entity was there.
    #[inline(never)]
    pub fn insert(&mut self, entity: Entity, components: impl DynamicBundle) -> bool {
        self.touch();
        // Not through the builder: hecs allocates to insert components whose types it was not compiled for.
        self.ecs.insert(entity, components).is_ok()
    }

    /// The same for one component.
    pub fn insert_one(&mut self, entity: Entity, component: impl Component) -> bool {
        self.insert(entity, (component,))
    }

    /// Takes a component away. A [`Transform`] or a [`Placement`] stays, and gives `None`.
    pub fn remove<T: Component>(&mut self, entity: Entity) -> Option<T> {
        if [TypeId::of::<Transform>(), TypeId::of::<Placement>()].contains(&TypeId::of::<T>()) {
            return None;
        }
        let component = self.ecs.remove_one(entity).ok()?;
        self.touch();
        Some(component)
    }

    /// Whether an entity has a component.
    pub fn has<T: Component>(&self, entity: Entity) -> bool {
        self.ecs.entity(entity).is_ok_and(|entity| entity.has::<T>())
    }

    /// Borrows a component.
    ///
    /// # Panics
    ///
    /// Inside a [`query`](Self::query) that changes components of that type.
    pub fn get<T: Component>(&self, entity: Entity) -> Option<Ref<'_, T>> {
        self.ecs.entity(entity).ok()?.get::<&T>()
    }

    /// Borrows a component, to change it.
    pub fn get_mut<T: Component>(&mut self, entity: Entity) -> Option<&mut T> {
        self.query_one_mut::<&mut T>(entity)
    }

    /// Borrows several components of one entity, such as `(&mut Transform, &Health)`.
    pub fn query_one_mut<Q: Query>(&mut self, entity: Entity) -> Option<Q::Item<'_>> {
        self.ecs.query_one_mut::<Q>(entity).ok()
    }

    /// Visits the entities that have some components, such as `(Entity, &mut Transform, &Health)`.
    pub fn query_mut<Q: Query>(&mut self) -> QueryMut<'_, Q> {
        self.ecs.query_mut()
    }

    /// The same while the world can still be read. Borrows are checked as it runs, and a conflict panics.
    pub fn query<Q: Query>(&self) -> QueryBorrow<'_, Q> {
        self.ecs.query()
    }

    /// The store of components, for the rest of what `hecs` can read.
    pub fn ecs(&self) -> &hecs::World {
        &self.ecs
    }

    /// The entity that passes checkpoints and doors. A scene's is the one with a `Player` component, tag or name.
    pub fn player(&self) -> Option<Entity> {
        self.player.filter(|&player| self.contains(player))
    }

    /// Chooses that entity.
    pub fn set_player(&mut self, entity: Entity) {
        self.player = Some(entity);
    }
}

#[inline]
fn slot(entity: Entity) -> usize {
    entity.id() as usize
}
