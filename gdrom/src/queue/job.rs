//! One request in the queue.

use crate::SECTOR_SIZE;
use crate::transport::{Command, Outcome};

/// Counts the discs that the drive has held, so that nothing meant for one is read from the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DiscId(pub(super) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JobId(pub(super) u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Priority {
    /// Takes turns with its like, while nothing urgent waits.
    Background,
    /// Goes first as soon as the present command ends.
    Urgent,
}

#[derive(Clone, Copy)]
pub enum Work {
    /// From `skip` bytes into `sector`.
    Read {
        sector: u32,
        skip: usize,
    },
    /// The same, leaving whole sectors in the cache too.
    ReadAndKeep {
        sector: u32,
    },
    Other(Command),
}

pub(super) struct Job {
    pub id: JobId,
    pub work: Work,
    /// `None` if any disc will do.
    pub disc: Option<DiscId>,
    pub priority: Priority,
    /// The part of the buffer that is still to be filled.
    pub rest: *mut [u8],
    pub outcome: Option<Outcome>,
    /// Nobody will collect the outcome.
    pub is_detached: bool,
    /// Sectors read since it last let the others go ahead.
    pub turn: usize,
    /// Sectors to take one at a time, because one of them was unreadable.
    pub suspects: usize,
    pub failures: u8,
}

impl Job {
    /// The sector that it needs next, and how much of that to skip.
    pub fn place(&self) -> Option<(u32, usize)> {
        match self.work {
            Work::Read { sector, skip } => Some((sector, skip)),
            Work::ReadAndKeep { sector } => Some((sector, 0)),
            Work::Other(_) => None,
        }
    }

    /// # Safety
    ///
    /// `count` bytes must be readable at `from`, and fit the rest of the buffer, which no command may be filling.
    pub unsafe fn copy(&mut self, from: *const u8, count: usize) {
        // SAFETY: the caller's contract is the same.
        unsafe { from.copy_to_nonoverlapping(self.rest.cast(), count) };
        self.advance(count);
    }

    pub fn advance(&mut self, count: usize) {
        let start = self.rest.cast::<u8>().wrapping_add(count);
        self.rest = core::ptr::slice_from_raw_parts_mut(start, self.rest.len() - count);
        match &mut self.work {
            Work::Read { sector, skip } => {
                *sector += ((*skip + count) / SECTOR_SIZE) as u32;
                *skip = (*skip + count) % SECTOR_SIZE;
            }
            Work::ReadAndKeep { sector } => *sector += (count / SECTOR_SIZE) as u32,
            Work::Other(_) => {}
        }
        if self.rest.is_empty() {
            self.outcome = Some(Ok(()));
        }
    }
}
