//! CD audio, which the drive sends to the sound mixer without the processor's help.

use core::fmt;
use core::ops::Range;

use dc_hal::cd_audio;
use dc_hal::time::Duration;

use super::{Drive, Toc};
use crate::queue::{DiscId, Priority, Ticket, Work};
use crate::transport::{Command, FIRST_FRAME, POSITION_SIZE};
use crate::{Error, ErrorKind, Status};

const SECTORS_PER_SECOND: u32 = 75;
const ENDLESS: u8 = 15;
const PLAYING: u8 = 3;
/// As between two rounds of a song.
const SEEKING: u8 = 4;

/// How often a song plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Repeat {
    /// To its end.
    Once,
    /// Again and again, with a pause while the pickup returns.
    Forever,
}

/// How far a song has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Position {
    /// The song's number.
    pub song: u8,
    /// The time since its start, in steps of 1/75 s.
    pub elapsed: Duration,
    /// Its whole length.
    pub length: Duration,
    /// Whether it is waiting for [`CdAudio::resume`].
    pub is_paused: bool,
}

#[derive(Debug)]
struct Song {
    number: u8,
    sectors: Range<u32>,
    is_paused: bool,
}

/// Plays the disc's audio tracks. Songs count from 1 among those alone, so their numbers are the same in every layout.
///
/// The drive has one pickup: a read that the sector cache cannot answer ends the song. The volume is
/// [`dc_hal::cd_audio::set_level`].
#[derive(Debug)]
pub struct CdAudio {
    drive: Drive,
    toc: Option<(Toc, DiscId)>,
    song: Option<Song>,
}

impl CdAudio {
    /// A player for whatever disc `drive` holds, now or later.
    pub fn new(drive: Drive) -> Self {
        Self { drive, toc: None, song: None }
    }

    /// Plays a song from its start, and waits until it sounds.
    pub fn play(&mut self, song: u8, repeat: Repeat) -> Result<(), Error> {
        self.start_play(song, repeat)?.wait()
    }

    /// The same without waiting for the seek. The first call for a disc waits for its table of contents.
    pub fn start_play(&mut self, song: u8, repeat: Repeat) -> Result<Request, Error> {
        let present = self.drive.shared.lock(|queue| queue.disc());
        let known = self.toc.take().filter(|(_, disc)| *disc == present);
        let (toc, _) = self.toc.insert(known.map_or_else(|| self.drive.identify(), Ok)?);
        let sectors = song.checked_sub(1).and_then(|index| toc.songs().nth(index.into()));
        let sectors = sectors.ok_or(ErrorKind::NoSuchSong)?;
        cd_audio::enable().map_err(ErrorKind::from)?;
        let repeats = if repeat == Repeat::Forever { ENDLESS } else { 0 };
        let command = Command::Play { start: sectors.start, end: sectors.end, repeats };
        self.song = Some(Song { number: song, sectors, is_paused: false });
        Ok(self.start(command))
    }

    /// Holds the song where it is. Nothing happens if none is playing.
    pub fn pause(&mut self) -> Result<(), Error> {
        if self.position()?.is_some() {
            self.start(Command::Pause).wait()?;
            self.song.iter_mut().for_each(|song| song.is_paused = true);
        }
        Ok(())
    }

    /// Goes on after [`pause`](Self::pause).
    pub fn resume(&mut self) -> Result<(), Error> {
        if self.position()?.ok_or(ErrorKind::NotPaused)?.is_paused {
            self.start(Command::Resume).wait()?;
            self.song.iter_mut().for_each(|song| song.is_paused = false);
        }
        Ok(())
    }

    /// Ends the song, and waits for the pickup to come to rest.
    pub fn stop(&mut self) -> Result<(), Error> {
        self.start_stop().wait()
    }

    /// The same without waiting.
    pub fn start_stop(&mut self) -> Request {
        self.song = None;
        self.start(Command::Stop)
    }

    /// Where the song is, or `None` once it has ended. This waits only for a [`Request`] that is still under way.
    pub fn position(&self) -> Result<Option<Position>, Error> {
        let Some(song) = &self.song else { return Ok(None) };
        if !self.drive.shared.lock(|queue| queue.has_song()) {
            return Ok(None);
        }
        let mut reply = [0; POSITION_SIZE];
        self.drive.shared.run(Work::Other(Command::Position), &mut reply, self.disc())?;
        let is_going = matches!(reply[0] & 0xF, PLAYING | SEEKING);
        let sector = u32::from_be_bytes([0, reply[5], reply[6], reply[7]]).saturating_sub(FIRST_FRAME);
        let time_at = |sector: u32| {
            let sectors = sector.min(song.sectors.end).saturating_sub(song.sectors.start);
            Duration::from_secs(sectors.into()) / SECTORS_PER_SECOND
        };
        let (elapsed, length) = (time_at(sector), time_at(song.sectors.end));
        let is_live = !Status::from_code(reply[0]).lacks_disc() && (is_going || song.is_paused);
        Ok(is_live.then_some(Position { song: song.number, elapsed, length, is_paused: song.is_paused }))
    }

    fn disc(&self) -> Option<DiscId> {
        self.toc.as_ref().map(|(_, disc)| *disc)
    }

    fn start(&self, command: Command) -> Request {
        // SAFETY: the buffer is empty.
        Request(unsafe { self.drive.shared.submit(Work::Other(command), &mut [], self.disc(), Priority::Urgent) })
    }
}

/// An order to the player. It is carried out even if this is dropped.
pub struct Request(Ticket);

impl Request {
    /// Whether [`wait`](Self::wait) would return at once.
    pub fn is_done(&self) -> bool {
        self.0.is_done()
    }

    /// Waits for the outcome.
    pub fn wait(self) -> Result<(), Error> {
        Ok(self.0.wait()?)
    }
}

impl fmt::Debug for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Request").finish_non_exhaustive()
    }
}
