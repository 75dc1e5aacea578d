//! Sound that belongs to entities, and the module that joins audio to the engine.

use alloc::rc::Rc;

use dc_aica::Aica;
use dc_formats::scene::{self, Component, Project};

use super::mix::Playing;
use super::play::Ears;
use super::player::{Output, Player};
use super::{Audio, ClipType, Play, Voice};
use crate::asset::Sound;
use crate::cache::{Handle, Streamer};
use crate::math::{self, Vec3};
use crate::module::{Module, Order};
use crate::world::{Placement, With};
use crate::{Engine, Entity, Error};

/// How long a loop takes to die away when its entity goes.
const PARTING_SECONDS: f32 = 0.1;

static MODULE: Module = Module {
    method: "with_audio",
    project: Some(read_project),
    component: Some(add_component),
    unload: Some(leave_scene),
    frame: Some(follow_world),
    ..Module::new(Order::Audio)
};

/// A component that makes its entity the place from which sounds are heard. Without one, they are heard from the camera.
#[derive(Clone, Copy, Debug, Default)]
pub struct Listener;

/// A component that plays a sound, which follows its entity.
///
/// A loop ends with the entity, and anything else plays to its end. Music that has no position outlives the scene.
#[derive(Debug)]
pub struct AudioSource {
    /// What the next playing is of.
    pub sound: Handle<Sound>,
    /// Changes apply while it plays. The position is relative to the entity.
    pub options: Play,
    voice: Voice,
    /// What to do in this frame: start again, or stop.
    order: Option<bool>,
    is_playing: bool,
}

impl AudioSource {
    /// One that starts at once, and is heard from where its entity is.
    pub fn new(sound: Handle<Sound>) -> Self {
        Self::with_options(sound, Play::new().at(Vec3::ZERO))
    }

    /// One that starts at once. It is heard everywhere unless the options have a position.
    pub fn with_options(sound: Handle<Sound>, options: Play) -> Self {
        Self { sound, options, voice: Voice::default(), order: Some(true), is_playing: true }
    }

    /// Makes it repeat.
    #[must_use]
    pub fn looping(self) -> Self {
        Self { options: self.options.with_looping(true), ..self }
    }

    /// Makes it wait for [`play`](Self::play).
    #[must_use]
    pub fn stopped(mut self) -> Self {
        self.stop();
        self
    }

    /// Plays it from the start.
    pub fn play(&mut self) {
        (self.order, self.is_playing) = (Some(true), true);
    }

    /// Stops it.
    pub fn stop(&mut self) {
        (self.order, self.is_playing) = (Some(false), false);
    }

    /// Whether it has yet to end.
    pub fn is_playing(&self) -> bool {
        self.is_playing
    }

    fn follow(&mut self, placement: &Placement, audio: &mut Audio) {
        let position = self.options.position.map(|offset| placement.matrix().transform_point3(offset));
        let options = Play { position, ..self.options };
        // Only the header can tell whether this is the tune that is playing already.
        let is_known = self.sound.header().is_some() || self.sound.poll().is_err();
        if let Some(starts) = self.order.take_if(|starts| is_known || !*starts) {
            audio.stop(self.voice);
            self.voice = if starts { audio.play_with(&self.sound, options) } else { Voice::default() };
        }
        let mut mix = audio.mix.borrow_mut();
        let playing = mix.find(self.voice);
        self.is_playing = playing.is_some() || self.order.is_some();
        if let Some(playing) = playing {
            playing.change(|old| *old = options);
            playing.is_claimed = Some(true);
        }
    }
}

impl Engine {
    /// Starts the sound chip, so that [`audio`](Self::audio) and scenes' `Audio` components are heard.
    pub fn with_audio(mut self) -> Result<Self, Error> {
        if self.audio.output.is_some() {
            return Ok(self);
        }
        let taken = || Error::new("audio", "the game has taken the sound chip from `Engine::spare`");
        let aica = Aica::new(self.spare.sound.take().ok_or_else(taken)?)?;
        let player: Rc<dyn Output> = Rc::new(Player::new(aica, self.cache.clone(), Rc::clone(&self.audio.mix)));
        let streamer: Rc<dyn Streamer> = player.clone();
        self.cache.set_streamer(Rc::downgrade(&streamer));
        self.cache.register::<Sound>();
        self.audio.output = Some(player);
        self.add_module(&MODULE);
        Ok(self)
    }
}

fn read_project(engine: &mut Engine, project: &Project<'_>) {
    engine.audio.set_master_volume(project.master_volume);
    engine.audio.set_volume(ClipType::Music, project.music_volume);
    engine.audio.set_volume(ClipType::Sound, project.effects_volume);
    engine.audio.set_volume(ClipType::Ambient, project.effects_volume);
}

fn add_component(engine: &mut Engine, entity: Entity, component: &Component<'_>) -> Result<bool, Error> {
    let Component::Audio(audio) = component else { return Ok(false) };
    let scene::Audio { path, volume, pitch, loops, min_distance, max_distance, .. } = *audio;
    let mut options =
        Play::new().with_volume(volume).with_pitch(pitch).with_looping(loops).with_range(min_distance, max_distance);
    options.position = audio.is_positional.then_some(audio.offset.into());
    let source = AudioSource::with_options(engine.cache.request_path(path), options);
    engine.world.insert_one(entity, if audio.plays_on_start { source } else { source.stopped() });
    Ok(true)
}

/// The places of the old scene mean nothing in the new one.
fn leave_scene(engine: &mut Engine) {
    follow_sources(engine);
    let is_left = |it: &Playing| it.options.position.is_some() && it.is_claimed.is_none();
    engine.audio.mix.borrow_mut().end(&is_left, PARTING_SECONDS);
}

fn follow_world(engine: &mut Engine) -> Result<(), Error> {
    let listener = engine.world.routine_mut::<With<&Placement, &Listener>>().next().map(|it| *it.matrix());
    let view = engine.renderer.view();
    engine.audio.mix.borrow_mut().ears = match listener {
        Some(matrix) => Ears { position: matrix.translation, right: math::normalize(matrix.matrix3.x_axis) },
        None => Ears { position: view.eye, right: view.right },
    };
    follow_sources(engine);
    engine.audio.mix.borrow_mut().follow_game(engine.clock.is_paused());
    engine.audio.update();
    Ok(())
}

fn follow_sources(engine: &mut Engine) {
    for (source, placement) in engine.world.routine_mut::<(&mut AudioSource, &Placement)>() {
        source.follow(placement, &mut engine.audio);
    }
    let mut mix = engine.audio.mix.borrow_mut();
    mix.end(&|playing| playing.is_claimed == Some(false) && playing.loops() && !playing.is_tune(), PARTING_SECONDS);
    for playing in &mut mix.playing {
        playing.is_claimed = (playing.is_claimed == Some(true)).then_some(false);
    }
}
