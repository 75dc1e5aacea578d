//! Scenes, prefabs and the game's own behaviours.

mod transition;
mod zone;

use alloc::string::String;

use crate::Entity;
use crate::world::Id;
pub use transition::{Transition, activate, draw_fade, entered};
pub use zone::SpawnZone;

/// Which scene is being played, and any change to another.
#[derive(Default)]
pub struct Scenes {
    path: String,
    next: Option<Transition>,
    darkness: f32,
    is_loading: bool,
    /// The ids that the scene or prefab being spawned gives its entities, in order of id.
    cast: alloc::vec::Vec<(Id, Entity)>,
}

impl Scenes {
    /// The path of the scene's converted file, or nothing before the first is loaded.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Whether another scene has been asked for. No steps are played until it has loaded.
    pub fn is_changing(&self) -> bool {
        self.next.is_some()
    }

    /// Whether the loading picture is up.
    #[doc(hidden)]
    pub fn is_loading(&self) -> bool {
        self.is_loading
    }

    /// How far the picture has faded, from 0 to 1 for black.
    pub fn fade(&self) -> f32 {
        self.darkness
    }

    /// The entity that an id means in the scene or prefab that is being spawned.
    #[doc(hidden)]
    pub fn resolve(&self, id: Id) -> Option<Entity> {
        self.cast.binary_search_by_key(&id, |member| member.0).ok().map(|index| self.cast[index].1)
    }
}
