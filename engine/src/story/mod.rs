//! Conversations written in ink, and the box that shows them.
//!
//! ```no_run
//! use dc_engine::prelude::*;
//! use dc_engine::story::Value;
//!
//! # fn play(console: Peripherals, quest: dc_engine::asset::Asset<dc_engine::asset::Story>) -> Result<(), Error> {
//! let mut engine = Engine::new(console)?.with_story(quest)?;
//! engine.story.set("gold", 12)?;
//! engine.story.bind("shake", |engine, arguments| {
//!     engine.input.rumble(arguments[0].as_float().unwrap_or(1.0), 0.3);
//!     Ok(Value::Nothing)
//! });
//! loop {
//!     while engine.step()? {
//!         if !engine.story.is_active() && engine.input.pressed(Button::A) {
//!             engine.start_story("baker")?;
//!         }
//!     }
//!     engine.draw()?;
//! }
//! # }
//! ```

mod dialogue;
mod flow;
mod paint;
mod saving;
mod speaker;

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;

use dc_formats::story::{Binding, Fault, Program, Runner};
pub use dc_formats::story::{Line, Value};
pub use paint::DialogueStyle;

use self::dialogue::Dialogue;
use crate::asset::{self, Asset};
use crate::module::{Module, Order};
use crate::{Engine, Error};

static MODULE: Module =
    Module { begin_step: Some(dialogue::step), frame: Some(dialogue::draw), ..Module::new(Order::Story) };

type Function = Rc<dyn Fn(&mut Engine, &[Value]) -> Result<Value, Error>>;
type TagHook = Rc<dyn Fn(&mut Engine, &str) -> Result<(), Error>>;

/// The story, and the conversation that is going on. [`Engine::start_story`] begins one.
#[derive(Default)]
pub struct Story {
    loaded: Option<Box<dyn Held>>,
    /// Gives each new story the functions of another part of the engine.
    pub(crate) on_load: Option<fn(&mut Engine)>,
}

crate::describe::debug_with!(Story {});

/// Behind a trait, so that a game without a story links nothing to drop one.
trait Held {
    fn get(&self) -> &Loaded;
    fn get_mut(&mut self) -> &mut Loaded;
}

impl Held for Loaded {
    fn get(&self) -> &Loaded {
        self
    }

    fn get_mut(&mut self) -> &mut Loaded {
        self
    }
}

struct Loaded {
    path: String,
    runner: Runner,
    /// One for each of the story's externals.
    functions: Vec<Option<(Binding, Function)>>,
    tag_hooks: Vec<TagHook>,
    /// What is on show. Its text is empty where there are only choices.
    line: Line,
    is_active: bool,
    /// Whether the next line is being looked for, which is when the game's functions are called.
    is_running: bool,
    /// Whether that was so when the game was saved.
    is_due: bool,
    dialogue: Dialogue,
}

impl Loaded {
    fn error(&self, fault: Fault) -> Error {
        Error::other(&self.path, fault)
    }

    fn close(&mut self) {
        self.runner.stop();
        (self.is_active, self.is_due) = (false, false);
        self.show(Line::default());
    }

    fn show(&mut self, line: Line) {
        self.line = line;
        self.dialogue.open_at(0);
    }
}

impl Engine {
    /// Adds a story, its dialogue box and its section in [saved games](Self::with_saves). It waits for the disc.
    pub fn with_story(mut self, story: Asset<asset::Story>) -> Result<Self, Error> {
        self.load_story(story).map(|()| self)
    }

    /// The same for an engine that is running. An earlier story is dropped, with its functions, hooks and style.
    pub fn load_story(&mut self, story: Asset<asset::Story>) -> Result<(), Error> {
        let path = story.path();
        let program =
            Rc::new(Program::parse(&self.cache.files().read(path)?).map_err(|cause| Error::new(path, cause))?);
        let mut runner = Runner::new(program.clone(), 0).map_err(|fault| Error::other(path, fault))?;
        runner.stop();
        saving::register(self, runner.clone());
        self.story.loaded = Some(Box::new(Loaded {
            path: path.into(),
            runner,
            functions: program.externals.iter().map(|_| None).collect(),
            tag_hooks: Vec::new(),
            line: Line::default(),
            is_active: false,
            // A bound function may be the caller, and the loop that called it goes on.
            is_running: self.story.loaded().is_some_and(|story| story.is_running),
            is_due: false,
            dialogue: Dialogue::new(),
        }));
        self.add_module(&MODULE);
        if let Some(hook) = self.story.on_load {
            hook(self);
        }
        Ok(())
    }
}

impl Story {
    fn loaded(&self) -> Option<&Loaded> {
        self.loaded.as_deref().map(Held::get)
    }

    fn loaded_mut(&mut self) -> Result<&mut Loaded, Error> {
        self.loaded
            .as_deref_mut()
            .map(Held::get_mut)
            .ok_or_else(|| Error::new("story", "call `Engine::with_story` first"))
    }

    /// For settings, which would be lost without a word.
    #[track_caller]
    fn settings(&mut self) -> &mut Loaded {
        self.loaded.as_deref_mut().expect("call `Engine::with_story` first").get_mut()
    }

    /// Whether [`Engine::with_story`] has been called.
    pub fn is_loaded(&self) -> bool {
        self.loaded.is_some()
    }

    /// Whether a conversation is going on.
    pub fn is_active(&self) -> bool {
        self.loaded().is_some_and(|story| story.is_active)
    }

    /// Whether there is such a `knot` or `knot.stitch` to start at.
    pub fn has_knot(&self, name: &str) -> bool {
        self.loaded().is_some_and(|story| story.runner.program().knots().any(|knot| knot == name))
    }

    /// How often `knot` or `knot.stitch` has been entered.
    pub fn visits(&self, name: &str) -> Option<u32> {
        self.loaded()?.runner.visits(name)
    }

    /// The line that is on show, without its speaker. It is empty if there is none.
    pub fn text(&self) -> &str {
        self.loaded().map_or("", |story| speaker::split(&story.line).1)
    }

    /// Who says it, from a tag `# speaker: Name` or from a line that begins `Name: `.
    pub fn speaker(&self) -> Option<&str> {
        speaker::split(&self.loaded()?.line).0
    }

    /// Its tags.
    pub fn tags(&self) -> &[String] {
        self.loaded().map_or(&[], |story| &story.line.tags)
    }

    /// The choices that are offered with it.
    pub fn choices(&self) -> impl Iterator<Item = &Line> {
        self.loaded().into_iter().flat_map(|story| story.runner.choices())
    }

    /// A `VAR` or a `LIST`, if the story has it.
    pub fn get(&self, name: &str) -> Option<Value> {
        self.loaded()?.runner.get(name)
    }

    /// Sets one. It fails if the story has none of that name.
    pub fn set(&mut self, name: &str, value: impl Into<Value>) -> Result<(), Error> {
        let story = self.loaded_mut()?;
        story.runner.set(name, &value.into()).map_err(|fault| story.error(fault))
    }

    /// Ends the conversation. Variables and counts are kept.
    pub fn stop(&mut self) {
        if let Some(story) = &mut self.loaded {
            story.get_mut().close();
        }
    }

    /// Forgets all that has happened, as for a new game. `seed` decides shuffles and `RANDOM`; at first it is 0.
    pub fn reset(&mut self, seed: u32) -> Result<(), Error> {
        let story = self.loaded_mut()?;
        story.runner = Runner::new(story.runner.program().clone(), seed).map_err(|fault| story.error(fault))?;
        story.close();
        Ok(())
    }

    /// Gives the story an `EXTERNAL` function. It is called once, after the player has passed the line above the call.
    ///
    /// It gets as many arguments as the story declares. A name that the story never calls is ignored.
    ///
    /// # Panics
    ///
    /// Before [`Engine::with_story`], as do the other methods that set the story up.
    #[track_caller]
    pub fn bind(&mut self, name: &str, function: impl Fn(&mut Engine, &[Value]) -> Result<Value, Error> + 'static) {
        self.settings().bind(name, Binding::Action, Rc::new(function));
    }

    pub(crate) fn is_bound(&self, name: &str) -> bool {
        self.loaded().is_some_and(|story| story.external(name).is_some_and(|index| story.functions[index].is_some()))
    }

    /// Like [`bind`](Self::bind), for one that only answers. It may be called early and twice, so the choices that ask it come with their
    /// line, and glue works across it.
    #[track_caller]
    pub fn bind_query(&mut self, name: &str, function: impl Fn(&Engine, &[Value]) -> Value + 'static) {
        self.settings().bind(name, Binding::Query, Rc::new(move |engine, arguments| Ok(function(engine, arguments))));
    }

    /// Has `hook` called for each tag, as its line is put on show. A line that a load brings back does not call it again.
    #[track_caller]
    pub fn on_tag(&mut self, hook: impl Fn(&mut Engine, &str) -> Result<(), Error> + 'static) {
        self.settings().tag_hooks.push(Rc::new(hook));
    }

    /// How the dialogue box looks.
    #[track_caller]
    pub fn style_mut(&mut self) -> &mut DialogueStyle {
        self.settings().dialogue.style_mut()
    }

    /// Sets whether the engine's box is drawn, and worked by the pads. A game with a box of its own turns it off, and
    /// calls [`Engine::advance_story`] and [`Engine::choose_in_story`].
    #[track_caller]
    pub fn set_box_enabled(&mut self, is_enabled: bool) {
        self.settings().dialogue.is_used = is_enabled;
    }

    /// The choice that the box's cursor is on, while the box shows choices.
    pub fn cursor(&self) -> Option<usize> {
        self.loaded().filter(|story| story.is_choosing()).map(|story| story.dialogue.cursor)
    }
}
