//! Spawn zones and checkpoints.

use dc_formats::scene::Spawn;

use crate::math::{Affine3, Vec3};
use crate::module::{Module, Order};
use crate::world::Placement;
use crate::{Engine, Entity, Error, Transform};

pub(crate) static MODULE: Module = Module { step: Some(note_checkpoint), ..Module::new(Order::Scene) };

/// A component: a box in which the player or other things appear, centred on its entity.
#[derive(Clone, Debug, PartialEq)]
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
    /// An active checkpoint.
    pub fn checkpoint(size: Vec3) -> Self {
        Self { is_active: true, is_checkpoint: true, point: Vec3::ZERO, size, is_drawn: true }
    }

    /// Whether a point of the world is in the box, when its entity has this placement.
    pub fn contains(&self, placement: &Affine3, point: Vec3) -> bool {
        let (axes, offset) = (&placement.matrix3, point - placement.translation);
        let is_within = |axis: Vec3, size: f32| offset.dot(axis).abs() <= 0.5 * size * axis.length_squared();
        is_within(axes.x_axis, self.size.x)
            && is_within(axes.y_axis, self.size.y)
            && is_within(axes.z_axis, self.size.z)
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
