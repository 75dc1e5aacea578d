//! Video, played from the disc in step with its sound.
//!
//! ```no_run
//! # use dc_engine::{Engine, Error, asset::{self, Asset}, video::Player};
//! # const OPENING_OGV: Asset<asset::Video> = Asset::new("opening.dcvid");
//! # fn play(engine: &mut Engine) -> Result<(), Error> {
//! engine.play_video(OPENING_OGV)?;
//!
//! // The same, with a subtitle.
//! let mut video = Player::open(engine, OPENING_OGV)?;
//! while video.draw(engine)?.is_none() {
//!     if (2.0..4.5).contains(&video.time()) {
//!         engine.gui.text([48.0, 400.0], "Long ago...");
//!     }
//! }
//! # Ok(())
//! # }
//! ```
//!
//! `docs/engine/video.md` has the costs, and what happens when the disc is slow or damaged.

mod pictures;
mod queue;
mod screen;
mod sound;
#[cfg(all(test, not(target_vendor = "sega")))]
mod tests;
mod timeline;

use alloc::boxed::Box;
use core::fmt;

use dc_formats::video::Header;
use dc_hal::time::{Instant, TICKS_PER_SECOND};

use self::pictures::Pictures;
use self::queue::Queue;
use self::screen::Screen;
use self::sound::Soundtrack;
use self::timeline::Timeline;
use crate::asset::{Asset, Video};
use crate::audio::Interruption;
use crate::input::Button;
use crate::module::Order;
use crate::{Engine, Error, manners};

/// What decoding leaves of a field, in microseconds: enough for the row that it is in, and for the game's subtitles.
const SPARE_TIME: u32 = 1500;

/// Why a video is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// It was played to its end.
    Finished,
    /// A player pressed one of the [`skip_buttons`](Player::skip_buttons).
    Skipped,
    /// A player pressed A+B+X+Y+Start. The next [`Engine::step`] does what [`OnReset`](manners::OnReset) says.
    Reset,
}

/// What has gone wrong with a video so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// Pictures that were never shown, being late or built on one that was lost.
    pub dropped: u32,
    /// Frames that could not be read, or were damaged.
    pub lost: u32,
    /// How many times picture and sound have stopped to wait for the disc.
    pub stalls: u32,
}

/// A video that is being played. The game's own sounds are held until it is dropped.
pub struct Player {
    /// Any of these, on any pad, ends it. At first, A and Start.
    pub skip_buttons: Button,
    /// The amplitude from 0 to 1, which the master volume multiplies.
    pub volume: f32,
    path: Box<str>,
    header: Header,
    // The sound is dropped first, as closing the file may wait for the drive.
    sound: Option<Soundtrack>,
    queue: Queue,
    pictures: Pictures,
    screen: Screen,
    timeline: Timeline,
    last_field: Instant,
    ending: Option<Ending>,
    _interruption: Interruption,
}

impl Engine {
    /// Plays a video over the whole screen, until it ends or A or Start is pressed. The game stands still meanwhile.
    pub fn play_video(&mut self, video: Asset<Video>) -> Result<Ending, Error> {
        let mut player = Player::open(self, video)?;
        loop {
            if let Some(ending) = player.draw(self)? {
                return Ok(ending);
            }
        }
    }
}

impl Player {
    /// Reads a video's header, and takes all the memory that it will need. It is heard only after `with_audio`.
    pub fn open(engine: &mut Engine, video: Asset<Video>) -> Result<Self, Error> {
        Self::open_path(engine, video.path())
    }

    /// [`open`](Self::open), for a path that is known only at run time.
    pub fn open_path(engine: &mut Engine, path: &str) -> Result<Self, Error> {
        let interruption = engine.audio.interrupt();
        engine.cache.forget_frames();
        engine.audio.update();
        let queue = Queue::open(&engine.cache, path)?;
        let header = queue.header;
        let pictures = Pictures::new(&engine.cache, path)?;
        let screen = Screen::new(engine).map_err(|cause| Error::new(path, cause))?;
        let sound = Soundtrack::open(&engine.audio, header).map_err(|cause| Error::new(path, cause))?;
        if header.sound.is_some() && sound.is_none() {
            let warning = format_args!("{path}: its sound is not played; add audio with `Engine::with_audio`");
            engine.warnings.give("video", warning);
        }
        // The press that started it must not skip it.
        engine.restart_time();
        Ok(Self {
            skip_buttons: Button::A | Button::START,
            volume: 1.0,
            path: path.into(),
            header,
            sound,
            queue,
            pictures,
            screen,
            timeline: Timeline::default(),
            last_field: Instant::now(),
            ending: None,
            _interruption: interruption,
        })
    }

    /// Shows one field of it, under whatever has been drawn on `engine.gui`, or says why it is over.
    ///
    /// Call it in place of [`Engine::step`] and [`Engine::draw`]. It reads `engine.input` as a step does.
    pub fn draw(&mut self, engine: &mut Engine) -> Result<Option<Ending>, Error> {
        if self.ending.is_none() {
            self.ending = self.play_field(engine).map_err(|error| error.within(&self.path))?;
            if self.ending.is_some() {
                self.end(engine);
            }
        }
        Ok(self.ending)
    }

    /// How many seconds of it have been played.
    pub fn time(&self) -> f32 {
        (self.timeline.now() as f32 * 1e-6).min(self.duration())
    }

    /// Its length in seconds.
    pub fn duration(&self) -> f32 {
        self.header.start_of(self.header.frames) as f32 * 1e-6
    }

    /// What has gone wrong so far.
    pub fn statistics(&self) -> Statistics {
        let stalls = self.sound.as_ref().map_or(self.timeline.stalls, Soundtrack::stalls);
        Statistics { dropped: self.pictures.dropped, lost: self.queue.lost + self.pictures.damaged, stalls }
    }

    fn play_field(&mut self, engine: &mut Engine) -> Result<Option<Ending>, Error> {
        engine.gpu.finish()?;
        let began = Instant::now();
        let elapsed = microseconds(core::mem::replace(&mut self.last_field, began), began);
        let field = 1_000_000 / engine.gpu.mode().refresh_rate();
        if let Some(ending) = self.listen(engine)? {
            return Ok(Some(ending));
        }
        self.keep_time(elapsed);
        let is_heard = self.sound.as_ref().is_none_or(Soundtrack::is_done);
        if self.queue.is_ended() && is_heard && self.timeline.now() >= self.header.start_of(self.queue.arrived()) {
            return Ok(Some(Ending::Finished));
        }

        // What is drawn now is on the screen for all of the next field.
        let due = self.header.frame_at(self.timeline.after(field + field / 2));
        if let Some(picture) = self.pictures.take(due) {
            self.screen.update(&mut engine.gpu, picture)?;
        }
        self.screen.draw(engine)?;

        self.queue.fill(&engine.cache)?;
        if let Some(sound) = &mut self.sound {
            sound.set_volume(self.volume * engine.audio.master_volume())?;
            sound.write(&self.queue, elapsed)?;
        }
        engine.audio.update();
        // A packet leaves the queue with its picture, so its sound must have gone first.
        let limit = self.sound.as_ref().map_or(u32::MAX, Soundtrack::frames_written);
        // At least one row, however late it is.
        while self.pictures.work(&mut self.queue, due, limit)
            && microseconds(began, Instant::now()) < field - SPARE_TIME
        {}
        Ok(None)
    }

    /// Attends to the pads, the lid and any save, but to no scene or menu.
    fn listen(&self, engine: &mut Engine) -> Result<Option<Ending>, Error> {
        engine.each_module(|engine, module| {
            module.poll.filter(|_| module.order <= Order::Saves).map_or(Ok(()), |poll| poll(engine))
        })?;
        engine.input.begin_step(engine.gpu.vblanks());
        if manners::notice_reset(engine) {
            return Ok(Some(Ending::Reset));
        }
        Ok(engine.input.players().any(|(_, player)| player.pressed(self.skip_buttons)).then_some(Ending::Skipped))
    }

    fn keep_time(&mut self, elapsed: u32) {
        match self.sound.as_ref().filter(|sound| !sound.is_done()) {
            Some(sound) => self.timeline.follow(elapsed, sound.heard()),
            None => {
                let arrived = (!self.queue.is_ended()).then(|| self.header.start_of(self.queue.arrived()));
                self.timeline.run(elapsed, arrived, self.queue.is_full(), self.pictures.is_idle());
            }
        }
    }

    fn end(&mut self, engine: &mut Engine) {
        if let Some(sound) = &mut self.sound {
            sound.stop();
        }
        if let lost @ 1.. = self.statistics().lost {
            let warning = format_args!("{}: {lost} frames were damaged or could not be read", self.path);
            engine.warnings.give(&self.path, warning);
        }
        engine.input.forget_edges();
        engine.restart_time();
        // Closing the file may take as long as a seek.
        engine.cache.note_wait();
    }
}

impl fmt::Debug for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Player").field("path", &self.path).field("time", &self.time()).finish_non_exhaustive()
    }
}

fn microseconds(from: Instant, to: Instant) -> u32 {
    let ticks = (to.ticks() - from.ticks()).min(u32::MAX.into()) as u32;
    (ticks as f32 * (1e6 / TICKS_PER_SECOND as f32) + 0.5) as u32
}
