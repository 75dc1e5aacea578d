//! Brings files into RAM, a slice at a time. One is read at a time, since each change of file costs a seek.

use alloc::boxed::Box;
use alloc::rc::Weak;

use dc_hal::time::{self, Duration, Instant, TICKS_PER_SECOND};

use super::memory::Memory;
use super::record::{Phase, Record, Stored};
use super::{Cache, Handle};
use crate::Error;
use crate::asset::{Sound, Texture};
use crate::files::{self, Buffer, File, SeekFrom};

/// How many times running a read may fail. The driver has tries of its own within each.
const MAX_FAILED_READS: u8 = 3;
/// Background work starts no further slice after this long.
const WORK_TICKS: u64 = TICKS_PER_SECOND as u64 / 500;
/// However hungry the streams are, loads get a turn this often.
const YIELD_TICKS: u64 = TICKS_PER_SECOND as u64;
const NAP: Duration = Duration::from_millis(1);

/// Something that reads the disc against the clock.
pub(crate) trait Streamer {
    /// Does what is due, and says whether it wants the drive to itself for now.
    fn feed(&self) -> bool;
}

pub(super) struct Reading {
    file: File,
    buffer: Buffer,
}

impl Cache {
    /// Fills for about 2 ms, or until it would have to wait for the drive, and says whether everything is filled.
    pub fn work(&self) -> bool {
        if !self.is_idle() {
            let start = Instant::now().ticks();
            while self.advance_oldest() && Instant::now().ticks() - start < WORK_TICKS {}
        }
        self.is_idle()
    }

    /// Waits for all that has been requested. It gives the first failure that the game has not been told of.
    pub fn finish(&self) -> Result<(), Error> {
        self.finish_with(&mut || Ok(()))
    }

    pub(super) fn finish_with(&self, meanwhile: &mut dyn FnMut() -> Result<(), Error>) -> Result<(), Error> {
        while !self.is_idle() {
            self.0.has_waited.set(true);
            meanwhile()?;
            if !self.advance_oldest() {
                time::delay(NAP);
            }
        }
        // All are marked as told, since one missing texture fails every model that has it.
        let mut outcome = Ok(());
        for stored in self.assets().filter(|stored| stored.record().has_news.get()) {
            outcome = outcome.and(stored.record().check());
        }
        outcome
    }

    /// Whether nothing is waiting to be filled.
    pub fn is_idle(&self) -> bool {
        self.0.pending.get() == 0
    }

    /// From 0 to 1, how much has been filled of what was requested since the cache was last idle. It never falls back.
    pub fn progress(&self) -> f32 {
        let (pending, (finished, reported)) = (self.0.pending.get(), self.0.finished.get());
        if pending == 0 {
            return 1.0;
        }
        let begun: f32 = self.assets().map(|stored| share_read(stored.record())).sum();
        let progress = ((finished as f32 + begun) / (finished + pending) as f32).max(reported);
        self.0.finished.set((finished, progress));
        progress
    }

    pub(crate) fn set_streamer(&self, streamer: Weak<dyn Streamer>) {
        self.0.streamer.replace(Some(streamer));
    }

    /// Decides whether a read that has failed so many times running is tried again, and prepares for that.
    pub(crate) fn retries(&self, error: &files::Error, failures: u8) -> bool {
        use dc_gdrom::ErrorKind::{DiscChanged, DriveFault, NoDisc, Unreadable};
        use files::ErrorKind::{Disc, Host, Pack};
        let may_pass = matches!(error.kind(), Disc(Unreadable | DriveFault | NoDisc | DiscChanged) | Host | Pack(_));
        if !may_pass || failures >= MAX_FAILED_READS {
            return false;
        }
        self.0.retries.update(|retries| retries.wrapping_add(1));
        if let (Disc(DiscChanged), Some(disc)) = (error.kind(), self.0.files.borrow().disc()) {
            // If this fails, so does the next try, which names the file.
            let _ = disc.remount();
        }
        true
    }

    /// Fills one asset ahead of the others. This ends, since every command of the drive has a time limit.
    pub(super) fn wait_for(&self, stored: &dyn Stored) -> Result<(), Error> {
        while stored.record().phase().is_pending() {
            self.0.has_waited.set(true);
            if !(self.has_turn() && self.advance(stored)) {
                time::delay(NAP);
            }
        }
        stored.record().check()
    }

    fn advance_oldest(&self) -> bool {
        self.has_turn()
            && self.assets().find(|stored| stored.record().phase().is_pending()).is_some_and(|it| self.advance(&*it))
    }

    /// Says whether the streams want the drive to themselves.
    pub(crate) fn feed_streams(&self) -> bool {
        let streamer = self.0.streamer.borrow().as_ref().and_then(Weak::upgrade);
        streamer.is_some_and(|streamer| streamer.feed())
    }

    fn has_turn(&self) -> bool {
        let now = Instant::now();
        let has_turn = !self.feed_streams() || now.ticks() - self.0.last_turn.get().ticks() > YIELD_TICKS;
        if has_turn {
            self.0.last_turn.set(now);
        }
        has_turn
    }

    /// Does one slice of work, and says whether there was any to do without waiting.
    fn advance(&self, stored: &dyn Stored) -> bool {
        match stored.record().phase() {
            Phase::Reading => self.read(stored).unwrap_or_else(|error| {
                stored.record().fail(error);
                true
            }),
            Phase::Linking => self.link(stored).is_none_or(|texture| self.advance(texture.slot())),
            // Feeding the streams has finished it.
            _ => true,
        }
    }

    /// Ends the wait for textures, or gives the one that is in the way.
    pub(super) fn link(&self, stored: &dyn Stored) -> Option<Handle<Texture>> {
        let record = stored.record();
        let Some(texture) = stored.awaited_texture() else {
            record.enter(Phase::Filled);
            return None;
        };
        let Err(error) = texture.slot().record.check() else {
            texture.slot().record.request();
            return Some(texture);
        };
        stored.unload(Memory::Ram);
        record.fail(error.within(&record.path));
        None
    }

    fn read(&self, stored: &dyn Stored) -> Result<bool, Error> {
        let record = stored.record();
        let Some(mut reading) = record.reading.take() else {
            let opened = self.0.files.borrow().open(&record.path);
            let file = match opened {
                Ok(file) => file,
                Err(error) => return self.survive(record, error).map(|()| false),
            };
            let len = stored.head().map_or(usize::MAX, |(len, _)| len).min(file.len() as usize);
            record.reading.set(Some(Box::new(Reading { buffer: self.allocate(&record.path, len)?, file })));
            return Ok(true);
        };
        let Reading { file, buffer } = &mut *reading;
        let rest = &mut buffer[file.position() as usize..];
        let has_moved = match file.try_read(rest) {
            Ok(count) => count.inspect(|_| record.failed_reads.set(0)).is_some(),
            Err(error) => self.survive(record, error).map(|()| false)?,
        };
        if file.position() as usize == buffer.len() {
            if file.position() == file.len() || stored.head().is_some_and(|(_, is_enough)| is_enough(buffer)) {
                let Reading { file, buffer } = *reading;
                drop(file);
                stored.decode(buffer)?;
                record.enter(Phase::Linking);
                self.link(stored);
                return Ok(true);
            }
            *buffer = self.allocate(&record.path, file.len() as usize)?;
            file.seek(SeekFrom::Start(0))?;
        }
        record.reading.set(Some(reading));
        Ok(has_moved)
    }

    fn survive(&self, record: &Record, error: files::Error) -> Result<(), Error> {
        record.failed_reads.update(|failures| failures + 1);
        if self.retries(&error, record.failed_reads.get()) {
            return Ok(());
        }
        Err(Error::new(&record.path, error.kind()))
    }
}

impl Handle<Sound> {
    /// Fills a slice ahead of its turn, because it is waiting to be heard. Says whether there was anything to fill.
    pub(crate) fn hurry(&self) -> bool {
        let slot = self.slot();
        let is_pending = slot.record.phase().is_pending();
        if is_pending {
            slot.record.cache.advance(slot);
        }
        is_pending
    }
}

fn share_read(record: &Record) -> f32 {
    let reading = record.reading.take();
    let share = match &reading {
        Some(reading) => reading.file.position() as u32 as f32 / (reading.file.len() as u32).max(1) as f32,
        None if record.phase() == Phase::Linking => 1.0,
        None => 0.0,
    };
    record.reading.set(reading);
    share
}
