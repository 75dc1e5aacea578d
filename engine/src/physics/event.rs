//! What began and ceased to touch.

use super::Physics;
use crate::Entity;
use crate::math::Vec3;

/// Which way an [`Event`] goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// The two touch, and did not in the step before.
    Began,
    /// They have parted, or one has been switched off or despawned.
    Ended,
}

/// Two colliders have met or parted.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// Which of those.
    pub phase: Phase,
    /// The two. A trigger comes first.
    pub entities: [Entity; 2],
    /// Whether the first is a trigger.
    pub is_trigger: bool,
    /// Where they met; for a trigger, the centre of what entered it. Zero when they part.
    pub point: Vec3,
    /// From the second to the first, when solid things meet.
    pub normal: Vec3,
    /// How fast those were closing.
    pub speed: f32,
}

fn other([first, second]: [Entity; 2], than: Entity) -> Option<Entity> {
    if first == than { Some(second) } else { (second == than).then_some(first) }
}

impl Event {
    /// The other entity, if `entity` is one of the two.
    pub fn other(&self, entity: Entity) -> Option<Entity> {
        other(self.entities, entity)
    }
}

impl Physics {
    /// What met and parted in the last step.
    pub fn events(&self) -> &[Event] {
        &self.space.events
    }

    /// What began to touch or overlap an entity in the last step.
    pub fn began(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        self.changed(Phase::Began, entity)
    }

    /// What ceased to.
    pub fn ended(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        self.changed(Phase::Ended, entity)
    }

    /// What touches or overlaps an entity now.
    pub fn touching(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        self.space.touching().filter_map(move |bodies| other(bodies.map(|body| body.entity), entity))
    }

    fn changed(&self, phase: Phase, entity: Entity) -> impl Iterator<Item = Entity> {
        self.events().iter().filter(move |event| event.phase == phase).filter_map(move |event| event.other(entity))
    }
}
