//! Turns the records of a scene or a prefab into entities.

use alloc::vec::Vec;
use core::mem;

use dc_formats::scene::{self as stored, Component, Object, Scene, SceneKind};
use dc_hal::println;

use super::{Settings, Transition};
use crate::asset::Texture;
use crate::render::Visual;
use crate::warnings::needs;
use crate::world::{Id, Persistent};
use crate::{Engine, Entity, Error, Transform};

/// How deeply a component that is being made may spawn prefabs, whose components spawn others.
const MOST_NESTED: usize = 8;

/// Where a file's entities go that have no parent in it.
#[derive(Clone, Copy)]
pub(super) enum Top {
    AsStored,
    /// This replaces the first one's transform.
    FirstAt(Transform),
    Below(Entity),
}

/// The entities of one file.
#[derive(Default)]
struct Cast {
    /// One for each record.
    members: Vec<Member>,
    /// Those that were spawned.
    new: Vec<Entity>,
}

#[derive(Clone, Copy)]
struct Member {
    id: Id,
    entity: Entity,
    /// If not, it has survived from an earlier scene, or is below one that has.
    is_new: bool,
}

#[derive(Default)]
pub(super) struct Spawner {
    /// A stack, whose memory is kept so that spawning a prefab allocates nothing.
    casts: Vec<Cast>,
    depth: usize,
}

impl Spawner {
    pub fn resolve(&self, id: Id) -> Option<Entity> {
        let cast = &self.casts[self.depth.checked_sub(1)?];
        cast.members.iter().find(|member| member.id == id).map(|member| member.entity)
    }

    fn cast(&mut self) -> &mut Cast {
        &mut self.casts[self.depth - 1]
    }
}

impl Engine {
    /// Spawns a file's entities and gives the first. A failure leaves none.
    pub(super) fn spawn_records(&mut self, file: &Scene<'_>, top: Top) -> Result<Option<Entity>, Error> {
        let spawner = &mut self.scenes.spawner;
        if spawner.depth == MOST_NESTED {
            return Err(Error::new("", "prefabs spawn each other without end; spawn in `start`, not in `from_scene`"));
        }
        spawner.depth += 1;
        spawner.casts.resize_with(spawner.casts.len().max(spawner.depth), Cast::default);
        spawner.cast().members.clear();
        let mut new = mem::take(&mut spawner.cast().new);
        new.clear();

        self.spawn_members(file, top, &mut new);
        let outcome = self
            .equip_members(file)
            .and_then(|()| self.each_module(|engine, module| module.spawned.map_or(Ok(()), |hook| hook(engine, &new))));
        if outcome.is_err() {
            new.iter().for_each(|&entity| _ = self.world.despawn(entity));
        }
        let first = new.first().copied();
        self.scenes.spawner.cast().new = new;
        self.scenes.spawner.depth -= 1;
        outcome.map(|()| first)
    }

    fn spawn_members(&mut self, file: &Scene<'_>, top: Top, new: &mut Vec<Entity>) {
        let mut root = if let Top::FirstAt(place) = top { Some(place) } else { None };
        let above = if let Top::Below(entity) = top { entity } else { Entity::DANGLING };
        // Ids belong to a scene: every instance of a prefab would have the same.
        let has_ids = file.kind != SceneKind::Prefab && !matches!(top, Top::Below(_));
        let (world, members) = (&mut self.world, &mut self.scenes.spawner.cast().members);
        for record in file.entities {
            let transform = root.take().unwrap_or_else(|| record.transform.into());
            let parent = record.parent.map(|index| members[index as usize]);
            let survivor = world.by_id(record.id).filter(|&twin| has_ids && world.name(twin) == record.name);
            if survivor.is_some() || parent.is_some_and(|parent| !parent.is_new) {
                if survivor.is_some() && survivor == world.player() {
                    let outer = parent.and_then(|parent| world.placement(parent.entity)).unwrap_or_default();
                    self.scenes.start = Some(Transform::from_affine(&(outer * transform.to_affine())));
                }
                members.push(Member { id: record.id, entity: survivor.unwrap_or(Entity::DANGLING), is_new: false });
                continue;
            }
            let entity = world.spawn_child(parent.map_or(above, |parent| parent.entity), (transform,));
            world.set_name(entity, record.name);
            world.set_tag(entity, record.tag);
            if has_ids && let Err(error) = world.set_id(entity, record.id) {
                println!("warning: {error}: a Persistent one from an earlier scene");
            }
            members.push(Member { id: record.id, entity, is_new: true });
            new.push(entity);
        }
    }

    fn equip_members(&mut self, file: &Scene<'_>) -> Result<(), Error> {
        for (index, record) in file.entities.into_iter().enumerate() {
            let Member { entity, is_new, .. } = self.scenes.spawner.cast().members[index];
            if is_new {
                self.equip(entity, &record).map_err(|error| error.within(record.name))?;
            }
            // A large scene takes longer than the music's buffer lasts.
            if self.scenes.is_loading && index % 32 == 31 {
                self.cache.feed_streams();
            }
        }
        Ok(())
    }

    fn equip(&mut self, entity: Entity, record: &stored::Entity<'_>) -> Result<(), Error> {
        let mut is_player = [record.name, record.tag].iter().any(|word| word.eq_ignore_ascii_case("player"));
        let (mut is_tree, mut texture) = (false, None);
        for component in record.components {
            is_player |= matches!(component, Component::Player(_));
            match component {
                Component::Transition(stored) => self.add_transition(entity, &stored),
                Component::Spawn(stored) => self.add_zone(entity, stored)?,
                Component::Custom(own) if own.is("ModelTree") => is_tree = own.get_or("Value", true)?,
                Component::Custom(own) if own.is("ModelTexture") => texture = Some(own.get("Value")?),
                Component::Custom(own) if own.is("Persistent") => {
                    if own.get_or("Value", true)? {
                        self.world.insert_one(entity, Persistent);
                    }
                }
                Component::Custom(own) | Component::Behavior(own) if self.make_own(entity, own)? => {}
                _ => self.offer(entity, &component)?,
            }
        }
        if is_player && self.world.player().is_none() {
            self.world.set_player(entity);
        }
        if let Some(path) = texture {
            let Some(visual) = self.world.get_mut::<Visual>(entity) else {
                return Err(Error::new("", "`ModelTexture` needs a `Model` beside it"));
            };
            visual.set_texture(Some(self.cache.request_path::<Texture>(path).into()));
        }
        if is_tree { self.split_model(entity) } else { Ok(()) }
    }

    fn add_transition(&mut self, entity: Entity, stored: &stored::Transition<'_>) {
        let transition = Transition::to_path(stored.scene).arriving_at(stored.arrival).with_fade(stored.fade);
        if stored.is_triggered {
            self.go_to(transition.clone());
        }
        self.world.insert_one(entity, transition);
    }

    /// Says whether the game has registered the name.
    fn make_own(&mut self, owner: Entity, object: Object<'_>) -> Result<bool, Error> {
        let maker = self.scenes.makers.iter().find(|maker| object.is(maker.name)).copied();
        let Some(maker) = maker else { return Ok(false) };
        let settings = Settings::new(object, owner);
        (maker.make)(&settings, self)?;
        for key in settings.unread() {
            let (name, owner) = (maker.name, self.world.describe(owner));
            self.warnings.give(key, format_args!("`{name}` of {owner} does not read `{key}`; check its spelling"));
        }
        Ok(true)
    }

    fn offer(&mut self, entity: Entity, component: &Component<'_>) -> Result<(), Error> {
        let mut is_taken = false;
        self.each_module(|engine, module| {
            is_taken |= module.component.map_or(Ok(false), |hook| hook(engine, entity, component))?;
            Ok(())
        })?;
        if !is_taken && let Some((name, method)) = needs(component) {
            let owner = self.world.describe(entity);
            self.warnings
                .give(name, format_args!("`{name}` of {owner} does nothing; call Engine::{method} before loading it"));
        }
        Ok(())
    }
}
