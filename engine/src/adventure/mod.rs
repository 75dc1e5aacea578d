//! Rooms, characters and items, from one table, with their events. `docs/engine/adventure.md` is the manual.
//!
//! ```no_run
//! use dc_engine::asset::{self, Asset};
//! use dc_engine::prelude::*;
//!
//! # fn play(console: Peripherals, quest: Asset<asset::Story>, table: Asset<asset::Adventure>) -> Result<(), Error> {
//! let mut engine = Engine::new(console)?.with_story(quest)?.with_adventure(table)?;
//! engine.adventure.bind("unlock", |engine, _| {
//!     engine.adventure.take("key", 1)?;
//!     engine.enter_room("cellar", "stairs")
//! });
//! engine.start_adventure()?;
//! loop {
//!     while engine.step()? {}
//!     engine.draw()?;
//! }
//! # }
//! ```

mod belongings;
mod cast;
mod controls;
mod data;
mod events;
mod ink;
mod paint;
mod pictures;
mod reach;
mod rooms;
mod saving;
mod state;
#[cfg(all(test, not(target_vendor = "sega")))]
mod tests;
mod views;

use alloc::boxed::Box;
use alloc::collections::VecDeque;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::Cell;

use dc_formats::adventure::Table;
pub use dc_formats::adventure::{Options, Sort, Thing, Verb};
pub use events::Event;
pub use paint::InventoryStyle;

use self::data::{Data, Lists};
use self::state::State;
use crate::asset::{self, Asset};
use crate::audio::{ClipRules, ClipType};
use crate::input::{Action, Button};
use crate::module::{Module, Order};
use crate::scene::{Prefab, Transition};
pub use crate::story::Value;
use crate::{Color, Engine, Entity, Error};

static MODULE: Module = Module {
    method: "with_adventure",
    scene: Some(rooms::scene_begins),
    component: Some(cast::add_component),
    begin_step: Some(begin_step),
    step: Some(step),
    frame: Some(frame),
    ..Module::new(Order::Adventure)
};

/// An adventure's table and all that play has changed, after [`Engine::with_adventure`].
///
/// Things are named as in the table. A name that it lacks is an error, as is any request before the table is loaded.
#[derive(Default)]
pub struct Adventure {
    game: Option<Box<dyn Held>>,
}

crate::describe::debug_with!(Adventure {});

/// Behind a trait, so that a game without an adventure links nothing to drop one.
trait Held {
    fn get(&self) -> &Game;
    fn get_mut(&mut self) -> &mut Game;
}

impl Held for Game {
    fn get(&self) -> &Game {
        self
    }

    fn get_mut(&mut self) -> &mut Game {
        self
    }
}

struct Game {
    path: &'static str,
    data: Rc<Data>,
    state: State,
    pictures: pictures::Pictures,
    functions: Vec<(&'static str, events::Function)>,
    /// Whether the table's functions and knots have been found.
    is_checked: bool,
    /// An error that had no way out of the story.
    fault: Cell<Option<Error>>,
    queue: VecDeque<events::Raised>,
    latest: Option<events::Raised>,
    /// The entity whose conversation is going on, and whether it was kept from being retired before that.
    partner: Option<(Entity, bool)>,
    is_talking: bool,
    /// The character that the story's line names, and the colour of names before that one's.
    speaker: Option<usize>,
    plain_color: Option<Color>,

    /// How the player comes into the next room.
    arrival: rooms::Arrival,
    has_new_scene: bool,
    /// Whether a save has just been loaded, so that what is near the player has had its `Enter`.
    is_resuming: bool,
    /// Whether the room's `Leave` has been raised.
    has_left: bool,
    /// A change of scene that waits for that to end.
    departure: Option<Transition>,
    /// The steps until the entities are next compared with the state.
    steps_to_muster: u32,
    prefabs: Vec<(usize, Prefab)>,
    /// Room for the entities that have roles, and for the name of a sprite's loop.
    listed: Vec<(Entity, cast::Role)>,
    text: String,

    has_controls: bool,
    target: Option<(Entity, usize, Verb)>,
    in_hand: Option<usize>,
    /// The chosen place in the inventory, while that is open.
    slot: Option<usize>,
    style: InventoryStyle,
}

impl Game {
    fn lists(&self) -> &Lists<'_> {
        self.data.borrow_dependent()
    }
}

impl Adventure {
    /// Talks to, uses or picks up the [target](Self::target). It starts as A.
    pub const INTERACT: Action = Action::new("interact", Button::A);
    /// Opens and closes the inventory. It starts as Y.
    pub const INVENTORY: Action = Action::new("inventory", Button::Y);
    /// In the inventory, takes an item in hand. It starts as X.
    pub const HOLD: Action = Action::new("hold", Button::X);

    fn game(&self) -> Result<&Game, Error> {
        self.game.as_deref().map(Held::get).ok_or_else(absent)
    }

    fn game_mut(&mut self) -> Result<&mut Game, Error> {
        self.game.as_deref_mut().map(Held::get_mut).ok_or_else(absent)
    }

    fn loaded(&self) -> Option<&Game> {
        self.game.as_deref().map(Held::get)
    }

    /// For settings, which would be lost without a word.
    #[track_caller]
    fn settings(&mut self) -> &mut Game {
        self.game.as_deref_mut().expect("call `Engine::with_adventure` first").get_mut()
    }

    /// The table, to be read while the engine changes.
    fn data(&self) -> Result<Rc<Data>, Error> {
        self.game().map(|game| game.data.clone())
    }

    /// The table's options, such as its title.
    pub fn options(&self) -> Result<&Options<'_>, Error> {
        self.game().map(|game| &game.lists().options)
    }

    /// What the table says of a room, a character or an item, such as its title and its description.
    pub fn thing(&self, name: &str) -> Result<&Thing<'_>, Error> {
        let lists = self.game()?.lists();
        lists.thing(name).map(|index| &lists.things[index])
    }

    /// Whether the player should stand still: a conversation is going on, the inventory is open, or a room is being left.
    pub fn is_busy(&self) -> bool {
        self.loaded().is_some_and(|game| game.is_talking || game.slot.is_some() || game.departure.is_some())
    }
}

#[cold]
fn absent() -> Error {
    Error::new("adventure", "call `Engine::with_adventure` first")
}

impl Engine {
    /// Loads an adventure's table, applies its clip types, and adds its section of [saved games](Self::with_saves).
    ///
    /// A file that is damaged, or has a version that this engine does not know, is refused by name.
    pub fn with_adventure(mut self, table: Asset<asset::Adventure>) -> Result<Self, Error> {
        self.load_adventure(table).map(|()| self)
    }

    /// The same for an engine that is running. It fails if there is a table already.
    pub fn load_adventure(&mut self, table: Asset<asset::Adventure>) -> Result<(), Error> {
        let path = table.path();
        if self.adventure.game.is_some() {
            return Err(Error::new(path, "a game has one table, and has loaded one already"));
        }
        let data = Data::try_new(self.cache.files().read(path)?, |file| Table::parse(file).map(Lists::from));
        let data = Rc::new(data.map_err(|cause| Error::new(path, cause))?);
        let lists = data.borrow_dependent();
        let pictures = pictures::Pictures::load(&self.cache, lists).map_err(|error| error.within(path))?;
        let font = lists.options.font.map(|font| self.cache.load_path(font)).transpose();
        self.adventure.game = Some(Box::new(Game {
            path,
            data: data.clone(),
            state: State::new(lists),
            pictures,
            functions: Vec::new(),
            is_checked: false,
            fault: Cell::new(None),
            queue: VecDeque::with_capacity(8),
            latest: None,
            partner: None,
            is_talking: false,
            speaker: None,
            plain_color: None,
            arrival: rooms::Arrival::Plain,
            has_new_scene: true,
            is_resuming: false,
            has_left: false,
            departure: None,
            steps_to_muster: 0,
            prefabs: Vec::new(),
            listed: Vec::new(),
            text: String::with_capacity(48),
            has_controls: lists.options.has_controls,
            target: None,
            in_hand: None,
            slot: None,
            style: InventoryStyle::new(font.map_err(|error| error.within(path))?),
        }));
        for given in lists.clip_types {
            let types = [ClipType::Sound, ClipType::Music, ClipType::Ambient, ClipType::Speech];
            let clip_type = types[usize::from(given.clip_type)];
            let old = self.audio.rules(clip_type);
            let rules = ClipRules {
                channels: given.channels.unwrap_or(old.channels),
                replaces: given.replaces.unwrap_or(old.replaces),
                crossfade: given.crossfade.unwrap_or(old.crossfade),
                volume: given.volume.unwrap_or(old.volume),
                pauses_with_game: given.pauses_with_game.unwrap_or(old.pauses_with_game),
            };
            self.audio.set_rules(clip_type, rules);
        }
        self.story.on_load = Some(ink::bind);
        ink::bind(self);
        saving::register(self);
        self.add_module(&MODULE);
        Ok(())
    }

    /// Begins a new game: all is as the table says, the story is reset, and the player goes to the first room.
    pub fn start_adventure(&mut self) -> Result<(), Error> {
        events::check(self)?;
        if self.story.is_loaded() {
            self.story.reset(self.clock.frames())?;
        }
        let state = State::new(self.adventure.game()?.lists());
        rooms::begin(self, state, rooms::Arrival::Start)
    }
}

fn begin_step(engine: &mut Engine) -> Result<(), Error> {
    events::check(engine)?;
    rooms::arrive(engine)?;
    if engine.scenes.is_changing() {
        return Ok(());
    }
    controls::step(engine)?;
    events::run_queue(engine)?;
    rooms::depart(engine)
}

fn step(engine: &mut Engine) -> Result<(), Error> {
    rooms::arrive(engine)?;
    cast::step(engine)?;
    events::follow_story(engine)?;
    reach::step(engine)?;
    views::step(engine)
}

fn frame(engine: &mut Engine) -> Result<(), Error> {
    rooms::arrive(engine)?;
    rooms::notice_departure(engine)?;
    // What is taken or sent away in a pause must not stay in the picture.
    if engine.adventure.game()?.steps_to_muster == 0 {
        cast::step(engine)?;
        engine.world.update();
    }
    events::follow_story(engine)?;
    paint::draw(engine)
}
