//! Gives each value a register or a place in the frame, by colouring the graph of the values that overlap.
//!
//! Values that copies join become one web, and a web keeps one register all its life. Pinned operands are met by
//! moves around their instruction, and what is in their way is saved there, so pins and calls only make a register
//! dearer. A web that finds no register is cut into smaller ones, and the next round tries again.

mod colour;
mod frequency;
mod graph;
mod live;
mod moves;
mod spill;
mod webs;

use crate::error::{Refusal, Result};
use crate::flow::Flow;
use crate::lir;
use crate::llvm::{Goal, Location};
use crate::mir;
use crate::registers::PReg;
use graph::Graph;
use live::Liveness;
use spill::Values;
use webs::Webs;

/// Where a value is kept.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Home {
    Register(PReg),
    Slot(usize),
    /// Nowhere: it is made again for each use.
    Constant(lir::Op),
    /// r0 or FPUL, for the length of one exchange.
    Scratch,
}

/// One thing that a block does, once registers are known.
pub enum Action<'a> {
    Run(&'a mir::Inst, Vec<PReg>),
    /// A copy, a spill or a reload. It must leave T alone.
    Move {
        from: Home,
        to: Home,
        location: Location,
    },
}

impl Action<'_> {
    pub fn location(&self) -> Location {
        match self {
            Action::Run(inst, _) => inst.location,
            Action::Move { location, .. } => *location,
        }
    }
}

pub struct Allocated<'a> {
    /// By block number.
    pub blocks: Vec<Vec<Action<'a>>>,
    pub spill_slots: usize,
}

pub fn run<'a>(function: &'a mut mir::Function, flow: &Flow, goal: Goal) -> Result<Allocated<'a>> {
    let frequencies = frequency::estimate(function, flow, goal);
    let mut values = Values::new(function, flow);
    loop {
        let liveness = Liveness::new(function, flow, &values);
        graph::put_dying_inputs_first(function, flow, &liveness, &values);
        let graph = Graph::new(function, flow, &liveness, &values, &frequencies);
        let webs = Webs::new(graph, &values);
        let Some(outcome) = colour::run(&webs) else {
            return Err(Refusal::new("an `asm!` block needs more registers than the SH-4 has"));
        };
        match outcome {
            colour::Outcome::Done(homes) => return Ok(moves::run(function, flow, &liveness, &values, &homes)),
            colour::Outcome::Homeless(failed) => values.cut(function, flow, &webs, &failed),
        }
    }
}
