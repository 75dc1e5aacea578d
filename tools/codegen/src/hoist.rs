//! Moves constants out of innermost loops, while there are registers to keep them in.

use crate::flow::{Flow, Loop};
use crate::lir;
use crate::mir::{Function, Inst, Kind};
use regalloc2::{Operand, OperandConstraint, OperandKind, RegClass, VReg};
use rustc_hash::{FxHashMap, FxHashSet};

/// Registers of each class that long-lived values may take; the rest are for the loop's own short-lived ones.
const LONG_LIVED_REGISTERS: [usize; 2] = [10, 11];

pub fn run(function: &mut Function, flow: &Flow) {
    for candidate in flow.loops.iter().filter(|candidate| candidate.innermost) {
        let hot: Vec<usize> = candidate.blocks.iter().copied().filter(|&id| !flow.cold[id]).collect();
        let mut insts = hot.iter().flat_map(|&id| &function.blocks[id].insts);
        if !insts.any(|inst| matches!(inst.kind, Kind::Call { .. })) {
            hoist(function, candidate, &hot);
        }
    }
}

/// How many more registers of each class the loop can spare.
fn spare_registers(function: &Function, candidate: &Loop) -> [usize; 2] {
    let blocks = || candidate.blocks.iter().map(|&id| &function.blocks[id]);
    let operands = |kind| {
        blocks().flat_map(|block| &block.insts).flat_map(|inst| &inst.operands).filter(move |it| it.kind() == kind)
    };
    let inner_parameters = blocks().skip(1).flat_map(|block| block.parameters.iter().copied());
    let made_inside: FxHashSet<VReg> = operands(OperandKind::Def).map(|it| it.vreg()).chain(inner_parameters).collect();
    let long_lived: FxHashSet<VReg> =
        operands(OperandKind::Use).map(|it| it.vreg()).filter(|it| !made_inside.contains(it)).collect();
    [RegClass::Int, RegClass::Float].map(|class| {
        LONG_LIVED_REGISTERS[class as usize].saturating_sub(long_lived.iter().filter(|it| it.class() == class).count())
    })
}

/// The registers that a use overwrites or pins. Hoisting one would only trade its constant for a copy.
fn copied_anyway(function: &Function, hot: &[usize]) -> FxHashSet<VReg> {
    let mut registers = FxHashSet::default();
    for block in hot.iter().map(|&id| &function.blocks[id]) {
        registers.extend(&block.arguments);
        for inst in &block.insts {
            registers.extend(inst.operands.iter().filter_map(|operand| match operand.constraint() {
                OperandConstraint::Reuse(input) => Some(inst.operands[input].vreg()),
                OperandConstraint::FixedReg(_) => Some(operand.vreg()),
                _ => None,
            }));
        }
    }
    registers
}

fn is_one_cycle(constant: lir::Op) -> bool {
    matches!(constant, lir::Op::Const(bits) if dc_sh4::Op::MovImm.fits(bits as i32))
}

fn hoist(function: &mut Function, candidate: &Loop, hot: &[usize]) {
    let (mut spare, copied) = (spare_registers(function, candidate), copied_anyway(function, hot));
    let mut hoisted: FxHashMap<lir::Op, VReg> = FxHashMap::default();
    let mut renamed: FxHashMap<VReg, VReg> = FxHashMap::default();
    let mut moved: Vec<Inst> = Vec::new();
    for cheap in [false, true] {
        for &id in hot {
            function.blocks[id].insts.retain(|inst| {
                let Kind::Constant(constant) = inst.kind else { return true };
                let register = inst.operands[0].vreg();
                if is_one_cycle(constant) != cheap || (cheap && copied.contains(&register)) {
                    return true;
                }
                let spare = &mut spare[register.class() as usize];
                if !hoisted.contains_key(&constant) && *spare > 0 {
                    *spare -= 1;
                    hoisted.insert(constant, register);
                    moved.push(inst.clone());
                }
                hoisted.get(&constant).map(|&shared| renamed.insert(register, shared)).is_none()
            });
        }
    }
    let rename = |register: VReg| renamed.get(&register).copied().unwrap_or(register);
    for &id in hot {
        let block = &mut function.blocks[id];
        block.arguments.iter_mut().for_each(|argument| *argument = rename(*argument));
        for operand in block.insts.iter_mut().flat_map(|inst| &mut inst.operands) {
            *operand = Operand::new(rename(operand.vreg()), operand.constraint(), operand.kind(), operand.pos());
        }
    }
    // Making a constant leaves T alone, so this may come between a comparison and its branch.
    let preheader = &mut function.blocks[candidate.preheader].insts;
    let exit = preheader.len() - 1;
    preheader.splice(exit..exit, moved);
}
