//! Keeps a loop and the functions that it calls from evicting each other.
//!
//! The instruction cache is direct-mapped, so two functions a multiple of its size apart miss at every call.

use crate::code::{Code, Transfer};
use crate::llvm::Goal;
use crate::program::Program;

const CACHE_BYTES: u64 = 8 << 10;
const LINE_BYTES: u64 = 32;
/// A loop with more code than this below it will miss wherever that is.
const MOST_BYTES: u32 = 5 << 10;
/// The most that is left empty before one function.
const MOST_PADDING: u64 = 1 << 10;

/// The parts that `part` calls, other than rarely, from blocks in at least `depth` loops.
fn callees(program: &Program, part: usize, depth: u32) -> Vec<usize> {
    let Some(code) = &program.parts[part].code else { return Vec::new() };
    let blocks = code.order.iter().map(|&id| &code.blocks[id]).filter(|block| !block.cold && block.depth >= depth);
    let callee = |code: &Code| match code {
        Code::Transfer(Transfer::Call(symbol), _) => program.part_index.get(&program.atom_of(*symbol)?).copied(),
        _ => None,
    };
    blocks.flat_map(|block| &block.items).filter_map(|item| callee(&item.code)).collect()
}

/// For each part, the others that run in the same loop.
pub fn rivals(program: &Program) -> Vec<Vec<usize>> {
    let parts = &program.parts;
    let usual: Vec<Vec<usize>> = (0..parts.len()).map(|part| callees(program, part, 0)).collect();
    let mut rivals = vec![Vec::new(); parts.len()];
    for part in (0..parts.len()).filter(|&part| parts[part].code.as_ref().is_some_and(|code| code.goal == Goal::Speed))
    {
        let (mut group, mut pending, mut bytes) = (vec![part], callees(program, part, 1), parts[part].atom.size);
        while let Some(callee) = pending.pop().filter(|_| bytes <= MOST_BYTES) {
            if !group.contains(&callee) {
                group.push(callee);
                pending.extend(&usual[callee]);
                bytes += parts[callee].atom.size;
            }
        }
        for &member in group.iter().filter(|_| bytes <= MOST_BYTES) {
            rivals[member].extend(group.iter().filter(|&&other| other != member));
        }
    }
    rivals
}

/// The first address from `start` at which `size` bytes share no line of the cache with any of `taken`, which are
/// addresses and sizes; or `start`, if there is none near.
pub fn first_clear(start: u64, size: u32, taken: Vec<(u64, u32)>) -> u64 {
    let lines = |address: u64, size: u32| (address / LINE_BYTES, (address + u64::from(size)).div_ceil(LINE_BYTES));
    let evicts = |address: u64, &(other, other_size): &(u64, u32)| {
        const LINES: u64 = CACHE_BYTES / LINE_BYTES;
        let ((first, end), (other_first, other_end)) = (lines(address, size), lines(other, other_size));
        // Neighbours may share a line, but then it is the same line of memory.
        let is_far = end.max(other_end) - first.min(other_first) > LINES;
        let ahead = other_first.wrapping_sub(first) % LINES;
        is_far && (ahead < end - first || LINES - ahead < other_end - other_first)
    };
    let later = (start.next_multiple_of(LINE_BYTES)..start + MOST_PADDING).step_by(LINE_BYTES as usize);
    std::iter::once(start)
        .chain(later)
        .find(|&address| !taken.iter().any(|other| evicts(address, other)))
        .unwrap_or(start)
}
