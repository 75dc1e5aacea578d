//! Shares the drive between requests, and turns reads of any offset, length and alignment into reads of whole sectors.
//!
//! Whole sectors go straight to an aligned buffer by DMA, and to any other through a staging buffer. Parts of sectors come
//! from the cache. So the drive is never stopped in mid-sector, nor sent back for a sector that two reads share.

mod cache;
mod job;
mod shared;
#[cfg(all(test, not(target_vendor = "sega")))]
mod tests;

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ptr;

use dc_hal::cache::LINE;
use dc_hal::dma::Buffer;
use dc_hal::time::{Duration, Instant};

use self::cache::Cache;
pub use self::job::{DiscId, Priority, Work};
use self::job::{Job, JobId};
pub use self::shared::{Shared, Ticket};
use crate::transport::{Command, FIRST_FRAME, Outcome, Status, Transport};
use crate::{ErrorKind, SECTOR_SIZE};

/// Enough to spin up, seek and retry.
pub const COMMAND_LIMIT: Duration = Duration::from_secs(10);
const READ_TRIES: u8 = 3;
/// About a tenth of a second at the inner edge: the longest that an urgent job waits for its seek to begin.
const SECTORS_PER_COMMAND: usize = 32;
/// Long beside the seek that a change of job costs.
const SECTORS_PER_TURN: usize = 256;
/// Little enough to copy in an interrupt handler.
const STAGING_SECTORS: usize = 4;
/// The drive's addresses have 24 bits.
const SECTOR_LIMIT: u64 = (1 << 24) - FIRST_FRAME as u64;

#[derive(Clone, Copy, PartialEq)]
enum Destination {
    Direct,
    Staging,
    Cache,
}

/// The command that the drive is working on.
#[derive(Clone, Copy)]
struct Active {
    job: JobId,
    command: Command,
    destination: Destination,
    length: usize,
    deadline: Instant,
}

pub struct Queue {
    transport: Box<dyn Transport>,
    /// In the order of their turns.
    jobs: Vec<Job>,
    active: Option<Active>,
    cache: Cache,
    staging: Buffer,
    disc: DiscId,
    last_job: JobId,
    has_song: bool,
}

impl Queue {
    fn new(transport: Box<dyn Transport>) -> Result<Self, ErrorKind> {
        Ok(Self {
            transport,
            jobs: Vec::with_capacity(8),
            active: None,
            cache: Cache::new()?,
            staging: Buffer::new(STAGING_SECTORS * SECTOR_SIZE).map_err(|_| ErrorKind::OutOfMemory)?,
            disc: DiscId(0),
            last_job: JobId(0),
            has_song: false,
        })
    }

    pub fn disc(&self) -> DiscId {
        self.disc
    }

    /// Whether the pickup is still where CD audio took it, or is about to go there.
    pub fn has_song(&self) -> bool {
        let is_coming = |job: &Job| job.outcome.is_none() && matches!(job.work, Work::Other(Command::Play { .. }));
        self.has_song || self.jobs.iter().any(is_coming)
    }

    pub fn uses_dma(&self) -> bool {
        self.transport.uses_dma()
    }

    pub fn status(&mut self) -> Status {
        self.service();
        if self.active.is_some() {
            return Status::Busy;
        }
        let status = self.transport.status();
        if status.lacks_disc() {
            self.forget_disc();
        }
        status
    }

    /// # Safety
    ///
    /// Nothing else may use `buffer` until the job has an outcome or has been removed and is not being filled.
    unsafe fn add(&mut self, work: Work, buffer: *mut [u8], disc: Option<DiscId>, priority: Priority) -> JobId {
        self.last_job.0 += 1;
        let id = self.last_job;
        let mut job = Job {
            id,
            work,
            disc,
            priority,
            rest: buffer,
            outcome: None,
            is_detached: false,
            turn: 0,
            suspects: 0,
            failures: 0,
        };
        if let Some((sector, skip)) = job.place() {
            if buffer.is_empty() {
                job.outcome = Some(Ok(()));
            } else if u64::from(sector) + (skip + buffer.len()).div_ceil(SECTOR_SIZE) as u64 > SECTOR_LIMIT {
                // What the drive says of any sector past the end.
                job.outcome = Some(Err(ErrorKind::Refused { key: 5, code: 0x21 }));
            }
        }
        self.jobs.push(job);
        self.service();
        id
    }

    fn outcome(&self, id: JobId) -> Option<Outcome> {
        self.jobs.iter().find(|job| job.id == id)?.outcome
    }

    /// Cancels a read. A command that has no reply is still carried out.
    fn remove(&mut self, id: JobId) {
        self.jobs.retain_mut(|job| {
            job.is_detached |= job.id == id && job.outcome.is_none() && job.rest.is_empty();
            job.id != id || job.is_detached
        });
    }

    /// Whether DMA is filling the job's buffer, or was when the job was removed.
    fn is_filling(&self, id: JobId) -> bool {
        self.active.is_some_and(|active| active.job == id && active.destination == Destination::Direct)
    }

    /// Does what can be done without waiting, and says whether a command ended.
    fn service(&mut self) -> bool {
        let mut outcome = self.transport.poll();
        if outcome.is_none() && self.active.is_some_and(|active| Instant::now() > active.deadline) {
            self.transport.abort();
            outcome = Some(Err(ErrorKind::DriveFault));
        }
        if let Some(outcome) = outcome
            && let Some(active) = self.active.take()
        {
            self.conclude(active, outcome);
        }
        self.serve_without_drive();
        self.jobs.retain(|job| !job.is_detached || job.outcome.is_none());
        if self.active.is_none() {
            self.start_next();
        }
        outcome.is_some()
    }

    fn forget_disc(&mut self) {
        self.disc.0 = self.disc.0.wrapping_add(1);
        self.has_song = false;
        self.cache.clear();
    }

    fn conclude(&mut self, active: Active, outcome: Outcome) {
        match (outcome, active.command) {
            (Ok(()), Command::Read { sector }) if active.destination == Destination::Cache => self.cache.filled(sector),
            (Ok(()), Command::Play { .. }) => self.has_song = true,
            (Err(ErrorKind::NoDisc | ErrorKind::DiscChanged), _) => self.forget_disc(),
            // Each of the others would wait as long, to no purpose.
            (Err(ErrorKind::DriveFault), _) => {
                self.jobs.iter_mut().for_each(|job| job.outcome = job.outcome.or(Some(outcome)));
            }
            _ => {}
        }
        let Some(index) = self.jobs.iter().position(|job| job.id == active.job) else { return };
        let job = &mut self.jobs[index];
        let sectors = active.length / SECTOR_SIZE;
        match outcome {
            Ok(()) => {
                (job.failures, job.suspects, job.turn) = (0, job.suspects.saturating_sub(1), job.turn + sectors);
                match active.destination {
                    Destination::Direct => job.advance(active.length),
                    // SAFETY: the command was no longer than the staging buffer or the rest of the job's.
                    Destination::Staging => unsafe { job.copy(self.staging.as_ptr(), active.length) },
                    Destination::Cache => {}
                }
            }
            Err(ErrorKind::Unreadable) if sectors > 1 => job.suspects = sectors,
            Err(ErrorKind::Unreadable) if job.failures + 1 < READ_TRIES => job.failures += 1,
            Err(_) => job.outcome = Some(outcome),
        }
        if job.turn >= SECTORS_PER_TURN {
            job.turn = 0;
            self.jobs[index..].rotate_left(1);
        }
    }

    /// Ends the jobs whose disc has gone, and gives the others what the cache has for them.
    fn serve_without_drive(&mut self) {
        let busy_with = self.active.map(|active| active.job);
        for job in self.jobs.iter_mut().filter(|job| job.outcome.is_none() && Some(job.id) != busy_with) {
            if job.disc.is_some_and(|disc| disc != self.disc) {
                let is_empty = busy_with.is_none() && self.transport.status().lacks_disc();
                job.outcome = Some(Err(if is_empty { ErrorKind::NoDisc } else { ErrorKind::DiscChanged }));
            }
            while job.outcome.is_none()
                && let Some((sector, skip)) = job.place()
                && let Some(bytes) = self.cache.find(sector)
            {
                // SAFETY: this is within both the sector and the job's buffer, which is not the active one.
                unsafe { job.copy(bytes.add(skip), job.rest.len().min(SECTOR_SIZE - skip)) };
            }
        }
    }

    fn start_next(&mut self) {
        let waiting = || self.jobs.iter().filter(|job| job.outcome.is_none());
        let Some(job) = waiting().find(|job| job.priority == Priority::Urgent).or_else(|| waiting().next()) else {
            return;
        };
        let whole = (job.rest.len() / SECTOR_SIZE).min(if job.suspects > 0 { 1 } else { SECTORS_PER_COMMAND });
        let is_direct = self.transport.uses_dma() && suits_dma(job.rest);
        let (command, destination, length) = match job.work {
            Work::Other(command) => (command, Destination::Staging, job.rest.len()),
            Work::Read { sector, skip: 0 } if whole > 0 && is_direct => {
                (Command::Read { sector }, Destination::Direct, whole * SECTOR_SIZE)
            }
            Work::Read { sector, skip: 0 } if whole > 0 => {
                (Command::Read { sector }, Destination::Staging, whole.min(STAGING_SECTORS) * SECTOR_SIZE)
            }
            Work::Read { sector, .. } | Work::ReadAndKeep { sector } => {
                (Command::Read { sector }, Destination::Cache, SECTOR_SIZE)
            }
        };
        let start = match destination {
            Destination::Direct => job.rest.cast(),
            Destination::Staging => self.staging.as_mut_ptr(),
            Destination::Cache => self.cache.vacate(),
        };
        self.has_song &= !matches!(command, Command::Read { .. } | Command::Stop);
        self.active =
            Some(Active { job: job.id, command, destination, length, deadline: Instant::now() + COMMAND_LIMIT });
        // SAFETY: the drive is idle. Each destination is aligned, and left alone while `active` names it.
        unsafe { self.transport.start(command, ptr::slice_from_raw_parts_mut(start, length)) };
    }
}

fn suits_dma(buffer: *mut [u8]) -> bool {
    let is_in_main_ram = cfg!(not(target_vendor = "sega")) || matches!(buffer.addr() >> 24, 0x8C | 0xAC);
    is_in_main_ram && buffer.addr().is_multiple_of(LINE)
}
