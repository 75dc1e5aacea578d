//! The driver: who has which channel, and until when.

use alloc::rc::{Rc, Weak};
use alloc::vec::Vec;

use dc_formats::sound::Format;
use dc_hal::time::{self, Duration, Instant, TICKS_PER_SECOND, TimedOut};
use dc_hal::{cd_audio, g2, token};

use crate::memory::{Block, Heap, MemoryUse};
use crate::registers::{self, CHANNEL_COUNT};
use crate::settings::attenuation;
use crate::track::{Source, Track};
use crate::{Error, Settings, Sound};

/// A channel's monitor is not trusted until its key has had time to act.
const KEY_TICKS: u64 = TICKS_PER_SECOND as u64 / 10_000;
const NEVER: u64 = u64::MAX;
/// Longer than the default release.
const FADE_LIMIT: Duration = Duration::from_millis(30);

/// One playing of a [`Sound`]. After that has ended, using this does nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Voice(u32);

/// Channels that are in use, and the memory that they may read.
#[derive(Debug)]
struct Lease {
    voice: Voice,
    track: Track,
    _block: Rc<Block>,
    /// The sound lasts at least until this tick, so there is no need to ask the chip, which is slow.
    sounds_until: u64,
    /// A stream keeps its channels through silence, for as long as this lives.
    keeper: Weak<()>,
    is_released: bool,
    /// Its keys may be down with nobody left to lift them, as the chip did not answer.
    owes_release: bool,
}

impl Lease {
    fn mask(&self) -> u64 {
        1 << self.track.channels[0] | 1 << self.track.channels[1]
    }

    fn is_over(&self, now: u64) -> Result<bool, TimedOut> {
        Ok(now >= self.sounds_until && self.keeper.strong_count() == 0 && self.track.is_silent()?)
    }

    fn release(&mut self) -> Result<(), TimedOut> {
        self.owes_release = true;
        self.track.key_off()?;
        (self.is_released, self.owes_release) = (true, false);
        self.sounds_until = self.sounds_until.min(Instant::now().ticks() + KEY_TICKS);
        Ok(())
    }
}

/// The sound chip: 64 channels and 2 MiB of memory. A stereo sound takes two channels.
///
/// What is playing goes on when this is dropped.
#[derive(Debug)]
pub struct Aica {
    token: token::Sound,
    heap: Heap,
    leases: Vec<Lease>,
    voices_started: u32,
    master_level: u32,
    is_mono: bool,
    pub(crate) upload: Weak<()>,
}

impl Aica {
    /// Silences every channel, and turns the master volume up.
    pub fn new(token: token::Sound) -> Result<Self, Error> {
        g2::stop_sound_dma();
        cd_audio::open_mixer()?;
        (0..CHANNEL_COUNT).try_for_each(registers::reset_channel)?;
        let (heap, leases, upload) = (Heap::new(), Vec::with_capacity(CHANNEL_COUNT.into()), Weak::new());
        let mut aica = Self { token, heap, leases, voices_started: 0, master_level: 0, is_mono: false, upload };
        aica.set_master_volume(1.0)?;
        // A key acts only on a channel that has seen its release.
        time::delay(Duration::from_millis(4));
        Ok(aica)
    }

    /// Gives the token back, or the driver while a sound, a stream, an upload or a voice still uses it.
    pub fn free(mut self) -> Result<token::Sound, Self> {
        if self.memory().is_ok_and(|memory| memory.used == 0) { Ok(self.token) } else { Err(self) }
    }

    /// Scales everything, CD audio included, by an amplitude from 0 to 1. The hardware has steps of 3 dB.
    pub fn set_master_volume(&mut self, volume: f32) -> Result<(), Error> {
        self.master_level = 15 - attenuation(volume, 2.0, 15);
        Ok(registers::set_master(self.master_level, self.is_mono)?)
    }

    /// Sends the same mix to both sides, for a television with one speaker.
    pub fn set_mono(&mut self, is_mono: bool) -> Result<(), Error> {
        self.is_mono = is_mono;
        Ok(registers::set_master(self.master_level, is_mono)?)
    }

    /// Starts a sound. It plays to its end, or round its loop until it is [stopped](Self::stop).
    pub fn play(&mut self, sound: &Sound, settings: Settings) -> Result<Voice, Error> {
        let source = sound.source();
        let lease = self.lease(sound.header().format, settings, &sound.block, Weak::new())?;
        if let Err(error) = lease.track.key_on(&source) {
            // The key may have got through, so the memory stays leased until the chip says otherwise.
            lease.owes_release = true;
            return Err(error.into());
        }
        let seconds = source.frames as f32 / lease.track.speed().frames_per_second();
        lease.sounds_until = if source.loop_start.is_some() { NEVER } else { just_before(seconds) };
        Ok(lease.voice)
    }

    /// Changes the settings of a voice while it plays.
    pub fn adjust(&mut self, voice: Voice, change: impl FnOnce(&mut Settings)) -> Result<(), Error> {
        let Some(lease) = self.leases.iter_mut().find(|lease| lease.voice == voice) else { return Ok(()) };
        let before = lease.track.speed();
        change(&mut lease.track.settings);
        let after = lease.track.speed();
        if after != before && lease.sounds_until != NEVER && !lease.is_released {
            let ticks = lease.sounds_until.saturating_sub(Instant::now().ticks()).min(u32::MAX.into()) as u32;
            let frames = ticks as f32 / TICKS_PER_SECOND as f32 * before.frames_per_second();
            lease.sounds_until = just_before(frames / after.frames_per_second());
        }
        Ok(lease.track.apply_settings()?)
    }

    /// Lets a voice fade out over its [release](Settings::release).
    pub fn stop(&mut self, voice: Voice) -> Result<(), Error> {
        Ok(self.leases.iter_mut().filter(|lease| lease.voice == voice).try_for_each(Lease::release)?)
    }

    /// [Stops](Self::stop) every voice. Streams play on.
    pub fn stop_all(&mut self) -> Result<(), Error> {
        Ok(self.leases.iter_mut().filter(|lease| lease.keeper.strong_count() == 0).try_for_each(Lease::release)?)
    }

    /// Whether a voice has yet to fall silent.
    pub fn is_playing(&mut self, voice: Voice) -> Result<bool, Error> {
        self.collect()?;
        Ok(self.leases.iter().any(|lease| lease.voice == voice))
    }

    /// The frame of its sound that a voice has reached, unless it has ended.
    pub fn position(&mut self, voice: Voice) -> Result<Option<u32>, Error> {
        self.collect()?;
        Ok(self.leases.iter().find(|lease| lease.voice == voice).map(|lease| lease.track.position()).transpose()?)
    }

    /// How many of the 64 channels are not in use.
    pub fn free_channels(&mut self) -> Result<u32, Error> {
        self.collect().map(|()| self.busy_channels().count_zeros())
    }

    /// How full sound memory is.
    pub fn memory(&mut self) -> Result<MemoryUse, Error> {
        self.collect().map(|()| self.heap.usage())
    }

    fn busy_channels(&self) -> u64 {
        self.leases.iter().fold(0, |busy, lease| busy | lease.mask())
    }

    /// Takes back the channels and the memory of whatever has fallen silent.
    fn collect(&mut self) -> Result<(), Error> {
        let (now, count) = (Instant::now().ticks(), self.leases.len());
        for index in (0..count).rev() {
            let lease = &mut self.leases[index];
            if lease.owes_release && lease.keeper.strong_count() == 0 {
                lease.release()?;
            }
            if lease.is_over(now)? {
                // A sound that ran out still has its key down.
                lease.track.key_off()?;
                self.leases.swap_remove(index);
            }
        }
        if self.leases.len() < count {
            registers::wait_one_round();
        }
        Ok(())
    }

    /// A level that stops its sounds and drops them must find room for the next level's, so this outwaits their release.
    pub(crate) fn allocate(&mut self, len: usize) -> Result<Rc<Block>, Error> {
        self.collect()?;
        let is_fading = |lease: &Lease| lease.is_released && lease.keeper.strong_count() == 0;
        if self.heap.usage().largest_free < len && self.leases.iter().any(is_fading) {
            time::delay(FADE_LIMIT);
            self.collect()?;
        }
        self.heap.allocate(len).map(Rc::new)
    }

    /// Reserves channels, and keeps `block`, until `keeper` is gone and they are silent.
    pub(crate) fn lease_for_stream(
        &mut self,
        format: Format,
        source: &Source,
        block: &Rc<Block>,
        keeper: Weak<()>,
    ) -> Result<Track, Error> {
        let lease = self.lease(format, Settings::default(), block, keeper)?;
        lease.track.choose(source);
        // The stream lifts its own keys when it is dropped, but cannot tell anyone if that fails.
        (lease.is_released, lease.owes_release) = (true, true);
        Ok(lease.track)
    }

    fn lease(
        &mut self,
        format: Format,
        settings: Settings,
        block: &Rc<Block>,
        keeper: Weak<()>,
    ) -> Result<&mut Lease, Error> {
        self.collect()?;
        let free = !self.busy_channels();
        let for_last_side = if format.channels == 2 { free & free.wrapping_sub(1) } else { free };
        if for_last_side == 0 {
            return Err(Error::NoChannel);
        }
        self.voices_started = self.voices_started.wrapping_add(1);
        Ok(self.leases.push_mut(Lease {
            voice: Voice(self.voices_started),
            track: Track::new([free, for_last_side].map(|mask| mask.trailing_zeros() as u8), format, settings),
            _block: Rc::clone(block),
            sounds_until: 0,
            keeper,
            is_released: false,
            owes_release: false,
        }))
    }
}

/// A tick that comes a little before `seconds` have passed, whichever of the two chips has the faster clock.
fn just_before(seconds: f32) -> u64 {
    Instant::now().ticks() + u64::from((seconds * (0.995 * TICKS_PER_SECOND as f32)) as u32).max(KEY_TICKS)
}
