//! Lets locals whose lifetimes never meet share their bytes. After inlining, most of a frame is such locals.

use crate::llvm::{Callee, Function, Instruction, Label, Local, Operation, Value};
use rustc_hash::FxHashMap;

/// The largest are shared, as many as a set has bits.
type Set = u128;
/// A small local stays out of a large one's place, which short displacements will not reach.
const GREATEST_RATIO: u32 = 8;

/// The local whose lifetime the instruction marks, and whether it starts.
fn marker(instruction: &Instruction) -> Option<(Local, bool)> {
    let Operation::Call(call) = &instruction.operation else { return None };
    let (Callee::Intrinsic(name), Value::Local(local)) = (&call.callee, &call.arguments.last()?.0.value) else {
        return None;
    };
    Some((*local, name.strip_prefix("lifetime.")?.starts_with("start")))
}

/// For each local that may share, the one that stands for its group. `order` is a reverse postorder.
pub fn groups(function: &Function, order: &[Label]) -> FxHashMap<Local, Local> {
    let instructions = || order.iter().flat_map(|&label| &function.blocks[label].instructions);
    let mut is_marked = vec![false; function.local_count];
    instructions().filter_map(marker).for_each(|(local, starts)| is_marked[local] |= starts);
    let size_of = |instruction: &Instruction| match (instruction.result, &instruction.operation) {
        (Some(local), &Operation::Alloca { size, align }) if is_marked[local] && align <= crate::abi::STACK_ALIGN => {
            Some((local, size))
        }
        _ => None,
    };
    let mut locals: Vec<(Local, u32)> = instructions().filter_map(size_of).collect();
    locals.sort_by_key(|&(_, size)| std::cmp::Reverse(size));
    locals.truncate(Set::BITS as usize);
    if locals.len() < 2 {
        return FxHashMap::default();
    }
    let meets = meetings(function, order, &locals);
    let mut groups: Vec<(usize, Set)> = Vec::new();
    let mut leaders = FxHashMap::default();
    for (index, &(local, size)) in locals.iter().enumerate() {
        let suits = |&(leader, members): &(usize, Set)| {
            meets[index] & members == 0 && locals[leader].1 / GREATEST_RATIO <= size
        };
        let group = groups.iter().rposition(suits).unwrap_or_else(|| {
            groups.push((index, 0));
            groups.len() - 1
        });
        groups[group].1 |= 1 << index;
        leaders.insert(local, locals[groups[group].0].0);
    }
    leaders
}

/// For each of `locals`, the others that may be alive with it.
fn meetings(function: &Function, order: &[Label], locals: &[(Local, u32)]) -> Vec<Set> {
    let indices: FxHashMap<Local, usize> = locals.iter().enumerate().map(|(index, local)| (local.0, index)).collect();
    let mut alive_at_start: Vec<Set> = vec![0; function.blocks.len()];
    let mut meets: Vec<Set> = vec![0; locals.len()];
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (block, label) in order.iter().map(|&label| (&function.blocks[label], label)) {
            let mut alive = alive_at_start[label];
            for (local, starts) in block.instructions.iter().filter_map(marker) {
                let Some(&index) = indices.get(&local) else { continue };
                alive = alive & !(1 << index) | Set::from(starts) << index;
                meets[index] |= if starts { alive } else { 0 };
            }
            for next in block.terminator.successors() {
                changed |= alive & !alive_at_start[next] != 0;
                alive_at_start[next] |= alive;
            }
        }
    }
    let met_by = |index: usize| (0..locals.len()).fold(0, |set, other| set | (meets[other] >> index & 1) << other);
    (0..locals.len()).map(|index| meets[index] | met_by(index)).collect()
}
