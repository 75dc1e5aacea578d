//! Saved games, on the VMU.
//!
//! ```no_run
//! use dc_engine::prelude::*;
//! # use dc_engine::println;
//! use dc_engine::save::{Outcome, SaveFile};
//!
//! # fn play(console: Peripherals) -> Result<(), Error> {
//! let mut engine = Engine::new(console)?.with_saves(SaveFile::new("CRAWLER.SAV", "Crawler"));
//! engine.saves.put("gold", &120_u32)?;
//! engine.start_save("In the cellar")?;
//! loop {
//!     while engine.step()? {}
//!     if let Some(Outcome::Failed(problem)) = engine.saves.outcome() {
//!         println!("{problem}");
//!     }
//!     engine.draw()?;
//! }
//! # }
//! ```

mod cards;
mod file;
mod hooks;
mod macros;
mod outcome;
mod sections;

use alloc::collections::VecDeque;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::ops::{Deref, DerefMut};

use dc_hal::interrupt;
use dc_hal::time::{Duration, Instant};
use dc_maple::{Save, Slot};
pub use file::SaveFile;
pub use outcome::{Outcome, Problem};
pub use sections::Sections;
#[doc(hidden)]
pub use serde;

use self::cards::{Done, Job, Request};
use self::hooks::{Hook, Migration};
use crate::module::{Module, Order};
use crate::{Engine, Error};

/// Outcomes that a game never takes are dropped past this many.
const MOST_OUTCOMES: usize = 8;
/// Writing all of a card takes 20 s.
const LONGEST_WAIT: Duration = Duration::from_secs(60);

static MODULE: Module = Module { poll: Some(poll), ..Module::new(Order::Saves) };

/// The game's saved state, and its traffic with the memory cards. It stands for its [`Sections`].
///
/// Requests are carried out in the background, in order, and each ends in an [`outcome`](Self::outcome).
#[derive(Default)]
pub struct Saves {
    file: Option<SaveFile>,
    sections: Sections,
    hooks: Vec<Rc<dyn Hook>>,
    migrations: Vec<Migration>,
    chosen_card: Option<Slot>,
    latest_card: Option<Slot>,
    requests: VecDeque<Request>,
    job: Option<Job>,
    outcomes: VecDeque<Outcome>,
    /// A pointer, so that a game which never saves does not link it.
    finish: Option<fn(&mut Engine)>,
}

crate::describe::debug_with!(Saves { sections, outcomes });

impl Engine {
    /// Adds saved games.
    #[must_use]
    pub fn with_saves(mut self, file: SaveFile) -> Self {
        self.saves.file = Some(file);
        self.saves.finish = Some(finish);
        self.add_module(&MODULE);
        self
    }

    /// Runs the before-save hooks, and starts to write the sections. The console's menu shows the first 32 characters of
    /// `description`.
    ///
    /// An error here is a mistake in the game. What a player can mend comes as an [`Outcome::Failed`].
    pub fn start_save(&mut self, description: &str) -> Result<(), Error> {
        for hook in self.saves.hooks.clone() {
            hook.save(self)?;
        }
        let file = self.saves.file.as_ref().ok_or_else(|| Error::new("saves", "call `Engine::with_saves` first"))?;
        let bytes = file.pack(description, &self.saves.sections)?;
        self.saves.request(Request::Write(bytes));
        Ok(())
    }

    /// Starts to read the save. Only if all of it is sound does it replace the sections and run the after-load hooks.
    pub fn start_load(&mut self) {
        self.saves.request(Request::Load);
    }

    /// Sleeps until every save that has been started is on its card. Loads that have not ended are given up.
    pub fn finish_saving(&mut self) {
        if let Some(finish) = self.saves.finish {
            finish(self);
        }
    }
}

impl Saves {
    /// Starts to look for a save that could be loaded, as a title screen does before it offers to continue.
    pub fn start_search(&mut self) {
        self.request(Request::Search);
    }

    /// Whether a request is under way. Show the player that the card must stay in.
    pub fn is_busy(&self) -> bool {
        self.job.is_some() || !self.requests.is_empty()
    }

    /// How the earliest finished request ended. Each outcome is given once.
    pub fn outcome(&mut self) -> Option<Outcome> {
        self.outcomes.pop_front()
    }

    /// Confines requests to one card, or with `None` lets the engine choose.
    pub fn set_card(&mut self, slot: Option<Slot>) {
        self.chosen_card = slot;
    }

    /// The card that was last read or written.
    pub fn card(&self) -> Option<Slot> {
        self.latest_card
    }

    /// Changes the file's name, for a game with several saves. It does nothing and says `false` while [busy](Self::is_busy).
    pub fn set_name(&mut self, name: &str) -> bool {
        let is_busy = self.is_busy();
        self.file.as_mut().filter(|_| !is_busy).map(|file| file.name = name.into()).is_some()
    }

    fn request(&mut self, request: Request) {
        if self.file.is_none() {
            return self.report(Outcome::Failed(Problem::NotEnabled));
        }
        // A game that asks more often than a card can answer gets the latest of its requests.
        self.requests.pop_back_if(|last| core::mem::discriminant(last) == core::mem::discriminant(&request));
        self.requests.push_back(request);
    }

    fn report(&mut self, outcome: Outcome) {
        if self.outcomes.len() == MOST_OUTCOMES {
            self.outcomes.pop_front();
        }
        self.outcomes.push_back(outcome);
    }

    /// Reads a card's file, and brings it up to the game's version.
    fn unpack(&self, bytes: &[u8]) -> Result<Sections, Problem> {
        let version = self.file.as_ref().map_or(0, |file| file.version);
        let save = Save::parse(bytes).map_err(|_| Problem::Damaged)?;
        let (saved_version, mut sections) = Sections::parse(save.data)?;
        if saved_version > version || self.hooks.iter().any(|hook| sections.is_newer(hook.name(), hook.tag())) {
            return Err(Problem::Newer);
        }
        let mut due = self.migrations.iter().filter(|migration| (saved_version..version).contains(&migration.from));
        due.try_for_each(|migration| (migration.run)(&mut sections))
            .and_then(|()| self.hooks.iter().try_for_each(|hook| hook.check(&sections)))
            .map_err(|error| {
                // The player is told that it is damaged, but the likelier cause is a missing migration.
                crate::println!("warning: {error}");
                Problem::Damaged
            })?;
        Ok(sections)
    }
}

impl Deref for Saves {
    type Target = Sections;

    fn deref(&self) -> &Sections {
        &self.sections
    }
}

impl DerefMut for Saves {
    fn deref_mut(&mut self) -> &mut Sections {
        &mut self.sections
    }
}

fn poll(engine: &mut Engine) -> Result<(), Error> {
    let (saves, maple) = (&mut engine.saves, engine.input.maple());
    let Some(file) = &saves.file else { return Ok(()) };
    if saves.job.is_none() {
        saves.job = saves.requests.pop_front().map(|request| Job::start(request, maple, saves.chosen_card));
    }
    // After-load hooks must not meet half a scene.
    if engine.scenes.is_loading() && saves.job.as_ref().is_some_and(Job::is_load) {
        return Ok(());
    }
    let Some(result) = saves.job.as_mut().and_then(|job| job.poll(maple, &file.name, saves.latest_card)) else {
        return Ok(());
    };
    saves.job = None;
    let outcome = result.and_then(|(slot, done)| {
        saves.latest_card = Some(slot);
        Ok(match done {
            Done::Written => Outcome::Saved,
            Done::Searched(bytes) => saves.unpack(&bytes).map(|_| Outcome::Found(file::description(&bytes)))?,
            Done::Loaded(bytes) => {
                saves.sections = saves.unpack(&bytes)?;
                Outcome::Loaded
            }
        })
    });
    let is_loaded = outcome == Ok(Outcome::Loaded);
    saves.report(outcome.unwrap_or_else(Outcome::Failed));
    if is_loaded { saves.hooks.clone().iter().try_for_each(|hook| hook.load(engine)) } else { Ok(()) }
}

fn finish(engine: &mut Engine) {
    let saves = &mut engine.saves;
    saves.requests.retain(|request| !matches!(request, Request::Load));
    // A card finishes what it has begun, and would refuse the next request meanwhile.
    saves.job.iter_mut().for_each(Job::load_nothing);
    let start = Instant::now();
    while engine.saves.is_busy() && start.elapsed() < LONGEST_WAIT {
        engine.input.poll_devices();
        // Only an after-load hook can fail, and none will run.
        _ = poll(engine);
        _ = interrupt::sleep_until(Duration::from_millis(10), || false);
    }
}
