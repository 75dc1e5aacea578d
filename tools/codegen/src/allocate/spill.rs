//! Cuts the webs that found no register into smaller ones.
//!
//! A web that spans loops is first parted at their edges. After that its values move to the frame, and stand-ins
//! hold them in registers: for a whole innermost loop, then for a run of nearby uses, and at last for one.

use super::webs::Webs;
use crate::flow::Flow;
use crate::lir::{self, BlockId, Class};
use crate::mir::{Function, Inst, Kind};
use crate::registers::{Operand, Role, VReg};
use rustc_hash::FxHashMap;

/// How many instructions apart the uses that share a stand-in may be, at each cut.
const REACH: [usize; 3] = [8, 1, 0];
pub const MOST_CUTS: u8 = REACH.len() as u8;

/// Values compete for room only within a bank.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bank {
    Registers(Class),
    Frame,
    Nowhere,
}

#[derive(Clone, Copy, Default)]
struct Value {
    is_spilled: bool,
    constant: Option<lir::Op>,
    /// The spilled value that it stands in for.
    original: Option<VReg>,
    cuts: u8,
    /// It joins nothing from another loop.
    is_parted: bool,
    is_alone: bool,
}

pub struct Values(Vec<Value>);

/// Whether the operand of this index is only moved from or to, and so needs no register of its own.
fn is_moved(inst: &Inst, index: usize) -> bool {
    let starts_in_place = index == 1 && inst.operands[0].role == Role::InPlace;
    inst.operands[index].pin.is_some() || matches!(inst.kind, Kind::Copy) || starts_in_place
}

impl Values {
    /// A constant that is only ever moved somewhere is made there.
    pub fn new(function: &mut Function, flow: &Flow) -> Self {
        let mut values = vec![Value::default(); function.register_count];
        for inst in flow.order.iter().flat_map(|&id| &function.blocks[id].insts) {
            for (index, operand) in inst.operands.iter().enumerate() {
                let value = &mut values[operand.register.index()];
                match inst.kind {
                    Kind::Constant(constant) => (value.constant, value.is_spilled) = (Some(constant), true),
                    _ => value.is_spilled &= operand.pin.is_some() || (is_moved(inst, index) && !inst.commutes()),
                }
            }
        }
        for block in &mut function.blocks {
            let is_made_elsewhere = |inst: &Inst| values[inst.operands[0].register.index()].is_spilled;
            block.insts.retain(|inst| !(matches!(inst.kind, Kind::Constant(_)) && is_made_elsewhere(inst)));
        }
        Self(values)
    }

    pub fn bank(&self, value: VReg) -> Bank {
        match self.0[value.index()] {
            Value { is_spilled: false, .. } => Bank::Registers(value.class),
            Value { constant: None, .. } => Bank::Frame,
            _ => Bank::Nowhere,
        }
    }

    /// The constant that it is, if it is one.
    pub fn constant(&self, value: VReg) -> Option<lir::Op> {
        self.0[value.index()].constant
    }

    /// The same, if it is kept nowhere.
    pub fn made_at_each_use(&self, value: VReg) -> Option<lir::Op> {
        self.constant(value).filter(|_| self.0[value.index()].is_spilled)
    }

    /// For each value, whether it needs room anywhere.
    pub fn are_kept(&self) -> impl Iterator<Item = bool> {
        self.0.iter().map(|value| !value.is_spilled || value.constant.is_none())
    }

    pub fn cuts(&self, value: VReg) -> u8 {
        self.0[value.index()].cuts
    }

    pub fn may_join(&self, a: usize, b: usize, are_in_one_loop: bool) -> bool {
        let allows = |value: Value| value.is_spilled || (!value.is_alone && (are_in_one_loop || !value.is_parted));
        allows(self.0[a]) && allows(self.0[b])
    }

    pub fn cut(&mut self, function: &mut Function, flow: &Flow, webs: &Webs, failed: &[usize]) {
        let lives = lives(function, flow);
        let mut is_leaving = vec![false; self.0.len()];
        for web in failed.iter().map(|&index| &webs.webs[index]) {
            for member in web.members.iter().map(|member| member.index()) {
                let value = &mut self.0[member];
                if web.spans_loops {
                    value.is_parted = true;
                } else if web.cuts == MOST_CUTS {
                    value.is_alone = true;
                } else if value.cuts == web.cuts {
                    // A stand-in would be no shorter.
                    is_leaving[member] = lives[member].length > REACH[usize::from(value.cuts)];
                    value.cuts += 1;
                }
            }
        }
        if is_leaving.contains(&true) {
            let mut cutter =
                Cutter { values: self, flow, lives, is_leaving, for_loops: FxHashMap::default(), entries: Vec::new() };
            cutter.run(function);
            function.register_count = self.0.len();
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Life {
    home: BlockId,
    start: usize,
    /// In instructions, if it stays in its block.
    length: usize,
}

fn lives(function: &Function, flow: &Flow) -> Vec<Life> {
    let mut lives = vec![Life::default(); function.register_count];
    for &id in &flow.order {
        let block = &function.blocks[id];
        block.parameters.iter().for_each(|it| lives[it.index()] = Life { home: id, start: 0, length: usize::MAX });
        for (place, inst) in block.insts.iter().enumerate() {
            for operand in &inst.operands {
                let life = &mut lives[operand.register.index()];
                match operand.role {
                    Role::Input => {
                        life.length = life.length.max(if life.home == id { place - life.start } else { usize::MAX })
                    }
                    _ => *life = Life { home: id, start: place, length: 1 },
                }
            }
        }
        block.arguments.iter().for_each(|it| lives[it.index()].length = usize::MAX);
    }
    lives
}

struct Cutter<'a> {
    values: &'a mut Values,
    flow: &'a Flow,
    lives: Vec<Life>,
    is_leaving: Vec<bool>,
    /// Each value's stand-in for each loop.
    for_loops: FxHashMap<(VReg, usize), VReg>,
    /// What fills them, and at the end of which block.
    entries: Vec<(BlockId, Inst)>,
}

impl Cutter<'_> {
    fn run(&mut self, function: &mut Function) {
        for (value, _) in self.values.0.iter_mut().zip(&self.is_leaving).filter(|(_, is_leaving)| **is_leaving) {
            value.is_spilled = true;
        }
        for &id in &self.flow.order {
            let block = &mut function.blocks[id];
            block.insts = self.block(id, std::mem::take(&mut block.insts));
            block.arguments.iter_mut().filter(|it| self.leaves(**it)).for_each(|it| *it = self.original(*it));
        }
        for (id, inst) in self.entries.drain(..) {
            let insts = &mut function.blocks[id].insts;
            insts.insert(insts.len() - 1, inst);
        }
    }

    fn leaves(&self, value: VReg) -> bool {
        self.is_leaving.get(value.index()) == Some(&true)
    }

    fn original(&self, value: VReg) -> VReg {
        self.values.0[value.index()].original.unwrap_or(value)
    }

    fn stand_in(&mut self, value: VReg, cuts: u8) -> VReg {
        let original = Some(self.original(value));
        self.values.0.push(Value { constant: self.values.constant(value), original, cuts, ..Value::default() });
        VReg::new(self.values.0.len() - 1, value.class)
    }

    /// The stand-in for the innermost loop that block `id` is in, if `value` is fixed in it and has had none before.
    fn for_loop(&mut self, value: VReg, id: BlockId, user: &Inst) -> Option<VReg> {
        let index = self.flow.loop_of[id].filter(|&index| self.flow.loops[index].innermost && !self.flow.cold[id])?;
        let is_first_cut = self.values.cuts(value) == 1 && self.original(value) == value;
        let dominator = self.flow.loops[index].dominator;
        let home = self.lives[value.index()].home;
        if !is_first_cut
            || self.flow.loop_of[home] == Some(index)
            || (home == dominator && self.values.constant(value).is_some())
        {
            return None;
        }
        if !self.for_loops.contains_key(&(value, index)) {
            let stand_in = self.stand_in(value, 0);
            self.for_loops.insert((value, index), stand_in);
            self.entries.push((dominator, user.copy(value, stand_in)));
        }
        self.for_loops.get(&(value, index)).copied()
    }

    fn block(&mut self, id: BlockId, insts: Vec<Inst>) -> Vec<Inst> {
        let mut done = Vec::with_capacity(insts.len());
        // Each value's latest stand-in, and where that was last used.
        let mut recent: FxHashMap<VReg, (VReg, usize)> = FxHashMap::default();
        for (place, mut inst) in insts.into_iter().enumerate() {
            if self.is_needless(&inst) {
                continue;
            }
            let mut stores = Vec::new();
            for index in
                (0..inst.operands.len()).filter(|&index| self.leaves(inst.operands[index].register)).collect::<Vec<_>>()
            {
                let Operand { register: value, role, .. } = inst.operands[index];
                let (original, cuts) = (self.original(value), self.values.cuts(value));
                let near = recent.get(&value).filter(|(_, used)| place - used <= REACH[usize::from(cuts) - 1]);
                let held = near.map(|&(stand_in, _)| stand_in).or_else(|| self.for_loop(value, id, &inst));
                inst.operands[index].register = match held {
                    Some(stand_in) => stand_in,
                    None if is_moved(&inst, index) => original,
                    None => {
                        let stand_in = self.stand_in(value, cuts);
                        match role {
                            Role::Input => done.push(inst.copy(original, stand_in)),
                            _ => stores.push(inst.copy(stand_in, original)),
                        }
                        stand_in
                    }
                };
                if inst.operands[index].register != original {
                    recent.insert(value, (inst.operands[index].register, place));
                }
            }
            if inst.clobbers != 0 {
                recent.clear();
            }
            done.push(inst);
            done.append(&mut stores);
        }
        done
    }

    /// Whether it makes a constant that is no longer kept, or fills or stores a stand-in that is leaving.
    fn is_needless(&self, inst: &Inst) -> bool {
        match (&inst.kind, &inst.operands[..]) {
            (Kind::Constant(_), [output]) => self.leaves(output.register),
            (Kind::Copy, [to, from]) => self.leaves(to.register) || self.leaves(from.register),
            _ => false,
        }
    }
}
