//! Mistakes that a game can run with, but that would leave its author puzzled.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::any::TypeId;
use core::fmt;

use hecs::ArchetypesGeneration;

use crate::animation::{Animator, Attachment};
use crate::audio::AudioSource;
use crate::effects::{Emitter, Shadow, Sprite};
use crate::physics::{Character, Collider, RigidBody};
use crate::{Engine, println};

/// The components that do nothing without a module, and the method that adds it.
const NEEDS: [(TypeId, &str, &str); 9] = [
    (TypeId::of::<Collider>(), "Collider", "with_physics"),
    (TypeId::of::<RigidBody>(), "RigidBody", "with_physics"),
    (TypeId::of::<Character>(), "Character", "with_physics"),
    (TypeId::of::<Animator>(), "Animator", "with_animation"),
    (TypeId::of::<Attachment>(), "Attachment", "with_animation"),
    (TypeId::of::<Sprite>(), "Sprite", "with_sprites"),
    (TypeId::of::<Emitter>(), "Emitter", "with_particles"),
    (TypeId::of::<Shadow>(), "Shadow", "with_shadows"),
    (TypeId::of::<AudioSource>(), "AudioSource", "with_audio"),
];

#[derive(Default)]
pub(crate) struct Warnings {
    /// Each topic, and what was said of it.
    given: Vec<(Box<str>, String)>,
    /// The sets of components that have been checked.
    archetypes: Option<ArchetypesGeneration>,
}

impl Warnings {
    /// Prints a topic's first warning. Later ones allocate nothing.
    #[cold]
    pub fn give(&mut self, topic: &str, text: fmt::Arguments<'_>) {
        if !self.given.iter().any(|(known, _)| **known == *topic) {
            println!("warning: {text}");
            self.given.push((topic.into(), text.to_string()));
        }
    }
}

impl Engine {
    /// What has been printed about components and keys that do nothing. A game's test can check that there is none.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.warnings.given.iter().map(|(_, text)| text.as_str())
    }

    /// Looks for components whose module is absent, but only when an entity has had a new set of them.
    pub(crate) fn check_components(&mut self) {
        let generation = Some(self.world.ecs().archetypes_generation());
        if core::mem::replace(&mut self.warnings.archetypes, generation) == generation {
            return;
        }
        for &(id, name, method) in &NEEDS {
            if !self.modules.iter().any(|module| module.method == method)
                && self.world.ecs().archetypes().any(|archetype| archetype.has_dynamic(id))
            {
                self.warnings.give(name, format_args!("`{name}` does nothing; call Engine::{method}"));
            }
        }
    }
}
