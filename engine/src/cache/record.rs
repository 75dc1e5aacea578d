//! What the cache knows of an asset. Only [`Slot`] is generic, so the policy is compiled once.

use alloc::boxed::Box;
use alloc::rc::Rc;
use core::any::Any;
use core::cell::{Cell, RefCell};

use super::fill::Reading;
use super::memory::{KEPT_FRAMES, Memory};
use super::{Cache, Handle, Kind};
use crate::Error;
use crate::asset::Texture;
use crate::files::Buffer;

/// How far its copy in RAM has got.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Phase {
    Empty,
    Reading,
    /// Waiting for its textures.
    Linking,
    Filled,
    Failed,
}

impl Phase {
    pub fn is_pending(self) -> bool {
        matches!(self, Self::Reading | Self::Linking)
    }
}

pub(super) struct Record {
    phase: Cell<Phase>,
    /// The last frame in which something used it.
    pub wanted_in: Cell<u32>,
    pub cache: Cache,
    pub path: Box<str>,
    pub has_file: bool,
    pub was_filled: Cell<bool>,
    held: [Cell<usize>; 3],
    pub reading: Cell<Option<Box<Reading>>>,
    pub failed_reads: Cell<u8>,
    error: RefCell<Option<Error>>,
    /// Whether the game has yet to be told of the error.
    pub has_news: Cell<bool>,
}

impl Record {
    pub fn new(cache: &Cache, path: &str, has_file: bool) -> Self {
        Self {
            phase: Cell::new(Phase::Empty),
            wanted_in: Cell::new(cache.0.frame.get().wrapping_sub(KEPT_FRAMES)),
            cache: cache.clone(),
            path: path.into(),
            has_file,
            was_filled: Cell::new(false),
            held: Default::default(),
            reading: Cell::new(None),
            failed_reads: Cell::new(0),
            error: RefCell::new(None),
            has_news: Cell::new(false),
        }
    }

    #[inline]
    pub fn phase(&self) -> Phase {
        self.phase.get()
    }

    pub fn enter(&self, phase: Phase) {
        let (shared, was_pending) = (&self.cache.0, self.phase.replace(phase).is_pending());
        if phase.is_pending() && !was_pending {
            if shared.pending.replace(shared.pending.get() + 1) == 0 {
                shared.finished.take();
            }
        } else if was_pending && !phase.is_pending() {
            shared.pending.update(|pending| pending - 1);
            shared.finished.update(|(count, reported)| (count + 1, reported));
        }
        self.was_filled.update(|was_filled| was_filled || phase == Phase::Filled);
    }

    #[inline]
    pub fn want(&self) {
        self.wanted_in.set(self.cache.0.frame.get());
    }

    /// Frames since it was last used.
    pub fn age(&self) -> u32 {
        self.cache.0.frame.get().wrapping_sub(self.wanted_in.get())
    }

    pub fn held(&self, memory: Memory) -> usize {
        self.held[memory as usize].get()
    }

    pub fn hold(&self, memory: Memory, bytes: usize) {
        let before = self.held[memory as usize].replace(bytes);
        self.cache.0.held[memory as usize].update(|total| total - before + bytes);
    }

    pub fn is_uploaded(&self) -> bool {
        self.held(Memory::Video) + self.held(Memory::Sound) > 0
    }

    pub fn is_ready(&self) -> bool {
        self.phase() == Phase::Filled || self.is_uploaded()
    }

    /// Starts to fill it, unless it can be used already. One that failed is tried again.
    pub fn request(&self) {
        if !self.is_uploaded() {
            self.request_bytes();
        }
    }

    pub fn request_bytes(&self) {
        if self.has_file && matches!(self.phase(), Phase::Empty | Phase::Failed) {
            self.failed_reads.set(0);
            self.has_news.set(false);
            self.enter(Phase::Reading);
        }
    }

    /// Something wanted its bytes and has no way to return an error.
    #[cold]
    pub fn miss(&self) {
        if let Err(error) = self.check() {
            self.cache.report(error);
        }
        self.request_bytes();
    }

    pub fn fail(&self, error: Error) {
        self.error.replace(Some(error));
        self.has_news.set(true);
        self.enter(Phase::Failed);
    }

    pub fn check(&self) -> Result<(), Error> {
        self.has_news.set(false);
        self.error.borrow().as_ref().filter(|_| self.phase() == Phase::Failed).cloned().map_or(Ok(()), Err)
    }
}

impl Drop for Record {
    fn drop(&mut self) {
        self.enter(Phase::Empty);
        [Memory::Ram, Memory::Video, Memory::Sound].into_iter().for_each(|memory| self.hold(memory, 0));
        // A weak link would keep the slot's memory.
        self.cache.0.assets.borrow_mut().retain(|(_, weak)| weak.strong_count() > 0);
    }
}

pub(super) struct Slot<K: Kind> {
    pub record: Record,
    pub data: RefCell<Option<Rc<K::Data>>>,
    pub device: K::Device,
}

impl<K: Kind> Slot<K> {
    pub fn new(record: Record) -> Self {
        Self { record, data: RefCell::new(None), device: Default::default() }
    }

    pub fn store(&self, data: K::Data) {
        K::note(&self.device, &data);
        self.record.hold(Memory::Ram, K::size(&data));
        self.data.replace(Some(Rc::new(data)));
    }
}

/// A [`Slot`] of any kind.
pub(super) trait Stored: Any {
    fn record(&self) -> &Record;

    /// How many bytes from the start of a file show whether the rest is needed, and the test for that.
    fn head(&self) -> Option<Head>;

    fn decode(&self, file: Buffer) -> Result<(), Error>;

    /// The first of its textures that has never been filled.
    fn awaited_texture(&self) -> Option<Handle<Texture>>;

    fn is_lent(&self, memory: Memory) -> bool;

    fn unload(&self, memory: Memory);
}

/// A length, and a function that is given so much of a file and says whether that is enough.
pub type Head = (usize, fn(&[u8]) -> bool);

impl<K: Kind> Stored for Slot<K> {
    fn record(&self) -> &Record {
        &self.record
    }

    fn head(&self) -> Option<Head> {
        K::HEAD
    }

    fn decode(&self, file: Buffer) -> Result<(), Error> {
        K::decode(file, &self.record.path, &self.record.cache).map(|data| self.store(data))
    }

    fn awaited_texture(&self) -> Option<Handle<Texture>> {
        let data = self.data.borrow();
        K::textures(data.as_deref()?).iter().find(|texture| !texture.slot().record.was_filled.get()).cloned()
    }

    fn is_lent(&self, memory: Memory) -> bool {
        match memory {
            Memory::Ram => self.data.borrow().as_ref().is_some_and(|data| Rc::strong_count(data) > 1),
            _ => K::is_lent(&self.device),
        }
    }

    fn unload(&self, memory: Memory) {
        self.record.hold(memory, 0);
        if memory == Memory::Ram {
            self.record.enter(Phase::Empty);
            self.data.take();
        } else {
            K::unload(&self.device);
        }
    }
}
