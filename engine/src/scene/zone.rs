//! Spawn zones and checkpoints.

use core::ops::RangeInclusive;

use dc_formats::scene::{Object, Spawn};

use super::{Behavior, Prefab, Roll};
use crate::math::{Affine3, Random, Vec3};
use crate::module::{Module, Order};
use crate::world::Placement;
use crate::{Engine, Entity, Error, Transform, population};

pub(crate) static MODULE: Module = Module { step: Some(note_checkpoint), ..Module::new(Order::Scene) };

/// A component: a box in which the player or other things appear, centred on its entity.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpawnZone {
    /// Whether it is switched on.
    pub is_active: bool,
    /// Whether the player returns here, once it has been entered.
    pub is_checkpoint: bool,
    /// Where the player appears, in the entity's space.
    pub point: Vec3,
    /// The box's full extent along each of the entity's axes.
    pub size: Vec3,
    /// Whether the debug view draws it.
    pub is_drawn: bool,
}

impl SpawnZone {
    /// An active zone that is no checkpoint, as for [stocking](crate::Engine::stock_zone).
    pub const fn new(size: Vec3) -> Self {
        Self { is_active: true, is_checkpoint: false, point: Vec3::ZERO, size, is_drawn: true }
    }

    /// An active checkpoint.
    pub const fn checkpoint(size: Vec3) -> Self {
        Self { is_checkpoint: true, ..Self::new(size) }
    }

    /// Whether a point of the world is in the box, when its entity has this placement.
    pub fn contains(&self, placement: &Affine3, point: Vec3) -> bool {
        let (axes, offset) = (&placement.matrix3, point - placement.translation);
        let is_within = |axis: Vec3, size: f32| offset.dot(axis).abs() <= 0.5 * size * axis.length_squared();
        is_within(axes.x_axis, self.size.x)
            && is_within(axes.y_axis, self.size.y)
            && is_within(axes.z_axis, self.size.z)
    }

    /// Anywhere across the box, at the height of the spawn point, and facing as the zone does.
    pub(crate) fn random_place(&self, placement: &Affine3, random: &mut Random) -> Transform {
        let [x, z] = [self.size.x, self.size.z].map(|size| random.between(-0.5, 0.5) * size);
        let place = Transform::at(placement.transform_point3(Vec3::new(x, self.point.y, z)));
        place.with_rotation(Transform::from_affine(placement).rotation)
    }
}

/// A component beside a [`SpawnZone`], which the [population](crate::population) keeps stocked while it is active.
/// Scenes and [`Engine::stock_zone`] make one.
#[derive(Clone)]
#[must_use]
pub struct Stock {
    /// The fewest that the zone should have.
    pub least: u32,
    /// The most. This wins if it is less than the least.
    pub most: u32,
    pub(crate) prefab: Option<Prefab>,
    pub(crate) roll: Option<Roll>,
}

crate::describe::debug_with!(Stock { least, most });

impl Stock {
    /// So many of a prefab.
    pub fn new(prefab: Prefab, bounds: RangeInclusive<u32>) -> Self {
        Self { least: *bounds.start(), most: *bounds.end(), prefab: Some(prefab), roll: None }
    }

    /// Also counts whatever has this behaviour and stands in the box, unless it is another zone's.
    pub fn counting<B: Behavior>(self) -> Self {
        Self { roll: Some(Roll::of::<B>()), ..self }
    }
}

impl From<Spawn<'_>> for SpawnZone {
    fn from(Spawn { is_active, is_checkpoint, point, size, is_drawn, .. }: Spawn<'_>) -> Self {
        Self { is_active, is_checkpoint, point: point.into(), size: size.into(), is_drawn }
    }
}

fn note_checkpoint(engine: &mut Engine) -> Result<(), Error> {
    if let Some(position) = engine.world.player().and_then(|player| engine.world.position(player)) {
        for (entity, zone, placement) in engine.world.routine_mut::<(Entity, &SpawnZone, &Placement)>() {
            if zone.is_active && zone.is_checkpoint && zone.contains(placement.matrix(), position) {
                engine.scenes.checkpoint = Some(entity);
            }
        }
    }
    Ok(())
}

impl Engine {
    /// Keeps an entity's [`SpawnZone`] stocked.
    pub fn stock_zone(&mut self, zone: Entity, stock: Stock) {
        self.add_module(&population::MODULE);
        self.world.insert_one(zone, stock);
    }

    pub(super) fn add_zone(&mut self, entity: Entity, stored: Spawn<'_>) -> Result<(), Error> {
        self.world.insert_one(entity, SpawnZone::from(stored));
        let Spawn { prefab, behavior, least, most, .. } = stored;
        let mut named = Object::default();
        named.name = behavior;
        let roll = self.scenes.makers.iter().filter(|maker| named.is(maker.name)).find_map(|maker| maker.roll);
        if roll.is_none() && !behavior.is_empty() {
            let owner = self.world.describe(entity);
            let text = format_args!("{owner} cannot count `{behavior}`; call Engine::with_behavior before loading it");
            self.warnings.give(behavior, text);
        }
        if prefab.is_some() || roll.is_some() {
            let prefab = prefab.map(|path| self.load_prefab_path(path)).transpose()?;
            self.stock_zone(entity, Stock { least, most, prefab, roll });
        }
        Ok(())
    }

    /// Puts the player at the last checkpoint, or else where it came into the scene. Says whether there was a player,
    /// and such a place.
    pub fn respawn(&mut self) -> bool {
        let place = self.scenes.checkpoint.and_then(|entity| self.spawn_point(entity)).or(self.scenes.start);
        let (Some(player), Some(place)) = (self.world.player(), place) else { return false };
        self.world.set_pose(player, place.translation, place.rotation);
        self.world.teleport(player, place.translation);
        true
    }

    /// Where, and facing which way, the player appears at an entity.
    pub(super) fn spawn_point(&self, entity: Entity) -> Option<Transform> {
        let placement = self.world.placement(entity)?;
        let point = self.world.get::<SpawnZone>(entity).map_or(Vec3::ZERO, |zone| zone.point);
        Some(Transform { translation: placement.transform_point3(point), ..Transform::from_affine(&placement) })
    }
}
