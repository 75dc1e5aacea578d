//! Spawn zones and checkpoints.

use crate::math::Vec3;

/// A box in which the player or other things appear, centred on its entity.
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
