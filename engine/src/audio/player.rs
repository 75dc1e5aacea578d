//! Makes the hardware do what the [`Mix`] says.

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::cell::RefCell;

use dc_aica::{Aica, Format, Pitch, Settings, Stream};
use dc_hal::time::{Duration, Instant, TICKS_PER_SECOND};

use super::Voice;
use super::mix::{MAX_VOICES, Mix, Playing};
use super::streaming::Streaming;
use crate::Error;
use crate::asset::Sound;
use crate::cache::{Cache, Handle, Streamer};
use crate::files::File;

/// A load calls far more often than the mix is worth working out.
const SHORTEST_TURN_SECONDS: f32 = 0.01;

pub(super) trait Output: Streamer {
    fn preload(&self, sound: &Handle<Sound>) -> Result<(), Error>;

    fn stream(&self, format: Format, buffer: Duration) -> Result<Stream, dc_aica::Error>;

    /// The bytes of sound memory that are used, and those that are free.
    fn memory(&self) -> [usize; 2];
}

enum Channel {
    Effect(dc_aica::Voice),
    Stream(Box<Streaming>),
}

struct Sounding {
    voice: Voice,
    channel: Channel,
    settings: Settings,
}

struct Hardware {
    aica: Aica,
    cache: Cache,
    sounding: Vec<Sounding>,
    /// The files of stopped streams. Cancelling a read would hold the frame for a seek, so each is left to end.
    closing: Vec<File>,
    is_mono: bool,
    last_turn: Instant,
}

pub(super) struct Player {
    mix: Rc<RefCell<Mix>>,
    hardware: RefCell<Hardware>,
}

impl Player {
    pub fn new(aica: Aica, cache: Cache, mix: Rc<RefCell<Mix>>) -> Self {
        // So that no frame allocates.
        mix.borrow_mut().playing.reserve_exact(MAX_VOICES);
        let (sounding, closing) = (Vec::with_capacity(64), Vec::with_capacity(4));
        let hardware = Hardware { aica, cache, sounding, closing, is_mono: false, last_turn: Instant::now() };
        Self { mix, hardware: RefCell::new(hardware) }
    }
}

impl Streamer for Player {
    fn feed(&self) -> bool {
        // The game may load something from inside `Audio::adjust`.
        let (Ok(mut mix), Ok(mut hardware)) = (self.mix.try_borrow_mut(), self.hardware.try_borrow_mut()) else {
            return false;
        };
        hardware.feed(&mut mix)
    }
}

impl Output for Player {
    fn preload(&self, sound: &Handle<Sound>) -> Result<(), Error> {
        if sound.header().is_some_and(|header| !header.is_stream) {
            sound.upload(&mut self.hardware.borrow_mut().aica)?;
        }
        Ok(())
    }

    fn stream(&self, format: Format, buffer: Duration) -> Result<Stream, dc_aica::Error> {
        let Hardware { aica, cache, .. } = &mut *self.hardware.borrow_mut();
        cache.with_sound_memory(&mut || aica.stream(format, buffer))
    }

    fn memory(&self) -> [usize; 2] {
        self.hardware.borrow_mut().aica.memory().map_or([0; 2], |memory| [memory.used, memory.free])
    }
}

impl Hardware {
    fn feed(&mut self, mix: &mut Mix) -> bool {
        let now = Instant::now();
        let ticks = (now.ticks() - self.last_turn.ticks()).min(u32::MAX.into()) as u32;
        let seconds = ticks as f32 / TICKS_PER_SECOND as f32;
        if core::mem::take(&mut mix.has_news) || seconds >= SHORTEST_TURN_SECONDS {
            self.last_turn = now;
            self.take_turn(mix, seconds);
        }
        // Streams take turns at the drive as well: the emptiest goes on until it is full.
        let streams = self.sounding.iter_mut().filter_map(|sounding| match &mut sounding.channel {
            Channel::Stream(stream) if stream.is_hungry() => Some((sounding.voice, stream)),
            _ => None,
        });
        let Some((voice, stream)) = streams.min_by_key(|(_, stream)| stream.rank()) else {
            return mix.playing.iter().any(|playing| !playing.has_channel && playing.sound.hurry());
        };
        if let Err(error) = stream.read(&self.cache) {
            self.cache.report(error);
            mix.end(&|playing| playing.voice == voice, 0.0);
        }
        true
    }

    fn take_turn(&mut self, mix: &mut Mix, seconds: f32) {
        if let Err(error) = mix.advance(seconds).and(self.tidy(mix)) {
            self.cache.report(error);
        }
        for index in 0..mix.playing.len() {
            if !mix.playing[index].has_channel {
                continue;
            }
            let settings = settings(mix, &mix.playing[index]);
            let playing = &mut mix.playing[index];
            playing.sound.keep();
            let outcome = match self.sounding.iter().position(|sounding| sounding.voice == playing.voice) {
                Some(place) => self.follow(place, playing, settings, seconds, &mut mix.starvations),
                None => self.start(playing, settings),
            };
            match outcome {
                Ok(true) => {}
                Ok(false) => mix.refuse(index),
                Err(error) => {
                    playing.is_over = true;
                    self.cache.report(error);
                }
            }
        }
    }

    /// Stops what the mix no longer has.
    fn tidy(&mut self, mix: &mut Mix) -> Result<(), Error> {
        let is_gone = |sounding: &mut Sounding| mix.find(sounding.voice).is_none_or(|playing| !playing.has_channel);
        let mut outcome = Ok(());
        self.closing.retain(File::is_reading);
        for gone in self.sounding.extract_if(.., is_gone) {
            match gone.channel {
                Channel::Effect(voice) => outcome = outcome.and(self.aica.stop(voice)),
                Channel::Stream(stream) => self.closing.extend(stream.close()),
            }
        }
        if core::mem::replace(&mut self.is_mono, mix.is_mono) != mix.is_mono {
            self.aica.set_mono(mix.is_mono)?;
        }
        Ok(outcome?)
    }

    /// Says whether there was a channel.
    fn start(&mut self, playing: &mut Playing, settings: Settings) -> Result<bool, Error> {
        let (sound, loops) = (&playing.sound, playing.loops());
        let about = |cause| Error::new(sound.path(), cause);
        let Some(header) = sound.header() else { return Ok(true) };
        if self.aica.free_channels().map_err(about)? < u32::from(header.format.channels) {
            return Ok(false);
        }
        let channel = if header.is_stream {
            Channel::Stream(Box::new(Streaming::open(&mut self.aica, &self.cache, sound, header, loops, settings)?))
        } else {
            let Some(effect) = sound.upload(&mut self.aica)? else { return Ok(true) };
            let effect = effect.with_loop(loops.then(|| header.loop_start.unwrap_or(0)));
            Channel::Effect(self.aica.play(&effect, settings).map_err(about)?)
        };
        playing.is_heard = !header.is_stream;
        self.sounding.push(Sounding { voice: playing.voice, channel, settings });
        Ok(true)
    }

    fn follow(
        &mut self,
        place: usize,
        playing: &mut Playing,
        settings: Settings,
        seconds: f32,
        starvations: &mut u32,
    ) -> Result<bool, Error> {
        let sounding = &mut self.sounding[place];
        let has_changed = core::mem::replace(&mut sounding.settings, settings) != settings;
        let about = |cause| Error::new(playing.sound.path(), cause);
        match &mut sounding.channel {
            Channel::Effect(voice) => {
                if has_changed {
                    self.aica.adjust(*voice, |old| *old = settings).map_err(about)?;
                }
                playing.is_over |= !playing.loops() && !self.aica.is_playing(*voice).map_err(about)?;
            }
            Channel::Stream(stream) => {
                if has_changed {
                    stream.adjust(settings).map_err(about)?;
                }
                stream.write(seconds * playing.options.pitch.max(1.0)).map_err(about)?;
                *starvations = starvations.wrapping_add(stream.take_starvations());
                playing.is_heard |= stream.is_heard();
                playing.is_over |= stream.is_done();
            }
        }
        Ok(true)
    }
}

/// Rounded to less than the ear can tell, so that a slow change seldom has to cross the bus.
fn settings(mix: &Mix, playing: &Playing) -> Settings {
    Settings::new()
        .with_volume(f32::from_bits(mix.volume(playing).to_bits() & !0x3_FFFF))
        .with_pan((playing.pan * 32.0) as i32 as f32 / 32.0)
        .with_pitch(Pitch::from_bits((playing.options.pitch * 65_536.0) as u32))
        .with_paused(playing.is_halted())
}
