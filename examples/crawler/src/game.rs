//! The way from screen to screen, and saving.

use dc_engine::asset::{Asset, Scene, Sound};
use dc_engine::manners::OnReset;
use dc_engine::prelude::*;
use dc_engine::pvr::Config;
use dc_engine::save::Outcome;

use crate::actors::{self, Hero};
use crate::assets::{levels, music};
use crate::bolts;
use crate::camera::{self, Framing};
use crate::cues::{self, Cue};
use crate::health::{self, Health};
use crate::hud::Hud;
use crate::menus::{Choice, Menus, Page};
use crate::pickups::{self, Pickup};
use crate::progress::{self, Progress};
use crate::room::Room;

const FIRST_ROOM: Asset<Scene> = levels::GATEHOUSE_CHSCENE;
/// The forge needs more than the default.
const MOST_VERTICES: usize = 36_000;
/// Hides about three fifths of the room. A panel over the whole screen would cost the PowerVR 3 ms.
const PAUSE_FOG: Fog = Fog::new(Color::rgb(7, 6, 12), -140.0, 110.0);
const FADE_SECONDS: f32 = 0.3;
/// How long the hero's death or triumph is shown before a menu covers it.
const ENDING_STEPS: u32 = 90;

/// What the player is looking at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Screen {
    /// The logo and the first menu.
    Title,
    /// A room.
    Playing,
    /// The pause menu.
    Paused,
    /// The hero has died.
    Defeat,
    /// He has the Ember.
    Victory,
}

/// The whole game.
pub struct Game {
    /// What it runs on.
    pub engine: Engine,
    /// What is showing.
    pub screen: Screen,
    /// The game so far.
    pub progress: Progress,
    /// The game as this room began, which is what is saved. At the title, it is what Continue would play.
    checkpoint: Option<Progress>,
    room: Option<Room>,
    /// How long this scene, or this ending, has been played.
    steps: u32,
    menus: Menus,
    hud: Hud,
    title_music: Handle<Sound>,
}

impl Game {
    /// Starts at the title.
    pub fn new(console: Peripherals) -> Result<Self, Error> {
        let engine = Engine::with_config(console, Config::new().with_vertices(MOST_VERTICES))?;
        let engine = engine.with_audio()?.with_physics().with_gui().with_saves(progress::file());
        let mut engine = actors::register(engine.with_animation().with_sprites().with_particles().with_shadows())
            .with_component::<Framing>("Framing")
            .with_component::<Health>("Health")
            .with_component::<Pickup>("Pickup")
            .with_component::<Room>("Room");
        engine.manners.on_reset = OnReset::Scene(levels::TITLE_CHSCENE.into());
        cues::load(&mut engine)?;
        bolts::stock(&mut engine)?;
        let (hud, menus) = (Hud::load(&engine), Menus::load(&mut engine)?);
        // Finding the first tune takes a seek, which would hold up a frame of the title.
        let title_music = engine.cache.load(music::TITLE_OGG)?;
        engine.load_scene(levels::TITLE_CHSCENE)?;
        engine.start_load();
        let progress = Progress::default();
        Ok(Self {
            engine,
            screen: Screen::Title,
            progress,
            checkpoint: None,
            room: None,
            steps: 0,
            menus,
            hud,
            title_music,
        })
    }

    /// Plays the steps that are due, and draws the result.
    pub fn frame(&mut self) -> Result<(), Error> {
        while self.engine.step()? {
            if self.engine.scenes.just_loaded() {
                self.enter_scene()?;
            }
            self.step()?;
        }
        self.hear_from_card()?;
        if !self.engine.scenes.is_changing() {
            self.work_menus()?;
        }
        if let Some(room) = &self.room {
            self.hud.draw_status(&mut self.engine, &self.progress);
            if self.screen == Screen::Playing {
                let seconds = self.steps as f32 * self.engine.clock.delta();
                self.hud.draw_banner(&mut self.engine, room, seconds);
            }
        }
        self.hud.draw_notice(&mut self.engine);
        self.engine.draw()
    }

    /// How many steps have been played since the scene began, or since the hero died or won.
    pub fn steps(&self) -> u32 {
        self.steps
    }

    fn enter_scene(&mut self) -> Result<(), Error> {
        let engine = &mut self.engine;
        self.menus.close(engine);
        self.steps = 0;
        engine.particles.set_seed(1);
        bolts::clear(engine);
        self.room = engine.world.query_mut::<&Room>().into_iter().next().cloned();
        let Some(room) = &self.room else { return self.enter_title() };
        self.screen = Screen::Playing;
        engine.audio.play_music(&room.music);
        self.progress.room = engine.scenes.path().into();
        // A new game leaves an old save alone until its first room is won.
        if self.progress.room != FIRST_ROOM.path() && self.checkpoint.as_ref() != Some(&self.progress) {
            engine.saves.put(progress::SECTION, &self.progress)?;
            engine.start_save(&room.name)?;
        }
        self.checkpoint = Some(self.progress.clone());
        println!("entered {}", room.name);
        Ok(())
    }

    fn enter_title(&mut self) -> Result<(), Error> {
        self.screen = Screen::Title;
        self.engine.audio.play_music(&self.title_music);
        self.menus.open(&mut self.engine, Page::Title)?;
        self.offer_continue()?;
        println!("title");
        Ok(())
    }

    fn offer_continue(&mut self) -> Result<(), Error> {
        self.checkpoint = self.engine.saves.get(progress::SECTION)?;
        if self.checkpoint.is_some() {
            self.menus.offer_continue(&mut self.engine);
        }
        Ok(())
    }

    fn step(&mut self) -> Result<(), Error> {
        let engine = &mut self.engine;
        self.steps += 1;
        health::step(engine);
        bolts::step(engine);
        camera::step(engine, matches!(self.screen, Screen::Defeat | Screen::Victory));
        match self.screen {
            Screen::Playing => self.play(),
            Screen::Defeat | Screen::Victory if self.steps == ENDING_STEPS => {
                self.open_ending()?;
            }
            _ => {}
        }
        Ok(())
    }

    fn play(&mut self) {
        let engine = &mut self.engine;
        self.progress.seconds += engine.clock.delta();
        let has_ember = pickups::step(engine, &mut self.progress, self.steps);
        match health::living_hero(&engine.world) {
            Some((_, position)) if has_ember => {
                println!("victory");
                (self.screen, self.steps) = (Screen::Victory, 0);
                cues::play_at(engine, Cue::Fanfare, position + Vec3::Y);
                Hero::cheer(&mut engine.world);
            }
            Some(_) => {}
            None => {
                println!("defeat");
                (self.screen, self.steps) = (Screen::Defeat, 0);
                self.progress.falls += 1;
                engine.audio.stop_music();
            }
        }
    }

    fn open_ending(&mut self) -> Result<(), Error> {
        if self.screen == Screen::Defeat {
            return self.menus.open(&mut self.engine, Page::Defeat);
        }
        self.menus.open(&mut self.engine, Page::Victory)?;
        self.engine.audio.play_music(&self.title_music);
        if let Some(score) = self.menus.widget(&mut self.engine.world, "score") {
            let Progress { gold, falls, seconds, .. } = self.progress;
            let (minutes, seconds) = (seconds as u32 / 60, seconds as u32 % 60);
            score.set_text(format_args!("Gold {gold}      Time {minutes}:{seconds:02}      Falls {falls}"));
        }
        Ok(())
    }

    fn work_menus(&mut self) -> Result<(), Error> {
        let is_start = self.engine.input.pressed(Action::PAUSE);
        let choice = match self.screen {
            Screen::Playing if is_start => {
                println!("paused");
                self.screen = Screen::Paused;
                self.engine.clock.pause();
                self.engine.renderer.fog = Some(PAUSE_FOG);
                return self.menus.open(&mut self.engine, Page::Pause);
            }
            Screen::Paused if is_start || self.engine.gui.cancelled() => Some(Choice::Resume),
            _ => self.menus.choice(&mut self.engine),
        };
        let Some(choice) = choice else { return Ok(()) };
        self.engine.clock.resume();
        if self.screen == Screen::Paused {
            (self.screen, self.engine.renderer.fog) = (Screen::Playing, None);
            self.menus.close(&mut self.engine);
        }
        let checkpoint = self.checkpoint.clone().unwrap_or_default();
        match choice {
            Choice::Resume => {}
            Choice::NewGame => {
                self.begin(Progress { room: FIRST_ROOM.path().into(), ..Progress::default() });
            }
            Choice::Continue => self.begin(checkpoint),
            Choice::Retry => self.begin(Progress { gold: checkpoint.gold, ..self.progress.clone() }),
            Choice::Quit => self.engine.go_to(Transition::to(levels::TITLE_CHSCENE).with_fade(FADE_SECONDS)),
        }
        Ok(())
    }

    fn begin(&mut self, progress: Progress) {
        self.engine.go_to(Transition::to_path(&progress.room).with_fade(FADE_SECONDS));
        self.progress = progress;
    }

    fn hear_from_card(&mut self) -> Result<(), Error> {
        match self.engine.saves.outcome() {
            Some(Outcome::Loaded) if self.screen == Screen::Title => self.offer_continue()?,
            Some(Outcome::Saved) => {
                println!("saved");
                self.hud.notify("Saved");
            }
            // Having nothing to continue is no problem.
            Some(Outcome::Failed(problem)) if self.screen != Screen::Title => self.hud.notify(problem),
            _ => {}
        }
        Ok(())
    }
}
