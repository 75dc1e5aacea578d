//! Turns copies, pins and block arguments into moves between the values' homes.

use super::live::{LiveSet, Liveness};
use super::spill::Values;
use super::{Action, Allocated, Home};
use crate::flow::Flow;
use crate::llvm::Location;
use crate::mir::{Function, Inst, Kind};
use crate::registers::{Operand, PReg, Role, VReg, resources};

/// From, then to.
type Move = (Home, Home);

struct Mover<'a> {
    values: &'a Values,
    homes: &'a [Option<Home>],
    /// The first slot that no value has.
    first_spare: usize,
    slot_count: usize,
}

pub fn run<'a>(
    function: &'a Function,
    flow: &Flow,
    liveness: &Liveness,
    values: &Values,
    homes: &[Option<Home>],
) -> Allocated<'a> {
    let slots = homes.iter().filter_map(|home| if let Some(Home::Slot(slot)) = home { Some(slot + 1) } else { None });
    let first_spare = slots.max().unwrap_or(0);
    let mut this = Mover { values, homes, first_spare, slot_count: first_spare };
    let mut blocks: Vec<Vec<Action>> = function.blocks.iter().map(|_| Vec::new()).collect();
    let mut live = liveness.empty_set();
    for &id in &flow.order {
        let (block, backwards) = (&function.blocks[id], &mut blocks[id]);
        liveness.at_end(function, id, &mut live);
        for inst in block.insts.iter().rev() {
            let (mut before, after) = this.around(inst, &mut live);
            if let (Kind::Jump, &[next]) = (&inst.kind, &block.successors[..]) {
                let passed = block.arguments.iter().zip(&function.blocks[next].parameters);
                before.extend(passed.map(|(&argument, &parameter)| (this.home(argument), this.home(parameter))));
            }
            backwards.extend(this.in_turn(after, inst.location).into_iter().rev());
            if !matches!(inst.kind, Kind::Copy) {
                backwards.push(Action::Run(inst, this.registers(inst)));
            }
            backwards.extend(this.in_turn(before, inst.location).into_iter().rev());
        }
        backwards.reverse();
    }
    Allocated { blocks, spill_slots: this.slot_count }
}

impl Mover<'_> {
    fn home(&self, value: VReg) -> Home {
        self.values
            .made_at_each_use(value)
            .map(Home::Constant)
            .or(self.homes[value.index()])
            .expect("every value has a home")
    }

    /// Where the instruction finds each operand.
    fn registers(&self, inst: &Inst) -> Vec<PReg> {
        let register = |index: usize| {
            let operand = inst.operands[if index == 1 && inst.operands[0].role == Role::InPlace { 0 } else { index }];
            match (operand.pin, self.home(operand.register)) {
                (Some(register), _) | (None, Home::Register(register)) => register,
                _ => unreachable!("a spilled operand has a stand-in"),
            }
        };
        (0..inst.operands.len()).map(register).collect()
    }

    /// The moves to make at once before `inst`, and those after it. Takes `live` from after it to before.
    fn around(&mut self, inst: &Inst, live: &mut LiveSet) -> (Vec<Move>, Vec<Move>) {
        let (mut before, mut after) = (Vec::new(), Vec::new());
        for operand in &inst.operands {
            let (home, is_needed) = (self.home(operand.register), live.contains(operand.register));
            match (operand.pin.map(Home::Register), operand.role) {
                (Some(pin), Role::Input) => before.push((home, pin)),
                (Some(pin), _) if is_needed => after.push((pin, home)),
                (None, Role::InPlace) => before.push((self.home(inst.operands[1].register), home)),
                (None, Role::Output) if is_needed && matches!(inst.kind, Kind::Copy) => {
                    before.push((self.home(inst.operands[1].register), home));
                }
                _ => {}
            }
        }
        live.remove_outputs(inst);
        let is_overwritten = |operand: &&Operand| {
            !operand.is_input() || operand.pin.map(Home::Register) != Some(self.home(operand.register))
        };
        let mut lost = inst.clobbers | resources(inst.operands.iter().filter(is_overwritten).filter_map(|it| it.pin));
        // The first spare slot is for exchanges.
        let mut slot = self.first_spare;
        for &value in if lost == 0 { &[][..] } else { &live.members } {
            if let home @ Home::Register(register) = self.home(value)
                && lost & register.resource() != 0
            {
                lost &= !register.resource();
                match self.values.constant(value) {
                    Some(constant) => after.push((Home::Constant(constant), home)),
                    None => {
                        slot += 1;
                        self.slot_count = self.slot_count.max(slot + 1);
                        before.push((home, Home::Slot(slot)));
                        after.push((Home::Slot(slot), home));
                    }
                }
            }
        }
        live.insert_inputs(inst);
        (before, after)
    }

    /// Orders moves that are meant to happen at once.
    fn in_turn<'f>(&mut self, mut pending: Vec<Move>, location: Location) -> Vec<Action<'f>> {
        pending.retain(|(from, to)| from != to);
        let mut actions = Vec::new();
        while !pending.is_empty() {
            let is_ready = |&(_, to): &Move| pending.iter().all(|&(from, _)| from != to);
            let (from, to) = match pending.iter().position(is_ready) {
                Some(index) => pending.remove(index),
                // Only circles are left. An access to a slot may need the scratch registers itself.
                None if pending.iter().all(|(from, _)| matches!(from, Home::Register(_))) => {
                    (std::mem::replace(&mut pending[0].0, Home::Scratch), Home::Scratch)
                }
                None => {
                    self.slot_count = self.slot_count.max(self.first_spare + 1);
                    (std::mem::replace(&mut pending[0].0, Home::Slot(self.first_spare)), Home::Slot(self.first_spare))
                }
            };
            actions.push(Action::Move { from, to, location });
        }
        actions
    }
}
