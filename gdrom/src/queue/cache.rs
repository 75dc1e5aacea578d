//! The sectors most recently read in part, and those of folders.

use dc_hal::dma::Buffer;

use crate::{ErrorKind, SECTOR_SIZE};

const SLOTS: usize = 16;

pub struct Cache {
    memory: Buffer,
    /// Kept apart from `memory`, so that using one slot never borrows another that DMA is filling.
    base: *mut u8,
    /// The sector in each slot and that slot's index, the most recently used first.
    order: [(Option<u32>, usize); SLOTS],
}

impl Cache {
    pub fn new() -> Result<Self, ErrorKind> {
        let memory = Buffer::new(SLOTS * SECTOR_SIZE).map_err(|_| ErrorKind::OutOfMemory)?;
        let mut cache = Self { memory, base: core::ptr::null_mut(), order: core::array::from_fn(|slot| (None, slot)) };
        cache.base = cache.memory.as_mut_ptr();
        Ok(cache)
    }

    pub fn clear(&mut self) {
        self.order.iter_mut().for_each(|(sector, _)| *sector = None);
    }

    /// The start of the sector's bytes, if they are here.
    pub fn find(&mut self, sector: u32) -> Option<*const u8> {
        let rank = self.order.iter().position(|(held, _)| *held == Some(sector))?;
        self.order[..=rank].rotate_right(1);
        Some(self.slot(0))
    }

    /// Empties the least recently used slot, for [`Cache::filled`] to name.
    pub fn vacate(&mut self) -> *mut u8 {
        self.order[SLOTS - 1].0 = None;
        self.slot(SLOTS - 1)
    }

    /// An empty slot is never found, so the one that was vacated is still the last.
    pub fn filled(&mut self, sector: u32) {
        self.order.rotate_right(1);
        self.order[0].0 = Some(sector);
    }

    fn slot(&self, rank: usize) -> *mut u8 {
        self.base.wrapping_add(self.order[rank].1 * SECTOR_SIZE)
    }
}
