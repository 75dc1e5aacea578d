//! Mistakes that a game can run with, but that would leave its author puzzled.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::any::TypeId;
use core::fmt;

use dc_formats::scene::Component;
use hecs::ArchetypesGeneration;

use crate::animation::{Animator, Attachment};
use crate::audio::AudioSource;
use crate::effects::{Emitter, Shadow, Sprite};
use crate::physics::{Character, Collider, RigidBody};
use crate::{Engine, println};

/// An optional part of the engine, and the components that do nothing without it.
struct Part {
    /// The method that adds it.
    method: &'static str,
    /// Those that code can spawn.
    types: &'static [(TypeId, &'static str)],
    /// Those of scenes.
    keys: &'static [&'static str],
}

macro_rules! part {
    ($method:ident: [$($type:ident),*], $keys:expr) => {
        Part { method: stringify!($method), types: &[$((TypeId::of::<$type>(), stringify!($type))),*], keys: &$keys }
    };
}

const PARTS: [Part; 10] = [
    part!(with_physics: [Collider, RigidBody, Character], ["Collider", "RigidBody", "Player", "CharacterController"]),
    part!(with_animation: [Animator, Attachment], ["Animation", "Attachment"]),
    part!(with_sprites: [Sprite], ["Sprite"]),
    part!(with_particles: [Emitter], ["Particles"]),
    part!(with_shadows: [Shadow], ["Shadow"]),
    part!(with_audio: [AudioSource], ["Audio"]),
    part!(with_primitives: [], ["Primitive"]),
    part!(with_sky: [], ["SkyGradient"]),
    part!(with_gui: [], ["Widget"]),
    part!(with_adventure: [], ["Character", "Item"]),
];

/// What a scene calls a component, and the method that brings its module, unless that is always there.
pub(crate) fn needs<'a>(component: &Component<'a>) -> Option<(&'a str, &'static str)> {
    let mut keys = PARTS.iter().flat_map(|part| part.keys.iter().map(|&key| (key, part.method)));
    let name = match component {
        Component::Primitive(_) => "Primitive",
        Component::Sprite(_) => "Sprite",
        Component::Animation(_) => "Animation",
        Component::Collider(_) => "Collider",
        Component::RigidBody(_) => "RigidBody",
        Component::Player(_) => "Player",
        Component::Audio(_) => "Audio",
        Component::Control(_) | Component::Widget(_) | Component::UiAction(_) => "Widget",
        Component::Behavior(own) => return Some((own.name, "with_behavior")),
        Component::Custom(own) => return keys.find(|key| own.is(key.0)).or(Some((own.name, "with_component"))),
        _ => return None,
    };
    keys.find(|key| key.0 == name)
}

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
        for &Part { method, types, .. } in &PARTS {
            for &(id, name) in types {
                if !self.modules.iter().any(|module| module.method == method)
                    && self.world.ecs().archetypes().any(|archetype| archetype.has_dynamic(id))
                {
                    self.warnings.give(name, format_args!("`{name}` does nothing; call Engine::{method}"));
                }
            }
        }
    }
}
