//! Who makes room when memory is short: whatever has gone unused for longest.

use alloc::vec::Vec;

use super::Cache;
use super::record::{Phase, Stored};
use crate::files::Buffer;
use crate::{Error, ErrorKind};

/// An asset is not unloaded in the frame that used it, nor in the next, which probably will.
pub(super) const KEPT_FRAMES: u32 = 2;
/// What assets leave of the heap, in one piece, for allocations that cannot fail gracefully and for open files.
const HEADROOM: usize = 256 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Memory {
    Ram,
    Video,
    Sound,
}

/// The most bytes that assets may hold of each memory. By default, that is all there is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Budget {
    /// Main memory.
    pub ram: usize,
    /// Video memory.
    pub video: usize,
    /// Sound memory, not counting streams.
    pub sound: usize,
}

impl Budget {
    /// Sets [`ram`](Self::ram).
    #[must_use]
    pub const fn with_ram(self, ram: usize) -> Self {
        Self { ram, ..self }
    }

    /// Sets [`video`](Self::video).
    #[must_use]
    pub const fn with_video(self, video: usize) -> Self {
        Self { video, ..self }
    }

    /// Sets [`sound`](Self::sound).
    #[must_use]
    pub const fn with_sound(self, sound: usize) -> Self {
        Self { sound, ..self }
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self { ram: usize::MAX, video: usize::MAX, sound: usize::MAX }
    }
}

/// What a [`Cache`] holds, and has done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// How many assets have a handle.
    pub assets: usize,
    /// How many of those are being filled.
    pub pending: usize,
    /// The bytes that their contents take of main memory.
    pub ram: usize,
    /// The same for video memory.
    pub video: usize,
    /// The same for sound memory.
    pub sound: usize,
    /// How many times an asset has made room for another. If this rises in every frame, too much is in use at once.
    pub unloads: u32,
    /// How many reads have been tried again.
    pub retries: u32,
}

impl Cache {
    /// What it holds, and has done. This takes constant time.
    pub fn statistics(&self) -> Statistics {
        let [ram, video, sound] = self.0.held.each_ref().map(|held| held.get());
        let (assets, pending) = (self.0.assets.borrow().len(), self.0.pending.get());
        Statistics { assets, pending, ram, video, sound, unloads: self.0.unloads.get(), retries: self.0.retries.get() }
    }

    /// Limits what assets may hold, from the next fill or upload on. This keeps memory for the game's own use.
    pub fn set_budget(&self, budget: Budget) {
        self.0.budget.set(budget);
    }

    /// Unloads assets until the heap has `bytes` in one piece for the game, and says whether it could.
    pub fn make_room(&self, bytes: usize) -> bool {
        while !heap_has(bytes) {
            if !self.unload_oldest(Memory::Ram) {
                return false;
            }
        }
        true
    }

    /// Makes sure that an asset's allocations of so many bytes in all will succeed.
    pub(crate) fn reserve(&self, name: &str, bytes: usize) -> Result<(), Error> {
        if self.fit_budget(Memory::Ram, bytes) && self.make_room(bytes.saturating_add(HEADROOM)) {
            return Ok(());
        }
        Err(Error::new(name, ErrorKind::OutOfMemory(bytes)))
    }

    pub(crate) fn allocate(&self, name: &str, len: usize) -> Result<Buffer, Error> {
        while self.fit_budget(Memory::Ram, len) {
            if let Some(buffer) = Buffer::new(len).ok().filter(|_| heap_has(HEADROOM)) {
                return Ok(buffer);
            }
            if !self.unload_oldest(Memory::Ram) {
                break;
            }
        }
        Err(Error::new(name, ErrorKind::OutOfMemory(len)))
    }

    pub(super) fn allocate_copy(&self, name: &str, bytes: &[u8]) -> Result<Buffer, Error> {
        let mut buffer = self.allocate(name, bytes.len())?;
        buffer.copy_from_slice(bytes);
        Ok(buffer)
    }

    /// What the budget has left.
    pub(super) fn spare(&self, memory: Memory) -> usize {
        let Budget { ram, video, sound } = self.0.budget.get();
        [ram, video, sound][memory as usize].saturating_sub(self.0.held[memory as usize].get())
    }

    pub(super) fn fit_budget(&self, memory: Memory, bytes: usize) -> bool {
        while self.spare(memory) < bytes {
            if !self.unload_oldest(memory) {
                return false;
            }
        }
        true
    }

    pub(super) fn unload_oldest(&self, memory: Memory) -> bool {
        self.unload_oldest_of(memory, &|_| true)
    }

    pub(super) fn unload_oldest_of(&self, memory: Memory, helps: &dyn Fn(&dyn Stored) -> bool) -> bool {
        let can_go = |stored: &dyn Stored| {
            let record = stored.record();
            let can_return = memory != Memory::Ram || record.has_file && record.phase() == Phase::Filled;
            record.held(memory) > 0 && record.age() >= KEPT_FRAMES && can_return && !stored.is_lent(memory)
        };
        let candidates = self.assets().filter(|stored| can_go(&**stored) && helps(&**stored));
        let Some(oldest) = candidates.min_by_key(|stored| !stored.record().age()) else { return false };
        oldest.unload(memory);
        self.0.unloads.update(|unloads| unloads.wrapping_add(1));
        true
    }
}

fn heap_has(bytes: usize) -> bool {
    let mut probe = Vec::<u8>::new();
    let fits = probe.try_reserve_exact(bytes).is_ok();
    // The compiler takes an allocation that nothing uses to succeed.
    core::hint::black_box(&probe);
    fits
}
