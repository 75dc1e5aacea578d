//! Sound of any length, played from a ring in sound memory that the game keeps filled.

mod lead_in;
mod player;
mod ring;

use alloc::{rc::Rc, sync::Arc};
use core::fmt;

use dc_formats::sound::{Cursor, Format};
use dc_hal::interrupt::Shared;
use dc_hal::time::{Alarm, Duration};

use self::player::Player;
use self::ring::Ring;
use crate::{Aica, Error, Settings};

const SHORTEST_RING: u32 = 4096;
/// Ring lengths are a multiple of this, which suits the allocator, and ADPCM's need to loop on a multiple of four.
const RING_UNIT: u32 = 64;
const LONGEST_RING: u32 = 65_536 - RING_UNIT;
/// The bytes of each side that are written between chances for an interrupt.
const CHUNK: usize = 256;

/// Sound that is played as it is written. Dropping it lets it fade out.
///
/// It starts once it is half full or [finished](Self::finish). If it runs dry, it fades out, and goes on from the same
/// place once it is half full again: nothing is skipped or repeated.
pub struct Stream {
    player: Arc<Shared<Player>>,
    format: Format,
    _watch: Alarm,
    _keeper: Rc<()>,
}

impl Aica {
    /// Opens a stream that holds `buffer` of sound, which is kept between 4,096 and 65,472 frames.
    ///
    /// [`Duration::MAX`] suits music, and gives 1.48 s at 44,100 Hz. A shorter buffer has less delay.
    pub fn stream(&mut self, format: Format, buffer: Duration) -> Result<Stream, Error> {
        format.check()?;
        let milliseconds = buffer.as_secs().min(100) as u32 * 1000 + buffer.subsec_millis();
        let frames = (milliseconds.saturating_mul(format.rate) / 1000).clamp(SHORTEST_RING, LONGEST_RING);
        let frames = frames.next_multiple_of(RING_UNIT);
        let block = self.allocate(format.encoding.bytes(frames) * usize::from(format.channels))?;
        let keeper = Rc::new(());
        let ring = Ring::new(format, block.sides(format.channels), frames);
        let track = self.lease_for_stream(format, &ring.source(), &block, Rc::downgrade(&keeper))?;
        let player = Arc::new(Shared::new(Player::new(track, ring)));
        let watched = Arc::clone(&player);
        let watch = Alarm::every(player::PERIOD, move || watched.lock(Player::watch)).expect("5 ms is a valid period");
        Ok(Stream { player, format, _watch: watch, _keeper: keeper })
    }
}

impl Stream {
    /// What the samples must be.
    pub fn format(&self) -> Format {
        self.format
    }

    /// How many bytes of each channel [`write`](Self::write) would take now.
    pub fn room(&self) -> usize {
        self.player.lock(|player| player.room())
    }

    /// Queues as many whole frames as fit, and returns how many bytes it took of each channel. It never waits for room.
    ///
    /// A mono stream ignores `right`. Otherwise the shorter side decides.
    pub fn write(&mut self, left: &[u8], right: &[u8]) -> Result<usize, Error> {
        let right = if self.format.channels == 1 { left } else { right };
        let len = left.len().min(right.len());
        let mut taken = 0;
        loop {
            let chunk = taken..len.min(taken + CHUNK);
            match self.player.lock(|player| player.write([&left[chunk.clone()], &right[chunk]]))? {
                CHUNK => taken += CHUNK,
                last => return Ok(taken + last),
            }
        }
    }

    /// Queues what it can of a `.dcsnd` stream, and [finishes](Self::finish) at the end of one that does not loop.
    ///
    /// `window` is the part of the file that is at hand, from byte `offset` on. If the next samples are not in it, this
    /// returns the offset to read next: a multiple of 2,048, from which it needs at least 2,048 bytes for each channel.
    pub fn feed(&mut self, cursor: &mut Cursor, window: &[u8], offset: usize) -> Result<Option<usize>, Error> {
        while let Some(wanted) = cursor.wanted() {
            let Some([left, right]) = cursor.samples(window, offset) else { return Ok(Some(wanted.start)) };
            let taken = self.write(left, right)?;
            cursor.advance(taken);
            if taken < left.len() {
                return Ok(None);
            }
        }
        self.finish().map(|()| None)
    }

    /// Says that nothing more is coming, so that what is queued is played however little it is.
    pub fn finish(&mut self) -> Result<(), Error> {
        self.player.lock(Player::finish)
    }

    /// Fades out, and forgets what is queued, ready for the start of another sound. This also clears an error.
    pub fn reset(&mut self) -> Result<(), Error> {
        self.player.lock(Player::reset)
    }

    /// Changes the settings, before or while it plays.
    pub fn adjust(&mut self, change: impl FnOnce(&mut Settings)) -> Result<(), Error> {
        let mut settings = self.player.lock(|player| player.settings());
        change(&mut settings);
        self.player.lock(|player| player.set_settings(settings))
    }

    /// Whether it has been finished, and all of it has been heard.
    pub fn is_done(&self) -> bool {
        self.player.lock(|player| player.is_done())
    }

    /// How many of the frames written since the start or the last reset have been heard, as of at most 5 ms ago.
    pub fn frames_played(&self) -> u64 {
        self.player.lock(|player| player.frames_played())
    }

    /// How many times it has run dry.
    pub fn starvations(&self) -> u32 {
        self.player.lock(|player| player.starvations)
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        // If the chip does not answer, the driver stops the channels when it next looks for free ones.
        let _ = self.reset();
    }
}

impl fmt::Debug for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stream").field("format", &self.format).finish_non_exhaustive()
    }
}
