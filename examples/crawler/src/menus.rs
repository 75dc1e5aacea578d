//! The menus, which are prefabs of widgets. One is open at a time.

use dc_engine::formats::sound::ClipType;
use dc_engine::prelude::*;

use crate::assets::menus;
use crate::cues::{self, Cue};

#[derive(Clone, Copy)]
pub enum Page {
    Title,
    Pause,
    Defeat,
    Victory,
}

#[derive(Clone, Copy)]
pub enum Choice {
    NewGame,
    Continue,
    Resume,
    Retry,
    Quit,
}

/// What the buttons are called in the prefabs.
const BUTTONS: [(&str, Choice); 5] = [
    ("new", Choice::NewGame),
    ("continue", Choice::Continue),
    ("resume", Choice::Resume),
    ("retry", Choice::Retry),
    ("quit", Choice::Quit),
];

pub struct Menus {
    /// In the order of [`Page`].
    prefabs: [Prefab; 4],
    open: Option<Entity>,
    focus: Option<Entity>,
    /// Each slider's name, what it sets, and where it stands.
    volumes: [(&'static str, ClipType, f32); 2],
}

impl Menus {
    pub fn load(engine: &mut Engine) -> Result<Self, Error> {
        let prefabs = [
            engine.load_prefab(menus::TITLE_CHPREFAB)?,
            engine.load_prefab(menus::PAUSE_CHPREFAB)?,
            engine.load_prefab(menus::DEFEAT_CHPREFAB)?,
            engine.load_prefab(menus::VICTORY_CHPREFAB)?,
        ];
        let volumes = [("music", ClipType::Music, 0.7), ("sounds", ClipType::Sound, 1.0)];
        for (_, kind, volume) in volumes {
            engine.audio.set_volume(kind, volume);
        }
        Ok(Self { prefabs, open: None, focus: None, volumes })
    }

    pub fn open(&mut self, engine: &mut Engine, menu: Page) -> Result<(), Error> {
        self.close(engine);
        self.open = Some(engine.spawn_prefab(&self.prefabs[menu as usize], Transform::IDENTITY)?);
        for (name, _, volume) in self.volumes {
            if let Some(slider) = self.widget(&mut engine.world, name) {
                slider.value = volume;
            }
        }
        Ok(())
    }

    pub fn close(&mut self, engine: &mut Engine) {
        if let Some(root) = self.open.take() {
            engine.world.despawn(root);
        }
        self.focus = None;
    }

    /// Lets the title's Continue be chosen, and moves to it.
    pub fn offer_continue(&mut self, engine: &mut Engine) {
        if let Some(button) = self.widget(&mut engine.world, "continue") {
            button.is_interactable = true;
        }
        if let Some(button) = self.find(&engine.world, "continue") {
            engine.gui.set_focus(button);
            self.focus = None;
        }
    }

    /// Sounds the player's moves, applies the sliders, and gives what was chosen in this frame.
    pub fn choice(&mut self, engine: &mut Engine) -> Option<Choice> {
        let focus = self.open.and(engine.gui.focus())?;
        if self.focus.replace(focus).is_some_and(|before| before != focus) {
            cues::play(engine, Cue::Tick);
        }
        let name = engine.world.name(focus);
        if engine.gui.pressed(focus) {
            let &(_, choice) = BUTTONS.iter().find(|button| button.0 == name)?;
            cues::play(engine, Cue::Choose);
            return Some(choice);
        }
        if engine.gui.changed(focus) {
            let (_, kind, volume) = self.volumes.iter_mut().find(|slider| slider.0 == name)?;
            *volume = engine.world.get::<Widget>(focus)?.value;
            engine.audio.set_volume(*kind, *volume);
            cues::play(engine, Cue::Tick);
        }
        None
    }

    pub fn widget<'a>(&self, world: &'a mut World, name: &str) -> Option<&'a mut Widget> {
        world.get_mut(self.find(world, name)?)
    }

    fn find(&self, world: &World, name: &str) -> Option<Entity> {
        world.find_in(self.open?, name)
    }
}
