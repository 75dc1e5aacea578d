//! The entities that operators' prefabs become, and the player's changes to them.

use super::changes::{Move, Name};
use super::{Cell, Land};
use crate::scene::Prefab;
use crate::world::World;
use crate::{Engine, Entity, Error, Transform};

pub(super) struct Thing {
    pub entity: Entity,
    name: Name,
    /// The fragment that it goes with.
    pub owner: Cell,
    /// A root's.
    prefab: Option<Prefab>,
}

impl Land {
    /// How many things can be taken or marked.
    pub const MAX_CHANGES: usize = 4096;
    /// How many things can have their places kept.
    pub const MAX_MOVES: usize = 256;

    fn thing(&self, entity: Entity) -> Option<&Thing> {
        self.things.iter().find(|thing| thing.entity == entity)
    }

    fn name_of(&self, world: &World, entity: Entity) -> Result<Name, Error> {
        let missing = || Error::new(world.describe(entity), "no operator of the land put it there, or it has gone");
        self.thing(entity).filter(|_| world.contains(entity)).map(|thing| thing.name).ok_or_else(missing)
    }

    /// Whether an entity is of a prefab that an operator put there, and so can be taken, marked and moved.
    pub fn holds(&self, entity: Entity) -> bool {
        self.thing(entity).is_some()
    }

    /// Despawns an entity for good. One that is merely despawned comes back with its fragment.
    pub fn take(&mut self, world: &mut World, entity: Entity) -> Result<(), Error> {
        self.changes.take(self.name_of(world, entity)?)?;
        world.despawn(entity);
        self.things.retain(|thing| thing.entity != entity);
        Ok(())
    }

    /// Gives an entity a number that it will have whenever it is made again, as for a chest that is open. 0 is no mark.
    pub fn set_mark(&mut self, world: &World, entity: Entity, mark: u16) -> Result<(), Error> {
        self.changes.set_mark(self.name_of(world, entity)?, mark)
    }

    /// An entity's mark, or 0. A behaviour can ask from its `start` on.
    pub fn mark(&self, entity: Entity) -> u16 {
        self.thing(entity).map_or(0, |thing| self.changes.mark(thing.name))
    }

    /// From now on an entity comes back where it was last, however it is moved. Calling this again changes nothing.
    ///
    /// A prefab's root belongs to whichever fragment it is in. Any other entity keeps its place within its parent.
    pub fn keep_place(&mut self, world: &World, entity: Entity) -> Result<(), Error> {
        let name = self.name_of(world, entity)?;
        if let Some(thing) = self.thing(entity).filter(|_| self.changes.moved(name).is_none()) {
            let lodging = thing.prefab.as_ref().map(|prefab| (thing.owner, prefab.path().into()));
            self.changes.add_move(Move { name, lodging, pose: Transform::IDENTITY })?;
            self.kept.push((entity, name));
            self.note_places(world);
        }
        Ok(())
    }

    /// How many things are taken or marked, of [`MAX_CHANGES`](Self::MAX_CHANGES).
    pub fn change_count(&self) -> usize {
        self.changes.counts().0
    }

    /// How many things have their places kept, of [`MAX_MOVES`](Self::MAX_MOVES).
    pub fn move_count(&self) -> usize {
        self.changes.counts().1
    }

    /// Records where the kept things are.
    pub(super) fn note_places(&mut self, world: &World) {
        self.kept.retain(|&(entity, _)| world.contains(entity));
        for index in 0..self.kept.len() {
            let (entity, name) = self.kept[index];
            let pose = match world.parent(entity) {
                Some(_) if name.member == 0 => world.placement(entity).as_ref().map(Transform::from_affine),
                _ => world.transform(entity),
            };
            let Some(mut pose) = pose.filter(Transform::is_sound) else { continue };
            let cell = self.cell_at(pose.translation);
            let corner = self.corner(cell);
            let Some(moved) = self.changes.moves.iter_mut().find(|moved| moved.name == name) else { continue };
            if let Some((lodging, _)) = &mut moved.lodging {
                pose.translation -= corner;
                if core::mem::replace(lodging, cell) != cell {
                    self.things.iter_mut().filter(|thing| name.covers(thing.name)).for_each(|thing| thing.owner = cell);
                    self.has_strays |= cell.distance(self.center) > super::REACH as u32;
                }
            }
            moved.pose = pose;
        }
    }

    /// Despawns the things of some fragments.
    pub(super) fn drop_things(&mut self, world: &mut World, is_gone: impl Fn(Cell) -> bool) {
        self.things.retain(|thing| {
            let is_gone = is_gone(thing.owner);
            if is_gone {
                world.despawn(thing.entity);
            }
            !is_gone
        });
    }
}

impl Engine {
    /// Spawns a prefab, as the player left it.
    pub(super) fn spawn_thing(
        &mut self,
        name: Name,
        owner: Cell,
        prefab: &Prefab,
        place: Transform,
    ) -> Result<(), Error> {
        let root = self.spawn_prefab(prefab, place)?;
        let (land, world) = (&mut *self.land, &mut *self.world);
        let first = land.things.len();
        let members = core::iter::once(root).chain(world.descendants(root));
        land.things.extend(members.zip(0..=u16::MAX).map(|(entity, member)| Thing {
            entity,
            name: Name { member, ..name },
            owner,
            prefab: (member == 0).then(|| prefab.clone()),
        }));
        for &Thing { entity, name, .. } in &land.things[first..] {
            if land.changes.is_taken(name) {
                world.despawn(entity);
            } else if let Some(moved) = land.changes.moved(name) {
                world.set_transform(entity, if entity == root { place } else { moved.pose });
                land.kept.push((entity, name));
            }
        }
        Ok(())
    }

    /// Spawns one thing that was left in a fragment, and says whether there was one to spawn.
    pub(super) fn spawn_guest(&mut self, cell: Cell) -> Result<bool, Error> {
        let land = &*self.land;
        let found = land.changes.moves.iter().find_map(|moved| {
            let (_, path) = moved.lodging.as_ref().filter(|(lodging, _)| *lodging == cell)?;
            let is_absent = !land.changes.is_taken(moved.name) && land.things.iter().all(|it| it.name != moved.name);
            is_absent.then_some((moved.name, path, moved.pose))
        });
        let Some((name, path, mut place)) = found else { return Ok(false) };
        place.translation += land.corner(cell);
        let prefab = self.load_any_as_prefab(path)?;
        self.spawn_thing(name, cell, &prefab, place).map(|()| true)
    }
}
