//! A sound on its way from the disc, through a queue in RAM, to a ring in sound memory.
//!
//! Going from a load to the music and back costs two seeks, which is up to half a second. So the queue is long, and is
//! refilled in one go when it is nearly empty, while loads wait.

use dc_aica::{Aica, Cursor, Encoding, Header, Settings, Stream};
use dc_formats::sound::SECTOR;
use dc_hal::time::Duration;

use crate::Error;
use crate::asset::Sound;
use crate::cache::{Cache, Handle};
use crate::files::{Buffer, File, SeekFrom};

const QUEUE_SECONDS: u32 = 6;
const MAX_QUEUE_BYTES: usize = 256 << 10;
/// What a turn may write beyond the time that has passed. Filling the ring at once would take two frames.
const CATCH_UP_SECONDS: f32 = 0.05;

pub(super) struct Streaming {
    sound: Handle<Sound>,
    stream: Stream,
    file: File,
    start: Cursor,
    /// Where the file is being read, and where the ring is being written.
    reader: Cursor,
    writer: Cursor,
    /// ADPCM that was not encoded as a loop decodes rightly only from silence, so it has to end and begin again.
    restarts: bool,
    /// Blocks of a sector for each side, in the order of playing.
    queue: Buffer,
    block_len: usize,
    /// In bytes: where the oldest block is, and how much is queued. The newest block may be unfinished.
    front: usize,
    queued: usize,
    is_refilling: bool,
    failed_reads: u8,
    starvations: u32,
}

impl Streaming {
    pub fn open(
        aica: &mut Aica,
        cache: &Cache,
        sound: &Handle<Sound>,
        header: Header,
        loops: bool,
        settings: Settings,
    ) -> Result<Self, Error> {
        let (path, format) = (sound.path(), header.format);
        let opened = cache.with_sound_memory(&mut || aica.stream(format, Duration::MAX));
        let stream = opened.and_then(|mut stream| stream.adjust(|old| *old = settings).map(|()| stream));
        let stream = stream.map_err(|cause| Error::new(path, cause))?;

        let restarts = loops && header.loop_start.is_none() && format.encoding == Encoding::Adpcm;
        let loop_start = (loops && !restarts).then(|| header.loop_start.unwrap_or(0));
        let start = Cursor::new(Header { loop_start, ..header }).map_err(|cause| Error::new(path, cause))?;
        let mut file = cache.files().open(path)?;
        if file.len() < header.file_len() as u64 {
            return Err(Error::new(path, dc_formats::Error::Truncated));
        }
        file.set_urgent(true);
        let block_len = SECTOR * usize::from(format.channels);
        let wanted = format.encoding.bytes(QUEUE_SECONDS * format.rate) * usize::from(format.channels);
        let queue = cache.allocate(path, wanted.clamp(4 * block_len, MAX_QUEUE_BYTES).next_multiple_of(block_len))?;
        Ok(Self {
            sound: sound.clone(),
            stream,
            file,
            start,
            reader: start,
            writer: start,
            restarts,
            queue,
            block_len,
            front: 0,
            queued: 0,
            is_refilling: false,
            failed_reads: 0,
            starvations: 0,
        })
    }

    pub fn is_hungry(&self) -> bool {
        self.reader.wanted().is_some() && (self.is_refilling || self.queued <= self.queue.len() / 2)
    }

    /// The lowest has the drive. One that has begun keeps it, unless another has nothing left.
    pub fn rank(&self) -> (bool, bool, usize) {
        (self.queued >= self.block_len, !self.is_refilling, self.queued)
    }

    /// Queues what the drive has brought, and asks for more. It never waits.
    pub fn read(&mut self, cache: &Cache) -> Result<(), Error> {
        // At most a block of the file in each call, wherever that comes from.
        let limit = self.queued + dc_formats::pack::BLOCK_SIZE;
        while let Some(wanted) = self.reader.wanted() {
            self.is_refilling = self.queued < self.queue.len();
            if !self.is_refilling || self.queued >= limit {
                break;
            }
            let (back, arrived) = (self.wrap(self.front + self.queued), self.queued & (self.block_len - 1));
            let block = back - arrived..back - arrived + self.block_len;
            self.file.seek(SeekFrom::Start((wanted.start + arrived) as u64))?;
            match self.file.try_read(&mut self.queue[back..block.end]) {
                Ok(None) => break,
                Ok(Some(count)) => (self.queued, self.failed_reads) = (self.queued + count, 0),
                Err(error) => {
                    self.failed_reads += 1;
                    let retries = cache.retries(&error, self.failed_reads);
                    return if retries { Ok(()) } else { Err(Error::new(self.sound.path(), error.kind())) };
                }
            }
            if self.queued & (self.block_len - 1) == 0 {
                let len = self.reader.samples(&self.queue[block], wanted.start).map_or(0, |[left, _]| left.len());
                self.reader.advance(len);
                if self.restarts && self.reader.wanted().is_none() {
                    self.reader = self.start;
                }
            }
        }
        Ok(())
    }

    /// Tops up the ring, which has played for so long since the last call.
    pub fn write(&mut self, seconds: f32) -> Result<(), dc_aica::Error> {
        if self.restarts && self.stream.is_done() {
            self.stream.reset()?;
            self.writer = self.start;
        }
        let format = self.stream.format();
        let frames = ((seconds + CATCH_UP_SECONDS).min(2.0) * format.rate as f32) as u32;
        let mut allowance = format.encoding.bytes(frames & !1);
        while self.queued >= self.block_len && allowance > 0 {
            let block = &self.queue[self.front..][..self.block_len];
            let samples = self.writer.wanted().and_then(|wanted| self.writer.samples(block, wanted.start));
            let Some([left, right]) = samples else { break };
            let taken = self.stream.write(&left[..left.len().min(allowance)], right)?;
            self.writer.advance(taken);
            if taken < left.len() {
                break;
            }
            (self.front, self.queued) = (self.wrap(self.front + self.block_len), self.queued - self.block_len);
            allowance -= taken;
        }
        if self.writer.wanted().is_none() { self.stream.finish() } else { Ok(()) }
    }

    pub fn adjust(&mut self, settings: Settings) -> Result<(), dc_aica::Error> {
        self.stream.adjust(|old| *old = settings)
    }

    pub fn is_heard(&self) -> bool {
        self.stream.frames_played() > 0
    }

    pub fn is_done(&self) -> bool {
        !self.restarts && self.stream.is_done()
    }

    /// How many times it has run dry since the last call.
    pub fn take_starvations(&mut self) -> u32 {
        let count = self.stream.starvations();
        count.wrapping_sub(core::mem::replace(&mut self.starvations, count))
    }

    /// Stops the sound. Gives back its file if the drive is still at work on that.
    pub fn close(self) -> Option<File> {
        Some(self.file).filter(File::is_reading)
    }

    fn wrap(&self, offset: usize) -> usize {
        offset.checked_sub(self.queue.len()).unwrap_or(offset)
    }
}
