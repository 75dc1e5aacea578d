//! Finds where each value is still needed.

use super::spill::Values;
use crate::flow::Flow;
use crate::lir::BlockId;
use crate::mir::{Function, Inst};
use crate::registers::VReg;

pub struct Liveness {
    /// What each block needs, its parameters aside.
    live_in: Vec<Vec<VReg>>,
    /// The block that defines each value.
    pub homes: Vec<BlockId>,
    places: Vec<u32>,
}

/// The place of a constant that is kept nowhere, and so is never live.
const NEVER: u32 = u32::MAX;

/// The values that are live at one point.
pub struct LiveSet {
    pub members: Vec<VReg>,
    places: Vec<u32>,
}

impl Liveness {
    pub fn new(function: &Function, flow: &Flow, values: &Values) -> Self {
        let mut homes = vec![0; function.register_count];
        let mut uses: Vec<(VReg, BlockId)> = Vec::new();
        for &id in &flow.order {
            let block = &function.blocks[id];
            let operands = || block.insts.iter().flat_map(|inst| &inst.operands);
            let outputs = operands().filter(|it| !it.is_input()).map(|it| &it.register);
            outputs.chain(&block.parameters).for_each(|value| homes[value.index()] = id);
            let inputs = operands().filter(|it| it.is_input()).map(|it| &it.register).chain(&block.arguments);
            let is_foreign = |value: &&VReg| homes[value.index()] != id && values.made_at_each_use(**value).is_none();
            uses.extend(inputs.filter(is_foreign).map(|&value| (value, id)));
        }
        // One value at a time, so that a block has it only if it was the last to be added.
        uses.sort_by_key(|(value, _)| value.index());
        let mut live_in: Vec<Vec<VReg>> = vec![Vec::new(); function.blocks.len()];
        let mut pending = Vec::new();
        for (value, user) in uses {
            pending.push(user);
            while let Some(id) = pending.pop() {
                if id != homes[value.index()] && live_in[id].last() != Some(&value) {
                    live_in[id].push(value);
                    pending.extend(&flow.graph.predecessors[id]);
                }
            }
        }
        let places = values.are_kept().map(|is_kept| if is_kept { 0 } else { NEVER }).collect();
        Self { live_in, homes, places }
    }

    pub fn empty_set(&self) -> LiveSet {
        LiveSet { members: Vec::new(), places: self.places.clone() }
    }

    /// Makes `set` what is live as the block's last instruction runs.
    pub fn at_end(&self, function: &Function, id: BlockId, set: &mut LiveSet) {
        let block = &function.blocks[id];
        set.members.clear();
        let needed = block.successors.iter().flat_map(|&next| &self.live_in[next]).chain(&block.arguments);
        needed.for_each(|&value| set.insert(value));
    }
}

impl LiveSet {
    pub fn contains(&self, value: VReg) -> bool {
        self.members.get(self.places[value.index()] as usize) == Some(&value)
    }

    pub fn insert(&mut self, value: VReg) {
        if !self.contains(value) && self.places[value.index()] != NEVER {
            self.places[value.index()] = self.members.len() as u32;
            self.members.push(value);
        }
    }

    pub fn remove(&mut self, value: VReg) {
        if self.contains(value) {
            let place = self.places[value.index()];
            self.members.swap_remove(place as usize);
            if let Some(moved) = self.members.get(place as usize) {
                self.places[moved.index()] = place;
            }
        }
    }

    /// From what is live after `inst` to what is live across it.
    pub fn remove_outputs(&mut self, inst: &Inst) {
        inst.operands.iter().filter(|it| !it.is_input()).for_each(|it| self.remove(it.register));
    }

    /// From what is live across `inst` to what is live before it.
    pub fn insert_inputs(&mut self, inst: &Inst) {
        inst.operands.iter().filter(|it| it.is_input()).for_each(|it| self.insert(it.register));
    }
}
