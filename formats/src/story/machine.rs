//! What each instruction does.

use alloc::rc::Rc;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::mem;

use super::list::{self, List};
use super::output::Kind;
use super::state::{self, Flow, Frame, FrameKind, MOST_CHOICES, MOST_FRAMES, MOST_THREADS, MOST_VALUES, Offer, State};
use super::value::Datum;
use super::{Code, Fault, Line, MAX_OPERAND, NONE, Operator, Program, arithmetic, choice};

/// What the runner must see to after an instruction.
pub(super) enum Effect {
    None,
    /// The output may have changed.
    Printed,
    /// It did the work of about this many.
    Slow(usize),
    Call(u32),
}

impl State {
    pub fn step(&mut self, program: &Program) -> Result<Effect, Fault> {
        let flow = &mut self.flow;
        let op = program.ops.get(flow.thread.address as usize).ok_or("the story runs past its end")?;
        let (code, operand) = (op.code().unwrap_or(Code::End), op.operand());
        flow.thread.address += 1;
        let pushed = match code {
            Code::Int => Datum::Int(program.numbers[operand as usize] as i32),
            Code::Float => Datum::Float(f32::from_bits(program.numbers[operand as usize])),
            Code::Bool => Datum::Bool(operand != 0),
            Code::String => Datum::Text(program.string(operand).into()),
            Code::Target => Datum::Target(operand),
            Code::Item => List::new(vec![operand], vec![]),
            Code::Empty => List::new(vec![], if operand == MAX_OPERAND { vec![] } else { vec![operand] }),
            Code::Void => Datum::Void,
            Code::Duplicate => flow.pop().inspect(|top| flow.stack.push(top.clone()))?,
            Code::Apply => self.apply(program, Operator::ALL[operand as usize])?,
            Code::Global => self.globals[operand as usize].clone(),
            Code::GlobalReference => Datum::Global(operand),
            Code::Temporary => self.read(self.reference(operand)),
            Code::TemporaryReference => self.reference(operand),
            Code::Visits => Datum::Int(self.counts[operand as usize].visits as i32),
            Code::Shuffle => return self.shuffle(program.counters[operand as usize].key),
            Code::EndString => {
                let start = flow.output.open_string().ok_or("a string ends that has not begun")?;
                let Line { text, tags } = flow.output.take_from(start);
                if flow.tags.len() < MOST_VALUES {
                    flow.tags.extend(tags);
                }
                Datum::Text(text.into())
            }
            _ => return self.act(program, code, operand),
        };
        if self.flow.stack.len() >= MOST_VALUES {
            return Err("too many values are waiting; has a divert too many arguments?".into());
        }
        let effect = match &pushed {
            Datum::Text(text) => Effect::Slow(4 + text.len() / 32),
            Datum::List(_) => Effect::Slow(4 + program.items.len() / 8),
            _ => Effect::None,
        };
        self.flow.stack.push(pushed);
        Ok(effect)
    }

    /// The instructions that push nothing.
    fn act(&mut self, program: &Program, code: Code, operand: u32) -> Result<Effect, Fault> {
        let flow = &mut self.flow;
        match code {
            Code::Pop => _ = flow.pop()?,
            Code::SetGlobal | Code::SetTemporary => {
                let value = flow.pop()?;
                let variable = if code == Code::SetGlobal { Datum::Global(operand) } else { self.reference(operand) };
                self.write(program, &variable, value)?;
            }
            Code::Declare => {
                let (value, frame) = (flow.pop()?, flow.thread.frames.len() - 1);
                // A divert stays in its frame, so a `ref` parameter may be the very variable that it is given.
                if value != (Datum::Temporary { frame: frame as u16, name: operand }) {
                    self.declare(program, frame, operand, value);
                }
            }
            Code::Jump => flow.thread.address = operand,
            Code::JumpUnless if flow.pop()?.is_true()? => {}
            Code::JumpUnless => flow.thread.address = operand,
            Code::JumpToValue => flow.thread.address = address(program, &flow.pop()?)?,
            Code::Function => flow.enter(FrameKind::SilentFunction, operand)?,
            Code::Tunnel => flow.enter(FrameKind::Tunnel, operand)?,
            Code::Thread if flow.waiting.len() >= MOST_THREADS => return Err("threads are nested 64 deep".into()),
            Code::Thread => {
                flow.waiting.push(state::Thread { address: operand, frames: flow.thread.frames.clone() });
                return Ok(Effect::Slow(4 + flow.thread.frames.len() / 4));
            }
            Code::Onwards if flow.thread.frame().kind != FrameKind::Tunnel => {
                return Err("`->->` is reached outside a tunnel".into());
            }
            Code::Onwards => {
                let instead = flow.pop()?;
                flow.leave();
                if instead != Datum::Void {
                    flow.thread.address = address(program, &instead)?;
                }
            }
            Code::External => return Ok(Effect::Call(operand)),
            Code::Done => flow.finish_thread(),
            Code::End => *flow = Flow { output: mem::take(&mut flow.output), ..Flow::at(NONE) },
            Code::Choice => return flow.offer(operand),
            Code::Visit => {
                let count = &mut Rc::make_mut(&mut self.counts)[operand as usize];
                (count.visits, count.turn) = (count.visits.saturating_add(1), self.turn);
            }
            _ => return flow.write(program, code, operand).map(|()| Effect::Printed),
        }
        Ok(Effect::None)
    }

    fn apply(&mut self, program: &Program, operator: Operator) -> Result<Datum, Fault> {
        let mut values = [Datum::Void, Datum::Void, Datum::Void];
        for value in values[..operator.arity()].iter_mut().rev() {
            *value = self.flow.pop()?;
        }
        Ok(match (operator, &values) {
            (Operator::ChoiceCount, _) => Datum::Int(self.flow.offers.len() as i32),
            (Operator::Turns, _) => Datum::Int(self.turn as i32),
            (Operator::TurnsSince | Operator::ReadCount, [Datum::Target(place), ..]) => {
                let count = self.counts.get(program.places[*place as usize].counter as usize).copied();
                Datum::Int(match count.unwrap_or_default() {
                    count if operator == Operator::ReadCount => count.visits as i32,
                    count if count.visits == 0 => -1,
                    count => self.turn.wrapping_sub(count.turn) as i32,
                })
            }
            (Operator::SeedRandom, &[Datum::Int(seed), ..]) => {
                (self.seed, self.draws) = (seed as u32, 0);
                Datum::Void
            }
            (Operator::Random, &[Datum::Int(least), Datum::Int(most), _]) if least > most => {
                return Err(format!("RANDOM({least}, {most}) has its larger number first").into());
            }
            (Operator::Random, &[Datum::Int(least), Datum::Int(most), _]) => {
                Datum::Int(least.wrapping_add_unsigned(self.draw(most.abs_diff(least).wrapping_add(1))))
            }
            (Operator::ListRandom, [Datum::List(list), ..]) => {
                let item = list.items.get(self.draw(list.items.len() as u32) as usize);
                List::new(item.copied().into_iter().collect(), list.origins(program))
            }
            (Operator::ListItem, [Datum::Text(name), Datum::Int(value), _]) => {
                let list = program.lists.iter().position(|&list| program.string(list) == &**name);
                let list = list.ok_or_else(|| format!("there is no list `{name}`"))? as u32;
                List::new(list::find(program, list, *value).into_iter().collect(), vec![list])
            }
            (Operator::ListRange, [Datum::List(list), least, most]) => {
                let bounds = |value: &Datum| match value {
                    Datum::List(list) => list.bounds(program),
                    _ => arithmetic::int(value).map(|number| (number, number)),
                };
                list.within(program, bounds(least).map_or(0, |it| it.0), bounds(most).map_or(i32::MAX, |it| it.1))
            }
            (_, [left, right, _]) if operator.arity() == 2 => arithmetic::binary(program, operator, left, right)?,
            (_, [value, ..]) => arithmetic::unary(program, operator, value)?,
        })
    }

    /// Each round of a shuffle is dealt again from its seed, so that only its count need be kept.
    fn shuffle(&mut self, key: u32) -> Result<Effect, Fault> {
        let (Datum::Int(len @ 1..=0xFFFF), Datum::Int(index @ 0..)) = (self.flow.pop()?, self.flow.pop()?) else {
            return Err("a shuffle has no elements".into());
        };
        let mut bits = state::mix(self.seed ^ key).wrapping_add((index / len) as u32);
        let (mut deck, mut card) = ((0..len).collect::<Vec<_>>(), 0);
        for _ in 0..=index % len {
            bits = state::mix(bits);
            card = deck.swap_remove(state::scale(bits, deck.len() as u32) as usize);
        }
        self.flow.stack.push(Datum::Int(card));
        Ok(Effect::Slow(len as usize))
    }
}

impl Flow {
    /// The instructions that may change the output.
    fn write(&mut self, program: &Program, code: Code, operand: u32) -> Result<(), Fault> {
        match code {
            Code::Text => self.print(program.string(operand)),
            Code::Newline => self.newline(),
            Code::Glue => self.output.glue(),
            Code::Print => {
                for (index, line) in self.pop()?.text(program).split('\n').enumerate() {
                    if index > 0 {
                        self.newline()?;
                    }
                    if !line.is_empty() {
                        self.print(line)?;
                    }
                }
                Ok(())
            }
            Code::BeginTag => self.output.push(Kind::BeginTag, ""),
            Code::EndTag => self.output.push(Kind::EndTag, ""),
            Code::BeginString => self.output.push(Kind::BeginString, ""),
            Code::Return if !self.thread.frame().is_function() => {
                Err("`~ return` is reached outside a function".into())
            }
            _ if self.thread.frame().is_function() => {
                self.stack.extend((code == Code::RunOut).then_some(Datum::Void));
                self.leave();
                Ok(())
            }
            _ if !self.waiting.is_empty() || !self.offers.is_empty() => {
                self.finish_thread();
                Ok(())
            }
            _ if self.thread.frame().kind == FrameKind::Tunnel => Err("a tunnel runs out; end it with `->->`".into()),
            _ => Err("the content runs out; end it with `-> DONE` or `-> END`".into()),
        }
    }

    /// Whether the running function has printed no words, and is not making up a string of its own.
    fn is_silent(&self) -> bool {
        let frame = self.thread.frame();
        frame.kind == FrameKind::SilentFunction
            && self.output.open_string().is_none_or(|start| start < frame.printed as usize)
    }

    fn newline(&mut self) -> Result<(), Fault> {
        if self.is_silent() { Ok(()) } else { self.output.newline() }
    }

    fn print(&mut self, text: &str) -> Result<(), Fault> {
        if self.output.print(text)? && self.is_silent() {
            for frame in self.thread.frames.iter_mut().rev().take_while(|frame| frame.is_function()) {
                Rc::make_mut(frame).kind = FrameKind::Function;
            }
        }
        Ok(())
    }

    pub fn enter(&mut self, kind: FrameKind, back: u32) -> Result<(), Fault> {
        if self.thread.frames.len() >= MOST_FRAMES {
            return Err("functions and tunnels are nested 256 deep; does one call itself without end?".into());
        }
        let printed = self.output.pieces.len() as u32;
        self.thread.frames.push(Rc::new(Frame { kind, back, printed, temporaries: Vec::new() }));
        Ok(())
    }

    /// The running frame is not the root.
    fn leave(&mut self) {
        let Some(frame) = self.thread.frames.pop() else { return };
        self.thread.address = frame.back;
        if frame.is_function() {
            self.output.trim_from(if frame.kind == FrameKind::Function { 0 } else { frame.printed as usize });
        }
    }

    fn finish_thread(&mut self) {
        match self.waiting.pop() {
            Some(thread) => self.thread = thread,
            None => self.thread.address = NONE,
        }
    }

    fn offer(&mut self, flags: u32) -> Result<Effect, Fault> {
        let is_offered = flags & choice::HAS_CONDITION == 0 || self.pop()?.is_true()?;
        let mut line = Line { tags: mem::take(&mut self.tags), ..Line::default() };
        for _ in 0..(flags & (choice::HAS_START | choice::HAS_OWN_TEXT)).count_ones() {
            let Datum::Text(text) = self.pop()? else { return Err("a choice has no text".into()) };
            line.text.insert_str(0, &text);
        }
        if !is_offered {
            return Ok(Effect::None);
        }
        if self.offers.len() >= MOST_CHOICES {
            return Err("more than 256 choices are offered at once; are they in an endless loop?".into());
        }
        line.text = line.text.trim_matches([' ', '\t']).into();
        let thread = state::Thread { address: self.thread.address + 1, frames: self.thread.frames.clone() };
        self.offers.push(Offer { line, is_fallback: flags & choice::IS_FALLBACK != 0, thread });
        Ok(Effect::Slow(8 + self.thread.frames.len() / 4))
    }

    /// Goes on from one of the offers, and drops the rest.
    pub fn take(&mut self, offer: usize) {
        self.thread = self.offers.swap_remove(offer).thread;
        self.offers.clear();
    }
}

fn address(program: &Program, target: &Datum) -> Result<u32, Fault> {
    match target {
        Datum::Target(place) => Ok(program.places[*place as usize].address),
        _ => Err(format!("a divert goes to a variable that holds {}", target.kind()).into()),
    }
}
