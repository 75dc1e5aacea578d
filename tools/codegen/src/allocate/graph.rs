//! Which values overlap, which would like to share a register, and what each register would cost each.

use super::live::{LiveSet, Liveness};
use super::spill::{Bank, Values};
use crate::flow::Flow;
use crate::lir::{self, Class};
use crate::mir::{Function, Inst, Kind};
use crate::registers::{Operand, Role, VReg, of_class, resources};
use dc_sh4::Op;

/// Costs are in instructions. A move often pairs with its neighbour, and a load keeps its user waiting.
const MOVE_COST: f32 = 0.7;

fn access_cost(class: Class) -> f32 {
    // A float has no displaced access, so its offset takes an instruction.
    if class == Class::Int { 1.5 } else { 2.2 }
}

fn constant_cost(constant: lir::Op) -> f32 {
    match constant {
        lir::Op::Const(bits) if Op::MovImm.fits(bits as i32) => 0.8,
        lir::Op::FloatConst(bits) if bits == 0 || bits == 1f32.to_bits() => 0.8,
        lir::Op::FloatConst(_) => 2.1,
        _ => 1.4,
    }
}

#[derive(Clone, Default)]
pub struct Node {
    /// `None` for a value that the function no longer has.
    pub register: Option<VReg>,
    pub neighbours: Vec<u32>,
    /// Of keeping it in the frame.
    pub spill_cost: f32,
    /// Of saving it wherever each register is needed for something else.
    pub save_costs: [f32; 16],
    /// The moves that each register would spare it.
    pub gains: [f32; 16],
    pub forbidden: u16,
    /// The innermost loop that defines it.
    pub region: Option<usize>,
}

/// Two values between which there is a copy, and its cost.
pub type Affinity = (usize, usize, f32);

pub struct Graph {
    pub nodes: Vec<Node>,
    pub affinities: Vec<Affinity>,
}

/// Swaps the inputs of a commutative instruction where that spares it a copy.
pub fn put_dying_inputs_first(function: &mut Function, flow: &Flow, liveness: &Liveness, values: &Values) {
    let mut live = liveness.empty_set();
    for &id in &flow.order {
        liveness.at_end(function, id, &mut live);
        for inst in function.blocks[id].insts.iter_mut().rev() {
            live.remove_outputs(inst);
            let is_kept = |index: usize| live.contains(inst.operands[index].register);
            // Only the first input may be spilled.
            if inst.commutes() && is_kept(1) && !is_kept(2) && values.bank(inst.operands[1].register) != Bank::Frame {
                inst.operands.swap(1, 2);
            }
            live.insert_inputs(inst);
        }
    }
}

struct Builder<'a> {
    graph: Graph,
    values: &'a Values,
    frequency: f32,
}

impl Graph {
    pub fn new(function: &Function, flow: &Flow, liveness: &Liveness, values: &Values, frequencies: &[f32]) -> Self {
        let node = |&home: &usize| Node { region: flow.loop_of[home], ..Node::default() };
        let graph = Graph { nodes: liveness.homes.iter().map(node).collect(), affinities: Vec::new() };
        let (mut this, mut live) = (Builder { graph, values, frequency: 0.0 }, liveness.empty_set());
        for &id in &flow.order {
            let block = &function.blocks[id];
            this.frequency = frequencies[id];
            liveness.at_end(function, id, &mut live);
            if let &[next] = &block.successors[..] {
                let passed = block.arguments.iter().zip(&function.blocks[next].parameters);
                passed.for_each(|(&argument, &parameter)| this.copy(argument, parameter));
            }
            block.insts.iter().rev().for_each(|inst| this.inst(inst, &mut live));
            block.parameters.iter().for_each(|&parameter| live.insert(parameter));
            for &parameter in &block.parameters {
                live.remove(parameter);
                this.define(parameter, live.members.iter().copied());
            }
        }
        this.graph
    }
}

impl Builder<'_> {
    fn node(&mut self, value: VReg) -> &mut Node {
        &mut self.graph.nodes[value.index()]
    }

    fn define(&mut self, value: VReg, overlapping: impl Iterator<Item = VReg>) {
        self.node(value).register = Some(value);
        let bank = self.values.bank(value);
        for other in overlapping.filter(|&other| other != value && self.values.bank(other) == bank) {
            self.graph.nodes[value.index()].neighbours.push(other.index() as u32);
            self.graph.nodes[other.index()].neighbours.push(value.index() as u32);
        }
    }

    fn count_access(&mut self, value: VReg, share: f32) {
        let cost = self.values.constant(value).map_or(access_cost(value.class), constant_cost);
        self.node(value).spill_cost += self.frequency * cost * share;
    }

    fn copy(&mut self, from: VReg, to: VReg) {
        if self.values.bank(from) == self.values.bank(to) {
            self.graph.affinities.push((from.index(), to.index(), self.frequency * MOVE_COST));
            // If they share a slot, the copy is as free as if they shared a register.
            [from, to].into_iter().for_each(|value| self.count_access(value, 0.1));
        }
    }

    fn inst(&mut self, inst: &Inst, live: &mut LiveSet) {
        let operands = &inst.operands[..];
        let outputs = || operands.iter().filter(|it| !it.is_input());
        outputs().for_each(|output| live.insert(output.register));
        for (index, output) in operands.iter().enumerate().filter(|(_, it)| !it.is_input()) {
            // An `inout` of `asm!` may stay in the register in which it came.
            let tied = match &inst.kind {
                Kind::Assembly(_, cells) => cells.iter().find(|it| it.output == Some(index)).and_then(|it| it.input),
                _ => None,
            };
            live.remove(output.register);
            let is_overwritten = |input: &&Operand| match output.role {
                Role::InPlace => input.register != operands[1].register,
                role => role == Role::EarlyOutput && input.pin.is_none() && output.pin.is_none(),
            };
            let untied = operands.iter().enumerate().filter(|&(at, it)| it.is_input() && Some(at) != tied);
            let overwritten = untied.map(|(_, it)| it).filter(is_overwritten).map(|input| input.register);
            self.define(output.register, live.members.iter().copied().chain(overwritten));
            if output.role == Role::InPlace {
                self.copy(operands[1].register, output.register);
            }
        }
        // What only fills or stores a register would go with it.
        if !matches!(inst.kind, Kind::Constant(_) | Kind::Copy) {
            operands.iter().for_each(|operand| self.count_access(operand.register, 1.0));
        }
        if inst.clobbers != 0 || operands.iter().any(|it| it.pin.is_some()) {
            self.pins(inst, live);
        }
        live.insert_inputs(inst);
    }

    fn pins(&mut self, inst: &Inst, across: &LiveSet) {
        let pins = |wanted: &dyn Fn(&Operand) -> bool| {
            resources(inst.operands.iter().filter(|it| wanted(it)).flat_map(|it| it.pin))
        };
        let read = pins(&|it| it.is_input());
        let written = pins(&|it| !it.is_input()) | inst.clobbers;
        // Assembly may overwrite a register that it names at any time.
        let written_early = pins(&|it| it.role == Role::EarlyOutput)
            | if matches!(inst.kind, Kind::Assembly(..)) { inst.clobbers } else { 0 };
        let frequency = self.frequency;
        for operand in &inst.operands {
            let node = self.node(operand.register);
            match (operand.pin, operand.role) {
                (Some(pin), _) => node.gains[usize::from(pin.number)] += frequency * MOVE_COST,
                (None, Role::Input) => node.forbidden |= of_class(read | written_early, operand.register.class),
                (None, Role::Output) => node.forbidden |= of_class(written, operand.register.class),
                (None, _) => node.forbidden |= of_class(read | written, operand.register.class),
            }
        }
        for &value in &across.members {
            let own = if read & !written == 0 { 0 } else { pins(&|it| it.register == value) };
            let mut lost = of_class(written | read & !own, value.class);
            let costs = &mut self.node(value).save_costs;
            while lost != 0 {
                costs[lost.trailing_zeros() as usize] += frequency * 2.0 * access_cost(value.class);
                lost &= lost - 1;
            }
        }
    }
}
