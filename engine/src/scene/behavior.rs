//! The game's code for an entity.

use alloc::vec::Vec;
use core::any::TypeId;
use core::mem;

use super::settings::{FromScene, Maker};
use crate::world::{With, World};
use crate::{Engine, Entity, Error};

/// Code that runs for an entity in every step, after the game's own loop and before physics.
///
/// It has the whole engine, and may spawn and despawn anything, its own entity included. Types take their turns in the
/// order in which the engine first heard of them. An error stops the step, and comes out of [`Engine::step`].
pub trait Behavior: Send + Sync + 'static {
    /// Runs once, just before the first [`step`](Self::step). The rest of the scene is there by then.
    fn start(&mut self, me: Entity, engine: &mut Engine) -> Result<(), Error> {
        _ = (me, engine);
        Ok(())
    }

    /// Plays one step.
    fn step(&mut self, me: Entity, engine: &mut Engine) -> Result<(), Error>;
}

/// The component that holds a behaviour. That is taken out while it runs, which leaves the world free to change.
struct Acting<T> {
    behavior: Option<T>,
    has_started: bool,
}

type Runner = fn(&mut Engine, &mut Vec<Entity>) -> Result<(), Error>;

#[derive(Default)]
pub(super) struct Behaviors {
    runners: Vec<(TypeId, Runner)>,
    /// Those whose turn it is, listed beforehand.
    actors: Vec<Entity>,
}

impl Behaviors {
    fn learn<T: Behavior>(&mut self) {
        if !self.runners.iter().any(|runner| runner.0 == TypeId::of::<T>()) {
            self.runners.push((TypeId::of::<T>(), run::<T>));
        }
    }
}

/// Finds the entities that have one behaviour.
#[derive(Clone, Copy)]
pub(crate) struct Roll {
    pub id: TypeId,
    /// Replaces a list with them all.
    pub call: fn(&mut World, &mut Vec<Entity>),
    pub has: fn(&World, Entity) -> bool,
}

impl Roll {
    pub fn of<T: Behavior>() -> Self {
        Self { id: TypeId::of::<T>(), call: list::<T>, has: World::has::<Acting<T>> }
    }
}

#[inline(never)]
fn list<T: Behavior>(world: &mut World, actors: &mut Vec<Entity>) {
    actors.clear();
    actors.extend(world.routine_mut::<With<Entity, &Acting<T>>>());
}

fn run<T: Behavior>(engine: &mut Engine, actors: &mut Vec<Entity>) -> Result<(), Error> {
    list::<T>(&mut engine.world, actors);
    for &me in &*actors {
        let Some(acting) = engine.world.get_mut::<Acting<T>>(me) else { continue };
        let Some(mut behavior) = acting.behavior.take() else { continue };
        let is_new = !mem::replace(&mut acting.has_started, true);
        let mut outcome = if is_new { behavior.start(me, engine) } else { Ok(()) };
        if outcome.is_ok() && (!is_new || engine.world.has::<Acting<T>>(me)) {
            outcome = behavior.step(me, engine);
        }
        // It may have removed itself, or put another in its place.
        if let Some(acting) = engine.world.get_mut::<Acting<T>>(me) {
            acting.behavior.get_or_insert(behavior);
        }
        outcome.map_err(|error| error.within(engine.world.name(me)))?;
    }
    Ok(())
}

impl Engine {
    /// Gives a `T` to each entity of a scene or a prefab that lists `name` among its `Behaviours`.
    #[must_use]
    pub fn with_behavior<T: Behavior + FromScene>(mut self, name: &'static str) -> Self {
        self.scenes.behaviors.learn::<T>();
        self.scenes.makers.push(Maker {
            name,
            roll: Some(Roll::of::<T>()),
            make: |settings, engine| {
                let behavior = T::from_scene(settings, engine)?;
                engine.add_behavior(settings.owner(), behavior);
                Ok(())
            },
        });
        self
    }

    /// Gives an entity a behaviour, in place of any of the same type.
    pub fn add_behavior<T: Behavior>(&mut self, entity: Entity, behavior: T) {
        self.scenes.behaviors.learn::<T>();
        self.world.insert_one(entity, Acting { behavior: Some(behavior), has_started: false });
    }

    pub(crate) fn run_behaviors(&mut self) -> Result<(), Error> {
        let mut actors = mem::take(&mut self.scenes.behaviors.actors);
        let mut index = 0;
        while let Some(&(_, run)) = self.scenes.behaviors.runners.get(index) {
            run(self, &mut actors)?;
            index += 1;
        }
        self.scenes.behaviors.actors = actors;
        Ok(())
    }
}

impl World {
    /// An entity's behaviour of some type, unless that is the one now running.
    pub fn behavior_mut<T: Behavior>(&mut self, entity: Entity) -> Option<&mut T> {
        self.get_mut::<Acting<T>>(entity)?.behavior.as_mut()
    }

    /// Takes a behaviour away, and says whether the entity had it.
    pub fn remove_behavior<T: Behavior>(&mut self, entity: Entity) -> bool {
        self.remove::<Acting<T>>(entity).is_some()
    }
}
