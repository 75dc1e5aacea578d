//! Turns reads of any offset and length into reads of whole sectors.
//!
//! Whole sectors go straight to the caller's buffer. Parts of sectors, which include all directory records, come from a
//! few cached ones, so the drive is never stopped in mid-sector.

use alloc::vec::Vec;

use dc_hal::cache::Aligned;

use crate::{Error, SECTOR_SIZE, Sector, SectorSource};

const SLOTS: usize = 8;

pub struct Cache<S> {
    pub source: S,
    buffers: Vec<Aligned<Sector>>,
    /// The sector in each buffer and that buffer's index, the most recently used first.
    order: [(Option<u32>, usize); SLOTS],
}

impl<S: SectorSource> Cache<S> {
    pub fn new(source: S) -> Self {
        let buffers = alloc::vec![Aligned([0; SECTOR_SIZE]); SLOTS];
        Self { source, buffers, order: core::array::from_fn(|index| (None, index)) }
    }

    pub fn clear(&mut self) {
        self.order.iter_mut().for_each(|(sector, _)| *sector = None);
    }

    pub fn sector(&mut self, number: u32) -> Result<&Sector, Error> {
        let rank = self.order.iter().position(|(held, _)| *held == Some(number));
        self.order[..=rank.unwrap_or(SLOTS - 1)].rotate_right(1);
        let (held, index) = &mut self.order[0];
        let buffer = &mut self.buffers[*index].0;
        if rank.is_none() {
            // A failed read leaves the buffer holding neither sector.
            *held = None;
            self.source.read_sectors(number, core::slice::from_mut(buffer))?;
            *held = Some(number);
        }
        Ok(buffer)
    }

    /// Fills `buffer` from `offset` bytes after the start of sector `base`.
    pub fn read(&mut self, base: u32, offset: u32, buffer: &mut [u8]) -> Result<(), Error> {
        let mut sector = base + offset / SECTOR_SIZE as u32;
        let skip = offset as usize % SECTOR_SIZE;
        let (head, rest) = buffer.split_at_mut(buffer.len().min((SECTOR_SIZE - skip) % SECTOR_SIZE));
        let (whole, tail) = rest.as_chunks_mut();
        if !head.is_empty() {
            head.copy_from_slice(&self.sector(sector)?[skip..][..head.len()]);
            sector += 1;
        }
        if !whole.is_empty() {
            self.source.read_sectors(sector, whole)?;
            sector += whole.len() as u32;
        }
        if !tail.is_empty() {
            tail.copy_from_slice(&self.sector(sector)?[..tail.len()]);
        }
        Ok(())
    }
}
