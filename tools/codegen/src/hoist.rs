//! Moves constants out of the loops that make no calls. The allocator makes again, where they are used, those that it cannot keep.

use crate::flow::{Flow, Loop};
use crate::lir;
use crate::mir::{Function, Inst, Kind};
use crate::registers::{Role, VReg};
use rustc_hash::{FxHashMap, FxHashSet};

pub fn run(function: &mut Function, flow: &Flow) {
    let mut renamed = FxHashMap::default();
    // Inner loops first, so that what leaves one can go on to leave the next.
    for candidate in flow.loops.iter().rev() {
        let hot: Vec<usize> = candidate.blocks.iter().copied().filter(|&id| !flow.cold[id]).collect();
        let mut insts = hot.iter().flat_map(|&id| &function.blocks[id].insts);
        if !insts.any(|inst| matches!(inst.kind, Kind::Call { .. })) {
            hoist(function, candidate, &hot, &mut renamed);
        }
    }
    // A loop may hold the constants of one that follows it, so their uses can be anywhere.
    for block in &mut function.blocks {
        let operands = block.insts.iter_mut().flat_map(|inst| &mut inst.operands).map(|it| &mut it.register);
        for register in operands.chain(&mut block.arguments) {
            while let Some(&shared) = renamed.get(register) {
                *register = shared;
            }
        }
    }
}

/// The registers that a use overwrites or pins. Hoisting one would only trade its constant for a copy.
fn copied_anyway(function: &Function, hot: &[usize]) -> FxHashSet<VReg> {
    let mut registers = FxHashSet::default();
    for block in hot.iter().map(|&id| &function.blocks[id]) {
        registers.extend(&block.arguments);
        for inst in &block.insts {
            registers.extend(inst.operands.iter().filter_map(|operand| match operand.role {
                Role::InPlace if !inst.commutes() => Some(inst.operands[1].register),
                _ => operand.pin.map(|_| operand.register),
            }));
        }
    }
    registers
}

fn is_one_cycle(constant: lir::Op) -> bool {
    matches!(constant, lir::Op::Const(bits) if dc_sh4::Op::MovImm.fits(bits as i32))
}

fn hoist(function: &mut Function, candidate: &Loop, hot: &[usize], renamed: &mut FxHashMap<VReg, VReg>) {
    let copied = copied_anyway(function, hot);
    let mut hoisted: FxHashMap<lir::Op, VReg> = FxHashMap::default();
    let mut moved: Vec<Inst> = Vec::new();
    for &id in hot {
        function.blocks[id].insts.retain(|inst| {
            let Kind::Constant(constant) = inst.kind else { return true };
            let register = inst.operands[0].register;
            if is_one_cycle(constant) && (copied.contains(&register) || !candidate.innermost) {
                return true;
            }
            let shared = hoisted.entry(constant).or_insert_with(|| {
                moved.push(inst.clone());
                register
            });
            renamed.extend((register != *shared).then_some((register, *shared)));
            false
        });
    }
    // Making a constant leaves T alone, so this may come between a comparison and its branch.
    let dominator = &mut function.blocks[candidate.dominator].insts;
    let exit = dominator.len() - 1;
    dominator.splice(exit..exit, moved);
}
