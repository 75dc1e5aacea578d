//! The engine's parts in one place, and the order of a frame.

use alloc::boxed::Box;
use alloc::vec::Vec;

use dc_hal::{Peripherals, Serial, Timer, dma, performance, token};
use dc_pvr::{Config, Gpu};

use crate::adventure::Adventure;
use crate::audio::Audio;
use crate::cache::{self, Cache, LoadingPicture};
use crate::effects::{Particles, Sky};
use crate::files::Files;
use crate::gui::Gui;
use crate::input::{self, Input};
use crate::land::Land;
use crate::manners::{self, Manners};
use crate::module::Module;
use crate::physics::Physics;
use crate::population::Population;
use crate::render::{self, Renderer};
use crate::save::Saves;
use crate::scene::{self, Scenes};
use crate::story::Story;
use crate::warnings::Warnings;
use crate::world::World;
use crate::{Clock, Error};

/// Everything that a game works with. The fields are public so that several can be borrowed at once.
///
/// [The crate's documentation](crate) shows the loop that a game runs.
// Large parts are boxed: each `with_…` call in a chain leaves a copy of this on the stack.
#[non_exhaustive]
pub struct Engine {
    /// The entities.
    pub world: Box<World>,
    /// Steps, time and pausing.
    pub clock: Clock,
    /// The players' pads.
    pub input: Box<Input>,
    /// The scene that is being played.
    pub scenes: Box<Scenes>,
    /// The assets.
    pub cache: Cache,
    /// Light, fog and the choice of camera.
    pub renderer: Box<Renderer>,
    /// What is shown while a scene loads.
    pub loading: LoadingPicture,
    /// Sound and music, after [`with_audio`](Self::with_audio).
    pub audio: Audio,
    /// Text and pictures over the world, and menus after [`with_gui`](Self::with_gui).
    pub gui: Box<Gui>,
    /// Saved games, after [`with_saves`](Self::with_saves).
    pub saves: Box<Saves>,
    /// What resetting, the lid and a pulled pad do.
    pub manners: Manners,
    /// The graphics driver.
    pub gpu: Box<Gpu>,
    /// Casts, contacts and gravity, once `with_physics` has been called.
    pub physics: Box<Physics>,
    /// Sparks and smoke, after [`with_particles`](Self::with_particles).
    pub particles: Particles,
    /// What is behind everything.
    pub sky: Sky,
    /// Endless country, made from a seed, after [`with_land`](Self::with_land).
    pub land: Box<Land>,
    /// How many living things each place holds, after [`with_population`](Self::with_population).
    pub population: Box<Population>,
    /// The ink story and its dialogue box, after [`with_story`](Self::with_story).
    pub story: Box<Story>,
    /// Characters, items and their events, after [`with_adventure`](Self::with_adventure).
    pub adventure: Box<Adventure>,
    /// The debug views, after [`with_debug`](Self::with_debug).
    pub debug: Box<crate::debug::Debug>,
    /// The devices that the engine leaves to the game.
    pub spare: Spare,
    pub(crate) modules: Vec<&'static Module>,
    pub(crate) warnings: Box<Warnings>,
    phase: Phase,
}

crate::describe::debug_with!(Engine { clock, scenes, world });

const _: () = assert!(size_of::<Engine>() <= 1024, "box the new field");

/// The [`Peripherals`] that the engine has not taken.
#[derive(Debug)]
#[non_exhaustive]
pub struct Spare {
    /// The sound chip, until `with_audio` takes it.
    pub sound: Option<token::Sound>,
    /// The serial port.
    pub serial: Option<Serial>,
    /// A periodic interrupt.
    pub timer: Timer,
    /// Copies from RAM to RAM in the background.
    pub dma: [Option<dma::Channel>; 2],
    /// The performance counters.
    pub counters: [performance::Counter; 2],
}

/// How far the frame has got.
#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Unbegun,
    Steps,
    AfterSteps,
}

impl Engine {
    /// Starts the picture, the controllers and the disc. Other parts are added with the `with_…` methods.
    pub fn new(console: Peripherals) -> Result<Self, Error> {
        Self::with_config(console, Config::new())
    }

    /// The same with other video settings, such as room for more vertices.
    pub fn with_config(console: Peripherals, config: Config) -> Result<Self, Error> {
        Self::with_loading_picture(console, config, LoadingPicture::default())
    }

    /// The same with the game's own loading picture, which is shown before the disc is mounted.
    pub fn with_loading_picture(
        console: Peripherals,
        config: Config,
        mut loading: LoadingPicture,
    ) -> Result<Self, Error> {
        dc_pvr::enable_crash_screen();
        let mut gpu = Box::new(Gpu::new(console.video, console.store_queues, config)?);
        loading.show(&mut gpu, 0.0)?;
        let files = Files::new(console.gdrom)?;
        let spare = Spare {
            sound: Some(console.sound),
            serial: Some(console.serial),
            timer: console.timer,
            dma: console.dma.map(Some),
            counters: console.counters,
        };
        let mut engine = Self {
            world: Box::default(),
            clock: Clock::new(gpu.vblanks()),
            input: Box::new(Input::new(console.maple, &gpu)),
            scenes: Box::default(),
            cache: Cache::new(files),
            renderer: Box::new(Renderer::new()),
            loading,
            audio: Audio::default(),
            gui: Box::new(Gui::new(&mut gpu)?),
            saves: Box::default(),
            manners: Manners::new(),
            gpu,
            physics: Box::default(),
            particles: Particles::default(),
            sky: Sky::default(),
            land: Box::default(),
            population: Box::default(),
            story: Box::default(),
            adventure: Box::default(),
            debug: Box::default(),
            spare,
            modules: Vec::new(),
            warnings: Box::default(),
            phase: Phase::Unbegun,
        };
        engine.add_module(&cache::MODULE);
        engine.add_module(&render::MODULE);
        engine.add_module(&crate::effects::sky::BACKGROUND);
        engine.add_module(&scene::zone::MODULE);
        engine.add_module(&input::MODULE);
        manners::start(&mut engine, config)?;
        engine.restart_time();
        Ok(engine)
    }

    /// Begins the next step of the game, or says that this frame has no more. Call it until then, and [`draw`](Self::draw).
    ///
    /// Each call first completes the step before: behaviours, physics and animation follow the game's own code.
    pub fn step(&mut self) -> Result<bool, Error> {
        self.finish_step()?;
        if self.phase != Phase::Steps {
            self.begin_frame()?;
        }
        while self.clock.take_due() {
            if self.begin_step()? {
                return Ok(true);
            }
        }
        self.phase = Phase::AfterSteps;
        self.run_hooks(|module| module.end_steps)?;
        Ok(false)
    }

    /// Draws the world and shows it. This sleeps while the previous frame is waiting for the television.
    pub fn draw(&mut self) -> Result<(), Error> {
        // A game that takes no steps, or has left its loop early, still needs its input and its scene changes.
        while self.phase != Phase::AfterSteps {
            self.step()?;
        }
        self.phase = Phase::Unbegun;
        self.check_components();
        self.world.update();
        self.run_hooks(|module| module.frame)?;
        render::draw(self)
    }

    /// Plays a number of steps at once, without drawing or waiting for them to fall due. This is for tests.
    pub fn simulate(&mut self, steps: u32) -> Result<(), Error> {
        self.finish_step()?;
        self.check_components();
        for _ in 0..steps {
            self.begin_step()?;
            self.finish_step()?;
        }
        self.skip_time();
        Ok(())
    }

    /// Keeps the time since this frame began from being played. Call it after doing something slow.
    pub fn skip_time(&mut self) {
        self.clock.skip_to(self.gpu.vblanks());
        self.input.skip(&self.gpu);
    }

    pub(crate) fn restart_time(&mut self) {
        self.clock.restart(self.gpu.vblanks(), self.phase == Phase::Steps);
        self.input.skip(&self.gpu);
    }

    fn begin_frame(&mut self) -> Result<(), Error> {
        if self.cache.take_has_waited() {
            self.clock.restart(self.gpu.vblanks(), false);
        }
        self.phase = Phase::Steps;
        self.scenes.begin_frame();
        self.clock.advance(self.gpu.vblanks(), self.gpu.mode().refresh_rate());
        self.run_hooks(|module| module.poll)
    }

    /// Says whether the step is to be played.
    fn begin_step(&mut self) -> Result<bool, Error> {
        self.world.settle();
        self.run_hooks(|module| module.begin_step)?;
        let is_played = !self.clock.is_paused() && !self.scenes.is_changing();
        if is_played {
            self.clock.begin_step();
            self.scenes.begin_step();
            self.world.set_stepping(true);
        }
        Ok(is_played)
    }

    fn finish_step(&mut self) -> Result<(), Error> {
        if !self.clock.is_stepping() {
            return Ok(());
        }
        let outcome = self.run_step_hooks();
        self.world.set_stepping(false);
        self.clock.end_step();
        outcome
    }

    fn run_step_hooks(&mut self) -> Result<(), Error> {
        self.run_behaviors()?;
        self.world.update();
        self.run_hooks(|module| module.step)?;
        self.world.update();
        Ok(())
    }
}
