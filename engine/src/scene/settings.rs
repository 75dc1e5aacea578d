//! Making the game's own types from what a scene says.

use alloc::format;
use core::cell::Cell;

use dc_formats::scene::{FromValue, Object, Property};
use hecs::Component;

use super::{Prefab, Roll};
use crate::cache::{Handle, Kind};
use crate::math::Vec3;
use crate::{Color, Engine, Entity, Error};

/// A component or a [`Behavior`](super::Behavior) that scenes and prefabs can hold.
pub trait FromScene: Sized {
    /// Makes one. Every entity of the file exists and is in its place, but some may not have their components yet.
    fn from_scene(settings: &Settings<'_>, engine: &mut Engine) -> Result<Self, Error>;
}

/// The values that a scene gives a behaviour or a component. Keys match in any letter case, with or without `_`.
///
/// A missing value, or one of the wrong sort, is an error that names the scene, the entity and the key. A key
/// that is never asked for gets a warning.
pub struct Settings<'a> {
    object: Object<'a>,
    owner: Entity,
    /// A bit for each of the first 32 values, which is set until that is asked for.
    unread: Cell<u32>,
}

crate::describe::debug_with!(Settings<'_> { owner });

impl<'a> Settings<'a> {
    pub(super) fn new(object: Object<'a>, owner: Entity) -> Self {
        Self { object, owner, unread: Cell::new(u32::MAX) }
    }

    /// The keys that nothing has asked for.
    pub(super) fn unread(&self) -> impl Iterator<Item = &'a str> {
        self.properties().filter(|&(bit, _)| self.unread.get() & bit != 0).map(|(_, property)| property.name)
    }

    fn properties(&self) -> impl Iterator<Item = (u32, Property<'a>)> {
        (0..u32::BITS).map(|index| 1 << index).zip(self.object.properties.iter())
    }

    #[inline(never)]
    fn note_read(&self, key: &str) {
        if let Some((bit, _)) = self.properties().find(|(_, property)| property.is(key)) {
            self.unread.set(self.unread.get() & !bit);
        }
    }

    /// The entity that they are for.
    pub fn owner(&self) -> Entity {
        self.owner
    }

    /// A `bool`, a number, a `&str` or a list. Ask for an `Option` of one that may be left out.
    pub fn get<T: FromValue<'a>>(&self, key: &str) -> Result<T, Error> {
        self.note_read(key);
        Ok(self.object.get(key)?)
    }

    /// The same with a default.
    pub fn get_or<T: FromValue<'a>>(&self, key: &str, default: T) -> Result<T, Error> {
        self.note_read(key);
        Ok(self.object.get_or(key, default)?)
    }

    /// A list of three numbers.
    pub fn vector(&self, key: &str) -> Result<Vec3, Error> {
        self.get(key).map(Vec3::from_array)
    }

    /// The same with a default.
    pub fn vector_or(&self, key: &str, default: Vec3) -> Result<Vec3, Error> {
        self.get_or(key, default.to_array()).map(Vec3::from_array)
    }

    /// A `!color`, with a default.
    pub fn color_or(&self, key: &str, default: Color) -> Result<Color, Error> {
        self.get_or(key, default.to_rgba()).map(crate::color::from_scene)
    }

    /// An `!entity`. In a prefab, it is the one of this instance.
    pub fn entity(&self, engine: &Engine, key: &str) -> Result<Entity, Error> {
        let found = engine.scenes.resolve(self.get(key)?);
        found.ok_or_else(|| Error::new(&format!("`{key}`"), "the entity that it names is not in this file"))
    }

    /// An `!asset`, such as a model or a sound.
    pub fn asset<K: Kind>(&self, engine: &Engine, key: &str) -> Result<Handle<K>, Error> {
        engine.cache.load_path(self.get(key)?)
    }

    /// An `!asset` that is a prefab, with all that it needs.
    pub fn prefab(&self, engine: &Engine, key: &str) -> Result<Prefab, Error> {
        engine.load_prefab_path(self.get(key)?)
    }
}

/// Gives an entity the type that the game has registered under a name.
#[derive(Clone, Copy)]
pub(super) struct Maker {
    pub name: &'static str,
    /// Only a behaviour has one.
    pub roll: Option<Roll>,
    pub make: fn(&Settings<'_>, &mut Engine) -> Result<(), Error>,
}

impl Engine {
    /// Gives a `T` to each entity of a scene or a prefab that has the key `name`.
    #[must_use]
    pub fn with_component<T: Component + FromScene>(mut self, name: &'static str) -> Self {
        self.scenes.makers.push(Maker {
            name,
            roll: None,
            make: |settings, engine| {
                let component = T::from_scene(settings, engine)?;
                engine.world.insert_one(settings.owner(), component);
                Ok(())
            },
        });
        self
    }
}
