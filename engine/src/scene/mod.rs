//! Scenes, prefabs and the game's own behaviours. `docs/engine/scenes.md` is their manual.
//!
//! ```no_run
//! use dc_engine::prelude::*;
//!
//! struct Spin(f32);
//!
//! impl FromScene for Spin {
//!     fn from_scene(settings: &Settings, _: &mut Engine) -> Result<Self, Error> {
//!         Ok(Self(settings.get_or("Speed", 1.0)?))
//!     }
//! }
//!
//! impl Behavior for Spin {
//!     fn step(&mut self, me: Entity, engine: &mut Engine) -> Result<(), Error> {
//!         if let Some(transform) = engine.world.transform_mut(me) {
//!             transform.rotate(Vec3::Y, self.0 * engine.clock.delta());
//!         }
//!         Ok(())
//!     }
//! }
//!
//! # fn start(console: Peripherals, cellar: dc_engine::asset::Asset<dc_engine::asset::Scene>) -> Result<(), Error> {
//! let mut engine = Engine::new(console)?.with_behavior::<Spin>("Spin");
//! engine.load_scene(cellar)?;
//! # Ok(())
//! # }
//! ```

mod behavior;
mod load;
mod model;
mod prefab;
mod settings;
mod spawn;
mod transition;
pub(crate) mod zone;

use alloc::string::String;
use alloc::vec::Vec;
use core::mem;

pub use behavior::Behavior;
pub(crate) use behavior::Roll;
pub use prefab::Prefab;
pub use settings::{FromScene, Settings};
pub use transition::Transition;
pub(crate) use transition::{activate, draw_fade, entered};
pub use zone::{SpawnZone, Stock};

use crate::cache::AnyHandle;
use crate::world::Id;
use crate::{Entity, Transform};

/// Which scene is being played, and any change to another.
#[derive(Default)]
pub struct Scenes {
    path: String,
    /// All that the scene names, so that nothing it may need later has to be read during play.
    assets: Vec<AnyHandle>,
    next: Option<Transition>,
    darkness: f32,
    fade_time: f32,
    is_loading: bool,
    awaits_first_step: bool,
    is_first_step: bool,
    /// Where the player came in.
    start: Option<Transform>,
    checkpoint: Option<Entity>,
    makers: Vec<settings::Maker>,
    behaviors: behavior::Behaviors,
    spawner: spawn::Spawner,
}

crate::describe::debug_with!(Scenes {});

impl Scenes {
    /// The path of the scene's converted file, or nothing before the first is loaded.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Whether this is the scene that is being played.
    pub fn is(&self, scene: crate::asset::Asset<crate::asset::Scene>) -> bool {
        self.path.eq_ignore_ascii_case(scene.path())
    }

    /// True in a scene's first step, and after it in the rest of that frame, which has no other step.
    pub fn just_loaded(&self) -> bool {
        self.is_first_step
    }

    /// Whether another scene has been asked for. No steps are played until it has loaded.
    pub fn is_changing(&self) -> bool {
        self.next.is_some()
    }

    /// How far the picture has faded, from 0 to 1 for black.
    pub fn fade(&self) -> f32 {
        self.darkness
    }

    /// The [`SpawnZone`] of this scene that the player was last in.
    pub fn checkpoint(&self) -> Option<Entity> {
        self.checkpoint
    }

    /// Chooses the entity at which the player will [respawn](crate::Engine::respawn), as a saved game might.
    pub fn set_checkpoint(&mut self, entity: Option<Entity>) {
        self.checkpoint = entity;
    }

    pub(crate) fn is_loading(&self) -> bool {
        self.is_loading
    }

    /// The change of scene that has been asked for.
    pub(crate) fn next(&mut self) -> &mut Option<Transition> {
        &mut self.next
    }

    /// Where the player came in, or would have.
    pub(crate) fn start(&self) -> Option<Transform> {
        self.start
    }

    /// The entity that an id means in the scene or prefab that is being spawned.
    pub(crate) fn resolve(&self, id: Id) -> Option<Entity> {
        self.spawner.resolve(id)
    }

    pub(crate) fn begin_frame(&mut self) {
        self.is_first_step = false;
    }

    pub(crate) fn begin_step(&mut self) {
        self.is_first_step = mem::take(&mut self.awaits_first_step);
    }
}
