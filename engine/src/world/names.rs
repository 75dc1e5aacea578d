//! Names, tags and ids.

use alloc::rc::Rc;
use alloc::vec::Vec;

use hashbrown::HashTable;

use super::{Entity, Id, World, slot};
use crate::Error;

/// Each word is held once. So naming a bullet allocates nothing, and a search compares only addresses.
type Word = Rc<str>;

#[derive(Default)]
pub(super) struct Names {
    words: HashTable<Word>,
    /// These three are indexed by [`Entity::id`].
    names: Vec<Option<(Word, Entity)>>,
    tags: Vec<Option<(Word, Entity)>>,
    ids: Vec<Option<Id>>,
    by_id: HashTable<(Id, Entity)>,
}

impl Names {
    pub fn make_room(&mut self, slots: usize) {
        self.names.resize(slots, None);
        self.tags.resize(slots, None);
        self.ids.resize(slots, None);
    }

    pub fn forget(&mut self, entity: Entity) {
        self.names[slot(entity)] = None;
        self.tags[slot(entity)] = None;
        self.forget_id(entity);
    }

    fn forget_id(&mut self, entity: Entity) {
        if let Some(id) = self.ids[slot(entity)].take()
            && let Ok(entry) = self.by_id.find_entry(hash_id(id), |entry| entry.0 == id)
        {
            entry.remove();
        }
    }

    /// Frees the words that no entity has.
    pub fn sweep(&mut self) {
        self.words.retain(|word| Rc::strong_count(word) > 1);
    }

    fn known(&self, text: &str) -> Option<&Word> {
        self.words.find(hash_text(text), |word| **word == *text)
    }

    fn label(&mut self, text: &str, entity: Entity) -> Option<(Word, Entity)> {
        if text.is_empty() {
            return None;
        }
        if let Some(word) = self.known(text) {
            return Some((word.clone(), entity));
        }
        if self.words.len() == self.words.capacity() {
            self.sweep();
            // Without room to spare, the next word would sweep again.
            self.words.reserve(self.words.len(), |word| hash_text(word));
        }
        let word = Word::from(text);
        self.words.insert_unique(hash_text(text), word.clone(), |word| hash_text(word));
        Some((word, entity))
    }
}

fn search<'a>(labels: &'a [Option<(Word, Entity)>], word: Option<&'a Word>) -> impl Iterator<Item = Entity> {
    word.into_iter().flat_map(|word| labels.iter().flatten().filter(|it| Rc::ptr_eq(&it.0, word)).map(|it| it.1))
}

fn text_of(labels: &[Option<(Word, Entity)>], entity: Entity) -> &str {
    labels.get(slot(entity)).and_then(Option::as_ref).filter(|label| label.1 == entity).map_or("", |label| &label.0)
}

/// The table takes its top bits from 32 or from 64, and the multiplication is one that the SH-4 has.
fn mix(bits: u32) -> u64 {
    let mixed = bits.wrapping_mul(0x9E37_79B1);
    u64::from(mixed) << 32 | u64::from(mixed ^ mixed >> 16)
}

fn hash_id(id: Id) -> u64 {
    mix(id.0 as u32 ^ (id.0 >> 32) as u32)
}

fn hash_text(text: &str) -> u64 {
    mix(text.bytes().fold(0, |hash: u32, byte| hash.wrapping_mul(31).wrapping_add(byte.into())))
}

impl World {
    /// What an entity is called, which may be nothing.
    pub fn name(&self, entity: Entity) -> &str {
        text_of(&self.names.names, entity)
    }

    /// Names an entity. Names need not differ.
    pub fn set_name(&mut self, entity: Entity, name: &str) {
        if self.contains(entity) {
            self.names.names[slot(entity)] = self.names.label(name, entity);
        }
    }

    /// An entity of exactly this name. The search visits every entity, so keep what it finds.
    pub fn find(&self, name: &str) -> Option<Entity> {
        search(&self.names.names, self.names.known(name)).next()
    }

    /// The same among `root` and its descendants, such as the parts of one prefab.
    pub fn find_in(&self, root: Entity, name: &str) -> Option<Entity> {
        let word = self.names.known(name)?;
        core::iter::once(root).chain(self.descendants(root)).find(|&entity| self.name(entity) == &**word)
    }

    /// A word that an entity may share with others, or nothing.
    pub fn tag(&self, entity: Entity) -> &str {
        text_of(&self.names.tags, entity)
    }

    /// Tags an entity, in place of any other tag.
    pub fn set_tag(&mut self, entity: Entity, tag: &str) {
        if self.contains(entity) {
            self.names.tags[slot(entity)] = self.names.label(tag, entity);
        }
    }

    /// Whether an entity has exactly this tag.
    pub fn has_tag(&self, entity: Entity, tag: &str) -> bool {
        !tag.is_empty() && self.tag(entity) == tag
    }

    /// The entities that have exactly this tag.
    pub fn tagged<'a>(&'a self, tag: &str) -> impl Iterator<Item = Entity> + use<'a> {
        search(&self.names.tags, self.names.known(tag))
    }

    /// An entity's id, which unlike an [`Entity`] is the same in every run. Those of scenes have one.
    pub fn id(&self, entity: Entity) -> Option<Id> {
        self.contains(entity).then(|| self.names.ids[slot(entity)])?
    }

    /// Gives an entity an id, unless another has it.
    pub fn set_id(&mut self, entity: Entity, id: Id) -> Result<(), Error> {
        if self.by_id(id).is_some_and(|owner| owner != entity) {
            return Err(Error::new(self.describe(entity), "another entity has the id that it was to be given"));
        }
        if self.contains(entity) {
            self.names.forget_id(entity);
            self.names.ids[slot(entity)] = Some(id);
            self.names.by_id.insert_unique(hash_id(id), (id, entity), |entry| hash_id(entry.0));
        }
        Ok(())
    }

    /// The entity that has an id. This takes the same time however many there are.
    pub fn by_id(&self, id: Id) -> Option<Entity> {
        self.names.by_id.find(hash_id(id), |entry| entry.0 == id).map(|entry| entry.1)
    }

    /// What to call an entity in an error.
    pub(crate) fn describe(&self, entity: Entity) -> &str {
        [self.name(entity), self.tag(entity)].into_iter().find(|word| !word.is_empty()).unwrap_or("an unnamed entity")
    }
}
