//! What games hold.

use alloc::rc::Rc;
use core::fmt;
use core::hash::{Hash, Hasher};

use super::Kind;
use super::local::Local;
use super::record::{Phase, Record, Slot, Stored};
use crate::{Error, ErrorKind};

/// Where an asset is in its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// It is being filled, or is waiting for its turn.
    Created,
    /// It is in RAM, and its textures have been filled too.
    Filled,
    /// It is in video or sound memory.
    Uploaded,
    /// It made room for another, and is filled again when it is next wanted.
    Unloaded,
    /// It could not be filled. [`Handle::poll`] says why.
    Failed,
}

/// An asset, which lives for as long as any of its handles. A handle is one word, and cloning it counts a reference.
///
/// # Panics
///
/// If it is used or dropped while interrupts are masked, as they are in a handler.
pub struct Handle<K: Kind>(Local<Slot<K>>);

impl<K: Kind> Handle<K> {
    pub(super) fn new(slot: Rc<Slot<K>>) -> Self {
        Self(Local::new(slot))
    }

    #[inline]
    pub(super) fn slot(&self) -> &Slot<K> {
        self.0.get()
    }

    /// Its contents, or `None` while they are being filled. If they cannot be, the next `Engine::draw` fails.
    ///
    /// An asset is not unloaded while the result is held, nor in this frame or the next.
    #[inline]
    pub fn get(&self) -> Option<Rc<K::Data>> {
        let Slot { record, data, .. } = self.slot();
        record.want();
        if record.phase() != Phase::Filled {
            record.miss();
            return None;
        }
        data.borrow().clone()
    }

    /// Its contents, which it waits for if need be.
    pub fn wait(&self) -> Result<Rc<K::Data>, Error> {
        let slot = self.slot();
        slot.record.want();
        slot.record.request_bytes();
        slot.record.cache.wait_for(slot)?;
        slot.data.borrow().clone().ok_or_else(|| Error::new(self.path(), ErrorKind::Invalid("it has no contents")))
    }

    /// Whether it can be used without waiting, or why it never can. One that was unloaded starts to be filled.
    pub fn poll(&self) -> Result<bool, Error> {
        poll(&self.slot().record)
    }

    /// Where it is in its life.
    pub fn stage(&self) -> Stage {
        stage(&self.slot().record)
    }

    /// Its file, or the name that it was given when it was made in code.
    pub fn path(&self) -> &str {
        &self.slot().record.path
    }

    /// A number that no other living asset has.
    #[inline]
    pub fn id(&self) -> usize {
        self.0.address()
    }

    /// Another handle to it, whose type does not say the kind.
    pub fn erase(&self) -> AnyHandle {
        AnyHandle::new(self.0.get().clone())
    }
}

impl<K: Kind> Clone for Handle<K> {
    #[inline]
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<K: Kind> Eq for Handle<K> {}

impl<K: Kind> PartialEq for Handle<K> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl<K: Kind> Hash for Handle<K> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id().hash(state);
    }
}

impl<K: Kind> fmt::Debug for Handle<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.erase().fmt(f)
    }
}

/// Keeps an asset of any kind alive.
#[derive(Clone)]
pub struct AnyHandle(Local<dyn Stored>);

impl AnyHandle {
    pub(super) fn new(stored: Rc<dyn Stored>) -> Self {
        Self(Local::new(stored))
    }

    /// As [`Handle::poll`].
    pub fn poll(&self) -> Result<bool, Error> {
        poll(self.0.get().record())
    }

    /// Waits until it can be used.
    pub fn wait(&self) -> Result<(), Error> {
        let stored = &**self.0.get();
        stored.record().request();
        if stored.record().is_ready() { Ok(()) } else { stored.record().cache.wait_for(stored) }
    }

    /// Where it is in its life.
    pub fn stage(&self) -> Stage {
        stage(self.0.get().record())
    }

    /// As [`Handle::path`].
    pub fn path(&self) -> &str {
        &self.0.get().record().path
    }
}

impl fmt::Debug for AnyHandle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({:?})", self.path(), self.stage())
    }
}

fn poll(record: &Record) -> Result<bool, Error> {
    record.want();
    record.check()?;
    record.request();
    Ok(record.is_ready())
}

fn stage(record: &Record) -> Stage {
    match record.phase() {
        _ if record.is_uploaded() => Stage::Uploaded,
        Phase::Reading | Phase::Linking => Stage::Created,
        Phase::Filled => Stage::Filled,
        Phase::Empty => Stage::Unloaded,
        Phase::Failed => Stage::Failed,
    }
}
