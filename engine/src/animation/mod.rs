//! Plays the clips of models, and carries entities on their joints.
//!
//! ```no_run
//! # use dc_engine::{Engine, Error, asset::{Asset, Model}};
//! use dc_engine::animation::{Animator, Attachment};
//! use dc_engine::render::Visual;
//!
//! # fn run(engine: &mut Engine, knight: Asset<Model>, sword: Asset<Model>) -> Result<(), Error> {
//! let model = engine.cache.load(knight)?;
//! let mut animator = Animator::new(&model);
//! animator.play("walk");
//! let hero = engine.world.spawn((Visual::new(model), animator));
//! engine.world.spawn_child(hero, (Visual::new(engine.cache.load(sword)?), Attachment::new("hand.R")));
//! # Ok(())
//! # }
//! ```

mod animator;
mod attachment;
mod playback;
mod pose;
#[cfg(all(test, not(target_vendor = "sega")))]
mod tests;

use alloc::string::String;

use dc_formats::scene::{self, Component};

use crate::module::{Module, Order};
use crate::render::Visual;
use crate::{Engine, Entity, Error, println};
pub use animator::Animator;
pub use attachment::Attachment;

static MODULE: Module = Module {
    method: "with_animation",
    component: Some(add_component),
    spawned: Some(start),
    step: Some(step),
    frame: Some(frame),
    ..Module::new(Order::Animation)
};

impl Engine {
    /// Runs [`Animator`]s and [`Attachment`]s, and makes them from the `Animation` and `Attachment` of scenes.
    #[must_use]
    pub fn with_animation(mut self) -> Self {
        self.add_module(&MODULE);
        self
    }

    /// An entity's animator, which is made at rest if it has none. `None` if the entity shows no model.
    pub fn animator(&mut self, entity: Entity) -> Option<&mut Animator> {
        if !self.world.has::<Animator>(entity) {
            let animator = Animator::new(&self.world.get::<Visual>(entity)?.model);
            self.world.insert_one(entity, animator);
            self.add_module(&MODULE);
        }
        self.world.get_mut(entity)
    }
}

/// A scene's `Animation`, until the entity's model is known.
struct Wanted {
    clip: String,
    speed: f32,
    fade: f32,
    loops: bool,
    plays_on_start: bool,
}

fn add_component(engine: &mut Engine, entity: Entity, component: &Component<'_>) -> Result<bool, Error> {
    Ok(match *component {
        Component::Animation(source) => {
            let scene::Animation { clip, speed, blend_duration: fade, loops, plays_on_start, .. } = source;
            engine.world.insert_one(entity, Wanted { clip: clip.into(), speed, fade, loops, plays_on_start })
        }
        Component::Custom(own) if own.is("Attachment") => {
            let joint = own.get::<Option<&str>>("Value")?.map_or_else(|| own.get("Joint"), Ok)?;
            let offset = engine.world.transform(entity).unwrap_or_default();
            engine.world.insert_one(entity, Attachment::new(joint).with_offset(offset))
        }
        _ => false,
    })
}

fn start(engine: &mut Engine, entities: &[Entity]) -> Result<(), Error> {
    for &entity in entities {
        let Some(Wanted { clip, speed, fade, loops, plays_on_start }) = engine.world.remove(entity) else { continue };
        let Some(animator) = engine.animator(entity) else {
            println!("warning: the entity `{}` has an Animation, but no Model", engine.world.name(entity));
            continue;
        };
        (animator.speed, animator.fade) = (speed, fade);
        // The editor writes an `Animation` that names nothing for models that have no clips.
        let is_idle = clip.is_empty() && animator.model().wait()?.model().animations().len() == 0;
        if plays_on_start && !is_idle {
            if loops {
                animator.play(&clip)
            } else {
                animator.play_once(&clip)
            }
            animator.check()?;
        }
    }
    attachment::follow(&mut engine.world, true)
}

fn step(engine: &mut Engine) -> Result<(), Error> {
    let seconds = engine.clock.delta();
    engine.world.routine_mut::<&mut Animator>().try_for_each(|animator| animator.advance(seconds))?;
    attachment::follow(&mut engine.world, false)
}

/// What was attached since the last step must not be drawn at its parent's feet.
fn frame(engine: &mut Engine) -> Result<(), Error> {
    attachment::follow(&mut engine.world, true)
}
