//! Runs a story, a line at a time.

use alloc::rc::Rc;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use alloc::{format, vec};
use core::{fmt, mem};

use super::machine::Effect;
use super::output::{self, Kind};
use super::state::{Count, Flow, FrameKind, State};
use super::value::Datum;
use super::{NONE, Program, Value};

/// The instructions that one line may take. Slow ones count as several.
const FUEL: usize = 500_000;
/// What a call to the game counts as.
const CALL_COST: usize = 200;

/// Why a story cannot go on, or cannot do what was asked of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault(String);

impl From<&str> for Fault {
    fn from(cause: &str) -> Self {
        Self(cause.into())
    }
}

impl From<String> for Fault {
    fn from(cause: String) -> Self {
        Self(cause)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl core::error::Error for Fault {}

/// A line or a choice.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line {
    /// Its words.
    pub text: String,
    /// Its tags, without their `#`.
    pub tags: Vec<String>,
}

/// What the game makes of an `EXTERNAL` function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binding {
    /// Nothing: the story's own function of that name is run.
    Unbound,
    /// It does something, so it is called once, and not before the line above it has been given.
    Action,
    /// It only answers, so it may be called early and more than once.
    Query,
}

/// Why [`Runner::run`] has returned.
#[derive(Clone, Debug, PartialEq)]
pub enum Stop {
    /// The story has printed this. The text may be empty, and ends in `\n` unless the story stopped in mid-line.
    Line(Line),
    /// It calls this one of [`Program::externals()`]. [`Runner::answer`] gives the result.
    Call(usize, Vec<Value>),
}

/// A story that is being played.
#[derive(Clone, Debug)]
pub struct Runner {
    pub(super) program: Rc<Program>,
    pub(super) state: State,
    pub(super) first_values: Rc<Vec<Datum>>,
    /// The state at a line's break, and that break's piece. The story runs on from there, to see whether glue follows.
    pub(super) at_break: Option<(State, usize)>,
    pub(super) fuel: usize,
    pub(super) is_asking: bool,
}

impl Runner {
    /// Gives the variables their first values, and stands at the story's top. `seed` decides all that is random.
    pub fn new(program: Rc<Program>, seed: u32) -> Result<Self, Fault> {
        program.check().map_err(|error| error.to_string())?;
        let globals = Rc::new(vec![Datum::Int(0); program.globals.len()]);
        let counts = Rc::new(vec![Count::default(); program.counters.len()]);
        let state = State { flow: Flow::at(program.setup), globals: globals.clone(), counts, turn: 0, seed, draws: 0 };
        let mut runner = Self { program, state, first_values: globals, at_break: None, fuel: FUEL, is_asking: false };
        runner.run(&|_| Binding::Unbound)?;
        runner.first_values = runner.state.globals.clone();
        runner.go_to(0);
        Ok(runner)
    }

    /// What it runs.
    pub fn program(&self) -> &Rc<Program> {
        &self.program
    }

    /// Whether [`run`](Self::run) has more to give. If not, the story waits for a choice or has ended.
    pub fn can_run(&self) -> bool {
        self.state.flow.thread.address != NONE
    }

    /// Runs to the end of a line, or to a call. `binding` is asked about [`Program::externals()`], by index.
    ///
    /// After a fault the story has ended, and its variables are kept.
    pub fn run(&mut self, binding: &dyn Fn(usize) -> Binding) -> Result<Stop, Fault> {
        self.is_asking = false;
        match self.run_to_break(binding) {
            Ok(Some(call)) => return Ok(call),
            Ok(None) => {}
            // The line before the fault is sound, and the next run meets the fault again.
            Err(_) if self.go_back() => {}
            Err(fault) => {
                let fault = self.locate(fault);
                self.stop();
                return Err(fault);
            }
        }
        (self.at_break, self.fuel) = (None, FUEL);
        let flow = &mut self.state.flow;
        let line = flow.output.take_from(0);
        flow.tags.clear();
        // The output that they counted from has gone.
        for frame in flow.thread.frames.iter_mut().filter(|frame| frame.is_function()) {
            Rc::make_mut(frame).printed = 0;
        }
        Ok(Stop::Line(Line { text: output::tidy(&line.text), ..line }))
    }

    fn run_to_break(&mut self, binding: &dyn Fn(usize) -> Binding) -> Result<Option<Stop>, Fault> {
        while self.can_run() {
            match self.state.step(&self.program)? {
                // Temporary variables are searched one by one.
                Effect::None => self.spend(1 + self.state.flow.thread.frame().temporaries.len() / 32)?,
                Effect::Slow(cost) => self.spend(cost)?,
                Effect::Printed if self.has_line()? => return Ok(None),
                Effect::Printed => {}
                Effect::Call(index) => match binding(index as usize) {
                    Binding::Unbound => self.fall_back(index as usize)?,
                    Binding::Action if self.go_back() => return Ok(None),
                    _ => return self.ask(index as usize).map(Some),
                },
            }
            let flow = &mut self.state.flow;
            if flow.thread.address == NONE && !flow.offers.is_empty() && flow.offers.iter().all(|it| it.is_fallback) {
                flow.take(0);
            }
        }
        Ok(None)
    }

    fn spend(&mut self, cost: usize) -> Result<(), Fault> {
        self.fuel =
            self.fuel.checked_sub(cost).ok_or("it runs on without finishing a line; is this an endless loop?")?;
        Ok(())
    }

    /// A line is complete once words follow its break.
    fn has_line(&mut self) -> Result<bool, Fault> {
        self.spend(2 + self.state.flow.output.pieces.len() / 8)?;
        let output = &self.state.flow.output;
        if output.open_string().is_some() {
            return Ok(false);
        }
        self.at_break.take_if(|(_, piece)| output.pieces.get(*piece).is_none_or(|piece| piece.0 != Kind::Newline));
        match (&self.at_break, output.last_break()) {
            (Some((_, piece)), _) => return Ok(output.has_words_from(*piece) && self.go_back()),
            (None, Some(piece)) => {
                self.at_break = Some((self.state.clone(), piece));
                let State { flow, globals, counts, .. } = &self.state;
                self.spend(32 + counts.len() / 32 + globals.len() / 4 + flow.stack.len() + 8 * flow.offers.len())?;
            }
            (None, None) => {}
        }
        Ok(false)
    }

    /// Undoes the look ahead, if there has been one.
    fn go_back(&mut self) -> bool {
        self.at_break.take().map(|(state, _)| self.state = state).is_some()
    }

    fn fall_back(&mut self, index: usize) -> Result<(), Fault> {
        let (external, flow) = (self.program.externals[index], &mut self.state.flow);
        if external.fallback == NONE {
            let name = self.program.string(external.name);
            return Err(format!("EXTERNAL `{name}` is not bound, and no ink function of that name stands in").into());
        }
        flow.enter(FrameKind::SilentFunction, flow.thread.address)?;
        flow.thread.address = external.fallback;
        self.spend(1)
    }

    fn ask(&mut self, index: usize) -> Result<Stop, Fault> {
        self.spend(CALL_COST)?;
        let mut arguments = Vec::new();
        for _ in 0..self.program.externals[index].parameters {
            let argument = self.state.flow.pop()?;
            arguments.insert(0, self.state.read(argument).export(&self.program));
        }
        // With this in the answer's place, the state is whole: the function may save the game.
        self.state.flow.stack.push(Datum::Void);
        self.is_asking = true;
        Ok(Stop::Call(index, arguments))
    }

    /// Gives the result of the latest [`Stop::Call`]. It does nothing if the story has been moved since.
    pub fn answer(&mut self, value: &Value) -> Result<(), Fault> {
        if mem::take(&mut self.is_asking)
            && let Some(top) = self.state.flow.stack.last_mut()
        {
            *top = Datum::import(value, &self.program)?;
        }
        Ok(())
    }

    /// Adds the knot or the stitch that is running.
    fn locate(&self, fault: Fault) -> Fault {
        let address = self.state.flow.thread.address;
        let before = self.program.places.iter().filter(|place| place.name != NONE && place.address < address);
        match before.max_by_key(|place| place.address).filter(|_| address <= self.program.setup) {
            Some(place) => format!("in `{}`: {fault}", self.program.string(place.name)).into(),
            None => fault,
        }
    }

    /// The choices that the story waits at.
    pub fn choices(&self) -> impl Iterator<Item = &Line> {
        self.state.flow.offers.iter().filter(|offer| !offer.is_fallback && !self.can_run()).map(|offer| &offer.line)
    }

    /// Takes one of those, counted from 0.
    pub fn choose(&mut self, choice: usize) -> Result<(), Fault> {
        let mut shown = self.state.flow.offers.iter().enumerate().filter(|(_, offer)| !offer.is_fallback);
        let (offer, _) = shown.nth(choice).filter(|_| !self.can_run()).ok_or("there is no such choice")?;
        self.state.flow.take(offer);
        self.state.turn = self.state.turn.wrapping_add(1);
        Ok(())
    }

    /// Drops whatever was going on, and stands at `knot` or `knot.stitch`, or for an empty name at the story's top.
    pub fn start(&mut self, name: &str, arguments: &[Value]) -> Result<(), Fault> {
        let (entry, parameters) = match self.program.entries().find(|knot| knot.0 == name) {
            Some((_, place)) => (place.entry, place.parameters as usize),
            None if name.is_empty() => (0, 0),
            None => return Err(format!("there is no knot `{name}`").into()),
        };
        if arguments.len() != parameters {
            return Err(format!("`{name}` takes {parameters} arguments, and is given {}", arguments.len()).into());
        }
        let stack = arguments.iter().map(|value| Datum::import(value, &self.program)).collect::<Result<_, _>>()?;
        self.go_to(entry);
        self.state.flow.stack = stack;
        self.state.turn = self.state.turn.wrapping_add((!name.is_empty()).into());
        Ok(())
    }

    /// Drops whatever was going on. Variables and counts are kept.
    pub fn stop(&mut self) {
        self.go_to(NONE);
    }

    pub(super) fn go_to(&mut self, address: u32) {
        (self.state.flow, self.at_break, self.fuel, self.is_asking) = (Flow::at(address), None, FUEL, false);
    }

    /// A global variable.
    pub fn get(&self, name: &str) -> Option<Value> {
        let index = self.program.variables().position(|variable| variable == name)?;
        Some(self.state.globals[index].export(&self.program))
    }

    /// Sets one.
    pub fn set(&mut self, name: &str, value: &Value) -> Result<(), Fault> {
        let index = self.program.variables().position(|variable| variable == name);
        let variable = Datum::Global(index.ok_or_else(|| format!("there is no variable `{name}`"))? as u32);
        self.state.write(&self.program, &variable, Datum::import(value, &self.program)?)
    }

    /// How often `knot` or `knot.stitch` has been entered.
    pub fn visits(&self, name: &str) -> Option<u32> {
        let counter = self.program.places[self.program.place(name)?].counter;
        self.state.counts.get(counter as usize).map(|count| count.visits)
    }
}
