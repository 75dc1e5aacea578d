//! Sound effects, sounds that come from a place, and music. [`Engine::with_audio`](crate::Engine::with_audio) adds them.
//!
//! ```no_run
//! # use dc_engine::{Engine, Error, asset::{self, Asset}, audio::Play};
//! # const THEME_OGG: Asset<asset::Sound> = Asset::new("theme.dcsnd");
//! # const COIN_WAV: Asset<asset::Sound> = Asset::new("coin.dcsnd");
//! # fn play(engine: &mut Engine) -> Result<(), Error> {
//! engine.audio.play_music(&engine.cache.request(THEME_OGG));
//! let coin = engine.cache.load(COIN_WAV)?;
//! engine.audio.play_with(&coin, Play::new().with_pitch(1.5));
//! # Ok(())
//! # }
//! ```

mod mix;
mod play;
mod player;
mod source;
mod streaming;
#[cfg(all(test, not(target_vendor = "sega")))]
mod tests;

use alloc::rc::Rc;
use core::cell::RefCell;
use core::fmt;

use dc_aica::{Format, Stream};
pub use dc_formats::sound::ClipType;
use dc_hal::time::Duration;

use self::mix::Mix;
pub use self::play::{ClipRules, Play};
use self::player::Output;
pub use self::source::{AudioSource, Listener};
use crate::Error;
use crate::asset::Sound;
use crate::cache::Handle;
use crate::math::Vec3;

/// One playing of a sound. Once that has ended, using this does nothing. The default has ended already.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Voice(u32);

/// What [`Audio`] is doing, and what has gone wrong.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// How many sounds have a channel.
    pub voices: u32,
    /// How many times a stream has run dry.
    pub starvations: u32,
    /// How many sounds were not played, for lack of a channel or because they arrived too late.
    pub dropped: u32,
    /// The bytes of sound memory that effects and streams hold.
    pub memory_used: usize,
    /// The rest.
    pub memory_free: usize,
}

/// What is heard. Changes reach the hardware when the frame is drawn, or while a load waits.
///
/// Nothing here fails. A sound that finds no channel is not heard, and one that is missing fails the next `draw`.
#[derive(Default)]
pub struct Audio {
    mix: Rc<RefCell<Mix>>,
    /// Behind a pointer, so that a game without audio links no driver.
    output: Option<Rc<dyn Output>>,
    has_warned: bool,
}

impl Audio {
    /// Moves the sounds that have a position, with the world.
    pub(crate) fn shift(&mut self, by: crate::math::Vec3) {
        let mix = &mut *self.mix.borrow_mut();
        mix.ears.position += by;
        mix.playing.iter_mut().filter_map(|playing| playing.options.position.as_mut()).for_each(|at| *at += by);
    }

    /// Plays a sound as it was recorded.
    pub fn play(&mut self, sound: &Handle<Sound>) -> Voice {
        self.play_with(sound, Play::new())
    }

    /// Plays a sound that comes from a place in the world.
    pub fn play_at(&mut self, sound: &Handle<Sound>, position: Vec3) -> Voice {
        self.play_with(sound, Play::new().at(position))
    }

    /// Plays a sound with a volume, a pitch, a place and so on.
    pub fn play_with(&mut self, sound: &Handle<Sound>, options: Play) -> Voice {
        if self.output.is_none() {
            if !core::mem::replace(&mut self.has_warned, true) {
                dc_hal::println!("{}: not played; add audio with `Engine::with_audio`", sound.path());
            }
            return Voice::default();
        }
        self.mix.borrow_mut().start(sound, options)
    }

    /// Fades from the music that is playing to this, and repeats it. If it is playing already, it goes on.
    pub fn play_music(&mut self, sound: &Handle<Sound>) -> Voice {
        self.play_with(sound, Play::new().with_clip_type(ClipType::Music).with_looping(true))
    }

    /// Fades the music out, in the time of its [crossfade](ClipRules::crossfade).
    pub fn stop_music(&mut self) {
        let seconds = self.rules(ClipType::Music).crossfade;
        self.mix.borrow_mut().end(&|playing| playing.clip_type() == Some(ClipType::Music), seconds);
    }

    /// Changes the volume, pitch, pan, place or range of a sound while it plays.
    pub fn adjust(&mut self, voice: Voice, change: impl FnOnce(&mut Play)) {
        if let Some(playing) = self.mix.borrow_mut().find(voice) {
            playing.change(change);
        }
    }

    /// Stops a sound.
    pub fn stop(&mut self, voice: Voice) {
        self.fade_out(voice, 0.0);
    }

    /// Stops a sound gradually.
    pub fn fade_out(&mut self, voice: Voice, seconds: f32) {
        self.mix.borrow_mut().end(&|playing| playing.voice == voice, seconds);
    }

    /// Stops every sound, and the music.
    pub fn stop_all(&mut self) {
        self.mix.borrow_mut().end(&|_| true, 0.0);
    }

    /// Whether a sound has yet to end. It may be paused, out of earshot, or still on its way from the disc.
    pub fn is_playing(&self, voice: Voice) -> bool {
        self.mix.borrow_mut().find(voice).is_some()
    }

    /// Holds all that is playing now. Sounds that start afterwards, such as a menu's, are heard.
    pub fn pause(&mut self) {
        self.mix.borrow_mut().playing.iter_mut().for_each(|playing| playing.is_paused = true);
    }

    /// The same for one type of sound.
    pub fn pause_type(&mut self, clip_type: ClipType) {
        for playing in &mut self.mix.borrow_mut().playing {
            playing.is_paused |= playing.clip_type() == Some(clip_type);
        }
    }

    /// Lets what was paused go on.
    pub fn resume(&mut self) {
        self.mix.borrow_mut().playing.iter_mut().for_each(|playing| playing.is_paused = false);
    }

    /// The amplitude of everything, from 0 to 1.
    pub fn master_volume(&self) -> f32 {
        self.mix.borrow().master_volume
    }

    /// Sets the [`master_volume`](Self::master_volume).
    pub fn set_master_volume(&mut self, volume: f32) {
        self.mix.borrow_mut().master_volume = volume;
    }

    /// The amplitude of one type of sound, from 0 to 1.
    pub fn volume(&self, clip_type: ClipType) -> f32 {
        self.rules(clip_type).volume
    }

    /// Sets a type's [`volume`](Self::volume).
    pub fn set_volume(&mut self, clip_type: ClipType, volume: f32) {
        self.set_rules(clip_type, ClipRules { volume, ..self.rules(clip_type) });
    }

    /// How the sounds of one type share their channels.
    pub fn rules(&self, clip_type: ClipType) -> ClipRules {
        self.mix.borrow().rules[clip_type as usize]
    }

    /// Sets a type's [`rules`](Self::rules). A lower limit stops nothing until the next sound starts.
    pub fn set_rules(&mut self, clip_type: ClipType, rules: ClipRules) {
        self.mix.borrow_mut().rules[clip_type as usize] = rules;
    }

    /// Sends the same mix to both sides, for a television with one speaker.
    pub fn set_mono(&mut self, is_mono: bool) {
        self.mix.borrow_mut().is_mono = is_mono;
    }

    /// Copies an effect to sound memory now, which its first playing would otherwise do.
    pub fn preload(&mut self, sound: &Handle<Sound>) -> Result<(), Error> {
        sound.erase().wait()?;
        self.output.as_ref().map_or(Ok(()), |output| output.preload(sound))
    }

    /// Keeps the music going. A game need call this only while it goes a second without drawing or loading.
    pub fn update(&mut self) {
        if let Some(output) = &self.output {
            self.mix.borrow_mut().has_news = true;
            output.feed();
        }
    }

    /// What it is doing, and what has gone wrong.
    pub fn statistics(&self) -> Statistics {
        let [memory_used, memory_free] = self.output.as_ref().map_or([0; 2], |output| output.memory());
        let mix = self.mix.borrow();
        let voices = mix.playing.iter().filter(|playing| playing.has_channel).count() as u32;
        Statistics { voices, starvations: mix.starvations, dropped: mix.dropped, memory_used, memory_free }
    }
}

/// Holds what was playing when it was made, whatever the game pauses or resumes.
pub(crate) struct Interruption(Rc<RefCell<Mix>>);

impl Audio {
    pub(crate) fn interrupt(&mut self) -> Interruption {
        self.mix.borrow_mut().playing.iter_mut().for_each(|playing| playing.is_interrupted = true);
        Interruption(Rc::clone(&self.mix))
    }

    /// A stream that is no part of the mix, unless the game has no audio.
    pub(crate) fn stream(&self, format: Format, buffer: Duration) -> Option<Result<Stream, dc_aica::Error>> {
        self.output.as_ref().map(|output| output.stream(format, buffer))
    }
}

impl Drop for Interruption {
    fn drop(&mut self) {
        self.0.borrow_mut().playing.iter_mut().for_each(|playing| playing.is_interrupted = false);
    }
}

impl fmt::Debug for Audio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.statistics().fmt(f)
    }
}
