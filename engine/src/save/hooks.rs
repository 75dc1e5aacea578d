//! What the game and the engine's parts do before a save and after a load.

use alloc::rc::Rc;
use core::marker::PhantomData;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::sections::Tag;
use super::{Saves, Sections};
use crate::{Engine, Error};

pub(super) trait Hook {
    fn name(&self) -> &str;
    fn tag(&self) -> Tag;
    fn save(&self, engine: &mut Engine) -> Result<(), Error>;
    /// Whether `load` could read its section.
    fn check(&self, sections: &Sections) -> Result<(), Error>;
    fn load(&self, engine: &mut Engine) -> Result<(), Error>;
}

struct Pair<T, Before, After, Check> {
    name: &'static str,
    tag: Tag,
    before_save: Before,
    after_load: After,
    check: Check,
    value: PhantomData<T>,
}

impl<T, Before, After, Check> Hook for Pair<T, Before, After, Check>
where
    T: Serialize + DeserializeOwned,
    Before: Fn(&mut Engine) -> T,
    After: Fn(&mut Engine, T) -> Result<(), Error>,
    Check: Fn(&T) -> Result<(), Error>,
{
    fn name(&self) -> &str {
        self.name
    }

    fn tag(&self) -> Tag {
        self.tag
    }

    fn save(&self, engine: &mut Engine) -> Result<(), Error> {
        let value = (self.before_save)(engine);
        engine.saves.put_tagged(self.name, self.tag, &value)
    }

    fn check(&self, sections: &Sections) -> Result<(), Error> {
        sections.get_tagged(self.name, self.tag)?.as_ref().map_or(Ok(()), &self.check)
    }

    fn load(&self, engine: &mut Engine) -> Result<(), Error> {
        engine.saves.get_tagged(self.name, self.tag)?.map_or(Ok(()), |value| (self.after_load)(engine, value))
    }
}

pub(super) struct Migration {
    pub from: u32,
    pub run: fn(&mut Sections) -> Result<(), Error>,
}

impl Saves {
    /// Has `before_save` fill a section for every save, and `after_load` take it from every load that has one.
    ///
    /// Hooks run in the order in which they were registered. A name that is registered again loses its earlier hooks.
    pub fn register<T: Serialize + DeserializeOwned + 'static>(
        &mut self,
        name: &'static str,
        before_save: impl Fn(&mut Engine) -> T + 'static,
        after_load: impl Fn(&mut Engine, T) -> Result<(), Error> + 'static,
    ) {
        self.register_tagged(name, None, before_save, after_load, |_| Ok(()));
    }

    /// The same for one of the engine's sections. If `check` finds the value unusable, nothing is loaded.
    pub(crate) fn register_tagged<T: Serialize + DeserializeOwned + 'static>(
        &mut self,
        name: &'static str,
        tag: Tag,
        before_save: impl Fn(&mut Engine) -> T + 'static,
        after_load: impl Fn(&mut Engine, T) -> Result<(), Error> + 'static,
        check: impl Fn(&T) -> Result<(), Error> + 'static,
    ) {
        self.hooks.retain(|hook| hook.name() != name);
        self.hooks.push(Rc::new(Pair { name, tag, before_save, after_load, check, value: PhantomData }));
    }

    /// Has `run` turn the sections of the game's [version](super::SaveFile::with_version) `from` into those of the next.
    ///
    /// An old save goes through each migration from its own version on. A version without one changes nothing.
    pub fn migrate(&mut self, from: u32, run: fn(&mut Sections) -> Result<(), Error>) {
        let place = self.migrations.partition_point(|earlier| earlier.from <= from);
        self.migrations.insert(place, Migration { from, run });
    }
}
